// Pixels of up to four bytes in 16-bit lanes, as codes times 64. Bytes 0 and 2 are in one vector, and 1 and 3
// in another, so that no lane has to move.
#pragma once

#include "kernels/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

using Channels16 = Two<I16>;
inline constexpr int16_t kFullChannel = 255 * 64, kFullWideChannel = 2 * kFullChannel;

HWY_INLINE I16 halves(int low, int high) {
  return hn::BitCast(di16, words(static_cast<uint32_t>(low) | static_cast<uint32_t>(high) << 16));
}

// Of value(channel), in the order of A8R8G8B8.
template <class Value>
HWY_INLINE Channels16 per_channel(const Value& value) {
  return {halves(value(kBlue), value(kRed)), halves(value(kGreen), value(kAlpha))};
}

// The low half of each lane of both, side by side.
HWY_INLINE I32 low_halves(I32 low, I32 high) {
  return as_ints(hn::OddEven(hn::BitCast(di16, hn::ShiftLeft<16>(as_words(high))), hn::BitCast(di16, low)));
}

HWY_INLINE Channels16 split(U32 pixels) {
  return {multiply_pairs(as_bytes(pixels), hn::Set(di16, 64)),
          multiply_pairs(as_bytes(pixels), hn::Set(di16, 64 << 8))};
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

// Takes pixels of one or two bytes to the channels of A8R8G8B8, where `full` stands for 1. A missing one is
// 0.
class Widener {
 public:
  HWY_INLINE Widener(const Format& format, int full)
      : lifts_(per_channel([&](size_t c) {
          const Channel channel = format.channels[c];
          return channel.present() ? 1 << (16 - channel.bits - channel.shift) : 0;
        })),
        masks_(per_channel([&](size_t c) { return kOnTop[format.channels[c].bits]; })),
        scales_(per_channel([&](size_t c) {
          return (full == kFullChannel ? kScales<kFullChannel>
                                       : kScales<kFullWideChannel>)[format.channels[c].bits];
        })) {}

  // Each channel is moved to the top of its lane, and scaled from there.
  HWY_INLINE Channels16 operator()(U32 pixels) const {
    const I16 twice = both_from_half<0>(pixels);
    return {high_product((twice * lifts_.first) & masks_.first, scales_.first),
            high_product((twice * lifts_.second) & masks_.second, scales_.second)};
  }

 private:
  // By a channel's width.
  static constexpr std::array<int, 9> kOnTop{0,      0x8000, 0xC000, 0xE000, 0xF000,
                                             0xF800, 0xFC00, 0xFE00, 0xFF00};
  template <int kFull>
  static constexpr auto kScales = [] {
    std::array<int, kOnTop.size()> scales{};
    for (size_t bits = 1; bits < scales.size(); ++bits) scales[bits] = ((kFull << 16) - 1) / kOnTop[bits] + 1;
    return scales;
  }();

  Channels16 lifts_, masks_, scales_;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
