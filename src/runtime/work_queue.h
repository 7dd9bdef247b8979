// Runs jobs over bands of rows on a pool of workers. A job waits only for earlier jobs that it conflicts
// with, so the results are those of running them all in order. One thread at a time may submit; any may wait.
#pragma once

#include <bitset>
#include <list>

#include "base/process.h"
#include "runtime/accesses.h"
#include "runtime/job.h"

namespace soft9 {

// For a benchmark that models more cores than it has. With one thread, it hears of all that the queue does.
class QueueObserver {
 public:
  virtual ~QueueObserver() = default;
  // It must run the job.
  virtual void run(Fence number, const Job& job, const Accesses& accesses, Scratch scratch) = 0;
  virtual void note_wait(Fence fence) = 0;
  virtual void note_wait(const Storage& storage) = 0;
};
inline QueueObserver* g_queue_observer = nullptr;

class WorkQueue {
 public:
  static constexpr size_t kSlots = 128;

  // With one thread a job runs as it is submitted; unless `defers`, and then only when something waits for
  // it.
  explicit WorkQueue(int threads, bool defers = false);
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;
  ~WorkQueue();

  // Whether a job that is not worth a thread may simply be run by the caller now.
  [[nodiscard]] bool idle() const {
    return pending_count_.load(std::memory_order_acquire) == 0 && !held_ && !g_queue_observer;
  }
  [[nodiscard]] int threads() const { return threads_; }

  // When the queue is full, the caller works until it is not. Says whether the caller has run the job.
  bool submit(const Job& job, const Accesses& accesses);
  void submit(const Job& job, const SharedStorage& read, const SharedStorage& written);  // either may be null

  [[nodiscard]] Fence fence() const { return Fence{submitted_.load()}; }
  [[nodiscard]] bool reached(Fence fence);
  // Whether such an access would have to wait for a job after `excused`.
  [[nodiscard]] bool delays(const Storage& storage, Access access, Fence excused = {});

  // These work on the jobs that they wait for.
  void finish(const Storage& storage);
  void finish(Fence fence);
  void finish_all() { finish(fence()); }
  void help_until(Fence fence, Clock::time_point deadline);

  // While held, jobs run only when something waits for them.
  void hold(bool held);
  [[nodiscard]] bool held() const { return held_; }

  // The submitting thread's, for what it runs itself.
  [[nodiscard]] Scratch scratch() const { return submitters_scratch_.all(); }

  // Between these two no band is half done. A child starts workers of its own when it needs them.
  bool pause_for_fork(Clock::time_point deadline);
  void resume_after_fork(ForkSide side);

 private:
  using Slots = std::bitset<kSlots>;
  using Lock = std::unique_lock<Mutex>;

  // A waiting thread works from the top and workers from the bottom, so that rows stay in one core's cache.
  enum class End { Top, Bottom };

  struct Slot {
    Job job;
    Accesses accesses;
    Fence number{};
    Slots blockers;  // earlier jobs that must finish first, directly or not
    int running = 0;
  };

  struct Worker {
    explicit Worker(WorkQueue& queue) : thread([this, &queue] { queue.work(scratch.all()); }) {}
    ScratchMemory scratch;
    Thread thread;
  };

  [[nodiscard]] size_t index_of(const Slot& slot) const { return &slot - slots_.data(); }
  template <class Predicate>
  [[nodiscard]] Slots pending_where(const Predicate& predicate) const;
  [[nodiscard]] Slots before(Fence fence) const;

  void start_workers();
  void work(Scratch scratch);
  bool run_one_band(Lock& lock, Slots candidates, End end, Scratch scratch);
  void retire(Slot& slot);
  void complete(Lock& lock, Slots jobs, Clock::time_point deadline = Clock::time_point::max());
  void await_change(Lock& lock);
  void announce_change();

  Mutex mutex_;
  Condition changed_;
  std::atomic<uint32_t> changes_ = 0;
  Accesses both_;  // for its allocations
  std::vector<Slot> slots_{kSlots};
  std::vector<Slot*> pending_, free_;  // the first has the oldest first
  std::atomic<size_t> pending_count_ = 0;
  std::atomic<uint64_t> submitted_ = 0;
  std::atomic<int> threads_;
  std::atomic<bool> held_ = false;
  bool defers_;
  bool stopping_ = false;
  bool is_abandoned_ = false;  // at the process's exit, with jobs undone that later ones may count on
  bool is_helped_ = false;     // by a waiting thread
  int waiters_ = 0;
  std::atomic<bool> forking_ = false;
  ScratchMemory submitters_scratch_, helpers_scratch_;
  std::list<Worker> workers_;
};

}  // namespace soft9
