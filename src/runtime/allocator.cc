#include "runtime/allocator.h"

#include "runtime/refusal.h"

namespace soft9 {

SharedStorage Allocator::allocate(uint64_t bytes, Pool pool) {
  if (pool != Pool::Default) return std::make_shared<Storage>(bytes);
  if (bytes > video_memory_->available() && bytes <= video_memory_->budget()) reclaim_();
  require(bytes <= video_memory_->available(), reason::kOverBudget, bytes, " bytes wanted, ",
          video_memory_->available(), " left");
  return std::make_shared<Storage>(bytes, video_memory_);
}

std::unique_ptr<Resource> Allocator::create(const Description& description) {
  support_.check(description);
  auto resource = std::make_unique<Resource>(description);
  resource->storage = allocate(resource->bytes(), description.pool);
  return resource;
}

HeldRegion Allocator::staging(const Format& format, Size size, int samples) {
  const size_t pitch = standard_pitch(format, size.width);
  const uint64_t each = image_bytes(format, pitch, size.height);
  if (!staging_ || staging_->bytes() < each * samples) staging_ = std::make_shared<Storage>(each * samples);
  return {{{&format, size, staging_->data(), pitch, samples, static_cast<size_t>(each)}, Rect::of(size)},
          staging_};
}

}  // namespace soft9
