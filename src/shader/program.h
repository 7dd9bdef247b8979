// A Builder's graph, lowered to what the interpreter runs.
#pragma once

#include <string>

#include "shader/builder.h"

namespace soft9::shader {

struct Program {
  std::vector<Instruction> uniform_code;  // runs once a draw, and completes its uniforms
  std::vector<Instruction> code;
  int slots = 0;
  uint32_t slot_size = kWave;  // in floats

  std::vector<UniformSource> sources;  // of the first uniforms
  std::vector<float> uniforms;         // as each draw starts with them: after those, the constants

  // What the instructions' `which` counts in.
  std::vector<Varying> varyings;  // in groups of four
  std::vector<Semantic> elements;
  std::vector<uint32_t> samplers;

  [[nodiscard]] bool has(Op op) const;
};

struct Lowered {
  Program program;
  // For each Input node its varying, and for each uniform node that `code` uses, its uniform.
  std::vector<uint32_t> places;
};

Lowered lower(const Builder& builder, uint32_t slot_size = kWave);

// One instruction a line.
std::vector<std::string> listing(const Program& program);

// An Element node's `which`, and back.
constexpr uint32_t packed_semantic(Semantic semantic) {
  return static_cast<uint32_t>(semantic.usage) << 8 | semantic.index;
}
constexpr Semantic unpacked_semantic(uint32_t code) {
  return {static_cast<Usage>(code >> 8), static_cast<int>(code & 255)};
}

}  // namespace soft9::shader
