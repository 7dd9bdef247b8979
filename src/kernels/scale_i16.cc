#include "kernels/scale_i16.h"

#include "kernels/vector.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Kernels take their tables by value, so that the compiler need not reload them after each store.

template <size_t kWindows, bool kIn64ths>
HWY_INLINE I16 filtered(const ByteFilter& filter, size_t block, const uint8_t* src) {
  const U8 pairs = shuffled<kWindows>(filter.pairs, block, src);
  const I16 weights = hn::LoadU(di16, filter.weights + 8 * block);
  if constexpr (kIn64ths) return multiply_pairs(pairs, weights);
  const I16 first = multiply_pairs(pairs, hn::Set(di16, 0x0040));
  const I16 second_less_first = multiply_pairs(pairs, hn::Set(di16, 0x40C0));
  return first + hn::MulFixedPoint15(second_less_first, weights);
}

// Runs value(block, src) over rows that share its tables.
template <size_t kRows, class Value>
HWY_INLINE void filter_rows(const NarrowBatch& batch, int first_row, const uint32_t* offsets, size_t count,
                            size_t ahead, const Value& value) {
  std::array<const uint8_t*, kRows> in;
  std::array<int16_t*, kRows> out;
  std::copy_n(&batch.in[first_row], kRows, in.begin());
  std::copy_n(&batch.out[first_row], kRows, out.begin());
  for (size_t block = 0; 8 * block < count; block += 4) {
    unrolled<kRows>([&](auto r) SOFT9_LAMBDA { prefetch(in[r] + offsets[block], ahead); });
    unrolled<4 / kBlocks>([&](auto i) SOFT9_LAMBDA {
      const size_t at = block + i * kBlocks;
      I16 results[kRows];
      unrolled<kRows>([&](auto r) SOFT9_LAMBDA { results[r] = value(at, in[r]); });
      unrolled<kRows>([&](auto r) SOFT9_LAMBDA { hn::StoreU(results[r], di16, out[r] + 8 * at); });
    });
  }
}

template <class Value>
HWY_INLINE void filter_batch(const NarrowBatch& batch, const uint32_t* offsets, size_t count, size_t ahead,
                             const Value& value) {
  int row = 0;
  for (; row + 2 <= batch.rows; row += 2) filter_rows<2>(batch, row, offsets, count, ahead, value);
  if (row < batch.rows) filter_rows<1>(batch, row, offsets, count, ahead, value);
}

template <size_t kWindows, bool kIn64ths>
void filter_bytes_as(const ByteFilter filter, const NarrowBatch& batch, size_t count, size_t ahead) {
  filter_batch(batch, filter.pairs.offsets, count, ahead, [&](size_t block, const uint8_t* src) SOFT9_LAMBDA {
    return filtered<kWindows, kIn64ths>(filter, block, src);
  });
}

void filter_bytes(const ByteFilter& filter, const NarrowBatch& batch, size_t count, Ahead ahead) {
  with_windows(filter.pairs, [&](auto windows) SOFT9_LAMBDA {
    (filter.in_64ths ? filter_bytes_as<windows, true> : filter_bytes_as<windows, false>)(filter, batch, count,
                                                                                         ahead.src);
  });
}

void filter_words(const TapFilter<int16_t>& shared_filter, uint16_t mask, const NarrowBatch& batch,
                  size_t count, Ahead ahead) {
  const TapFilter<int16_t> filter = shared_filter;
  const auto narrow = [mask](U8 samples) SOFT9_LAMBDA {
    return hn::BitCast(di16,
                       hn::ShiftRight<8 - kNarrowShift>(hn::BitCast(du16, samples) & hn::Set(du16, mask)));
  };
  with_windows(filter.first, [&](auto windows) SOFT9_LAMBDA {
    filter_batch(
        batch, filter.first.offsets, count, ahead.src, [&](size_t block, const uint8_t* src) SOFT9_LAMBDA {
          const Two<U8> both = taps<decltype(windows)::value>(filter, block, src);
          return lerp(narrow(both.first), narrow(both.second), hn::LoadU(di16, filter.weights + 8 * block));
        });
  });
}

// Sixteen pixels are eight blocks in packing order. Calls body(offset, block) for each vector of their bytes,
// which comes from the vectors at `block` and two blocks later.
template <class Body>
HWY_INLINE void for_each_vector_of_sixteen(size_t first_block, const Body& body) {
  unrolled<64 / kVector>([&](auto i) SOFT9_LAMBDA {
    body(i * kVector, first_block + (SOFT9_WIDE ? 4 * i : i / 2 * 4 + i % 2));
  });
}

HWY_INLINE U8 to_bytes(I16 a, I16 b) {
  return pack_blocks(hn::ShiftRight<kNarrowShift>(a), hn::ShiftRight<kNarrowShift>(b));
}

template <size_t kRows>
void blend_rows(const int16_t* first, const int16_t* second, const Weight* weights, const Rounding& rounding,
                const Plane dst, size_t count) {
  const I16 added = hn::LoadDup128(di16, rounding.data());
  I16 weight[kRows];
  unrolled<kRows>([&](auto r) SOFT9_LAMBDA { weight[r] = hn::Set(di16, static_cast<int16_t>(weights[r])); });
  const auto sixteen = [&](size_t first_block, uint8_t* out, size_t pitch) SOFT9_LAMBDA {
    for_each_vector_of_sixteen(first_block, [&](size_t offset, size_t block) SOFT9_LAMBDA {
      const I16 a = hn::LoadU(di16, first + 8 * block);
      const I16 b = hn::LoadU(di16, first + 8 * block + 16);
      const I16 a_step = hn::LoadU(di16, second + 8 * block) - a;
      const I16 b_step = hn::LoadU(di16, second + 8 * block + 16) - b;
      unrolled<kRows>([&](auto r) SOFT9_LAMBDA {
        store(to_bytes(a + added + hn::MulFixedPoint15(a_step, weight[r]),
                       b + added + hn::MulFixedPoint15(b_step, weight[r])),
              out + r * pitch + offset);
      });
    });
  };
  size_t block = 0;
  for (; 2 * block + 16 <= count; block += 8) {
    unrolled<kRows>([&](auto r) SOFT9_LAMBDA { prefetch(dst.data + 8 * block, (kRows + r) * dst.pitch); });
    sixteen(block, dst.data + 8 * block, dst.pitch);
  }
  if (2 * block == count) return;
  uint8_t tail[kRows * 64];
  sixteen(block, tail, 64);
  for (size_t r = 0; r < kRows; ++r)
    copy_short(tail + r * 64, dst.data + r * dst.pitch + 8 * block, count % 16 * 4);
}

void blend_8888(const int16_t* first, const int16_t* second, std::span<const Weight> weights,
                const Rounding& rounding, Plane dst, size_t count) {
  constexpr std::array kByRows{blend_rows<1>, blend_rows<2>, blend_rows<3>, blend_rows<4>};
  kByRows[weights.size() - 1](first, second, weights.data(), rounding, dst, count);
}

template <size_t kWindows, bool kIn64ths>
void filter_blend_as(const ByteFilter filter, const uint8_t* first, const uint8_t* second, Weight weight,
                     const Rounding& rounding, uint8_t* dst, size_t count, Ahead ahead) {
  const I16 added = hn::LoadDup128(di16, rounding.data());
  const I16 weights = hn::Set(di16, static_cast<int16_t>(weight));
  const auto value = [&](size_t block) SOFT9_LAMBDA {
    return lerp(filtered<kWindows, kIn64ths>(filter, block, first),
                filtered<kWindows, kIn64ths>(filter, block, second), weights) +
           added;
  };
  size_t first_block = 0;
  write_steps<16, 4>(dst, count, ahead.dst, [&](size_t, uint8_t* out) SOFT9_LAMBDA {
    for_each_vector_of_sixteen(first_block, [&](size_t offset, size_t block) SOFT9_LAMBDA {
      prefetch(first + filter.pairs.offsets[block], ahead.src);
      prefetch(second + filter.pairs.offsets[block], ahead.src);
      store(to_bytes(value(block), value(block + 2)), out + offset);
    });
    first_block += 8;
  });
}

void filter_blend_8888(const ByteFilter& filter, const uint8_t* first, const uint8_t* second, Weight weight,
                       const Rounding& rounding, uint8_t* dst, size_t count, Ahead ahead) {
  with_constant<1, 2>(filter.pairs.windows, [&](auto windows) SOFT9_LAMBDA {  // a block is only two pixels
    (filter.in_64ths
         ? filter_blend_as<windows, true>
         : filter_blend_as<windows, false>)(filter, first, second, weight, rounding, dst, count, ahead);
  });
}

void halve_8888(const uint8_t* first, size_t pitch, uint8_t* dst, size_t count) {
  alignas(16) static constexpr uint8_t kPairChannels[16] = {0, 4,  1, 5,  2,  6,  3,  7,
                                                            8, 12, 9, 13, 10, 14, 11, 15};
  const auto means = [](const uint8_t* top, const uint8_t* bottom) SOFT9_LAMBDA {
    const auto sums = [](const uint8_t* from) SOFT9_LAMBDA {
      return multiply_pairs(hn::TableLookupBytes(load(du8, from), hn::LoadDup128(du8, kPairChannels)),
                            hn::Set(di16, 0x0101));
    };
    return hn::MulFixedPoint15(sums(top) + sums(bottom), hn::Set(di16, 32768 / 4));
  };
  for_each_step<kLanes32, 8, 4>(
      first, dst, count, [&](size_t x, const uint8_t* top, uint8_t* out) SOFT9_LAMBDA {
        uint8_t tail[2 * kVector];
        const uint8_t* const bottom = readable(first + pitch + 8 * x, 8 * (count - x), tail);
        prefetch(top, 1024);
        prefetch(bottom, 1024);
        store(pack_in_order(means(top, bottom), means(top + kVector, bottom + kVector)), out);
      });
}

}  // namespace

NarrowKernels narrow_kernels() {
  return {filter_bytes, filter_words, blend_8888, filter_blend_8888, halve_8888};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
