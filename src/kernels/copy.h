// Kernels that move or average bytes without looking at channels.
#pragma once

#include "kernels/rows.h"

namespace soft9 {

// A run of equal pixels. Whatever their size, it repeats after 48 bytes.
using FillPattern = std::array<uint8_t, 96>;

struct CopyKernels {
  void (*copy)(RowInput, RowOutput, size_t bytes);
  // Other threads see streamed stores only after this.
  void (*finish_streaming)();
  void (*fill)(const FillPattern&, uint8_t* dst, size_t bytes);
  void (*fill_masked)(const FillPattern& value, const FillPattern& mask, uint8_t* dst, size_t bytes);
  void (*average_bytes)(const uint8_t* src, size_t sample_stride, int samples, uint8_t* dst, size_t bytes);
  // Blends the bytes of two rows. Weights are from 1 to 255, in 256ths. It looks ahead to one more tap than
  // it makes rows.
  void (*lerp_8888)(RowInput, const RowTap*, RowOutput, size_t count);
  // The mean of each 2x2 pixels.
  void (*halve_8888)(RowInput, RowOutput, size_t count);
};

}  // namespace soft9
