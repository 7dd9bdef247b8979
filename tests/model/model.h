// What a blit should give, in plain float64, one pixel at a time. It shares nothing with the engine: even
// its table of formats is typed separately.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace model {

enum class Kind { Integer, Luminance, Half, Float, Yuv, Dxt };

struct Field {
  int shift = 0;
  int bits = 0;
};

struct Spec {
  std::string name;
  uint32_t id;  // D3DFORMAT's value
  Kind kind;
  int bits;                       // a pixel, in the first plane
  std::array<Field, 4> fields{};  // red, green, blue, alpha
  bool renderable = false;

  [[nodiscard]] bool is_420() const {
    return kind == Kind::Yuv && bits != 32 && name != "YUY2" && name != "UYVY";
  }
  [[nodiscard]] size_t row_bytes(int width) const;
  // Up to the last byte that holds a sample.
  [[nodiscard]] size_t total_bytes(size_t pitch, int height) const;
};

std::span<const Spec> colour_formats();
const Spec& spec(const std::string& name);
const Spec* find_spec(uint32_t id);  // null for a format that is not modelled

using Rgba = std::array<double, 4>;

struct Box {
  int left, top, right, bottom;
  [[nodiscard]] int width() const { return right - left; }
  [[nodiscard]] int height() const { return bottom - top; }
};

struct Picture {
  const Spec* format;
  int width, height;
  size_t pitch;
  uint8_t* data;
  int samples = 1;
  size_t sample_stride = 0;

  // As stored: codes for integer formats. Not for YUV.
  [[nodiscard]] Rgba stored(int x, int y, int sample = 0) const;
  // In 0..1, with missing channels filled in, and samples averaged.
  [[nodiscard]] Rgba colour(int x, int y) const;

  // Any bytes, except that floats are finite.
  void randomise(std::mt19937& random) const;
};

struct Matrix {
  double red = 0.299;
  double blue = 0.114;
  bool full_range = false;
};

struct Blit {
  Picture src;
  Box from;
  Picture dst;
  Box to;
  bool linear;
  Matrix matrix{};
};

struct Verdict {
  std::string first_fault;  // empty if every pixel keeps the accuracy promise
  double bias = 0;          // the largest mean signed error of a channel, in codes
};

// Judges what is in the destination rectangle.
Verdict judge(const Blit& blit);

// How far an integer destination is from the exact picture, in its own codes.
struct Errors {
  double worst = 0;
  double mean = 0;
};

// Looks at the edges, and at enough other pixels to be quick.
Errors sample_errors(const Blit& blit);

double half_to_double(uint16_t bits);

}  // namespace model
