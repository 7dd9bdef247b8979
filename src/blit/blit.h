#pragma once

#include <array>
#include <memory>
#include <optional>

#include "blit/plan.h"

namespace soft9 {

// A self-contained command, which can run over any band of rows on any thread.
struct Blit {
  const Plan* plan = nullptr;
  const Kernels* kernels = nullptr;
  Region src;
  Region dst;
  bool sample_for_sample = false;  // else sample 0 is computed, and the others copy it
  Stores stores = Stores::Cached;

  void run(Range rows, Scratch scratch) const;
};

// Prepares blits, keeping the plans that were used last.
class Blitter {
 public:
  Blitter(const Kernels& kernels, YuvMatrix matrix) : kernels_(kernels), matrix_(matrix) {}

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }

  // The blit is good until the next call, or for as long as last_plan() is held.
  Blit prepare(const Region& src, const Region& dst, Filter filter,
               const std::optional<Placement>& placement = std::nullopt);
  [[nodiscard]] const std::shared_ptr<const Plan>& last_plan() const { return recent_.front().plan; }

 private:
  struct Entry {
    BlitKey key;
    std::shared_ptr<const Plan> plan;
  };

  const Kernels& kernels_;
  YuvMatrix matrix_;
  std::array<Entry, 32> recent_;  // the latest first
};

}  // namespace soft9
