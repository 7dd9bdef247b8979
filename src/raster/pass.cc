#include "raster/pass.h"

#include "raster/rasteriser.h"

namespace soft9 {
namespace {

void fetch_corners(const Batch& batch, const Primitive& primitive) {
  if (primitive.kind == Primitive::Kind::Polygon) return fetch_line(batch.polygon_of(primitive).data());
  const Piece& piece = batch.piece_of(primitive);
  for (const uint16_t corner : primitive.corners) {
    const uint8_t* const vertex = piece.vertices + corner * piece.vertex_bytes;
    fetch_line(vertex + offsetof(VertexHead, x));
    fetch_line(vertex + piece.vertex_bytes - 1);
  }
}

}  // namespace

size_t Pass::pieces() const {
  size_t count = 0;
  for (const auto& batch : batches) count += batch->pieces();
  return count;
}

int64_t Pass::cleared_pixels() const {
  int64_t pixels = 0;
  for (const Clear& clear : clears) pixels += clear.fill.dst().rect.size().area();
  return pixels;
}

// Whether most of the pixels of its tiles may be drawn.
bool Pass::is_dense() const {
  int64_t pixels = 0;
  for (const auto& batch : batches) pixels += batch->pixels();
  return pixels > tiles.size().area() * kTile.area() / 4;
}

void Pass::draw_tile(Point tile, Rasteriser& rasteriser, const Primitive** found) const {
  const Rect area = Rect::of(kTile, {tile.x * kTile.width, tile.y * kTile.height});
  rasteriser.begin_tile(area);
  auto clear = clears.begin();
  const auto clear_before = [&](size_t piece) {
    for (; clear != clears.end() && clear->after_pieces <= piece; ++clear) {
      rasteriser.finish();
      clear->fill.run_within(area);
    }
  };
  size_t first_piece = 0;
  for (const auto& batch : batches) {
    constexpr size_t kAhead = 6;
    const std::span primitives(found, batch->find_in(tile, found));
    for (size_t i = 0; i < std::min(kAhead, primitives.size()); ++i) fetch_corners(*batch, *primitives[i]);
    for (size_t i = 0; i < primitives.size(); ++i) {
      if (i + kAhead < primitives.size()) fetch_corners(*batch, *primitives[i + kAhead]);
      clear_before(first_piece + primitives[i]->piece);
      rasteriser.draw(*batch, *primitives[i]);
    }
    first_piece += batch->pieces();
  }
  clear_before(first_piece);
  rasteriser.finish();
}

void Pass::run(Range parts, Scratch scratch) {
  Meter meter;
  meter.charge_to(account);
  auto& machine = scratch.take<Machine>();
  auto& rasteriser = scratch.take<Rasteriser>(kernels_, scratch.take<Fragments>(machine, attachments));
  auto& found = scratch.take<std::array<const Primitive*, Batch::kMostPrimitives>>();
  rasteriser.fetches_tiles = is_dense();
  for (int part = parts.begin; part < parts.end; ++part)
    draw_tile({tiles.left + part % tiles.width(), tiles.top + part / tiles.width()}, rasteriser,
              found.data());
  if (rasteriser.taken.routes & ~routes) routes |= rasteriser.taken.routes;
  if (rasteriser.taken.obstacles & ~obstacles) obstacles |= rasteriser.taken.obstacles;
  if (account) account->obstacles |= rasteriser.taken.obstacles;
  meter.charge_to(nullptr);
  report_exhaustion(machine);
}

}  // namespace soft9
