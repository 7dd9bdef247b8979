// Guesses whether a destination is still in the processor's caches, from how much has been moved since it was
// last used. If it is not, writing past them saves reading it; if it is, that would only throw it out.
#pragma once

#include "kernels/rows.h"
#include "runtime/storage.h"

namespace soft9 {

class CacheGuess {
 public:
  explicit CacheGuess(uint64_t cache_bytes) : cache_bytes_(cache_bytes) {}

  // Notes a blit, and says how it should write.
  Stores note_blit(Storage& src, uint64_t src_bytes, Storage& dst, uint64_t dst_bytes) {
    constexpr uint64_t kWorthStreaming = 256 << 10;
    // Caches keep some of a cycle that is a little too long for them.
    const bool cold = traffic_ - dst.used_at > cache_bytes_ * 5 / 4 || dst_bytes > cache_bytes_ * 3 / 4;
    src.used_at = dst.used_at = traffic_;
    traffic_ += src_bytes + dst_bytes;
    return cold && cache_bytes_ && dst_bytes >= kWorthStreaming ? Stores::Streamed : Stores::Cached;
  }

 private:
  uint64_t cache_bytes_;
  uint64_t traffic_ = 0;
};

}  // namespace soft9
