// Cuts lines and triangles to the depth range, the guard band and the program's clip planes.
#pragma once

#include "geometry/varyings.h"

namespace soft9 {

inline bool needs_clipping(const LinkedProgram& program, const VertexHead& v) {
  if (v.x == VertexHead::kNeedsClipping) return true;
  for (size_t plane = 0; plane < program.clip_planes; ++plane)
    if (!(program.clip_distances(v)[plane] >= 0)) return true;
  return false;
}

// Convex. Empty if nothing is left, or if a position is not finite.
struct ClippedPolygon {
  // Near and far, the program's, the guard band's sides, and the smallest w.
  static constexpr size_t kPlanes = 2 + shader::kClipPlanes + 4 + 1;

  struct Vertex {
    Corner corner;                      // with no varyings
    std::array<float, 3> barycentrics;  // of the original corners
  };

  ClippedPolygon(const Pipeline& pipeline, std::span<const VertexHead* const> corners);

  [[nodiscard]] Rect extent() const;
  [[nodiscard]] int64_t signed_area() const;

  // Gives each vertex of a triangle's polygon its varyings, in `room`.
  void make_corners(const Pipeline& pipeline, std::span<const VertexHead* const> heads, Corner* corners,
                    float* room) const;

  static constexpr size_t kMostVertices = 3 + kPlanes;
  std::array<Vertex, kMostVertices> vertices;
  size_t count = 0;
};

}  // namespace soft9
