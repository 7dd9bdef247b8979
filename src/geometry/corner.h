// A primitive's corners on the target.
#pragma once

#include "pipeline/pipeline.h"

namespace soft9 {

struct Corner {
  Point at;  // in subpixels
  float z = 0, inverse_w = 1;
  const float* varyings = nullptr;

  static Corner of(const VertexHead& v) { return {{v.x, v.y}, v.z, v.inverse_w, v.varyings()}; }
};
using Corners = std::array<Corner, 3>;

// Twice the area; positive if the corners run clockwise.
constexpr int64_t winding(Point a, Point b, Point c) {
  return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{c.x - a.x} * (b.y - a.y);
}

constexpr bool is_culled(CullMode mode, int64_t signed_area) {
  return signed_area == 0 || mode == (signed_area > 0 ? CullMode::Clockwise : CullMode::CounterClockwise);
}

constexpr int first_centre_from(int subpixel) { return (subpixel + kSubpixels - 1) >> kSubpixelBits; }

// In subpixels.
constexpr Rect extent_of(Point a, Point b, Point c) {
  return {std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), std::max({a.x, b.x, c.x}),
          std::max({a.y, b.y, c.y})};
}

// Those whose centres are in an extent that has been grown by `margin`.
constexpr Rect pixels_in(const Rect& extent, int margin) {
  return {first_centre_from(extent.left - margin), first_centre_from(extent.top - margin),
          first_centre_from(extent.right + margin), first_centre_from(extent.bottom + margin)};
}

// How far from its pixel's centre a sample may be.
constexpr int sample_reach(const RasterState& raster) { return raster.antialiased ? kSubpixels / 2 : 0; }

// Half a point's side, in subpixels.
inline int point_reach(const Pipeline& pipeline, const VertexHead& v) {
  const RasterState& raster = pipeline.raster;
  const float size = pipeline.program->point_size(v);
  return static_cast<int>(
      std::min(size > raster.smallest_point ? size : raster.smallest_point, raster.largest_point) *
      kSubpixels / 2);
}

}  // namespace soft9
