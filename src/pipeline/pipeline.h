// A draw's state, as the workers read it.
#pragma once

#include <atomic>

#include "base/tally.h"
#include "pipeline/link.h"

namespace soft9 {

// These have Direct3D's values.
enum class CullMode : uint8_t { None = 1, Clockwise, CounterClockwise };
enum class FillMode : uint8_t { Point = 1, Wireframe, Solid };

struct RasterState {
  Rect area;  // within every image that is read or written
  CullMode cull = CullMode::None;
  FillMode fill = FillMode::Solid;
  bool last_pixel = true;
  bool antialiased = false;
  Obstacle obstacle = Obstacle::None;  // to the narrow path, in the state or the program
  float depth_bias = 0, slope_bias = 0;
  float smallest_point = 1, largest_point = 1;
  Varyings flat = 0;     // that take the first corner's value
  Varyings wrapped = 0;  // that go the short way round
  Varyings sprite = 0;   // that a point replaces with its own coordinates
};

// Of the samples that pass every test.
using SampleCount = std::atomic<uint64_t>;

// Entries are loaded in pairs, so there is a spare one.
using Palette = std::array<uint32_t, 256 + 1>;

struct Pipeline {
  const LinkedProgram* program = nullptr;
  Projection projection;
  RasterState raster;
  PixelState pixel;

  std::span<const VertexElement> elements;
  std::span<const Sampler> vertex_samplers, pixel_samplers;
  std::span<SampleCount* const> counts;
  Account* account = nullptr;  // only for the log's summary
};

// What one stage of one draw reads besides.
struct StageData {
  std::span<float> uniforms;
  std::span<const Float4> table;
};

}  // namespace soft9
