#include "runtime/recorder.h"

namespace soft9 {
namespace {

// A pass ends at these, while its vertices may still be in a cache, and before the queue has much to compare.
constexpr size_t kBatchesAPass = 16, kAccessesAPass = 128;
constexpr size_t kMostBatches = 2 * kBatchesAPass + 4;

// Work that is over before another thread could have joined in.
constexpr size_t kFewVertices = 512;
constexpr int64_t kFewPixels = 16384;

constexpr int kTilesAtOnce = 15;

Attachments attachments_of(const DrawSetup& setup) {
  static_assert(shader::kTargets == 4);
  const auto image = [&](size_t i) {
    if (!setup.attachments[i].surface) return Image{};
    Image attached = setup.attachments[i].surface->image();
    attached.format = &drawn_as(*attached.format);
    return attached;
  };
  return {{image(0), image(1), image(2), image(3)}, image(DrawSetup::kDepthStencil)};
}

void add_access(std::vector<Access>& accesses, const SharedStorage& storage, bool writes) {
  const auto found = std::ranges::find(accesses, storage, &Access::storage);
  if (found == accesses.end()) {
    accesses.push_back({storage, writes});
  } else {
    found->writes |= writes;
  }
}

}  // namespace

void Recorder::record(const DrawSetup& setup, const DrawCall& call) {
  if (!gatherer_) gatherer_ = std::make_unique<Gatherer>();
  const Attachments attachments = attachments_of(setup);
  if (!open_.empty() && (pass().attachments != attachments || pass_accesses_.size() >= kAccessesAPass))
    submit_pass();

  for (DrawProgress progress; !progress.ends(call.order);) {
    if (open_.empty()) open_pass(attachments);
    if (accessed_by_ != setup.version) note_accesses(setup);
    if (!batch_) open_batch();
    if (!batch_->has(setup.version)) {
      batch_->keep(setup.program);
      for (const SampledTexture& sampled : setup.textures)
        if (sampled.pages) batch_->keep(sampled.pages);
      for (const auto& count : setup.counts) batch_->keep(count);
    }
    batch_->add(call, setup.version, progress, *gatherer_);
    if (!batch_->is_full()) continue;
    if (pass().batches.size() == kBatchesAPass) {
      submit_pass();
    } else {
      submit_batch();
    }
  }
}

bool Recorder::conflicts(const Storage& storage, bool writes) const {
  return std::ranges::any_of(
      pass_accesses_, [&](const Access& a) { return a.storage.get() == &storage && (a.writes || writes); });
}

void Recorder::open_pass(const Attachments& attachments) {
  const auto token = std::make_shared<Storage>(nullptr);
  pass_accesses_ = {{.storage = token, .writes = true}};
  batch_accesses_ = {{.storage = token, .writes = false}};
  accessed_by_ = {};
  open_.emplace_back(kernels_, attachments);
}

void Recorder::note_accesses(const DrawSetup& setup) {
  for (const auto& [surface, is_read, is_written] : setup.attachments)
    if (is_read || is_written) add_access(pass_accesses_, surface->resource->storage, is_written);
  for (const SampledTexture& sampled : setup.textures) {
    add_access(pass_accesses_, sampled.texels->storage, false);
    if (sampled.stage == shader::Kind::Vertex) add_access(batch_accesses_, sampled.texels->storage, false);
  }
  accessed_by_ = setup.version;
}

void Recorder::open_batch() {
  spare_.reserve(kMostBatches);
  pass().batches.reserve(kBatchesAPass);
  while (!queued_.empty() &&
         ((spare_.empty() && batches_ == kMostBatches) || queue_.reached(queued_.front().done))) {
    queue_.finish(queued_.front().done);
    std::ranges::move(queued_.front().pass.batches, std::back_inserter(spare_));
    queued_.pop_front();
  }
  if (spare_.empty()) {
    spare_.push_back(std::make_unique<Batch>(kernels_));
    ++batches_;
  }
  batch_ = pass().batches.emplace_back(std::move(spare_.back())).get();
  spare_.pop_back();
  batch_->clear();
}

// Says whether it has run already.
bool Recorder::submit_batch() {
  batch_->close();
  pass().tiles = bounding_box(pass().tiles, batch_->tiles());
  const bool has_run =
      queue_.submit({.work = batch_, .rows = {0, 1}}, batch_accesses_, batch_->vertices() <= kFewVertices);
  batch_ = nullptr;
  return has_run;
}

void Recorder::submit_pass() {
  bool small = false;
  if (batch_ && submit_batch() && pass().batches.size() == 1) {
    pass().tiles = pass().batches[0]->tiles();
    small = pass().batches[0]->pixels() < kFewPixels;
  }
  if (const auto tiles = static_cast<int>(pass().tiles.size().area()))
    queue_.submit({.work = &pass(), .rows = {0, tiles}, .most_at_once = kTilesAtOnce}, pass_accesses_, small);
  open_.front().done = queue_.fence();
  if (mark_) *std::exchange(mark_, nullptr) = queue_.fence();
  queued_.splice(queued_.end(), open_);
  pass_accesses_.clear();
  batch_accesses_.clear();
}

Recorder::Mark Recorder::mark() {
  if (open_.empty()) return std::make_shared<std::optional<WorkQueue::Fence>>(queue_.fence());
  if (!mark_) mark_ = std::make_shared<std::optional<WorkQueue::Fence>>();
  return mark_;
}

uint32_t Recorder::finish_for_routes() {
  flush();
  queue_.finish_all();
  return queued_.empty() ? 0 : queued_.back().pass.routes_taken.load();
}

}  // namespace soft9
