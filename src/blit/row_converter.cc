#include "blit/row_converter.h"

namespace soft9 {

void RowConverter::convert(RowInput src, RowOutput dst, size_t count) const {
  if (from_ == to_) return kernels_.copy.copy(src, dst, count * from_.bytes);
  if (is_in_bytes() && (from_.is_8888() || to_.is_8888()))
    return kernels_.convert.convert_bytes(from_, src, to_, dst, count);
  const bool is_in_words =
      !is_in_bytes() && !from_.is_float() && !to_.is_float() && from_.bytes % 2 == 0 && to_.bytes % 2 == 0;
  for (int y = 0; y < dst.rows; ++y) {
    if (is_in_words) {
      kernels_.convert.requantize(from_, src.row(y), to_, dst.row(y).data, count);
    } else {
      convert_in_steps(src.row(y), dst.row(y).data, count);
    }
  }
}

void RowConverter::convert_in_steps(const uint8_t* src, uint8_t* dst, size_t count) const {
  const ConvertKernels& kernels = kernels_.convert;
  for_each_piece(static_cast<int>(count), kFloatStrip, [&](size_t x, size_t n) {
    const uint8_t* const in = src + x * from_.bytes;
    uint8_t* const out = dst + x * to_.bytes;
    if (is_in_bytes()) {
      Row<uint8_t, size_t{4} * kFloatStrip> pixels;
      kernels.convert_bytes(from_, {in}, kA8R8G8B8, {pixels.data()}, n);
      kernels.convert_bytes(kA8R8G8B8, {pixels.data()}, to_, {out}, n);
      return;
    }
    // Floats are exact for the integer pairs left here: one side has at most 8 bits.
    FloatPlanes<> planes;
    const FloatRows rows = channels_.working(planes);
    if (channels_.reads_any()) kernels_.floats.unpack(from_, in, rows, n, {.src = n * from_.bytes});
    limit_for(from_, to_, rows, n, kernels_);
    kernels_.floats.pack(to_, channels_.packable(rows), channels_.scales(), out, n, {.dst = n * to_.bytes});
  });
}

}  // namespace soft9
