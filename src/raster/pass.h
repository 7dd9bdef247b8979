// Draws and clears of one set of attachments. One thread takes a tile through them all.
#pragma once

#include "blit/fill.h"
#include "geometry/batch.h"

namespace soft9 {

class Rasteriser;

class Pass {
 public:
  struct Clear {
    Fill fill;
    size_t after_pieces;
  };

  Pass(const DrawKernels& kernels, const Attachments& bound) : attachments(bound), kernels_(kernels) {}

  void add_clear(const Fill& fill) { clears.push_back({fill, pieces()}); }
  [[nodiscard]] size_t pieces() const;
  [[nodiscard]] int64_t cleared_pixels() const;

  void run(Range parts, Scratch scratch);

  Attachments attachments;
  std::vector<std::unique_ptr<Batch>> batches;  // which have all run before the pass does
  std::vector<Clear> clears;
  Account* account = nullptr;
  Rect tiles;                                       // the parts, row by row
  std::atomic<uint16_t> routes = 0, obstacles = 0;  // as in RoutesTaken

 private:
  [[nodiscard]] bool is_dense() const;
  void draw_tile(Point tile, Rasteriser& rasteriser, const Primitive** found) const;

  const DrawKernels& kernels_;
};

}  // namespace soft9
