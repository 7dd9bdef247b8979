// What a shader's registers hold at one point of its translation.
#pragma once

#include "shader/bytecode/translate.h"

namespace soft9::shader {

using RegisterValues = std::map<Register, Vec4>;

class Registers {
 public:
  Registers(Builder& b, const Shader& shader) : b_(b), shader_(shader) {}

  // One that was never written holds 0, unless it has been given a default.
  [[nodiscard]] Vec4 at(Register name) const;
  // `row` counts on from the source's own register.
  [[nodiscard]] Vec4 read(const Source& source, int row = 0) const;
  void write(const Statement& statement, const Vec4& result);

  RegisterValues values;

 private:
  [[nodiscard]] Value offset_of(const Place& place) const {
    return at(*place.relative)[place.relative_component];
  }
  [[nodiscard]] Vec4 unmodified(const Place& place) const;

  Builder& b_;
  const Shader& shader_;
};

// The result of any instruction that computes from its sources alone.
Vec4 evaluate(Builder& b, const Shader& shader, const Statement& statement, const Registers& registers);

// The results of instructions that read textures or their coordinates.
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
  [[nodiscard]] Value level_from_gradients(const Statement& s, const Vec4& at) const;
  void write_depth(Value z, Value w);

  Builder& b_;
  const Binding& binding_;
  Registers& registers_;
  std::array<Value, 2> rows_{};  // of a texm3x2 or texm3x3 so far, the latest last
};

}  // namespace soft9::shader
