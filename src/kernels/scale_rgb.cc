#include <span>

#include "kernels/vector_row_filters.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Kernels take their tables by value, so that the compiler need not reload them after each store.

template <Reach kReach>
class PointColumn {
 public:
  using Step = Vectors<2>;

  HWY_INLINE PointColumn(const Shuffle& table, size_t column)
      : left_(table, 2 * column), right_(table, 2 * column + 1), picked_{hn::Zero(du8), hn::Zero(du8)} {}

  HWY_INLINE void read(const BandRow& band_row) {
    if (band_row.row) picked_ = {left_(band_row.row), right_(band_row.row)};
  }
  [[nodiscard]] HWY_INLINE Step make(const BandRow& /*band_row*/) const { return picked_; }

 private:
  Picker<kReach> left_, right_;
  Step picked_;
};

template <Reach kReach>
HWY_NOINLINE void point_as(const Shuffle table, const RowSchedule& schedule, const BandOutput& out) {
  write_band<PointColumn<kReach>>(schedule, out, table);
}

void point(const Shuffle& table, const RowSchedule& schedule, const BandOutput& out) {
  with_reach(reach_of(table), [&](auto reach) SOFT9_LAMBDA { point_as<reach>(table, schedule, out); });
}

// A step may start at any pixel, so rows are written in order and in whole cache lines.
template <size_t kWindow>
void point_words_as(const WordPicks picks, const uint8_t* src, const uint8_t* upcoming, const RowOutput& out,
                    size_t count) {
  constexpr size_t kCount = kCacheLine / kVector;
  write_pixels<1>(out, count, [&](size_t first, auto place) SOFT9_LAMBDA {
    place.prefetch(upcoming, kWindow * kCacheLine, size_t{4} * picks.windows[first]);
    Vectors<kCount> step;
    unrolled<kCount>([&](auto v) SOFT9_LAMBDA {
      const size_t x = first + v * kLanes32;
      const uint8_t* const window = src + size_t{4} * picks.windows[x];
      const I32 places = hn::LoadU(di32, picks.sources + x) - hn::Set(di32, picks.windows[x]);
      const auto lanes =
          hn::IndicesFromVec(di32, kWindow > 1 ? places & hn::Set(di32, kLanes32 - 1) : places);
      I32 pixels = hn::TableLookupLanes(load(di32, window), lanes);
      unrolled<kWindow - 1>([&](auto passed) SOFT9_LAMBDA {
        pixels = hn::IfThenElse(places < hn::Set(di32, (passed + 1) * kLanes32), pixels,
                                hn::TableLookupLanes(load(di32, window + (passed + 1) * kVector), lanes));
      });
      step.at[v] = as_bytes(pixels);
    });
    return step;
  });
}

void point_words(WordPicks picks, const uint8_t* src, const uint8_t* upcoming, const RowOutput& out,
                 size_t count) {
  with_constant<1, 2, 3, WordPicks::kWidestWindow>(picks.window, [&](auto window) SOFT9_LAMBDA {
    point_words_as<window>(picks, src, upcoming, out, count);
  });
}

template <class Filter, bool kEnlarges>
class LinearColumn {
 public:
  using Step = Vectors<2>;

  HWY_INLINE LinearColumn(const typename Filter::Table& filter, const typename Filter::Channels& rounding,
                          size_t column)
      : rounding_(rounding), filters_(array_of<kParts>([&](size_t part) SOFT9_LAMBDA {
          return Filter(filter, kParts * column + part);
        })) {
    unrolled<kParts>([&](auto part) SOFT9_LAMBDA { rows_[part].clear(); });
  }

  HWY_INLINE void read(const BandRow& band_row) {
    if (!band_row.row) return;
    unrolled<kParts>([&](auto part)
                         SOFT9_LAMBDA { rows_[part].push(filters_[part], band_row.row, rounding_); });
  }

  [[nodiscard]] HWY_INLINE Step make(const BandRow& band_row) const {
    const Two<I16> weights = broadcast(band_row.weights);
    return joined<kParts>([&](size_t part) SOFT9_LAMBDA { return rows_[part].blend(weights, rounding_); });
  }

 private:
  static constexpr size_t kParts = 2 / Filter::kPixels;

  typename Filter::Channels rounding_;
  std::array<Filter, kParts> filters_;
  LastRows<Filter, kEnlarges> rows_[kParts];
};

template <class Filter, bool kEnlarges>
HWY_NOINLINE void linear_as(const typename Filter::Table filter, const RowSchedule& schedule,
                            const Rounding& rounding, const BandOutput& out) {
  write_band<LinearColumn<Filter, kEnlarges>>(schedule, out, filter, Filter::spread(rounding));
}

// The same where a column does not fit in the registers: its rows are first filtered into memory, one part
// after another. Where it enlarges, two of those stay in registers for all the rows that lie between them.
template <class Filter, bool kEnlarges>
HWY_NOINLINE void linear_in_passes(const typename Filter::Table table, const RowSchedule& schedule,
                                   const Rounding& given_rounding, const BandOutput& out) {
  // A column of less than a cache line could not be streamed.
  constexpr size_t kVectors = (kEnlarges ? std::max(2 * kVector, kCacheLine) : kWideColumn) / kVector;
  constexpr size_t kParts = kVectors / Filter::kPixels;
  using Part = LastRows<Filter, kEnlarges>;
  using Channels = typename Filter::Channels;
  using Rows = FilteredRows<Channels, kParts>;
  struct Write {
    typename Rows::Place rows;
    BandRow::Weights weights;
  };
  Rows& filtered = in_scratch<Rows>(out);
  filtered.start();
  Write writes[kBandRows];
  Write* last = writes;
  for (const BandRow& band_row : std::span(schedule.rows.data(), schedule.count)) {
    const Write write{filtered.note(band_row.row), band_row.weights};
    if (band_row.writes) *last++ = write;
  }

  const auto rounding = Filter::spread(given_rounding);
  BandWriter<kVectors * kVector> writer(out, kParts);
  for (size_t column = 0; column < writer.columns(); ++column) {
    for (size_t p = 0; p < kParts; ++p) {
      writer.prefetch_more();
      const Filter filter(table, kParts * column + p);
      filtered.for_each(p, [&](const uint8_t* row, Channels& result) SOFT9_LAMBDA {
        filter(row, [&](size_t c, I16 channel)
                        SOFT9_LAMBDA { result[c] = Part::Rows::kept(channel, rounding[c]); });
      });
    }
    writer.write_column(column, [&](auto destination) SOFT9_LAMBDA {
      for (const Write* write = writes; write != last;) {
        const auto rows = write->rows;
        const auto parts =
            array_of<kParts>([&](size_t p) SOFT9_LAMBDA { return Part::of(rows.older(p), rows.newer(p)); });
        do {
          const Two<I16> weights = broadcast(write->weights);
          destination.put(
              joined<kParts>([&](size_t p) SOFT9_LAMBDA { return parts[p].blend(weights, rounding); }));
        } while (++write != last && kEnlarges && write->rows == rows);
      }
    });
  }
  writer.finish();
}

template <class Filter>
HWY_INLINE void linear_by(const typename Filter::Table& filter, const RowSchedule& schedule,
                          const Rounding& rounding, const BandOutput& out) {
  with_constant<0, 1>(schedule.enlarges, [&](auto enlarges) SOFT9_LAMBDA {
    if constexpr (kHasManyRegisters) {
      linear_as<Filter, enlarges != 0>(filter, schedule, rounding, out);
    } else {
      linear_in_passes<Filter, enlarges != 0>(filter, schedule, rounding, out);
    }
  });
}

void linear_8888(const RowFilter<uint8_t>& filter, ChannelOrder order, const RowSchedule& schedule,
                 const Rounding& rounding, const BandOutput& out) {
  if (order == ChannelOrder::WithoutAlpha) return linear_by<WithoutAlpha>(filter, schedule, rounding, out);
  with_reach_of_pairs(filter.taps, [&](auto reach) SOFT9_LAMBDA {
    linear_by<ByPixel<reach>>(filter, schedule, rounding, out);
  });
}

void linear_five_bits(const FiveBitFilter& table, const RowSchedule& schedule, const BandOutput& out) {
  with_reach_of_blocks(table.filter.taps, [&](auto reach) SOFT9_LAMBDA {
    linear_by<FiveBits<reach>>(table, schedule, {}, out);
  });
}

template <Reach kReach, bool kAnyMagnitude>
void filter_rows(const RowFilter<float> filter, const FilteredFloats floats, size_t count) {
  for (size_t x = 0; x < count; x += kLanes32) {
    const Picker<kReach> first(filter.taps, x / kLanes32 * 2), second(filter.taps, x / kLanes32 * 2 + 1);
    const F32 weights = at(filter.weights, x);
    unrolled<4>([&](auto r) SOFT9_LAMBDA {
      if (static_cast<int>(r) >= floats.rows) return;
      const auto* const row = reinterpret_cast<const uint8_t*>(floats.in[r]);
      const F32 a = hn::BitCast(df32, first(row)), b = hn::BitCast(df32, second(row));
      hn::StoreU(kAnyMagnitude ? lerp_any_magnitude(a, b, weights) : lerp(a, b, weights), df32,
                 floats.out[r] + x);
    });
  }
}

void filter_floats(const RowFilter<float>& table, const FilteredFloats& floats, bool any_magnitude,
                   size_t count) {
  with_reach(reach_of(table.taps), [&](auto reach) SOFT9_LAMBDA {
    (any_magnitude ? filter_rows<reach, true> : filter_rows<reach, false>)(table, floats, count);
  });
}

}  // namespace

void scale_yuv(const YuvFilters& filters, const RowSchedule& schedule, const FixedMatrix& factors,
               YuvOutput output, const BandOutput& out);

ScaleKernels scale_kernels() {
  return {{kVector, kShuffleStyle},
          point,
          kBlocks > 1 ? point_words : nullptr,
          linear_8888,
          linear_five_bits,
          scale_yuv,
          filter_floats};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
