// Unpacking, filtering and packing in floats, for whatever 16-bit lanes are too coarse for.
#pragma once

#include "format/format.h"
#include "format/yuv_matrix.h"
#include "kernels/rows.h"

namespace soft9 {

// One row per channel. Integer channels hold their stored codes, not 0..1, so that halves stay exact.
using FloatRows = std::array<float*, 4>;
using ConstFloatRows = std::array<const float*, 4>;
using ChannelScales = std::array<float, 4>;

struct FloatKernels {
  // Unpacks the channels that have a row in `out`. They share a plane and a stride.
  void (*unpack)(const Format&, const uint8_t* src, const FloatRows& out, size_t count, Ahead);
  // Stores in * scale, which for an integer format is in codes; NaN becomes 0 there.
  void (*pack)(const Format&, const ConstFloatRows& in, const ChannelScales&, uint8_t* dst, size_t count,
               Ahead);
  // The same for the blend of two sets of rows.
  void (*blend_pack)(const Format&, const ConstFloatRows& first, const ConstFloatRows& second, float weight,
                     const ChannelScales&, uint8_t* dst, size_t count, Ahead);
  void (*blend)(const float* first, const float* second, float weight, float* out, size_t count);
  // sum = sum * keep + addend * weight
  void (*accumulate)(float* sum, float keep, const float* addend, float weight, size_t count);
  void (*limit_to_half)(float* row, size_t count);
  // Blends Y, U and V, each by its own weight, and converts them to R, G and B.
  void (*blend_yuv)(const YuvCoefficients<float>&, const ConstFloatRows& first, const ConstFloatRows& second,
                    float luma_weight, float chroma_weight, const FloatRows& out, size_t count);
  void (*limit_to_unit)(float* row, size_t count);
};

}  // namespace soft9
