// Row functions: the only code that knows about instruction sets. Every set gives the same bytes.
//
// A pointer into a surface (`src`, `dst`) may have any alignment, and nothing past `count` is touched.
// Working rows (int16_t, float) are scratch: kernels read and write them up to a multiple of kRowPadding.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/settings.h"
#include "format/image.h"
#include "format/yuv_matrix.h"
#include "kernels/shading.h"

namespace soft9 {

inline constexpr int kRowPadding = 32;

// A narrow working value is an 8-bit code times 64: differences fit 16 bits, and rounding waits for the
// store.
inline constexpr int kNarrowShift = 6;

// Rows of four channels keep each eight pixels in the order 0 1 4 5 2 3 6 7, which packing to bytes undoes.
constexpr int packing_order(int index) { return (index & ~6) | (index & 2) << 1 | (index & 4) >> 1; }

// The weight of the second of two taps, in 32768ths.
enum class Weight : int16_t {};

// Builds a row out of any bytes of another, without gathers. Each 16-byte block of output is the OR of
// `windows` byte shuffles, each of 16 consecutive source bytes.
struct Shuffle {
  static constexpr int kBlock = 16;
  static constexpr uint8_t kZero = 0x80;

  const uint8_t* picks = nullptr;     // [window][block][16]: an index into the window, or kZero
  const uint32_t* offsets = nullptr;  // [window][block]: where the window starts in the source
  size_t blocks = 0;
  size_t windows = 0;
};

// A horizontal filter over bytes: `pairs` yields the two taps of each output side by side.
struct ByteFilter {
  Shuffle pairs;
  const int16_t* weights = nullptr;
  // Whether every weight is a whole number of 64ths. `weights` then holds the two taps' as a pair of bytes.
  bool in_64ths = false;
};

// A horizontal filter over samples as wide as their weights. Both taps come from the same windows.
template <class T>
struct TapFilter {
  Shuffle first;
  const uint8_t* second_picks = nullptr;
  const T* weights = nullptr;
};

// Up to four rows that go through one filter together, sharing the loads of its tables.
template <class In, class Out>
struct RowBatch {
  std::array<const In*, 4> in{};
  std::array<Out*, 4> out{};
  int rows = 0;

  void add(const In* from, Out* to) {
    in[rows] = from;
    out[rows++] = to;
  }
};
using NarrowBatch = RowBatch<uint8_t, int16_t>;
using FloatBatch = RowBatch<float, float>;

// What is added to the channels of each two pixels before their fractions are cut off.
using Rounding = std::array<int16_t, 8>;

// The two narrow rows that an output row lies between.
struct NarrowRows {
  const int16_t* first = nullptr;
  const int16_t* second = nullptr;
  Weight weight{};
};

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

// One row per channel. Integer channels hold their stored codes, not 0..1, so that halves stay exact.
using FloatRows = std::array<float*, 4>;
using ConstFloatRows = std::array<const float*, 4>;
using ChannelScales = std::array<float, 4>;

// A run of equal pixels, long enough for whole pixels of every size to end on a whole vector.
using FillPattern = std::array<uint8_t, 96>;

// Where memory traffic goes next, so that a kernel can ask for it early. A prefetch never faults.
struct Ahead {
  size_t src = 0;
  size_t dst = 0;
};

struct CopyKernels {
  void (*copy)(const uint8_t* src, size_t src_pitch, uint8_t* dst, size_t dst_pitch, size_t bytes, int rows);
  void (*fill)(const FillPattern&, uint8_t* dst, size_t bytes);
  void (*fill_masked)(const FillPattern& value, const FillPattern& mask, uint8_t* dst, size_t bytes);
  void (*average_bytes)(const uint8_t* src, size_t sample_stride, int samples, uint8_t* dst, size_t bytes);
  void (*shuffle)(const Shuffle&, const uint8_t* src, uint8_t* dst, size_t bytes);
};

struct NarrowKernels {
  void (*filter_bytes)(const ByteFilter&, const NarrowBatch&, size_t count, Ahead);
  // For 16-bit samples with their value in the bits of `mask`, which are the top ones.
  void (*filter_words)(const TapFilter<int16_t>&, uint16_t mask, const NarrowBatch&, size_t count, Ahead);
  // Blends two rows in packing order into one row of 32-bit pixels for each weight, of which there are up to
  // four.
  void (*blend_8888)(const int16_t* first, const int16_t* second, std::span<const Weight>, const Rounding&,
                     Plane dst, size_t count);
  // filter_bytes on two rows and blend_8888 in one step, for rows that will not be needed again.
  void (*filter_blend_8888)(const ByteFilter&, const uint8_t* first, const uint8_t* second, Weight,
                            const Rounding&, uint8_t* dst, size_t count, Ahead);
  // The mean of each 2x2 pixels.
  void (*halve_8888)(const uint8_t* src, size_t pitch, uint8_t* dst, size_t count);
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

// Exactly rounded conversions between integer formats.
struct IntegerKernels {
  // One of the two formats is 8888, and the other fits bytes.
  void (*convert_bytes)(const Format& from, const uint8_t* src, const Format& to, uint8_t* dst, size_t count);
  // Between any formats of 2, 4 or 8 bytes.
  void (*requantize)(const Format& from, const uint8_t* src, const Format& to, uint8_t* dst, size_t count);
  // Four rows of A8R8G8B8, each with room for a multiple of kRowPadding pixels.
  void (*decode_dxt)(const Format&, const uint8_t* src, uint8_t* out, size_t out_pitch, size_t blocks);
};

struct FloatKernels {
  // Unpacks the channels that have a row in `out`. They share a plane and a stride.
  void (*unpack)(const Format&, const uint8_t* src, const FloatRows& out, size_t count, Ahead);
  // Stores in * scale, which for an integer format is in codes; NaN becomes 0 there.
  void (*pack)(const Format&, const ConstFloatRows& in, const ChannelScales&, uint8_t* dst, size_t count,
               Ahead);
  // The same for the blend of two sets of rows.
  void (*blend_pack)(const Format&, const ConstFloatRows& first, const ConstFloatRows& second, float weight,
                     const ChannelScales&, uint8_t* dst, size_t count, Ahead);
  // With `any_magnitude`, taps near the largest float cannot overflow.
  void (*filter)(const TapFilter<float>&, const FloatBatch&, bool any_magnitude, size_t count);
  void (*blend)(const float* first, const float* second, float weight, float* out, size_t count);
  // sum = sum * keep + addend * share
  void (*accumulate)(float* sum, float keep, const float* addend, float share, size_t count);
  void (*limit_to_half)(float* row, size_t count);
  // Blends Y, U and V, each by its own weight, and converts them to R, G and B.
  void (*blend_yuv)(const YuvCoefficients<float>&, const ConstFloatRows& first, const ConstFloatRows& second,
                    float luma_weight, float chroma_weight, const FloatRows& out, size_t count);
  void (*limit_to_unit)(float* row, size_t count);
};

struct Kernels {
  std::string_view name;
  SimdLevel level;
  CopyKernels copy;
  NarrowKernels narrow;
  YuvKernels yuv;
  IntegerKernels integer;
  FloatKernels wide;
  ShadingKernels shading;
};

// Every set that this machine can run, the best last.
std::span<const Kernels> runnable_kernels();

const Kernels& best_kernels(SimdLevel limit);

}  // namespace soft9
