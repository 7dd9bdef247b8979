#include "runtime/recorder.h"

#include "base/log.h"
#include "runtime/traffic.h"

namespace soft9 {
namespace {

// A long pass hides more of its surfaces. It ends at these; or sooner, if the workers have nothing else to
// do.
constexpr size_t kBatchesAPass = 32, kAccessesAPass = 1024, kClearsAPass = 32, kBatchesForIdleWorkers = 4;

// Work that is over before another thread could have joined in.
constexpr size_t kFewVertices = 512;
constexpr int64_t kFewPixels = 16384;

// Tiles with many primitives differ widely in their cost, and are taken one by one.
constexpr size_t kManyVertices = 2000;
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

// Targets of one size and format count as one.
Account* account_of(const Attachments& attachments) {
  const Image& image = attachments.targets[0].data ? attachments.targets[0] : attachments.depth;
  if (!image.data) return nullptr;
  Text name;
  name << image.size << " " << image.format->name;
  if (image.samples > 1) name << " with " << image.samples << " samples";
  Account* const account =
      g_tally.targets.find(std::hash<std::string_view>()(name.view()), [&] { return name; });
  if (account) account->samples = image.samples;
  return account;
}

bool is_among(const Attachments& attachments, const Fill& fill) {
  return attachments.depth == fill.dst().image ||
         std::ranges::count(attachments.targets, fill.dst().image) > 0;
}

}  // namespace

void submit_fill(WorkQueue& queue, const Fill& fill, const SharedStorage& storage) {
  const Region& dst = fill.dst();
  const bool is_small = traffic(dst) < kSmallJobBytes;
  if (is_small && queue.idle()) return fill.run({0, dst.rect.height()});
  queue.submit({.work = [fill](Range rows, Scratch) { fill.run(rows); },
                .stage = Stage::Fills,
                .rows = {0, dst.rect.height()},
                .grain = grain_for(dst),
                .is_small = is_small},
               nullptr, storage);
}

PassNumber Recorder::prepare(const DrawSetup& setup) {
  if (!open_.empty() &&
      (pass().attachments != attachments_of(setup) || pass_accesses_.size() >= kAccessesAPass))
    submit_pass();
  return pass_number();
}

void Recorder::record(const DrawSetup& setup, const DrawCall& call) {
  for (DrawProgress progress; !progress.ends(call.order);) {
    try {
      record_piece(setup, call, progress);
    } catch (const std::bad_alloc&) {
      if (!make_do()) throw;
    }
    submit_if_full();
  }
}

void Recorder::submit_if_full() {
  if (!batch_ || !batch_->is_full()) return;
  if (should_end_pass()) {
    submit_pass();
  } else {
    submit_batch();
  }
}

void Recorder::record_piece(const DrawSetup& setup, const DrawCall& call, DrawProgress& progress) {
  submit_if_full();  // in case that ran out of memory
  if (!gatherer_) gatherer_ = std::make_unique<Gatherer>();
  if (open_.empty()) open_.emplace_back(kernels_, attachments_of(setup));
  if (!clears_.empty()) adopt_clears();
  if (!batch_) open_batch();
  if (!batch_->has(setup.version)) {
    for (const auto& [surface, is_read, is_written] : setup.attachments)
      if (is_read || is_written)
        pass_accesses_.add(surface->resource->storage, is_written ? Access::Write : Access::Read);
    for (const SampledTexture& sampled : setup.textures) {
      (sampled.stage == shader::Kind::Vertex ? batch_accesses_ : pass_accesses_)
          .add(sampled.texels->storage, Access::Read);
      if (sampled.pages) batch_->keep(sampled.pages);
    }
    batch_->keep(setup.program);
    for (const auto& count : setup.counts) batch_->keep(count);
  }
  for (const SharedStorage* const buffer : setup.steady_buffers) batch_accesses_.add(*buffer, Access::Read);
  batch_->add(call, setup.version, progress, *gatherer_);
}

bool Recorder::should_end_pass() {
  const size_t batches = pass().batches.size();
  return batches >= std::min(kBatchesAPass, divide_up(most_batches_, size_t{2})) ||
         (batches >= kBatchesForIdleWorkers && queue_.threads() > 1 &&
          (queued_.empty() || queue_.reached(queued_.back().done)));
}

// With the batches that there are, less one whose memory may serve for something else. False if none is in
// use.
bool Recorder::make_do() {
  const bool was_in_use = !queued_.empty() || (!open_.empty() && pass().pieces() > 0);
  flush();
  while (!queued_.empty()) reclaim_oldest();
  if (spare_.size() <= 1) return was_in_use;
  spare_.pop_back();
  most_batches_ = batches_ = spare_.size();
  return true;
}

void Recorder::record_clear(const Fill& fill, const SharedStorage& storage) {
  if (open_.empty() ? clears_.size() == kClearsAPass
                    : !is_among(pass().attachments, fill) || pass().clears.size() == kClearsAPass)
    flush();
  if (open_.empty()) return clears_.push_back({fill, storage});
  pass_accesses_.add(storage, Access::Write);
  pass().add_clear(fill);
}

bool Recorder::delays(const Storage& storage, Access access) const {
  return batch_accesses_.conflict_with(storage, access) || pass_accesses_.conflict_with(storage, access) ||
         std::ranges::any_of(clears_,
                             [&](const LooseClear& clear) { return clear.storage.get() == &storage; });
}

void Recorder::flush() {
  if (!open_.empty()) submit_pass();
  for (const auto& [fill, storage] : clears_) submit_fill(queue_, fill, storage);
  clears_.clear();
  most_batches_ = std::min(most_batches_ + 1, kMostBatches);  // memory may be there again
}

void Recorder::flush_for(const Storage& storage, Access access) {
  if (batch_ && batch_accesses_.conflict_with(storage, access) && pass().batches.size() < kBatchesAPass / 2)
    submit_batch();
  if (delays(storage, access)) flush();
}

void Recorder::adopt_clears() {
  for (const auto& [fill, storage] : clears_) {
    if (is_among(pass().attachments, fill)) {
      pass_accesses_.add(storage, Access::Write);
      pass().add_clear(fill);
    } else {
      submit_fill(queue_, fill, storage);
    }
  }
  clears_.clear();
}

void Recorder::reclaim_oldest() {
  if (!queue_.reached(queued_.front().done)) queue_.finish(queued_.front().done);
  for (std::unique_ptr<Batch>& batch : queued_.front().pass.batches)
    spare_.emplace_back(std::move(batch))->clear();
  queued_.pop_front();
}

void Recorder::open_batch() {
  spare_.reserve(kMostBatches);
  pass().batches.reserve(kBatchesAPass);
  queued_batches_.reserve(kBatchesAPass);
  while (!queued_.empty() && (backlog() || queue_.reached(queued_.front().done))) reclaim_oldest();
  if (spare_.empty()) {
    spare_.push_back(std::make_unique<Batch>(kernels_));
    ++batches_;
  }
  batch_ = pass().batches.emplace_back(std::move(spare_.back())).get();
  spare_.pop_back();
}

// Says whether it has run already.
bool Recorder::submit_batch() {
  Batch& batch = *batch_;
  pass().tiles = bounding_box(pass().tiles, batch.tiles());
  const bool has_run = queue_.submit({.work = [&batch](Range, Scratch scratch) { batch.run(scratch); },
                                      .stage = Stage::Vertices,
                                      .is_small = batch.vertices() <= kFewVertices},
                                     batch_accesses_);
  queued_batches_.push_back(queue_.fence());
  batch_accesses_.clear();
  batch_ = nullptr;
  return has_run;
}

void Recorder::submit_pass() {
  Pass& ended = pass();
  bool is_small = false;
  last_area_.reset();
  ++passes_;
  if (batch_ && submit_batch() && ended.batches.size() == 1) {
    ended.tiles = ended.batches[0]->tiles();
    last_area_ = ended.batches[0]->area();
    is_small = ended.batches[0]->pixels() + ended.cleared_pixels() / 8 < kFewPixels;
  }
  for (const Pass::Clear& clear : ended.clears)
    ended.tiles = bounding_box(ended.tiles, tiles_of(clear.fill.dst().rect));
  const bool is_uneven =
      ended.batches.size() > 1 || (!ended.batches.empty() && ended.batches[0]->vertices() > kManyVertices);
  if (logs(LogLevel::Summary)) ended.account = account_of(ended.attachments);
  if (const auto tiles = static_cast<int>(ended.tiles.size().area()))
    queue_.submit({.work = [&ended](Range parts, Scratch scratch) { ended.run(parts, scratch); },
                   .stage = Stage::Pixels,
                   .rows = {0, tiles},
                   .most_at_once = is_uneven ? 1 : kTilesAtOnce,
                   .is_small = is_small,
                   .follows = queued_batches_},
                  pass_accesses_);
  open_.front().done = queue_.fence();
  if (mark_) *std::exchange(mark_, nullptr) = queue_.fence();
  queued_.splice(queued_.end(), open_);
  queued_batches_.clear();
  pass_accesses_.clear();
  batch_accesses_.clear();
}

std::optional<Rect> Recorder::flush_for_area(PassNumber number) {
  if (number == pass_number()) flush();
  return number == PassNumber{passes_ - 1} ? last_area_ : std::nullopt;
}

Recorder::Mark Recorder::mark() {
  if (open_.empty()) return std::make_shared<std::optional<Fence>>(queue_.fence());
  if (!mark_) mark_ = std::make_shared<std::optional<Fence>>();
  return mark_;
}

RoutesTaken Recorder::finish_for_routes() {
  flush();
  queue_.finish_all();
  return queued_.empty() ? RoutesTaken{}
                         : RoutesTaken{queued_.back().pass.routes, queued_.back().pass.obstacles};
}

}  // namespace soft9
