// Working memory for whoever runs a job. A caller's stack may be as small as 32 KiB, so none of it is there.
#pragma once

#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

#include "base/geometry.h"
#include "base/memory.h"

namespace soft9 {

// The unused part of a ScratchMemory. Passed by value it acts as a stack does: what a function takes is free
// again when it returns.
class Scratch {
 public:
  Scratch(uint8_t* begin, uint8_t* end) : next_(begin), end_(end) {}

  // Starts on a cache line. Without arguments its plain members start out unset.
  template <class T, class... Arguments>
  T& take(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kCacheLine);
    uint8_t* const place = take_bytes(sizeof(T));
    if constexpr (sizeof...(Arguments) == 0) {
      return *new (place) T;
    } else {
      return *new (place) T(std::forward<Arguments>(arguments)...);
    }
  }

 private:
  uint8_t* take_bytes(size_t bytes) {
    bytes = round_up(bytes, kCacheLine);
    if (bytes > static_cast<size_t>(end_ - next_)) std::abort();  // sizes are constants: any test finds this
    return std::exchange(next_, next_ + bytes);
  }

  uint8_t* next_;
  uint8_t* end_;
};

class ScratchMemory {
 public:
  [[nodiscard]] Scratch all() const { return {memory_.data(), memory_.data() + kBytes}; }

 private:
  static constexpr size_t kBytes = 1280 << 10;
  PixelMemory memory_{kBytes};
};

}  // namespace soft9
