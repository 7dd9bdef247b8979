// The stages of the narrow path.
#pragma once

#include "kernels/output/fragments.h"
#include "kernels/vector_channels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

HWY_INLINE Channels16 colour_at(const StripColours& strip, size_t vector) {
  return {hn::BitCast(di16, get(strip.data(), 2 * vector * kLanes32)),
          hn::BitCast(di16, get(strip.data(), (2 * vector + 1) * kLanes32))};
}
HWY_INLINE void put_colour(const Channels16& colour, StripColours& strip, size_t vector) {
  put(as_words(colour.first), strip.data(), 2 * vector * kLanes32);
  put(as_words(colour.second), strip.data(), (2 * vector + 1) * kLanes32);
}

// What stands for 1 in a texture's channels.
HWY_INLINE int full_texel(const Sampler& sampler) {
  return sampler.is_wide ? kFullWideChannel : kFullChannel;
}

// What Fetch::ones asks for, and 0 in the other channels.
HWY_INLINE Channels16 ones_of(const Fetch& fetch) {
  return per_channel([&](size_t c) { return fetch.ones >> c & 1 ? full_texel(*fetch.sampler) : 0; });
}

// Calls fetch_level(level, out) for the one or two that are needed.
template <class FetchLevel>
HWY_INLINE void fetch_levels(const Fetch& fetch, size_t vectors, StripColours& out, NarrowScratch& scratch,
                             const FetchLevel& fetch_level) {
  fetch_level(0, out);
  if (HWY_LIKELY(fetch.coarser_weight == 0)) return;
  fetch_level(1, scratch.colours);
  const I16 weight = hn::Set(di16, fetch.coarser_weight);
  for (size_t i = 0; i < vectors; ++i)
    put_colour(lerp(colour_at(out, i), colour_at(scratch.colours, i), weight), out, i);
}

// fetch.cc. For any coordinates: those in the sampler's scratch become vectors from `first` on.
void fetch_anywhere(const Fetch& fetch, int level, SampleScratch& scratch, size_t vectors, StripColours& out,
                    size_t first);

// The rows of one level that each vector of a strip lies between.
struct TexelRows {
  alignas(kVector) float v[kStripVectors];
  alignas(kVector) int32_t upper[kStripVectors], lower[kStripVectors], weight[kStripVectors];
  bool filters;
};

// fetch_rows.cc. The same result, more quickly, where every vector has the coordinates `u`.
void find_texel_rows(const Fetch& fetch, int level, size_t vectors, TexelRows& rows);
void fetch_rows(const Fetch& fetch, int level, const float* u, const TexelRows& rows, size_t vectors,
                SampleScratch& scratch, StripColours& out);

// The colours of a strip are these, times the tint.
struct Combined {
  const StripColours* colours;
  Colour tint;
};

// combine.cc. From the texels; and with an alpha test it fills NarrowScratch::passes_alpha. For a shaded
// draw, Fragments::shares are of the strip.
Combined combine(const NarrowDraw& draw, size_t vectors, Fragments& f);

// blend.cc. Onto pixels of two or four bytes, a vector in each row. A null mask stands for all of them.
void blend(const NarrowBlend& how, const Combined& source, Range vectors, const StripMask* mask,
           const Format& format, Plane first);

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
