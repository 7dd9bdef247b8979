// The fixed-function cascade of texture stages.
#pragma once

#include "shader/stages.h"

namespace soft9::shader {

enum class StageOp : uint8_t {
  Disable = 1,
  SelectArg1,
  SelectArg2,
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
  BlendTextureAlphaPm,
  BlendCurrentAlpha,
  Premodulate,
  ModulateAlphaAddColour,
  ModulateColourAddAlpha,
  ModulateInvAlphaAddColour,
  ModulateInvColourAddAlpha,
  BumpEnvMap,
  BumpEnvMapLuminance,
  DotProduct3,
  MultiplyAdd,
  Lerp,
};

struct StageArgument {
  enum class Source : uint8_t { Diffuse, Current, Texture, Factor, Specular, Temp, Constant };
  Source source{};
  bool complement = false;
  bool alpha_replicate = false;
};

struct StageFunction {
  StageOp op = StageOp::Disable;
  std::array<StageArgument, 3> arguments;

  [[nodiscard]] bool reads(size_t argument) const;
  [[nodiscard]] bool reads_texture_argument() const;
};

struct StagesKey {
  struct Stage {
    StageFunction colour, alpha;
    bool to_temp = false;
  };
  std::array<Stage, kStages> stages;  // up to the first that is disabled
  bool adds_specular = false;
};

PixelResult build_texture_stages(Builder& b, const StagesKey& key, std::span<const SamplerKey> samplers);

// Moves coordinates by a bump map's texel and a stage's matrix; and scales a texel by the map's luminance.
Vec3 bumped(Builder& b, size_t stage, const Vec3& at, const Vec4& bump);
Vec4 with_luminance(Builder& b, size_t stage, const Vec4& texel, const Vec4& bump);

}  // namespace soft9::shader
