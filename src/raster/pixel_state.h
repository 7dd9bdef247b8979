// What happens to each pixel of a draw. Enumerations have Direct3D's values.
#pragma once

#include <optional>

#include "kernels/shading.h"

namespace soft9 {

inline constexpr int kTextureStages = 2;

enum class StageOp : uint8_t {
  Disable = 1,
  SelectFirst,
  SelectSecond,
  Modulate,
  Modulate2x,
  Modulate4x,
  Add,
  AddSigned,
  AddSigned2x,
  Subtract,
  AddSmooth,
  BlendDiffuseAlpha,
  BlendTextureAlpha,
  BlendFactorAlpha,
  BlendTextureAlphaPremultiplied,
  BlendCurrentAlpha,
  ModulateAlphaAddColour = 18,
  ModulateColourAddAlpha,
  ModulateInverseAlphaAddColour,
  ModulateInverseColourAddAlpha,
  DotProduct = 24,
  MultiplyAdd,
  Lerp,
};

struct StageArgument {
  enum class Source : uint8_t { Diffuse, Current, Texture, Factor, Specular, Temporary, Constant };
  Source source = Source::Current;
  bool complement = false;
  bool alpha_everywhere = false;
};

struct StageFunction {
  StageOp op = StageOp::Disable;
  std::array<StageArgument, 3> arguments;  // the extra one, the first and the second
};

struct TextureStage {
  StageFunction colour, alpha;
  uint32_t constant = 0;
  bool to_temporary = false;
  std::optional<Sampler> sampler;
  bool opaque_texture = false;
  bool srgb_texture = false;
};

enum class BlendFactor : uint8_t {
  Zero = 1,
  One,
  SourceColour,
  InverseSourceColour,
  SourceAlpha,
  InverseSourceAlpha,
  TargetAlpha,
  InverseTargetAlpha,
  TargetColour,
  InverseTargetColour,
  SourceAlphaSaturated,
  Constant = 14,
  InverseConstant,
};
enum class BlendOp : uint8_t { Add = 1, Subtract, ReverseSubtract, Minimum, Maximum };

struct Blend {
  BlendFactor source = BlendFactor::One;
  BlendFactor target = BlendFactor::Zero;
  BlendOp op = BlendOp::Add;
  friend bool operator==(const Blend&, const Blend&) = default;
};

struct PixelState {
  const Format* target = nullptr;
  std::array<TextureStage, kTextureStages> stages;
  uint32_t texture_factor = 0;
  bool adds_specular = false;
  Comparison alpha_test = Comparison::Always;
  int alpha_reference = 0;
  std::optional<DepthStencilTest> depth_stencil;
  Blend colour_blend, alpha_blend;
  uint32_t blend_constant = 0;
  std::array<bool, 4> writes{};
  bool srgb_target = false;
};

// What is interpolated over a primitive.
enum Attribute : uint8_t {
  kZ,
  kInverseW,
  kDiffuse,
  kSpecular = kDiffuse + 4,
  kTextureCoordinates = kSpecular + 4,  // three for each stage
  kAttributes = kTextureCoordinates + 3 * kTextureStages,
};

}  // namespace soft9
