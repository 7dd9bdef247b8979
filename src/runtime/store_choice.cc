#include "runtime/store_choice.h"

#include <bit>
#include <utility>

namespace soft9 {
namespace {

constexpr uint64_t kWorthStreaming = 256 << 10;
constexpr int kBlitsBetweenTrials = 500, kBlitsAfterAChange = 16, kMostUnsettled = 64;
constexpr uint32_t kRoundsToFillACache = 5;  // it takes in only part of what is new to it each time

Stores other_than(Stores stores) { return stores == Stores::Cached ? Stores::Streamed : Stores::Cached; }

// Gives how many blits just before this one wrote in the same way.
uint32_t count_blit(Storage& dst, Stores stores) {
  const bool is_cached = stores == Stores::Cached;
  (is_cached ? dst.streamed_blits : dst.cached_blits) = 0;
  return (is_cached ? dst.cached_blits : dst.streamed_blits)++;
}

// Whatever else the machine does can only add to a time.
double least_time(double least, std::span<const BlitTiming> timings) {
  for (const BlitTiming& timing : timings) least = std::min(least, timing.per_row().value_or(least));
  return least;
}

}  // namespace

void StoreChooser::Trial::rest() {
  timed = unsettled = 0;
  blits_left = kBlitsBetweenTrials;
  earlier = {};
}

StoreChooser::Trial& StoreChooser::trial_for(const Plan* plan, uint64_t cycle, uint64_t dst_bytes) {
  const int bits = static_cast<int>(std::bit_width(cycle));
  for (Trial& trial : trials_)
    if (trial.plan == plan && trial.traffic_bits == bits) return trial;
  Trial& trial = trials_[next_trial_++ % trials_.size()];
  trial.plan = plan;
  trial.traffic_bits = bits;
  trial.chosen =
      cycle > cache_bytes_ * 3 / 4 || dst_bytes > cache_bytes_ / 2 ? Stores::Streamed : Stores::Cached;
  trial.rest();
  trial.blits_left = 0;
  return trial;
}

// What stays in the cache is also quicker for whoever reads it next, which no time here shows. But what
// barely fits stays only while nothing else wants the room, and is then far slower.
void StoreChooser::decide(Trial& trial, uint64_t cycle) const {
  const bool was_cached = trial.chosen == Stores::Cached;
  const LeastTimes least{least_time(trial.earlier.cached, trial.timings[was_cached ? 0 : 1]),
                         least_time(trial.earlier.streamed, trial.timings[was_cached ? 1 : 0])};
  const double filled = static_cast<double>(cycle) / static_cast<double>(cache_bytes_);
  const double allowed =
      std::lerp(0.8, 1.1, std::clamp((filled - 0.5) / 0.25, 0.0, 1.0));  // of the cached time
  const Stores quicker = least.streamed < least.cached * allowed ? Stores::Streamed : Stores::Cached;
  trial.rest();
  if (std::exchange(trial.chosen, quicker) != quicker) {  // a busy moment may have swayed it
    trial.blits_left = kBlitsAfterAChange;
    trial.earlier = least;
  }
}

StoreChooser::Choice StoreChooser::choose(const Plan* plan, Storage& src, uint64_t src_bytes, Storage& dst,
                                          uint64_t dst_bytes) {
  const uint64_t cycle = traffic_ - dst.used_at;
  src.used_at = dst.used_at = traffic_;
  traffic_ += src_bytes + dst_bytes;
  if (cache_bytes_ == 0 || dst_bytes < kWorthStreaming) return {};

  Trial& trial = trial_for(plan, cycle, dst_bytes);
  if (trial.timed == 2 * kTimings) decide(trial, cycle);
  Choice choice{trial.timed < kTimings ? trial.chosen : other_than(trial.chosen)};
  // A time tells nothing until the destination has settled into the cache, or out of it.
  const bool may_stay = choice.stores == Stores::Cached && cycle < cache_bytes_;
  const uint32_t alike = count_blit(dst, choice.stores);
  if (trial.blits_left > 0) {
    --trial.blits_left;
  } else if (alike >= (may_stay ? kRoundsToFillACache : 1)) {
    choice.timing = &trial.timings[trial.timed / kTimings][trial.timed % kTimings];
    choice.timing->clear();
    ++trial.timed;
  } else if (alike == 0 && ++trial.unsettled == kMostUnsettled) {
    trial.rest();  // another blit keeps writing this destination the other way
  }
  return choice;
}

}  // namespace soft9
