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
  HWY_INLINE ChannelFilter(const YuvFilters& filters, size_t vector)
      : ChannelFilter(kChroma ? filters.chroma : filters.luma, filters.word_mask, vector) {}

  HWY_INLINE I16 operator()(const uint8_t* row) const {
    return kChroma ? centred(filtered(row)) : filtered(row);
  }

 private:
  static constexpr bool kWords = kSamples == Samples::Words;

  HWY_INLINE ChannelFilter(const RowFilter<int16_t>& filter, uint16_t word_mask, size_t vector)
      : weights_(hn::Load(di16, (kCoarse ? filter.coarse_weights : filter.weights) + vector * kLanes16)),
        mask_(hn::Set(du16, word_mask)),
        first_(filter.taps, kWords ? 2 * vector : vector),
        second_(filter.taps, kWords ? 2 * vector + 1 : vector) {}

  HWY_INLINE I16 filtered(const uint8_t* row) const {
    if constexpr (kWords) {
      const auto samples = [&](U8 words) SOFT9_LAMBDA {
        return hn::ShiftRight<(kChroma ? 1 : 2)>(hn::BitCast(du16, words) & mask_);
      };
      const U16 left = samples(first_(row)), right = samples(second_(row));
      return lerp(lower_halves(di16, left, right), upper_halves(di16, left, right), weights_);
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

  HWY_INLINE void push(I16 filtered) { *this = {filtered, newer - filtered}; }
  [[nodiscard]] HWY_INLINE I16 at(I16 weight) const { return newer + hn::MulFixedPoint15(to_older, weight); }
};

// A vector of luma's term and of alpha, or of the terms of low and high chroma, as it goes down a band.
template <Samples kSamples, bool kChroma, Reach kReach, bool kCoarse = false>
class ChannelPair {
 public:
  HWY_INLINE ChannelPair(const YuvFilters& filters, size_t vector)
      : filter_(filters, vector),
        to_second_(kChroma ? filters.to_high_chroma : filters.to_alpha),
        blends_{{hn::Zero(di16), hn::Zero(di16)}, {hn::Zero(di16), hn::Zero(di16)}} {}

  HWY_INLINE void read(const uint8_t* row, const Matrix& matrix) {
    if constexpr (kChroma) {
      const Two<I16> terms = matrix.chroma_terms(filter_(row), filter_(row + to_second_));
      blends_.first.push(terms.first);
      blends_.second.push(terms.second);
    } else {
      blends_.first.push(matrix.luma_term(filter_(row)));
      if constexpr (kHasSecond) blends_.second.push(filter_(row + to_second_));
    }
  }

  [[nodiscard]] HWY_INLINE const Two<Blend>& blends() const { return blends_; }

  HWY_INLINE void store_in(Two<Blend>& stored) const {
    stored.first = {blends_.first.newer, blends_.first.to_older};
    if constexpr (kHasSecond) stored.second = {blends_.second.newer, blends_.second.to_older};
  }

 private:
  static constexpr bool kHasSecond = kChroma || kSamples == Samples::BytesWithAlpha;
  ChannelFilter<kSamples, kChroma, kReach, kCoarse> filter_;
  ptrdiff_t to_second_;
  Two<Blend> blends_;
};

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
      : luma_(filters, column), chroma_(filters, column), matrix_(matrix) {}

  HWY_INLINE void read(const BandRow& band_row) {
    if (band_row.row) luma_.read(band_row.row, matrix_);
    if (band_row.chroma_row) chroma_.read(band_row.chroma_row, matrix_);
  }

  [[nodiscard]] HWY_INLINE Step make(const BandRow& band_row) const {
    return blended_pixels<kSamples, kOutput>(luma_.blends(), chroma_.blends(), band_row.weights, matrix_);
  }

 private:
  ChannelPair<kSamples, false, kLumaReach> luma_;
  ChannelPair<kSamples, true, kChromaReach> chroma_;
  const Matrix& matrix_;
};

// With nothing to blend, a chroma row's terms serve until the next is read, and so do a row's pixels.
template <YuvOutput kOutput, Reach kLumaReach, Reach kChromaReach>
class YuvColumn<Samples::PickedBytes, kOutput, kLumaReach, kChromaReach> {
 public:
  using Step = YuvStep<kOutput>;

  HWY_INLINE YuvColumn(const YuvFilters& filters, const Matrix& matrix, size_t column)
      : luma_filter_(filters, column),
        chroma_filter_(filters, column),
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
template <Samples kSamples, bool kChroma, size_t kVectors>
class FilteredRows {
 public:
  using Row = std::array<Two<Blend>, kVectors>;

  HWY_INLINE FilteredRows(const YuvFilters& filters, const Matrix& matrix, Row* filtered)
      : filters_(filters), matrix_(matrix), filtered_(filtered) {
    const RowFilter<int16_t>& table = kChroma ? filters.chroma : filters.luma;
    with_reach_of_blocks(table.taps, [&](auto reach) SOFT9_LAMBDA {
      constexpr bool kMayBeCoarse = kSamples == Samples::Bytes && reach != Reach::Any;
      filter_ = table.coarse_weights ? filter_as<reach, kMayBeCoarse> : filter_as<reach, false>;
    });
  }

  // Takes a source row, if there is one. Says where the newest two will be.
  const Row* note(const uint8_t* row) {
    assert(row ? count_ < kBandSourceRows : count_ > 0);
    if (row) rows_[count_++] = row;
    return &filtered_[count_ - 1];
  }

  void filter(size_t column) { filter_(*this, column); }

 private:
  template <Reach kReach, bool kCoarse>
  static void filter_as(const FilteredRows& self, size_t column) {
    constexpr size_t kAtOnce = kReach <= Reach::Single ? kVectors : 1;  // as the registers allow
    const YuvFilters filters = self.filters_;                           // copies, which no store can change
    const Matrix matrix = self.matrix_;
    const std::span rows(self.rows_, self.count_);
    for (size_t first = 0; first < kVectors; first += kAtOnce) {
      auto pairs = array_of<kAtOnce>([&](size_t v) SOFT9_LAMBDA {
        return ChannelPair<kSamples, kChroma, kReach, kCoarse>(filters, column * kVectors + first + v);
      });
      Row* to = self.filtered_;
      for (const uint8_t* const row : rows) {
        unrolled<kAtOnce>([&](auto v) SOFT9_LAMBDA {
          pairs[v].read(row, matrix);
          pairs[v].store_in((*to)[first + v]);
        });
        ++to;
      }
    }
  }

  const YuvFilters& filters_;
  const Matrix& matrix_;
  Row* filtered_;
  void (*filter_)(const FilteredRows&, size_t column) = nullptr;
  const uint8_t* rows_[kBandSourceRows];
  size_t count_ = 0;
};

// A YuvColumn does not fit in 16 registers. There it is quicker to go down each column three times: for
// luma, for chroma and for pixels.
template <Samples kSamples, YuvOutput kOutput>
HWY_NOINLINE void scale_in_passes(const YuvFilters filters, const RowSchedule& schedule,
                                  const FixedMatrix& factors, const BandOutput& out) {
  constexpr size_t kVectors = kOutput == YuvOutput::Bytes ? kColumnVectors : 1, kEach = vectors_of(kOutput);
  constexpr Samples kChromaSamples = kSamples == Samples::Words ? kSamples : Samples::Bytes;
  using Row = std::array<Two<Blend>, kVectors>;
  struct Write {
    const Row* luma;
    const Row* chroma;
    BandRow::Weights weights;
  };
  const Matrix matrix(factors);
  auto& filtered = in_scratch<Two<std::array<Row, kBandSourceRows>>>(out);
  FilteredRows<kSamples, false, kVectors> luma(filters, matrix, filtered.first.data());
  FilteredRows<kChromaSamples, true, kVectors> chroma(filters, matrix, filtered.second.data());
  Write writes[kBandRows];
  Write* last = writes;
  for (const BandRow& band_row : std::span(schedule.rows.data(), schedule.count)) {
    const Write write{luma.note(band_row.row), chroma.note(band_row.chroma_row), band_row.weights};
    if (band_row.writes) *last++ = write;
  }

  BandWriter<kVectors * kEach * kVector> writer(out, 2);
  for (size_t column = 0; column < writer.columns(); ++column) {
    writer.prefetch_more();
    luma.filter(column);
    writer.prefetch_more();
    chroma.filter(column);
    auto destination = writer.begin(column);
    const Matrix own_matrix = matrix;
    for (const Write& write : std::span(writes, last)) {
      Vectors<kVectors * kEach> step;
      unrolled<kVectors>([&](auto v) SOFT9_LAMBDA {
        const auto own = blended_pixels<kSamples, kOutput>((*write.luma)[v], (*write.chroma)[v],
                                                           write.weights, own_matrix);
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
