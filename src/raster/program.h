// A pixel state compiled into a short list of kernel calls over rows of fragments.
#pragma once

#include <bit>
#include <vector>

#include "raster/pixel_state.h"

namespace soft9 {

// Names a row of floats. Each is written by one instruction.
enum class Register : uint8_t { Zeros };
// The most that a state can need: 1 + 8 colours, 13 for each stage, 3 for specular, 3 for tests, 4 for the
// target, and 9 for each of its channels.
inline constexpr size_t kRegisters = 19 + 13 * kTextureStages + 9 * 4;

// register * scale + bias
struct Value {
  Register reg = Register::Zeros;
  float scale = 1;
  float bias = 0;

  static Value constant(float number) { return {Register::Zeros, 0, number}; }
  [[nodiscard]] Value times(float factor) const { return {reg, scale * factor, bias * factor}; }
  [[nodiscard]] Value plus(float addend) const { return {reg, scale, bias + addend}; }
  [[nodiscard]] Value complement() const { return times(-1).plus(1); }
  [[nodiscard]] bool is(float number) const { return reg == Register::Zeros && bias == number; }
};
using Values = std::array<Value, 4>;

struct Instruction {
  enum class Kind : uint8_t {
    Interpolate,  // attribute `index`
    Sample,       // stage `index`, into four registers
    ReadTarget,   // into four registers
    Evaluate,
    ToLinear,
    ToSrgb,
    Cover,  // the mask of fragments that pass the alpha test of in[0], then the depth test of in[1]
    Select,
  };
  Kind kind;
  Register out{};
  Values in{};
  int index = 0;
  Formula formula = Formula::Copy;
  bool saturate = false;
};

// A state that only multiplies its first texture by the diffuse colour, or not even that, and blends simply.
struct SimpleTexturing {
  bool modulates_colour = false;
  bool modulates_alpha = false;
  bool textured_alpha = true;
  bool times_alpha = false;
  SpriteBlend::Keep keep = SpriteBlend::Keep::Nothing;
};

struct Program {
  explicit Program(const PixelState& pixel_state);

  [[nodiscard]] bool uses(int attribute) const { return (attributes >> attribute & 1) != 0; }
  // A primitive has gradients only for the attributes that are used.
  [[nodiscard]] int gradient_of(int attribute) const { return gradient_index[attribute]; }

  PixelState state;
  std::vector<Instruction> instructions;
  Values result{};  // without bias
  bool reads_target = false;
  bool writes_target = false;
  uint32_t attributes = 1U << kInverseW;
  std::array<uint8_t, kAttributes> gradient_index{};
  std::optional<SimpleTexturing> simple;
};

}  // namespace soft9
