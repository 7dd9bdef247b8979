// YUV to RGB in 16-bit lanes. Whatever their depth, luma and alpha are worked on as 14-bit values, and chroma
// as a signed 15-bit one.
//
// Each colour is the sum of a luma term and a chroma term, in luma's units, where no sum and no difference of
// two terms can overflow. One multiplication then scales and rounds it. Unscaled ten-bit pixels are the
// exception: see PairsToTenBits.
#pragma once

#include "format/format.h"
#include "kernels/rows.h"

namespace soft9 {

// The working value of one 8-bit code.
inline constexpr int kLumaUnit = 64, kChromaUnit = 128;

// What a kernel makes, and full intensity for it.
enum class YuvOutput : uint8_t { Bytes, TenBits, OneHalf, TwoHalves, FourHalves };
constexpr int full_intensity(YuvOutput output) {
  if (output == YuvOutput::Bytes) return 255;
  return output == YuvOutput::TenBits ? 1023 : 1 << 13;
}

// Factors are in 32768ths. Outputs are named by position, lowest bits first, and low chroma is the input that
// feeds the lowest: U for B,G,R order and V for R,G,B.
struct FixedMatrix {
  int16_t black;
  int16_t low, high;                      // from chroma to its term
  int16_t middle_by_low, middle_by_high;  // from those terms
  int16_t gain, alpha_gain;
  uint16_t word_mask;   // the bits of a sample that count; 0 for bytes
  uint16_t word_scale;  // from a word of luma to its working value, in 65536ths
};

// YUV with a chroma sample to every two pixels, from the first element of each channel.
struct YuvRows {
  RowInput luma, low_chroma, high_chroma;

  // Where the two share a plane.
  [[nodiscard]] [[gnu::always_inline]] bool low_is_first() const {
    return low_chroma.data < high_chroma.data;
  }
};

// Bytes become YuvOutput::Bytes. Words may also become TenBits.
struct UnscaledYuv {
  const Format* format;
  FixedMatrix matrix;
  YuvOutput output;
  const int* chroma_rows;  // for each row of luma
};

// Working rows, each with room for whole steps of 64 pairs.
struct SplitRow {
  uint8_t *luma, *u, *v;
};

// Bytes that keep their width.
struct BlendedYuv {
  // Each working row has room for a step more, and starts in other sets of a cache than the rest.
  static constexpr size_t kRowBytes = kMaxSide + 448;
  static constexpr size_t kRows = 3 + 2 * 3;  // three of blended terms, and three for each of two source rows

  const Format* format;
  FixedMatrix matrix;
  const RowTap *luma_rows, *chroma_rows;  // for each row that is made
  uint8_t* rows;                          // working rows
};

struct YuvKernels {
  void (*split_pairs)(const Format& packed, const uint8_t* src, SplitRow, size_t pairs);
  // Starts at an even pixel, and reads whole pairs.
  void (*unscaled)(const UnscaledYuv&, const YuvRows&, RowOutput, size_t count);
  // From an even pixel to the right edge of the source rectangle.
  void (*blend_to_8888)(const BlendedYuv&, const YuvRows&, RowOutput, size_t count);
  // An 8-bit source at half its size, from an even pixel and row to the right edge of the source rectangle.
  void (*halve_to_8888)(const Format&, const YuvRows&, const FixedMatrix&, RowOutput, size_t count);
};

}  // namespace soft9
