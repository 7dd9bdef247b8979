#include "runtime/texel_cache.h"

namespace soft9 {

void TexelCache::start_again() {
  constexpr uint32_t kFirstBytes = 4 << 20, kGrowth = 4;
  const auto wanted = static_cast<uint32_t>(
      std::min<uint64_t>(std::max<uint64_t>(uint64_t{kGrowth} * pool_.bytes, kFirstBytes), limit_));
  if (wanted > pool_.bytes) {
    try {
      memory_ = PixelMemory(wanted);
      pool_.memory = memory_.data();
      pool_.bytes = wanted;
    } catch (const std::bad_alloc&) {
      limit_ = pool_.bytes;  // the pictures are the same
    }
  }
  pool_.used = PagePool::kMargin;
  ++generation_;
}

const std::shared_ptr<DecodedPages>& TexelCache::make_table(Resource& texture, bool srgb) {
  std::shared_ptr<DecodedPages>& pages = texture.pages[srgb];
  if (!pool_.memory) start_again();
  if (!pool_.memory) return pages;
  PageTable table{.pool = &pool_};
  for (int level = 0; level < texture.stored_levels(); ++level) {
    const Size size = texture.surface(0, level).size;
    table.level_starts[level] = table.face_pages;
    table.face_pages += divide_up(size.width, kPageSide) * divide_up(size.height, kPageSide);
  }
  std::vector<std::atomic<uint32_t>> offsets(size_t{table.face_pages} * texture.description().faces());
  table.offsets = offsets.data();
  return pages = std::make_shared<DecodedPages>(DecodedPages{table, std::move(offsets), generation_});
}

}  // namespace soft9
