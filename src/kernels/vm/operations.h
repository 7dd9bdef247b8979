// The operations that are too long for the interpreter's own loop, and where they are.
#pragma once

#include "kernels/output/fragments.h"

namespace soft9::SOFT9_ISA {

using shader::Instruction;

// vm/interpreter.cc
void run_code(std::span<const Instruction> code, Machine& machine);

// vm/vertices.cc
void read_element(const Instruction& instruction, Machine& machine);
void look_up(const Instruction& instruction, Machine& machine);
void write_position(const Instruction& instruction, Machine& machine);
void write_output(const Instruction& instruction, Machine& machine);

// texture/sample.cc
void sample_texture(const Instruction& instruction, Machine& machine);

// output/interpolate.cc
void find_barycentrics(Fragments& fragments);
void interpolate(const Instruction& instruction, Machine& machine);
void read_builtin(const Instruction& instruction, Machine& machine);

// output/cover.cc
void find_blocks(const Coverage& coverage, Fragments& fragments);

// output/early_test.cc
void test_blocks(const Rect& area, Fragments& fragments);
void queue_quads(const Coverage& coverage, Fragments& fragments);

// output/depth.cc
void put_depths_back(Fragments& fragments);

// output/quads.cc. Those that drop pixels say whether any are left.
void shade(std::span<Quad> quads, Fragments& fragments);
bool kill(const Instruction& instruction, Machine& machine);
bool cover_by_alpha(const Instruction& instruction, Machine& machine);
bool test_depth_late(const Instruction& instruction, Machine& machine);

// output/targets.cc
void load_target(const Instruction& instruction, Machine& machine);
void store_target(const Instruction& instruction, Machine& machine);

// narrow/fetch.cc
bool choose_levels(NarrowDraw& draw, const Interpolants& primitive, Machine& machine);

// narrow/combine.cc. Runs the code's uniform part, once for a primitive.
void prepare_combining(const NarrowDraw& draw, Machine& machine);

// narrow/blocks.cc and narrow/rectangle.cc
void draw_narrow_blocks(const NarrowDraw& draw, const Rect& area, Fragments& fragments);
bool draw_narrow_rectangle(const NarrowDraw& draw, std::span<const Rect> covered, Fragments& fragments);

}  // namespace soft9::SOFT9_ISA
