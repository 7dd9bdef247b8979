// Filters luma and chroma at their own resolutions, converts and stores.
#include <cassert>
#include <span>

#include "kernels/scale.h"
#include "kernels/vector_shuffle.h"
#include "kernels/vector_yuv_output.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

enum class Samples { PickedBytes, Bytes, BytesWithAlpha, Words };

// Gives a vector of a row's filtered samples, as working values of luma or of chroma.
template <Samples kSamples, bool kChroma, Reach kReach, bool kCoarse = kSamples == Samples::PickedBytes>
class ChannelFilter {
 public:
  HWY_INLINE ChannelFilter(const RowFilter<int16_t>& filter, uint16_t word_mask, size_t column)
      : weights_(hn::Load(di16, (kCoarse ? filter.coarse_weights : filter.weights) + column * kLanes16)),
        mask_(hn::Set(du16, word_mask)),
        first_(filter.taps, kWords ? 2 * column : column),
        second_(filter.taps, kWords ? 2 * column + 1 : column) {}

  HWY_INLINE I16 operator()(const uint8_t* row) const {
    return kChroma ? centred(filtered(row)) : filtered(row);
  }

 private:
  static constexpr bool kWords = kSamples == Samples::Words;

  HWY_INLINE I16 filtered(const uint8_t* row) const {
    if constexpr (kWords) {
      const auto tap = [&](U8 words) SOFT9_LAMBDA {
        return hn::BitCast(di16, hn::ShiftRight<(kChroma ? 1 : 2)>(hn::BitCast(du16, words) & mask_));
      };
      return lerp(tap(first_(row)), tap(second_(row)), weights_);
    } else {
      const U8 pairs = first_(row);
      if constexpr (kCoarse) return multiply_pairs(pairs, weights_);
      constexpr int kHalf = (kChroma ? kChromaUnit : kLumaUnit) / 2;
      const I16 mean = multiply_pairs(pairs, hn::Set(di16, kHalf << 8 | kHalf));
      const I16 half_step = multiply_pairs(pairs, hn::Set(di16, kHalf << 8 | (256 - kHalf)));
      return mean + hn::MulFixedPoint15(half_step, weights_);
    }
  }

  I16 weights_;
  U16 mask_;
  Picker<kReach> first_, second_;
};

// A channel anywhere between the last two rows.
struct Blend {
  I16 newer, to_older;

  static HWY_INLINE Blend none() { return {hn::Zero(di16), hn::Zero(di16)}; }
  HWY_INLINE void push(I16 filtered) { *this = {filtered, newer - filtered}; }
  [[nodiscard]] HWY_INLINE I16 at(I16 weight) const { return newer + hn::MulFixedPoint15(to_older, weight); }
};

// Takes a row into the terms of luma and alpha, or of low and high chroma.
template <Samples kSamples, bool kChroma, class Filter>
HWY_INLINE void read_row(const Filter& filter, const uint8_t* row, ptrdiff_t to_second, const Matrix& matrix,
                         Two<Blend>& blends) {
  if constexpr (kChroma) {
    const Two<I16> terms = matrix.chroma_terms(filter(row), filter(row + to_second));
    blends.first.push(terms.first);
    blends.second.push(terms.second);
  } else {
    blends.first.push(matrix.luma_term(filter(row)));
    if constexpr (kSamples == Samples::BytesWithAlpha) blends.second.push(filter(row + to_second));
  }
}

template <Samples kSamples, YuvOutput kOutput>
HWY_INLINE YuvStep<kOutput> blended_pixels(const Two<Blend>& luma, const Two<Blend>& chroma,
                                           const BandRow::Weights& weights, const Matrix& matrix) {
  const I16 luma_weight = broadcast(weights[0]), chroma_weight = broadcast(weights[1]);
  const Triple terms = matrix.with_middle({chroma.first.at(chroma_weight), chroma.second.at(chroma_weight)});
  const I16 alpha = kSamples == Samples::BytesWithAlpha ? matrix.alpha(luma.second.at(luma_weight))
                                                        : hn::Set(di16, full_intensity(kOutput));
  return pixels<kOutput>(matrix.colour(luma.first.at(luma_weight), terms), alpha);
}

template <Samples kSamples, YuvOutput kOutput, Reach kLumaReach, Reach kChromaReach>
class YuvColumn {
 public:
  using Step = YuvStep<kOutput>;

  HWY_INLINE YuvColumn(const YuvFilters& filters, const Matrix& matrix, size_t column)
      : luma_filter_(filters.luma, filters.word_mask, column),
        chroma_filter_(filters.chroma, filters.word_mask, column),
        luma_{Blend::none(), Blend::none()},
        chroma_(luma_),
        filters_(filters),
        matrix_(matrix) {}

  HWY_INLINE void read(const BandRow& band_row) {
    if (band_row.row) read_row<kSamples, false>(luma_filter_, band_row.row, filters_.to_alpha, matrix_, luma_);
    if (band_row.chroma_row)
      read_row<kSamples, true>(chroma_filter_, band_row.chroma_row, filters_.to_high_chroma, matrix_, chroma_);
  }

  [[nodiscard]] HWY_INLINE Step make(const BandRow& band_row) const {
    return blended_pixels<kSamples, kOutput>(luma_, chroma_, band_row.weights, matrix_);
  }

 private:
  ChannelFilter<kSamples, false, kLumaReach> luma_filter_;
  ChannelFilter<kSamples, true, kChromaReach> chroma_filter_;
  Two<Blend> luma_, chroma_;
  const YuvFilters& filters_;
  const Matrix& matrix_;
};

// With nothing to blend, a chroma row's terms serve until the next is read, and so do a row's pixels.
template <YuvOutput kOutput, Reach kLumaReach, Reach kChromaReach>
class YuvColumn<Samples::PickedBytes, kOutput, kLumaReach, kChromaReach> {
 public:
  using Step = YuvStep<kOutput>;

  HWY_INLINE YuvColumn(const YuvFilters& filters, const Matrix& matrix, size_t column)
      : luma_filter_(filters.luma, 0, column),
        chroma_filter_(filters.chroma, 0, column),
        luma_(hn::Zero(di16)),
        terms_{luma_, luma_, luma_},
        filters_(filters),
        matrix_(matrix) {}

  HWY_INLINE void read(const BandRow& band_row) {
    if (band_row.row) luma_ = matrix_.luma_term(luma_filter_(band_row.row));
    if (band_row.chroma_row) {
      const I16 low = chroma_filter_(band_row.chroma_row);
      const I16 high = chroma_filter_(band_row.chroma_row + filters_.to_high_chroma);
      terms_ = matrix_.with_middle(matrix_.chroma_terms(low, high));
    }
    if (band_row.row || band_row.chroma_row)
      pixels_ = pixels<kOutput>(matrix_.colour(luma_, terms_), hn::Set(di16, full_intensity(kOutput)));
  }

  [[nodiscard]] HWY_INLINE Step make(const BandRow& /*band_row*/) const { return pixels_; }

 private:
  ChannelFilter<Samples::PickedBytes, false, kLumaReach> luma_filter_;
  ChannelFilter<Samples::PickedBytes, true, kChromaReach> chroma_filter_;
  I16 luma_;
  Triple terms_;
  Step pixels_{};
  const YuvFilters& filters_;
  const Matrix& matrix_;
};

template <Samples kSamples, YuvOutput kOutput, Reach kLumaReach = Reach::Any, Reach kChromaReach = kLumaReach>
HWY_NOINLINE void scale_as(const YuvFilters filters, const RowSchedule& schedule, const FixedMatrix& factors,
                           const BandOutput& out) {
  write_band<YuvColumn<kSamples, kOutput, kLumaReach, kChromaReach>>(schedule, out, filters, Matrix(factors));
}

// The most vectors of samples in a column that is made in passes.
constexpr size_t kColumnVectors = kWideColumn / (2 * kVector);

// The rows of two channels that a band reads, and what one column makes of each.
class FilteredRows {
 public:
  using Row = std::array<Two<Blend>, kColumnVectors>;
  using Rows = std::array<Row, kBandSourceRows>;

  HWY_INLINE FilteredRows(const RowFilter<int16_t>& filter, uint16_t word_mask, ptrdiff_t to_second,
                          Rows& filtered)
      : filtered_(filtered.data()),
        filter_(filter),
        reach_(reach_of(filter.taps)),
        word_mask_(word_mask),
        to_second_(to_second) {}

  // Takes a source row, if there is one. Says where the newest two will be.
  const Row* note(const uint8_t* row) {
    assert(row ? count_ < kBandSourceRows : count_ > 0);
    if (row) rows_[count_++] = row;
    return &filtered_[count_ - 1];
  }

  template <Samples kSamples, bool kChroma>
  HWY_NOINLINE void filter(const Matrix& given_matrix, size_t first_vector, size_t vectors) {
    const auto filter_as = [&](auto reach, auto is_coarse) SOFT9_LAMBDA {
      const RowFilter<int16_t> table = filter_;  // copies, which no store can change
      const Matrix matrix = given_matrix;
      const ptrdiff_t to_second = to_second_;
      const std::span rows(rows_, count_);
      for (size_t v = 0; v < vectors; ++v) {
        const ChannelFilter<kSamples, kChroma, reach, is_coarse> filter(table, word_mask_, first_vector + v);
        Two<Blend> blends{Blend::none(), Blend::none()};
        Row* to = filtered_;
        for (const uint8_t* const row : rows) {
          read_row<kSamples, kChroma>(filter, row, to_second, matrix, blends);
          Two<Blend>& stored = (*to++)[v];
          stored.first = {blends.first.newer, blends.first.to_older};
          if constexpr (kChroma || kSamples == Samples::BytesWithAlpha) stored.second = {blends.second.newer, blends.second.to_older};
        }
      }
    };
    if constexpr (kSamples == Samples::Bytes && !kScalar) {
      if (filter_.coarse_weights && reach_ == Reach::Single)
        return filter_as(std::integral_constant<Reach, Reach::Single>(), std::true_type());
    }
    with_reach(reach_, [&](auto reach) SOFT9_LAMBDA { filter_as(reach, std::false_type()); });
  }

 private:
  Row* filtered_;
  const uint8_t* rows_[kBandSourceRows];
  size_t count_ = 0;
  const RowFilter<int16_t>& filter_;
  Reach reach_;
  uint16_t word_mask_;
  ptrdiff_t to_second_;
};

// A YuvColumn does not fit in 16 registers. There it is quicker to go down each column three times: for
// luma, for chroma and for pixels.
template <Samples kSamples, YuvOutput kOutput>
HWY_NOINLINE void scale_in_passes(const YuvFilters filters, const RowSchedule& schedule,
                                  const FixedMatrix& factors, const BandOutput& out) {
  constexpr size_t kVectors = kOutput == YuvOutput::Bytes ? kColumnVectors : 1, kEach = vectors_of(kOutput);
  constexpr Samples kChromaSamples = kSamples == Samples::Words ? kSamples : Samples::Bytes;
  struct Write {
    const FilteredRows::Row* luma;
    const FilteredRows::Row* chroma;
    BandRow::Weights weights;
  };
  auto& filtered = in_scratch<Two<FilteredRows::Rows>>(out);
  FilteredRows luma(filters.luma, filters.word_mask, filters.to_alpha, filtered.first);
  FilteredRows chroma(filters.chroma, filters.word_mask, filters.to_high_chroma, filtered.second);
  Write writes[kBandRows];
  Write* last = writes;
  for (const BandRow& band_row : std::span(schedule.rows.data(), schedule.count)) {
    const Write write{luma.note(band_row.row), chroma.note(band_row.chroma_row), band_row.weights};
    if (band_row.writes) *last++ = write;
  }

  BandWriter<kVectors * kEach * kVector> writer(out, 2);
  const Matrix matrix(factors);
  for (size_t column = 0; column < writer.columns(); ++column) {
    writer.prefetch_more();
    luma.filter<kSamples, false>(matrix, column * kVectors, kVectors);
    writer.prefetch_more();
    chroma.filter<kChromaSamples, true>(matrix, column * kVectors, kVectors);
    auto destination = writer.begin(column);
    const Matrix own_matrix = matrix;
    for (const Write& write : std::span(writes, last)) {
      Vectors<kVectors * kEach> step;
      unrolled<kVectors>([&](auto v) SOFT9_LAMBDA {
        const auto own =
            blended_pixels<kSamples, kOutput>((*write.luma)[v], (*write.chroma)[v], write.weights, own_matrix);
        unrolled<kEach>([&](auto i) SOFT9_LAMBDA { step.at[v * kEach + i] = own.at[i]; });
      });
      destination.put(step);
    }
  }
  writer.finish();
}

using YuvKernel = void (*)(YuvFilters, const RowSchedule&, const FixedMatrix&, const BandOutput&);

// Only the common pairs of formats are worth a kernel for each reach.
template <Samples kSamples, YuvOutput kOutput>
YuvKernel by_reach([[maybe_unused]] const YuvFilters& filters) {
  constexpr bool kCommon =
      kSamples != Samples::BytesWithAlpha &&
      (kOutput == YuvOutput::Bytes || (kOutput == YuvOutput::TenBits && kSamples == Samples::Words));
  if constexpr (kCommon && !kScalar) {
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

template <Samples kSamples, YuvOutput kOutput>
YuvKernel blending([[maybe_unused]] const YuvFilters& filters) {
  if constexpr (kHasManyRegisters) {
    return by_reach<kSamples, kOutput>(filters);
  } else {
    return scale_in_passes<kSamples, kOutput>;
  }
}

template <YuvOutput kOutput>
YuvKernel by_samples(const YuvFilters& filters) {
  if (filters.word_mask) return blending<Samples::Words, kOutput>(filters);
  if constexpr (kOutput != YuvOutput::OneHalf && kOutput != YuvOutput::TwoHalves) {
    if (filters.to_alpha) return blending<Samples::BytesWithAlpha, kOutput>(filters);
  }
  if constexpr (kOutput == YuvOutput::Bytes) {
    if (filters.picks) return by_reach<Samples::PickedBytes, kOutput>(filters);
  }
  return blending<Samples::Bytes, kOutput>(filters);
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
