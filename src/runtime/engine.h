// Turns a device's commands into jobs, in an order that gives the results of running them one by one.
#pragma once

#include "blit/blit.h"
#include "runtime/allocator.h"
#include "runtime/device_lock.h"
#include "runtime/recorder.h"
#include "runtime/settings.h"
#include "runtime/store_choice.h"
#include "runtime/texel_cache.h"

namespace soft9 {

class Engine {
 public:
  Engine(const Settings& settings, bool extended, bool multithreaded);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const FormatSupport& support() const { return support_; }
  [[nodiscard]] const Kernels& kernels() const { return blitter_.kernels(); }
  [[nodiscard]] Allocator& allocator() { return allocator_; }
  [[nodiscard]] Recorder& recorder() { return recorder_; }
  [[nodiscard]] TexelCache& texel_cache() { return texel_cache_; }
  [[nodiscard]] WorkQueue& queue() { return queue_; }  // without what the recorder still has

  // Commands.
  void blit(const HeldRegion& src, const HeldRegion& dst, Filter filter,
            const std::optional<Placement>& placement = std::nullopt);
  void fill_colour(const HeldRegion& dst, uint32_t argb);
  void clear_colour(const HeldRegion& dst, uint32_t argb, bool encode_srgb);
  void clear_depth(const HeldRegion& dst, std::optional<float> depth, std::optional<uint32_t> stencil);
  void refresh_mips(Resource& texture);

  // What draws have written of a surface is noted only when it matters, and then as closely as is known.
  void note_drawn(const Surface& surface);

  // All access to pixels from outside the queue goes through finish().
  void finish(const Storage& storage) {
    recorder_.flush_for(storage, Access::Write);
    queue_.finish(storage);
  }
  void finish_all() { queue_.finish(flush()); }
  // Queues all the commands so far.
  Fence flush() {
    recorder_.flush();
    return queue_.fence();
  }
  [[nodiscard]] bool delays(const Storage& storage, Access access) {
    return recorder_.delays(storage, access) || (!queue_.idle() && queue_.delays(storage, access));
  }

  // These let other threads call the device meanwhile, which may then change anything.
  void await(SharedStorage storage);
  void await(Fence fence);
  void help_until(Fence fence, Clock::time_point deadline);

  bool pause_for_fork(Clock::time_point deadline) { return queue_.pause_for_fork(deadline); }
  void resume_after_fork(ForkSide side) { queue_.resume_after_fork(side); }

  // While this is set, commands are dropped.
  bool lost = false;
  // A lock that will not wait is not turned away for the jobs up to here.
  Fence presented{};
  // Stands in the queue for the memory of all windows, which swap chains may share.
  const SharedStorage windows = std::make_shared<Storage>(nullptr);
  DeviceLock lock;

 private:
  void clear(const Fill& command, const HeldRegion& dst);

  Settings settings_;
  FormatSupport support_;
  Allocator allocator_;
  Blitter blitter_;
  StoreChooser store_chooser_{last_cache_bytes()};
  TexelCache texel_cache_;
  Recorder recorder_;
  WorkQueue queue_;  // last, so that its workers end first
};

}  // namespace soft9
