// Draws the part of each primitive that lies in one tile.
#pragma once

#include "geometry/assemble.h"
#include "raster/routes.h"
#include "raster/setup.h"

namespace soft9 {

class Rasteriser {
 public:
  Rasteriser(const DrawKernels& kernels, Fragments& fragments) : kernels_(kernels), fragments_(fragments) {}

  void begin_tile(const Rect& tile);
  void draw(const Piece& piece, const Primitive& primitive);
  void finish();

  bool fetches_tiles = false;  // whole, before the general route first draws in one
  uint32_t routes_taken = 0;   // a bit for each DrawRoute

 private:
  using VaryingValues = std::array<float, kMostVaryings>;
  using Heads = std::array<const VertexHead*, 3>;

  // Whether a primitive's varyings will still be there when its quads are shaded.
  enum class Lifetime { Lasting, Passing };

  void begin(const Piece& piece);
  Corners corners_of(std::span<const VertexHead* const> heads);
  Corner between(const Corners& original, const Corner& place, const std::array<float, 3>& shares,
                 VaryingValues& values) const;

  void triangle(const Corners& corners, Lifetime lifetime);
  void rectangle(const Corners& corners, const Rect& area, Lifetime lifetime);
  void clipped_triangle(const Heads& heads);
  void outline(const Heads& heads);
  void line(const VertexHead& from, const VertexHead& to, const VertexHead& provoking, bool last_pixel);
  void point(const VertexHead& v);

  void set_up(Corners corners, int64_t turn, Lifetime lifetime);
  void fetch_tile();
  void note(DrawRoute route) { routes_taken |= 1 << static_cast<int>(route); }
  void cover(const Coverage& coverage);

  const DrawKernels& kernels_;
  Fragments& fragments_;
  const Piece* piece_ = nullptr;
  const Pipeline* pipeline_ = nullptr;
  RouteChooser routes_;
  Rect tile_;
  Rect area_;  // of the primitive, in the tile
  bool is_fetched_ = false;
  bool is_back_ = false;
  std::array<VaryingValues, 3> adjusted_;
  std::array<VaryingValues, 4> made_;
};

}  // namespace soft9
