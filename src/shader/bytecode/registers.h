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

}  // namespace soft9::shader
