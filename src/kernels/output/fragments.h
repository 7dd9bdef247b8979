// Covered pixels on their way through a pixel program, as quads of 2x2 in the order that they are read.
#pragma once

#include "format/depth.h"
#include "kernels/narrow/narrow.h"
#include "kernels/vm/machine.h"

namespace soft9 {

// Inside is where a * x + b * y + c >= 0, in subpixels.
struct Edge {
  int32_t a = 0, b = 0;
  int64_t c = 0;
};

// Within the area, an edge's value must fit 32 bits.
struct Coverage {
  Rect area;  // within the tile
  std::array<Edge, 3> edges;
};

// A primitive's values at any pixel. The kernels load a plane as four floats, and so get the number that
// follows it too.
struct alignas(16) Interpolants {
  struct Plane {
    float at_origin, ddx, ddy;
  };
  Plane second;  // that corner's barycentric over its w
  float origin_x;
  Plane third;  // the same
  float origin_y;
  Plane sum;      // of all three corners'
  float w_scale;  // w is this over the sum
  Plane depth;
  float face;                           // 1 for a clockwise primitive, else -1
  std::array<const float*, 3> corners;  // their varyings
  bool by_sample;                       // else a pixel's centre stands for all its samples

  [[nodiscard]] bool is_back() const { return face < 0; }
  [[nodiscard]] bool is_affine() const { return sum.at_origin == 1 && sum.ddx == 0 && sum.ddy == 0; }
};

static_assert(offsetof(Interpolants, face) == offsetof(Interpolants, depth) + 12 &&
              offsetof(Interpolants, depth) == 48);

// Of a quad in its tile, row by row.
using QuadPlace = uint16_t;

struct Quad {
  QuadPlace place;
  uint16_t primitive;
  uint32_t mask;  // four bits for each sample
};

struct CoveredBlock {
  QuadPlace place;
  uint16_t pixels;
};

// A copy of part of the depth buffer, a word for each pixel and a quad at a time, whatever the format.
struct DepthTile {
  alignas(kCacheLine) std::array<std::array<uint32_t, kTile.area()>, kMostSamples> samples;
  Rect loaded;
  bool is_changed = false;

  int shift = 0;  // of the tested bits
  DepthScale scale{};
  bool is_plain = false;  // they are an integer, and all of the depth
};

struct Fragments {
  static constexpr size_t kWaveQuads = shader::kWave / 4, kMostQuads = 8 * kTileQuads, kMostPrimitives = 1024;

  Fragments(Machine& runner, const Attachments& bound) : machine(runner), attachments(bound) {
    machine.fragments = this;
    const Format* const format = bound.depth.format;
    if (!format) return;
    depths.shift = tested_depth_bits(*format).shift;
    depths.scale = depth_scale(*format);
    depths.is_plain = !depths.scale.is_float && !has_finer_depth(*format);
  }

  // Where the next primitive's go.
  Interpolants& interpolants() { return primitives[next_primitive]; }
  [[nodiscard]] Point position_of(QuadPlace place) const {
    return {corner.x + place % kQuadsAcross * 2, corner.y + place / kQuadsAcross * 2};
  }

  Machine& machine;
  const Attachments& attachments;
  const PixelState* state = nullptr;
  Point corner;  // of the tile
  size_t block_count = 0, queued = 0;
  uint16_t next_primitive = 0;

  // While the program runs.
  bool in_blocks = false;  // each vector's quads lie side by side, wholly covered
  Quad* quads = nullptr;
  Range samples;  // that LoadTarget and StoreTarget are for
  // Of the second and the third corner: at centres, and at centroids.
  std::array<std::array<Lanes<float>, 2>, 2> barycentrics;
  Lanes<float> w;

  std::array<CoveredBlock, kTileQuads + kLaneMultiple> blocks;
  std::array<uint32_t, kTileQuads> taken{};  // for each place, some samples; 0 between uses
  std::array<Quad, kMostQuads + kLaneMultiple> queue;
  std::array<Interpolants, kMostPrimitives> primitives;
  DepthTile depths;
  NarrowScratch narrow;
};

struct DrawKernels {
  void (*run)(std::span<const shader::Instruction>, Machine&);
  void (*find_blocks)(const Coverage&, Fragments&);
  // Both make the early test of those blocks, by the Interpolants that have just been set. The first is for a
  // draw that does nothing else, with one sample; the second queues what passes.
  void (*test_blocks)(const Rect& area, Fragments&);
  void (*queue_quads)(const Coverage&, Fragments&);
  // Runs the program, which takes the pixels that it drops out of the masks.
  void (*shade)(std::span<Quad>, Fragments&);
  // Writes back the tile's depths, and forgets them.
  void (*put_depths_back)(Fragments&);
  // For the narrow path. False if some texture's level of detail is not the same all over the primitive.
  bool (*choose_levels)(NarrowDraw&, const Interpolants&, Machine&);
  // These two make all the tests and draw at once, and so need an empty queue. The first takes the blocks.
  void (*draw_narrow_blocks)(const NarrowDraw&, const Rect& area, Fragments&);
  // For one whose textures are upright, with the pixels that it covers in each sample. False, with nothing
  // drawn, if a texture's border would show.
  bool (*draw_narrow_rectangle)(const NarrowDraw&, std::span<const Rect> covered, Fragments&);
};

}  // namespace soft9
