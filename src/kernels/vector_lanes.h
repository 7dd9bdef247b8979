// Operations that the drawing kernels share. A block of four lanes is a quad of pixels.
#pragma once

#include <cfloat>

#include "format/depth.h"
#include "kernels/vector_pixels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

using Mask32 = hn::Mask<decltype(di32)>;
inline constexpr uint32_t kAllLanes = (1U << kLanes32) - 1;

HWY_INLINE I32 ints(int32_t value) { return hn::Set(di32, value); }
HWY_INLINE U32 words(uint32_t value) { return hn::Set(du32, value); }

template <class V>
HWY_INLINE F32 as_floats(V v) {
  return hn::BitCast(df32, v);
}
template <class V>
HWY_INLINE I32 as_ints(V v) {
  return hn::BitCast(di32, v);
}
template <class V>
HWY_INLINE U32 as_words(V v) {
  return hn::BitCast(du32, v);
}

// From and to an aligned array of lanes.
template <class T>
HWY_INLINE auto get(const T* lanes, size_t at) {
  return hn::Load(hn::FixedTag<T, kLanes32>(), lanes + at);
}
template <class T, class V>
HWY_INLINE void put(V v, T* lanes, size_t at) {
  hn::Store(v, hn::FixedTag<T, kLanes32>(), lanes + at);
}

template <class M>
HWY_INLINE uint32_t bits_of(M mask) {
#if SOFT9_VECTOR_BYTES == 64
  return mask.raw;
#else
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(di32, hn::RebindMask(di32, mask), bytes);
  return bytes[0];
#endif
}

HWY_INLINE Mask32 mask_of(uint32_t bits) {
#if SOFT9_VECTOR_BYTES == 64
  return Mask32{static_cast<__mmask16>(bits)};
#else
  alignas(32) static constexpr int32_t kEach[] = {1, 2, 4, 8, 16, 32, 64, 128};
  return hn::TestBit(ints(static_cast<int32_t>(bits)), hn::Load(di32, kEach));
#endif
}

// The second operand if either is NaN, on every processor.
HWY_INLINE F32 lesser(F32 a, F32 b) {
#ifdef SOFT9_X86
  return hn::Min(a, b);
#else
  return hn::IfThenElse(a < b, a, b);
#endif
}
HWY_INLINE F32 greater(F32 a, F32 b) {
#ifdef SOFT9_X86
  return hn::Max(a, b);
#else
  return hn::IfThenElse(a > b, a, b);
#endif
}

HWY_INLINE F32 to_float(I32 v) { return hn::ConvertTo(df32, v); }

// Each lane's column and row within its quad.
HWY_INLINE I32 quad_column() { return hn::Iota(di32, 0) & ints(1); }
HWY_INLINE I32 quad_row() { return hn::ShiftRight<1>(hn::Iota(di32, 0)) & ints(1); }

// A block from each address(block).
template <class Address>
HWY_INLINE F32 load_blocks(const Address& address) {
  return as_floats(from_blocks([&](size_t block) SOFT9_LAMBDA {
    return hn::LoadU(dblock, reinterpret_cast<const uint8_t*>(address(block)));
  }));
}

// Calls visit(number, bytes) for each block.
template <class D = decltype(du8), class Visit>
HWY_INLINE void for_each_block(hn::Vec<D> v, const Visit& visit, size_t first = 0) {
  constexpr size_t kHalf = hn::MaxLanes(D()) / 32;
  if constexpr (kHalf == 0) {
    visit(first, v);
  } else {
    for_each_block<hn::Half<D>>(hn::LowerHalf(hn::Half<D>(), v), visit, first);
    for_each_block<hn::Half<D>>(hn::UpperHalf(hn::Half<D>(), v), visit, first + kHalf);
  }
}

// The same for two vectors.
template <class D = decltype(du8), class Visit>
HWY_INLINE void for_each_block(hn::Vec<D> a, hn::Vec<D> b, const Visit& visit, size_t first = 0) {
  constexpr size_t kHalf = hn::MaxLanes(D()) / 32;
  if constexpr (kHalf == 0) {
    visit(first, a, b);
  } else {
    const hn::Half<D> half;
    for_each_block<hn::Half<D>>(hn::LowerHalf(half, a), hn::LowerHalf(half, b), visit, first);
    for_each_block<hn::Half<D>>(hn::UpperHalf(half, a), hn::UpperHalf(half, b), visit, first + kHalf);
  }
}

// The even and the odd lanes of each block of a, then of b's.
HWY_INLINE Two<U32> unzip_blocks(F32 a, F32 b) {
#ifdef SOFT9_X86
  return {as_words(F32{SOFT9_X86(shuffle_ps)(a.raw, b.raw, 0x88)}),
          as_words(F32{SOFT9_X86(shuffle_ps)(a.raw, b.raw, 0xDD)})};
#else
  return unzip(as_words(a), as_words(b));
#endif
}

struct Four {
  F32 at[4];
};

// Within each block.
HWY_INLINE Four transposed(const Four& in) {
  const auto& [a, b, c, d] = in.at;
  const F32 ac_low = hn::InterleaveLower(df32, a, c), ac_high = hn::InterleaveUpper(df32, a, c);
  const F32 bd_low = hn::InterleaveLower(df32, b, d), bd_high = hn::InterleaveUpper(df32, b, d);
  return {hn::InterleaveLower(df32, ac_low, bd_low), hn::InterleaveUpper(df32, ac_low, bd_low),
          hn::InterleaveLower(df32, ac_high, bd_high), hn::InterleaveUpper(df32, ac_high, bd_high)};
}

// The four words at each address(lane).
template <class Address>
HWY_INLINE Four load_fours(const Address& address) {
  Four rows;
  unrolled<4>([&](auto k) SOFT9_LAMBDA {
    rows.at[k] = load_blocks([&](size_t block) SOFT9_LAMBDA { return address(4 * block + k); });
  });
  return transposed(rows);
}

// Of word(lane).
template <class Word>
HWY_INLINE U32 from_lanes(const Word& word) {
  return as_words(from_blocks([&](size_t block) SOFT9_LAMBDA {
#ifdef SOFT9_X86
    const auto at = [&](size_t k) SOFT9_LAMBDA { return static_cast<int>(word(4 * block + k)); };
    return hn::Vec<decltype(dblock)>{_mm_setr_epi32(at(0), at(1), at(2), at(3))};
#else
    const uint32_t four[] = {word(4 * block), word(4 * block + 1), word(4 * block + 2), word(4 * block + 3)};
    return hn::LoadU(dblock, reinterpret_cast<const uint8_t*>(four));
#endif
  }));
}

// The two words at each offset. Gather instructions are no faster, and on some processors many times slower.
HWY_INLINE Two<U32> load_twos(const uint8_t* base, const uint32_t* offsets) {
  const auto pairs = [&](size_t first) SOFT9_LAMBDA {
#if SOFT9_VECTOR_BYTES == 32
    // Broadcasts and blends leave the few ports that can shuffle free.
    const auto everywhere = [&](size_t lane) SOFT9_LAMBDA {
      return _mm256_broadcastq_epi64(_mm_loadu_si64(base + offsets[first + lane]));
    };
    return as_floats(U32{_mm256_blend_epi32(_mm256_blend_epi32(everywhere(0), everywhere(1), 0x0C),
                                            _mm256_blend_epi32(everywhere(4), everywhere(5), 0xC0), 0xF0)});
#else
    return as_floats(from_blocks([&](size_t block) SOFT9_LAMBDA {
      const uint8_t* const low = base + offsets[4 * block + first];
      const uint8_t* const high = base + offsets[4 * block + first + 1];
#ifdef SOFT9_X86
      const __m128 half = _mm_castsi128_ps(hn::LoadU(hn::Half<decltype(dblock)>(), low).raw);
      return hn::Vec<decltype(dblock)>{
          _mm_castps_si128(_mm_loadh_pi(half, reinterpret_cast<const __m64*>(high)))};
#else
      return hn::Combine(dblock, hn::LoadU(hn::Half<decltype(dblock)>(), high),
                         hn::LoadU(hn::Half<decltype(dblock)>(), low));
#endif
    }));
#endif
  };
  return unzip_blocks(pairs(0), pairs(2));
}

// Of depths as they are tested. What is too large to truncate becomes a large unsigned number.
HWY_INLINE F32 scaled_depths(const DepthScale& scale, F32 z) {
  return z * all(scale.factor) + all(scale.rounding);
}
HWY_INLINE I32 depth_codes(F32 scaled, U32 largest, bool is_float) {
  const F32 positive = greater(scaled, hn::Zero(df32));
  return as_ints(hn::Min(is_float ? as_words(positive) : as_words(truncate(positive)), largest));
}

// Each 32-bit lane is the sum of its two signed halves, each times its factor.
HWY_INLINE I32 multiply_halves(I32 halves, I32 factors) {
#ifdef SOFT9_X86
  return I32{SOFT9_X86(madd_epi16)(halves.raw, factors.raw)};
#else
  const auto low = [](I32 v)
                       SOFT9_LAMBDA { return hn::ShiftRight<16>(as_ints(hn::ShiftLeft<16>(as_words(v)))); };
  return low(halves) * low(factors) + hn::ShiftRight<16>(halves) * hn::ShiftRight<16>(factors);
#endif
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
