// Filters luma and chroma at their own resolutions, converts and stores, all in registers.
#include "kernels/scale.h"
#include "kernels/vector_output.h"
#include "kernels/vector_pixels.h"
#include "kernels/vector_shuffle.h"
#include "kernels/vector_yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

enum class Samples { PickedBytes, Bytes, BytesWithAlpha, Words };

// Gives a vector of a row's filtered samples, in 15 bits.
template <Samples kSamples, Reach kReach>
class ChannelFilter {
 public:
  HWY_INLINE ChannelFilter(const RowFilter<int16_t>& filter, uint16_t word_mask, size_t column)
      : weights_(hn::Load(di16, filter.weights + column * kLanes16)),
        mask_(hn::Set(du16, word_mask)),
        first_(filter.taps, kWords ? 2 * column : column),
        second_(filter.taps, kWords ? 2 * column + 1 : column) {}

  HWY_INLINE I16 operator()(const uint8_t* row) const {
    if constexpr (kWords) {
      const auto tap = [&](U8 words) SOFT9_LAMBDA {
        return hn::BitCast(di16, hn::ShiftRight<1>(hn::BitCast(du16, words) & mask_));
      };
      return lerp(tap(first_(row)), tap(second_(row)), weights_);
    } else {
      constexpr int16_t kSumTimes64 = 64 << 8 | 64, kDifferenceTimes64 = 64 << 8 | (256 - 64);
      const U8 pairs = first_(row);
      const I16 mean = multiply_pairs(pairs, hn::Set(di16, kSumTimes64));
      if constexpr (kSamples == Samples::PickedBytes) return mean;
      return mean + hn::MulFixedPoint15(multiply_pairs(pairs, hn::Set(di16, kDifferenceTimes64)), weights_);
    }
  }

 private:
  static constexpr bool kWords = kSamples == Samples::Words;
  I16 weights_;
  U16 mask_;
  Picker<kReach> first_, second_;
};

// The last two filtered rows of a channel.
class RowPair {
 public:
  HWY_INLINE RowPair() : newer_(hn::Zero(di16)), sum_(newer_), to_older_(newer_) {}

  HWY_INLINE void push(I16 filtered) {
    sum_ = centred(newer_ + filtered);
    to_older_ = newer_ - filtered;
    newer_ = filtered;
  }
  [[nodiscard]] HWY_INLINE I16 luma(I16 weight) const {
    return newer_ + hn::MulFixedPoint15(to_older_, weight);
  }
  [[nodiscard]] HWY_INLINE I16 chroma(I16 centred_weight) const {
    return sum_ + hn::MulFixedPoint15(to_older_, centred_weight);
  }

 private:
  I16 newer_, sum_, to_older_;
};

constexpr size_t vectors_of(YuvOutput output) {
  if (output == YuvOutput::OneHalf) return 1;
  return output == YuvOutput::FourHalves ? 4 : 2;
}

template <YuvOutput kOutput>
HWY_INLINE I16 clamped(I16 intensity) {
  return hn::Min(hn::Max(intensity, hn::Zero(di16)), hn::Set(di16, full_intensity(kOutput)));
}

// Words of two half floats, for the first four lanes of each block and for the others.
HWY_INLINE Two<U32> half_pairs(I16 low, I16 high) {
  // Under these upper bits, a float's last place is worth one step of intensity.
  const auto floats = [](I16 intensity) SOFT9_LAMBDA -> Two<F32> {
    const Two<U8> offset = interleave_words(clamped<YuvOutput::FourHalves>(intensity), hn::Set(di16, 0x4400));
    return {hn::BitCast(df32, offset.first) - all(512), hn::BitCast(df32, offset.second) - all(512)};
  };
  const Two<F32> lows = floats(low), highs = floats(high);
  return {floats_to_halves(lows.first, highs.first), floats_to_halves(lows.second, highs.second)};
}

template <YuvOutput kOutput>
HWY_INLINE Vectors<vectors_of(kOutput)> pixels(const Triple& colour, I16 alpha) {
  if constexpr (kOutput == YuvOutput::Bytes) {
    const Two<U8> both = to_8888(colour, byte_code(alpha));
    return {both.first, both.second};
  } else if constexpr (kOutput == YuvOutput::TenBits) {
    const auto code = [](I16 intensity)
                          SOFT9_LAMBDA { return hn::ShiftRight<4>(clamped<kOutput>(intensity)); };
    const I16 middle = code(colour.middle);
    const I16 alpha_code = hn::MulFixedPoint15(alpha, hn::Set(di16, 32768 * 3 / full_intensity(kOutput)));
    const Two<U8> both = interleave_words(
        code(colour.low) | hn::ShiftLeft<10>(middle),
        hn::ShiftRight<6>(middle) | hn::ShiftLeft<4>(code(colour.high)) | hn::ShiftLeft<14>(alpha_code));
    return {both.first, both.second};
  } else if constexpr (kOutput == YuvOutput::OneHalf) {
    const Two<U32> red = half_pairs(colour.low, colour.low);
    return {as_bytes(hn::ConcatEven(du16, hn::BitCast(du16, red.second), hn::BitCast(du16, red.first)))};
  } else if constexpr (kOutput == YuvOutput::TwoHalves) {
    const Two<U32> red_green = half_pairs(colour.low, colour.middle);
    return {as_bytes(red_green.first), as_bytes(red_green.second)};
  } else {
    const Two<U32> red_green = half_pairs(colour.low, colour.middle),
                   blue_alpha = half_pairs(colour.high, alpha);
    const Two<U32> left = zip(red_green.first, blue_alpha.first),
                   right = zip(red_green.second, blue_alpha.second);
    return {as_bytes(left.first), as_bytes(left.second), as_bytes(right.first), as_bytes(right.second)};
  }
}

template <Samples kSamples, YuvOutput kOutput, Reach kLumaReach, Reach kChromaReach>
class YuvColumn {
 public:
  using Step = Vectors<vectors_of(kOutput)>;

  HWY_INLINE YuvColumn(const YuvFilters& filters, const Matrix& matrix, size_t column)
      : luma_filter_(filters.luma, filters.word_mask, column),
        chroma_filter_(filters.chroma, filters.word_mask, column),
        filters_(filters),
        matrix_(matrix) {}

  HWY_INLINE void read(const Turn& turn) {
    if (turn.row) {
      luma_.push(luma_filter_(turn.row));
      if constexpr (kHasAlpha) alpha_.push(luma_filter_(turn.row + filters_.to_alpha));
    }
    if (turn.chroma_row) {
      low_.push(chroma_filter_(turn.chroma_row));
      high_.push(chroma_filter_(turn.chroma_row + filters_.to_high_chroma));
    }
  }

  [[nodiscard]] HWY_INLINE Step make(const Turn& turn) const {
    const I16 luma_weight = broadcast(turn.weights[0]), chroma_weight = broadcast(turn.weights[1]);
    const Triple terms = matrix_.chroma_terms(low_.chroma(chroma_weight), high_.chroma(chroma_weight));
    const I16 alpha =
        kHasAlpha ? matrix_.alpha(alpha_.luma(luma_weight)) : hn::Set(di16, full_intensity(kOutput));
    return pixels<kOutput>(matrix_.colour(luma_.luma(luma_weight), terms), alpha);
  }

 private:
  static constexpr bool kHasAlpha = kSamples == Samples::BytesWithAlpha;
  ChannelFilter<kSamples, kLumaReach> luma_filter_;
  ChannelFilter<kSamples, kChromaReach> chroma_filter_;
  RowPair luma_, low_, high_, alpha_;
  const YuvFilters& filters_;
  const Matrix& matrix_;
};

// With nothing to blend, a chroma row's terms serve until the next is read.
template <YuvOutput kOutput, Reach kLumaReach, Reach kChromaReach>
class YuvColumn<Samples::PickedBytes, kOutput, kLumaReach, kChromaReach> {
 public:
  using Step = Vectors<vectors_of(kOutput)>;

  HWY_INLINE YuvColumn(const YuvFilters& filters, const Matrix& matrix, size_t column)
      : luma_filter_(filters.luma, 0, column),
        chroma_filter_(filters.chroma, 0, column),
        luma_(hn::Zero(di16)),
        terms_{luma_, luma_, luma_},
        filters_(filters),
        matrix_(matrix) {}

  HWY_INLINE void read(const Turn& turn) {
    if (turn.row) luma_ = luma_filter_(turn.row);
    if (!turn.chroma_row) return;
    const I16 low = chroma_filter_(turn.chroma_row);
    const I16 high = chroma_filter_(turn.chroma_row + filters_.to_high_chroma);
    terms_ = matrix_.chroma_terms(centred(low + low), centred(high + high));
  }

  [[nodiscard]] HWY_INLINE Step make(const Turn& /*turn*/) const {
    return pixels<kOutput>(matrix_.colour(luma_, terms_), hn::Set(di16, full_intensity(kOutput)));
  }

 private:
  ChannelFilter<Samples::PickedBytes, kLumaReach> luma_filter_;
  ChannelFilter<Samples::PickedBytes, kChromaReach> chroma_filter_;
  I16 luma_;
  Triple terms_;
  const YuvFilters& filters_;
  const Matrix& matrix_;
};

template <Samples kSamples, YuvOutput kOutput, Reach kLumaReach = Reach::Any, Reach kChromaReach = kLumaReach>
HWY_NOINLINE void scale_as(const YuvFilters filters, const RowSchedule& schedule, const FixedMatrix& factors,
                           const BandOutput& out) {
  write_band<YuvColumn<kSamples, kOutput, kLumaReach, kChromaReach>>(schedule, out, filters, Matrix(factors));
}

using YuvKernel = decltype(&scale_as<Samples::Bytes, YuvOutput::Bytes>);

// Only the common pairs of formats are worth a kernel for each reach.
template <Samples kSamples, YuvOutput kOutput>
YuvKernel by_reach([[maybe_unused]] const YuvFilters& filters) {
  constexpr bool kCommon =
      kOutput == YuvOutput::Bytes || (kOutput == YuvOutput::TenBits && kSamples == Samples::Words);
  if constexpr (kCommon && !kPortable) {
    const std::pair reaches(reach_of(filters.luma.taps), reach_of(filters.chroma.taps));
    if (reaches == std::pair(Reach::Single, Reach::Single)) return scale_as<kSamples, kOutput, Reach::Single>;
    if (reaches == std::pair(Reach::Double, Reach::Double)) return scale_as<kSamples, kOutput, Reach::Double>;
    if constexpr (kSamples != Samples::Words) {
      if (reaches == std::pair(Reach::Double, Reach::Single))
        return scale_as<kSamples, kOutput, Reach::Double, Reach::Single>;
      if (reaches == std::pair(Reach::Single, Reach::Double))
        return scale_as<kSamples, kOutput, Reach::Single, Reach::Double>;
    }
  }
  return scale_as<kSamples, kOutput>;
}

template <YuvOutput kOutput>
YuvKernel by_samples(const YuvFilters& filters) {
  if (filters.word_mask) return by_reach<Samples::Words, kOutput>(filters);
  if constexpr (kOutput != YuvOutput::OneHalf && kOutput != YuvOutput::TwoHalves) {
    if (filters.to_alpha) return scale_as<Samples::BytesWithAlpha, kOutput>;
  }
  if constexpr (kOutput == YuvOutput::Bytes) {
    if (filters.picks) return by_reach<Samples::PickedBytes, kOutput>(filters);
  }
  return by_reach<Samples::Bytes, kOutput>(filters);
}

}  // namespace

void scale_yuv(const YuvFilters& filters, const RowSchedule& schedule, const FixedMatrix& factors,
               YuvOutput output, const BandOutput& out) {
  constexpr std::array kByOutput{by_samples<YuvOutput::Bytes>, by_samples<YuvOutput::TenBits>,
                                 by_samples<YuvOutput::OneHalf>, by_samples<YuvOutput::TwoHalves>,
                                 by_samples<YuvOutput::FourHalves>};
  kByOutput[static_cast<size_t>(output)](filters)(filters, schedule, factors, out);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
