// Linear filtering in 16-bit lanes.
#pragma once

#include <span>

#include "format/image.h"
#include "kernels/rows.h"

namespace soft9 {

// Rows of four channels keep each eight pixels in the order 0 1 4 5 2 3 6 7, which packing to bytes undoes.
constexpr int packing_order(int index) { return (index & ~6) | (index & 2) << 1 | (index & 4) >> 1; }

// A horizontal filter over bytes: `pairs` yields the two taps of each output side by side.
struct ByteFilter {
  Shuffle pairs;
  const int16_t* weights = nullptr;
  // Whether every weight is a whole number of 64ths. `weights` then holds the two taps' as a pair of bytes.
  bool in_64ths = false;
};

using NarrowBatch = RowBatch<uint8_t, int16_t>;

// What is added to the channels of each two pixels before their fractions are cut off.
using Rounding = std::array<int16_t, 8>;

struct NarrowKernels {
  void (*filter_bytes)(const ByteFilter&, const NarrowBatch&, size_t count, Ahead);
  // For 16-bit samples with their value in the bits of `mask`, which are the top ones.
  void (*filter_words)(const TapFilter<int16_t>&, uint16_t mask, const NarrowBatch&, size_t count, Ahead);
  // Blends two rows in packing order into one row of 32-bit pixels for each weight, of which there are up to
  // four.
  void (*blend_8888)(const int16_t* first, const int16_t* second, std::span<const Weight>, const Rounding&,
                     Plane dst, size_t count);
  // filter_bytes on two rows and blend_8888 in one step, for rows that will not be needed again.
  void (*filter_blend_8888)(const ByteFilter&, const uint8_t* first, const uint8_t* second, Weight,
                            const Rounding&, uint8_t* dst, size_t count, Ahead);
  // The mean of each 2x2 pixels.
  void (*halve_8888)(const uint8_t* src, size_t pitch, uint8_t* dst, size_t count);
};

}  // namespace soft9
