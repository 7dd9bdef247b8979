// Evaluates shader bytecode, one instruction at a time.
#pragma once

#include "renderer/pixel.h"

namespace renderer {

Attributes run_vertex_shader(const State& state, const Attributes& inputs);
Quad<ShadedPixel> run_pixel_shader(const State& state, const Quad<Fragment>& fragments);

// The instructions that depend on nothing but their sources.
Vec calculate(DWORD opcode, int version, const Vec& a, const Vec& b, const Vec& c);

// The registers of one vertex or pixel, and its place in the program.
class Invocation {
 public:
  Invocation(const State& state, const Program& program) : state_(state), program_(program) {}

  void load_vertex(const Attributes& inputs);
  void load_pixel(const Fragment& fragment, const Quad<Invocation>& quad);

  // Stops at the end, or before an instruction that needs the rest of the quad to have got as far.
  void run();
  [[nodiscard]] bool is_finished() const { return next_ >= program_.instructions.size(); }
  // The two halves of that instruction, so that every pixel reads before any writes.
  [[nodiscard]] Vec evaluate_next() const { return evaluate(program_.instructions[next_]); }
  void finish_next(const Vec& result) { write(program_.instructions[next_++], result); }

  [[nodiscard]] Attributes vertex_outputs() const;
  [[nodiscard]] ShadedPixel pixel_outputs() const;

 private:
  struct Loop {
    size_t start, end;
    int remaining, counter, step;
  };

  [[nodiscard]] bool is_pixel_model_1() const { return program_.is_pixel_shader && program_.version < 0x200; }
  [[nodiscard]] Real index_of(const Operand& operand) const;
  [[nodiscard]] Vec fetch(const Operand& operand, int offset = 0) const;
  [[nodiscard]] Vec read(const Operand& operand, int offset = 0) const;
  [[nodiscard]] Vec evaluate(const Instruction& instruction) const;
  void write(const Instruction& instruction, Vec value);
  void kill(const Operand& operand);

  bool control_flow(const Instruction& instruction);
  bool holds(const Instruction& instruction);
  void give_up();

  [[nodiscard]] bool waits_for_quad(const Instruction& instruction) const;
  [[nodiscard]] Vec coordinates(const Instruction& instruction) const;
  [[nodiscard]] std::optional<Vec> evaluate_texture(const Instruction& instruction) const;
  [[nodiscard]] Vec look_up(const Instruction& instruction) const;

  const State& state_;
  const Program& program_;
  const Quad<Invocation>* quad_ = nullptr;
  int place_in_quad_ = 0;

  std::map<std::pair<int, int>, Vec> registers_;  // by type and number; the rest are undefined
  std::array<Vec, 8> texcoords_;
  Truth survives_ = Truth::Yes;
  bool is_lost_ = false;  // it met a branch that could go either way

  size_t next_ = 0;
  std::vector<Loop> loops_;
  std::vector<size_t> returns_;
};

}  // namespace renderer
