// Gathers draws and clears into batches and passes, and queues them. Their memory is bounded: past a limit,
// or when no more can be had, the caller works on the oldest pass until its batches are free again.
#pragma once

#include <optional>

#include "raster/pass.h"
#include "runtime/draw_setup.h"
#include "runtime/work_queue.h"

namespace soft9 {

void submit_fill(WorkQueue& queue, const Fill& fill, const SharedStorage& storage);

class Recorder {
 public:
  Recorder(WorkQueue& queue, const DrawKernels& kernels) : queue_(queue), kernels_(kernels) {}

  // The first ends a pass that the draw cannot join, and gives the one that it will start in.
  PassNumber prepare(const DrawSetup& setup);
  void record(const DrawSetup& setup, const DrawCall& call);
  // It becomes part of a pass, if it is of that one's attachments.
  void record_clear(const Fill& fill, const SharedStorage& storage);

  // What the next draw may have to wait for, to get its memory.
  [[nodiscard]] std::optional<Fence> backlog() const {
    if (batch_ || !spare_.empty() || batches_ < most_batches_ || queued_.empty()) return std::nullopt;
    return queued_.front().done;
  }

  // Queues all that has been recorded.
  void flush();
  // The same, as far as it must come before this access.
  void flush_for(const Storage& storage, Access access);
  [[nodiscard]] bool delays(const Storage& storage, Access access) const;

  // Of the pass that is open, or will be next.
  [[nodiscard]] PassNumber pass_number() const { return PassNumber{passes_}; }
  // Ends that pass, if it is this one. Gives a box around its primitives, if they are so few that it is
  // known.
  std::optional<Rect> flush_for_area(PassNumber number);

  // Stands for all the work so far. It gets its fence once that has been queued.
  using Mark = std::shared_ptr<const std::optional<Fence>>;
  Mark mark();
  Fence fence_of(const std::optional<Fence>& mark) {
    if (!mark) flush();
    return mark.value_or(queue_.fence());
  }

  // Waits for all that has been recorded, and gives the routes of the last pass.
  RoutesTaken finish_for_routes();

 private:
  static constexpr size_t kMostBatches = sizeof(void*) == 4 ? 64 : 96;

  struct Entry {
    Entry(const DrawKernels& kernels, const Attachments& attachments) : pass(kernels, attachments) {}
    Pass pass;
    Fence done{};
  };
  struct LooseClear {
    Fill fill;
    SharedStorage storage;
  };

  [[nodiscard]] Pass& pass() { return open_.front().pass; }
  void record_piece(const DrawSetup& setup, const DrawCall& call, DrawProgress& progress);
  [[nodiscard]] bool should_end_pass();
  void submit_if_full();
  bool make_do();
  void adopt_clears();
  void reclaim_oldest();
  void open_batch();
  bool submit_batch();
  void submit_pass();

  WorkQueue& queue_;
  const DrawKernels& kernels_;
  std::unique_ptr<Gatherer> gatherer_;

  std::vector<LooseClear> clears_;  // that wait for a pass, while none is open
  std::list<Entry> open_;           // one at most
  Batch* batch_ = nullptr;          // the last of its batches, until that is queued
  std::vector<Fence> queued_batches_;
  Accesses pass_accesses_, batch_accesses_;
  std::shared_ptr<std::optional<Fence>> mark_;  // of the open pass

  std::list<Entry> queued_;  // the oldest first
  std::vector<std::unique_ptr<Batch>> spare_;
  uint64_t passes_ = 0;
  std::optional<Rect> last_area_;  // of the pass before
  size_t batches_ = 0, most_batches_ = kMostBatches;
};

}  // namespace soft9
