#include "blit/row_converter.h"

namespace soft9 {
namespace {

// Whether one kernel converts between them. If not, two do, by way of A8R8G8B8.
bool in_one_step(const Format& from, const Format& to) {
  if (from.fits_bytes() && to.fits_bytes()) return from.is_8888() || to.is_8888();
  return from.bytes % 2 == 0 && to.bytes % 2 == 0;
}

}  // namespace

void RowConverter::convert_integers(const Format& from, const uint8_t* src, const Format& to, uint8_t* dst,
                                    size_t count) const {
  const bool bytes = from.fits_bytes() && to.fits_bytes();
  (bytes ? kernels_.convert.convert_bytes : kernels_.convert.requantize)(from, src, to, dst, count);
}

void RowConverter::convert(const uint8_t* src, uint8_t* dst, size_t count) const {
  if (from_ == to_) {
    std::memcpy(dst, src, count * from_.bytes);
    return;
  }
  const bool integers = !from_.is_float() && !to_.is_float();
  if (integers && in_one_step(from_, to_)) return convert_integers(from_, src, to_, dst, count);

  for_each_piece(static_cast<int>(count), kFloatStrip, [&](size_t x, size_t n) {
    const uint8_t* const in = src + x * from_.bytes;
    uint8_t* const out = dst + x * to_.bytes;
    if (from_.fits_bytes() && to_.fits_bytes()) {
      Row<uint8_t, size_t{4} * kFloatStrip> pixels;
      convert_integers(from_, in, kA8R8G8B8, pixels.data(), n);
      convert_integers(kA8R8G8B8, pixels.data(), to_, out, n);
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
