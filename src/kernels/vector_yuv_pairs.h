// YUV to RGB where two pixels share their chroma. A vector has a lane for each pixel, in the order of
// for_interleaving(). Samples fill their lanes from the top, and the two lanes of a pair have its two of
// chroma.
#pragma once

#include "kernels/vector_channels.h"
#include "kernels/vector_yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// From samples to terms, in FixedMatrix's units times `scale` 2048ths. With the gain, which is in 32768ths,
// that gives sixteenths of a code.
class PairMatrix {
 public:
  HWY_INLINE PairMatrix(const FixedMatrix& m, bool low_is_first, int scale)
      : luma_(in_every_lane(scaled(m.word_mask ? m.word_scale : 256 * kLumaUnit, scale))),
        outer_(taking_turns(scaled(m.low, scale, 2), scaled(m.high, scale, 2), low_is_first)),
        middle_(taking_turns(scaled(m.low * m.middle_by_low, scale, 32768),
                             scaled(m.high * m.middle_by_high, scale, 32768), low_is_first)) {}

  [[nodiscard]] HWY_INLINE I16 luma(U16 samples) const {
    return hn::BitCast(di16, hn::MulHigh(samples, luma_));
  }

  // Each sample's own term, in its lane; and the middle term, in the second lane of the pair.
  [[nodiscard]] HWY_INLINE Two<I16> chroma(U16 samples) const {
    const I16 signed_samples = hn::BitCast(di16, samples ^ in_every_lane(0x8000));
    return {hn::MulFixedPoint15(signed_samples, outer_),
            hn::BitCast(di16, multiply_halves(as_ints(signed_samples), as_ints(middle_)))};
  }

 protected:
  [[nodiscard]] HWY_INLINE I16 outer() const { return outer_; }

  static HWY_INLINE int scaled(int factor, int scale, int64_t divisor = 1) {
    return static_cast<int>((int64_t{factor} * scale / (1024 * divisor) + 1) >> 1);
  }

  // For picked(): which lane of its pair the first takes, and which the second.
  static HWY_INLINE U8 within_pairs(int first, int second) {
    alignas(16) static constexpr uint8_t kFirstTwice[16] = {0, 1, 0, 1, 4,  5,  4,  5,
                                                            8, 9, 8, 9, 12, 13, 12, 13};
    return hn::LoadDup128(du8, kFirstTwice) ^ as_bytes(halves(0x202 * first, 0x202 * second));
  }

  static HWY_INLINE I16 picked(I16 lanes, U8 order) {
    return hn::BitCast(di16, hn::TableLookupBytes(as_bytes(lanes), order));
  }

 private:
  static HWY_INLINE I16 taking_turns(int low, int high, bool low_is_first) {
    return low_is_first ? halves(low & 0xFFFF, high) : halves(high & 0xFFFF, low);
  }

  U16 luma_;
  I16 outer_, middle_;
};

// Chroma's own terms are added to luma as they lie, and again swapped. That gives each pixel both its outer
// channels, which are sorted once they are bytes.
class PairsToBytes : public PairMatrix {
 public:
  HWY_INLINE PairsToBytes(const FixedMatrix& m, bool low_is_first)
      : PairMatrix(m, low_is_first, 2048),
        matrix_(m),
        order_(hn::LoadDup128(du8, kOrder) ^ hn::Set(du8, low_is_first ? 0 : 8)),
        swapped_(within_pairs(1, 0)) {}

  [[nodiscard]] HWY_INLINE Vectors<2> pixels(I16 luma, const Two<I16>& chroma) const {
    const Triple colour =
        matrix_.colour(matrix_.luma_term(luma),
                       {chroma.first, both_from_half<1>(chroma.second), picked(chroma.first, swapped_)});
    const U8 low_high = hn::TableLookupBytes(pack_blocks(colour.low, colour.high), order_);
    const U8 middle_alpha = as_bytes(
        hn::SaturatedAdd(hn::BitCast(du16, hn::Max(colour.middle, hn::Zero(di16))), in_every_lane(0xFF00)));
    return {hn::InterleaveLower(du8, low_high, middle_alpha),
            hn::InterleaveUpper(du8, low_high, middle_alpha)};
  }

 private:
  alignas(16) static constexpr uint8_t kOrder[16] = {0, 8, 9, 1, 2, 10, 11, 3, 4, 12, 13, 5, 6, 14, 15, 7};

  Matrix matrix_;
  U8 order_, swapped_;
};

// Terms are in sixteenths of a code, and chroma's are raised so that an unsigned sum saturates at white. A
// code then has two bits of 1 above it, which serve as alpha.
class PairsToTenBits : public PairMatrix {
 public:
  HWY_INLINE PairsToTenBits(const FixedMatrix& m, bool low_is_first)
      : PairMatrix(m, low_is_first, m.gain),
        raised_(in_every_lane(kBlack + 8 - scaled(m.black, m.gain))),
        low_(within_pairs(!low_is_first, !low_is_first)),
        high_(within_pairs(low_is_first, low_is_first)) {}

  // The strongest blue is beyond white with no luma at all, so its own term must saturate too.
  [[nodiscard]] HWY_INLINE Two<I16> chroma(U16 samples) const {
    const U16 half = hn::BitCast(du16, outer()),
              own = hn::SaturatedAdd(hn::MulHigh(samples, half + half), raised_ - half);
    return {hn::BitCast(di16, own), PairMatrix::chroma(samples).second + hn::BitCast(di16, raised_)};
  }

  [[nodiscard]] HWY_INLINE Vectors<2> pixels(I16 luma, const Two<I16>& chroma) const {
    const auto sum = [&](I16 term) SOFT9_LAMBDA {
      return hn::SaturatedAdd(hn::BitCast(du16, luma), hn::BitCast(du16, term));
    };
    const U16 black = in_every_lane(kBlack), whole = in_every_lane(0xFFF0);
    const U16 low = hn::SaturatedSub(sum(picked(chroma.first, low_)), black),
              middle = hn::SaturatedSub(sum(both_from_half<1>(chroma.second)), black),
              high = hn::Max(sum(picked(chroma.first, high_)), black);
    const Two<U8> both =
        interleave_words(hn::BitCast(di16, hn::ShiftRight<4>(low) | hn::ShiftLeft<6>(middle & whole)),
                         hn::BitCast(di16, hn::ShiftRight<10>(middle) | (high & whole)));
    return {both.first, both.second};
  }

 private:
  static constexpr int kBlack = 0xC000;

  U16 raised_;
  U8 low_, high_;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
