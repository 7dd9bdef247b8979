#pragma once

#include "blit/float_rows.h"

namespace soft9 {

// Converts pixels between two RGB formats, exactly rounded where both are integers.
class RowConverter {
 public:
  RowConverter(const Format& from, const Format& to, const Kernels& kernels)
      : from_(from), to_(to), kernels_(kernels), channels_(from, to) {}

  void convert(const uint8_t* src, uint8_t* dst, size_t count) const;

 private:
  void convert_integers(const Format& from, const uint8_t* src, const Format& to, uint8_t* dst,
                        size_t count) const;

  const Format& from_;
  const Format& to_;
  const Kernels& kernels_;
  ChannelMap channels_;
};

// Where a kernel that makes 32-bit pixels should put them: in the destination if that has its layout, or
// else in a row that is converted afterwards.
class PixelSink {
 public:
  static constexpr int kWidest = 1024;

  PixelSink(const Format& to, const Kernels& kernels)
      : to_(to), layout_(to.bytes == 4 ? to : kA8R8G8B8), converter_(layout_, to, kernels) {}

  [[nodiscard]] const Format& layout() const { return layout_; }

  // Only the destination itself has room for more than one row.
  [[nodiscard]] int rows_at_once(int wanted) const { return &layout_ == &to_ ? wanted : 1; }

  // Calls produce(pixels, pitch) to make `count` pixels for column x of row y.
  template <class Produce>
  void write(const Plane& plane, size_t x, int y, size_t count, const Produce& produce) const {
    uint8_t* const dst = plane.row(y) + x * to_.bytes;
    if (&layout_ == &to_) return produce(dst, plane.pitch);
    Row<uint8_t, size_t{4} * kWidest> pixels;
    produce(pixels.data(), 0);
    converter_.convert(pixels.data(), dst, count);
  }

 private:
  const Format& to_;
  const Format& layout_;
  RowConverter converter_;
};

}  // namespace soft9
