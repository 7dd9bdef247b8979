#include "base/memory.h"

#include <cstdlib>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "base/geometry.h"

namespace soft9 {
namespace {

[[nodiscard]] size_t bytes_to_boundary(const uint8_t* address, size_t alignment) {
  const auto number = reinterpret_cast<uintptr_t>(address);
  return round_up(number, alignment) - number;
}

// A large blit touches thousands of small pages, more than the TLB holds.
void prefer_huge_pages([[maybe_unused]] uint8_t* data, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
  constexpr uintptr_t kHugePage = 2 << 20;
  const size_t lead = bytes_to_boundary(data, kHugePage);
  if (bytes >= lead + kHugePage) madvise(data + lead, (bytes - lead) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace

PixelMemory::PixelMemory(uint64_t bytes) {
  const uint64_t padded = bytes + kSlack + kCacheLine;
  if (padded > PTRDIFF_MAX) throw std::bad_alloc();
  // calloc leaves fresh pages untouched, so a surface costs memory only as it is used.
  block_.reset(static_cast<uint8_t*>(std::calloc(static_cast<size_t>(padded), 1)));
  if (!block_) throw std::bad_alloc();
  data_ = block_.get() + bytes_to_boundary(block_.get(), kCacheLine);
  prefer_huge_pages(data_, static_cast<size_t>(bytes));
}

void PixelMemory::Free::operator()(uint8_t* block) const { std::free(block); }

}  // namespace soft9
