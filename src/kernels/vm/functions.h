// Functions that give the same bits on every processor, and never an infinity for a finite argument.
#pragma once

#include <numbers>

#include "kernels/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// The lowest power's coefficient comes first.
template <class... Rest>
HWY_INLINE F32 polynomial(F32 x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return all(first);
  } else {
    return polynomial(x, rest...) * x + all(first);
  }
}

HWY_INLINE F32 srgb_to_linear(F32 v) {
  // The power 2.4 is a square, times a root to the power 0.8; that is fitted to within 0.0001.
  const F32 t = v * all(1 / 1.055F) + all(0.055F / 1.055F);
  const F32 curve =
      t * t * polynomial(hn::Sqrt(t), 0.04395973F, 1.2610678F, -0.53912457F, 0.32058781F, -0.0864908F);
  return hn::IfThenElse(v <= all(0.04045F), v * all(1 / 12.92F), hn::Min(curve, all(1)));
}

// Highway's portable floor loses the sign of a zero.
HWY_INLINE F32 signed_floor(F32 x) { return hn::Or(hn::Floor(x), hn::And(x, all(-0.0F))); }

HWY_INLINE F32 finite_rcp(F32 x) { return greater(all(-FLT_MAX), lesser(all(FLT_MAX), all(1) / x)); }
HWY_INLINE F32 finite_rsq(F32 x) { return lesser(all(FLT_MAX), all(1) / hn::Sqrt(hn::Abs(x))); }

HWY_INLINE F32 finite_exp2(F32 x) {
  const F32 limited = lesser(greater(x, all(-127)), all(129));
  const F32 whole = hn::Floor(limited);
  // Taylor's series about 1/2, where it is most exact; whole powers are exact by themselves.
  const F32 part = limited - whole;
  const F32 series = polynomial(part - all(0.5F), 1.41421356F, 0.980258143F, 0.339731584F, 0.0784946632F,
                                0.0136020886F, 0.00188564988F, 0.000217838816F, 2.15706230e-5F);
  const F32 scale = as_floats(hn::ShiftLeft<23>(hn::Min(truncate(whole), ints(128)) + ints(127)));
  return lesser(all(FLT_MAX), hn::IfThenElse(part == hn::Zero(df32), all(1), series) * scale);
}

// Of the magnitude.
HWY_INLINE F32 finite_log2(F32 x) {
  constexpr int32_t kRootOfHalf = 0x3F3504F3;
  const I32 bits = as_ints(hn::Abs(x)), from_root = bits - ints(kRootOfHalf);
  const F32 mantissa = as_floats((from_root & ints(0x7FFFFF)) + ints(kRootOfHalf));
  const F32 s = (mantissa - all(1)) / (mantissa + all(1));
  constexpr float kTwice = 2 * std::numbers::log2e_v<float>;
  const F32 result = to_float(hn::ShiftRight<23>(from_root)) +
                     s * polynomial(s * s, kTwice, kTwice / 3, kTwice / 5, kTwice / 7, kTwice / 9);
  return hn::IfThenElse(hn::Abs(x) < all(FLT_MIN), all(-FLT_MAX), result);
}

// Of x radians and so many turns more.
HWY_INLINE F32 sine(F32 x, float turns_ahead) {
  const F32 turns = x * all(0.5F * std::numbers::inv_pi_v<float>) + all(turns_ahead);
  const F32 centred = turns - hn::Floor(turns + all(0.5F));
  const F32 folded = hn::CopySign(lesser(hn::Abs(centred), all(0.5F) - hn::Abs(centred)), centred);
  const F32 angle = folded * all(2 * std::numbers::pi_v<float>);
  return angle * polynomial(angle * angle, 1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880,
                            -1.0F / 39916800);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
