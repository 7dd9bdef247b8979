// The stages of the narrow path.
#pragma once

#include "kernels/output/fragments.h"
#include "kernels/vector_channels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

HWY_INLINE Channels16 colour_at(StripColours strip, size_t vector) {
  return {hn::BitCast(di16, get(strip[0], vector * kLanes32)),
          hn::BitCast(di16, get(strip[1], vector * kLanes32))};
}
HWY_INLINE void put_colour(const Channels16& colour, StripColours strip, size_t vector) {
  put(as_floats(colour.first), strip[0], vector * kLanes32);
  put(as_floats(colour.second), strip[1], vector * kLanes32);
}

HWY_INLINE Channels16 at_least(const Channels16& c, const Channels16& least) {
  return {hn::Max(c.first, least.first), hn::Max(c.second, least.second)};
}

// Calls fetch_level(level, out) for the one or two that are needed.
template <class FetchLevel>
HWY_INLINE void fetch_levels(const Fetch& fetch, size_t vectors, NarrowScratch& scratch,
                             const FetchLevel& fetch_level) {
  const StripColours out = fetch.texels, coarser{scratch.coarser[0].data(), scratch.coarser[1].data()};
  fetch_level(0, out);
  if (HWY_LIKELY(fetch.coarser_weight == 0)) return;
  fetch_level(1, coarser);
  const I16 weight = hn::Set(di16, fetch.coarser_weight);
  for (size_t i = 0; i < vectors; ++i)
    put_colour(lerp(colour_at(out, i), colour_at(coarser, i), weight), out, i);
}

// fetch.cc. For any coordinates: those in the sampler's scratch become vectors from `first` on.
void fetch_anywhere(const Fetch& fetch, int level, SampleScratch& scratch, size_t vectors, StripColours out,
                    size_t first);

// fetch_rows.cc. The same result, more quickly, for an upright texture. The first two complete `level` from
// its coordinates; the last reads the strip whose columns start at `at`.
void find_texel_columns(const Fetch& fetch, size_t columns, UprightLevel& level);
void find_texel_rows(const Fetch& fetch, size_t rows, UprightLevel& level);
void fetch_rows(const Fetch& fetch, const UprightLevel& level, size_t at, size_t vectors,
                SampleScratch& scratch, StripColours out);

// What a strip's vectors are. For a shaded draw, Fragments has the barycentrics of blocks, and NarrowScratch
// those of rows.
enum class StripOf { Blocks, Rows };

// combine.cc. Fills NarrowDraw::colours. If the alpha test drops any pixel it says so, and fills
// NarrowScratch::passes_alpha.
bool combine(const NarrowDraw& draw, StripOf strip, size_t vectors, Fragments& f);

// Fills NarrowScratch::gradients, from the weights of a shaded rectangle.
void prepare_gradients(const NarrowDraw& draw, size_t rows, size_t columns, Fragments& f);

// Some vectors of a strip, and the pixels that they go onto: a row each, or blocks of a tile.
struct Blending {
  StripColours colours;
  Range vectors;
  const StripMask* mask;  // null for every pixel of a row
  Plane first;            // the first vector's row, or the tile's corner
  const CoveredBlock* blocks = nullptr;
};

// blend.cc
void blend(const NarrowDraw& draw, const Blending& what);

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
