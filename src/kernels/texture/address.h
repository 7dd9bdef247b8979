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
  if (mode == Addressing::Wrap) {
    u = greater(u - hn::Floor(u), hn::Zero(df32));  // never NaN
  } else if (mode == Addressing::Mirror) {
    u = hn::Abs(u - all(2) * hn::Floor(u * all(0.5F) + all(0.5F)));
  } else if (mode == Addressing::MirrorOnce) {
    u = hn::Abs(u);
  }
  // Moved by two texels, and limited, so that it is positive and finite.
  const F32 span = to_float(hn::ShiftLeft<8>(size));
  const I32 position = truncate(clamp_to(u * span + all(512.5F), span + all(1024))) - (ints(512) + (linear & ints(128)));
  const I32 first = hn::ShiftRight<8>(position), second = first + ints(1), last = size - ints(1);
  const I32 fraction = position & linear & ints(255);
  if (mode != Addressing::Wrap)
    return {hn::Min(hn::Max(first, ints(0)), last), hn::Min(hn::Max(second, ints(0)), last), fraction, first};
  return {hn::IfThenZeroElse(first > last, first + (hn::BroadcastSignBit(first) & size)), hn::IfThenZeroElse(second > last, second), fraction, first};
}

HWY_INLINE Mask32 is_outside(I32 texel, I32 size) { return hn::Or(texel < ints(0), texel > size - ints(1)); }

// Whether each second texel is either next to its first, or of no account.
HWY_INLINE bool are_neighbours(const Taps& taps) {
  return hn::AllTrue(di32, hn::Or(taps.second == taps.first + ints(1), taps.fraction == ints(0)));
}

// Fills SampleScratch::words with the texels at its offsets. Compressed, palette and shared formats become
// A8R8G8B8.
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
