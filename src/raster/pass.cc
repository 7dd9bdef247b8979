#include "raster/pass.h"

#include "raster/rasteriser.h"

namespace soft9 {
namespace {

void draw_in_tile(const Batch& batch, std::span<const Primitive* const> primitives, Rasteriser& rasteriser) {
  constexpr size_t kAhead = 6;
  const auto fetch_vertices = [&](const Primitive& primitive) {
    if (primitive.kind == Primitive::Kind::Polygon) return fetch_line(batch.polygon_of(primitive).data());
    const Piece& piece = batch.piece_of(primitive);
    for (const uint16_t corner : primitive.corners) {
      const uint8_t* const vertex = piece.vertices + corner * piece.vertex_bytes;
      fetch_line(vertex + offsetof(VertexHead, x));
      fetch_line(vertex + piece.vertex_bytes - 1);
    }
  };
  for (size_t i = 0; i < primitives.size() + kAhead && !primitives.empty(); ++i) {
    if (i < primitives.size()) fetch_vertices(*primitives[i]);
    if (i >= kAhead) rasteriser.draw(batch, *primitives[i - kAhead]);
  }
}

}  // namespace

// Whether most of the pixels of its tiles may be drawn.
bool Pass::is_dense() const {
  int64_t pixels = 0;
  for (const auto& batch : batches) pixels += batch->pixels();
  return pixels > tiles.size().area() * kTile.area() / 4;
}

void Pass::run(Range parts, Scratch scratch) {
  auto& machine = scratch.take<Machine>();
  auto& rasteriser = scratch.take<Rasteriser>(kernels_, scratch.take<Fragments>(machine, attachments));
  auto& found = scratch.take<std::array<const Primitive*, Batch::kMostPrimitives>>();
  rasteriser.fetches_tiles = is_dense();
  for (int part = parts.begin; part < parts.end; ++part) {
    const Point tile{tiles.left + part % tiles.width(), tiles.top + part / tiles.width()};
    rasteriser.begin_tile(Rect::of(kTile, {tile.x * kTile.width, tile.y * kTile.height}));
    for (const auto& batch : batches)
      draw_in_tile(*batch, {found.data(), batch->find_in(tile, found.data())}, rasteriser);
    rasteriser.finish();
  }
  if (rasteriser.routes_taken & ~routes_taken) routes_taken |= rasteriser.routes_taken;
  report_exhaustion(machine);
}

}  // namespace soft9
