// Kernels that move bytes without looking at channels.
#pragma once

#include "kernels/rows.h"

namespace soft9 {

// A run of equal pixels, long enough for whole pixels of every size to end on a whole vector.
using FillPattern = std::array<uint8_t, 96>;

struct CopyKernels {
  void (*copy)(const uint8_t* src, size_t src_pitch, uint8_t* dst, size_t dst_pitch, size_t bytes, int rows);
  void (*fill)(const FillPattern&, uint8_t* dst, size_t bytes);
  void (*fill_masked)(const FillPattern& value, const FillPattern& mask, uint8_t* dst, size_t bytes);
  void (*average_bytes)(const uint8_t* src, size_t sample_stride, int samples, uint8_t* dst, size_t bytes);
  void (*shuffle)(const Shuffle&, const uint8_t* src, uint8_t* dst, size_t bytes);
};

}  // namespace soft9
