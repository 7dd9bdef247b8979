// Gives resources their memory, within the device's budget.
#pragma once

#include <functional>

#include "runtime/format_support.h"
#include "runtime/resource.h"

namespace soft9 {

// Pixels together with what keeps them alive.
struct HeldRegion {
  [[gnu::always_inline]] HeldRegion(const Surface& surface, const Rect& rect, int slice = 0)
      : region{surface.image(slice), rect},
        storage(surface.resource->storage),
        exposed(surface.resource->exposed()) {}
  HeldRegion(const Region& pixels, const SharedStorage& owner) : region(pixels), storage(owner) {}

  Region region;
  const SharedStorage& storage;
  bool exposed = false;  // the program may touch it as soon as the call returns
};

class Allocator {
 public:
  // Queued work may be all that keeps some released resources alive: `reclaim` waits for it.
  Allocator(const FormatSupport& support, uint64_t budget, std::function<void()> reclaim)
      : support_(support),
        video_memory_(std::make_shared<VideoMemory>(budget)),
        reclaim_(std::move(reclaim)) {}

  [[nodiscard]] const VideoMemory& video_memory() const { return *video_memory_; }

  SharedStorage allocate(uint64_t bytes, Pool pool);
  std::unique_ptr<Resource> create(const Description& description);

  // Room for an image between two blits. It is good until the next call.
  HeldRegion staging(const Format& format, Size size, int samples = 1);
  void drop_staging() { staging_.reset(); }

 private:
  const FormatSupport& support_;
  std::shared_ptr<VideoMemory> video_memory_;
  std::function<void()> reclaim_;
  SharedStorage staging_;
};

}  // namespace soft9
