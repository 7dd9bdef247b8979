#include "raster/clip.h"

#include <cmath>

namespace soft9 {
namespace {

// The first five always apply.
constexpr int kPlanes = 7;

int planes_for(bool clip_depth) { return clip_depth ? kPlanes : 5; }

// Negative outside.
double distance(const Vertex& v, int plane) {
  const double band = kGuardBand * v.w;
  const double distances[kPlanes] = {v.w - 1e-40, band + v.x, band - v.x, band + v.y,
                                     band - v.y,  v.z,        v.w - v.z};
  return distances[plane];
}

// Always from the inside, so that two triangles cut their shared edge at the same place.
Vertex crossing(const Vertex& inside, const Vertex& outside, int plane) {
  const double in = distance(inside, plane);
  const double out = -distance(outside, plane);
  const auto mix = [&](double a, double b) { return a == b ? a : (a * out + b * in) / (in + out); };
  Vertex v{mix(inside.x, outside.x), mix(inside.y, outside.y), mix(inside.z, outside.z),
           mix(inside.w, outside.w)};
  for (size_t a = 0; a < v.attributes.size(); ++a)
    v.attributes[a] = static_cast<float>(mix(inside.attributes[a], outside.attributes[a]));
  // Exactly on the plane, which cancellation among huge coordinates would miss.
  if (plane == 0) v.w = 1e-40;
  if (plane >= 1 && plane <= 4) (plane <= 2 ? v.x : v.y) = (plane % 2 ? -kGuardBand : kGuardBand) * v.w;
  return v;
}

}  // namespace

bool needs_clipping(const Vertex& v, bool clip_depth) {
  const double band = kGuardBand * v.w;
  return !(v.w >= 1e-40 && std::abs(v.x) <= band && std::abs(v.y) <= band && std::isfinite(v.z + v.w) &&
           (!clip_depth || (v.z >= 0 && v.z <= v.w)));
}

void clip(Polygon& polygon, bool clip_depth) {
  for (const Vertex& v : std::span(polygon.corners).first(polygon.count))
    if (!std::isfinite(v.x + v.y + v.z + v.w)) polygon.count = 0;

  const bool closed = polygon.count > 2;
  for (int plane = 0; plane < planes_for(clip_depth); ++plane) {
    Polygon kept;
    const auto keep = [&](const Vertex& v) {
      if (kept.count < kept.corners.size()) kept.corners[kept.count++] = v;
    };
    for (size_t i = 0; i < polygon.count; ++i) {
      const Vertex& a = polygon.corners[i];
      const Vertex& b = polygon.corners[(i + 1) % polygon.count];
      const bool a_inside = distance(a, plane) >= 0;
      if (a_inside) keep(a);
      if ((closed || i + 1 < polygon.count) && a_inside != (distance(b, plane) >= 0))
        keep(a_inside ? crossing(a, b, plane) : crossing(b, a, plane));
    }
    std::copy_n(kept.corners.begin(), kept.count, polygon.corners.begin());
    polygon.count = kept.count;
  }
}

}  // namespace soft9
