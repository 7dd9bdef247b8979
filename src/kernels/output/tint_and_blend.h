// Tints and blends the 2D routes' pixels, which are A8R8G8B8 in 16-bit lanes.
#pragma once

#include "kernels/output/fragments.h"
#include "kernels/vector_channels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// A tint's channels are in 32767ths.
HWY_INLINE Channels16 tint_of(F32 blue, F32 green, F32 red, F32 alpha) {
  const auto pair = [](F32 low, F32 high) SOFT9_LAMBDA {
    return hn::BitCast(di16, truncate(low) | hn::ShiftLeft<16>(truncate(high)));
  };
  return {pair(blue, red), pair(green, alpha)};
}
HWY_INLINE Channels16 tint_of(const Colour& tint) {
  const auto fixed = [&](size_t c) SOFT9_LAMBDA { return all(tint[c] * 32767); };
  return tint_of(fixed(kBlue), fixed(kGreen), fixed(kRed), fixed(kAlpha));
}

HWY_INLINE Channels16 tinted(const Channels16& c, const Channels16& tint) {
  return {hn::MulFixedPoint15(c.first, tint.first), hn::MulFixedPoint15(c.second, tint.second)};
}

class Blender {
 public:
  HWY_INLINE explicit Blender(const TintedDraw& draw) : source_(draw.source), dest_(draw.dest) {}

  [[nodiscard]] HWY_INLINE Channels16 blended(const Channels16& c, U32 below) const {
    const I16 alpha = both_from_half<1>(c.second);
    const I16 share = alpha + alpha + hn::ShiftRight<7>(alpha), rest = hn::Set(di16, 32767) - share;
    const Channels16 old = split(below);
    const auto mixed = [&](I16 own, I16 kept, size_t i) SOFT9_LAMBDA {
      const I16 sum =
          hn::MulFixedPoint15(own, source_.of(share, i)) + hn::MulFixedPoint15(kept, dest_.of(rest, i));
      return hn::Min(sum, hn::Set(di16, kFullChannel));
    };
    return {mixed(c.first, old.first, 0), mixed(c.second, old.second, 1)};
  }

 private:
  struct Factors {
    HWY_INLINE explicit Factors(const std::array<TintedDraw::Factor, 2>& f)
        : by_alpha{all_if(f[0].by_alpha, f[0].by_alpha), all_if(f[0].by_alpha, f[1].by_alpha)},
          one{all_if(f[0].one, f[0].one), all_if(f[0].one, f[1].one)} {}
    static HWY_INLINE I16 all_if(bool low, bool high) { return halves(low ? 32767 : 0, high ? 32767 : 0); }
    [[nodiscard]] HWY_INLINE I16 of(I16 share, size_t i) const { return (share & by_alpha[i]) | one[i]; }
    I16 by_alpha[2], one[2];
  };

  Factors source_, dest_;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
