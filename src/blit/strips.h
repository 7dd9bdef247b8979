// Routes that need working rows cut the destination into strips of columns, which keeps those in the caches
// and bounds their scratch memory.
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

}  // namespace soft9
