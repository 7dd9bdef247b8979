// From a coordinate to texels. Every route finds them here, so that all pick the same ones.
#pragma once

#include "kernels/texture/scratch.h"
#include "kernels/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// Coordinates are rounded to 1/256 of a texel, as a GPU's are, so that float error cannot tip a centre or an
// edge. They are moved by this much, so that they are positive when they are truncated.
inline constexpr int kTwoTexels = 512;

HWY_INLINE I32 moved_position(Addressing mode, F32 u, I32 span) {
  const F32 whole = to_float(span), moved = all(kTwoTexels + 0.5F);
  if (mode == Addressing::Wrap)
    return truncate(greater(u - hn::Floor(u), hn::Zero(df32)) * whole + moved);  // never NaN
  if (HWY_UNLIKELY(mode == Addressing::Mirror))
    u = hn::Abs(u - all(2) * hn::Floor(u * all(0.5F) + all(0.5F)));
  if (HWY_UNLIKELY(mode == Addressing::MirrorOnce)) u = hn::Abs(u);
  return truncate(clamp_to(u * whole + moved, whole + all(2 * kTwoTexels)));
}

// The first of two texels times 256, plus the second's weight; which wraps round, whatever the mode, since it
// has no weight where it should not. `linear` is all ones in the lanes that are filtered.
HWY_INLINE I32 position_inside(Addressing mode, F32 u, I32 size, I32 linear) {
  const I32 span = hn::ShiftLeft<8>(size);
  const I32 moved = moved_position(mode, u, span) - ints(kTwoTexels);
  if (mode != Addressing::Wrap)
    return hn::Min(hn::Max(moved - (linear & ints(128)), ints(0)), span - ints(256));
  const U32 under_twice = as_words(moved + (linear & (span - ints(128))));
  return as_ints(hn::Min(under_twice, under_twice - as_words(span)));
}

// The two texels that a coordinate lies between along one direction.
struct Taps {
  I32 first, second;  // both inside the texture
  I32 fraction;       // of the second, in 256ths
  I32 unbounded;      // the first, before it was brought inside
};

HWY_INLINE Taps address(Addressing mode, F32 u, I32 size, I32 linear) {
  const I32 position =
      moved_position(mode, u, hn::ShiftLeft<8>(size)) - (ints(kTwoTexels) + (linear & ints(128)));
  const I32 first = hn::ShiftRight<8>(position), second = first + ints(1), last = size - ints(1);
  const I32 fraction = position & linear & ints(255);
  if (mode == Addressing::Wrap)
    return {hn::IfThenElse(first < ints(0), last, hn::IfThenZeroElse(first > last, first)),
            hn::IfThenZeroElse(second > last, second), fraction, first};
  return {hn::Min(hn::Max(first, ints(0)), last), hn::Min(hn::Max(second, ints(0)), last), fraction, first};
}

HWY_INLINE Mask32 is_outside(I32 texel, I32 size) {
  return hn::Or(hn::Lt(texel, ints(0)), hn::Gt(texel, size - ints(1)));
}

// Whether each second texel is either next to its first, or of no account.
HWY_INLINE bool are_neighbours(const Taps& taps) {
  return hn::AllTrue(di32, hn::Or(taps.second == taps.first + ints(1), taps.fraction == ints(0)));
}

HWY_INLINE U32 by_level(const std::array<uint32_t, kMostLevels>& table, I32 level) {
#if SOFT9_VECTOR_BYTES == 64
  return hn::TableLookupLanes(hn::LoadU(du32, table.data()), hn::IndicesFromVec(du32, level));
#elif SOFT9_VECTOR_BYTES == 32
  const auto from = [&](size_t first) SOFT9_LAMBDA {
    return _mm256_permutevar8x32_ps(as_floats(hn::LoadU(du32, &table[first])).raw, level.raw);
  };
  return as_words(F32{_mm256_blendv_ps(from(0), from(8), as_floats(hn::ShiftLeft<28>(level)).raw)});
#else
  return hn::GatherIndex(du32, table.data(), level);
#endif
}

HWY_INLINE I32 side_at_level(int32_t side, I32 level) {
  return hn::Max(as_ints(words(side) >> as_words(level)), ints(1));
}

// Finds a texel, or its block and its place in that.
class TexelLayout {
 public:
  HWY_INLINE explicit TexelLayout(const Format& format)
      : block_width_(format.block.width / 2),
        block_height_(format.block.height / 2),
        bytes_(words(format.bytes)) {}

  [[nodiscard]] HWY_INLINE U32 row_offset(I32 row, U32 pitch) const {
    return block_height_.right(as_words(row)) * pitch;
  }
  [[nodiscard]] HWY_INLINE U32 column_offset(I32 column) const {
    return block_width_.right(as_words(column)) * bytes_;
  }
  static HWY_INLINE U32 place(I32 column, I32 row) {
    return as_words(hn::ShiftLeft<2>(row & ints(3)) | (column & ints(3)));
  }

 private:
  Shift32 block_width_, block_height_;
  U32 bytes_;
};

// The texels at a left tap's offsets, and with `both` at its right one's. One load mostly brings the two.
// Where the right one has no weight it may be anything: but not a NaN.
HWY_INLINE Two<U32> load_neighbours(const uint8_t* texels, size_t bytes, const TexelFetch& fetch, size_t left,
                                    size_t at, bool both) {
  Two<U32> pair = load_twos(texels, &fetch.offsets[left][at]);
  if (bytes < 4) pair.second = hn::ShiftRightSame(pair.first, static_cast<int>(8 * bytes));
  if (both && HWY_UNLIKELY(!fetch.neighbours[at / kLanes32] || bytes == 3))
    pair.second = load_twos(texels, &fetch.offsets[left + 1][at]).first;
  return pair;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
