// What all kernels agree on. A pointer into a surface (`src`, `dst`) may have any alignment. Nothing past
// `count` is written, and nothing past the end of the last row is read. Working rows are scratch: kernels
// read and write them up to a multiple of kRowPadding.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/geometry.h"

namespace soft9 {

inline constexpr int kRowPadding = 32;

// How an instruction set brings source bytes into a vector.
enum class ShuffleStyle : uint8_t {
  Blocks,  // each 16-byte block picks from 16 consecutive bytes of its own
  Words,   // each block picks from any four 32-bit words of one window
  Bytes,   // any bytes of one window
};

// Tables are laid out for one of these.
struct VectorShape {
  int bytes = 16;
  ShuffleStyle style = ShuffleStyle::Blocks;
};

// Builds a row out of any bytes of another, without gather instructions. Each vector of output is the OR of
// some passes.
struct Shuffle {
  static constexpr int kBlock = 16;
  static constexpr int kWidestWindow = 128;  // a source row must be at least this long
  static constexpr uint8_t kZero = 0x80;

  // All are indexed by pass, then by vector.
  const uint32_t* offsets = nullptr;  // in the source, of each block or of the window
  const uint32_t* words = nullptr;    // for ShuffleStyle::Words, an index into the window for each word
  const uint8_t* picks = nullptr;     // an index for each byte, or kZero
  size_t vectors = 0;
  size_t passes = 0;
  bool double_window = false;   // of two vectors
  bool pairs_share = false;     // each odd vector has the offsets of the one before it
  bool blocks_share = false;    // the blocks of each vector have one offset
  bool swaps_quarters = false;  // the middle two of each vector change places once they are picked
  Range adjoining;              // vectors whose second block's window follows the first's

  [[nodiscard]] [[gnu::always_inline]] bool adjoins(size_t first, size_t count) const {
    return static_cast<int>(first) >= adjoining.begin && static_cast<int>(first + count) <= adjoining.end;
  }
};

// A horizontal filter. Each kernel says how its taps and weights lie.
template <class T>
struct RowFilter {
  Shuffle taps;
  const T* weights = nullptr;
  const T* coarse_weights = nullptr;  // a cheaper form, if the table has one that gives the same results
};

// The source rows of a destination row.
struct RowTap {
  int first = 0, second = 0;
  int16_t first_weight = 0;  // in 32768ths, and 0 if it is also the second, unless a kernel says otherwise
};

// How a destination is written.
enum class Stores : uint8_t {
  Cached,
  Streamed,  // past the caches, which saves reading what is about to be overwritten
};

// Where memory traffic goes next, so that a kernel can ask for it early. A prefetch never faults.
struct Ahead {
  size_t src = 0;
  size_t dst = 0;
};

// Where a kernel writes, if it goes along one row after another.
struct RowOutput {
  uint8_t* data = nullptr;
  size_t pitch = 0;
  Stores stores = Stores::Cached;
  int rows = 1;

  [[nodiscard]] [[gnu::always_inline]] RowOutput row(int y) const {
    return {data + y * pitch, pitch, stores};
  }
};

struct RowInput {
  const uint8_t* data = nullptr;
  size_t pitch = 0;

  [[nodiscard]] [[gnu::always_inline]] const uint8_t* row(int y) const { return data + y * pitch; }
};

// Makes one row of several that have no gaps between them, on either side. Gives the pixels in a row.
[[gnu::always_inline]] inline size_t join_rows(const RowInput& src, size_t src_stride, RowOutput& dst,
                                               size_t dst_stride, size_t count) {
  const bool touch = src.pitch == count * src_stride && dst.pitch == count * dst_stride;
  return touch ? count * std::exchange(dst.rows, 1) : count;
}

}  // namespace soft9
