// Working memory for sampling a wave.
#pragma once

#include "drawing/sampler.h"
#include "shader/code.h"

namespace soft9 {

template <class T>
struct alignas(kCacheLine) Lanes : std::array<T, shader::kWave> {};

// Left and right above, then below.
inline constexpr int kTaps = 4;

// Where some texels are, and then what is stored there.
struct TexelFetch {
  std::array<Lanes<uint32_t>, kTaps> offsets, places;  // of a texel or its block, and of the texel in that
  // For each vector, whether each right tap follows its left one.
  std::array<bool, shader::kWave> neighbours;
  std::array<std::array<Lanes<uint32_t>, kTaps>, 4> words;
};

// What the steps of sampling hand each other.
struct SampleScratch {
  Lanes<float> u, v;
  Lanes<uint32_t> face;
  Lanes<int32_t> linear;                  // all ones where it is filtered
  Lanes<int32_t> level;                   // the finer of two
  Lanes<float> rest;                      // the weight of the coarser
  Lanes<float> probes, probe_u, probe_v;  // along the longer side of an anisotropic footprint
  Lanes<float> weight, moved_u, moved_v;  // of one probe

  Lanes<int32_t> fractions;
  Lanes<uint32_t> page, in_page;
  std::array<Lanes<uint32_t>, 2> channels;  // as Channels16

  std::array<Lanes<float>, kTaps> weights;
  Lanes<float> border_weight;
  TexelFetch fetch;
};

}  // namespace soft9
