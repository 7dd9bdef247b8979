// From a coordinate to texels. Every route finds them here, so that all pick the same ones.
#pragma once

#include "kernels/texture/sampler.h"
#include "kernels/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// The two texels that a coordinate lies between along one direction.
struct Taps {
  I32 first, second;  // both inside the texture
  I32 fraction;       // of the second, in 256ths
  I32 unbounded;      // the first, before it was brought inside
};

// Coordinates are rounded to 1/256 of a texel, as a GPU's are, so that float error cannot tip a centre or an
// edge. `linear` is all ones in the lanes that are filtered.
HWY_INLINE Taps address(Addressing mode, F32 u, I32 size, I32 linear) {
  // Positions are moved by two texels, so that they are positive when they are truncated.
  const F32 span = to_float(hn::ShiftLeft<8>(size));
  const auto taps_from = [&](F32 moved) SOFT9_LAMBDA -> Taps {
    const I32 position = truncate(moved) - (ints(512) + (linear & ints(128))),
              first = hn::ShiftRight<8>(position);
    return {first, first + ints(1), position & linear & ints(255), first};
  };
  const I32 last = size - ints(1);
  if (mode == Addressing::Wrap) {
    const Taps t = taps_from(greater(u - hn::Floor(u), hn::Zero(df32)) * span + all(512.5F));  // never NaN
    return {hn::IfThenElse(t.first < ints(0), last, hn::IfThenZeroElse(t.first > last, t.first)),
            hn::IfThenZeroElse(t.second > last, t.second), t.fraction, t.first};
  }
  if (HWY_UNLIKELY(mode == Addressing::Mirror))
    u = hn::Abs(u - all(2) * hn::Floor(u * all(0.5F) + all(0.5F)));
  if (HWY_UNLIKELY(mode == Addressing::MirrorOnce)) u = hn::Abs(u);
  const Taps t = taps_from(clamp_to(u * span + all(512.5F), span + all(1024)));
  return {hn::Min(hn::Max(t.first, ints(0)), last), hn::Min(hn::Max(t.second, ints(0)), last), t.fraction,
          t.first};
}

HWY_INLINE Mask32 is_outside(I32 texel, I32 size) {
  return hn::Or(hn::Lt(texel, ints(0)), hn::Gt(texel, size - ints(1)));
}

// Whether each second texel is either next to its first, or of no account.
HWY_INLINE bool are_neighbours(const Taps& taps) {
  return hn::AllTrue(di32, hn::Or(taps.second == taps.first + ints(1), taps.fraction == ints(0)));
}

HWY_INLINE I32 by_level(const std::array<uint32_t, kMostLevels>& table, I32 level) {
#if SOFT9_VECTOR_BYTES == 64
  return as_ints(hn::TableLookupLanes(hn::LoadU(du32, table.data()), hn::IndicesFromVec(du32, level)));
#elif SOFT9_VECTOR_BYTES == 32
  const auto lanes = hn::IndicesFromVec(du32, level & ints(7));
  const auto from = [&](size_t first) SOFT9_LAMBDA {
    return as_ints(hn::TableLookupLanes(hn::LoadU(du32, &table[first]), lanes));
  };
  return hn::IfThenElse(level > ints(7), from(8), from(0));
#else
  return as_ints(hn::GatherIndex(du32, table.data(), level));
#endif
}

// The texels at a left tap's offsets, and with `both` at its right one's. One load mostly brings the two.
// Where the right one has no weight it may be anything: but not a NaN.
HWY_INLINE Two<U32> load_neighbours(const uint8_t* texels, size_t bytes, const SampleScratch& scratch,
                                    size_t left, size_t at, bool both) {
  Two<U32> pair = load_twos(texels, &scratch.offsets[left][at]);
  if (bytes < 4) pair.second = hn::ShiftRightSame(pair.first, static_cast<int>(8 * bytes));
  if (both && HWY_UNLIKELY(!scratch.neighbours[at / kLanes32] || bytes == 3))
    pair.second = load_twos(texels, &scratch.offsets[left + 1][at]).first;
  return pair;
}

// For a sampler that is_of_bytes: fills SampleScratch::channels, in the order that the format has them.
struct ByteProbe {
  const float *u, *v;
  size_t lanes;
  bool by_level = false;         // each lane has its level and its filter in the scratch
  bool is_second_level = false;  // to be blended with the first
};
void sample_bytes(const Sampler& sampler, SampleScratch& scratch, const ByteProbe& probe);
void bytes_to_floats(const Sampler& sampler, const SampleScratch& scratch, const std::array<float*, 4>& out,
                     size_t lanes);

// Fills SampleScratch::words with the texels at its offsets.
void fetch_texels(const Sampler& sampler, SampleScratch& scratch, size_t taps, size_t lanes);

// Adds them up by their weights. A null channel is not wanted.
struct Filtering {
  std::array<float*, 4> out;
  const float* reference;  // for a depth texture that compares
  size_t taps, lanes;
  bool adds;  // to what is there
  bool has_border;
};
void filter_texels(const Sampler& sampler, const SampleScratch& scratch, const Filtering& filtering);

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
