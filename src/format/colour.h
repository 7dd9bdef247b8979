#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace soft9 {

// Red, green, blue and alpha, with 1 for full scale.
using Colour = std::array<float, 4>;

inline Colour colour_from_argb(uint32_t argb) {
  const auto channel = [&](int shift) { return static_cast<float>(argb >> shift & 255) / 255; };
  return {channel(16), channel(8), channel(0), channel(24)};
}

inline float srgb_to_linear(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

inline float linear_to_srgb(float value) {
  return value <= 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

}  // namespace soft9
