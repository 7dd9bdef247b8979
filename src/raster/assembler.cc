#include "raster/assembler.h"

#include <cmath>

#include "raster/clip.h"
#include "raster/quads.h"

namespace soft9 {
namespace {

// Twice the area, in subpixels; positive if the corners run clockwise.
int64_t winding(Point a, Point b, Point c) {
  return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{c.x - a.x} * (b.y - a.y);
}

int first_centre_from(int subpixel) { return (subpixel + kSubpixels - 1) >> 8; }
static_assert(kSubpixels == 1 << 8);

Rect extent_of(std::span<const Corner> corners) {
  Rect r{INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
  for (const Corner& c : corners)
    r = {std::min(r.left, c.at.x), std::min(r.top, c.at.y), std::max(r.right, c.at.x),
         std::max(r.bottom, c.at.y)};
  return r;
}

// The pixels whose centres are in an extent that has been grown by `margin`.
Rect pixels_in(const Rect& extent, int margin = 0) {
  return {first_centre_from(extent.left - margin), first_centre_from(extent.top - margin),
          first_centre_from(extent.right + margin), first_centre_from(extent.bottom + margin)};
}

}  // namespace

void Assembler::add(Topology topology, const Vertex& v, bool last) {
  const uint64_t index = seen_++;
  auto& [older, newer] = held_;
  if (topology == Topology::Points) point(v);
  if (topology == Topology::Lines && index % 2) line(newer, v, newer, state_.last_pixel);
  if (topology == Topology::LineStrip && index > 0) line(newer, v, newer, state_.last_pixel && last);
  if (topology == Topology::Triangles && index % 3 == 2) triangle(older, newer, v, older);
  if (topology == Topology::TriangleStrip && index >= 2)
    index % 2 ? triangle(older, v, newer, older) : triangle(older, newer, v, older);
  if (topology == Topology::TriangleFan && index >= 2) triangle(older, newer, v, newer);
  if (topology != Topology::TriangleFan || index < 2) older = newer;
  newer = v;
}

void Assembler::finish() {
  if (half_quad_) emit_triangle(*half_quad_);
  half_quad_.reset();
}

Corner Assembler::project(const Vertex& v, const Vertex& provoking) const {
  const double inverse_w = 1 / v.w;
  const auto snapped = [&](double times_w) {
    const double position = times_w * inverse_w;
    const double limited = position > -kGuardBand ? std::min(position, kGuardBand) : -kGuardBand;
    // Positive while it is truncated, so that it rounds the same way on both sides of zero.
    return static_cast<int>((limited + kGuardBand + 0.5 / kSubpixels) * kSubpixels) -
           static_cast<int>(kGuardBand * kSubpixels);
  };
  Corner corner{{snapped(v.x), snapped(v.y)}, inverse_w, v.attributes};
  corner.attributes[kZ] =
      static_cast<float>(state_.nearest + v.z * inverse_w * (state_.farthest - state_.nearest));
  corner.attributes[kInverseW] = 1;
  if (state_.flat)
    std::copy(&provoking.attributes[kDiffuse], &provoking.attributes[kTextureCoordinates],
              &corner.attributes[kDiffuse]);
  return corner;
}

Primitive Assembler::primitive_over(const Rect& pixels) const {
  return {
      .bounds = intersection(pixels, state_.area), .program = &program_, .sample_mask = state_.sample_mask};
}

// Attributes but depth are divided by w, which makes them linear on the target.
std::span<const Gradient> Assembler::fit(const Corners& corners, Point origin, Gradients& out) const {
  const auto& [a, b, c] = corners;
  const double scale = double{kSubpixels} / static_cast<double>(winding(a.at, b.at, c.at));
  const double b_across = (c.at.y - a.at.y) * scale, c_across = (a.at.y - b.at.y) * scale;
  const double b_down = (a.at.x - c.at.x) * scale, c_down = (b.at.x - a.at.x) * scale;
  const double x = origin.x - static_cast<double>(a.at.x) / kSubpixels;
  const double y = origin.y - static_cast<double>(a.at.y) / kSubpixels;
  const double largest = std::max({a.inverse_w, b.inverse_w, c.inverse_w});
  const std::array<double, 3> shares{a.inverse_w / largest, b.inverse_w / largest, c.inverse_w / largest};

  size_t count = 0;
  for (uint32_t left = program_.attributes; left; left &= left - 1) {
    const int attribute = std::countr_zero(left);
    const auto value = [&](size_t i) {
      return corners[i].attributes[attribute] * (attribute == kZ ? 1 : shares[i]);
    };
    const double across = (value(1) - value(0)) * b_across + (value(2) - value(0)) * c_across;
    const double down = (value(1) - value(0)) * b_down + (value(2) - value(0)) * c_down;
    const double bias =
        attribute == kZ ? state_.depth_bias + state_.slope_bias * std::max(std::abs(across), std::abs(down))
                        : 0;
    out[count++] = {static_cast<float>(value(0) + x * across + y * down + bias), static_cast<float>(across),
                    static_cast<float>(down)};
  }
  return {out.data(), count};
}

void Assembler::point(const Vertex& v) {
  if (needs_clipping(v, state_.clips_depth)) return;
  const float size = v.point_size > state_.smallest_point ? std::min(v.point_size, state_.largest_point)
                                                          : state_.smallest_point;
  const auto half = static_cast<int>(size * kSubpixels / 2);
  const auto corner = [&](int right, int below) {
    Corner c = project(v, v);
    c.at = {c.at.x + (right ? half : -half), c.at.y + (below ? half : -half)};
    for (int stage = 0; stage < kTextureStages && state_.point_sprites; ++stage)
      std::ranges::copy(std::array{static_cast<float>(right), static_cast<float>(below), 1.0F},
                        &c.attributes[kTextureCoordinates + 3 * stage]);
    return c;
  };
  if (half <= 0) return;
  clipped_triangle({corner(0, 0), corner(1, 0), corner(0, 1)});
  clipped_triangle({corner(1, 0), corner(1, 1), corner(0, 1)});
}

// A line starts in the pixel nearest its first point, and ends in or just before the one nearest its last.
void Assembler::line(const Vertex& from, const Vertex& to, const Vertex& provoking, bool last_pixel) {
  Polygon ends{{from, to}, 2};
  if (needs_clipping(from, state_.clips_depth) || needs_clipping(to, state_.clips_depth))
    clip(ends, state_.clips_depth);
  if (ends.count < 2) return;
  Corners corners{project(ends.corners[0], provoking), project(ends.corners[1], provoking)};
  auto& [a, b, beside] = corners;
  if (a.at == b.at) ++b.at.x;

  const bool steep = std::abs(b.at.y - a.at.y) > std::abs(b.at.x - a.at.x);
  const auto turned = [&](Point p) { return steep ? Point{p.y, p.x} : p; };
  const Point start = turned(a.at), end = turned(b.at);
  const int first = first_centre_from(start.x - kSubpixels / 2),
            last = first_centre_from(end.x - kSubpixels / 2);
  const double slope = static_cast<double>(end.y - start.y) / (end.x - start.x);
  const Range steps =
      end.x > start.x ? Range{first, last + last_pixel} : Range{last + !last_pixel, first + 1};

  Primitive primitive = primitive_over(pixels_in(extent_of({corners.data(), 2}), 2 * kSubpixels));
  if (primitive.bounds.empty()) return;
  primitive.shape = Line{steep, steps, (start.y - start.x * slope) / kSubpixels + 0.5 - 1e-7, slope};
  // A third corner beside the first makes attributes change only along the line.
  beside = a;
  (steep ? beside.at.x : beside.at.y) += kSubpixels;
  Gradients gradients;
  sink_.add(primitive, fit(corners, primitive.bounds.origin(), gradients));
}

void Assembler::triangle(const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& provoking) {
  const auto visible = [&](const Corners& t) {
    const int64_t turn = winding(t[0].at, t[1].at, t[2].at);
    return turn != 0 && state_.culling != (turn > 0 ? Culling::Clockwise : Culling::CounterClockwise);
  };
  bool outlined = false;
  const auto take = [&](const Corners& t) {
    if (!visible(t)) return;
    if (state_.fill == FillMode::Solid) clipped_triangle(t);
    outlined = state_.fill != FillMode::Solid;
  };

  const bool depth = state_.clips_depth;
  if (needs_clipping(a, depth) || needs_clipping(b, depth) || needs_clipping(c, depth)) {
    Polygon p{{a, b, c}, 3};
    clip(p, depth);
    for (size_t i = 2; i < p.count; ++i)
      take({project(p.corners[0], provoking), project(p.corners[i - 1], provoking),
            project(p.corners[i], provoking)});
  } else {
    take({project(a, provoking), project(b, provoking), project(c, provoking)});
  }
  if (!outlined) return;
  for (const auto& [from, to] : {std::pair{&a, &b}, {&b, &c}, {&c, &a}})
    state_.fill == FillMode::Points ? point(*from) : line(*from, *to, provoking, false);
}

void Assembler::clipped_triangle(const Corners& corners) {
  if (half_quad_ && completes_quad(*half_quad_, corners, program_.attributes)) {
    emit_quad(*half_quad_, extent_of(corners));
    half_quad_.reset();
    return;
  }
  finish();
  if (!state_.antialiased && is_half_quad(corners)) {
    half_quad_ = corners;
  } else {
    emit_triangle(corners);
  }
}

void Assembler::emit_triangle(const Corners& corners) {
  Primitive primitive =
      primitive_over(pixels_in(extent_of(corners), state_.antialiased ? kSubpixels / 2 : 0));
  if (primitive.bounds.empty()) return;
  const auto& [a, b, c] = corners;
  primitive.counter_clockwise = winding(a.at, b.at, c.at) < 0;
  primitive.antialiased = state_.antialiased;
  primitive.shape = primitive.counter_clockwise ? Triangle{{a.at, c.at, b.at}} : Triangle{{a.at, b.at, c.at}};
  Gradients gradients;
  sink_.add(primitive, fit(corners, primitive.bounds.origin(), gradients));
}

void Assembler::emit_quad(const Corners& half, const Rect& subpixels) {
  const auto box_over = [&](const Rect& pixels, Primitive& primitive, Gradients& gradients) {
    primitive = primitive_over(pixels);
    primitive.counter_clockwise = winding(half[0].at, half[1].at, half[2].at) < 0;
    primitive.shape = Box{};
    return fit(half, primitive.bounds.origin(), gradients);
  };
  Primitive primitive;
  Gradients storage;
  const std::span<const Gradient> gradients = box_over(pixels_in(subpixels), primitive, storage);
  const Rect all = primitive.bounds;
  if (all.empty()) return;

  const std::optional<QuadBlit> blit =
      state_.sample_mask == 0xFF ? as_blit(program_, gradients, all) : std::nullopt;
  if (!blit) {
    if (const std::optional<Sprite> sprite = as_sprite(program_, gradients, all.size()))
      primitive.shape = *sprite;
    return sink_.add(primitive, gradients);
  }
  sink_.blit(blit->texels, all, blit->filter);
  const Rect& in = blit->exact;
  for (const Rect& edge :
       {Rect{all.left, all.top, all.right, in.top}, Rect{all.left, in.bottom, all.right, all.bottom},
        Rect{all.left, in.top, in.left, in.bottom}, Rect{in.right, in.top, all.right, in.bottom}}) {
    if (edge.empty()) continue;
    const std::span<const Gradient> of_edge = box_over(edge, primitive, storage);
    sink_.add(primitive, of_edge);
  }
}

}  // namespace soft9
