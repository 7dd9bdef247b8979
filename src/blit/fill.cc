#include "blit/fill.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "blit/row_converter.h"
#include "format/colour.h"
#include "format/depth.h"

namespace soft9 {
namespace {

FillPattern repeated(const uint8_t* element, size_t bytes) {
  FillPattern pattern{};
  for (size_t at = 0; at < pattern.size(); at += bytes) std::memcpy(&pattern[at], element, bytes);
  return pattern;
}

FillPattern repeated(uint32_t element, size_t bytes) {
  return repeated(std::bit_cast<std::array<uint8_t, 4>>(element).data(), bytes);
}

// Luminance formats keep the luma of a colour.
uint32_t as_grey(uint32_t argb) {
  const auto channel = [&](int shift) { return argb >> shift & 255; };
  return (argb & 0xFF000000) |
         (299 * channel(16) + 587 * channel(8) + 114 * channel(0) + 500) / 1000 * 0x010101;
}

FillPattern rgb_pattern(const Format& format, uint32_t argb, bool encode_srgb, const Kernels& kernels) {
  std::array<uint8_t, 16> pixel{};
  if (encode_srgb) {
    Colour colour = colour_from_argb(argb);
    for (int c = 0; c < 3; ++c) colour[c] = linear_to_srgb(colour[c]);
    RowConverter(kA32B32G32R32F, format, kernels)
        .convert({std::bit_cast<decltype(pixel)>(colour).data()}, {pixel.data()}, 1);
  } else {
    if (format.is_luminance()) argb = as_grey(argb);
    RowConverter(kA8R8G8B8, format, kernels).convert({repeated(argb, 4).data()}, {pixel.data()}, 1);
  }
  return repeated(pixel.data(), format.bytes);
}

// A block with both ends at the colour, and every index 0.
FillPattern dxt_pattern(const Format& format, uint32_t argb, const Kernels& kernels) {
  std::array<uint8_t, 16> block{};
  const auto alpha = static_cast<uint8_t>(argb >> 24);
  if (format.compression == Compression::Dxt5) {
    block[0] = block[1] = alpha;
  } else {
    std::fill_n(block.begin(), 8, (alpha + 8) / 17 * 17);
  }
  std::memcpy(&block[8], rgb_pattern(*find_format("R5G6B5"), argb, false, kernels).data(), 4);
  return repeated(&block[block.size() - format.bytes], format.bytes);
}

// The red, green and blue bytes are Y, U and V, as D3DCOLOR_AYUV packs them.
std::array<uint32_t, 4> yuv_codes(const Format& format, uint32_t ayuv) {
  const auto code = [&](int shift) { return (ayuv >> shift & 255) << (format.widest_channel() - 8); };
  return {code(16), code(8), code(0), code(24)};
}

// The inverse of the matrix, so that the surface converts back to the colour.
std::array<uint32_t, 4> yuv_codes(const Format& format, uint32_t argb, YuvMatrix matrix) {
  const auto m = yuv_coefficients<double>(matrix, format.widest_channel());
  const Colour c = colour_from_argb(argb);
  const double by_blue = m.green_u / m.blue_u;
  const double by_red = m.green_v / m.red_v;
  const double y = (c[kGreen] - by_blue * c[kBlue] - by_red * c[kRed]) / (1 - by_blue - by_red);
  const auto code = [&](double value) {
    return std::min(static_cast<uint32_t>(std::lround(value)), format.channels[kLuma].largest());
  };
  return {code(m.black + y / m.luma), code(m.neutral + (c[kBlue] - y) / m.blue_u),
          code(m.neutral + (c[kRed] - y) / m.red_v), argb >> 24};
}

FillPattern yuv_pattern(const Format& format, int plane, const std::array<uint32_t, 4>& codes) {
  uint32_t word = 0;
  for (int c = 0; c < 4; ++c) {
    const Channel channel = format.channels[c];
    if (!channel.present() || channel.plane != plane) continue;
    for (int byte = 0; byte < 4; byte += channel.stride) word |= codes[c] << (8 * byte + channel.shift);
  }
  return repeated(word, 4);
}

}  // namespace

Fill Fill::with_colour(const Region& dst, uint32_t argb, std::optional<YuvMatrix> matrix, bool encode_srgb,
                       const Kernels& kernels) {
  const Format& format = dst.format();
  Fill fill(dst, kernels);
  if (format.is_rgb()) {
    fill.value_ = rgb_pattern(format, argb, encode_srgb, kernels);
  } else if (format.is_dxt()) {
    fill.value_ = dxt_pattern(format, argb, kernels);
  } else if (format.is_yuv()) {
    const std::array<uint32_t, 4> codes =
        matrix ? yuv_codes(format, argb, matrix_for(*matrix, dst.image.size)) : yuv_codes(format, argb);
    fill.value_ = yuv_pattern(format, 0, codes);
    fill.chroma_values_ = {yuv_pattern(format, 1, codes), yuv_pattern(format, 2, codes)};
  } else {
    fill.value_ = repeated(argb, std::min<size_t>(format.bytes, 4));
  }
  return fill;
}

Fill Fill::with_depth(const Region& dst, std::optional<float> depth, std::optional<uint32_t> stencil,
                      const Kernels& kernels) {
  const Format& format = dst.format();
  const Channel depth_bits = format.channels[kDepth];
  const Channel stencil_bits = format.channels[kStencil];
  uint32_t code = depth_code(format, depth.value_or(0));
  if (has_finer_depth(format)) code = code << 1 | (code & 1);
  Fill fill(dst, kernels);
  fill.value_ =
      repeated(code << depth_bits.shift | (stencil.value_or(0) << stencil_bits.shift & stencil_bits.mask()),
               format.bytes);
  const uint32_t kept = (depth ? 0 : depth_bits.mask()) | (stencil ? 0 : stencil_bits.mask());
  if (kept) fill.mask_ = repeated(~kept, format.bytes);
  return fill;
}

void Fill::run(Range rows) const {
  const Format& format = dst_.format();
  const size_t bytes = row_bytes(format, dst_.rect.width());
  const int block = format.block.height;
  for (int s = 0; s < dst_.image.samples; ++s) {
    const Plane plane = Region{dst_.image.sample(s), dst_.rect}.pixels();
    for (int y = divide_up(rows.begin, block); y < divide_up(rows.end, block); ++y) {
      if (mask_) {
        kernels_->copy.fill_masked(value_, *mask_, plane.row(y), bytes);
      } else {
        kernels_->copy.fill(value_, plane.row(y), bytes);
      }
    }
  }
  for (int p = 1; p < format.planes(); ++p) {
    const Rect chroma = dst_.own_chroma_rect();
    const size_t stride = format.channels[kChromaU].stride;
    for (int y = divide_up(rows.begin, 2); y < std::min(divide_up(rows.end, 2), chroma.height()); ++y)
      kernels_->copy.fill(chroma_values_[p - 1],
                          dst_.image.plane(p).row(chroma.top + y) + chroma.left * stride,
                          chroma.width() * stride);
  }
}

}  // namespace soft9
