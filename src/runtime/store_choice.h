// Chooses whether a blit writes through the caches or past them. Past them, a destination need not be read
// first; but one that was still there is thrown out. Which is quicker depends on the processor, and on who
// else uses its cache. So the first choice is a guess, and a blit that keeps coming is then timed both ways.
#pragma once

#include <array>
#include <cmath>

#include "base/thread.h"
#include "blit/plan.h"
#include "runtime/storage.h"

namespace soft9 {

// Of one blit, whose bands may run on several threads.
class BlitTiming {
 public:
  void add(int rows, Clock::duration time) {
    ticks_ += time.count();
    rows_ += rows;
  }
  void clear() { ticks_ = rows_ = 0; }
  [[nodiscard]] std::optional<double> per_row() const {
    return rows_ > 0 ? std::optional(static_cast<double>(ticks_) / rows_) : std::nullopt;
  }

 private:
  std::atomic<Clock::rep> ticks_ = 0;
  std::atomic<int> rows_ = 0;
};

class StoreChooser {
 public:
  struct Choice {
    Stores stores = Stores::Cached;
    BlitTiming* timing = nullptr;  // if it wants to know; good for as long as the chooser is
  };

  // Of the largest cache; 0 where streaming never pays.
  explicit StoreChooser(uint64_t cache_bytes) : cache_bytes_(cache_bytes) {}

  Choice choose(const Plan* plan, Storage& src, uint64_t src_bytes, Storage& dst, uint64_t dst_bytes);

 private:
  static constexpr size_t kTimings = 4;

  struct LeastTimes {
    double cached = INFINITY, streamed = INFINITY;
  };

  // Of one plan, whose destinations come round again after about so much traffic.
  struct Trial {
    const Plan* plan = nullptr;
    int traffic_bits = 0;
    Stores chosen = Stores::Cached;
    size_t timed = 0;    // first the chosen way, then the other
    int blits_left = 0;  // until it is timed again
    int unsettled = 0;   // blits of this trial that found their destination written the other way
    std::array<std::array<BlitTiming, kTimings>, 2> timings;
    LeastTimes earlier;  // of trials since the choice was last confirmed

    void rest();
  };

  Trial& trial_for(const Plan* plan, uint64_t cycle, uint64_t dst_bytes);
  void decide(Trial& trial, uint64_t cycle) const;

  uint64_t cache_bytes_;
  uint64_t traffic_ = 0;
  std::array<Trial, 16> trials_;
  size_t next_trial_ = 0;
};

}  // namespace soft9
