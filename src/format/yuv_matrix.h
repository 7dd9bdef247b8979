#pragma once

#include <cassert>
#include <cstdint>

namespace soft9 {

enum class YuvMatrix : uint8_t { Bt601, Bt709, Bt2020, Bt601Full, Bt709Full, Bt2020Full, Auto };

// Auto goes by the surface's height, as drivers do: more rows than PAL has mean high definition.
constexpr YuvMatrix matrix_for(YuvMatrix setting, int surface_rows) {
  if (setting != YuvMatrix::Auto) return setting;
  return surface_rows > 576 ? YuvMatrix::Bt709 : YuvMatrix::Bt601;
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
  struct Weights {
    double red, blue;
  };
  constexpr Weights kWeights[] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
  const auto [red, blue] = kWeights[static_cast<int>(matrix) % 3];
  const double green = 1 - red - blue;

  const bool full_range = matrix >= YuvMatrix::Bt601Full;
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
