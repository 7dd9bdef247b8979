// Gathers spans of one primitive into dense rows, so that vectors are full however small the spans are, and
// runs the primitive's program over them.
#pragma once

#include <span>

#include "blit/strips.h"
#include "raster/primitive.h"

namespace soft9 {

class Fragments {
 public:
  explicit Fragments(const Kernels& kernels);

  // The images are one sample each. `z_offset` moves depths from the pixel's centre to that sample.
  void begin(const Primitive& primitive, const Gradient* gradients, const Image& target, const Image& depth,
             float z_offset);
  void add(int y, Range columns);
  void flush();

 private:
  static constexpr int kMost = 256;
  using Floats = Row<float, kMost>;

  struct Span {
    Point at;
    int count;
  };

  float* row(Register reg) { return registers_[static_cast<size_t>(reg)].data(); }
  Term term(const Value& value) { return {row(value.reg), value.scale, value.bias}; }
  FloatRows four_rows(Register first);

  void execute(const Instruction& instruction, const FragmentPositions& where, const float* w);
  void cover(const Instruction& instruction);
  void gather(const Image& image);
  void scatter(const Image& image);

  const Kernels& kernels_;
  const Primitive* primitive_ = nullptr;
  const Gradient* gradients_ = nullptr;
  Image target_, depth_;
  float z_offset_ = 0;
  int count_ = 0;
  int span_count_ = 0;
  std::array<Span, kMost> spans_;
  Floats x_{}, y_{}, w_;
  Row<uint8_t, size_t{16} * (kMost + kRowPadding)> pixels_{};
  std::array<Floats, kRegisters> registers_;
};

}  // namespace soft9
