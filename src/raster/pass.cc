#include "raster/pass.h"

#include "raster/rasteriser.h"

namespace soft9 {

void Pass::run(Range parts, Scratch scratch) {
  auto& machine = scratch.take<Machine>();
  auto& rasteriser = scratch.take<Rasteriser>(kernels_, scratch.take<Fragments>(machine, attachments));
  for (int part = parts.begin; part < parts.end; ++part) {
    const Point tile{tiles.left + part % tiles.width(), tiles.top + part / tiles.width()};
    const Rect pixels = Rect::of(kTile, {tile.x * kTile.width, tile.y * kTile.height});
    for (const auto& batch : batches)
      batch->for_each_in(tile, [&](const Piece& piece, const Primitive& primitive) { rasteriser.draw(piece, primitive, pixels); });
    rasteriser.finish();
  }
  if (rasteriser.routes_taken & ~routes_taken) routes_taken |= rasteriser.routes_taken;
  report_exhaustion(machine);
}

}  // namespace soft9
