// Linear filtering in 16-bit lanes.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/narrow.cc"
#include <hwy/foreach_target.h>

#include "kernels/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::HWY_NAMESPACE {
namespace {

// Kernels take their tables by value, so that the compiler need not reload them after each store.

template <size_t kWindows, bool kIn64ths>
HWY_INLINE I16 filtered(const ByteFilter& filter, size_t x, const uint8_t* src) {
  const U8 pairs = shuffled<kWindows>(filter.pairs, 2 * x, src);
  const I16 weights = hn::LoadU(di16, filter.weights + x);
  if constexpr (kIn64ths) return multiply_pairs(pairs, weights);
  const I16 first = multiply_pairs(pairs, hn::Set(di16, 0x0040));
  const I16 second_less_first = multiply_pairs(pairs, hn::Set(di16, 0x40C0));
  return first + hn::MulFixedPoint15(second_less_first, weights);
}

template <size_t kWindows>
HWY_INLINE I16 filtered(const WordFilter& filter, size_t x, const uint8_t* src) {
  const auto tap = [&](const Shuffle& table) SOFT9_LAMBDA {
    const U16 samples = hn::BitCast(du16, shuffled<kWindows>(table, 2 * x, src));
    return hn::BitCast(di16, hn::ShiftRight<8 - kNarrowShift>(samples & hn::Set(du16, filter.mask)));
  };
  return lerp(tap(filter.first), tap(filter.second), hn::LoadU(di16, filter.weights + x));
}

// Runs value(x, src) over a batch of rows, two at a time where it can.
template <class Value>
HWY_INLINE void filter_batch(const NarrowBatch& batch, const uint32_t* offsets, size_t count, size_t ahead,
                             const Value& value) {
  int row = 0;
  for (; row + 2 <= batch.rows; row += 2) {
    const uint8_t* const in_a = batch.in[row];
    const uint8_t* const in_b = batch.in[row + 1];
    int16_t* const out_a = batch.out[row];
    int16_t* const out_b = batch.out[row + 1];
    for (size_t x = 0; x < count; x += kLanes16) {
      prefetch(in_a, ahead + offsets[x / 8]);
      prefetch(in_b, ahead + offsets[x / 8]);
      const I16 a = value(x, in_a);
      const I16 b = value(x, in_b);
      hn::StoreU(a, di16, out_a + x);
      hn::StoreU(b, di16, out_b + x);
    }
  }
  if (row == batch.rows) return;
  const uint8_t* const in = batch.in[row];
  int16_t* const out = batch.out[row];
  for (size_t x = 0; x < count; x += 2 * kLanes16) {
    prefetch(in, ahead + offsets[x / 8]);
    hn::StoreU(value(x, in), di16, out + x);
    hn::StoreU(value(x + kLanes16, in), di16, out + x + kLanes16);
  }
}

template <size_t kWindows, bool kIn64ths>
void filter_bytes_as(const ByteFilter filter, const NarrowBatch& batch, size_t count, size_t ahead) {
  filter_batch(batch, filter.pairs.offsets, count, ahead,
               [&](size_t x, const uint8_t* src) SOFT9_LAMBDA { return filtered<kWindows, kIn64ths>(filter, x, src); });
}

void filter_bytes(const ByteFilter& filter, const NarrowBatch& batch, size_t count, Ahead ahead) {
  with_windows(filter.pairs, [&](auto windows) SOFT9_LAMBDA {
    (filter.in_64ths ? filter_bytes_as<windows, true> : filter_bytes_as<windows, false>)(filter, batch, count, ahead.src);
  });
}

void filter_words(const WordFilter& shared_filter, const NarrowBatch& batch, size_t count, Ahead ahead) {
  const WordFilter filter = shared_filter;
  with_windows(filter.first, [&](auto windows) SOFT9_LAMBDA {
    filter_batch(batch, filter.first.offsets, count, ahead.src,
                 [&](size_t x, const uint8_t* src) SOFT9_LAMBDA { return filtered<windows>(filter, x, src); });
  });
}

// Rounds value(x), a vector of narrow channels, into 32-bit pixels.
template <class Value>
HWY_INLINE void write_8888(uint32_t ones, uint8_t* dst, size_t count, size_t ahead, const Value& value) {
  const U8 set = hn::BitCast(du8, hn::Set(du32, ones));
  const I16 to_codes = hn::Set(di16, 32768 >> kNarrowShift);
  write_steps<2 * kLanes32, 4>(dst, count, ahead, [&](size_t pixel, uint8_t* out) SOFT9_LAMBDA {
    unrolled<2>([&](auto half) SOFT9_LAMBDA {
      const size_t x = 4 * pixel + half * kVector;
      const I16 a = hn::MulFixedPoint15(value(x), to_codes);
      const I16 b = hn::MulFixedPoint15(value(x + kLanes16), to_codes);
      store(pack_in_order(a, b) | set, out + half * kVector);
    });
  });
}

void blend_8888(const NarrowRows& rows, uint32_t ones, uint8_t* dst, size_t count, Ahead ahead) {
  const Blended blended(rows);
  write_8888(ones, dst, count, ahead.dst, [&](size_t x) SOFT9_LAMBDA { return blended.at(x); });
}

template <size_t kWindows, bool kIn64ths>
void filter_blend_as(const ByteFilter filter, const uint8_t* first, const uint8_t* second, Weight weight,
                     uint32_t ones, uint8_t* dst, size_t count, Ahead ahead) {
  const I16 weights = hn::Set(di16, static_cast<int16_t>(weight));
  write_8888(ones, dst, count, ahead.dst, [&](size_t x) SOFT9_LAMBDA {
    if (x % 32 == 0) {
      prefetch(first, ahead.src + filter.pairs.offsets[x / 8]);
      prefetch(second, ahead.src + filter.pairs.offsets[x / 8]);
    }
    return lerp(filtered<kWindows, kIn64ths>(filter, x, first), filtered<kWindows, kIn64ths>(filter, x, second), weights);
  });
}

void filter_blend_8888(const ByteFilter& filter, const uint8_t* first, const uint8_t* second, Weight weight,
                       uint32_t ones, uint8_t* dst, size_t count, Ahead ahead) {
  with_constant<1, 2>(filter.pairs.windows, [&](auto windows) SOFT9_LAMBDA {  // a block is two pixels
    (filter.in_64ths ? filter_blend_as<windows, true> : filter_blend_as<windows, false>)(
        filter, first, second, weight, ones, dst, count, ahead);
  });
}

}  // namespace

NarrowKernels narrow_kernels() { return {filter_bytes, filter_words, blend_8888, filter_blend_8888}; }

}  // namespace soft9::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
