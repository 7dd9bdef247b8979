#include "raster/rasteriser.h"

#include <bit>
#include <utility>

namespace soft9 {
namespace {

// In subpixels. A longer edge is looked at first: it may miss the area, where its value would not fit 32
// bits. One of the longest needs the area in halves even so.
constexpr int kShortEdge = 32 * kSubpixels, kLongEdge = 1 << 23;
// The pixels of a square are more likely to branch alike than those of a row.
constexpr int kWidthForBranches = 16;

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
  fragments_.corner = tile.origin();
  is_fetched_ = !fetches_tiles;
}

// A store that misses the cache holds up all that come after it, and a tile's rows are too short to be
// foreseen.
void Rasteriser::fetch_tile() {
  is_fetched_ = true;
  for (const Image& image : fragments_.attachments.targets) {
    const Rect part = image.data ? intersection(tile_, image.bounds()) : Rect{};
    if (part.empty()) continue;
    const size_t bytes = row_bytes(*image.format, part.width());
    for (int sample = 0; sample < image.samples; ++sample) {
      const Plane rows = Region{image.sample(sample), part}.pixels();
      for (int y = 0; y < part.height(); ++y)
        for (size_t at = 0; at < bytes; at += kCacheLine) fetch_line(rows.row(y) + at);
    }
  }
}

void Rasteriser::begin(const Piece& piece) {
  piece_ = &piece;
  pipeline_ = piece.pipeline;
  const PixelState& state = pipeline_->pixel;
  needs_quads_ = !state.code.empty() || state.samples > 1 || !pipeline_->counts.empty();
  routes_.begin(piece);
  shading_.begin(piece);
}

void Rasteriser::finish() {
  if (!std::exchange(piece_, nullptr)) return;
  shading_.finish();
  kernels_.put_depths_back(fragments_);
}

void Rasteriser::draw(const Batch& batch, const Primitive& primitive) {
  const Piece& piece = batch.piece_of(primitive);
  if (&piece != piece_) begin(piece);
  area_ = intersection(primitive.bounds(), tile_);
  is_back_ = primitive.is_back;
  shading_.note_primitive();
  using enum Primitive::Kind;
  if (primitive.kind == Polygon) return polygon(batch.polygon_of(primitive), Lifetime::Lasting);
  const Heads heads{&piece.vertex_at(primitive.corners[0]), &piece.vertex_at(primitive.corners[1]),
                    &piece.vertex_at(primitive.corners[2])};
  const Corners plain{Corner::of(*heads[0]), Corner::of(*heads[1]), Corner::of(*heads[2])};
  switch (primitive.kind) {
    case Triangle:
      if (pipeline_->raster.flat | pipeline_->raster.wrapped)
        return triangle(adjusted_corners(*pipeline_, heads, adjusted_), Lifetime::Passing);
      return triangle(plain, Lifetime::Lasting);
    case Rectangle: return rectangle(plain, area_, Lifetime::Lasting);
    case ClippedTriangle: return clipped_triangle(heads);
    case Outline: return outline(heads);
    case Point: return point(*heads[0]);
    default: return line(*heads[0], *heads[1], *heads[0], primitive.kind == LineWithLastPixel);
  }
}

// Each step is taken only if the one before has left some pixels.
inline void Rasteriser::draw_blocks(const Coverage& coverage, const PlaneSetup& planes, Lifetime lifetime) {
  if (!is_fetched_ && pipeline_->pixel.needs.writes_targets) fetch_tile();
  shading_.make_room();
  Interpolants& interpolants = fragments_.interpolants();
  planes.set_depth(pipeline_->raster, is_back_, interpolants);
  Obstacle obstacle = routes_.obstacle(planes.is_affine());
  if (obstacle == Obstacle::None) {
    planes.set_barycentrics(interpolants);
    obstacle = pipeline_->pixel.samples > 1 ? Obstacle::Multisampling
               : routes_.has_border()       ? Obstacle::Border
                                            : routes_.prepare(interpolants);
  }
  if (obstacle == Obstacle::None) {
    taken.add(DrawRoute::NarrowBlocks);
    catch_up();
    return kernels_.draw_narrow_blocks(routes_.draw(), coverage.area, fragments_);
  }

  taken.add(DrawRoute::General);
  taken.add(obstacle);
  const auto bit = static_cast<uint16_t>(1 << static_cast<int>(obstacle));
  if (Account* const account = pipeline_->account; account && !(account->obstacles & bit))
    account->obstacles |= bit;
  if (!needs_quads_) return kernels_.test_blocks(coverage.area, fragments_);
  const size_t before = fragments_.queued;
  kernels_.queue_quads(coverage, fragments_);
  if (fragments_.queued == before) return;
  planes.set_barycentrics(interpolants);
  if (lifetime == Lifetime::Passing)
    for (const float*& corner : interpolants.corners)
      corner = shading_.keep({corner, pipeline_->program->varyings()});
  shading_.note_queued();
}

// Before the narrow path draws the primitive that has just been set up.
void Rasteriser::catch_up() {
  if (!shading_.is_behind()) return;
  const Interpolants own = fragments_.interpolants();
  shading_.catch_up();
  fragments_.interpolants() = own;
}

// set_up() gives the primitive's planes.
template <class SetUp>
void Rasteriser::cover(Coverage coverage, Lifetime lifetime, const SetUp& set_up) {
  int32_t longest = 0;
  for (const Edge& e : coverage.edges) longest |= std::abs(e.a) | std::abs(e.b);
  const int width = pipeline_->pixel.needs.branches ? kWidthForBranches
                    : longest < kLongEdge           ? kTile.width
                                                    : kTile.width / 2;
  const Coverage whole = coverage;
  for (int left = whole.area.left & -width; left < whole.area.right; left += width, coverage = whole) {
    coverage.area.left = std::max(whole.area.left, left);
    coverage.area.right = std::min(whole.area.right, left + width);
    if (longest >= kShortEdge && !trim_edges(coverage)) continue;
    kernels_.find_blocks(coverage, fragments_);
    if (fragments_.block_count > 0) draw_blocks(coverage, set_up(), lifetime);
  }
}

void Rasteriser::triangle(const Corners& corners, Lifetime lifetime) {
  const int64_t signed_area = winding(corners[0].at, corners[1].at, corners[2].at);
  if (signed_area != 0)
    cover({area_, edges_of(corners, signed_area > 0)}, lifetime,
          [&] { return PlaneSetup(from_farthest(corners), signed_area); });
}

// `extent` is in subpixels. Says whether it has drawn the rectangle.
bool Rasteriser::narrow_rectangle(const PlaneSetup& planes, const Rect& extent, const Rect& area) {
  if (routes_.obstacle(/*is_affine=*/true) != Obstacle::None) return false;
  shading_.make_room();
  Interpolants& interpolants = fragments_.interpolants();
  planes.set_depth(pipeline_->raster, is_back_, interpolants);
  planes.set_barycentrics(interpolants);
  if (routes_.prepare(interpolants) != Obstacle::None || !routes_.can_go_by_rows(interpolants)) return false;

  const PixelState& state = pipeline_->pixel;
  std::array<Rect, kMostSamples> covered;
  for (int sample = 0; sample < state.samples; ++sample) {
    constexpr int kSixteenth = kSubpixels / 16;
    const Point at = pipeline_->raster.antialiased ? sample_position(state.samples, sample) : Point{};
    const Rect own = intersection(area, pixels_in(extent.moved(-at.x * kSixteenth, -at.y * kSixteenth), 0));
    if (state.sample_mask >> sample & 1 && !own.empty()) covered[sample] = own;
  }
  catch_up();
  return kernels_.draw_narrow_rectangle(routes_.draw(), std::span(covered).first(state.samples), fragments_);
}

void Rasteriser::rectangle(const Corners& corners, const Rect& area, Lifetime lifetime) {
  const PlaneSetup planes(corners, winding(corners[0].at, corners[1].at, corners[2].at));
  const Rect extent = extent_of(corners[0].at, corners[1].at, corners[2].at);
  if (narrow_rectangle(planes, extent, area)) return taken.add(DrawRoute::NarrowRectangle);
  const auto set_up = [&] { return planes; };
  if (!pipeline_->raster.antialiased) return cover({area}, lifetime, set_up);

  // Each half has three edges that cut through pixels.
  const int middle = std::clamp(first_centre_from((extent.left + extent.right) / 2), area.left, area.right);
  const Edge top{0, 1, -extent.top}, bottom{0, -1, extent.bottom - 1};
  if (middle > area.left)
    cover({{area.left, area.top, middle, area.bottom}, {top, bottom, Edge{1, 0, -extent.left}}}, lifetime,
          set_up);
  if (middle < area.right)
    cover({{middle, area.top, area.right, area.bottom}, {top, bottom, Edge{-1, 0, extent.right - 1}}},
          lifetime, set_up);
}

void Rasteriser::polygon(std::span<const Corner> corners, Lifetime lifetime) {
  const Rect whole = area_;
  for (size_t last = 2; last < corners.size(); ++last) {
    const Point a = corners[0].at, b = corners[last - 1].at, c = corners[last].at;
    area_ = intersection(whole, pixels_in(extent_of(a, b, c), sample_reach(pipeline_->raster)));
    if (area_.empty() || (winding(a, b, c) < 0) != is_back_) continue;  // snapping can turn a sliver over
    triangle({corners[0], corners[last - 1], corners[last]}, lifetime);
  }
}

void Rasteriser::clipped_triangle(const Heads& heads) {
  const ClippedPolygon clipped(*pipeline_, heads);
  std::array<Corner, ClippedPolygon::kMostVertices> corners;
  clipped.make_corners(*pipeline_, heads, corners.data(), made_.data());
  polygon(std::span(corners).first(clipped.count), Lifetime::Passing);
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
  std::array<std::array<float, 3>, 2> barycentrics{{{1, 0, 0}, {0, 1, 0}}};
  if (needs_clipping(*pipeline_->program, from) || needs_clipping(*pipeline_->program, to)) {
    const ClippedPolygon clipped(*pipeline_, {{&from, &to}});
    if (clipped.count < 2) return;
    start = clipped.vertices[0].corner;
    end = clipped.vertices[1].corner;
    barycentrics = {clipped.vertices[0].barycentrics, clipped.vertices[1].barycentrics};
  }
  const LineSetup setup(start.at, end.at, last_pixel);
  Coverage coverage{setup.pixels_in(area_), setup.edges};
  if (coverage.area.empty() || !trim_edges(coverage)) return;

  const Corners original = adjusted_corners(*pipeline_, {{&from, &to}}, adjusted_);
  for (size_t i = 0; i < 2; ++i)
    for_each_varying(pipeline_->raster.flat, [&](size_t v) { adjusted_[i][v] = provoking.varyings()[v]; });
  // A third corner beside the first makes everything change only along the line.
  Corners corners{between(original, start, barycentrics[0], room_for(0)),
                  between(original, end, barycentrics[1], room_for(1))};
  if (start.at == end.at) ++corners[1].at.x;
  corners[2] = corners[0];
  corners[2].at = {start.at.x + (setup.is_steep ? kSubpixels : 0),
                   start.at.y + (setup.is_steep ? 0 : kSubpixels)};
  cover(coverage, Lifetime::Passing,
        [&] { return PlaneSetup(corners, winding(corners[0].at, corners[1].at, corners[2].at)); });
}

void Rasteriser::point(const VertexHead& v) {
  const int reach = point_reach(*pipeline_, v);
  if (reach <= 0) return;
  const auto corner = [&](int right, int below) -> Corner {
    const std::span<float> values = room_for(2 * below + right);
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
