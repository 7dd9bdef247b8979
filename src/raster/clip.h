#pragma once

#include <span>

#include "raster/vertices.h"

namespace soft9 {

// Positions stay within this many pixels of the origin, where fixed point has room for them. The target's
// own edges are left to the scan.
inline constexpr double kGuardBand = 32768;

// Each of seven planes can add a corner.
struct Polygon {
  std::array<Vertex, 10> corners;
  size_t count = 0;
};

// Cuts a triangle, a line or a point to the guard band, to what is in front of the eye and, if asked, to
// depths in 0..1. Nothing is left of one with a position that is not finite.
void clip(Polygon& polygon, bool clip_depth);

bool needs_clipping(const Vertex& vertex, bool clip_depth);

}  // namespace soft9
