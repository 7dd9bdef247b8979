#include "kernels/scale.h"
#include "kernels/vector_output.h"
#include "kernels/vector_shuffle.h"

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

  HWY_INLINE void read(const Turn& turn) {
    if (turn.row) picked_ = {left_(turn.row), right_(turn.row)};
  }
  [[nodiscard]] HWY_INLINE Step make(const Turn& /*turn*/) const { return picked_; }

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

// One vector of channels, from each of the last two rows. Where each row is used several times, it pays to
// keep the newer one and the way from that to the older.
template <Reach kReach, bool kEnlarges>
class FilteredChannels {
 public:
  HWY_INLINE FilteredChannels(const RowFilter<uint8_t>& filter, size_t vector)
      : taps_(filter.taps, vector),
        weights_(hn::Load(du8, filter.weights + vector * kVector)),
        older_(hn::Zero(di16)),
        newer_(older_) {}

  HWY_INLINE void read(const uint8_t* row, I16 rounding) {
    // The weights need all 8 bits, so it is the samples that are made signed.
    I16 filtered = multiply_pairs(weights_, hn::BitCast(di16, taps_(row) ^ hn::Set(du8, 0x80)));
    if constexpr (kEnlarges) filtered = hn::ShiftRight<1>(filtered) + rounding;
    older_ = kEnlarges ? newer_ - filtered : newer_;
    newer_ = filtered;
  }

  [[nodiscard]] HWY_INLINE I16 codes(I16 older_weight, I16 newer_weight, I16 rounding) const {
    if constexpr (kEnlarges) return hn::ShiftRight<7>(newer_ + hn::MulFixedPoint15(older_, older_weight));
    return hn::ShiftRight<7>(hn::MulFixedPoint15(older_, older_weight) +
                             hn::MulFixedPoint15(newer_, newer_weight) + rounding);
  }

 private:
  Picker<kReach> taps_;
  U8 weights_;
  I16 older_, newer_;
};

// A vector of pixels.
template <Reach kReach, bool kEnlarges>
class FilteredPixels {
 public:
  HWY_INLINE FilteredPixels(const RowFilter<uint8_t>& filter, size_t vector)
      : first_(filter, 2 * vector), second_(filter, 2 * vector + 1) {}

  HWY_INLINE void read(const uint8_t* row, I16 rounding) {
    first_.read(row, rounding);
    second_.read(row, rounding);
  }

  [[nodiscard]] HWY_INLINE U8 bytes(I16 older, I16 newer, I16 rounding) const {
    const I16 a = first_.codes(older, newer, rounding), b = second_.codes(older, newer, rounding);
    return kVector == 64 ? pack_in_order(a, b) : pack_blocks(a, b);
  }

 private:
  FilteredChannels<kReach, kEnlarges> first_, second_;
};

template <Reach kReach, bool kEnlarges>
class LinearColumn {
  // A 32-bit process has only eight vector registers, and a step must be a whole cache line.
  static constexpr bool kTwo = sizeof(void*) == 8 || kVector < kCacheLine;

 public:
  using Step = Vectors<kTwo ? 2 : 1>;

  HWY_INLINE LinearColumn(const RowFilter<uint8_t>& filter, I16 rounding, size_t column)
      : rounding_(rounding),
        left_(filter, kTwo ? 2 * column : column),
        right_(filter, kTwo ? 2 * column + 1 : column) {}

  HWY_INLINE void read(const Turn& turn) {
    if (!turn.row) return;
    left_.read(turn.row, rounding_);
    if constexpr (kTwo) right_.read(turn.row, rounding_);
  }

  [[nodiscard]] HWY_INLINE Step make(const Turn& turn) const {
    const I16 older = broadcast(turn.weights[0]), newer = broadcast(turn.weights[1]);
    Step step;
    step.at[0] = left_.bytes(older, newer, rounding_);
    if constexpr (kTwo) step.at[1] = right_.bytes(older, newer, rounding_);
    return step;
  }

 private:
  I16 rounding_;
  FilteredPixels<kReach, kEnlarges> left_, right_;
};

template <Reach kReach, bool kEnlarges>
HWY_NOINLINE void linear_as(const RowFilter<uint8_t> filter, const RowSchedule& schedule,
                            const Rounding& rounding, const BandOutput& out) {
  write_band<LinearColumn<kReach, kEnlarges>>(schedule, out, filter, hn::LoadDup128(di16, rounding.data()));
}

void linear_8888(const RowFilter<uint8_t>& filter, const RowSchedule& schedule, const Rounding& rounding,
                 const BandOutput& out) {
  with_reach(reach_of(filter.taps), [&](auto reach) SOFT9_LAMBDA {
    (schedule.enlarges ? linear_as<reach, true> : linear_as<reach, false>)(filter, schedule, rounding, out);
  });
}

template <Reach kReach, bool kAnyMagnitude>
void filter_rows(const RowFilter<float> filter, const FloatBatch batch, size_t count) {
  for (size_t x = 0; x < count; x += kLanes32) {
    const Picker<kReach> first(filter.taps, x / kLanes32 * 2), second(filter.taps, x / kLanes32 * 2 + 1);
    const F32 weights = at(filter.weights, x);
    unrolled<4>([&](auto r) SOFT9_LAMBDA {
      if (static_cast<int>(r) >= batch.rows) return;
      const auto* const row = reinterpret_cast<const uint8_t*>(batch.in[r]);
      const F32 a = hn::BitCast(df32, first(row)), b = hn::BitCast(df32, second(row));
      hn::StoreU(kAnyMagnitude ? lerp_any_magnitude(a, b, weights) : lerp(a, b, weights), df32,
                 batch.out[r] + x);
    });
  }
}

void filter_floats(const RowFilter<float>& table, const FloatBatch& batch, bool any_magnitude, size_t count) {
  with_reach(reach_of(table.taps), [&](auto reach) SOFT9_LAMBDA {
    (any_magnitude ? filter_rows<reach, true> : filter_rows<reach, false>)(table, batch, count);
  });
}

}  // namespace

void scale_yuv(const YuvFilters& filters, const RowSchedule& schedule, const FixedMatrix& factors,
               YuvOutput output, const BandOutput& out);

ScaleKernels scale_kernels() {
  return {{kVector, kShuffleStyle}, point, linear_8888, scale_yuv, filter_floats};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
