// A primitive's edges, in 32 bits.
#pragma once

#include "kernels/output/blocks.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// Exact: a sample is inside if a * x + b * y + (c >> 8) >= 0, with x and y in whole pixels.
HWY_INLINE int32_t edge_at(const Edge& e, Point pixel, int64_t moved) {
  return static_cast<int32_t>(((e.c + moved) >> kSubpixelBits) + int64_t{e.a} * pixel.x +
                              int64_t{e.b} * pixel.y);
}

HWY_INLINE I32 edge_in_block(const Edge& e) {
  return block_columns() * ints(e.a) + (hn::Neg(quad_row()) & ints(e.b));
}
HWY_INLINE Point first_block(const Rect& area) { return {area.left & -kBlockWidth, area.top & -2}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
