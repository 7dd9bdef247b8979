// Runs one blit on every instruction set, on memory that ends hard against unmapped pages.
#pragma once

#include <gtest/gtest.h>

#include <functional>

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

#define ASSERT_BLITS(...) ASSERT_EQ(run_case(__VA_ARGS__).fault, "")

}  // namespace soft9::test
