// Covered pixels on their way through a pixel program, as quads of 2x2 in the order that they are read.
#pragma once

#include <optional>

#include "format/image.h"
#include "kernels/vm/machine.h"
#include "shader/terms.h"

namespace soft9 {

inline constexpr Size kTile{128, 32};
inline constexpr int kMostVaryings = 64;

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
  bool reads_targets = false;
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
};

struct Attachments {
  std::array<Image, shader::kTargets> targets;
  Image depth;
  friend bool operator==(const Attachments&, const Attachments&) = default;
};

// Inside is where a * x + b * y + c >= 0, in subpixels.
struct Edge {
  int32_t a = 0, b = 0;
  int64_t c = 0;
};

struct Coverage {
  Rect area;  // within the tile
  std::array<Edge, 3> edges;
};

// A primitive's values at any pixel. Each plane has a fourth number that fills it to a whole block.
struct alignas(16) Interpolants {
  struct Plane {
    float at_origin, ddx, ddy, extra;
  };
  Plane second;                         // that corner's share over its w; and the origin's x
  Plane third;                          // the same; and the origin's y
  Plane sum;                            // of all three; and what turns its reciprocal into w
  Plane depth;                          // and 1 for a clockwise primitive, else -1
  std::array<const float*, 3> corners;  // their varyings
  bool by_sample;                       // else a pixel's centre stands for all its samples

  [[nodiscard]] float origin_x() const { return second.extra; }
  [[nodiscard]] float origin_y() const { return third.extra; }
  [[nodiscard]] bool is_back() const { return depth.extra < 0; }
  [[nodiscard]] bool is_affine() const { return sum.at_origin == 1 && sum.ddx == 0 && sum.ddy == 0; }
};

struct alignas(16) Quad {
  int32_t x, y;
  uint32_t mask;  // four bits for each sample
  uint32_t primitive;
};

struct CoveredBlock {
  int16_t x, y;
  uint32_t pixels;
};

struct Fragments {
  static constexpr size_t kQuads = shader::kBatch / 4;
  // Quads wait until there are this many, so that they are not read just after they were written.
  static constexpr size_t kEnoughQuads = kQuads + 16;
  static constexpr uint32_t kPrimitives = 64;
  static_assert(kPrimitives > kEnoughQuads);

  Fragments(Machine& runner, const Attachments& bound) : machine(runner), attachments(bound) {
    machine.fragments = this;
  }

  // Where the next primitive's go.
  Interpolants& interpolants() { return primitives[next_primitive]; }
  float* own_varyings(size_t corner) { return varyings[next_primitive][corner].data(); }

  Machine& machine;
  const Attachments& attachments;
  const PixelState* state = nullptr;
  uint64_t visible = 0;  // samples that have passed every test
  size_t queued = 0;
  uint32_t next_primitive = 0;
  bool counts = false;

  // While the program runs.
  bool in_blocks = false;  // each vector's quads lie side by side, wholly covered
  Quad* quads = nullptr;
  Range samples;  // that LoadTarget and StoreTarget are for
  // Of the second and the third corner: at centres, and at centroids.
  std::array<std::array<Lanes<float>, 2>, 2> shares;
  Lanes<float> w;
  std::array<Quad, kQuads> short_batch;

  std::array<Quad, kEnoughQuads + kTile.area() / 4 + 4> queue;
  std::array<Interpolants, kPrimitives> primitives;
  std::array<std::array<std::array<float, kMostVaryings>, 3>, kPrimitives> varyings;
  std::array<CoveredBlock, kTile.area() / 4 + 1> blocks;
  std::array<uint32_t, kTile.area() / 4> taken{};  // for each quad of the tile, some samples; 0 between uses
};

// For the 2D routes: a primitive whose colour is its texture's, if it has one, times a tint.
struct TintedDraw {
  // A blend factor is (the source's alpha, or 1 less that for the destination) & by_alpha | one.
  struct Factor {
    bool by_alpha, one;
  };

  static constexpr std::array kUnshaded{shader::kNoOperand, shader::kNoOperand, shader::kNoOperand,
                                        shader::kNoOperand};

  const Sampler* sampler = nullptr;
  bool linear = false;
  uint32_t u = 0, v = 0;    // varyings
  uint32_t untextured = 0;  // the bytes of an A8R8G8B8 texel that count as 255
  Colour tint{1, 1, 1, 1};
  std::array<uint32_t, 4> shaded = kUnshaded;  // for each channel, a varying that tints it too
  std::array<Factor, 2> source{}, dest{};      // for colour, and for alpha

  [[nodiscard]] bool is_shaded() const {
    return (shaded[0] & shaded[1] & shaded[2] & shaded[3]) != shader::kNoOperand;
  }
  [[nodiscard]] bool blends() const {
    return !source[0].one || !source[1].one || dest[0].one || dest[1].one || dest[0].by_alpha ||
           dest[1].by_alpha;
  }
};

struct DrawKernels {
  void (*run)(std::span<const shader::Instruction>, Machine&);
  // Tests and queues the pixels of the primitive whose Interpolants have just been set, shading each full
  // batch.
  void (*cover)(const Coverage&, Fragments&);
  void (*flush)(Fragments&);
  // These two draw at once, and so need a flush first.
  void (*draw_tinted)(const TintedDraw&, const Coverage&, Fragments&);
  // For a rectangle that is not shaded, and whose texture is upright. False, with nothing drawn, if the
  // texture's border would show.
  bool (*draw_upright)(const TintedDraw&, const Interpolants&, const Rect& area, const Image& target);
};

}  // namespace soft9
