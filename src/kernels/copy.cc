#include "kernels/copy.h"

#include "kernels/vector.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

void copy(const uint8_t* src, size_t src_pitch, uint8_t* dst, size_t dst_pitch, size_t bytes, int rows) {
  // One run of bytes: the C library is best at the short ones, and streams those that overflow the caches.
  const size_t total = bytes * rows;
  if (bytes == src_pitch && bytes == dst_pitch && (total <= 32 << 10 || total >= 12 << 20)) {
    std::memcpy(dst, src, total);
    return;
  }
  for (int y = 0; y < rows; ++y) {
    const uint8_t* const from = src + y * src_pitch;
    uint8_t* const to = dst + y * dst_pitch;
    if (bytes < 64) {
      copy_short(from, to, bytes);
      continue;
    }
    const auto line = [&](size_t x) SOFT9_LAMBDA {
      // 16 bytes at a time measures faster, between the caches, than 32.
      const hn::FixedTag<uint8_t, 16> d;
      hn::Vec<decltype(d)> parts[4];
      unrolled<4>([&](auto i) SOFT9_LAMBDA { parts[i] = hn::LoadU(d, from + x + 16 * i); });
      unrolled<4>([&](auto i) SOFT9_LAMBDA { hn::StoreU(parts[i], d, to + x + 16 * i); });
    };
    for (size_t x = 0; x + 64 < bytes; x += 64) line(x);
    line(bytes - 64);
  }
}

void fill(const FillPattern& pattern, uint8_t* dst, size_t bytes) {
  const U8 a = load(du8, pattern.data());
  const U8 b = load(du8, pattern.data() + kVector);
  const U8 c = load(du8, pattern.data() + 2 * kVector);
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
    const I16 share = hn::Set(di16, 32768 / kSamples);
    return hn::BitCast(du16, hn::MulFixedPoint15(even, share)) |
           hn::ShiftLeft<8>(hn::BitCast(du16, hn::MulFixedPoint15(odd, share)));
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

void shuffle(const Shuffle& shared_table, const uint8_t* src, uint8_t* dst, size_t bytes) {
  const Shuffle table = shared_table;
  with_windows(table, [&](auto windows) SOFT9_LAMBDA {
    size_t block = 0;
    write_steps<64, 1>(dst, bytes, 256, [&](size_t, uint8_t* out) SOFT9_LAMBDA {
      unrolled<64 / kVector>([&](auto i) SOFT9_LAMBDA {
        store(shuffled<decltype(windows)::value>(table, block + i * kBlocks, src), out + i * kVector);
      });
      block += 4;
    });
  });
}

}  // namespace

CopyKernels copy_kernels() { return {copy, fill, fill_masked, average_bytes, shuffle}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
