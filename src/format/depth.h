// How a depth in 0..1 becomes a code. Clears and draws share this, so that equal depths compare equal.
#pragma once

#include <bit>

#include "format/format.h"

namespace soft9 {

// Codes are compared as signed numbers, so the lowest bit of 32 is not tested: it repeats the one above it.
constexpr bool has_finer_depth(const Format& format) {
  return format.family == Family::Depth && format.channels[kDepth].bits == 32;
}
constexpr Channel tested_depth_bits(const Format& format) {
  return has_finer_depth(format) ? Channel{1, 31} : format.channels[kDepth];
}

// code = trunc(depth * factor + rounding), or `largest` for a depth of 1.
struct DepthScale {
  float factor, rounding;
  uint32_t largest;
};

constexpr DepthScale depth_scale(Channel bits) {
  const auto largest = static_cast<float>(bits.largest());
  return bits.bits >= 24 ? DepthScale{static_cast<float>(uint64_t{1} << bits.bits), 0, bits.largest()}
                         : DepthScale{largest, 0.5F, bits.largest()};
}

// Of the tested bits. Those of a float compare as integers do, since it is never negative.
constexpr uint32_t depth_code(const Format& format, float depth) {
  const float z = depth > 0 ? std::min(depth, 1.0F) : 0;
  if (format.family == Family::FloatDepth) return std::bit_cast<uint32_t>(z);
  const DepthScale scale = depth_scale(tested_depth_bits(format));
  return z < 1 ? static_cast<uint32_t>(z * scale.factor + scale.rounding) : scale.largest;
}

}  // namespace soft9
