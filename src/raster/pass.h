// Draws to one set of attachments. Each part of the task is a tile, which one thread takes through every
// batch.
#pragma once

#include "geometry/batch.h"

namespace soft9 {

class Pass final : public Task {
 public:
  Pass(const DrawKernels& kernels, const Attachments& bound) : attachments(bound), kernels_(kernels) {}

  void run(Range parts, Scratch scratch) override;

  Attachments attachments;
  std::vector<std::unique_ptr<Batch>> batches;  // which have all run before the pass does
  Rect tiles;                                   // numbered row by row
  std::atomic<uint32_t> routes_taken = 0;       // a bit for each DrawRoute

 private:
  [[nodiscard]] bool is_dense() const;

  const DrawKernels& kernels_;
};

}  // namespace soft9
