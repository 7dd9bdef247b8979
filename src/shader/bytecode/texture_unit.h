// The results of instructions that read textures or their coordinates.
#pragma once

#include "shader/bytecode/registers.h"

namespace soft9::shader {

class TextureUnit {
 public:
  TextureUnit(Builder& b, const Binding& binding, Registers& registers)
      : b_(b), binding_(binding), registers_(registers) {}

  // Nothing for one that only gathers a row of a matrix, or writes the depth.
  std::optional<Vec4> evaluate_for_stage(const Statement& s);
  Vec4 evaluate_texld(const Statement& s);
  [[nodiscard]] Vec4 coordinates(int stage) const { return b_.input({Usage::TexCoord, stage}); }

 private:
  [[nodiscard]] Vec4 sample_stage(int stage, const Vec3& at) const;
  std::optional<Vec4> evaluate_matrix_row(const Statement& s, const Vec4& source);
  [[nodiscard]] std::array<Value, 2> squared_gradients(const Statement& s, const Vec4& at) const;
  [[nodiscard]] Vec4 sample_by_gradients(const Statement& s, const Vec4& at) const;
  void write_depth(Value z, Value w);

  Builder& b_;
  const Binding& binding_;
  Registers& registers_;
  std::array<Value, 2> rows_{};  // of a texm3x2 or texm3x3 so far, the latest last
};

}  // namespace soft9::shader
