// Routes work down strips of columns, narrow enough that their tables and working rows stay in the
// first-level cache. That also bounds their scratch memory.
#pragma once

#include <cstring>
#include <vector>

#include "base/memory.h"
#include "blit/axis.h"

namespace soft9 {

// Cuts the destination into nearly equal strips of at most `widest` pixels, which read at most `widest_span`
// source pixels each.
inline std::vector<Range> cut_strips(const BlitKey& key, int widest, int widest_span = kMaxSide) {
  const int width = key.dst_size.width;
  if (key.src_size.width > widest_span)
    widest = std::clamp((widest_span - 4) * key.placement.whole.width / key.src_size.width, 1, widest);
  if (widest >= kRowPadding) widest -= widest % kRowPadding;
  const int each = std::min(round_up(divide_up(width, divide_up(width, widest)), kRowPadding), widest);
  std::vector<Range> strips;
  for (int x = 0; x < width; x += each) strips.push_back({x, std::min(x + each, width)});
  return strips;
}

// Calls body(first, count) for pieces of a row, each at most `widest` long.
template <class Body>
void for_each_piece(int width, int widest, const Body& body) {
  for (int x = 0; x < width; x += widest)
    body(static_cast<size_t>(x), static_cast<size_t>(std::min(widest, width - x)));
}

// A working row, with the padding that kernels may touch. It starts out unset.
template <class T, size_t kCount>
struct alignas(kCacheLine) Row {
  T values[kCount + kRowPadding];
  T* data() { return values; }
};

// Remembers which two source rows are in a pair of working rows. A tap's rows are neighbours, so they
// never compete for a slot.
class RowCache {
 public:
  static int slot(int row) { return row & 1; }

  // Calls fill(row) for each row of the tap that is not there yet.
  template <class Fill>
  void require(const Tap& tap, const Fill& fill) {
    for (const int row : {tap.first, tap.second}) {
      if (held_[slot(row)] == row) continue;
      held_[slot(row)] = row;
      fill(row);
    }
  }

 private:
  std::array<int, 2> held_{-1, -1};
};

// A shuffle reads whole windows, so a row shorter than one is copied first.
class ShortRow {
 public:
  const uint8_t* readable(const uint8_t* row, size_t bytes) {
    if (bytes >= Shuffle::kBlock) return row;
    std::memcpy(copy_.data(), row, bytes);
    return copy_.data();
  }

 private:
  std::array<uint8_t, Shuffle::kBlock> copy_{};
};

// The distance to the source row that will be read as much later as one destination row is.
inline size_t rows_ahead(const BlitKey& key, const Plane& plane) {
  return plane.pitch * divide_up(key.src_size.height, key.placement.whole.height);
}

}  // namespace soft9
