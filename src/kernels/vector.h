// Vector types, and the operations that Highway 1.0 lacks. Kernels are compiled once for each instruction
// set, into the namespace SOFT9_ISA.
#pragma once

#include <hwy/base.h>

// The portable kernels need not be fast, and forcing their loops over lanes inline takes minutes to compile.
#ifdef HWY_COMPILE_ONLY_EMU128
#undef HWY_INLINE
#undef HWY_FLATTEN
#define HWY_INLINE inline
#define HWY_FLATTEN
#define SOFT9_LAMBDA
#else
#define SOFT9_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/rows.h"

#define SOFT9_WIDE (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3)
#define SOFT9_X86 (SOFT9_WIDE || HWY_TARGET == HWY_SSE4)

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

namespace hn = hwy::HWY_NAMESPACE;

// AVX-512 keeps to 256 bits too: the kernels wait on memory, and use its extra registers more than its width.
inline constexpr size_t kVector = SOFT9_WIDE ? 32 : 16;
inline constexpr size_t kLanes16 = kVector / 2;
inline constexpr size_t kLanes32 = kVector / 4;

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

template <class V>
HWY_INLINE void store(V v, uint8_t* to) {
  hn::StoreU(hn::BitCast(du8, v), du8, to);
}

HWY_INLINE void prefetch(const uint8_t* base, size_t offset) {
  // As an integer, since the address may lie outside the surface.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base) + offset));  // NOLINT
}

// Copies fewer than 128 bytes, without the cost of a call.
HWY_INLINE void copy_short(const uint8_t* from, uint8_t* to, size_t bytes) {
  bool done = false;
  unrolled<7>([&](auto step) SOFT9_LAMBDA {
    constexpr size_t kPiece = 64 >> step;
    if (done || bytes < kPiece) return;
    std::memcpy(to, from, kPiece);
    std::memcpy(to + bytes - kPiece, from + bytes - kPiece, kPiece);
    done = true;
  });
}

// `from`, of which `bytes` may be read; or a copy, if they are fewer than the buffer holds.
template <size_t kSize>
HWY_INLINE const uint8_t* readable(const uint8_t* from, size_t bytes, uint8_t (&buffer)[kSize]) {
  if (HWY_LIKELY(bytes >= kSize)) return from;
  std::memset(buffer, 0, kSize);
  copy_short(from, buffer, bytes);
  return buffer;
}

// Calls body(x, in, out) for every kStep items, of kIn bytes each in
// `src` and kOut bytes in `dst`. A last, partial step goes through buffers.
template <size_t kStep, size_t kIn, size_t kOut, class Body>
HWY_INLINE void for_each_step(const uint8_t* src, uint8_t* dst, size_t count, const Body& body) {
  static_assert(kStep * kIn <= 128 && kStep * kOut <= 128);
  size_t x = 0;
  for (; x + kStep <= count; x += kStep) body(x, src + x * kIn, dst + x * kOut);
  if (x == count) return;
  uint8_t in[kStep * kIn + 1] = {};
  uint8_t out[kStep * kOut + 1];
  const size_t rest = (count - x) % kStep;
  if constexpr (kIn > 0) copy_short(src + x * kIn, in, rest * kIn);
  body(x, in, out);
  if constexpr (kOut > 0) copy_short(out, dst + x * kOut, rest * kOut);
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
#if SOFT9_WIDE
  return I16{_mm256_maddubs_epi16(bytes.raw, factors.raw)};
#elif SOFT9_X86
  return I16{_mm_maddubs_epi16(bytes.raw, factors.raw)};
#else
  const U16 pairs = hn::BitCast(du16, bytes);
  const I16 low_factors = hn::ShiftRight<8>(hn::BitCast(di16, hn::ShiftLeft<8>(hn::BitCast(du16, factors))));
  return hn::BitCast(di16, pairs & hn::Set(du16, 0xFF)) * low_factors +
         hn::BitCast(di16, hn::ShiftRight<8>(pairs)) * hn::ShiftRight<8>(factors);
#endif
}

// Clamps to 0..255. Each 16-byte block of the result is that block of `a`, then that block of `b`.
HWY_INLINE U8 pack_blocks(I16 a, I16 b) {
#if SOFT9_WIDE
  return U8{_mm256_packus_epi16(a.raw, b.raw)};
#elif SOFT9_X86
  return U8{_mm_packus_epi16(a.raw, b.raw)};
#else
  const hn::Half<decltype(du8)> half;
  return hn::Combine(du8, hn::DemoteTo(half, b), hn::DemoteTo(half, a));
#endif
}

// The same with all of `a` first.
HWY_INLINE U8 pack_in_order(I16 a, I16 b) {
#if SOFT9_WIDE
  return U8{_mm256_permute4x64_epi64(pack_blocks(a, b).raw, 0xD8)};
#else
  return pack_blocks(a, b);
#endif
}

// Interleaving works within 16-byte blocks; this puts its two results in memory order.
template <class V>
HWY_INLINE Two<V> in_memory_order(V lower, V upper) {
#if SOFT9_WIDE
  const hn::DFromV<V> d;
  return {hn::ConcatLowerLower(d, upper, lower), hn::ConcatUpperUpper(d, upper, lower)};
#else
  return {lower, upper};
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

HWY_INLINE U8 load_windows(const uint8_t* src, const uint32_t* offsets) {
#if SOFT9_WIDE
  const hn::Half<decltype(du8)> half;
  return hn::Combine(du8, hn::LoadU(half, src + offsets[1]), hn::LoadU(half, src + offsets[0]));
#else
  return hn::LoadU(du8, src + offsets[0]);
#endif
}

inline constexpr size_t kBlocks = kVector / Shuffle::kBlock;

// One vector of a Shuffle's output, from `block` on. kWindows is the table's count, or 0 for any.
template <size_t kWindows>
HWY_INLINE U8 shuffled(const Shuffle& table, size_t block, const uint8_t* src) {
  const auto window = [&](size_t w) SOFT9_LAMBDA {
    return hn::TableLookupBytesOr0(
        load_windows(src, table.offsets + w * table.blocks + block),
        hn::LoadU(du8, table.picks + (w * table.blocks + block) * Shuffle::kBlock));
  };
  U8 result = window(0);
  for (size_t w = 1; w < (kWindows ? kWindows : table.windows); ++w) result = result | window(w);
  return result;
}

template <size_t kWindows, class T>
HWY_INLINE Two<U8> taps(const TapFilter<T>& filter, size_t block, const uint8_t* src) {
  Shuffle second = filter.first;
  second.picks = filter.second_picks;
  return {shuffled<kWindows>(filter.first, block, src), shuffled<kWindows>(second, block, src)};
}

template <class Body>
HWY_INLINE void with_windows(const Shuffle& table, const Body& body) {
  with_constant<1, 2, 0>(table.windows, body);
}

HWY_INLINE I16 lerp(I16 a, I16 b, I16 weight) { return a + hn::MulFixedPoint15(b - a, weight); }
HWY_INLINE F32 lerp(F32 a, F32 b, F32 weight) { return a + (b - a) * weight; }

// A NarrowRows, ready to be read a vector at a time.
class Blended {
 public:
  explicit Blended(const NarrowRows& rows)
      : weight_(hn::Set(di16, static_cast<int16_t>(rows.weight))), first_(rows.first), second_(rows.second) {}

  [[nodiscard]] HWY_INLINE I16 at(size_t x) const {
    return lerp(hn::LoadU(di16, first_ + x), hn::LoadU(di16, second_ + x), weight_);
  }

 private:
  I16 weight_;
  const int16_t* first_;
  const int16_t* second_;
};

HWY_INLINE F32 all(float value) { return hn::Set(df32, value); }
HWY_INLINE F32 at(const float* row, size_t x) { return hn::LoadU(df32, row + x); }

// Fills a working row with value(x).
template <class Value>
HWY_INLINE void generate(float* out, size_t count, const Value& value) {
  for (size_t x = 0; x < count; x += kLanes32) hn::StoreU(value(x), df32, out + x);
}

// Toward zero. The value must fit.
HWY_INLINE I32 truncate(F32 v) {
#if SOFT9_WIDE
  return I32{_mm256_cvttps_epi32(v.raw)};
#elif SOFT9_X86
  return I32{_mm_cvttps_epi32(v.raw)};
#else
  return hn::ConvertTo(di32, v);
#endif
}

HWY_INLINE F32 to_float(U32 small) { return hn::ConvertTo(df32, hn::BitCast(di32, small)); }

// Into 0..most; NaN becomes 0.
HWY_INLINE F32 clamp_to(F32 v, F32 most) {
#if SOFT9_X86
  return hn::Min(hn::Max(v, hn::Zero(df32)), most);  // maxps yields its second operand for NaN
#else
  return hn::Min(hn::IfThenElseZero(v > hn::Zero(df32), v), most);
#endif
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
