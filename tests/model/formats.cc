#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "model/model.h"

namespace model {
namespace {

Spec four_cc(const std::string& name, Kind kind, int bits) {
  return {name, static_cast<uint32_t>(name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24), kind, bits};
}

uint64_t bits_at(const uint8_t* bytes, int shift, int count) {
  uint64_t value = 0;
  std::memcpy(&value, bytes + shift / 8, (shift % 8 + count + 7) / 8);
  return value >> shift % 8 & ((uint64_t{1} << count) - 1);
}

// Of a block of DXT4 or DXT5.
int interpolated_alpha(const uint8_t* block, int texel) {
  const int a = block[0], b = block[1], index = static_cast<int>(bits_at(block + 2, 3 * texel, 3));
  if (index < 2) return block[index];
  if (a > b) return ((8 - index) * a + (index - 1) * b + 3) / 7;
  if (index < 6) return ((6 - index) * a + (index - 1) * b + 2) / 5;
  return index == 6 ? 0 : 255;
}

Rgba dxt_texel(const Picture& picture, int x, int y) {
  const int number = picture.format->name[3] - '0';
  const uint8_t* const block =
      picture.data + y / 4 * picture.pitch + static_cast<size_t>(x / 4) * (number == 1 ? 8 : 16);
  const uint8_t* const colours = number == 1 ? block : block + 8;
  const int texel = y % 4 * 4 + x % 4;
  const auto index = static_cast<size_t>(bits_at(colours + 4, 2 * texel, 2));
  const bool four_colours = number != 1 || bits_at(colours, 0, 16) > bits_at(colours, 16, 16);

  Rgba result{0, 0, 0, four_colours || index != 3 ? 255.0 : 0.0};
  for (int c = 0; c < 3; ++c) {
    const Field field = spec("R5G6B5").fields[c];
    const auto end = [&](int at) {
      return std::lround(static_cast<double>(bits_at(colours, at + field.shift, field.bits)) * 255 /
                         ((1 << field.bits) - 1));
    };
    const long a = end(0), b = end(16);
    const std::array<long, 4> palette{a, b, four_colours ? (2 * a + b + 1) / 3 : (a + b) / 2,
                                      four_colours ? (a + 2 * b + 1) / 3 : 0};
    result[c] = static_cast<double>(palette[index]);
  }
  if (number == 2 || number == 3) result[3] = 17.0 * static_cast<double>(bits_at(block, 4 * texel, 4));
  if (number >= 4) result[3] = interpolated_alpha(block, texel);
  return result;
}

// Two half floats from 1/8 to 2, of which one in eight is negative.
uint32_t tame_halves(uint32_t noise) {
  const uint32_t magnitudes = (noise & 0x0FFF0FFF) | 0x30003000;
  const uint32_t signs = noise & noise << 1 & noise << 2 & 0x80008000;
  return magnitudes | signs;
}

}  // namespace

std::span<const Spec> colour_formats() {
  using enum Kind;
  static const std::vector<Spec> formats{
      {"A8R8G8B8", 21, Integer, 32, {{{16, 8}, {8, 8}, {0, 8}, {24, 8}}}, true},
      {"X8R8G8B8", 22, Integer, 32, {{{16, 8}, {8, 8}, {0, 8}}}, true},
      {"A8B8G8R8", 32, Integer, 32, {{{0, 8}, {8, 8}, {16, 8}, {24, 8}}}, true},
      {"X8B8G8R8", 33, Integer, 32, {{{0, 8}, {8, 8}, {16, 8}}}, true},
      {"R8G8B8", 20, Integer, 24, {{{16, 8}, {8, 8}, {0, 8}}}, true},
      {"R5G6B5", 23, Integer, 16, {{{11, 5}, {5, 6}, {0, 5}}}, true},
      {"X1R5G5B5", 24, Integer, 16, {{{10, 5}, {5, 5}, {0, 5}}}, true},
      {"A1R5G5B5", 25, Integer, 16, {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}}, true},
      {"A4R4G4B4", 26, Integer, 16, {{{8, 4}, {4, 4}, {0, 4}, {12, 4}}}, true},
      {"A2R10G10B10", 35, Integer, 32, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}}, true},
      {"A2B10G10R10", 31, Integer, 32, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}, true},
      {"G16R16", 34, Integer, 32, {{{0, 16}, {16, 16}}}, true},
      {"A16B16G16R16", 36, Integer, 64, {{{0, 16}, {16, 16}, {32, 16}, {48, 16}}}, true},
      {"R16F", 111, Half, 16, {{{0, 16}}}, true},
      {"G16R16F", 112, Half, 32, {{{0, 16}, {16, 16}}}, true},
      {"A16B16G16R16F", 113, Half, 64, {{{0, 16}, {16, 16}, {32, 16}, {48, 16}}}, true},
      {"R32F", 114, Float, 32, {{{0, 32}}}, true},
      {"G32R32F", 115, Float, 64, {{{0, 32}, {32, 32}}}, true},
      {"A32B32G32R32F", 116, Float, 128, {{{0, 32}, {32, 32}, {64, 32}, {96, 32}}}, true},
      {"R3G3B2", 27, Integer, 8, {{{5, 3}, {2, 3}, {0, 2}}}},
      {"A8", 28, Integer, 8, {{{}, {}, {}, {0, 8}}}},
      {"A8R3G3B2", 29, Integer, 16, {{{5, 3}, {2, 3}, {0, 2}, {8, 8}}}},
      {"X4R4G4B4", 30, Integer, 16, {{{8, 4}, {4, 4}, {0, 4}}}},
      {"L8", 50, Luminance, 8, {{{0, 8}, {0, 8}, {0, 8}}}},
      {"A8L8", 51, Luminance, 16, {{{0, 8}, {0, 8}, {0, 8}, {8, 8}}}},
      {"A4L4", 52, Luminance, 8, {{{0, 4}, {0, 4}, {0, 4}, {4, 4}}}},
      {"L16", 81, Luminance, 16, {{{0, 16}, {0, 16}, {0, 16}}}},
      four_cc("YUY2", Yuv, 16),
      four_cc("UYVY", Yuv, 16),
      four_cc("NV12", Yuv, 8),
      four_cc("YV12", Yuv, 8),
      four_cc("I420", Yuv, 8),
      four_cc("IYUV", Yuv, 8),
      four_cc("AYUV", Yuv, 32),
      four_cc("P010", Yuv, 16),
      four_cc("P016", Yuv, 16),
      four_cc("DXT1", Dxt, 4),
      four_cc("DXT2", Dxt, 8),
      four_cc("DXT3", Dxt, 8),
      four_cc("DXT4", Dxt, 8),
      four_cc("DXT5", Dxt, 8),
  };
  return formats;
}

const Spec& spec(const std::string& name) {
  for (const Spec& format : colour_formats())
    if (format.name == name) return format;
  throw std::invalid_argument(name);
}

const Spec* find_spec(uint32_t id) {
  for (const Spec& format : colour_formats())
    if (format.id == id) return &format;
  return nullptr;
}

size_t Spec::row_bytes(int width) const {
  if (kind == Kind::Dxt) return static_cast<size_t>((width + 3) / 4) * 2 * bits;
  return static_cast<size_t>(kind == Kind::Yuv && bits != 32 ? width + width % 2 : width) * bits / 8;
}

size_t Spec::total_bytes(size_t pitch, int height) const {
  if (kind == Kind::Dxt) return pitch * ((height + 3) / 4);
  return pitch * (height + (is_420() ? std::max(height / 2, 1) : 0));
}

double half_to_double(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int mantissa = bits & 1023;
  const double magnitude = exponent == 31
                               ? (mantissa ? NAN : INFINITY)
                               : std::ldexp(mantissa + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

Rgba Picture::stored(int x, int y, int sample) const {
  if (format->kind == Kind::Dxt) return dxt_texel(*this, x, y);
  const uint8_t* const pixel =
      data + sample * sample_stride + y * pitch + static_cast<size_t>(x) * format->bits / 8;
  Rgba result{};
  for (int c = 0; c < 4; ++c) {
    const auto code = static_cast<uint32_t>(bits_at(pixel, format->fields[c].shift, format->fields[c].bits));
    result[c] = code;
    if (format->kind == Kind::Half) result[c] = half_to_double(static_cast<uint16_t>(code));
    if (format->kind == Kind::Float) result[c] = std::bit_cast<float>(code);
  }
  return result;
}

Rgba Picture::colour(int x, int y) const {
  Rgba sum{};
  for (int s = 0; s < samples; ++s) std::ranges::transform(sum, stored(x, y, s), sum.begin(), std::plus());
  for (int c = 0; c < 4; ++c) {
    const int bits = format->kind == Kind::Dxt ? 8 : format->fields[c].bits;
    const bool is_float = format->kind == Kind::Half || format->kind == Kind::Float;
    if (bits == 0) {
      sum[c] = format->name == "A8" ? 0 : 1;
    } else {
      sum[c] /= samples * (is_float ? 1 : std::ldexp(1, bits) - 1);
    }
  }
  return sum;
}

void Picture::randomise(std::mt19937& random) const {
  const size_t bytes = (samples - 1) * sample_stride + format->total_bytes(pitch, height);
  for (size_t at = 0; at < bytes; at += 4) {
    auto word = static_cast<uint32_t>(random());
    // Mostly inside 0..1, and sometimes negative or above it.
    if (format->kind == Kind::Float)
      word = std::bit_cast<uint32_t>(static_cast<float>(word >> 8) * 0x1.4p-24F - 0.125F);
    if (format->kind == Kind::Half) word = tame_halves(word);
    std::memcpy(data + at, &word, std::min<size_t>(4, bytes - at));
  }
}

}  // namespace model
