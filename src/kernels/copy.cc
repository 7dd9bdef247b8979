#include "kernels/copy.h"

#include "kernels/vector_output.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

using Line = Vectors<kCacheLine / kVector>;

constexpr size_t kLongCopy = 256 << 10;

// The C library knows how to spare the caches' reads, where that can be done. It is given a piece at a time,
// since with megabytes it would write past the caches. But a Zen 3 is quicker with a plain loop of blocks.
void copy_long(const uint8_t* from, uint8_t* to, size_t bytes) {
  size_t x = 0;
#if defined(SOFT9_X86) && SOFT9_VECTOR_BYTES < 64
  if (__builtin_cpu_is("amd"))
    for (; x + kCacheLine <= bytes; x += kCacheLine) {
      prefetch(to, x + 1024);
      const auto line =
          array_of<4>([&](size_t i) SOFT9_LAMBDA { return hn::LoadU(dblock, from + x + 16 * i); });
      unrolled<4>([&](auto i) SOFT9_LAMBDA { hn::StoreU(line[i], dblock, to + x + 16 * i); });
    }
#endif
  for (; x < bytes; x += kLongCopy) std::memcpy(to + x, from + x, std::min(kLongCopy, bytes - x));
}

void copy(const RowInput src, RowOutput out, size_t bytes) {
  bytes = join_rows(src, 1, out, 1, bytes);
  for (int y = 0; y < out.rows; ++y) {
    const uint8_t* const from = src.row(y);
    uint8_t* const to = out.row(y).data;
    if (bytes < kCacheLine) {
      copy_short(from, to, bytes);
    } else if (out.stores == Stores::Streamed) {
      prefetch_ends({to, out.pitch}, bytes);
      stream_bytes(from, to, bytes);
    } else if (bytes > kLongCopy) {
      copy_long(from, to, bytes);
    } else {
      for (size_t x = 0; x + kCacheLine < bytes; x += kCacheLine) Line::from(from + x).store_at(to + x);
      Line::from(from + bytes - kCacheLine).store_at(to + bytes - kCacheLine);
    }
  }
}

void finish_streaming() { hwy::FlushStream(); }

void fill(const FillPattern& pattern, uint8_t* dst, size_t bytes) {
  const U8 a = load(du8, pattern.data());
  const U8 b = load(du8, pattern.data() + kVector % 48);
  const U8 c = load(du8, pattern.data() + 2 * kVector % 48);
  write_steps<3 * kVector, 1>(dst, bytes, 1024, [&](size_t, uint8_t* out) SOFT9_LAMBDA {
    store(a, out);
    store(b, out + kVector);
    store(c, out + 2 * kVector);
  });
}

// Only depth formats are masked, and their sizes divide a vector.
void fill_masked(const FillPattern& value, const FillPattern& mask, uint8_t* dst, size_t bytes) {
  const U8 replaced = load(du8, mask.data());
  const U8 bits = load(du8, value.data()) & replaced;
  for_each_step<kVector, 1, 1>(dst, dst, bytes, [&](size_t, const uint8_t* in, uint8_t* out) SOFT9_LAMBDA {
    store(hn::AndNot(replaced, load(du8, in)) | bits, out);
  });
}

template <size_t kSamples>
void average_samples(const uint8_t* src, size_t sample_stride, uint8_t* dst, size_t bytes) {
  const auto mean = [](const uint8_t* in, size_t stride) SOFT9_LAMBDA {
    I16 even = hn::Zero(di16);
    I16 odd = even;
    unrolled<kSamples>([&](auto s) SOFT9_LAMBDA {
      const U16 pairs = load(du16, in + s * stride);
      even = even + hn::BitCast(di16, pairs & hn::Set(du16, 0xFF));
      odd = odd + hn::BitCast(di16, hn::ShiftRight<8>(pairs));
    });
    const I16 weight = hn::Set(di16, 32768 / kSamples);
    return hn::BitCast(du16, hn::MulFixedPoint15(even, weight)) |
           hn::ShiftLeft<8>(hn::BitCast(du16, hn::MulFixedPoint15(odd, weight)));
  };
  const size_t whole = bytes / kVector * kVector;
  for (size_t x = 0; x < whole; x += kVector) store(mean(src + x, sample_stride), dst + x);

  uint8_t tail[kSamples * kVector] = {};
  const size_t rest = bytes % kVector;
  for (size_t s = 0; s < kSamples; ++s) copy_short(src + s * sample_stride + whole, tail + s * kVector, rest);
  store(mean(tail, kVector), tail);
  copy_short(tail, dst + whole, rest);
}

void average_bytes(const uint8_t* src, size_t sample_stride, int samples, uint8_t* dst, size_t bytes) {
  with_constant<2, 4, 8>(
      samples, [&](auto count) SOFT9_LAMBDA { average_samples<count>(src, sample_stride, dst, bytes); });
}

// From the nearer row, the way is under half, so its weight and its length fit signed bytes. Exactly half
// would not, and is the mean.
HWY_INLINE void lerp_row(const RowInput src, const uint8_t* end, const RowTap* taps, const RowOutput& out,
                         size_t count) {
  const uint8_t *nearer = src.row(taps->first), *further = src.row(taps->second);
  if (taps->first_weight < 128) std::swap(nearer, further);
  const Two<const uint8_t*> upcoming{src.row(taps[1].first), src.row(taps[1].second)};
  const int weight = std::min<int>(taps->first_weight, 256 - taps->first_weight);
  const I16 weights = hn::Set(di16, static_cast<int16_t>(weight << 8 | (-weight & 0xFF)));
  const auto way = [&](U8 pairs) SOFT9_LAMBDA {
    return hn::MulFixedPoint15(multiply_pairs(pairs, weights), hn::Set(di16, 32768 / 256));
  };
  write_pixels<1>(out, count, [&](size_t x, auto place) SOFT9_LAMBDA {
    place.prefetch(upcoming.first, kCacheLine, 4 * x);
    place.prefetch(upcoming.second, kCacheLine, 4 * x);
    const auto line_at = [&](const uint8_t* from) SOFT9_LAMBDA {
      uint8_t tail[kCacheLine];
      return Line::from(place.may_be_last ? readable(from, end, tail) : from);
    };
    const Line from = line_at(nearer + 4 * x), to = line_at(further + 4 * x);
    Line step;
    unrolled<kCacheLine / kVector>([&](auto i) SOFT9_LAMBDA {
      const U8 a = from.at[i], b = to.at[i];
      step.at[i] = HWY_UNLIKELY(weight == 128) ? hn::AverageRound(a, b)
                                               : a + pack_signed_blocks(way(hn::InterleaveLower(du8, a, b)),
                                                                        way(hn::InterleaveUpper(du8, a, b)));
    });
    return step;
  });
}

void lerp_8888(const RowInput src, const RowTap* taps, const RowOutput out, size_t count) {
  const uint8_t* const end = src.row(taps[out.rows - 1].second) + 4 * count;
  for (int y = 0; y < out.rows; ++y) lerp_row(src, end, &taps[y], out.row(y), count);
}

HWY_INLINE void halve_row(const uint8_t* src, size_t pitch, const uint8_t* end, const RowOutput& out,
                          size_t count) {
  constexpr size_t kCount = kCacheLine / kVector;
  alignas(16) static constexpr uint8_t kPairChannels[16] = {0, 4,  1, 5,  2,  6,  3,  7,
                                                            8, 12, 9, 13, 10, 14, 11, 15};
  const U8 pair_channels = hn::LoadDup128(du8, kPairChannels);
  write_pixels<1>(out, count, [&](size_t x, auto place) SOFT9_LAMBDA {
    uint8_t tails[2][2 * kCacheLine];
    const uint8_t *top = src + 8 * x, *bottom = top + pitch;
    place.prefetch(top, 2 * kCacheLine, 2 * pitch);
    place.prefetch(top, 2 * kCacheLine, 3 * pitch);
    if constexpr (place.may_be_last) {
      top = readable(top, end, tails[0]);
      bottom = readable(bottom, end, tails[1]);
    }
    const auto means = [&](size_t vector) SOFT9_LAMBDA {
      const auto sums = [&](const uint8_t* row) SOFT9_LAMBDA {
        const U8 pairs = hn::TableLookupBytes(load(du8, row + vector * kVector), pair_channels);
        return multiply_pairs(pairs, hn::Set(di16, 0x0101));
      };
      return hn::MulFixedPoint15(sums(top) + sums(bottom), hn::Set(di16, 32768 / 4));
    };
    Vectors<kCount> step;
    unrolled<kCount>([&](auto i)
                         SOFT9_LAMBDA { step.at[i] = pack_in_order(means(2 * i), means(2 * i + 1)); });
    return step;
  });
}

void halve_8888(const RowInput src, const RowOutput out, size_t count) {
  const uint8_t* const end = src.row(2 * out.rows - 1) + 8 * count;
  for (int y = 0; y < out.rows; ++y) halve_row(src.row(2 * y), src.pitch, end, out.row(y), count);
}

}  // namespace

CopyKernels copy_kernels() {
  return {copy, finish_streaming, fill, fill_masked, average_bytes, lerp_8888, halve_8888};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
