#pragma once

#include "kernels/vector.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// 32 of them. AVX2 has 16, and a 32-bit process only 8 of any width.
inline constexpr bool kHasManyRegisters = kVector == 64 && sizeof(void*) == 8;

// How much source a kernel may assume that one vector of a Shuffle picks from, least first.
enum class Reach {
  OneBlock,   // 16 bytes, for all its blocks
  Shared,     // one vector's worth, which also serves the next
  Adjoining,  // one vector's worth in one piece, for those of a table that are `adjoining`
  Single,
  Swapped,  // the same, for a table that swaps_quarters
  Double,
  Any,
};

inline Reach reach_of(const Shuffle& table) {
  if (kScalar) return Reach::Any;  // the scalar kernels are built for size
  if (table.swaps_quarters) return Reach::Swapped;
  if (table.passes == 1) return table.double_window ? Reach::Double : Reach::Single;
  return table.passes == 2 && kVector < 64 ? Reach::Double : Reach::Any;
}

#if SOFT9_VECTOR_BYTES < 64
inline constexpr ShuffleStyle kShuffleStyle = ShuffleStyle::Blocks;

class ShufflePass {
 public:
  HWY_INLINE ShufflePass(const Shuffle& table, size_t index)
      : picks_(hn::Load(du8, table.picks + index * kVector)) {
    unrolled<kBlocks>([&](auto block)
                          SOFT9_LAMBDA { offsets_[block] = table.offsets[index * kBlocks + block]; });
  }

  [[nodiscard]] HWY_INLINE U8 window(const uint8_t* row) const {
    return from_blocks([&](size_t block) SOFT9_LAMBDA { return hn::LoadU(dblock, row + offsets_[block]); });
  }
  [[nodiscard]] HWY_INLINE U8 first_block(const uint8_t* row) const {
    return hn::LoadDup128(du8, row + offsets_[0]);
  }
  [[nodiscard]] HWY_INLINE U8 adjoining_blocks(const uint8_t* row) const {
    return load(du8, row + offsets_[0]);
  }
  [[nodiscard]] HWY_INLINE U8 pick(U8 window) const { return hn::TableLookupBytesOr0(window, picks_); }

  template <bool kMayZero>
  [[nodiscard]] HWY_INLINE U8 from(const uint8_t* row, bool /*double_window*/) const {
    return pick(window(row));
  }

 private:
  U8 picks_;
  size_t offsets_[kBlocks];
};
#elif HWY_TARGET == HWY_AVX3
inline constexpr ShuffleStyle kShuffleStyle = ShuffleStyle::Words;

class ShufflePass {
 public:
  HWY_INLINE ShufflePass(const Shuffle& table, size_t index)
      : words_(hn::Load(du32, table.words + index * kLanes32)),
        picks_(hn::Load(du8, table.picks + index * kVector)),
        offset_(table.offsets[index]) {}

  template <bool kMayZero>
  [[nodiscard]] HWY_INLINE U8 from(const uint8_t* row, bool double_window) const {
    const U8 window = load(du8, row + offset_);
    const U8 blocks{double_window ? _mm512_permutex2var_epi32(window.raw, words_.raw,
                                                              load(du8, row + offset_ + kVector).raw)
                                  : _mm512_permutexvar_epi32(words_.raw, window.raw)};
    return hn::TableLookupBytesOr0(blocks, picks_);
  }

 private:
  U32 words_;
  U8 picks_;
  size_t offset_;
};
#else
inline constexpr ShuffleStyle kShuffleStyle = ShuffleStyle::Bytes;

class ShufflePass {
 public:
  HWY_INLINE ShufflePass(const Shuffle& table, size_t index)
      : picks_(hn::Load(du8, table.picks + index * kVector)), offset_(table.offsets[index]) {}

  [[nodiscard]] HWY_INLINE U8 window(const uint8_t* row) const { return load(du8, row + offset_); }
  [[nodiscard]] HWY_INLINE U8 pick(U8 window) const {
    return U8{_mm512_permutexvar_epi8(picks_.raw, window.raw)};
  }

  template <bool kMayZero>
  [[nodiscard]] HWY_INLINE U8 from(const uint8_t* row, bool double_window) const {
    const U8 picked =
        double_window ? U8{_mm512_permutex2var_epi8(window(row).raw, picks_.raw, window(row + kVector).raw)}
                      : pick(window(row));
    return kMayZero ? hn::IfThenZeroElse(hn::TestBit(picks_, hn::Set(du8, Shuffle::kZero)), picked) : picked;
  }

 private:
  U8 picks_;
  size_t offset_;
};
#endif

// Makes one vector of a Shuffle's output, from any row.
template <Reach kReach>
class Picker {
 public:
  HWY_INLINE Picker(const Shuffle& table, size_t vector)
      : first_(table, vector),
        second_(table, kTwoPasses ? table.vectors + vector : vector),
        table_(table),
        vector_(vector) {}

  HWY_INLINE U8 operator()(const uint8_t* row) const {
#if SOFT9_VECTOR_BYTES < 64
    if constexpr (kReach == Reach::OneBlock) return first_.pick(first_.first_block(row));
#endif
    if constexpr (kTwoPasses) return first_.from<true>(row, false) | second_.from<true>(row, false);
    if constexpr (kReach == Reach::Swapped) return for_interleaving(first_.from<false>(row, false));
    if constexpr (kReach != Reach::Any) return first_.from<false>(row, kReach == Reach::Double);
    U8 result = first_.from<true>(row, table_.double_window);
    for (size_t pass = 1; pass < table_.passes; ++pass)
      result =
          result | ShufflePass(table_, pass * table_.vectors + vector_).from<true>(row, table_.double_window);
    return kBlocks == 2 && table_.swaps_quarters ? for_interleaving(result) : result;
  }

  [[nodiscard]] HWY_INLINE const ShufflePass& pass() const { return first_; }

 private:
  static constexpr bool kTwoPasses = kReach == Reach::Double && kVector < 64;
  ShufflePass first_, second_;
  const Shuffle& table_;
  size_t vector_;
};

// Calls body with the table's reach as a constant.
template <bool kMaySwap = false, class Body>
HWY_INLINE void with_reach(Reach reach, const Body& body) {
  if constexpr (kMaySwap && kBlocks == 2) {
    if (reach == Reach::Swapped) return body(std::integral_constant<Reach, Reach::Swapped>());
  }
  if constexpr (!kScalar) {
    if (reach == Reach::Single) return body(std::integral_constant<Reach, Reach::Single>());
    if (reach == Reach::Double) return body(std::integral_constant<Reach, Reach::Double>());
  }
  body(std::integral_constant<Reach, Reach::Any>());
}

// The same for a table whose blocks may share their source.
template <bool kMaySwap = false, class Body>
HWY_INLINE void with_reach_of_blocks(const Shuffle& table, const Body& body) {
  if constexpr (kShuffleStyle == ShuffleStyle::Blocks && kBlocks > 1) {
    if (table.blocks_share) return body(std::integral_constant<Reach, Reach::OneBlock>());
  }
  with_reach<kMaySwap>(reach_of(table), body);
}

// The same for a kernel that takes two vectors at a time.
template <class Body>
HWY_INLINE void with_reach_of_pairs(const Shuffle& table, const Body& body) {
  if constexpr (kShuffleStyle != ShuffleStyle::Words && !kScalar) {
    if (table.pairs_share) return body(std::integral_constant<Reach, Reach::Shared>());
  }
  with_reach(reach_of(table), body);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
