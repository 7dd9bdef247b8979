// Turns a device's commands into jobs, in an order that gives the results of running them one by one.
#pragma once

#include "runtime/allocator.h"
#include "runtime/cache_guess.h"
#include "runtime/recorder.h"
#include "runtime/settings.h"
#include "runtime/texel_cache.h"

namespace soft9 {

class Engine {
 public:
  Engine(const Settings& settings, bool extended);

  [[nodiscard]] const FormatSupport& support() const { return support_; }
  [[nodiscard]] const Kernels& kernels() const { return blitter_.kernels(); }
  [[nodiscard]] Allocator& allocator() { return allocator_; }
  [[nodiscard]] Recorder& recorder() { return recorder_; }
  [[nodiscard]] TexelCache& texel_cache() { return texel_cache_; }
  [[nodiscard]] Scratch callers_scratch() const { return queue_.scratch(); }

  // Commands.
  void blit(const Operand& src, const Operand& dst, Filter filter,
            const std::optional<Placement>& placement = std::nullopt);
  void fill_colour(const Operand& dst, uint32_t argb, bool encode_srgb = false);
  void fill_depth(const Operand& dst, std::optional<float> depth, std::optional<uint32_t> stencil);
  void refresh_mips(Resource& texture);

  // All access to pixels from outside the queue goes through finish().
  void finish(const Storage& storage) { queue_for(storage).finish(storage); }

  // With every draw so far in it, or those that use the storage.
  WorkQueue& queue() {
    recorder_.flush();
    return queue_;
  }
  WorkQueue& queue_so_far() { return queue_; }
  WorkQueue& queue_for(const Storage& storage) {
    recorder_.flush_for(storage, true);
    return queue_;
  }

  bool pause_for_fork(Clock::time_point deadline) { return queue_.pause_for_fork(deadline); }
  void resume_after_fork(ForkSide side) { queue_.resume_after_fork(side); }

  // While this is set, commands are dropped.
  bool lost = false;

 private:
  void fill(const Fill& command, const Operand& dst);

  FormatSupport support_;
  YuvMatrix matrix_;
  Allocator allocator_;
  Blitter blitter_;
  CacheGuess cache_guess_{last_cache_bytes()};
  TexelCache texel_cache_;
  Recorder recorder_;
  WorkQueue queue_;  // last, so that its workers end first
};

}  // namespace soft9
