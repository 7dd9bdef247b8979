#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/geometry.h"

namespace soft9 {

// Asks for a cache line. GCC drops calls to a function that only prefetches, unless it seems to do more.
inline void fetch_line(const void* address) {
  __builtin_prefetch(address);
  __asm__ volatile("");
}

// Zeroed memory that starts on a cache line and ends in 64 spare bytes, which real programs overrun into.
class PixelMemory {
 public:
  static constexpr size_t kSlack = 64;

  PixelMemory() = default;
  explicit PixelMemory(uint64_t bytes);  // throws std::bad_alloc

  [[nodiscard]] uint8_t* data() const { return data_; }

 private:
  struct Free {
    void operator()(uint8_t* block) const;
  };
  std::unique_ptr<uint8_t, Free> block_;
  uint8_t* data_ = nullptr;
};

}  // namespace soft9
