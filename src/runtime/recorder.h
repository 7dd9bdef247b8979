// Gathers draws into batches and passes, and queues them. Their memory is bounded: past a limit, the caller
// works on the oldest pass until its batches are free again.
#pragma once

#include "raster/pass.h"
#include "runtime/draw_setup.h"
#include "runtime/work_queue.h"

namespace soft9 {

class Recorder {
 public:
  Recorder(WorkQueue& queue, const DrawKernels& kernels) : queue_(queue), kernels_(kernels) {}

  void record(const DrawSetup& setup, const DrawCall& call);

  // Queues all that has been recorded.
  void flush() {
    if (!open_.empty()) submit_pass();
  }
  // The same, if it must come before this use of the storage.
  void flush_for(const Storage& storage, bool writes) {
    if (!open_.empty() && conflicts(storage, writes)) submit_pass();
  }

  // Stands for all the work so far. It gets its fence once that has been queued.
  using Mark = std::shared_ptr<const std::optional<WorkQueue::Fence>>;
  Mark mark();
  WorkQueue::Fence fence_of(const std::optional<WorkQueue::Fence>& mark) {
    if (!mark) flush();
    return mark.value_or(queue_.fence());
  }

  // Waits for all that has been recorded, and gives the routes of the last pass.
  uint32_t finish_for_routes();

 private:
  struct Entry {
    Entry(const DrawKernels& kernels, const Attachments& attachments) : pass(kernels, attachments) {}
    Pass pass;
    WorkQueue::Fence done{};
  };

  [[nodiscard]] Pass& pass() { return open_.front().pass; }
  [[nodiscard]] bool conflicts(const Storage& storage, bool writes) const;
  void open_pass(const Attachments& attachments);
  void note_accesses(const DrawSetup& setup);
  void open_batch();
  bool submit_batch();
  void submit_pass();

  WorkQueue& queue_;
  const DrawKernels& kernels_;
  std::unique_ptr<Gatherer> gatherer_;

  std::list<Entry> open_;   // one at most
  Batch* batch_ = nullptr;  // the last of its batches, until that is queued
  // Both start with a token, which batches read and their pass writes, so that it waits for them.
  std::vector<Access> pass_accesses_, batch_accesses_;
  PipelineVersion accessed_by_{};
  std::shared_ptr<std::optional<WorkQueue::Fence>> mark_;  // of the open pass

  std::list<Entry> queued_;  // the oldest first
  std::vector<std::unique_ptr<Batch>> spare_;
  size_t batches_ = 0;
};

}  // namespace soft9
