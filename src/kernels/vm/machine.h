// What the interpreter works on.
#pragma once

#include <span>

#include "drawing/vertex.h"
#include "kernels/texture/scratch.h"

namespace soft9 {

// The lanes of the widest vector.
inline constexpr int kLaneMultiple = 16;

// Vertices can be written up to the next kLaneMultiple.
struct VertexWave {
  const VertexStream* streams;
  size_t first;  // of the streams' vertices
  uint8_t* vertices;
  size_t vertex_bytes;
  size_t count;
  const VertexElement* elements;
  const Projection* projection;
};

struct Fragments;

struct Machine {
  static constexpr size_t kOwnSlots = 1024;

  std::array<Lanes<float>, kOwnSlots> own_slots;
  float* slots = own_slots[0].data();
  SampleScratch sampling;

  float* uniforms = nullptr;
  std::span<const Float4> table;  // for Lookup
  const Sampler* samplers = nullptr;
  size_t lanes = 0;  // that matter: a multiple of kLaneMultiple, or 1 for uniform code
  const VertexWave* vertices = nullptr;
  Fragments* fragments = nullptr;
  bool exhausted = false;  // some loop was cut short

  [[nodiscard]] float* slot(uint32_t operand) const {
    return operand == shader::kNoOperand ? nullptr : slots + operand;
  }
};

}  // namespace soft9
