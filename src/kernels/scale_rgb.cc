#include "kernels/vector_passes.h"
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

// Picks among the words of one vector. The higher bits of `places` are ignored.
HWY_INLINE I32 words_at(const uint8_t* from, I32 places) {
  I32 words = load(di32, from);
#if SOFT9_VECTOR_BYTES == 32
  asm("" : "+x"(words.raw));  // a Zen 3 takes half as long again to permute from memory
  return I32{_mm256_permutevar8x32_epi32(words.raw, places.raw)};
#else
  return hn::TableLookupLanes(words, hn::IndicesFromVec(di32, places & hn::Set(di32, kLanes32 - 1)));
#endif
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
      I32 pixels = words_at(window, places);
      unrolled<kWindow - 1>([&](auto passed) SOFT9_LAMBDA {
        pixels = hn::IfThenElse(places < hn::Set(di32, (passed + 1) * kLanes32), pixels,
                                words_at(window + (passed + 1) * kVector, places));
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

// Where it enlarges, a column is narrow enough for two of its rows to stay in registers.
template <class Filter, bool kEnlarges>
class LinearPasses {
  // A column of less than a cache line could not be streamed.
  static constexpr size_t kVectors = (kEnlarges ? std::max(2 * kVector, kCacheLine) : kWideColumn) / kVector;
  static constexpr size_t kParts = kVectors / Filter::kPixels;
  // The parts that are filtered in one loop, as the registers allow.
  static constexpr size_t kAtOnce = sizeof(void*) == 4 ? 1 : 2 / Filter::kPixels, kGroups = kParts / kAtOnce;
  using Channels = typename Filter::Channels;
  using Group = std::array<Channels, kAtOnce>;
  using Part = LastRows<Filter, kEnlarges>;

 public:
  using Step = Vectors<kVectors>;
  static constexpr size_t kSlots = most_abreast(Step::kBytes, kEnlarges), kPrefetches = kGroups;
  static constexpr bool kHoldsRows = kEnlarges;
  using Rows = FilteredRows<Group, kSlots, kGroups>;
  using Place = typename Rows::Place;

  HWY_INLINE LinearPasses(const typename Filter::Table& table, const Rounding& rounding,
                          const BandOutput& out)
      : rounding_(Filter::spread(rounding)),
        table_(table),
        rows_(in_scratch<Rows>(out)),
        parts_in_row_(divide_up(out.row_bytes, Filter::kPixels * kVector)) {}

  HWY_INLINE void start(size_t slots) { rows_.start(slots); }
  HWY_INLINE Place note(const BandRow& band_row) { return rows_.note(band_row.row); }

  template <class Prefetch>
  HWY_INLINE void filter(size_t column, size_t slot, const Prefetch& prefetch) {
    for (size_t group = 0; group < kGroups; ++group) {
      prefetch();
      const size_t first = kParts * column + kAtOnce * group;
      if (first >= parts_in_row_) continue;
      if constexpr (kBlocks == 2 && std::is_same_v<Filter, ByPixel<Reach::Single>>) {
        if (table_.taps.adjoins(2 * first, 2 * kAtOnce)) {
          filter_group<ByPixel<Reach::Adjoining>>(first, slot, group);
          continue;
        }
      }
      filter_group<Filter>(first, slot, group);
    }
  }

  static HWY_INLINE std::array<Part, kParts> load(Place rows) {
    return array_of<kParts>([&](size_t part) SOFT9_LAMBDA {
      return Part::of(rows.older(part / kAtOnce)[part % kAtOnce], rows.newer(part / kAtOnce)[part % kAtOnce]);
    });
  }

  [[nodiscard]] HWY_INLINE Step blend(const std::array<Part, kParts>& parts, const Two<I16>& weights) const {
    return joined<kParts>([&](size_t part) SOFT9_LAMBDA { return parts[part].blend(weights, rounding_); });
  }

 private:
  template <class Chosen>
  HWY_INLINE void filter_group(size_t first, size_t slot, size_t group) {
    const auto filters =
        array_of<kAtOnce>([&](size_t part) SOFT9_LAMBDA { return Chosen(table_, first + part); });
    rows_.for_each(slot, group, [&](const uint8_t* row, Group& results) SOFT9_LAMBDA {
      unrolled<kAtOnce>([&](auto part) SOFT9_LAMBDA {
        filters[part](row, [&](size_t c, I16 channel)
                               SOFT9_LAMBDA { results[part][c] = Part::Rows::kept(channel, rounding_[c]); });
      });
    });
  }

  Channels rounding_;
  const typename Filter::Table& table_;
  Rows& rows_;
  size_t parts_in_row_;
};

template <class Filter, bool kEnlarges>
HWY_NOINLINE void linear_in_passes(const typename Filter::Table table, const RowSchedule& schedule,
                                   const Rounding& rounding, const BandOutput& out) {
  LinearPasses<Filter, kEnlarges> passes(table, rounding, out);
  write_band_in_passes(schedule, out, passes);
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

void lerp_five_bits(bool has_wide_green, const RowInput src, const RowTap* taps, const RowOutput out,
                    size_t count) {
  constexpr size_t kParts = divide_up(kCacheLine, 2 * kVector), kRead = kParts * kVector;
  const uint8_t* const end = src.row(taps[out.rows - 1].second) + 2 * count;
  for (int y = 0; y < out.rows; ++y) {
    const RowTap tap = taps[y];
    const uint8_t *const first_row = src.row(tap.first), *const second_row = src.row(tap.second),
                         *const upcoming = src.row(taps[y + 1].second);
    const FiveBitPairs pairs(has_wide_green,
                             as_bytes(hn::Set(du16, (256 - tap.first_weight) << 8 | tap.first_weight)));
    write_pixels<1>(out.row(y), count, [&](size_t x, auto place) SOFT9_LAMBDA {
      place.prefetch(upcoming, kRead, 2 * x);
      uint8_t tails[2][kRead];
      const uint8_t *first = first_row + 2 * x, *second = second_row + 2 * x;
      if constexpr (place.may_be_last) {
        first = readable(first, end, tails[0]);
        second = readable(second, end, tails[1]);
      }
      return joined<kParts>([&](size_t part) SOFT9_LAMBDA {
        const U16 a = hn::BitCast(du16, load_for_interleaving(first + part * kVector)),
                  b = hn::BitCast(du16, load_for_interleaving(second + part * kVector));
        const auto paired = [](U16 low, U16 high) SOFT9_LAMBDA {
          return hn::BitCast(du16, hn::OddEven(as_bytes(high), as_bytes(low)));
        };
        std::array<I16, 3> codes;
        pairs(paired(a, hn::ShiftLeft<8>(b)), paired(hn::ShiftRight<8>(a), b),
              [&](size_t c, I16 channel) SOFT9_LAMBDA { codes[c] = FiveBitRows::codes_of(channel); });
        return FiveBitPairs::pack(codes);
      });
    });
  }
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

void linear_sparse(const SparseFilter& how, RowInput src, const RowTap* taps, RowOutput out, size_t count);
void scale_yuv(const YuvFilters& filters, const RowSchedule& schedule, const FixedMatrix& factors,
               YuvOutput output, const BandOutput& out);

ScaleKernels scale_kernels() {
  return {{kVector, kShuffleStyle},
          point,
          kBlocks > 1 ? point_words : nullptr,
          linear_8888,
          kVector < 64 ? linear_sparse : nullptr,
          linear_five_bits,
          lerp_five_bits,
          scale_yuv,
          filter_floats};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
