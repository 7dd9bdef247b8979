#include <numbers>
#include <stdexcept>
#include <string>

#include "renderer/shader.h"

namespace renderer {
namespace {

// What the instruction reference allows.
constexpr double kPartialPrecision = 0x1p-10;
constexpr double kSineError = 0.002;
constexpr double kLargestPower = 127.9961;

Vec lit(const Vec& a) {
  const Real highlight =
      with_precision(pow(a[1], clamp(a[3], -kLargestPower, kLargestPower)), kPartialPrecision);
  return {1, max(a[0], 0), choose(both(less(0, a[0]), less(0, a[1])), highlight, 0), 1};
}

Vec cosine_and_sine(Real angle) {
  if (abs(angle).value > std::numbers::pi + 0.001) return all(kUnknown);
  const double error = angle.error + kSineError;
  return {rounded(std::cos(angle.value), error), rounded(std::sin(angle.value), error), kUnknown, kUnknown};
}

}  // namespace

Vec calculate(DWORD opcode, int version, const Vec& a, const Vec& b, const Vec& c) {
  const Real scalar = a[3];
  switch (opcode) {
    case D3DSIO_MOV: return a;
    case D3DSIO_ADD: return a + b;
    case D3DSIO_SUB: return a - b;
    case D3DSIO_MUL: return a * b;
    case D3DSIO_MAD: return a * b + c;
    case D3DSIO_LRP: return a * (b - c) + c;
    case D3DSIO_DP3: return all(dot3(a, b));
    case D3DSIO_DP4: return all(dot4(a, b));
    case D3DSIO_DP2ADD: return all(a[0] * b[0] + a[1] * b[1] + c[3]);
    case D3DSIO_CRS:
      return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], kUnknown};
    case D3DSIO_DST: return {1, a[1] * b[1], a[2], b[3]};
    case D3DSIO_NRM: return length(a).high() == 0 ? Vec{0, 0, 0, kUnknown} : normalised(a);
    case D3DSIO_LIT: return lit(a);
    case D3DSIO_ABS: return each([&](int i) { return abs(a[i]); });
    case D3DSIO_MIN: return each([&](int i) { return min(a[i], b[i]); });
    case D3DSIO_MAX: return each([&](int i) { return max(a[i], b[i]); });
    case D3DSIO_FRC: return each([&](int i) { return a[i] - floor(a[i]); });
    case D3DSIO_MOVA: return each([&](int i) { return round(a[i]); });
    case D3DSIO_SLT: return each([&](int i) { return choose(less(a[i], b[i]), 1, 0); });
    case D3DSIO_SGE: return each([&](int i) { return choose(less(a[i], b[i]), 0, 1); });
    case D3DSIO_SGN:
      return each([&](int i) { return choose(less(a[i], 0), -1, choose(less(0, a[i]), 1, 0)); });
    case D3DSIO_CMP: return each([&](int i) { return choose(less(a[i], 0), c[i], b[i]); });
    case D3DSIO_CND: return each([&](int i) { return choose(less(0.5, a[i]), b[i], c[i]); });
    case D3DSIO_RCP: return all(reciprocal(scalar));
    case D3DSIO_RSQ: return all(reciprocal(sqrt(abs(scalar))));
    case D3DSIO_EXP: return all(exp2(scalar));
    case D3DSIO_LOG: return all(log2(abs(scalar)));
    case D3DSIO_LOGP: return all(widened(log2(abs(scalar)), kPartialPrecision));
    case D3DSIO_POW: return all(pow(scalar, b[3]));
    case D3DSIO_SINCOS: return cosine_and_sine(scalar);
    case D3DSIO_EXPP: {
      const Real power = with_precision(exp2(scalar), kPartialPrecision);
      return version >= 0x200 ? all(power) : Vec{exp2(floor(scalar)), scalar - floor(scalar), power, 1};
    }
    default: throw std::runtime_error("the renderer does not know opcode " + std::to_string(opcode));
  }
}

}  // namespace renderer
