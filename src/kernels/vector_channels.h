// Pixels of up to four bytes in 16-bit lanes, as codes times 64. Bytes 0 and 2 are in one vector, and 1 and 3
// in another, so that no lane has to move.
#pragma once

#include "drawing/channel_words.h"
#include "kernels/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

using Channels16 = Two<I16>;

HWY_INLINE I16 halves(int low, int high) {
  return hn::BitCast(di16, words(static_cast<uint32_t>(low) | static_cast<uint32_t>(high) << 16));
}

HWY_INLINE I16 repeated(uint32_t word) { return hn::BitCast(di16, words(word)); }
HWY_INLINE Channels16 repeated(const ChannelWords& both) { return {repeated(both[0]), repeated(both[1])}; }

// The low half of each lane of both, side by side.
HWY_INLINE I32 low_halves(I32 low, I32 high) {
  return as_ints(hn::OddEven(hn::BitCast(di16, hn::ShiftLeft<16>(as_words(high))), hn::BitCast(di16, low)));
}

HWY_INLINE Channels16 split(U32 pixels) {
  return {multiply_pairs(as_bytes(pixels), hn::Set(di16, 64)),
          multiply_pairs(as_bytes(pixels), hn::Set(di16, 64 << 8))};
}

// From a channel, where kFullChannel stands for 1, to 32767ths.
HWY_INLINE I16 as_factor(I16 channel) {
  return hn::SaturatedAdd(channel, channel + hn::ShiftRight<7>(channel));
}

// The factors are in 32768ths.
HWY_INLINE Channels16 times(const Channels16& c, const Channels16& factors) {
  return {hn::MulFixedPoint15(c.first, factors.first), hn::MulFixedPoint15(c.second, factors.second)};
}

HWY_INLINE Channels16 lerp(const Channels16& a, const Channels16& b, I16 weight) {
  return {lerp(a.first, b.first, weight), lerp(a.second, b.second, weight)};
}

// The low or the high half of each 32-bit lane, in both.
template <size_t kHalf, class V>
HWY_INLINE I16 both_from_half(V v) {
  constexpr uint8_t k = 2 * kHalf;
  alignas(16) static constexpr uint8_t kBytes[16] = {k,      k + 1,  k,      k + 1, k + 4, k + 5,
                                                     k + 4,  k + 5,  k + 8,  k + 9, k + 8, k + 9,
                                                     k + 12, k + 13, k + 12, k + 13};
  return hn::BitCast(di16, hn::TableLookupBytes(as_bytes(v), hn::LoadDup128(du8, kBytes)));
}

// Of both as unsigned numbers.
HWY_INLINE I16 high_product(I16 a, I16 b) {
  return hn::BitCast(di16, hn::MulHigh(hn::BitCast(du16, a), hn::BitCast(du16, b)));
}

class Widener {
 public:
  HWY_INLINE explicit Widener(const Widening& how)
      : lifts_(repeated(how.lifts)), masks_(repeated(how.masks)), scales_(repeated(how.scales)) {}

  HWY_INLINE Channels16 operator()(U32 pixels) const {
    const I16 twice = both_from_half<0>(pixels);
    return {high_product((twice * lifts_.first) & masks_.first, scales_.first),
            high_product((twice * lifts_.second) & masks_.second, scales_.second)};
  }

 private:
  Channels16 lifts_, masks_, scales_;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
