// How a depth in 0..1 becomes a code. Clears and draws share this, so that equal depths compare equal.
#pragma once

#include "format/format.h"

namespace soft9 {

// A float cannot tell more than 24 bits apart.
constexpr Channel tested_depth_bits(const Format& format) {
  const Channel bits = format.channels[kDepth];
  return format.family == Family::Depth && bits.bits == 32 ? Channel{8, 24} : bits;
}

// code = trunc(min(depth * factor + rounding, largest))
struct DepthScale {
  float factor, rounding, largest;
};

constexpr DepthScale depth_scale(Channel bits) {
  const auto largest = static_cast<float>(bits.largest());
  return bits.bits >= 24 ? DepthScale{0x1p24F, 0, largest} : DepthScale{largest, 0.5F, largest};
}

}  // namespace soft9
