// Vector types, and the operations that Highway 1.0 lacks. Kernels are compiled once for each instruction
// set, into the namespace SOFT9_ISA.
#pragma once

#include <hwy/base.h>

// The scalar kernels need not be fast, and forcing their loops over lanes inline takes minutes to compile.
#ifdef HWY_COMPILE_ONLY_EMU128
#undef HWY_INLINE
#undef HWY_FLATTEN
#define HWY_INLINE inline
#define HWY_FLATTEN
#define SOFT9_LAMBDA
#else
#define SOFT9_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

// For a kernel whose steps are long chains. On x86, GCC would leave each chain's instructions together, where
// they wait for one another.
#if defined(__clang__) || defined(HWY_COMPILE_ONLY_EMU128)
#define SOFT9_SCHEDULED HWY_NOINLINE
#else
#define SOFT9_SCHEDULED HWY_NOINLINE __attribute__((optimize("schedule-insns", "sched-pressure")))
#endif

// Highway's AVX-512 code needs this intrinsic, which 32-bit compilers lack.
#ifdef __i386__
constexpr uint64_t _bzhi_u64(uint64_t bits, uint64_t count) {
  return count < 64 ? bits & ((uint64_t{1} << count) - 1) : bits;
}
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cassert>
#include <cstring>
#include <utility>

#include "kernels/rows.h"

// SOFT9_X86(name) is the intrinsic for a whole vector.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
#define SOFT9_VECTOR_BYTES 64
#define SOFT9_X86(name) _mm512_##name
#elif HWY_TARGET == HWY_AVX2
#define SOFT9_VECTOR_BYTES 32
#define SOFT9_X86(name) _mm256_##name
#elif HWY_TARGET == HWY_SSE4
#define SOFT9_VECTOR_BYTES 16
#define SOFT9_X86(name) _mm_##name
#else
#define SOFT9_VECTOR_BYTES 16
#endif

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

namespace hn = hwy::HWY_NAMESPACE;

#ifdef HWY_COMPILE_ONLY_EMU128
inline constexpr bool kScalar = true;
#else
inline constexpr bool kScalar = false;
#endif

inline constexpr size_t kVector = SOFT9_VECTOR_BYTES;
inline constexpr size_t kBlocks = kVector / 16;  // most byte shuffles stay within one
inline constexpr size_t kLanes16 = kVector / 2;
inline constexpr size_t kLanes32 = kVector / 4;

inline constexpr hn::FixedTag<uint8_t, 16> dblock;
inline constexpr hn::FixedTag<uint8_t, kVector> du8;
inline constexpr hn::FixedTag<int16_t, kLanes16> di16;
inline constexpr hn::FixedTag<uint16_t, kLanes16> du16;
inline constexpr hn::FixedTag<int32_t, kLanes32> di32;
inline constexpr hn::FixedTag<uint32_t, kLanes32> du32;
inline constexpr hn::FixedTag<float, kLanes32> df32;
using U8 = hn::Vec<decltype(du8)>;
using I16 = hn::Vec<decltype(di16)>;
using U16 = hn::Vec<decltype(du16)>;
using I32 = hn::Vec<decltype(di32)>;
using U32 = hn::Vec<decltype(du32)>;
using F32 = hn::Vec<decltype(df32)>;

#ifdef HWY_COMPILE_ONLY_EMU128
// In Highway 1.2, its own portable division by zero gives 0.
inline F32 operator/(F32 a, F32 b) {
  for (size_t i = 0; i < kLanes32; ++i) a.raw[i] /= b.raw[i];
  return a;
}
#endif

template <class V>
struct Two {
  V first, second;
};

// Calls body(0), ..., body(kCount - 1), each with its index as a constant.
template <size_t kCount, class Body>
HWY_INLINE void unrolled(const Body& body) {
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) SOFT9_LAMBDA {
    (body(std::integral_constant<size_t, kIndex>{}), ...);
  }
  (std::make_index_sequence<kCount>{});
}

// An array of make(0), make(1) and so on.
template <size_t kCount, class Make>
HWY_INLINE auto array_of(const Make& make) {
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) SOFT9_LAMBDA {
    return std::array<decltype(make(0)), kCount>{make(kIndex)...};
  }
  (std::make_index_sequence<kCount>{});
}

// Calls body with `value` as a constant, which is the last candidate if it is none of the others.
template <size_t kFirst, size_t... kRest, class Body>
HWY_INLINE void with_constant(size_t value, const Body& body) {
  if constexpr (sizeof...(kRest) > 0) {
    if (value != kFirst) return with_constant<kRest...>(value, body);
  }
  body(std::integral_constant<size_t, kFirst>{});
}

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const uint8_t* from) {
  return hn::BitCast(d, hn::LoadU(du8, from));
}

// Has a value made here, once. With 8 registers GCC would load it again for each use, or put off its sum
// until it no longer had room for the terms.
template <class V>
HWY_INLINE V settled(V vector) {
#if defined(__i386__) && defined(SOFT9_X86)
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

template <class V>
HWY_INLINE void store(V v, uint8_t* to) {
  hn::StoreU(hn::BitCast(du8, v), du8, to);
}

template <class V>
HWY_INLINE U8 as_bytes(V v) {
  return hn::BitCast(du8, v);
}

HWY_INLINE void prefetch(const uint8_t* base, size_t offset) {
  // As an integer, since the address may lie outside the surface.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base) + offset));  // NOLINT
}

// Copies a few vectors at most, without the cost of a call.
HWY_INLINE void copy_short(const uint8_t* from, uint8_t* to, size_t bytes) {
  for (; bytes >= kVector; bytes -= kVector, from += kVector, to += kVector) store(load(du8, from), to);
#if SOFT9_VECTOR_BYTES == 64
  const __mmask64 mask = (uint64_t{1} << bytes) - 1;
  _mm512_mask_storeu_epi8(to, mask, _mm512_maskz_loadu_epi8(mask, from));
#else
  bool done = false;
  unrolled<kBlocks + 3>([&](auto step) SOFT9_LAMBDA {
    constexpr size_t kPiece = kVector / 2 >> step;
    if (done || bytes < kPiece) return;
    std::memcpy(to, from, kPiece);
    std::memcpy(to + bytes - kPiece, from + bytes - kPiece, kPiece);
    done = true;
  });
#endif
}

// `from`; or a copy, if the buffer holds more than there is before `end`. A load from a copy stalls, so `end`
// should be that of the last row.
template <size_t kSize>
HWY_INLINE const uint8_t* readable(const uint8_t* from, const uint8_t* end, uint8_t (&buffer)[kSize]) {
  assert(from <= end);
  const auto bytes = static_cast<size_t>(end - from);
  if (HWY_LIKELY(bytes >= kSize)) return from;
  std::memset(buffer, 0, kSize);
  copy_short(from, buffer, bytes);
  return buffer;
}

// Calls body(x, in, out) for every kStep items, of kIn bytes each in
// `src` and kOut bytes in `dst`. A last, partial step goes through buffers.
template <size_t kStep, size_t kIn, size_t kOut, class Body>
HWY_INLINE void for_each_step(const uint8_t* src, uint8_t* dst, size_t count, const Body& body) {
  uint8_t last_in[kStep * kIn + 1];
  uint8_t last_out[kStep * kOut + 1];
  const size_t rest = count % kStep, whole = count - rest;
  const uint8_t* in = src;
  uint8_t* out = dst;
  // This goes round a second time for the partial step, so that `body` is inlined only once.
  for (size_t x = 0, end = whole;; end = count, in = last_in, out = last_out) {
    for (; x < end; x += kStep, in += kStep * kIn, out += kStep * kOut) body(x, in, out);
    if (x >= count) break;
    std::memset(last_in, 0, sizeof last_in);
    if constexpr (kIn > 0) copy_short(in, last_in, rest * kIn);
  }
  if constexpr (kOut > 0) {
    if (rest) copy_short(last_out, dst + whole * kOut, rest * kOut);
  }
}

// The same with only a destination: body(x, out). Asks for the memory `ahead` bytes further on.
template <size_t kStep, size_t kOut, class Body>
HWY_INLINE void write_steps(uint8_t* dst, size_t count, size_t ahead, const Body& body) {
  for_each_step<kStep, 0, kOut>(
      nullptr, dst, count, [&](size_t x, const uint8_t*, uint8_t* out) SOFT9_LAMBDA {
        unrolled<(kStep * kOut + 63) / 64>([&](auto line) SOFT9_LAMBDA { prefetch(out, ahead + line * 64); });
        body(x, out);
      });
}

// Each 16-bit lane is the sum of its two bytes, each times its signed factor. The sum must fit.
HWY_INLINE I16 multiply_pairs(U8 bytes, I16 factors) {
#ifdef SOFT9_X86
  return I16{SOFT9_X86(maddubs_epi16)(bytes.raw, factors.raw)};
#else
  const U16 pairs = hn::BitCast(du16, bytes);
  const I16 low_factors = hn::ShiftRight<8>(hn::BitCast(di16, hn::ShiftLeft<8>(hn::BitCast(du16, factors))));
  return hn::BitCast(di16, pairs & hn::Set(du16, 0xFF)) * low_factors +
         hn::BitCast(di16, hn::ShiftRight<8>(pairs)) * hn::ShiftRight<8>(factors);
#endif
}

// Clamps to 0..255. Each 16-byte block of the result is that block of `a`, then that block of `b`.
HWY_INLINE U8 pack_blocks(I16 a, I16 b) {
#ifdef SOFT9_X86
  return U8{SOFT9_X86(packus_epi16)(a.raw, b.raw)};
#else
  const hn::Half<decltype(du8)> half;
  return hn::Combine(du8, hn::DemoteTo(half, b), hn::DemoteTo(half, a));
#endif
}

// The same into -128..127.
HWY_INLINE U8 pack_signed_blocks(I16 a, I16 b) {
#ifdef SOFT9_X86
  return U8{SOFT9_X86(packs_epi16)(a.raw, b.raw)};
#else
  return pack_blocks(a + hn::Set(di16, 128), b + hn::Set(di16, 128)) ^ hn::Set(du8, 0x80);
#endif
}

// pack_blocks() with all of `a` first.
HWY_INLINE U8 pack_in_order(I16 a, I16 b) {
#if SOFT9_VECTOR_BYTES == 64
  return U8{_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), pack_blocks(a, b).raw)};
#elif SOFT9_VECTOR_BYTES == 32
  return U8{_mm256_permute4x64_epi64(pack_blocks(a, b).raw, 0xD8)};
#else
  return pack_blocks(a, b);
#endif
}

// Interleaving works within 16-byte blocks; this puts its two results in memory order.
template <class V>
HWY_INLINE Two<V> in_memory_order(V lower, V upper) {
#if SOFT9_VECTOR_BYTES == 64
  return {V{_mm512_permutex2var_epi64(lower.raw, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), upper.raw)},
          V{_mm512_permutex2var_epi64(lower.raw, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), upper.raw)}};
#elif SOFT9_VECTOR_BYTES == 32
  const hn::DFromV<V> d;
  return {hn::ConcatLowerLower(d, upper, lower), hn::ConcatUpperUpper(d, upper, lower)};
#else
  return {lower, upper};
#endif
}

// Each block of the result has that half of that block of `first`, and then of `second`.
template <class D, class V>
HWY_INLINE hn::Vec<D> lower_halves(D d, V first, V second) {
  const hn::Repartition<uint64_t, D> halves;
  return hn::BitCast(d, hn::InterleaveLower(halves, hn::BitCast(halves, first), hn::BitCast(halves, second)));
}
template <class D, class V>
HWY_INLINE hn::Vec<D> upper_halves(D d, V first, V second) {
  const hn::Repartition<uint64_t, D> halves;
  return hn::BitCast(d, hn::InterleaveUpper(halves, hn::BitCast(halves, first), hn::BitCast(halves, second)));
}

// The 32-bit pixels of the first four lanes of each block, and of the others.
HWY_INLINE Two<U8> interleave_words(I16 low, I16 high) {
  return {as_bytes(hn::InterleaveLower(di16, low, high)), as_bytes(hn::InterleaveUpper(di16, low, high))};
}

// The same from codes of at most 255, with an alpha of 255.
HWY_INLINE Two<U8> opaque_pixels(I16 low, I16 middle, I16 high) {
  return interleave_words(low | hn::ShiftLeft<8>(middle), high | hn::Set(di16, -256));
}

// 32-bit word i of the result is word kSource(i).
template <uint32_t (*kSource)(uint32_t), class V>
HWY_INLINE U8 permuted(V words) {
  if constexpr (kBlocks == 1) return as_bytes(words);
  static constexpr auto kSources = [] {
    std::array<uint32_t, kLanes32> sources{};
    for (uint32_t i = 0; i < kLanes32; ++i) sources[i] = kSource(i);
    return sources;
  }();
#if SOFT9_VECTOR_BYTES == 32
  // This is quicker, and needs no register of indices.
  if constexpr (kSources == std::array<uint32_t, kLanes32>{0, 1, 4, 5, 2, 3, 6, 7})
    return U8{_mm256_permute4x64_epi64(words.raw, 0xD8)};
#endif
  return as_bytes(hn::TableLookupLanes(hn::BitCast(du32, words), hn::SetTableIndices(du32, kSources.data())));
}

constexpr uint32_t from_either_half(uint32_t word) {
  return (word / 2 % 2 * kBlocks + word / 4) * 2 + word % 2;
}

// Moves 16-bit lanes to where interleave_words() will leave them in order.
template <class V>
HWY_INLINE U8 for_interleaving(V lanes) {
  return permuted<from_either_half>(lanes);
}

// The same from memory. On a Zen 3 a permute costs as much as four blends.
HWY_INLINE U8 load_for_interleaving(const uint8_t* from) {
#if SOFT9_VECTOR_BYTES == 32
  return U8{_mm256_blend_epi32(load(du8, from).raw, hn::LoadDup128(du8, from + 8).raw, 0x3C)};
#else
  return for_interleaving(load(du8, from));
#endif
}

// a0 b0 a1 b1 ...
template <class V>
HWY_INLINE Two<V> zip(V a, V b) {
  const hn::DFromV<V> d;
  return in_memory_order(hn::InterleaveLower(d, a, b), hn::InterleaveUpper(d, a, b));
}

// The even and the odd lanes of a, then b.
template <class V>
HWY_INLINE Two<V> unzip(V a, V b) {
  const hn::DFromV<V> d;
  return {hn::ConcatEven(d, b, a), hn::ConcatOdd(d, b, a)};
}

template <class V>
HWY_INLINE void store(Two<V> both, uint8_t* to) {
  store(both.first, to);
  store(both.second, to + kVector);
}

// Puts block(0), block(1) and so on side by side.
template <class D = decltype(du8), class Block>
HWY_INLINE hn::Vec<D> from_blocks(const Block& block, size_t first = 0) {
  constexpr size_t kHalf = hn::MaxLanes(D()) / 32;
  if constexpr (kHalf == 0) {
    return block(first);
  } else {
    return hn::Combine(D(), from_blocks<hn::Half<D>>(block, first + kHalf),
                       from_blocks<hn::Half<D>>(block, first));
  }
}

HWY_INLINE I16 lerp(I16 a, I16 b, I16 weight) { return a + hn::MulFixedPoint15(b - a, weight); }
HWY_INLINE F32 lerp(F32 a, F32 b, F32 weight) { return a + (b - a) * weight; }

// b - a may overflow, but half of it cannot; equal taps still give exactly their value.
HWY_INLINE F32 lerp_any_magnitude(F32 a, F32 b, F32 weight) {
  const F32 half_weight = weight * hn::Set(df32, 0.5F);
  const F32 half_step = b * half_weight - a * half_weight;
  return a + half_step + half_step;
}

HWY_INLINE F32 all(float value) { return hn::Set(df32, value); }
HWY_INLINE F32 at(const float* row, size_t x) { return hn::LoadU(df32, row + x); }

// Fills a working row with value(x).
template <class Value>
HWY_INLINE void generate(float* out, size_t count, const Value& value) {
  for (size_t x = 0; x < count; x += kLanes32) hn::StoreU(value(x), df32, out + x);
}

// Toward zero. The value must fit.
HWY_INLINE I32 truncate(F32 v) {
#ifdef SOFT9_X86
  return I32{SOFT9_X86(cvttps_epi32)(v.raw)};
#else
  return hn::ConvertTo(di32, v);
#endif
}

HWY_INLINE F32 to_float(U32 small) { return hn::ConvertTo(df32, hn::BitCast(di32, small)); }

// Into 0..most; NaN becomes 0.
HWY_INLINE F32 clamp_to(F32 v, F32 most) {
#ifdef SOFT9_X86
  return hn::Min(hn::Max(v, hn::Zero(df32)), most);  // maxps yields its second operand for NaN
#else
  return hn::Min(hn::IfThenElseZero(v > hn::Zero(df32), v), most);
#endif
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
