// Texels that are slow to decode are decoded a page at a time, when a draw first reads them, and kept.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace soft9 {

inline constexpr int kMostLevels = 16;

// A page has one more row and column, which wrap round, so that a filter's four texels are in one page.
inline constexpr int kPageBits = 5, kPageSide = 1 << kPageBits, kPagePitch = kPageSide + 1;

// Any thread may take room from it. None is given back.
struct PagePool {
  // No page is at 0, and a vector may be stored beyond a page's end.
  static constexpr uint32_t kMargin = 64;

  uint8_t* memory = nullptr;
  uint32_t bytes = 0;
  std::atomic<uint32_t> used = kMargin;

  [[nodiscard]] bool is_full() const { return used.load(std::memory_order_relaxed) >= bytes; }
};

// Of one texture, with one kind of texel. Two threads may decode the same page; either copy will do.
struct PageTable {
  PagePool* pool;
  std::atomic<uint32_t>* offsets;  // by face, level, row and column; 0 until the page is decoded
  std::array<uint32_t, kMostLevels> level_starts;
  uint32_t face_pages;
};

}  // namespace soft9
