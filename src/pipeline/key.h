// All that a draw's code depends on. Numbers and pointers are not here: they travel with the draw.
#pragma once

#include "shader/bytecode/shader.h"
#include "shader/fixed/output.h"
#include "shader/fixed/texture_stages.h"
#include "shader/fixed/vertex.h"

namespace soft9 {

// A vertex shader's samplers follow a pixel shader's.
inline constexpr size_t kKeyedSamplers = shader::kPixelSamplers + shader::kVertexSamplers;

struct StateKey {
  shader::ElementsKey elements;
  shader::FixedVertexKey vertex;
  shader::StagesKey stages;
  shader::OutputKey output;
  std::array<shader::SamplerKey, kKeyedSamplers> samplers;
  bool pretransformed = false;
  bool draws_points = false;
  uint8_t clip_planes = 0;  // a bit for each
};
static_assert(std::has_unique_object_representations_v<StateKey>, "keys are compared as bytes");

// No two shaders of a process have the same.
enum class ShaderId : uint64_t { None };

struct BoundShader {
  const shader::Shader* code = nullptr;  // null for fixed function
  ShaderId id{};
  std::span<const shader::Int4> ints;  // beyond these, constants are 0
  std::span<const int32_t> bools;
};

struct ProgramKey {
  StateKey state;
  BoundShader vertex, pixel;
  // For ProcessVertices, in place of a pixel stage: these are the varyings, four components of each.
  std::span<const shader::Semantic> processed;
};

}  // namespace soft9
