// Turns primitives into spans.
#include "raster/draw_list.h"

#include <cmath>

#include "raster/fragments.h"

namespace soft9 {
namespace {

// Direct3D's standard patterns, in sixteenths of a pixel from its centre.
Point sample_position(int samples, int index) {
  constexpr Point kPatterns[] = {{0, 0},  {4, 4}, {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6}, {1, -3},
                                 {-1, 3}, {5, 1}, {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7}};
  return kPatterns[samples - 1 + index];
}

// The first whole number that is not below `value`, within the limits.
int ceiling_within(double value, int low, int high) {
  const double limited = std::min<double>(std::max<double>(value, low), high);
  const int whole = static_cast<int>(limited);
  return whole + (whole < limited ? 1 : 0);
}

// The top-left rule: a sample on an edge belongs to the triangle if that is a top or a left edge. Every
// product here is a whole number under 2^53, and a quotient is either whole or far from it, so doubles are
// exact.
void scan(const Triangle& triangle, Point sample, Rect area, Fragments& out) {
  struct Side {
    double at_row_0, per_row, divisor;  // it crosses row y at (at_row_0 + y * per_row) / divisor
  };
  // Up to two on the left, then up to two on the right; the area's own stand in for the rest.
  const Side left{1.0 * area.left, 0, 1}, right{1.0 * area.right, 0, 1};
  std::array<Side, 4> sides{left, left, right, right};
  std::array<size_t, 2> next{0, 2};
  for (size_t i = 0; i < 3; ++i) {
    const Point& from = triangle.corners[i];
    const Point& to = triangle.corners[(i + 1) % 3];
    const double x = from.x - sample.x * kSubpixels / 16.0;
    const double y = from.y - sample.y * kSubpixels / 16.0;
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    if (dy != 0) {
      sides[next[dy > 0]++] = {x * dy - y * dx, dx * kSubpixels, dy * kSubpixels};
    } else {
      (dx > 0 ? area.top : area.bottom) = ceiling_within(y / kSubpixels, area.top, area.bottom);
    }
  }
  for (int y = area.top; y < area.bottom; ++y) {
    const auto crossing = [&](size_t i) {
      return (sides[i].at_row_0 + y * sides[i].per_row) / sides[i].divisor;
    };
    out.add(y, {ceiling_within(std::max(crossing(0), crossing(1)), area.left, area.right),
                ceiling_within(std::min(crossing(2), crossing(3)), area.left, area.right)});
  }
}

void scan(const Line& line, const Rect& area, Fragments& out) {
  const Range limits = line.steep ? Range{area.top, area.bottom} : Range{area.left, area.right};
  for (int step = std::max(line.steps.begin, limits.begin); step < std::min(line.steps.end, limits.end);
       ++step) {
    const int other = static_cast<int>(std::floor(line.start + step * line.slope));
    const Point at = line.steep ? Point{other, step} : Point{step, other};
    if (!intersection(Rect::of({1, 1}, at), area).empty()) out.add(at.y, {at.x, at.x + 1});
  }
}

void draw(const DrawList& list, const Primitive& primitive, const Rect& area, int sample,
          Fragments& fragments) {
  const Image target = list.target.sample(sample);
  if (const auto* sprite = std::get_if<Sprite>(&primitive.shape)) {
    const uint8_t* const texels = sprite->texels + (area.top - primitive.bounds.top) * sprite->pitch;
    return list.kernels->shading.blend_sprite(sprite->blend, texels, sprite->pitch, target.at(area.origin()),
                                              target.pitch, area.size());
  }

  const Gradient* const gradients = &list.gradients[primitive.first_gradient];
  const Point position = primitive.antialiased ? sample_position(list.target.samples, sample) : Point{};
  const Gradient z = primitive.program->uses(kZ) ? gradients[primitive.program->gradient_of(kZ)] : Gradient{};
  fragments.begin(primitive, gradients, target, list.depth.data ? list.depth.sample(sample) : Image{},
                  (z.across * static_cast<float>(position.x) + z.down * static_cast<float>(position.y)) / 16);
  if (const auto* triangle = std::get_if<Triangle>(&primitive.shape)) {
    scan(*triangle, position, area, fragments);
  } else if (const auto* line = std::get_if<Line>(&primitive.shape)) {
    scan(*line, area, fragments);
  } else {
    for (int y = area.top; y < area.bottom; ++y) fragments.add(y, {area.left, area.right});
  }
  fragments.flush();
}

}  // namespace

void DrawList::run(Range rows, Scratch scratch) const {
  auto& fragments = scratch.take<Fragments>(*kernels);
  for (int top = rows.begin; top < rows.end; top += kTileRows) {
    const Rect tile{0, top, target.size.width, std::min(top + kTileRows, rows.end)};
    for (const Primitive& primitive : primitives) {
      if (primitive.bounds.top >= tile.bottom || primitive.bounds.bottom <= tile.top) continue;
      for (int sample = 0; sample < target.samples; ++sample)
        if (primitive.sample_mask >> sample & 1)
          draw(*this, primitive, intersection(primitive.bounds, tile), sample, fragments);
    }
  }
}

}  // namespace soft9
