// The steps of sampling. Each is a short loop over a wave, whose iterations the processor can overlap.
#pragma once

#include <bit>
#include <cassert>

#include "kernels/texture/address.h"
#include "kernels/vm/machine.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// A bit for each vector of a wave.
using VectorSet = uint32_t;

constexpr VectorSet vectors_in(size_t lanes) {
  const size_t count = (lanes + kLanes32 - 1) / kLanes32;
  assert(count >= 1 && count <= 32);
  return ~VectorSet{0} >> (32 - count);
}

inline constexpr size_t kWaveVectors = shader::kWave / kLanes32;

// Both call visit(first lane).
template <class Visit>
HWY_INLINE void for_each_lane_multiple(size_t lanes, const Visit& visit) {
  for (size_t at = 0; at < lanes; at += kLaneMultiple)
    unrolled<kLaneMultiple / kLanes32>([&](auto k) SOFT9_LAMBDA { visit(at + k * kLanes32); });
}
// By runs. A 32-bit process keeps the set in memory, and each vector's addresses would wait for it.
template <class Visit>
HWY_INLINE void for_each_vector(VectorSet vectors, const Visit& visit) {
  while (vectors) {
    const VectorSet carried = vectors + (vectors & -vectors);  // through the first run
    const size_t end = std::countr_zero(carried) * kLanes32;
    for (size_t at = std::countr_zero(vectors) * kLanes32; at < end; at += kLanes32) visit(at);
    vectors &= carried;
  }
}

// One or four texels of one level for each lane. A sample is a weighted mean of some of these.
struct Probe {
  const float *u, *v;
  VectorSet vectors;
  bool filters;                    // in any lane
  int level;                       // unless it is
  bool by_level = false;           // each lane has its level, its filter and any face in the scratch
  bool is_coarser = false;         // of that level and the next
  bool is_first = true;            // else it joins those before it
  const float* weights = nullptr;  // that it then has in the result
};

// What each lane's pixel covers of the texture. The rest is in the scratch.
struct Footprints {
  const float *u, *v;  // on a cube's face
  bool filters = false;
  VectorSet between_levels = 0;
  std::array<VectorSet, kMostAnisotropy> with_probe{};  // of each number
};

// footprints.cc
Footprints find_footprints(const shader::Instruction& instruction, Machine& machine);

// bytes.cc, for a sampler that is_of_bytes. The first fills SampleScratch::channels.
void sample_bytes(const Sampler& sampler, SampleScratch& scratch, Probe probe);
void bytes_to_floats(const Sampler& sampler, const SampleScratch& scratch, const std::array<float*, 4>& out,
                     size_t lanes);

// rows.cc. Makes a start on the same, for one level that needs no decoding, and gives the vectors that are
// left.
VectorSet sample_rows(const Sampler& sampler, SampleScratch& scratch, const Probe& probe);

// pages.cc. Decodes a page, and gives its offset; or 0 if the pool is full.
uint32_t decode_page(const Sampler& sampler, uint32_t page, TexelFetch& fetch);
// Turns the first word of each fetched texel into the two of a wide one.
void widen_texels(const Sampler& sampler, TexelFetch& fetch, size_t taps, VectorSet vectors);

// fetch.cc. Fills in the words at the offsets.
void fetch_texels(const Sampler& sampler, TexelFetch& fetch, size_t taps, VectorSet vectors);

// floats.cc, for any sampler. It adds to the results, of which a null one is not wanted.
struct FloatResults {
  std::array<float*, 4> out;
  const float* w;  // a volume's third coordinate, or the depth to compare with
};
void sample_floats(const Sampler& sampler, SampleScratch& scratch, const Probe& probe,
                   const FloatResults& results);

// bytes.cc. The same, more quickly, for one level of a flat depth texture that is filtered and has no border.
void compare_depths(const Sampler& sampler, SampleScratch& scratch, const Probe& probe,
                    const FloatResults& results);

// filter.cc. Adds up fetched texels by their weights.
void filter_texels(const Sampler& sampler, const SampleScratch& scratch, const Probe& probe,
                   const FloatResults& results);

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
