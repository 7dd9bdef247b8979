// A draw as the program gives it. Only steady streams outlive the call.
#pragma once

#include "pipeline/pipeline.h"

namespace soft9 {

// Has Direct3D's values.
enum class Topology : uint8_t { Points = 1, Lines, LineStrip, Triangles, TriangleStrip, TriangleFan };

constexpr uint32_t corners_of(Topology topology) {
  if (topology == Topology::Points) return 1;
  return topology <= Topology::LineStrip ? 2 : 3;
}

constexpr bool is_list(Topology topology) {
  return topology == Topology::Points || topology == Topology::Lines || topology == Topology::Triangles;
}

constexpr uint64_t vertices_for(Topology topology, uint64_t primitives) {
  if (is_list(topology) || primitives == 0) return primitives * corners_of(topology);
  return primitives + corners_of(topology) - 1;
}

constexpr uint64_t primitives_in(Topology topology, uint64_t vertices) {
  const uint32_t corners = corners_of(topology);
  return is_list(topology) || vertices < corners ? vertices / corners : vertices - corners + 1;
}

// Which vertices a draw takes: first + 0, 1, 2..., or first + each index.
struct VertexOrder {
  Topology topology;
  uint32_t primitives;
  int64_t first = 0;
  std::span<const uint8_t> indices;
  size_t index_bytes = 0;  // 0 without indices
  uint32_t instances = 1;
};

// What the vertex program reads of one stream. What lies outside `data` reads as zero.
struct StreamPart {
  std::span<const uint8_t> data;
  uint32_t number = 0;  // of the stream
  uint32_t stride = 0;
  uint32_t offset = 0;  // in the stream's vertex
  uint32_t bytes = 0;
  bool is_steady = false;  // the data stays as it is until the draw is done, and may be read a little beyond
  uint32_t instances = 0;  // that share each of its vertices; 0 if it goes by the vertex's number
  uint32_t divider = 1;    // how many numbers share each of its vertices
};

struct StageConstants {
  std::span<const Float4> constants;  // beyond these, they are 0
  std::span<const Float4> table;
};

// Differs whenever a Pipeline, or anything that it points to, does.
enum class PipelineVersion : uint64_t { None };

struct DrawCall {
  const Pipeline& pipeline;
  VertexOrder order;
  std::span<const StreamPart> streams;
  const shader::FixedValues& fixed;
  StageConstants vertex, pixel;
};

// How far a draw has been taken.
struct DrawProgress {
  uint32_t instance = 0, primitive = 0;

  [[nodiscard]] bool ends(const VertexOrder& order) const { return instance == order.instances; }
};

}  // namespace soft9
