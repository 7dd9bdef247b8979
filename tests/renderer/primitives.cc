#include "renderer/primitives.h"

namespace renderer {
namespace {

constexpr double kSubpixel = 1.0 / 256;
// How far a float32 plane equation may seem to move a pixel.
constexpr double kPlaneNoise = 0x1p-15;
// Vertices further out than this may be clipped to a guard band.
constexpr double kGuardBand = 1024;

template <class Primitive>
void walk(const RECT& area, const Primitive& primitive, const QuadSink& sink) {
  for (int top = area.top & ~1; top < area.bottom; top += 2) {
    for (int left = area.left & ~1; left < area.right; left += 2) {
      Quad<Truth> covered{};
      for (int p = 0; p < 4; ++p) {
        const int x = left + p % 2, y = top + p / 2;
        if (x >= area.left && x < area.right && y >= area.top && y < area.bottom)
          covered[p] = primitive.covers(x, y);
      }
      if (std::ranges::max(covered) == Truth::No) continue;
      Quad<Fragment> quad;
      for (int p = 0; p < 4; ++p) {
        quad[p] = primitive.at(left + p % 2, top + p / 2);
        quad[p].covered = covered[p];
      }
      sink(quad);
    }
  }
}

Real depth_in_viewport(const State& state, Real z) {
  if (state.is_pretransformed()) return z;
  const D3DVIEWPORT9& v = state.viewport;
  return v.MinZ + z * (v.MaxZ > v.MinZ ? Real(v.MaxZ) - v.MinZ : 0.001);
}

// Fixed function takes the WRAPn of the set that a stage reads.
DWORD wrap_flags(const State& state, int index) {
  if (!state.vertex_shader && index < 8)
    index = static_cast<int>(state.stages[index][D3DTSS_TEXCOORDINDEX] & 7);
  return state.render[index < 8 ? D3DRS_WRAP0 + index : D3DRS_WRAP8 + index - 8];
}

// Moves each coordinate by a whole number, so that every edge takes the short way round.
void wrap(Real& a, Real& b, Real& c) {
  b = b - round(b - a);
  c = c - round(c - a);
  if (less(abs(b - c), 0.5) != Truth::Yes) a = kUnknown;
}

void wrap_and_flatten(const State& state, std::array<ShadedVertex, 3>& vertices) {
  for (size_t i = 0; i < vertices[0].attributes.values.size(); ++i) {
    auto& [semantic, a] = vertices[0].attributes.values[i];
    Vec &b = vertices[1].attributes.values[i].second, &c = vertices[2].attributes.values[i].second;
    if (semantic.usage == D3DDECLUSAGE_COLOR && state[D3DRS_SHADEMODE] == D3DSHADE_FLAT) {
      // The reference has specular alpha interpolated, for fog's sake; cards flatten it.
      if (semantic == kSpecular) a[3] = either(a[3], either(b[3], c[3]));
      b = c = a;
    }
    for (int k = 0; k < 4; ++k)
      if (semantic.usage == D3DDECLUSAGE_TEXCOORD && wrap_flags(state, semantic.index) >> k & 1)
        wrap(a[k], b[k], c[k]);
  }
}

using Triple = std::array<double, 3>;

double inner(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// Each vertex's share of a pixel, and what it would be if the pixel were as far off in x, or y, as it may be.
struct Weights {
  Triple here, right, below;

  [[nodiscard]] Real mix(Real a, Real b, Real c) const {
    const Triple values{a.value, b.value, c.value};
    const double value = inner(here, values);
    double error = std::abs(inner(right, values) - value) + std::abs(inner(below, values) - value);
    const Real corners[] = {a, b, c};
    for (int i = 0; i < 3; ++i)
      error += std::abs(here[i]) * corners[i].error + (std::abs(here[i]) + 1) * std::abs(values[i]) * 0x1p-22;
    return rounded(value, error);
  }

  [[nodiscard]] Weights in_perspective() const {
    Weights result = *this;
    for (Triple* weights : {&result.here, &result.right, &result.below}) {
      const double sum = inner(*weights, {1, 1, 1});
      for (double& weight : *weights) weight /= sum;
    }
    return result;
  }
};

// In homogeneous coordinates, so that nothing has to be cut: each pixel tests the clipping planes for itself.
class Triangle {
 public:
  Triangle(const State& state, const std::array<ShadedVertex, 3>& vertices) : state_(state), v_(vertices) {
    for (const ShadedVertex& v : v_) {
      for (const Real& distance : v.distances) is_clipped_ |= less(distance, 0) != Truth::No;
      is_clipped_ |= abs(v.x).high() > kGuardBand || abs(v.y).high() > kGuardBand;
      is_lost_ |= !std::isfinite(v.clip[3].error);
    }
    const std::array corners{corner(0), corner(1), corner(2)};
    for (int i = 0; i < 3; ++i) {
      const Triple &a = corners[(i + 1) % 3], &b = corners[(i + 2) % 3];
      edges_[i] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    }
    determinant_ = inner(edges_[0], corners[0]);
  }

  [[nodiscard]] bool is_lost() const { return is_lost_; }
  [[nodiscard]] bool is_clockwise() const { return determinant_ > 0; }
  [[nodiscard]] bool is_empty() const { return determinant_ == 0; }

  [[nodiscard]] Truth covers(int x, int y) const {
    Truth inside = Truth::Yes;
    const double sign = is_clockwise() ? 1 : -1;
    for (const Triple& edge : edges_) {
      const Real side{sign * inner(edge, {1.0 * x, 1.0 * y, 1}),
                      slack_ * (std::abs(edge[0]) + std::abs(edge[1]))};
      const bool is_top_or_left = sign * edge[0] > 0 || (edge[0] == 0 && sign * edge[1] > 0);
      inside = both(inside, is_top_or_left ? !less(side, 0) : less(0, side));
    }
    if (inside == Truth::No || !is_clipped_) return inside;
    const Weights weights = weights_at(x, y);
    for (size_t i = 0; i < v_[0].distances.size(); ++i)
      inside =
          both(inside, !less(weights.mix(v_[0].distances[i], v_[1].distances[i], v_[2].distances[i]), 0));
    return inside;
  }

  [[nodiscard]] Fragment at(int x, int y) const {
    const Weights weights = weights_at(x, y).in_perspective();
    Fragment fragment{x, y};
    fragment.is_front = is_clockwise();
    fragment.depth = depth_at(x, y);
    if (const Real scale = state_.real(D3DRS_SLOPESCALEDEPTHBIAS); scale.value != 0)
      fragment.depth = fragment.depth + scale * max(abs(depth_at(x + 1, y) - fragment.depth),
                                                    abs(depth_at(x, y + 1) - fragment.depth));
    fragment.depth = fragment.depth + state_.real(D3DRS_DEPTHBIAS);
    fragment.w = weights.mix(v_[0].clip[3], v_[1].clip[3], v_[2].clip[3]);
    fragment.attributes = v_[0].attributes;
    for (size_t i = 0; i < fragment.attributes.values.size(); ++i) {
      Vec& a = fragment.attributes.values[i].second;
      const Vec &b = v_[1].attributes.values[i].second, &c = v_[2].attributes.values[i].second;
      for (int k = 0; k < 4; ++k) a[k] = weights.mix(a[k], b[k], c[k]);
    }
    return fragment;
  }

 private:
  Triple corner(int i) {
    const ShadedVertex& v = v_[i];
    const double w = v.clip[3].value;
    if (!is_clipped_) {
      const Real x = round(v.x * 256) * kSubpixel, y = round(v.y * 256) * kSubpixel;
      slack_ = std::max({slack_, x.error, y.error});
      scales_[i] = 1 / w;
      return {x.value, y.value, 1};
    }
    slack_ = kSubpixel;  // for the new vertices that a device would make and snap
    if (state_.is_pretransformed()) return {v.x.value * w, v.y.value * w, w};
    const D3DVIEWPORT9& viewport = state_.viewport;
    return {(w + v.clip[0].value) * viewport.Width / 2 + w * viewport.X,
            (w - v.clip[1].value) * viewport.Height / 2 + w * viewport.Y, w};
  }

  // These sum to 1 / w.
  [[nodiscard]] Weights weights_at(double x, double y) const {
    const auto shares = [&](double px, double py) {
      Triple result;
      for (int i = 0; i < 3; ++i) result[i] = inner(edges_[i], {px, py, 1}) / determinant_ * scales_[i];
      return result;
    };
    const Triple here = shares(x, y);
    double leverage = 0;  // above 1 outside the triangle
    for (int i = 0; i < 3; ++i) leverage += std::abs(here[i] * v_[i].clip[3].value);
    const double step = slack_ * leverage + kPlaneNoise;
    return {here, shares(x + step, y), shares(x, y + step)};
  }

  [[nodiscard]] Real depth_at(int x, int y) const {
    return depth_in_viewport(state_, weights_at(x, y).mix(v_[0].clip[2], v_[1].clip[2], v_[2].clip[2]));
  }

  const State& state_;
  const std::array<ShadedVertex, 3>& v_;
  bool is_clipped_ = false;
  bool is_lost_ = false;
  double slack_ = 0;  // how far a device's vertices may be from these, in pixels
  Triple scales_{1, 1, 1};
  std::array<Triple, 3> edges_{};
  double determinant_ = 0;
};

// For a primitive that could be anywhere.
struct Lost {
  [[nodiscard]] Truth covers(int, int) const { return Truth::Unsure; }
  [[nodiscard]] Fragment at(int x, int y) const { return {.x = x, .y = y, .is_lost = true}; }
};

struct Point {
  const State& state;
  const ShadedVertex& vertex;
  Real size;
  Truth is_kept;

  // 0 at the left or top edge, and 1 at the other.
  [[nodiscard]] Real sprite_coordinate(int pixel, Real centre) const {
    return (pixel - widened(centre, kSubpixel)) / size + 0.5;
  }

  [[nodiscard]] Truth covers(int x, int y) const {
    // The centre, the size and its half may each be snapped.
    const auto within = [&](int pixel, Real centre) {
      return less(abs(pixel - widened(centre, 1.5 * kSubpixel)), size * 0.5);
    };
    return both(is_kept, both(within(x, vertex.x), within(y, vertex.y)));
  }

  [[nodiscard]] Fragment at(int x, int y) const {
    Fragment fragment{.x = x, .y = y, .w = vertex.clip[3], .attributes = vertex.attributes};
    fragment.depth = depth_in_viewport(state, vertex.clip[2] / vertex.clip[3]) + state.real(D3DRS_DEPTHBIAS);
    for (int i = 0; i < 8 && state[D3DRS_POINTSPRITEENABLE]; ++i) {
      const Real w = state.stages[i].is_projected() ? kUnknown : 0;  // nothing says what divides a sprite
      fragment.attributes.set(texcoord(i),
                              {sprite_coordinate(x, vertex.x), sprite_coordinate(y, vertex.y), 0, w});
    }
    return fragment;
  }
};

}  // namespace

void rasterise_triangle(const State& state, const RECT& area, std::array<ShadedVertex, 3> vertices,
                        const QuadSink& sink) {
  const Triangle triangle(state, vertices);
  if (triangle.is_lost()) return walk(area, Lost{}, sink);
  const DWORD culled = triangle.is_clockwise() ? D3DCULL_CW : D3DCULL_CCW;
  if (triangle.is_empty() || state[D3DRS_CULLMODE] == culled) return;
  wrap_and_flatten(state, vertices);
  walk(area, triangle, sink);
}

void rasterise_point(const State& state, const RECT& area, const ShadedVertex& vertex, const QuadSink& sink) {
  const Real largest = min(state.real(D3DRS_POINTSIZE_MAX), state.caps.MaxPointSize);
  const Real size = min(max(vertex.point_size, state.real(D3DRS_POINTSIZE_MIN)), largest);
  Truth is_kept = less(0, size);
  for (const Real& distance : vertex.distances) is_kept = both(is_kept, !less(distance, 0));
  if (is_kept != Truth::No) walk(area, Point{state, vertex, size, is_kept}, sink);
}

}  // namespace renderer
