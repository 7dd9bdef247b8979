// From shaded vertices to the primitives that may be seen.
#pragma once

#include "geometry/corner.h"
#include "geometry/gather.h"

namespace soft9 {

struct Primitive {
  enum class Kind : uint8_t {
    Triangle,
    Polygon,          // what clipping has left of a triangle
    ClippedTriangle,  // the same where there was no room for that, so that each tile must clip it again
    Outline,          // a triangle's edges or corners
    Rectangle,        // two triangles. Its second corner is beside its first, and its third above or below.
    Line,
    LineWithLastPixel,
    Point,
  };

  std::array<int16_t, 4> box;       // of its pixels: left, top, right and bottom
  std::array<uint16_t, 3> corners;  // or a polygon's first Corner, and how many it has
  uint16_t piece;
  Kind kind;
  bool is_back;

  [[nodiscard]] Rect bounds() const { return {box[0], box[1], box[2], box[3]}; }
};

// Polygons' corners are taken from its start, and their varyings from its end.
struct PolygonRoom {
  Corner* corners;
  size_t used = 0;
  float* varyings;
};

// Writes no more primitives than the piece has, and gives their end.
Primitive* assemble(const Piece& piece, uint16_t number, Primitive* out, PolygonRoom& room);

}  // namespace soft9
