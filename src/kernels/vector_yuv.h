#pragma once

#include "kernels/vector.h"
#include "kernels/yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

struct Triple {
  I16 low, middle, high;
};

class Matrix {
 public:
  explicit Matrix(const FixedMatrix& m)
      : luma_(hn::Set(di16, m.luma)),
        low_(hn::Set(di16, m.low)),
        middle_by_low_(hn::Set(di16, m.middle_by_low)),
        middle_by_high_(hn::Set(di16, m.middle_by_high)),
        high_(hn::Set(di16, m.high)),
        offset_(hn::Set(di16, m.offset)),
        alpha_(hn::Set(di16, m.alpha)),
        alpha_offset_(hn::Set(di16, m.alpha_offset)) {}

  [[nodiscard]] HWY_INLINE Triple chroma_terms(I16 low, I16 high) const {
    return {hn::MulFixedPoint15(low, low_),
            hn::MulFixedPoint15(low, middle_by_low_) + hn::MulFixedPoint15(high, middle_by_high_),
            hn::MulFixedPoint15(high, high_)};
  }

  // Not yet clamped.
  [[nodiscard]] HWY_INLINE Triple colour(I16 luma, const Triple& terms) const {
    const I16 y = hn::MulFixedPoint15(luma, luma_) + offset_;
    return {hn::SaturatedAdd(y, terms.low), y + terms.middle, hn::SaturatedAdd(y, terms.high)};
  }

  [[nodiscard]] HWY_INLINE I16 alpha(I16 sample) const {
    return hn::MulFixedPoint15(sample, alpha_) + alpha_offset_;
  }

 private:
  I16 luma_, low_, middle_by_low_, middle_by_high_, high_, offset_, alpha_, alpha_offset_;
};

// From an unsigned 16-bit sample to a working value of chroma.
HWY_INLINE I16 centred(I16 sample) { return sample ^ hn::Set(di16, -32768); }

HWY_INLINE I16 byte_code(I16 intensity) { return hn::ShiftRight<6>(intensity); }

// The 32-bit pixels of the first four lanes of each block, and of the others.
HWY_INLINE Two<U8> interleave_words(I16 low, I16 high) {
  return {as_bytes(hn::InterleaveLower(di16, low, high)), as_bytes(hn::InterleaveUpper(di16, low, high))};
}

HWY_INLINE Two<U8> to_8888(const Triple& colour, I16 alpha_code) {
  const U8 low_high = pack_blocks(byte_code(colour.low), byte_code(colour.high));
  const U8 middle_alpha = pack_blocks(byte_code(colour.middle), alpha_code);
  return interleave_words(hn::BitCast(di16, hn::InterleaveLower(du8, low_high, middle_alpha)),
                          hn::BitCast(di16, hn::InterleaveUpper(du8, low_high, middle_alpha)));
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
