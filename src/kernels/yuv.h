// YUV to RGB in 16-bit lanes.
#pragma once

#include "format/format.h"
#include "kernels/rows.h"

namespace soft9 {

// A YUV matrix for narrow values, with factors in 32768ths. Outputs are named by position, lowest bits
// first, and `low_chroma` is the input that feeds the lowest: U for B,G,R order and V for R,G,B.
struct NarrowMatrix {
  int16_t luma, low, middle_by_low, middle_by_high, high;
  std::array<int16_t, 3> offsets;  // with the rounding
};
struct NarrowYuvRows {
  NarrowRows luma, low_chroma, high_chroma;
};

// One row of 8-bit YUV with a chroma sample to every two pixels, from the first element of each channel.
struct YuvRow {
  const uint8_t* luma;
  const uint8_t* low_chroma;
  const uint8_t* high_chroma;
};

struct YuvKernels {
  void (*blend_to_8888)(const NarrowYuvRows&, const NarrowMatrix&, uint8_t* dst, size_t count, Ahead);
  void (*blend_to_2101010)(const NarrowYuvRows&, const NarrowMatrix&, uint8_t* dst, size_t count, Ahead);
  // Starts at an even pixel, and reads whole pairs.
  void (*unscaled_to_8888)(const Format&, const YuvRow&, const NarrowMatrix&, uint8_t* dst, size_t count,
                           Ahead);
  // 4:2:0 at half its size, from an even pixel and row to the right edge of the source rectangle.
  void (*halve_to_8888)(const Format&, const YuvRow&, size_t luma_pitch, const NarrowMatrix&, uint8_t* dst,
                        size_t count, Ahead);
};

}  // namespace soft9
