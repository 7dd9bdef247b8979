// Direct3D's terms for what programs do, with its own values.
#pragma once

#include <compare>
#include <cstdint>

namespace soft9::shader {

inline constexpr int kStages = 8;
inline constexpr int kHardwareLights = 8, kSoftwareLights = 32;
inline constexpr int kClipPlanes = 6;
inline constexpr int kTargets = 4;
inline constexpr int kPixelSamplers = 16;
inline constexpr int kVertexSamplers = 4;
inline constexpr int kUsageIndices = 16;

enum class Usage : uint8_t {
  Position,
  BlendWeight,
  BlendIndices,
  Normal,
  PointSize,
  TexCoord,
  Tangent,
  Binormal,
  TessFactor,
  PositionT,
  Colour,
  Fog,
  Depth,
  Sample,
};

// What a vertex element, or a value between the two stages, is for.
struct Semantic {
  Usage usage = Usage::Position;
  uint8_t index = 0;

  constexpr Semantic() = default;
  constexpr Semantic(Usage kind, int number = 0) : usage(kind), index(static_cast<uint8_t>(number)) {}
  friend constexpr auto operator<=>(Semantic, Semantic) = default;  // NOLINT(modernize-use-nullptr)
};
inline constexpr Semantic kDiffuse{Usage::Colour, 0}, kSpecular{Usage::Colour, 1};

enum class Comparison : uint8_t {
  Never = 1,
  Less,
  Equal,
  LessEqual,
  Greater,
  NotEqual,
  GreaterEqual,
  Always
};

// Holds where the other does not. Less 1, a comparison has a bit each for less, equal and greater.
constexpr Comparison opposite(Comparison comparison) {
  return static_cast<Comparison>(((static_cast<int>(comparison) - 1) ^ 0b111) + 1);
}

enum class FogMode : uint8_t { None, Exp, Exp2, Linear };

// What a program must know of the texture behind a sampler.
struct SamplerKey {
  enum class Shape : uint8_t { Unbound, Flat, Comparing, Cube, Volume };
  Shape shape = Shape::Unbound;
  bool unit = false;       // all that it gives is within 0..1
  bool projected = false;  // by the texture stage of the same number
  uint8_t anisotropy = 1;  // of a pixel shader's, for texldd
};

}  // namespace soft9::shader
