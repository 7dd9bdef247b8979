// Moves a vector's worth of pixels between memory and one lane each.
#pragma once

#include "format/image.h"
#include "kernels/vector.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// The 32-bit words of kLanes32 pixels of kBytes each.
template <size_t kBytes>
struct Words {
  U32 word[(kBytes + 3) / 4];
};

alignas(16) inline constexpr uint8_t kSpreadThrees[16] = {0, 1, 2, 0x80, 3, 4,  5,  0x80,
                                                          6, 7, 8, 0x80, 9, 10, 11, 0x80};
alignas(16) inline constexpr uint8_t kGatherThrees[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};

template <size_t kBytes>
HWY_INLINE Words<kBytes> load_words(const uint8_t* src) {
  if constexpr (kBytes == 1) {
    return {hn::PromoteTo(du32, hn::LoadU(hn::Rebind<uint8_t, decltype(du32)>(), src))};
  } else if constexpr (kBytes == 2) {
    const auto bytes = hn::LoadU(hn::Half<decltype(du8)>(), src);
    return {hn::PromoteTo(du32, hn::BitCast(hn::Half<decltype(du16)>(), bytes))};
  } else if constexpr (kBytes == 3) {
    // Four pixels are a block's first 12 bytes; in pieces, so as not to read the other four.
    const U8 blocks = from_blocks([&](size_t block) SOFT9_LAMBDA {
      const hn::Half<decltype(dblock)> half;
      const uint8_t* const from = src + 12 * block;
      return hn::Combine(dblock, hn::ShiftRightBytes<4>(half, hn::LoadU(half, from + 4)),
                         hn::LoadU(half, from));
    });
    return {hn::BitCast(du32, hn::TableLookupBytesOr0(blocks, hn::LoadDup128(du8, kSpreadThrees)))};
  } else if constexpr (kBytes == 4) {
    return {load(du32, src)};
  } else if constexpr (kBytes == 8) {
    const auto [low, high] = unzip(load(du32, src), load(du32, src + kVector));
    return {low, high};
  } else {
    const Words<8> a = load_words<8>(src);
    const Words<8> b = load_words<8>(src + 2 * kVector);
    const Two<U32> even = unzip(a.word[0], b.word[0]);
    const Two<U32> odd = unzip(a.word[1], b.word[1]);
    return {even.first, odd.first, even.second, odd.second};
  }
}

// Words must have no bits beyond the pixel's size, except in a 3-byte pixel.
template <size_t kBytes>
HWY_INLINE void store_words(const Words<kBytes>& pixels, uint8_t* dst) {
  const auto& w = pixels.word;
  if constexpr (kBytes == 1) {
    const hn::Rebind<uint8_t, decltype(du32)> d;
    hn::StoreU(hn::DemoteTo(d, hn::BitCast(di32, w[0])), d, dst);
  } else if constexpr (kBytes == 2) {
    const hn::Half<decltype(du8)> d;
    hn::StoreU(hn::BitCast(d, hn::DemoteTo(hn::Half<decltype(du16)>(), hn::BitCast(di32, w[0]))), d, dst);
  } else if constexpr (kBytes == 3) {
    uint8_t blocks[kVector];
    store(hn::TableLookupBytes(hn::BitCast(du8, w[0]), hn::LoadDup128(du8, kGatherThrees)), blocks);
    unrolled<kVector / 16>([&](auto i) SOFT9_LAMBDA { std::memcpy(dst + i * 12, blocks + i * 16, 12); });
  } else if constexpr (kBytes == 4) {
    store(w[0], dst);
  } else if constexpr (kBytes == 8) {
    store(zip(w[0], w[1]), dst);
  } else {
    const Two<U32> even = zip(w[0], w[2]);
    const Two<U32> odd = zip(w[1], w[3]);
    store(zip(even.first, odd.first), dst);
    store(zip(even.second, odd.second), dst + 2 * kVector);
  }
}

// Shifts by a count that is known before the loop. AVX2's per-lane shifts are cheaper than its others.
class Shift32 {
 public:
#if SOFT9_VECTOR_BYTES > 16
  explicit Shift32(int count = 0) : count_(hn::Set(du32, count)) {}
  [[nodiscard]] HWY_INLINE U32 left(U32 v) const { return v << count_; }
  [[nodiscard]] HWY_INLINE U32 right(U32 v) const { return v >> count_; }

 private:
  U32 count_;
#else
  explicit Shift32(int count = 0) : count_(count) {}
  [[nodiscard]] HWY_INLINE U32 left(U32 v) const { return hn::ShiftLeftSame(v, count_); }
  [[nodiscard]] HWY_INLINE U32 right(U32 v) const { return hn::ShiftRightSame(v, count_); }

 private:
  int count_;
#endif
};

// One integer channel of a pixel's word.
class Field {
 public:
  explicit Field(Channel channel = {})
      : largest_(hn::Set(du32, channel.largest())), shift_(channel.shift % 32) {}
  [[nodiscard]] HWY_INLINE U32 from(U32 word) const { return shift_.right(word) & largest_; }
  [[nodiscard]] HWY_INLINE U32 placed(U32 value) const { return shift_.left(value); }

 private:
  U32 largest_;
  Shift32 shift_;
};

// Pixels of 8 bytes have R and G in their first word, and B and A in their second.
constexpr size_t word_of(size_t bytes, size_t channel) { return bytes == 8 ? channel / 2 : 0; }

// The two 16-bit floats of each word.
HWY_INLINE Two<F32> halves_to_floats(U32 words) {
#if SOFT9_VECTOR_BYTES == 64
  return {F32{_mm512_cvtph_ps(_mm512_cvtepi32_epi16(words.raw))},
          F32{_mm512_cvtph_ps(_mm512_cvtepi32_epi16(hn::ShiftRight<16>(words).raw))}};
#elif SOFT9_VECTOR_BYTES == 32
  alignas(16) static constexpr uint8_t kLowsThenHighs[16] = {0, 1, 4, 5, 8,  9,  12, 13,
                                                             2, 3, 6, 7, 10, 11, 14, 15};
  const __m256i sorted = _mm256_permute4x64_epi64(
      hn::TableLookupBytes(hn::BitCast(du8, words), hn::LoadDup128(du8, kLowsThenHighs)).raw, 0xD8);
  return {F32{_mm256_cvtph_ps(_mm256_castsi256_si128(sorted))},
          F32{_mm256_cvtph_ps(_mm256_extracti128_si256(sorted, 1))}};
#else
  const auto widen = [](U32 top) SOFT9_LAMBDA {
    // In place in a float's fields, the value is 2^112 too small.
    const U32 magnitude = hn::ShiftRight<3>(top & hn::Set(du32, 0x7FFF0000));
    const U32 finite = hn::BitCast(du32, hn::BitCast(df32, magnitude) * hn::Set(df32, 0x1p112F));
    const I32 special = hn::VecFromMask(di32, hn::BitCast(di32, magnitude) > hn::Set(di32, 0x0F7FFFFF));
    return hn::BitCast(df32, finite | (hn::BitCast(du32, special) & hn::Set(du32, 0x7F800000)) |
                                 (top & hn::Set(du32, 0x80000000)));
  };
  return {widen(hn::ShiftLeft<16>(words)), widen(words)};
#endif
}

// Rounds to nearest even.
HWY_INLINE U32 floats_to_halves(F32 low, F32 high) {
#if SOFT9_VECTOR_BYTES == 64
  const auto halves = [](F32 v) SOFT9_LAMBDA {
    return U32{_mm512_cvtepu16_epi32(_mm512_cvtps_ph(v.raw, _MM_FROUND_TO_NEAREST_INT))};
  };
  return halves(low) | hn::ShiftLeft<16>(halves(high));
#elif SOFT9_VECTOR_BYTES == 32
  const __m128i lows = _mm256_cvtps_ph(low.raw, _MM_FROUND_TO_NEAREST_INT);
  const __m128i highs = _mm256_cvtps_ph(high.raw, _MM_FROUND_TO_NEAREST_INT);
  return U32{_mm256_set_m128i(_mm_unpackhi_epi16(lows, highs), _mm_unpacklo_epi16(lows, highs))};
#else
  const auto narrow = [](F32 value) SOFT9_LAMBDA {
    const U32 bits = hn::BitCast(du32, value);
    const U32 magnitude = bits & hn::Set(du32, 0x7FFFFFFF);
    const auto above = [&](int32_t limit) SOFT9_LAMBDA {
      return hn::RebindMask(du32, hn::BitCast(di32, magnitude) > hn::Set(di32, limit));
    };
    // Adding 0.5 leaves a denormal half in the float's lowest bits.
    const U32 denormal =
        hn::BitCast(du32, hn::BitCast(df32, magnitude) + hn::Set(df32, 0.5F)) & hn::Set(du32, 0x7FF);
    const U32 is_odd = hn::ShiftRight<13>(magnitude) & hn::Set(du32, 1);
    const U32 normal = hn::ShiftRight<13>(magnitude + is_odd - hn::Set(du32, (112 << 23) - 0xFFF));
    U32 half = hn::IfThenElse(above(0x387FFFFF), hn::Min(normal, hn::Set(du32, 0x7C00)), denormal);
    half = hn::IfThenElse(above(0x7F800000), hn::Set(du32, 0x7E00), half);
    return half | hn::ShiftRight<16>(bits & hn::Set(du32, 0x80000000));
  };
  return narrow(low) | hn::ShiftLeft<16>(narrow(high));
#endif
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
