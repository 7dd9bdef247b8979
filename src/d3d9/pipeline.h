// From Direct3D's state to the rasteriser's.
#pragma once

#include "d3d9/state.h"
#include "runtime/draw.h"

namespace soft9::d3d9 {

struct Translated {
  Pipeline pipeline;
  Text lacking;  // the names of enabled features that the draw goes without
};

Translated translate_pipeline(const State& state, const Surface& target, const Surface* depth_stencil);

struct StreamData {
  std::span<const uint8_t> bytes;
  UINT stride = 0;
};

struct VertexInput {
  VertexStage stage;
  uint64_t available = UINT64_MAX;  // how many vertices every element that is read has
  Text lacking;
};

VertexInput translate_vertices(const State& state, const Pipeline& pipeline,
                               std::span<const StreamData> streams);

// Adds a name to a list of them.
inline void note_lacking(Text& list, bool needed, std::string_view name) {
  if (needed) list << (list.empty() ? "" : ", ") << name;
}

inline float as_float(DWORD state) { return std::bit_cast<float>(state); }

}  // namespace soft9::d3d9
