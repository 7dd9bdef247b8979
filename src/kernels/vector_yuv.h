#pragma once

#include "kernels/vector_output.h"
#include "kernels/yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

struct Triple {
  I16 low, middle, high;
};

struct Terms {
  I16 luma;
  Two<I16> chroma;
};

class Matrix {
 public:
  explicit Matrix(const FixedMatrix& m)
      : black_(hn::Set(di16, m.black)),
        low_(hn::Set(di16, m.low)),
        high_(hn::Set(di16, m.high)),
        middle_by_low_(hn::Set(di16, m.middle_by_low)),
        middle_by_high_(hn::Set(di16, m.middle_by_high)),
        gain_(hn::Set(di16, m.gain)),
        alpha_gain_(hn::Set(di16, m.alpha_gain)),
        word_mask_(hn::Set(du16, m.word_mask)),
        word_scale_(hn::Set(du16, m.word_scale)) {}

  // From samples of two bytes to 14 bits of luma, or 15 of chroma.
  template <bool kChroma>
  [[nodiscard]] HWY_INLINE I16 from_words(U8 words) const {
    const U16 masked = hn::BitCast(du16, words) & word_mask_;
    return hn::BitCast(di16, kChroma ? hn::ShiftRight<1>(masked) : hn::MulHigh(masked, word_scale_));
  }

  // From working values to terms, which can still be blended.
  [[nodiscard]] HWY_INLINE I16 luma_term(I16 luma) const { return luma - black_; }
  [[nodiscard]] HWY_INLINE Two<I16> chroma_terms(I16 low, I16 high) const {
    return {hn::MulFixedPoint15(low, low_), hn::MulFixedPoint15(high, high_)};
  }

  [[nodiscard]] HWY_INLINE Triple with_middle(const Two<I16>& terms) const {
    const I16 middle =
        hn::MulFixedPoint15(terms.first, middle_by_low_) + hn::MulFixedPoint15(terms.second, middle_by_high_);
    return {terms.first, middle, terms.second};
  }

  // Rounded, but not yet clamped.
  [[nodiscard]] HWY_INLINE I16 intensity(I16 terms) const { return hn::MulFixedPoint15(terms, gain_); }
  [[nodiscard]] HWY_INLINE Triple colour(I16 luma, const Triple& chroma) const {
    return {intensity(luma + chroma.low), intensity(luma + chroma.middle), intensity(luma + chroma.high)};
  }

  // The same by way of with_middle(), in an order that needs only four registers.
  [[nodiscard]] HWY_INLINE Triple colour(const Terms& terms) const {
    const auto [low, high] = terms.chroma;
    const I16 partly = settled(terms.luma + hn::MulFixedPoint15(low, middle_by_low_));
    const I16 made_low = intensity(terms.luma + low), made_high = intensity(terms.luma + high);
    return {made_low, intensity(partly + hn::MulFixedPoint15(high, middle_by_high_)), made_high};
  }

  [[nodiscard]] HWY_INLINE I16 alpha(I16 sample) const { return hn::MulFixedPoint15(sample, alpha_gain_); }

 private:
  I16 black_, low_, high_, middle_by_low_, middle_by_high_, gain_, alpha_gain_;
  U16 word_mask_, word_scale_;
};

// From 15 unsigned bits to a working value of chroma.
HWY_INLINE I16 centred(I16 sample) { return sample - hn::Set(di16, 1 << 14); }

HWY_INLINE U16 in_every_lane(int bits) { return hn::Set(du16, static_cast<uint16_t>(bits)); }

HWY_INLINE U8 widened(const uint8_t* from) {
  return as_bytes(hn::PromoteTo(du16, hn::LoadU(hn::Half<decltype(du8)>(), from)));
}

// An order for the bytes of each block.
HWY_INLINE U8 even_then_odd() {
  alignas(16) static constexpr uint8_t kOrder[16] = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};
  return hn::LoadDup128(du8, kOrder);
}

HWY_INLINE Two<U8> to_8888(const Triple& colour, I16 alpha) {
  const U8 low_high = pack_blocks(colour.low, colour.high);
  const U8 middle_alpha = pack_blocks(colour.middle, alpha);
  return interleave_words(hn::BitCast(di16, hn::InterleaveLower(du8, low_high, middle_alpha)),
                          hn::BitCast(di16, hn::InterleaveUpper(du8, low_high, middle_alpha)));
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
