// Pixels of up to four bytes in 16-bit lanes, as codes times 64. Bytes 0 and 2 are in one vector, and 1 and 3
// in another, so that no lane has to move.
#pragma once

#include "kernels/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

using Channels16 = Two<I16>;
inline constexpr int16_t kFullChannel = 255 * 64, kFullWideChannel = 2 * kFullChannel;

HWY_INLINE I16 halves(int low, int high) {
  return hn::BitCast(di16, words(static_cast<uint32_t>(low | high << 16)));
}

// The low half of each lane of both, side by side.
HWY_INLINE I32 low_halves(I32 low, I32 high) {
  return as_ints(hn::OddEven(hn::BitCast(di16, hn::ShiftLeft<16>(as_words(high))), hn::BitCast(di16, low)));
}

HWY_INLINE Channels16 split(U32 pixels) {
  return {multiply_pairs(as_bytes(pixels), hn::Set(di16, 64)),
          multiply_pairs(as_bytes(pixels), hn::Set(di16, 64 << 8))};
}

HWY_INLINE U32 joined(const Channels16& c) {
  const auto rounded = [](I16 v) SOFT9_LAMBDA {
    return hn::BitCast(du16, hn::MulFixedPoint15(v, hn::Set(di16, 32768 / 64)));
  };
  return as_words(rounded(c.first) | hn::ShiftLeft<8>(rounded(c.second)));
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

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
