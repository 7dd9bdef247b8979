#include "geometry/assemble.h"

#include "geometry/clip.h"

namespace soft9 {
namespace {

using Indices = std::array<uint16_t, 3>;

// Along the longest side.
Band band_around(std::span<const Point> corners) {
  const auto length = [](Point side) { return std::max(std::abs(side.x), std::abs(side.y)); };
  Point longest{1, 0};
  for (size_t i = 0; i < corners.size(); ++i) {
    const Point from = corners[i], to = corners[i + 1 < corners.size() ? i + 1 : 0],
                side{to.x - from.x, to.y - from.y};
    if (length(side) > length(longest)) longest = side;
  }
  const float scale = INT8_MAX / static_cast<float>(length(longest));
  const Point across{static_cast<int>(static_cast<float>(-longest.y) * scale),
                     static_cast<int>(static_cast<float>(longest.x) * scale)};
  int least = INT32_MAX, most = INT32_MIN;
  for (const Point corner : corners) {
    const int along =
        (across.x * (corner.x >> kSubpixelBits) + across.y * (corner.y >> kSubpixelBits)) >> Band::kUnitBits;
    least = std::min(least, along);
    most = std::max(most, along);
  }
  return {static_cast<int8_t>(across.x), static_cast<int8_t>(across.y), static_cast<int16_t>(least),
          static_cast<int16_t>(most)};
}

bool is_long(const Primitive& primitive) {
  return primitive.box[2] - primitive.box[0] > kTile.width / 2 &&
         primitive.box[3] - primitive.box[1] > kTile.height;
}

void add_band(const ClippedPolygon& clipped, Primitive& primitive) {
  if (!is_long(primitive)) return;
  std::array<Point, ClippedPolygon::kMostVertices> corners;
  for (size_t i = 0; i < clipped.count; ++i) corners[i] = clipped.vertices[i].corner.at;
  primitive.band = band_around(std::span(corners).first(clipped.count));
}

class Assembler {
 public:
  Assembler(const Piece& piece, uint16_t number, Primitive* out, PolygonRoom& room)
      : piece_(piece),
        pipeline_(*piece.pipeline),
        raster_(pipeline_.raster),
        program_(*pipeline_.program),
        number_(number),
        first_(out),
        out_(out),
        room_(room) {}

  Primitive* run() {
    const std::span<const uint16_t> indices = piece_.indices;
    if (piece_.corners == 3) {
      for (size_t at = 0; at < indices.size(); at += 3)
        triangle({indices[at], indices[at + 1], indices[at + 2]});
    } else if (piece_.corners == 2) {
      for (size_t at = 0; at < indices.size(); at += 2)
        line({indices[at], indices[at + 1]}, at / 2 >= piece_.first_with_last_pixel);
    } else {
      for (const uint16_t index : indices) point(index);
    }
    return out_;
  }

 private:
  using Kind = Primitive::Kind;

  [[nodiscard]] const VertexHead& vertex(uint16_t index) const { return piece_.vertex_at(index); }

  bool add(Kind kind, const Indices& corners, const Rect& pixels, bool is_back = false) {
    const Rect box = intersection(pixels, raster_.area);
    const auto side = [](int position) { return static_cast<int16_t>(position); };
    *out_ = {
        {side(box.left), side(box.top), side(box.right), side(box.bottom)}, corners, number_, kind, is_back};
    out_ += !box.empty();
    return !box.empty();
  }

  void point(uint16_t index) {
    const VertexHead& v = vertex(index);
    if (!needs_clipping(program_, v))
      add(Kind::Point, {index},
          pixels_in({v.x, v.y, v.x, v.y}, point_reach(pipeline_, v) + sample_reach(raster_)));
  }

  void line(const Indices& ends, bool last_pixel) {
    const ClippedPolygon clipped(pipeline_, {{&vertex(ends[0]), &vertex(ends[1])}});
    if (clipped.count && add(last_pixel ? Kind::LineWithLastPixel : Kind::Line, ends,
                             pixels_in(clipped.extent(), 2 * kSubpixels)))
      add_band(clipped, out_[-1]);
  }

  void triangle(const Indices& corners) {
    const VertexHead &a = vertex(corners[0]), &b = vertex(corners[1]), &c = vertex(corners[2]);
    if (needs_clipping(program_, a) || needs_clipping(program_, b) || needs_clipping(program_, c) ||
        raster_.fill != FillMode::Solid) [[unlikely]]
      return unusual_triangle(corners);
    const int64_t signed_area = winding({a.x, a.y}, {b.x, b.y}, {c.x, c.y});
    if (is_culled(raster_.cull, signed_area)) return;
    const Rect pixels = pixels_in(extent_of({a.x, a.y}, {b.x, b.y}, {c.x, c.y}), sample_reach(raster_));
    if (!add(Kind::Triangle, corners, pixels, signed_area < 0)) return;
    if (is_long(out_[-1])) out_[-1].band = band_around({{{a.x, a.y}, {b.x, b.y}, {c.x, c.y}}});
    if (a.z == b.z && a.z == c.z) join_halves();
  }

  [[gnu::noinline]] void unusual_triangle(const Indices& corners) {
    const std::array heads{&vertex(corners[0]), &vertex(corners[1]), &vertex(corners[2])};
    const auto is_behind = [](const VertexHead* v) { return v->position[2] < 0; };
    if (pipeline_.projection.clips_depth && std::ranges::all_of(heads, is_behind)) return;
    const ClippedPolygon clipped(pipeline_, heads);
    const int64_t signed_area = clipped.signed_area();
    if (is_culled(raster_.cull, signed_area)) return;
    int margin = raster_.fill == FillMode::Wireframe ? 2 * kSubpixels : sample_reach(raster_);
    if (raster_.fill == FillMode::Point)
      margin += std::max({point_reach(pipeline_, *heads[0]), point_reach(pipeline_, *heads[1]),
                          point_reach(pipeline_, *heads[2])});
    const Kind kind = raster_.fill == FillMode::Solid ? Kind::ClippedTriangle : Kind::Outline;
    if (!add(kind, corners, pixels_in(clipped.extent(), margin), signed_area < 0)) return;
    if (raster_.fill != FillMode::Point) add_band(clipped, out_[-1]);
    if (kind != Kind::Outline) keep_polygon(clipped, heads, out_[-1]);
  }

  void keep_polygon(const ClippedPolygon& clipped, std::span<const VertexHead* const> heads,
                    Primitive& primitive) {
    Corner* const corners = room_.corners + room_.used;
    const size_t floats = clipped.count * program_.varyings();
    const auto left =
        static_cast<size_t>(reinterpret_cast<uint8_t*>(room_.varyings) - reinterpret_cast<uint8_t*>(corners));
    if (clipped.count * sizeof(Corner) + floats * sizeof(float) > left || room_.used > UINT16_MAX) return;
    room_.varyings -= floats;
    clipped.make_corners(pipeline_, heads, corners, room_.varyings);
    primitive.kind = Kind::Polygon;
    primitive.corners = {static_cast<uint16_t>(room_.used), static_cast<uint16_t>(clipped.count)};
    room_.used += clipped.count;
  }

  // In a Rectangle's order, if the triangle is half of one.
  [[nodiscard]] std::optional<Indices> as_half(const Indices& corners) const {
    for (size_t i = 0; i < 3; ++i) {
      const uint16_t own = corners[i], next = corners[(i + 1) % 3], last = corners[(i + 2) % 3];
      if (vertex(next).y == vertex(own).y && vertex(last).x == vertex(own).x) return Indices{own, next, last};
      if (vertex(last).y == vertex(own).y && vertex(next).x == vertex(own).x) return Indices{own, last, next};
    }
    return std::nullopt;
  }

  // Each varying must change along one side at most, and a flat one along none.
  [[nodiscard]] bool form_rectangle(const Indices& one, const Indices& other) const {
    const std::array<const VertexHead*, 6> v{&vertex(one[0]),   &vertex(one[1]),   &vertex(one[2]),
                                             &vertex(other[0]), &vertex(other[2]), &vertex(other[1])};
    if (v[1]->x != v[4]->x || v[1]->y != v[4]->y || v[2]->x != v[5]->x || v[2]->y != v[5]->y) return false;
    if (!std::ranges::all_of(
            v, [&](const VertexHead* h) { return h->z == v[0]->z && h->inverse_w == v[0]->inverse_w; }))
      return false;
    for (size_t i = 0; i < program_.varyings(); ++i) {
      const auto same = [&](size_t a, size_t b) { return v[a]->varyings()[i] == v[b]->varyings()[i]; };
      const bool even_in_x = same(0, 1) && same(2, 3), even_in_y = same(0, 2) && same(1, 3);
      const bool is_even = raster_.flat >> i & 1 ? even_in_x && even_in_y : even_in_x || even_in_y;
      if (!is_even || !same(1, 4) || !same(2, 5)) return false;
    }
    return true;
  }

  // A rectangle has no diagonal whose quads are shaded twice, and the narrow path draws it by rows.
  [[gnu::noinline]] void join_halves() {
    if (out_ - first_ < 2 || raster_.wrapped) return;
    Primitive& earlier = out_[-2];
    const Primitive& later = out_[-1];
    if (earlier.kind != Kind::Triangle || earlier.box != later.box || earlier.is_back != later.is_back)
      return;
    const std::optional<Indices> one = as_half(earlier.corners), other = as_half(later.corners);
    if (!one || !other || !form_rectangle(*one, *other)) return;
    // With samples, no pixel may lie on both of its sides.
    if (raster_.antialiased && std::abs(vertex((*one)[0]).x - vertex((*one)[1]).x) < 2 * kSubpixels) return;
    earlier.kind = Kind::Rectangle;
    earlier.corners = *one;
    earlier.band = {};
    --out_;
  }

  const Piece piece_;
  const Pipeline& pipeline_;
  const RasterState raster_;
  const LinkedProgram& program_;
  uint16_t number_;
  Primitive *first_, *out_;
  PolygonRoom& room_;
};

}  // namespace

Primitive* assemble(const Piece& piece, uint16_t number, Primitive* out, PolygonRoom& room) {
  return Assembler(piece, number, out, room).run();
}

}  // namespace soft9
