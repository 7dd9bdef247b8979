// Memory that is handed out piece by piece, and taken back all at once.
#pragma once

#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/memory.h"

namespace soft9 {

class Arena {
 public:
  // Unset, and aligned to 16 bytes.
  template <class T>
  std::span<T> take(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
    return {reinterpret_cast<T*>(take_bytes(round_up(count * sizeof(T), kAlignment))), count};
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> place = take<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), place.begin());
    return place;
  }

  // So that take_rest() will give at least this much.
  void reserve(size_t bytes) {
    if (bytes <= left_) return;
    next_ = blocks_.emplace_back(std::max(round_up(bytes, kAlignment), kBlock)).data();
    left_ = std::max(round_up(bytes, kAlignment), kBlock);
  }
  // All that can be taken without another allocation.
  std::span<uint8_t> take_rest() { return take<uint8_t>(left_); }

  // Gives make(). If that throws, all that it took is free again.
  template <class Make>
  auto all_or_nothing(const Make& make) {
    const std::tuple before(next_, left_, used_);
    const size_t blocks = blocks_.size();
    try {
      return make();
    } catch (...) {
      blocks_.resize(blocks);
      std::tie(next_, left_, used_) = before;
      throw;
    }
  }

  [[nodiscard]] size_t used() const { return used_; }

  // Keeps its first block.
  void clear() {
    blocks_.resize(std::min<size_t>(blocks_.size(), 1));
    next_ = blocks_.empty() ? nullptr : blocks_[0].data();
    left_ = blocks_.empty() ? 0 : kBlock;
    used_ = 0;
  }

 private:
  static constexpr size_t kAlignment = 16, kBlock = 1 << 20;

  uint8_t* take_bytes(size_t bytes) {
    reserve(bytes);
    left_ -= bytes;
    used_ += bytes;
    next_ += bytes;
    return next_ - bytes;
  }

  std::vector<PixelMemory> blocks_;
  uint8_t* next_ = nullptr;
  size_t left_ = 0, used_ = 0;
};

}  // namespace soft9
