// Kernels for drawing. They work on rows of fragments, one float (or one mask) each, padded like any
// working row. Enumerations have Direct3D's values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "format/colour.h"
#include "format/depth.h"

namespace soft9 {

// A value that changes linearly over a primitive.
struct Gradient {
  float at_origin = 0;
  float across = 0;
  float down = 0;

  [[nodiscard]] bool constant() const { return across == 0 && down == 0; }
};

// Where the fragments are, from their primitive's origin.
struct FragmentPositions {
  const float* x;
  const float* y;
  size_t count;
};

// row * scale + bias
struct Term {
  const float* row;
  float scale;
  float bias;
};

enum class Formula : uint8_t { Copy, Product, SumOfProducts, Minimum, Maximum };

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
enum class StencilOp : uint8_t {
  Keep = 1,
  Zero,
  Replace,
  IncrementToLimit,
  DecrementToLimit,
  Invert,
  Increment,
  Decrement
};

struct StencilFace {
  Comparison test = Comparison::Always;
  StencilOp on_fail = StencilOp::Keep;
  StencilOp on_depth_fail = StencilOp::Keep;
  StencilOp on_pass = StencilOp::Keep;
};

struct DepthStencilTest {
  const Format* format = nullptr;
  Comparison depth_test = Comparison::Always;
  bool writes_depth = false;
  std::array<StencilFace, 2> faces;  // clockwise, counter-clockwise
  uint32_t reference = 0;
  uint32_t read_mask = 0;
  uint32_t write_mask = 0;
};

enum class Addressing : uint8_t { Wrap = 1, Mirror, Clamp, Border, MirrorOnce };
enum class MipFilter : uint8_t { None, Point, Linear };

// A texture of A8R8G8B8 or A32B32G32R32F texels with unpadded rows. Offsets count texels.
struct Sampler {
  const uint8_t* texels = nullptr;
  bool floats = false;
  bool cube = false;
  Size size;
  Range levels;  // that may be used
  std::array<int32_t, 16> level_offsets{};
  int32_t face_stride = 0;
  std::array<Addressing, 2> addressing{Addressing::Wrap, Addressing::Wrap};
  uint32_t border = 0;
  bool magnify_linear = false;
  bool minify_linear = false;
  MipFilter mip_filter = MipFilter::None;
  float level_bias = 0;

  [[nodiscard]] bool picks_levels() const { return mip_filter != MipFilter::None && levels.size() > 1; }
};

// A8R8G8B8 texels, each times `colour`, blended onto pixels of that layout.
struct SpriteBlend {
  enum class Keep : uint8_t { Nothing, Everything, Uncovered };  // of the destination
  uint32_t colour = 0xFFFFFFFF;
  uint32_t texel_ones = 0;
  bool times_alpha = false;
  Keep keep = Keep::Nothing;
};

struct ShadingKernels {
  // Times `w`, if there is one.
  void (*interpolate)(const Gradient&, const FragmentPositions&, const float* w, float* out);
  void (*reciprocal)(const Gradient&, const FragmentPositions&, float* out);
  void (*evaluate)(Formula, const std::array<Term, 4>&, bool saturate, float* out, size_t count);
  // `table` spans 0..1 in `steps` steps.
  void (*look_up)(const float* table, int steps, const float* in, float* out, size_t count);
  // Compares alpha, rounded to 8 bits, with the reference.
  void (*test_alpha)(Comparison, int reference, const float* alpha, float* mask, size_t count);
  // Tests and updates a padded row of the buffer where `mask` is set, and clears it where a test fails.
  void (*test_depth)(const DepthStencilTest&, int face, const float* z, uint8_t* buffer, float* mask,
                     size_t count);
  void (*select)(const float* mask, const Term& set, const Term& clear, float* out, size_t count);
  // The third coordinate is a cube's; otherwise it divides the other two.
  void (*sample)(const Sampler&, const Gradient* coordinates, const FragmentPositions&,
                 const std::array<float*, 4>& out);
  void (*blend_sprite)(const SpriteBlend&, const uint8_t* texels, size_t texel_pitch, uint8_t* dst,
                       size_t pitch, Size size);
};

}  // namespace soft9
