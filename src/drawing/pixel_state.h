// What a draw does with a primitive's pixels, and where it puts them.
#pragma once

#include <optional>
#include <span>

#include "format/image.h"
#include "shader/code.h"
#include "shader/terms.h"

namespace soft9 {

inline constexpr Size kTile{128, 32};
inline constexpr int kQuadsAcross = kTile.width / 2, kTileQuads = kTile.area() / 4;
inline constexpr int kMostVaryings = 64, kMostSamples = 8;

// Direct3D's standard patterns, in sixteenths of a pixel from its centre.
constexpr Point sample_position(int samples, int index) {
  constexpr Point kPatterns[] = {{0, 0},  {4, 4}, {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6}, {1, -3},
                                 {-1, 3}, {5, 1}, {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7}};
  return kPatterns[samples - 1 + index];
}

enum class StencilOp : uint8_t { Keep = 1, Zero, Replace, IncrSat, DecrSat, Invert, Incr, Decr };

struct StencilTest {
  struct Face {
    shader::Comparison comparison;
    StencilOp fail, depth_fail, pass;
  };
  std::array<Face, 2> faces;  // clockwise, and the other way
  uint32_t reference, read_mask, write_mask;
};

struct DepthStencilTest {
  shader::Comparison comparison = shader::Comparison::Always;
  bool writes_depth = false;
  std::optional<StencilTest> stencil;
  std::optional<std::array<uint32_t, 2>> bounds;  // as codes

  [[nodiscard]] bool writes() const { return writes_depth || (stencil && stencil->write_mask); }
};

enum class DepthTiming : uint8_t {
  Never,
  Early,
  Late,
  Both,  // late, after an early test that writes nothing
};

// What a pixel program's code calls for.
struct PixelNeeds {
  bool branches = false;
  bool drops_pixels = false;  // and so has a TestDepth
  bool reads_targets = false, writes_targets = false;
  bool barycentrics = false, centroids = false;
};

struct PixelState {
  std::span<const shader::Instruction> code;
  DepthStencilTest test;
  DepthTiming timing = DepthTiming::Never;
  PixelNeeds needs;
  int samples = 1;
  uint8_t sample_mask = 0xFF;
  bool shares_depth = false;  // the depth buffer has fewer samples, so its first stands for all
  bool is_opaque = false;     // a sample that it writes keeps nothing of any target's colour

  [[nodiscard]] bool tests_late() const { return timing == DepthTiming::Late || timing == DepthTiming::Both; }
};

struct Attachments {
  std::array<Image, shader::kTargets> targets;
  Image depth;
  friend bool operator==(const Attachments&, const Attachments&) = default;
};

}  // namespace soft9
