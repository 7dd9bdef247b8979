// Varyings other than a vertex's own.
#pragma once

#include <bit>

#include "geometry/corner.h"

namespace soft9 {

using VaryingValues = std::array<float, kMostVaryings>;

template <class Visit>
void for_each_varying(Varyings varyings, const Visit& visit) {
  for (; varyings; varyings &= varyings - 1) visit(static_cast<size_t>(std::countr_zero(varyings)));
}

// With flat shading and wrapping applied, in `room`.
inline Corners adjusted_corners(const Pipeline& pipeline, std::span<const VertexHead* const> heads,
                                std::array<VaryingValues, 3>& room) {
  Corners corners;
  const float* const first = heads[0]->varyings();
  for (size_t i = 0; i < heads.size(); ++i) {
    VaryingValues& values = room[i];
    std::copy_n(heads[i]->varyings(), pipeline.program->varyings(), values.begin());
    for_each_varying(pipeline.raster.flat, [&](size_t v) { values[v] = first[v]; });
    for_each_varying(pipeline.raster.wrapped, [&](size_t v) {
      if (std::abs(values[v] - first[v]) > 0.5F) values[v] += values[v] > first[v] ? -1 : 1;
    });
    corners[i] = Corner::of(*heads[i]);
    corners[i].varyings = values.data();
  }
  return corners;
}

// Gives `place` the original corners' varyings, mixed by its barycentrics, in `room`.
inline Corner between(const Corners& original, const Corner& place, const std::array<float, 3>& barycentrics,
                      std::span<float> room) {
  // From the corner that has most of it, so that one which was not cut, and a value that all share, stay
  // exact.
  const float* const base = original[std::ranges::max_element(barycentrics) - barycentrics.begin()].varyings;
  for (size_t v = 0; v < room.size(); ++v) {
    room[v] = base[v];
    for (size_t i = 0; i < 3; ++i)
      if (barycentrics[i] != 0) room[v] += barycentrics[i] * (original[i].varyings[v] - base[v]);
  }
  return {place.at, place.z, place.inverse_w, room.data()};
}

}  // namespace soft9
