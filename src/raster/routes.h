// Decides for each primitive whether the narrow path can draw it, and works out what that needs.
#pragma once

#include "geometry/gather.h"

namespace soft9 {

class RouteChooser {
 public:
  RouteChooser(const DrawKernels& kernels, Fragments& fragments) : kernels_(kernels), fragments_(fragments) {}

  void begin(const Piece& piece);

  // What can be said before a primitive has been set up.
  [[nodiscard]] Obstacle obstacle(bool is_affine) const {
    return obstacle_ == Obstacle::None && needs_lod_ && !is_affine ? Obstacle::LevelOfDetail : obstacle_;
  }
  // After no such obstacle. If it finds none either, draw() is for this primitive.
  Obstacle prepare(const Interpolants& primitive);
  [[nodiscard]] const NarrowDraw& draw() const { return draw_; }

  [[nodiscard]] bool has_border() const { return has_border_; }
  // Of a rectangle that has been prepared.
  [[nodiscard]] bool can_go_by_rows(const Interpolants& rectangle) const;

 private:
  void take_up_code(const shader::Program& combine);
  void take_up_pipeline();
  void take_up_piece();
  bool add_factor(const NarrowProgram::Factor& factor);
  bool add_varyings(const Interpolants& primitive);
  void simplify_alpha_test();

  const DrawKernels& kernels_;
  Fragments& fragments_;
  const Piece* piece_ = nullptr;
  const Pipeline* pipeline_ = nullptr;  // that draw_ was last made for
  const NarrowProgram* program_ = nullptr;
  const shader::Program* combine_ = nullptr;  // the one of its two that draw_ has
  Obstacle obstacle_ = Obstacle::None;
  bool needs_lod_ = false, has_border_ = false;
  bool is_taken_up_ = false;
  Colour tint_{};  // without the varyings
  std::array<uint32_t, 4> shaded_{};
  NarrowDraw draw_;
  std::array<float, NarrowProgram::kMostUniforms> uniforms_;
};

}  // namespace soft9
