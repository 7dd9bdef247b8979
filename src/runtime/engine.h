// A device's machinery: its memory, its plans and its queue. Nothing here refuses a call for its arguments.
#pragma once

#include "runtime/cache_guess.h"
#include "runtime/driver.h"
#include "runtime/resource.h"
#include "runtime/settings.h"
#include "runtime/work_queue.h"

namespace soft9 {

// Pixels together with what keeps them alive.
struct Operand {
  Operand(const Surface& surface, const Rect& rect)
      : region{surface.image(), rect},
        storage(surface.resource->storage),
        exposed(storage->exposed() || surface.resource->locks > 0) {}
  Operand(const Region& pixels, const SharedStorage& owner) : region(pixels), storage(owner) {}

  Region region;
  const SharedStorage& storage;
  bool exposed = false;  // the program may touch it as soon as the call returns
};

class Engine {
 public:
  Engine(const Settings& settings, bool extended);

  [[nodiscard]] const Driver& driver() const { return driver_; }
  [[nodiscard]] const Kernels& kernels() const { return blitter_.kernels(); }
  [[nodiscard]] const VideoMemory& video_memory() const { return *video_memory_; }

  SharedStorage allocate(uint64_t bytes, Pool pool);
  std::unique_ptr<Resource> create(const Description& description);

  // Room for an image between two blits. It is good until the next call.
  Operand staging(const Format& format, Size size, int samples = 1);
  void drop_staging() { staging_.reset(); }

  // Commands.
  void blit(const Operand& src, const Operand& dst, Filter filter,
            const std::optional<Placement>& placement = std::nullopt);
  void fill_colour(const Operand& dst, uint32_t argb, bool encode_srgb = false);
  void fill_depth(const Operand& dst, std::optional<float> depth, std::optional<uint32_t> stencil);
  void refresh_mips(Resource& texture);

  // Draws gather in a list, which is queued when it is full or anything else happens.
  static constexpr size_t kPrimitivesAtOnce = 2048;
  DrawList& draw_list(const Surface& target, const Surface* depth);
  void draw_list_reads(const SharedStorage& texels);
  void submit_draws();

  // All access to pixels from outside the queue goes through finish().
  void finish(const Storage& storage) { queue().finish(storage); }
  WorkQueue& queue() {
    submit_draws();
    return queue_;
  }

  bool pause_for_fork(Clock::time_point deadline) { return queue_.pause_for_fork(deadline); }
  void resume_after_fork(ForkSide side) { queue_.resume_after_fork(side); }

  // While this is set, commands are dropped.
  bool lost = false;

 private:
  void fill(const Fill& command, const Operand& dst);

  Driver driver_;
  YuvMatrix matrix_;
  std::shared_ptr<VideoMemory> video_memory_;
  Blitter blitter_;
  CacheGuess cache_guess_{last_cache_bytes()};
  SharedStorage staging_;
  std::shared_ptr<DrawList> draws_;
  std::vector<Access> draw_accesses_;
  WorkQueue queue_;
};

}  // namespace soft9
