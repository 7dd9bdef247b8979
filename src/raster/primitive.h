// A shape that is ready to be scanned, with pixel centres on whole coordinates.
#pragma once

#include <variant>

#include "raster/program.h"

namespace soft9 {

// Corners are snapped to this fraction of a pixel.
inline constexpr int kSubpixels = 256;

// Clockwise on the screen, in subpixels.
struct Triangle {
  std::array<Point, 3> corners;
};

// One pixel for each step along its longer direction, at floor(start + step * slope) along the other.
struct Line {
  bool steep;
  Range steps;
  double start, slope;
};

// All of the primitive's bounds.
struct Box {};

// The same, taking texels one for one.
struct Sprite {
  SpriteBlend blend;
  const uint8_t* texels;  // for the corner of the bounds
  size_t pitch;
};

struct Primitive {
  Rect bounds;  // on the target; gradients start at its corner
  const Program* program = nullptr;
  uint32_t first_gradient = 0;
  bool counter_clockwise = false;
  bool antialiased = false;  // its coverage is found for each sample
  uint8_t sample_mask = 0xFF;
  std::variant<Triangle, Line, Box, Sprite> shape;
};

}  // namespace soft9
