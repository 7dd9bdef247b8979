// YUV to RGB in 16-bit lanes. Whatever their depth, luma is worked on as a 15-bit value, and chroma as a
// signed 16-bit one.
#pragma once

#include "format/format.h"
#include "kernels/rows.h"

namespace soft9 {

// What a kernel makes, and the working value of full intensity for it.
enum class YuvOutput : uint8_t { Bytes, TenBits, OneHalf, TwoHalves, FourHalves };
constexpr int full_intensity(YuvOutput output) {
  if (output == YuvOutput::Bytes) return 255 * 64;
  return output == YuvOutput::TenBits ? 1023 * 16 : 1 << 14;
}

// Factors are in 32768ths. Outputs are named by position, lowest bits first, and low chroma is the input that
// feeds the lowest: U for B,G,R order and V for R,G,B.
struct FixedMatrix {
  int16_t luma, low, middle_by_low, middle_by_high, high, alpha;
  int16_t offset, alpha_offset;  // with the rounding
};

// One row of 8-bit YUV with a chroma sample to every two pixels, from the first element of each channel.
struct YuvRow {
  const uint8_t* luma;
  const uint8_t* low_chroma;
  const uint8_t* high_chroma;
  size_t luma_pitch, chroma_pitch;
};

struct YuvKernels {
  // Starts at an even pixel, and reads whole pairs.
  void (*unscaled_to_8888)(const Format&, const YuvRow&, const FixedMatrix&, const RowOutput&, size_t count);
  // 4:2:0 at half its size, from an even pixel and row to the right edge of the source rectangle.
  void (*halve_to_8888)(const Format&, const YuvRow&, const FixedMatrix&, const RowOutput&, size_t count);
};

}  // namespace soft9
