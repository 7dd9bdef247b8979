#pragma once

#include <cassert>
#include <cstdint>

#include "base/geometry.h"

namespace soft9 {

enum class YuvMatrix : uint8_t { Bt601, Bt709, Bt2020, Bt601Full, Bt709Full, Bt2020Full, Auto };

// Direct3D 9 cannot name a matrix, so Auto goes by size, as players do for untagged video. The width counts
// too, since a wide film such as 1280x536 has fewer rows than PAL.
constexpr YuvMatrix matrix_for(YuvMatrix setting, Size picture) {
  if (setting != YuvMatrix::Auto) return setting;
  return picture.width >= 1280 || picture.height > 576 ? YuvMatrix::Bt709 : YuvMatrix::Bt601;
}

constexpr bool is_full_range(YuvMatrix matrix) {
  return matrix == YuvMatrix::Bt601Full || matrix == YuvMatrix::Bt709Full || matrix == YuvMatrix::Bt2020Full;
}

// The standards' Kr and Kb.
struct LumaWeights {
  double red, blue;
};

constexpr LumaWeights luma_weights(YuvMatrix matrix) {
  if (matrix == YuvMatrix::Bt709 || matrix == YuvMatrix::Bt709Full) return {0.2126, 0.0722};
  if (matrix == YuvMatrix::Bt2020 || matrix == YuvMatrix::Bt2020Full) return {0.2627, 0.0593};
  return {0.299, 0.114};
}

// From stored codes to RGB in 0..1:
//   R = luma (Y - black) + red_v (V - neutral)
//   G = luma (Y - black) + green_u (U - neutral) + green_v (V - neutral)
//   B = luma (Y - black) + blue_u (U - neutral)
template <class Real>
struct YuvCoefficients {
  Real black, neutral;
  Real luma, red_v, green_u, green_v, blue_u;
};

template <class Real>
constexpr YuvCoefficients<Real> yuv_coefficients(YuvMatrix matrix, int bits) {
  assert(matrix != YuvMatrix::Auto);
  const auto [red, blue] = luma_weights(matrix);
  const double green = 1 - red - blue;

  const bool full_range = is_full_range(matrix);
  const double step = 1 << (bits - 8);
  const double luma_span = full_range ? 256 * step - 1 : 219 * step;
  const double chroma_span = full_range ? 256 * step - 1 : 224 * step;
  const double red_v = 2 * (1 - red) / chroma_span;
  const double blue_u = 2 * (1 - blue) / chroma_span;
  const auto real = [](double value) { return static_cast<Real>(value); };
  return {.black = real(full_range ? 0 : 16 * step),
          .neutral = real(128 * step),
          .luma = real(1 / luma_span),
          .red_v = real(red_v),
          .green_u = real(-blue_u * blue / green),
          .green_v = real(-red_v * red / green),
          .blue_u = real(blue_u)};
}

}  // namespace soft9
