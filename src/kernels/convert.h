// Exactly rounded conversions between integer formats.
#pragma once

#include "format/format.h"
#include "kernels/rows.h"

namespace soft9 {

struct ConvertKernels {
  // One of the two formats is 8888, and the other fits bytes.
  void (*convert_bytes)(const Format& from, RowInput, const Format& to, RowOutput, size_t count);
  // Between any formats of 2, 4 or 8 bytes.
  void (*requantize)(const Format& from, const uint8_t* src, const Format& to, uint8_t* dst, size_t count);
  // Four rows of A8R8G8B8, each with room for a multiple of 2 * kRowPadding pixels.
  void (*decode_dxt)(const Format&, const uint8_t* src, uint8_t* out, size_t out_pitch, size_t blocks);
};

}  // namespace soft9
