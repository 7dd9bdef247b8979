// Lists the vertices that a draw uses, each once, and copies what may change of them, so that it can return.
#pragma once

#include "base/arena.h"
#include "geometry/draw_call.h"

namespace soft9 {

// Part of a draw, as a list of primitives.
struct Piece {
  const Pipeline* pipeline;
  StageData vertex, pixel;

  uint32_t corners;                   // of each primitive. Flat shading takes the first.
  std::span<const uint16_t> indices;  // of the corners
  uint32_t first_with_last_pixel;     // of the lines: those before it are a strip's inner ones

  size_t vertex_count;
  const VertexStream* streams;
  uint8_t* vertices;  // once they are shaded
  size_t vertex_bytes;

  [[nodiscard]] const VertexHead& vertex_at(size_t index) const {
    return *reinterpret_cast<const VertexHead*>(vertices + index * vertex_bytes);
  }
};

class Gatherer {
 public:
  static constexpr uint32_t kMostPrimitives = 4096;

  // Where a piece ends depends on the draw alone, since halves of a rectangle are joined only within one.
  // `pipeline` is the call's, but lasts as long as the arena does.
  Piece take(const DrawCall& call, const Pipeline& pipeline, DrawProgress& progress, Arena& arena);

 private:
  static constexpr uint32_t kMostVertices = 3072;

  template <class Index>
  uint32_t take_range(const VertexOrder& order, DrawProgress& progress);
  template <class Index>
  uint32_t find_corners(const VertexOrder& order, DrawProgress& progress);
  [[nodiscard]] uint32_t index_of(uint32_t vertex) const {
    return lowest_ ? *lowest_ + vertex : indices_[vertex];
  }
  [[nodiscard]] VertexStream copied(const StreamPart& part, int64_t first, Arena& arena) const;
  [[nodiscard]] const VertexStream* streams_of(const DrawCall& call, Arena& arena) const;

  // Where each index was last put. An entry counts only if that place holds the index, so none is ever
  // cleared.
  std::array<uint16_t, 8192> places_{};
  std::array<uint32_t, kMostVertices + 4> indices_{}, instances_{};  // of the vertices found so far
  uint32_t found_ = 0;
  std::optional<uint32_t> lowest_;  // in place of those, if they are a range of one instance's
  std::array<uint16_t, size_t{3} * kMostPrimitives> corners_{};
};

}  // namespace soft9
