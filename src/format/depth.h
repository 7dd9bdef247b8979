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

// A code is depth * factor + rounding, from 0 to `largest`: truncated, or a float's own bits. Those compare
// as integers do, since it is never negative.
struct DepthScale {
  float factor, rounding;
  uint32_t largest;
  bool is_float;
};

constexpr DepthScale depth_scale(const Format& format) {
  if (format.family == Family::FloatDepth) return {1, 0, std::bit_cast<uint32_t>(1.0F), true};
  const Channel bits = tested_depth_bits(format);
  if (bits.bits >= 24) return {static_cast<float>(uint64_t{1} << bits.bits), 0, bits.largest(), false};
  return {static_cast<float>(bits.largest()), 0.5F, bits.largest(), false};
}

// Of the tested bits.
constexpr uint32_t depth_code(const Format& format, float depth) {
  const DepthScale scale = depth_scale(format);
  const float scaled = (depth > 0 ? std::min(depth, 1.0F) : 0) * scale.factor + scale.rounding;
  return std::min(scale.is_float ? std::bit_cast<uint32_t>(scaled) : static_cast<uint32_t>(scaled),
                  scale.largest);
}

}  // namespace soft9
