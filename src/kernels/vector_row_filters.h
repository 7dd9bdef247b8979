// The ways of filtering a row of RGB pixels. Each makes kChannels vectors of channels, which are blended with
// another row's and packed into kPixels vectors of pixels.
#pragma once

#include "kernels/scale.h"
#include "kernels/vector_output.h"
#include "kernels/vector_shuffle.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// A vector of channels in the last two rows. Where each row is used several times, it pays to keep the newer
// one rounded, and in place of the older its difference from that.
template <bool kEnlarges>
struct ByteRows {
  I16 older, newer;

  static HWY_INLINE I16 kept(I16 filtered, I16 rounding) {
    return kEnlarges ? hn::ShiftRight<1>(filtered) + rounding : filtered;
  }
  static HWY_INLINE ByteRows of(I16 first, I16 second) {
    return {kEnlarges ? first - second : first, second};
  }

  [[nodiscard]] HWY_INLINE I16 codes(I16 older_weight, I16 newer_weight, I16 rounding) const {
    const I16 older_part = hn::MulFixedPoint15(older, older_weight);
    return hn::ShiftRight<7>(kEnlarges ? newer + older_part
                                       : older_part + hn::MulFixedPoint15(newer, newer_weight) + rounding);
  }
};

// 31 / 63 and 255 / (31 * 256), in 32768ths. They are near enough that a flat colour rounds exactly.
inline constexpr int16_t kSixBitsToFive = 16124, kFiveBitGain = 1053;

// The last two rows of five-bit codes times 256, which one multiplication widens and rounds.
struct FiveBitRows {
  I16 to_older, newer;

  static HWY_INLINE I16 kept(I16 filtered, I16 /*rounding*/) { return filtered; }
  static HWY_INLINE FiveBitRows of(I16 first, I16 second) { return {first - second, second}; }

  static HWY_INLINE I16 codes_of(I16 blended) {
    return hn::MulFixedPoint15(blended, hn::Set(di16, kFiveBitGain));
  }

  [[nodiscard]] HWY_INLINE I16 codes(I16 older_weight, I16 /*newer_weight*/, I16 /*rounding*/) const {
    return codes_of(newer + hn::MulFixedPoint15(to_older, older_weight));
  }
};

// The taps of two vectors of a table. Weights need all 8 bits, so it is the samples that are made signed.
template <Reach kReach>
class SignedTaps {
 public:
  HWY_INLINE SignedTaps(const Shuffle& table, size_t pair)
      : sign_(settled(hn::Set(du8, 0x80))), first_(table, 2 * pair), second_(table, 2 * pair + 1) {}

  HWY_INLINE Two<I16> operator()(const uint8_t* row) const {
    if constexpr (kReach == Reach::Shared) {
      const U8 window = first_.pass().window(row) ^ sign_;
      return {hn::BitCast(di16, first_.pass().pick(window)), hn::BitCast(di16, second_.pass().pick(window))};
    } else if constexpr (kReach == Reach::Adjoining) {  // the load is then part of the XOR
      const auto picked = [&](const auto& pass) SOFT9_LAMBDA {
        return hn::BitCast(di16, pass.pick(pass.adjoining_blocks(row) ^ sign_));
      };
      return {picked(first_.pass()), picked(second_.pass())};
    } else {
      return {hn::BitCast(di16, first_(row) ^ sign_), hn::BitCast(di16, second_(row) ^ sign_)};
    }
  }

 private:
  U8 sign_;
  Picker<kReach> first_, second_;
};

HWY_INLINE U8 weights_at(const RowFilter<uint8_t>& filter, size_t vector) {
  return hn::Load(du8, filter.weights + vector * kVector);
}

// For ChannelOrder::ByPixel.
template <Reach kReach>
class ByPixel {
 public:
  static constexpr size_t kChannels = 2, kPixels = 1;
  using Table = RowFilter<uint8_t>;
  template <bool kEnlarges>
  using Rows = ByteRows<kEnlarges>;
  using Channels = std::array<I16, kChannels>;

  HWY_INLINE ByPixel(const Table& filter, size_t index)
      : taps_(filter.taps, index),
        weights_{weights_at(filter, 2 * index), weights_at(filter, 2 * index + 1)} {}

  template <class Keep>
  HWY_INLINE void operator()(const uint8_t* row, const Keep& keep) const {
    const Two<I16> taps = taps_(row);
    keep(0, multiply_pairs(weights_[0], taps.first));
    keep(1, multiply_pairs(weights_[1], taps.second));
  }

  static HWY_INLINE Channels spread(const Rounding& rounding) {
    const I16 all = hn::LoadDup128(di16, rounding.data());
    return {all, all};
  }

  static HWY_INLINE Vectors<kPixels> pack(const Channels& codes) {
    return {kVector == 64 ? pack_in_order(codes[0], codes[1]) : pack_blocks(codes[0], codes[1])};
  }

 private:
  SignedTaps<kReach> taps_;
  U8 weights_[kChannels];
};

// For ChannelOrder::WithoutAlpha.
class WithoutAlpha {
 public:
  static constexpr size_t kChannels = 3, kPixels = 2;
  using Table = RowFilter<uint8_t>;
  template <bool kEnlarges>
  using Rows = ByteRows<kEnlarges>;
  using Channels = std::array<I16, kChannels>;

  HWY_INLINE WithoutAlpha(const Table& filter, size_t index)
      : left_(filter.taps, 2 * index),
        right_(filter.taps, 2 * index + 1),
        weights_{weights_at(filter, 4 * index), weights_at(filter, 4 * index + 2),
                 lower_halves(du8, weights_at(filter, 4 * index + 1), weights_at(filter, 4 * index + 3))} {}

  template <class Keep>
  HWY_INLINE void operator()(const uint8_t* row, const Keep& keep) const {
    const Two<I16> left = left_(row);
    keep(0, multiply_pairs(weights_[0], left.first));
    const Two<I16> right = right_(row);
    keep(1, multiply_pairs(weights_[1], right.first));
    keep(2, multiply_pairs(weights_[2], lower_halves(di16, left.second, right.second)));
  }

  // Green also gets its sign bit set. The shift to a code copies that into the upper byte: an alpha of 255.
  static HWY_INLINE Channels spread(const Rounding& r) {
    const Rounding outer{r[0], r[2], r[4], r[6], r[0], r[2], r[4], r[6]},
        green{r[1], r[5], r[1], r[5], r[1], r[5], r[1], r[5]};
    const I16 both = hn::LoadDup128(di16, outer.data());
    return {both, both, hn::LoadDup128(di16, green.data()) ^ hn::Set(di16, INT16_MIN)};
  }

  static HWY_INLINE Vectors<kPixels> pack(const Channels& codes) {
    const U8 outer = pack_blocks(codes[0], codes[1]), green = as_bytes(codes[2]);
    return {hn::InterleaveLower(du8, outer, green), hn::InterleaveUpper(du8, outer, green)};
  }

 private:
  SignedTaps<kShuffleStyle == ShuffleStyle::Words ? Reach::Single : Reach::Shared> left_, right_;
  U8 weights_[kChannels];
};

// Blends pairs of R5G6B5 or X1R5G5B5 pixels as they are, into five-bit codes times 256.
class FiveBitPairs {
 public:
  HWY_INLINE FiveBitPairs(bool has_wide_green, U8 weights)
      : weights_(weights),
        upper_green_(hn::Set(du8, has_wide_green ? 0x38 : 0x18)),
        red_shifter_(hn::Set(du16, has_wide_green ? 65536 >> 3 : 65536 >> 2)),
        green_factor_(hn::Set(di16, has_wide_green ? kSixBitsToFive : INT16_MAX)) {}

  // Of each pair's low bytes, and of its high bytes.
  template <class Keep>
  HWY_INLINE void operator()(U16 low, U16 high, const Keep& keep) const {
    const U8 five_bits = hn::Set(du8, 0x1F);
    const U8 blue = as_bytes(low) & five_bits, red = as_bytes(hn::MulHigh(high, red_shifter_)) & five_bits;
    const U8 green = (as_bytes(hn::ShiftRight<5>(low)) & hn::Set(du8, 0x07)) |
                     (as_bytes(hn::ShiftLeft<3>(high)) & upper_green_);
    keep(0, weighed(blue));
    keep(1, hn::MulFixedPoint15(weighed(green), green_factor_));
    keep(2, weighed(red));
  }

  static HWY_INLINE Vectors<2> pack(const std::array<I16, 3>& codes) {
    const Two<U8> both = opaque_pixels(codes[0], codes[1], codes[2]);
    return {both.first, both.second};
  }

 private:
  [[nodiscard]] HWY_INLINE I16 weighed(U8 pairs) const {
    return multiply_pairs(weights_, hn::BitCast(di16, pairs));
  }

  U8 weights_, upper_green_;
  U16 red_shifter_;
  I16 green_factor_;
};

template <Reach kReach>
class FiveBits {
 public:
  static constexpr size_t kChannels = 3, kPixels = 2;
  using Channels = std::array<I16, kChannels>;
  using Table = FiveBitFilter;
  template <bool kEnlarges>
  using Rows = FiveBitRows;

  HWY_INLINE FiveBits(const Table& table, size_t index)
      : left_(table.filter.taps, 2 * index),
        right_(table.filter.taps, 2 * index + 1),
        pairs_(table.has_wide_green, weights_at(table.filter, index)) {}

  template <class Keep>
  HWY_INLINE void operator()(const uint8_t* row, const Keep& keep) const {
    const U8 left = left_(row), right = right_(row);
    pairs_(lower_halves(du16, left, right), upper_halves(du16, left, right), keep);
  }

  // The gain does the rounding.
  static HWY_INLINE Channels spread(const Rounding& /*rounding*/) {
    return {hn::Zero(di16), hn::Zero(di16), hn::Zero(di16)};
  }

  static HWY_INLINE Vectors<kPixels> pack(const Channels& codes) { return FiveBitPairs::pack(codes); }

 private:
  Picker<kReach> left_, right_;
  FiveBitPairs pairs_;
};

// What a filter has made of the last two rows.
template <class Filter, bool kEnlarges>
struct LastRows {
  using Channels = typename Filter::Channels;
  using Rows = typename Filter::template Rows<kEnlarges>;

  // Of two rows as they are kept.
  static HWY_INLINE LastRows of(const Channels& older, const Channels& newer) {
    return {array_of<Filter::kChannels>([&](size_t c) SOFT9_LAMBDA { return Rows::of(older[c], newer[c]); })};
  }

  HWY_INLINE void clear() {
    unrolled<Filter::kChannels>([&](auto c) SOFT9_LAMBDA { channels[c] = {hn::Zero(di16), hn::Zero(di16)}; });
  }

  HWY_INLINE void push(const Filter& filter, const uint8_t* row, const Channels& rounding) {
    filter(row, [&](size_t c, I16 filtered) SOFT9_LAMBDA {
      channels[c] = Rows::of(channels[c].newer, Rows::kept(filtered, rounding[c]));
    });
  }

  [[nodiscard]] HWY_INLINE auto blend(const Two<I16>& weights, const Channels& rounding) const {
    return Filter::pack(array_of<Filter::kChannels>([&](size_t c) SOFT9_LAMBDA {
      return channels[c].codes(weights.first, weights.second, rounding[c]);
    }));
  }

  std::array<Rows, Filter::kChannels> channels;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
