// Scaling kernels make a band of rows at once, a few columns at a time. Those columns' tables and filtered
// source rows then stay in registers, so that each source byte is loaded and each pixel stored just once.
#pragma once

#include <span>

#include "format/image.h"
#include "kernels/rows.h"

namespace soft9 {

inline constexpr int kBandRows = 40;
inline constexpr int kBandSourceRows = 22;  // the most that a band reads of one plane

// One stop on a kernel's walk down a band. The kernel holds the newest two source rows, and blends them.
struct BandRow {
  // Twice over, since 32 bits are cheaper to broadcast than 16.
  using Weight = std::array<int16_t, 2>;
  using Weights = std::array<Weight, 2>;

  const uint8_t* row = nullptr;         // to be read first, if any
  const uint8_t* chroma_row = nullptr;  // the same
  Weights weights{};                    // as each kernel says
  bool writes = false;                  // a destination row
};

struct RowSchedule {
  std::array<BandRow, size_t{2} * kBandRows> rows;
  size_t count = 0;
  bool enlarges = false;  // each source row serves more than one and a half
};

// The source bytes that the next band will read. A kernel asks for them as it works.
struct Upcoming {
  struct Run {
    uintptr_t begin, end;
  };
  std::array<Run, size_t{6} * kBandRows> runs;
  size_t count = 0;
  size_t bytes = 0;

  void add(const uint8_t* row, size_t row_bytes) {
    const auto begin = reinterpret_cast<uintptr_t>(row);
    if (count == 0 || begin - runs[count - 1].end >= 128)
      runs[count++].begin = begin;  // or it continues the last
    runs[count - 1].end = begin + row_bytes;
    bytes += row_bytes + 128;
  }

  // For a first band, which no kernel has looked ahead to. GCC would drop a call that only prefetches.
  [[gnu::always_inline]] void prefetch_all() const {
    for (const Run& run : std::span(runs.data(), count))
      for (uintptr_t at = run.begin; at < run.end; at += kCacheLine) prefetch(at);
  }

  // A band is more than the nearest cache holds, so this is into the second.
  [[gnu::always_inline]] static void prefetch(uintptr_t at) {
    __builtin_prefetch(reinterpret_cast<const void*>(at), 0, 2);  // NOLINT(performance-no-int-to-ptr)
  }
};

// What would crowd a small stack.
struct BandScratch {
  static constexpr size_t kWidestColumn = 256, kLongestRow = size_t{16} * kMaxSide;

  alignas(kCacheLine) std::array<std::byte, 30720> filtered_rows;
  alignas(kCacheLine) std::array<uint8_t, kWidestColumn * 2 * kBandRows + kLongestRow> stage;
};

struct BandOutput {
  RowOutput dst;
  size_t row_bytes = 0;
  const Upcoming* upcoming = nullptr;
  BandScratch* scratch = nullptr;
};

}  // namespace soft9
