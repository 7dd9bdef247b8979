// Draws the part of each primitive that lies in one tile.
#pragma once

#include "geometry/batch.h"
#include "geometry/clip.h"
#include "raster/routes.h"
#include "raster/setup.h"
#include "raster/shading.h"

namespace soft9 {

class Rasteriser {
 public:
  Rasteriser(const DrawKernels& kernels, Fragments& fragments)
      : kernels_(kernels), fragments_(fragments), routes_(kernels, fragments), shading_(kernels, fragments) {}

  void begin_tile(const Rect& tile);
  void draw(const Batch& batch, const Primitive& primitive);
  // Leaves all that has been drawn in the attachments.
  void finish();

  bool fetches_tiles = false;  // whole, before a primitive's blocks are first drawn in one
  RoutesTaken taken;

 private:
  using Heads = std::array<const VertexHead*, 3>;

  // Whether a primitive's varyings will still be there when its quads are shaded.
  enum class Lifetime { Lasting, Passing };

  void begin(const Piece& piece);
  std::span<float> room_for(size_t corner) {
    return {&made_[corner * pipeline_->program->varyings()], pipeline_->program->varyings()};
  }

  void triangle(const Corners& corners, Lifetime lifetime);
  void rectangle(const Corners& corners, const Rect& area, Lifetime lifetime);
  bool narrow_rectangle(const PlaneSetup& planes, const Rect& extent, const Rect& area);
  void polygon(std::span<const Corner> corners, Lifetime lifetime);
  void clipped_triangle(const Heads& heads);
  void outline(const Heads& heads);
  void line(const VertexHead& from, const VertexHead& to, const VertexHead& provoking, bool last_pixel);
  void point(const VertexHead& v);

  template <class SetUp>
  void cover(Coverage coverage, Lifetime lifetime, const SetUp& set_up);
  void draw_blocks(const Coverage& coverage, const PlaneSetup& planes, Lifetime lifetime);
  void catch_up();
  void fetch_tile();

  const DrawKernels& kernels_;
  Fragments& fragments_;
  const Piece* piece_ = nullptr;
  const Pipeline* pipeline_ = nullptr;
  RouteChooser routes_;
  Rect tile_;
  Rect area_;  // of the primitive, in the tile
  bool is_fetched_ = false;
  bool is_back_ = false;
  bool needs_quads_ = false;
  std::array<VaryingValues, 3> adjusted_;
  std::array<float, ClippedPolygon::kMostVertices * kMostVaryings> made_;
  Shading shading_;
};

}  // namespace soft9
