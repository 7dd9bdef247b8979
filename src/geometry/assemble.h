// From shaded vertices to the primitives that may be seen.
#pragma once

#include "geometry/gather.h"

namespace soft9 {

struct Primitive {
  enum class Kind : uint8_t {
    Triangle,
    ClippedTriangle,  // each tile clips it again, so that it takes no more room than any other
    Outline,          // a triangle's edges or corners
    Rectangle,        // two triangles. Its second corner is beside its first, and its third above or below.
    Line,
    LineWithLastPixel,
    Point,
  };

  std::array<int16_t, 4> box;  // of its pixels: left, top, right and bottom
  std::array<uint16_t, 3> corners;
  uint16_t piece;
  Kind kind;
  bool is_back;

  [[nodiscard]] Rect bounds() const { return {box[0], box[1], box[2], box[3]}; }
};

// Writes no more primitives than the piece has, and gives their end.
Primitive* assemble(const Piece& piece, uint16_t number, Primitive* out);

}  // namespace soft9
