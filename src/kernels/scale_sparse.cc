// LINEAR from rows that lose over half their width. Reading is then most of the work, and that is quickest in
// order. So this goes along the rows, not down a band, with tables that are small enough to stay in the
// cache.
#include "kernels/vector_channels.h"
#include "kernels/vector_row_filters.h"

#if SOFT9_VECTOR_BYTES < 64
HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Filters a vector of pixels of any row, into their even and their odd channels.
class PairFilter {
 public:
  HWY_INLINE PairFilter(const SparseFilter& table, size_t x, U8 order, bool has_lone_taps)
      : pairs_(table.pairs + x), weights_(load(du8, table.weights + 4 * x)), picks_{order, order} {
    if (HWY_LIKELY(!has_lone_taps)) return;
    const U8 shifts = load(du8, table.shifts + 4 * x);
    picks_ = {order + lower_halves(du8, shifts, shifts), order + upper_halves(du8, shifts, shifts)};
  }

  HWY_INLINE Channels16 operator()(const uint8_t* row) const {
    const auto taps = [&](size_t first, U8 picks) SOFT9_LAMBDA {
      const U8 pairs = from_blocks([&](size_t block) SOFT9_LAMBDA {
        return block_of(row + offset(4 * block + first), row + offset(4 * block + first + 1));
      });
      return hn::TableLookupBytesOr0(pairs ^ hn::Set(du8, 0x80), picks);
    };
    const U8 left = taps(0, picks_.first), right = taps(2, picks_.second);
    return {multiply_pairs(weights_, lower_halves(di16, left, right)),
            multiply_pairs(weights_, upper_halves(di16, left, right))};
  }

  [[nodiscard]] HWY_INLINE size_t offset(size_t pixel) const { return size_t{4} * pairs_[pixel]; }

 private:
  static HWY_INLINE hn::Vec<decltype(dblock)> block_of(const uint8_t* lower, const uint8_t* upper) {
#ifdef SOFT9_X86  // an instruction less
    return {_mm_castps_si128(
        _mm_loadh_pi(_mm_castsi128_ps(_mm_loadu_si64(lower)), reinterpret_cast<const __m64*>(upper)))};
#else
    const hn::Half<decltype(dblock)> half;
    return hn::Combine(dblock, hn::LoadU(half, upper), hn::LoadU(half, lower));
#endif
  }

  const uint16_t* pairs_;
  U8 weights_;
  Two<U8> picks_;
};

// What the filter made of a source row.
struct KeptRow {
  uint8_t* channels;
  int source = -1;

  [[nodiscard]] HWY_INLINE Channels16 at(size_t x) const {
    return {load(di16, channels + 4 * x), load(di16, channels + 4 * x + SparseFilter::kKeptChannels)};
  }
  HWY_INLINE void put(const Channels16& filtered, size_t x) const {
    store(filtered.first, channels + 4 * x);
    store(filtered.second, channels + 4 * x + SparseFilter::kKeptChannels);
  }
};

struct SourceRow {
  const uint8_t *data, *upcoming;
  KeptRow kept;
};

// It filters the last kFresh of the older and the newer row, and may keep the newer.
template <size_t kFresh, bool kKeeps>
HWY_NOINLINE void sparse_row(const SparseFilter table, const Two<SourceRow> rows, int16_t older_weight,
                             const RowOutput out, size_t count) {
  static_assert(SparseFilter::kStep == kCacheLine / 4);
  const Rounding& r = table.rounding;
  const Channels16 rounding{halves(r[0], r[2]), halves(r[1], r[3])};
  const Two<I16> weights{hn::Set(di16, older_weight),
                         hn::Set(di16, static_cast<int16_t>(16384 - older_weight))};
  const U8 order = hn::LoadDup128(du8, table.order.data());
  write_pixels<1>(out, count, [&](size_t first, auto /*place*/) SOFT9_LAMBDA {
    const bool has_lone_taps = table.lone_in_step[first];
    return joined<kCacheLine / kVector>([&](size_t vector) SOFT9_LAMBDA {
      const size_t x = first + vector * kLanes32;
      const PairFilter filter(table, x, order, has_lone_taps);
      const auto channels = [&](const SourceRow& row, bool is_fresh) SOFT9_LAMBDA {
        if (!is_fresh) return row.kept.at(x);
        prefetch(row.upcoming, filter.offset(0));
        if (vector == 0 && kBlocks > 1) prefetch(row.upcoming, filter.offset(4));
        return filter(row.data);
      };
      const Channels16 older = channels(rows.first, kFresh > 1), newer = channels(rows.second, kFresh > 0);
      if constexpr (kKeeps) rows.second.kept.put(newer, x);
      const ByteRows<false> even{older.first, newer.first}, odd{older.second, newer.second};
      return Vectors<1>{
          as_bytes(even.codes(weights.first, weights.second, rounding.first) |
                   hn::ShiftLeft<8>(odd.codes(weights.first, weights.second, rounding.second)))};
    });
  });
}

}  // namespace

void linear_sparse(const SparseFilter& table, RowInput src, const RowTap* taps, RowOutput out, size_t count) {
  // A whole row ahead would push the tables out of the nearest cache.
  constexpr size_t kAhead = 1536;
  const bool rows_follow =
      src.pitch > kAhead && src.pitch - size_t{4} * (table.pairs[count - 1] - table.pairs[0]) < kAhead / 2;
  KeptRow older{table.kept[0]}, newer{table.kept[1]};
  for (int y = 0; y < out.rows; ++y) {
    const RowTap tap = taps[y], next = taps[y + 1];
    const bool is_lone = tap.first == tap.second;  // so that any row will do for the older
    auto* kernel = sparse_row<2, false>;
    if (tap.first == older.source && tap.second == newer.source) {
      kernel = sparse_row<0, false>;
    } else if (is_lone || tap.first == newer.source || tap.second >= next.first) {
      std::swap(older, newer);
      newer.source = tap.second;
      kernel = (is_lone ? older.source >= 0 : older.source == tap.first) ? sparse_row<1, true>
                                                                         : sparse_row<2, true>;
    }
    const bool reads_on = rows_follow && next.first <= tap.second && tap.second < taps[out.rows].second;
    const uint8_t* const upcoming = reads_on ? src.row(tap.second) + kAhead : src.row(next.second);
    kernel(table, {{src.row(tap.first), src.row(next.first), older}, {src.row(tap.second), upcoming, newer}},
           tap.first_weight, out.row(y), count);
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
#endif
