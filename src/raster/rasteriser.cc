#include "raster/rasteriser.h"

#include <bit>
#include <utility>

#include "geometry/clip.h"

namespace soft9 {
namespace {

// Over this many pixels, a look at the edges may save more than it costs.
constexpr int kWorthTrimming = 400;

template <class Visit>
void for_each_varying(Varyings varyings, const Visit& visit) {
  for (; varyings; varyings &= varyings - 1) visit(static_cast<size_t>(std::countr_zero(varyings)));
}

// The planes start at the same corner however a triangle is listed, so that it has the same depths when it is
// drawn again. That is the farthest, where a small 1 / w would otherwise be the difference of large numbers.
Corners from_farthest(const Corners& corners) {
  const auto rank = [&](size_t i) {
    const Corner& c = corners[i];
    return uint64_t{std::bit_cast<uint32_t>(c.inverse_w)} << 32 | static_cast<uint32_t>(c.at.y) << 16 |
           static_cast<uint16_t>(c.at.x);
  };
  const uint64_t ranks[] = {rank(0), rank(1), rank(2)};
  const auto precedes = [&](size_t i, size_t j) {
    if (ranks[i] != ranks[j]) [[likely]]
      return ranks[i] < ranks[j];
    // A rank has room for only the low bits of a position.
    return std::pair(corners[i].at.y, corners[i].at.x) < std::pair(corners[j].at.y, corners[j].at.x);
  };
  const size_t rival = precedes(2, 1) ? 2 : 1;
  const size_t first = precedes(rival, 0) ? rival : 0;
  constexpr size_t kInTurn[] = {0, 1, 2, 0, 1};
  return {corners[first], corners[kInTurn[first + 1]], corners[kInTurn[first + 2]]};
}

}  // namespace

void Rasteriser::begin_tile(const Rect& tile) {
  tile_ = tile;
  is_fetched_ = !fetches_tiles;
}

// A store that misses the cache holds up all that come after it, and a tile's rows are too short to be
// foreseen.
void Rasteriser::fetch_tile() {
  is_fetched_ = true;
  const auto fetch = [&](const Image& image) {
    const Rect part = image.data ? intersection(tile_, image.bounds()) : Rect{};
    if (part.empty()) return;
    const size_t bytes = row_bytes(*image.format, part.width());
    for (int sample = 0; sample < image.samples; ++sample) {
      const Plane rows = Region{image.sample(sample), part}.pixels();
      for (int y = 0; y < part.height(); ++y)
        for (size_t at = 0; at < bytes; at += kCacheLine) fetch_line(rows.row(y) + at);
    }
  };
  if (pipeline_->pixel.timing != DepthTiming::Never) fetch(fragments_.attachments.depth);
  if (!pipeline_->pixel.code.empty()) std::ranges::for_each(fragments_.attachments.targets, fetch);
}

void Rasteriser::begin(const Piece& piece) {
  finish();
  piece_ = &piece;
  pipeline_ = piece.pipeline;
  routes_.begin(piece);
  Machine& machine = fragments_.machine;
  machine.uniforms = piece.pixel.uniforms.data();
  machine.table = piece.pixel.table;
  machine.samplers = pipeline_->pixel_samplers.data();
  fragments_.state = &pipeline_->pixel;
  fragments_.counts = !pipeline_->counts.empty();
}

void Rasteriser::finish() {
  if (!piece_) return;
  kernels_.flush(fragments_);
  for (SampleCount* const count : pipeline_->counts) *count += fragments_.visible;
  fragments_.visible = 0;
  piece_ = nullptr;
}

void Rasteriser::draw(const Piece& piece, const Primitive& primitive) {
  if (&piece != piece_) begin(piece);
  area_ = intersection(primitive.bounds(), tile_);
  is_back_ = primitive.is_back;
  const Heads heads{&piece.vertex_at(primitive.corners[0]), &piece.vertex_at(primitive.corners[1]),
                    &piece.vertex_at(primitive.corners[2])};
  const Corners plain{Corner::of(*heads[0]), Corner::of(*heads[1]), Corner::of(*heads[2])};
  using enum Primitive::Kind;
  switch (primitive.kind) {
    case Triangle:
      if (pipeline_->raster.flat | pipeline_->raster.wrapped)
        return triangle(corners_of(heads), Lifetime::Passing);
      return triangle(plain, Lifetime::Lasting);
    case Rectangle: return rectangle(plain, area_, Lifetime::Lasting);
    case ClippedTriangle: return clipped_triangle(heads);
    case Outline: return outline(heads);
    case Line:
    case LineWithLastPixel: return line(*heads[0], *heads[1], *heads[0], primitive.kind == LineWithLastPixel);
    case Point: return point(*heads[0]);
  }
}

// With flat shading and wrapping applied.
Corners Rasteriser::corners_of(std::span<const VertexHead* const> heads) {
  Corners corners;
  const float* const first = heads[0]->varyings();
  for (size_t i = 0; i < heads.size(); ++i) {
    VaryingValues& values = adjusted_[i];
    std::copy_n(heads[i]->varyings(), pipeline_->program->varyings(), values.begin());
    for_each_varying(pipeline_->raster.flat, [&](size_t v) { values[v] = first[v]; });
    for_each_varying(pipeline_->raster.wrapped, [&](size_t v) {
      if (std::abs(values[v] - first[v]) > 0.5F) values[v] += values[v] > first[v] ? -1 : 1;
    });
    corners[i] = Corner::of(*heads[i]);
    corners[i].varyings = values.data();
  }
  return corners;
}

Corner Rasteriser::between(const Corners& original, const Corner& place, const std::array<float, 3>& shares,
                           VaryingValues& values) const {
  // From the corner that has most of it, so that one which was not cut, and a value that all share, stay
  // exact.
  const float* const base = original[std::ranges::max_element(shares) - shares.begin()].varyings;
  for (size_t v = 0; v < pipeline_->program->varyings(); ++v) {
    values[v] = base[v];
    for (size_t i = 0; i < 3; ++i)
      if (shares[i] != 0) values[v] += shares[i] * (original[i].varyings[v] - base[v]);
  }
  return {place.at, place.z, place.inverse_w, values.data()};
}

inline void Rasteriser::set_up(Corners corners, int64_t turn, Lifetime lifetime) {
  for (size_t i = 0; i < 3 && lifetime == Lifetime::Passing; ++i) {
    float* const own = fragments_.own_varyings(i);
    std::copy_n(corners[i].varyings, pipeline_->program->varyings(), own);
    corners[i].varyings = own;
  }
  Interpolants& interpolants = fragments_.interpolants();
  set_planes(corners, turn, pipeline_->raster, interpolants);
  interpolants.depth.extra = is_back_ ? -1 : 1;
}

inline void Rasteriser::cover(const Coverage& coverage) {
  if (!is_fetched_) fetch_tile();
  if (const TintedDraw* const tinted = routes_.for_any(fragments_.interpolants())) {
    note(DrawRoute::Tinted);
    if (fragments_.queued) kernels_.flush(fragments_);
    kernels_.draw_tinted(*tinted, coverage, fragments_);
  } else {
    note(DrawRoute::General);
    kernels_.cover(coverage, fragments_);
  }
}

void Rasteriser::triangle(const Corners& corners, Lifetime lifetime) {
  const int64_t turn = winding(corners[0].at, corners[1].at, corners[2].at);
  if (turn == 0) return;
  Coverage coverage{area_, edges_of(corners, turn > 0)};
  if (area_.width() * area_.height() > kWorthTrimming && !trim_edges(coverage)) return;
  set_up(from_farthest(corners), turn, lifetime);
  cover(coverage);
}

void Rasteriser::rectangle(const Corners& corners, const Rect& area, Lifetime lifetime) {
  set_up(corners, winding(corners[0].at, corners[1].at, corners[2].at), lifetime);
  if (const auto [route, upright] = routes_.for_rectangle(fragments_.interpolants()); upright) {
    kernels_.flush(fragments_);
    if (kernels_.draw_upright(*upright, fragments_.interpolants(), area, fragments_.attachments.targets[0]))
      return note(route);
  }
  cover({area});
}

void Rasteriser::clipped_triangle(const Heads& heads) {
  const ClippedPolygon polygon(*pipeline_, heads);
  const Corners original = corners_of(heads);
  const Rect whole = area_;
  for (size_t last = 2; last < polygon.count; ++last) {
    const std::array parts{&polygon.vertices.front(), &polygon.vertices[last - 1], &polygon.vertices[last]};
    const Point a = parts[0]->corner.at, b = parts[1]->corner.at, c = parts[2]->corner.at;
    area_ = intersection(whole, pixels_in(extent_of(a, b, c), sample_reach(pipeline_->raster)));
    if (area_.empty() || (winding(a, b, c) < 0) != is_back_) continue;  // snapping can turn a sliver over
    Corners corners;
    for (size_t i = 0; i < 3; ++i)
      corners[i] = between(original, parts[i]->corner, parts[i]->shares, made_[i]);
    triangle(corners, Lifetime::Passing);
  }
}

void Rasteriser::outline(const Heads& heads) {
  for (size_t i = 0; i < 3; ++i) {
    if (pipeline_->raster.fill == FillMode::Wireframe) {
      line(*heads[i], *heads[(i + 1) % 3], *heads[0], /*last_pixel=*/false);
    } else if (!needs_clipping(*pipeline_->program, *heads[i])) {
      point(*heads[i]);
    }
  }
}

void Rasteriser::line(const VertexHead& from, const VertexHead& to, const VertexHead& provoking,
                      bool last_pixel) {
  Corner start = Corner::of(from), end = Corner::of(to);
  std::array<std::array<float, 3>, 2> shares{{{1, 0, 0}, {0, 1, 0}}};
  if (needs_clipping(*pipeline_->program, from) || needs_clipping(*pipeline_->program, to)) {
    const ClippedPolygon clipped(*pipeline_, {{&from, &to}});
    if (clipped.count < 2) return;
    start = clipped.vertices[0].corner;
    end = clipped.vertices[1].corner;
    shares = {clipped.vertices[0].shares, clipped.vertices[1].shares};
  }
  const LineSetup setup(start.at, end.at, last_pixel);
  Coverage coverage{setup.pixels_in(area_), setup.edges};
  if (coverage.area.empty() || !trim_edges(coverage)) return;

  const Corners original = corners_of({{&from, &to}});
  for (size_t i = 0; i < 2; ++i)
    for_each_varying(pipeline_->raster.flat, [&](size_t v) { adjusted_[i][v] = provoking.varyings()[v]; });
  // A third corner beside the first makes everything change only along the line.
  Corners corners{between(original, start, shares[0], made_[0]), between(original, end, shares[1], made_[1])};
  if (start.at == end.at) ++corners[1].at.x;
  corners[2] = corners[0];
  corners[2].at = {start.at.x + (setup.is_steep ? kSubpixels : 0),
                   start.at.y + (setup.is_steep ? 0 : kSubpixels)};
  set_up(corners, winding(corners[0].at, corners[1].at, corners[2].at), Lifetime::Passing);
  cover(coverage);
}

void Rasteriser::point(const VertexHead& v) {
  const int reach = point_reach(*pipeline_, v);
  if (reach <= 0) return;
  const auto corner = [&](int right, int below) -> Corner {
    VaryingValues& values = made_[2 * below + right];
    std::copy_n(v.varyings(), pipeline_->program->varyings(), values.begin());
    for_each_varying(pipeline_->raster.sprite, [&](size_t i) {
      values[i] =
          static_cast<float>(std::array{right, below, 0, 0}[pipeline_->program->pixel.varyings[i].component]);
    });
    return {
        {v.x + (right ? reach : -reach), v.y + (below ? reach : -reach)}, v.z, v.inverse_w, values.data()};
  };
  const Corners upper{corner(0, 0), corner(1, 0), corner(0, 1)};
  if (pipeline_->raster.antialiased) {
    triangle(upper, Lifetime::Passing);
    triangle({upper[1], corner(1, 1), upper[2]}, Lifetime::Passing);
  } else if (const Rect area = intersection(area_, pixels_in({v.x, v.y, v.x, v.y}, reach)); !area.empty()) {
    rectangle(upper, area, Lifetime::Passing);
  }
}

}  // namespace soft9
