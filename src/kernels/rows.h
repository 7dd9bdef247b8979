// What all kernels agree on. A pointer into a surface (`src`, `dst`) may have any alignment, and nothing
// past `count` is touched. Working rows (int16_t, float) are scratch: kernels read and write them up to a
// multiple of kRowPadding.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace soft9 {

inline constexpr int kRowPadding = 32;

// A narrow working value is an 8-bit code times 64: differences fit 16 bits, and rounding waits for the
// store.
inline constexpr int kNarrowShift = 6;

// The weight of the second of two taps, in 32768ths.
enum class Weight : int16_t {};

// Builds a row out of any bytes of another, without gathers. Each 16-byte block of output is the OR of
// `windows` byte shuffles, each of 16 consecutive source bytes.
struct Shuffle {
  static constexpr int kBlock = 16;
  static constexpr uint8_t kZero = 0x80;

  const uint8_t* picks = nullptr;     // [window][block][16]: an index into the window, or kZero
  const uint32_t* offsets = nullptr;  // [window][block]: where the window starts in the source
  size_t blocks = 0;
  size_t windows = 0;
};

// A horizontal filter over samples as wide as their weights. Both taps come from the same windows.
template <class T>
struct TapFilter {
  Shuffle first;
  const uint8_t* second_picks = nullptr;
  const T* weights = nullptr;
};

// Up to four rows that go through one filter together, sharing the loads of its tables.
template <class In, class Out>
struct RowBatch {
  std::array<const In*, 4> in{};
  std::array<Out*, 4> out{};
  int rows = 0;

  void add(const In* from, Out* to) {
    in[rows] = from;
    out[rows++] = to;
  }
};

// The two narrow rows that an output row lies between.
struct NarrowRows {
  const int16_t* first = nullptr;
  const int16_t* second = nullptr;
  Weight weight{};
};

// Where memory traffic goes next, so that a kernel can ask for it early. A prefetch never faults.
struct Ahead {
  size_t src = 0;
  size_t dst = 0;
};

}  // namespace soft9
