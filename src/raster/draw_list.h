#pragma once

#include <memory>

#include "base/scratch.h"
#include "kernels/kernels.h"
#include "raster/primitive.h"

namespace soft9 {

// Primitives for one target, in order. Like a blit, it can run over any band of rows on any thread.
struct DrawList {
  // Rows are drawn this many at a time, so that they stay in the cache from one primitive to the next.
  static constexpr int kTileRows = 64;

  void run(Range rows, Scratch scratch) const;

  const Kernels* kernels = nullptr;
  Image target;
  Image depth;
  std::vector<std::shared_ptr<const Program>> programs;
  std::vector<Primitive> primitives;
  std::vector<Gradient> gradients;
  Rect touched;
  int64_t area = 0;  // of all the primitives' bounds
};

}  // namespace soft9
