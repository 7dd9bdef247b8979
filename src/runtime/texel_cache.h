// The memory of a device's decoded pages. It starts small; when it is full, it is emptied, and grows up to
// its limit.
#pragma once

#include "drawing/pages.h"
#include "runtime/resource.h"

namespace soft9 {

struct DecodedPages {
  PageTable table;
  std::vector<std::atomic<uint32_t>> offsets;
  uint64_t generation;  // of the cache
};

class TexelCache {
 public:
  explicit TexelCache(uint32_t limit) : limit_(limit) {}

  // Null if there is no memory for it. A table is for the texture's contents as they are now.
  const std::shared_ptr<DecodedPages>& pages_of(Resource& texture, bool srgb) {
    const std::shared_ptr<DecodedPages>& pages = texture.pages[srgb];
    return pages && pages->generation == generation_ ? pages : make_table(texture, srgb);
  }

  [[nodiscard]] bool is_full() const { return pool_.memory && pool_.is_full(); }
  // No draw may be under way.
  void start_again();

 private:
  const std::shared_ptr<DecodedPages>& make_table(Resource& texture, bool srgb);

  uint32_t limit_;
  PixelMemory memory_;
  PagePool pool_;
  uint64_t generation_ = 0;
};

}  // namespace soft9
