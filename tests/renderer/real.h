// Float64 numbers that carry a bound on how far a correct float32 device may be from them. The renderer
// computes with these, so that it knows which pixels are near an edge, a tie or a steep slope.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace renderer {

struct Real {
  double value;
  double error;

  constexpr Real(double v = 0, double e = 0) : value(v), error(e) {}
  [[nodiscard]] double low() const { return value - error; }
  [[nodiscard]] double high() const { return value + error; }
  [[nodiscard]] bool is_exact() const { return error == 0; }
};

inline constexpr Real kUnknown{0, std::numeric_limits<double>::infinity()};
inline constexpr Real kAnyFraction{0.5, 0.5};

// The result of one float32 operation. Nothing is known of one that may overflow.
inline Real rounded(double value, double error = 0) {
  const bool is_finite = std::abs(value) + error < 1e30;
  if (!is_finite) return kUnknown;
  if (error == 0 && static_cast<float>(value) == value) return value;
  return {value, error + std::abs(value) * 0x1p-23 + 1e-37};
}

inline Real widened(Real x, double error) { return rounded(x.value, x.error + error); }
inline Real with_precision(Real x, double relative) { return widened(x, std::abs(x.value) * relative); }

inline Real spanning(double value, double a, double b) {
  return rounded(value, std::max(std::abs(a - value), std::abs(b - value)));
}

// Where either answer is right.
inline Real either(Real a, Real b) {
  return spanning(a.value, std::min(a.low(), b.low()), std::max(a.high(), b.high()));
}

template <class Function>
Real monotonic(Real x, Function f) {
  if (x.is_exact()) return rounded(f(x.value));
  return spanning(f(x.value), f(x.low()), f(x.high()));
}

inline Real operator-(Real a) { return {-a.value, a.error}; }
inline Real operator+(Real a, Real b) { return rounded(a.value + b.value, a.error + b.error); }
inline Real operator-(Real a, Real b) { return a + -b; }
inline Real operator*(Real a, Real b) {
  return rounded(a.value * b.value,
                 std::abs(a.value) * b.error + std::abs(b.value) * a.error + a.error * b.error);
}
inline Real abs(Real x) { return {std::abs(x.value), x.error}; }
inline Real reciprocal(Real x) {
  if (abs(x).low() <= 0) return kUnknown;
  return with_precision(monotonic(x, [](double v) { return 1 / v; }), 0x1p-22);
}
inline Real operator/(Real a, Real b) { return a * reciprocal(b); }

inline Real min(Real a, Real b) {
  return spanning(std::min(a.value, b.value), std::min(a.low(), b.low()), std::min(a.high(), b.high()));
}
inline Real max(Real a, Real b) { return -min(-a, -b); }
inline Real clamp(Real x, double low, double high) {
  return monotonic(x, [=](double v) { return std::clamp(v, low, high); });
}
inline Real saturate(Real x) { return clamp(x, 0, 1); }
inline Real lerp(Real from, Real to, Real share) { return from + (to - from) * share; }
inline Real floor(Real x) {
  return monotonic(x, [](double v) { return std::floor(v); });
}
// A tie may go either way.
inline Real round(Real x) {
  return spanning(std::floor(x.value + 0.5), std::ceil(x.low() - 0.5), std::floor(x.high() + 0.5));
}
inline Real sqrt(Real x) {
  return with_precision(monotonic(x, [](double v) { return std::sqrt(std::max(v, 0.0)); }), 0x1p-22);
}
inline Real exp2(Real x) {
  return with_precision(monotonic(x, [](double v) { return std::exp2(v); }), 0x1p-21);
}
inline Real log2(Real x) {
  if (x.low() <= 0) return kUnknown;
  return widened(monotonic(x, [](double v) { return std::log2(v); }), 0x1p-21);
}
// Of the base's magnitude.
inline Real pow(Real base, Real exponent) {
  if (exponent.is_exact() && exponent.value == 0) return 1;
  base = abs(base);
  if (base.low() > 0) return with_precision(exp2(log2(base) * exponent), 0x1p-15);
  if (exponent.low() <= 0 || base.high() >= 1) return kUnknown;
  return rounded(0, std::pow(base.high(), exponent.low()) + 1e-30);
}

inline Real to_linear(Real x) {
  const auto decode = [](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); };
  return monotonic(x, decode);
}
inline Real to_srgb(Real x) {
  const auto encode = [](double v) {
    return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
  };
  return monotonic(x, encode);
}

enum class Truth { No, Unsure, Yes };

inline Truth truth(bool fact) { return fact ? Truth::Yes : Truth::No; }
inline Truth operator!(Truth t) { return t == Truth::Unsure ? t : truth(t == Truth::No); }
inline Truth both(Truth a, Truth b) { return std::min(a, b); }
inline Truth less(Real a, Real b) {
  if (a.high() < b.low()) return Truth::Yes;
  return a.low() >= b.high() ? Truth::No : Truth::Unsure;
}
inline Truth equal(Real a, Real b) { return both(!less(a, b), !less(b, a)); }
inline Real choose(Truth condition, Real yes, Real no) {
  if (condition == Truth::Unsure) return either(yes, no);
  return condition == Truth::Yes ? yes : no;
}

// x, y, z, w, or red, green, blue, alpha.
using Vec = std::array<Real, 4>;

template <class Function>
Vec each(Function component) {
  return {component(0), component(1), component(2), component(3)};
}
inline Vec all(Real x) { return {x, x, x, x}; }
inline Vec operator+(const Vec& a, const Vec& b) {
  return each([&](int c) { return a[c] + b[c]; });
}
inline Vec operator-(const Vec& a, const Vec& b) {
  return each([&](int c) { return a[c] - b[c]; });
}
inline Vec operator*(const Vec& a, const Vec& b) {
  return each([&](int c) { return a[c] * b[c]; });
}
inline Vec operator*(const Vec& a, Real b) { return a * all(b); }
inline Vec saturate(const Vec& a) {
  return each([&](int c) { return saturate(a[c]); });
}
inline Vec lerp(const Vec& from, const Vec& to, Real share) { return from + (to - from) * share; }
inline Real dot3(const Vec& a, const Vec& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Real dot4(const Vec& a, const Vec& b) { return dot3(a, b) + a[3] * b[3]; }
inline Real length(const Vec& a) { return sqrt(dot3(a, a)); }
inline Vec normalised(const Vec& a) {
  const Real size = length(a);
  return size.high() == 0 ? Vec{} : a * reciprocal(size);
}

inline Vec from_argb(uint32_t colour) {
  const auto channel = [&](int shift) { return rounded((colour >> shift & 255) / 255.0); };
  return {channel(16), channel(8), channel(0), channel(24)};
}

}  // namespace renderer
