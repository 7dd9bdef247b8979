// Runs jobs over bands of rows on a pool of workers. A job waits only for earlier jobs that it conflicts
// with, so the results are those of running them all in order. One thread at a time may call in.
#pragma once

#include <limits>
#include <list>
#include <span>
#include <variant>
#include <vector>

#include "base/process.h"
#include "base/task.h"
#include "blit/blit.h"
#include "blit/fill.h"
#include "runtime/storage.h"

namespace soft9 {

struct Access {
  SharedStorage storage;
  bool writes = false;
};

struct Job {
  std::variant<std::monostate, Blit, Fill, Task*> work;
  Range rows;
  int grain = 1;                      // bands are multiples of this many rows
  std::shared_ptr<const void> owner;  // of what `work` points to
  int most_at_once = INT32_MAX;       // for rows whose costs differ widely

  void run(Range band, Scratch scratch) const;
};

class WorkQueue {
 public:
  // Names the jobs submitted so far.
  enum class Fence : uint64_t {};

  explicit WorkQueue(int threads);
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;
  ~WorkQueue();

  // Whether a job that is not worth a thread may simply be run by the caller now.
  [[nodiscard]] bool idle() const { return pending_.load(std::memory_order_acquire) == 0 && !held_; }

  // A small job wakes nobody, and one with no accesses comes after all others. When the queue is full, the
  // caller works until it is not. Says whether the caller has run the job.
  bool submit(Job job, std::span<const Access> accesses, bool small);

  // Whether a program that asks not to wait for it should be turned away. Jobs before excuse() do not count.
  [[nodiscard]] bool uses(const Storage& storage);
  void excuse() { excused_ = fence(); }
  [[nodiscard]] Fence fence() const { return Fence{submitted_}; }
  [[nodiscard]] bool reached(Fence fence);

  // These work on the jobs that they wait for.
  void finish(const Storage& storage);
  void finish(Fence fence);
  void finish_all();
  void help_until(Fence fence, Clock::time_point deadline);

  // While held, jobs run only when something waits for them.
  void hold(bool held);
  [[nodiscard]] bool held() const { return held_; }

  // The calling thread's, for what it runs itself.
  [[nodiscard]] Scratch scratch() const { return callers_scratch_.all(); }

  // Between these two no band is half done. A child starts workers of its own when it needs them.
  bool pause_for_fork(Clock::time_point deadline);
  void resume_after_fork(ForkSide side);

 private:
  using Slots = uint32_t;  // a bit for each
  using Lock = std::unique_lock<Mutex>;
  static constexpr int kSlots = std::numeric_limits<Slots>::digits;
  static constexpr Slots kAllSlots = ~Slots{0};

  // The caller works from the top and workers from the bottom, so that rows stay in one core's cache.
  enum class End { Top, Bottom };

  struct Slot {
    Job job;
    std::vector<Access> accesses;
    uint64_t number = 0;
    Slots blockers = 0;  // earlier jobs that must finish first, directly or not
    int running = 0;
  };

  struct Worker {
    explicit Worker(WorkQueue& queue) : thread([this, &queue] { queue.work(scratch.all()); }) {}
    ScratchMemory scratch;
    Thread thread;
  };

  template <class Predicate>
  [[nodiscard]] Slots pending_where(const Predicate& predicate) const;
  [[nodiscard]] Slots users_of(const Storage& storage, bool readers_too) const;
  [[nodiscard]] Slots before(Fence fence) const;

  void start_workers();
  void work(Scratch scratch);
  bool run_one_band(Lock& lock, Slots candidates, End end, Scratch scratch);
  void complete(Lock& lock, Slots jobs, Clock::time_point deadline = Clock::time_point::max());
  void await_change(Lock& lock);
  void announce_change();

  Mutex mutex_;
  Condition changed_;
  std::atomic<uint32_t> changes_ = 0;
  std::atomic<Slots> pending_ = 0;
  std::array<Slot, kSlots> slots_;
  uint64_t submitted_ = 0;
  Fence excused_{};
  int threads_;
  bool held_ = false;
  bool stopping_ = false;
  std::atomic<bool> forking_ = false;
  ScratchMemory callers_scratch_;
  std::list<Worker> workers_;
};

}  // namespace soft9
