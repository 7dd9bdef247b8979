// Filters luma and chroma at their own resolutions, converts and stores.
#include <cassert>

#include "kernels/scale.h"
#include "kernels/vector_passes.h"
#include "kernels/vector_shuffle.h"
#include "kernels/vector_yuv_output.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

enum class Samples { PickedBytes, Bytes, BytesWithAlpha, Words };

// Only the common pairs of formats are worth several kernels.
template <Samples kSamples, YuvOutput kOutput>
constexpr bool kAreCommon = kSamples != Samples::BytesWithAlpha &&
                            (kOutput == YuvOutput::Bytes ||
                             (kOutput == YuvOutput::TenBits && kSamples == Samples::Words));

// Gives a vector of a row's filtered samples: 14 bits of luma, or 15 of chroma.
template <Samples kSamples, bool kChroma, Reach kReach, bool kCoarse>
class ChannelFilter {
 public:
  HWY_INLINE ChannelFilter(const RowFilter<int16_t>& filter, size_t vector)
      : weights_(hn::Load(di16, (kCoarse ? filter.coarse_weights : filter.weights) + vector * kLanes16)),
        first_(filter.taps, kWords ? 2 * vector : vector),
        second_(filter.taps, kWords ? 2 * vector + 1 : vector) {}

  HWY_INLINE I16 operator()(const uint8_t* row, const Matrix& matrix) const {
    if constexpr (kWords) {
      const I16 left = matrix.from_words<kChroma>(first_(row)),
                right = matrix.from_words<kChroma>(second_(row));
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

 private:
  static constexpr bool kWords = kSamples == Samples::Words;
  I16 weights_;
  Picker<kReach> first_, second_;
};

template <Samples kSamples, bool kChroma>
constexpr bool kHasSecond = kChroma || kSamples == Samples::BytesWithAlpha;

// Gives a vector of a row's luma term and of its alpha, or of its terms of low and high chroma.
template <Samples kSamples, bool kChroma, Reach kReach, bool kCoarse = kSamples == Samples::PickedBytes>
class TermFilter {
 public:
  HWY_INLINE TermFilter(const YuvFilters& filters, size_t vector)
      : filter_(kChroma ? filters.chroma : filters.luma, vector),
        to_second_(kChroma ? filters.to_high_chroma : filters.to_alpha) {}

  HWY_INLINE Two<I16> operator()(const uint8_t* row, const Matrix& matrix) const {
    const I16 first = filter_(row, matrix),
              second = kHasSecond<kSamples, kChroma> ? filter_(row + to_second_, matrix) : first;
    if constexpr (kChroma) return matrix.chroma_terms(centred(first), centred(second));
    return {matrix.luma_term(first), second};
  }

 private:
  ChannelFilter<kSamples, kChroma, kReach, kCoarse> filter_;
  ptrdiff_t to_second_;
};

// Two terms anywhere between two rows.
struct Blend {
  Two<I16> newer, to_older;

  static HWY_INLINE Blend none() {
    return {{hn::Zero(di16), hn::Zero(di16)}, {hn::Zero(di16), hn::Zero(di16)}};
  }

  [[nodiscard]] HWY_INLINE Blend followed_by(const Two<I16>& terms) const {
    return {{terms.first, terms.second}, {newer.first - terms.first, newer.second - terms.second}};
  }

  [[nodiscard]] HWY_INLINE Two<I16> at(I16 weight) const {  // of the older
    return {newer.first + hn::MulFixedPoint15(to_older.first, weight),
            newer.second + hn::MulFixedPoint15(to_older.second, weight)};
  }
};

template <Samples kSamples, YuvOutput kOutput>
HWY_INLINE YuvStep<kOutput> blended(const Blend& luma, const Blend& chroma, const Two<I16>& weights,
                                    const Matrix& matrix) {
  const Two<I16> own = luma.at(weights.first);
  return pixels<kOutput>(matrix.colour({own.first, chroma.at(weights.second)}),
                         kSamples == Samples::BytesWithAlpha ? matrix.alpha(own.second)
                                                             : hn::Set(di16, full_intensity(kOutput)));
}

template <Samples kSamples, YuvOutput kOutput, Reach kLumaReach, Reach kChromaReach>
class YuvColumn {
 public:
  using Step = YuvStep<kOutput>;

  HWY_INLINE YuvColumn(const YuvFilters& filters, const Matrix& matrix, size_t column)
      : luma_filter_(filters, column),
        chroma_filter_(filters, column),
        luma_(Blend::none()),
        chroma_(luma_),
        matrix_(matrix) {}

  HWY_INLINE void read(const BandRow& band_row) {
    if (band_row.row) luma_ = luma_.followed_by(luma_filter_(band_row.row, matrix_));
    if (band_row.chroma_row) chroma_ = chroma_.followed_by(chroma_filter_(band_row.chroma_row, matrix_));
  }

  [[nodiscard]] HWY_INLINE Step make(const BandRow& band_row) const {
    return blended<kSamples, kOutput>(luma_, chroma_, broadcast(band_row.weights), matrix_);
  }

 private:
  TermFilter<kSamples, false, kLumaReach> luma_filter_;
  TermFilter<kSamples, true, kChromaReach> chroma_filter_;
  Blend luma_, chroma_;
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
        chroma_{luma_, luma_, luma_},
        matrix_(matrix) {}

  HWY_INLINE void read(const BandRow& band_row) {
    if (band_row.row) luma_ = luma_filter_(band_row.row, matrix_).first;
    if (band_row.chroma_row) chroma_ = matrix_.with_middle(chroma_filter_(band_row.chroma_row, matrix_));
    if (band_row.row || band_row.chroma_row)
      pixels_ = pixels<kOutput>(matrix_.colour(luma_, chroma_), hn::Set(di16, full_intensity(kOutput)));
  }

  [[nodiscard]] HWY_INLINE Step make(const BandRow& /*band_row*/) const { return pixels_; }

 private:
  TermFilter<Samples::PickedBytes, false, kLumaReach> luma_filter_;
  TermFilter<Samples::PickedBytes, true, kChromaReach> chroma_filter_;
  I16 luma_;
  Triple chroma_;
  Step pixels_{};
  const Matrix& matrix_;
};

template <Samples kSamples, YuvOutput kOutput, Reach kLumaReach = Reach::Any, Reach kChromaReach = kLumaReach>
HWY_NOINLINE void scale_as(const YuvFilters filters, const RowSchedule& schedule, const FixedMatrix& factors,
                           const BandOutput& out) {
  write_band<YuvColumn<kSamples, kOutput, kLumaReach, kChromaReach>>(schedule, out, filters, Matrix(factors));
}

// The rows of two channels that a band reads, and what one column makes of each. Where it enlarges, each
// row's difference from the one before is worth keeping too.
template <Samples kSamples, bool kChroma, size_t kVectors, size_t kSlots, bool kEnlarges>
class TermRows {
 public:
  using Blends = std::array<Blend, kVectors>;
  using Rows = FilteredRows<Blends, kSlots>;
  using Place = typename Rows::Place;

  HWY_INLINE TermRows(const YuvFilters& filters, const Matrix& matrix, Rows& rows)
      : filters_(filters), matrix_(matrix), rows_(rows) {
    const RowFilter<int16_t>& table = kChroma ? filters.chroma : filters.luma;
    with_reach_of_blocks<kSamples != Samples::Words>(table.taps, [&](auto reach) SOFT9_LAMBDA {
      constexpr bool kPicks = kSamples == Samples::PickedBytes;
      constexpr bool kMayBeCoarse = kPicks || (kSamples == Samples::Bytes && reach != Reach::Any);
      assert(table.coarse_weights || !kPicks);
      filter_ = table.coarse_weights ? filter_as<reach, kMayBeCoarse> : filter_as<reach, kPicks>;
    });
  }

  HWY_INLINE Rows& rows() { return rows_; }
  void filter(size_t column, size_t slot) { filter_(*this, column, slot); }

  static HWY_INLINE Blend blend(Place rows, size_t v) {
    return kEnlarges ? rows.newer()[v] : rows.older()[v].followed_by(rows.newer()[v].newer);
  }

 private:
  template <Reach kReach, bool kCoarse>
  static void filter_as(const TermRows& self, size_t column, size_t slot) {
    constexpr size_t kAtOnce = kReach <= Reach::Swapped ? kVectors : 1;  // as the registers allow
    const YuvFilters filters = self.filters_;                            // copies, which no store can change
    const Matrix matrix = self.matrix_;
    for (size_t first = 0; first < kVectors; first += kAtOnce) {
      const auto term_filters = array_of<kAtOnce>([&](size_t v) SOFT9_LAMBDA {
        return TermFilter<kSamples, kChroma, kReach, kCoarse>(filters, column * kVectors + first + v);
      });
      auto blends = array_of<kAtOnce>([](size_t) SOFT9_LAMBDA { return Blend::none(); });
      self.rows_.for_each(slot, 0, [&](const uint8_t* row, Blends& kept) SOFT9_LAMBDA {
        unrolled<kAtOnce>([&](auto v) SOFT9_LAMBDA {
          blends[v] = blends[v].followed_by(term_filters[v](row, matrix));
          keep(blends[v].newer, kept[first + v].newer);
          if constexpr (kEnlarges) keep(blends[v].to_older, kept[first + v].to_older);
        });
      });
    }
  }

  static HWY_INLINE void keep(const Two<I16>& terms, Two<I16>& kept) {
    kept.first = terms.first;
    if constexpr (kHasSecond<kSamples, kChroma>) kept.second = terms.second;
  }

  const YuvFilters& filters_;
  const Matrix& matrix_;
  Rows& rows_;
  void (*filter_)(const TermRows&, size_t column, size_t slot) = nullptr;
};

// A YuvColumn does not fit in 16 registers. There it is quicker to go down each column three times: for
// luma, for chroma and for pixels.
template <Samples kSamples, YuvOutput kOutput, bool kEnlarges>
class YuvPasses {
  static constexpr size_t kEach = vectors_of(kOutput);
  static constexpr size_t kVectors = kOutput <= YuvOutput::TenBits ? kWideColumn / (kEach * kVector) : 1;
  static constexpr bool kPicks = kSamples == Samples::PickedBytes;

 public:
  using Step = Vectors<kVectors * kEach>;
  static constexpr size_t kSlots =
      kOutput <= YuvOutput::TenBits ? most_abreast(Step::kBytes, kEnlarges || kPicks) : 1;
  static constexpr size_t kPrefetches = 2;
  static constexpr bool kHoldsRows = kPicks;
  using Luma = TermRows<kSamples, false, kVectors, kSlots, kEnlarges>;
  using Chroma = TermRows<kSamples == Samples::BytesWithAlpha ? Samples::Bytes : kSamples, true, kVectors,
                          kSlots, kEnlarges>;
  struct Place {
    typename Luma::Place luma, chroma;

    [[nodiscard]] HWY_INLINE Place in(size_t slot) const { return {luma.in(slot), chroma.in(slot)}; }
    friend bool operator==(Place, Place) = default;
  };

  HWY_INLINE YuvPasses(Luma& luma, Chroma& chroma, const FixedMatrix& factors)
      : matrix_(factors), luma_(luma), chroma_(chroma) {}

  HWY_INLINE void start(size_t slots) {
    luma_.rows().start(slots);
    chroma_.rows().start(slots);
  }

  HWY_INLINE Place note(const BandRow& band_row) {
    return {luma_.rows().note(band_row.row), chroma_.rows().note(band_row.chroma_row)};
  }

  template <class Prefetch>
  HWY_INLINE void filter(size_t column, size_t slot, const Prefetch& prefetch) {
    prefetch();
    luma_.filter(column, slot);
    prefetch();
    chroma_.filter(column, slot);
  }

  // Picked rows need no blending, so it is their pixels that can be held.
  [[nodiscard]] HWY_INLINE auto load(Place rows) const {
    if constexpr (kPicks) {
      return joined<kVectors>([&](size_t v) SOFT9_LAMBDA {
        return pixels<kOutput>(
            matrix_.colour({rows.luma.newer()[v].newer.first, rows.chroma.newer()[v].newer}),
            hn::Set(di16, full_intensity(kOutput)));
      });
    } else {
      return rows;
    }
  }

  [[nodiscard]] static HWY_INLINE Step blend(const Step& picked, const Two<I16>& /*weights*/) {
    return picked;
  }
  [[nodiscard]] HWY_INLINE Step blend(Place rows, const Two<I16>& weights) const {
    return joined<kVectors>([&](size_t v) SOFT9_LAMBDA {
      return blended<kSamples, kOutput>(Luma::blend(rows.luma, v), Chroma::blend(rows.chroma, v), weights,
                                        matrix_);
    });
  }

 private:
  Matrix matrix_;  // its own, which no store can change
  Luma& luma_;
  Chroma& chroma_;
};

template <Samples kSamples, YuvOutput kOutput, bool kEnlarges>
HWY_NOINLINE void scale_in_passes(const YuvFilters filters, const RowSchedule& schedule,
                                  const FixedMatrix& factors, const BandOutput& out) {
  using Passes = YuvPasses<kSamples, kOutput, kEnlarges>;
  const Matrix matrix(factors);
  auto& rows = in_scratch<Two<typename Passes::Luma::Rows>>(out);
  typename Passes::Luma luma(filters, matrix, rows.first);
  typename Passes::Chroma chroma(filters, matrix, rows.second);
  Passes passes(luma, chroma, factors);
  write_band_in_passes(schedule, out, passes);
}

using YuvKernel = void (*)(YuvFilters, const RowSchedule&, const FixedMatrix&, const BandOutput&);

template <Samples kSamples, YuvOutput kOutput>
YuvKernel by_reach([[maybe_unused]] const YuvFilters& filters) {
  YuvKernel kernel = scale_as<kSamples, kOutput>;
  if constexpr (kAreCommon<kSamples, kOutput>) {
    with_reach(reach_of(filters.luma.taps), [&](auto luma) SOFT9_LAMBDA {
      with_reach(reach_of(filters.chroma.taps), [&](auto chroma) SOFT9_LAMBDA {
        constexpr Reach kOfLuma = decltype(luma)::value;
        if constexpr (kOfLuma != Reach::Any && chroma != Reach::Any)
          kernel = scale_as<kSamples, kOutput, kOfLuma, chroma>;
      });
    });
  }
  return kernel;
}

template <Samples kSamples, YuvOutput kOutput>
YuvKernel kernel_for([[maybe_unused]] const YuvFilters& filters, [[maybe_unused]] bool enlarges) {
  if constexpr (kHasManyRegisters) {
    return by_reach<kSamples, kOutput>(filters);
  } else {
    constexpr bool kCommon = kAreCommon<kSamples, kOutput> && kSamples != Samples::PickedBytes && !kScalar;
    return enlarges ? scale_in_passes<kSamples, kOutput, kCommon> : scale_in_passes<kSamples, kOutput, false>;
  }
}

template <YuvOutput kOutput>
YuvKernel by_samples(const YuvFilters& filters, const FixedMatrix& factors, bool enlarges) {
  if (factors.word_mask) return kernel_for<Samples::Words, kOutput>(filters, enlarges);
  if constexpr (kOutput != YuvOutput::OneHalf && kOutput != YuvOutput::TwoHalves) {
    if (filters.to_alpha) return kernel_for<Samples::BytesWithAlpha, kOutput>(filters, enlarges);
  }
  if constexpr (kOutput == YuvOutput::Bytes) {
    if (filters.picks) return kernel_for<Samples::PickedBytes, kOutput>(filters, enlarges);
  }
  return kernel_for<Samples::Bytes, kOutput>(filters, enlarges);
}

}  // namespace

void scale_yuv(const YuvFilters& filters, const RowSchedule& schedule, const FixedMatrix& factors,
               YuvOutput output, const BandOutput& out) {
  constexpr std::array kByOutput{by_samples<YuvOutput::Bytes>, by_samples<YuvOutput::TenBits>,
                                 by_samples<YuvOutput::OneHalf>, by_samples<YuvOutput::TwoHalves>,
                                 by_samples<YuvOutput::FourHalves>};
  kByOutput[static_cast<size_t>(output)](filters, factors, schedule.enlarges)(filters, schedule, factors,
                                                                              out);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
