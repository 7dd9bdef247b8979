// From shaded vertices to the primitives that may be seen.
#pragma once

#include "geometry/corner.h"
#include "geometry/gather.h"

namespace soft9 {

// A long, slanted primitive lies between two parallel lines, and misses most of the tiles in its box. By
// default it meets them all.
struct Band {
  static constexpr int kUnitBits = 8;

  int8_t across_x = 0, across_y = 0;  // a direction
  int16_t least = 0, most = 0;        // of that times a pixel's position, in units of 256

  [[nodiscard]] bool meets(Point tile) const {
    const int middle =
        across_x * (2 * tile.x + 1) * (kTile.width / 2) + across_y * (2 * tile.y + 1) * (kTile.height / 2);
    // With room for a line's width, and for samples.
    const int reach =
        std::abs(across_x) * (kTile.width / 2 + 3) + std::abs(across_y) * (kTile.height / 2 + 3);
    return ((middle + reach) >> kUnitBits >= least) & ((middle - reach) >> kUnitBits <= most);
  }
};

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
  Band band;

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
