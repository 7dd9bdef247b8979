// How a depth in 0..1 becomes a code. Clears and draws share this, so that equal depths compare equal.
#pragma once

#include <bit>

#include "format/format.h"

namespace soft9 {

// A float cannot tell more than 24 bits apart. The lowest byte of a 32-bit code repeats the highest.
constexpr bool has_finer_depth(const Format& format) { return format.family == Family::Depth && format.channels[kDepth].bits == 32; }
constexpr Channel tested_depth_bits(const Format& format) { return has_finer_depth(format) ? Channel{8, 24} : format.channels[kDepth]; }

// code = trunc(min(depth * factor + rounding, largest))
struct DepthScale {
  float factor, rounding, largest;
};

constexpr DepthScale depth_scale(Channel bits) {
  const auto largest = static_cast<float>(bits.largest());
  return bits.bits >= 24 ? DepthScale{0x1p24F, 0, largest} : DepthScale{largest, 0.5F, largest};
}

// Of the tested bits. Those of a float compare as integers do, since it is never negative.
constexpr uint32_t depth_code(const Format& format, float depth) {
  const float z = depth > 0 ? std::min(depth, 1.0F) : 0;
  if (format.family == Family::FloatDepth) return std::bit_cast<uint32_t>(z);
  const DepthScale scale = depth_scale(tested_depth_bits(format));
  return static_cast<uint32_t>(std::min(z * scale.factor + scale.rounding, scale.largest));
}

}  // namespace soft9
