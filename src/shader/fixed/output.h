// What follows shading: fog, the alpha test, the late depth test, and blending into each target.
#pragma once

#include "shader/stages.h"

namespace soft9::shader {

enum class BlendFactor : uint8_t {
  Zero = 1,
  One,
  SrcColour,
  InvSrcColour,
  SrcAlpha,
  InvSrcAlpha,
  DestAlpha,
  InvDestAlpha,
  DestColour,
  InvDestColour,
  SrcAlphaSat,
  Constant = 14,
  InvConstant,
};
enum class BlendOp : uint8_t { Add = 1, Subtract, RevSubtract, Min, Max };

struct Blend {
  BlendFactor source = BlendFactor::One;
  BlendFactor dest = BlendFactor::Zero;
  BlendOp op = BlendOp::Add;
  [[nodiscard]] bool keeps_dest() const {
    return source == BlendFactor::Zero && dest == BlendFactor::One &&
           (op == BlendOp::Add || op == BlendOp::RevSubtract);
  }
  friend bool operator==(const Blend&, const Blend&) = default;
};

struct OutputKey {
  enum class Fog : uint8_t { Off, Vertex, Table };
  struct Target {
    uint8_t channels = 0;  // a bit for each that it has and that is written
    bool is_float = false;
    bool has_alpha = false;
    bool srgb = false;
  };

  std::array<Target, kTargets> targets;
  Blend colour_blend, alpha_blend;
  Fog fog{};
  FogMode table_fog{};
  Comparison alpha_test = Comparison::Always;
  bool alpha_to_coverage = false;
  bool multisampled = false;
};

// Leaves `result` as it is just before blending.
void build_output(Builder& b, const OutputKey& key, PixelResult& result);

}  // namespace soft9::shader
