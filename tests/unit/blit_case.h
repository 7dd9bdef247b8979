// Runs one blit on every instruction set, on memory that ends hard against unmapped pages.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "blit/blit.h"
#include "model/model.h"

namespace soft9::test {

// Either its first or its last byte is next to a page that faults.
class FencedBytes {
 public:
  FencedBytes(size_t size, bool against_end);
  FencedBytes(const FencedBytes&) = delete;
  FencedBytes& operator=(const FencedBytes&) = delete;
  ~FencedBytes();

  [[nodiscard]] std::span<uint8_t> bytes() const { return bytes_; }

 private:
  std::span<uint8_t> mapping_;
  std::span<uint8_t> bytes_;
};

// An image with unpadded rows, as the engine and as the model see it.
struct FencedImage {
  FencedImage(const std::string& format, Size size, int samples, bool against_end);

  model::Picture picture;
  FencedBytes memory;
  Image image;
};

struct BlitCase {
  std::string from;
  std::string to;
  Size src_size;
  Size dst_size;
  Filter filter = Filter::Linear;
  Rect src_rect = Rect::of(src_size);
  Rect dst_rect = Rect::of(dst_size);
  int src_samples = 1;
  int dst_samples = 1;
  YuvMatrix matrix = YuvMatrix::Bt601;
  bool always_streams = false;  // or else on about half of the instruction sets
  uint32_t seed = 1;
  std::function<void(const model::Picture&)> paint;  // instead of random pixels
};

struct Outcome {
  std::string
      fault;  // empty if the pixels are right, alike on every instruction set, and only where they belong
  double bias = 0;
  std::string_view route;
  std::vector<uint8_t> bytes;
};

Outcome run_case(const BlitCase& c);

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  Filter filter() { return between(0, 2) ? Filter::Linear : Filter::Point; }
  Size size(int most) { return {between(1, most), between(1, 12)}; }
  Rect rect_in(Size size) {
    const int left = between(0, std::min(size.width - 1, 9));
    const int top = between(0, size.height - 1);
    return {left, top, between(std::max(left + 1, size.width - 9), size.width),
            between(top + 1, size.height)};
  }

 private:
  std::mt19937 random_;
};

// Gives every pixel the bytes of the first.
inline auto flat(const std::vector<uint8_t>& pixel) {
  return [=](const model::Picture& p) {
    for (size_t i = 0; i < p.sample_stride; ++i) p.data[i] = pixel[i % pixel.size()];
  };
}

inline std::vector<YuvMatrix> matrices_for(const char* format) {
  using enum YuvMatrix;
  if (!find_format(format)->is_yuv()) return {Bt601};
  return {Bt601, Bt709, Bt2020, Bt601Full, Bt709Full, Bt2020Full};
}

#define ASSERT_BLITS(...) ASSERT_EQ(run_case(__VA_ARGS__).fault, "")

}  // namespace soft9::test
