// The kernels that resample a row by a table.
#pragma once

#include "kernels/bands.h"
#include "kernels/yuv.h"

namespace soft9 {

// Packing two vectors into bytes takes two pixels from each in turn. This is the pixel that must be made at
// `index`, in the order of the vectors' lanes. With windows it pays to keep pixels together and sort
// afterwards.
constexpr int packed_pixel(int index, VectorShape shape) {
  return shape.bytes == 32 ? (index & ~6) | (index & 2) << 1 | (index & 4) >> 1 : index;
}

// How the channels of a table for linear_8888 lie in its vectors.
enum class ChannelOrder : uint8_t {
  ByPixel,  // all four of each pixel, in the order of packed_pixel()
  // A quarter less work, for a source with no alpha that becomes at least 1.5 times as wide. Each block of
  // one vector has the blue and red of four pixels, and that block of the next starts with their greens.
  WithoutAlpha,
};

// Working values of linear_8888 are 8-bit codes times 128. Its filter gives them less this.
inline constexpr int kFilteredZero = 128 * 128;

// What is added to the filtered channels of each two pixels before their fractions are cut off.
using Rounding = std::array<int16_t, 8>;

// Interleaving takes the first four lanes of each block for one vector, and the others for a second. This is
// the pixel that must be made at `index`, in the order of the lanes.
constexpr int interleaved_pixel(int index, VectorShape shape) {
  const int lanes = shape.bytes / 2;
  const int lane = index & (lanes - 1);
  return index - lane + lane / 4 % 2 * (lanes / 2) + lane / 8 * 4 + lane % 4;
}

// For R5G6B5 and X1R5G5B5. Each block of taps has four pixels' pairs of low bytes, then their pairs of high
// bytes. The weights are in the order of interleaved_pixel().
struct FiveBitFilter {
  RowFilter<uint8_t> filter;
  bool has_wide_green;  // of six bits
};

// Weights are in the order of interleaved_pixel().
// - The taps of bytes are pairs, in that order too. A weight of w is centred: (2w - 1) * 32768. A coarse
// weight is a byte for each tap, and the two add up to kLumaUnit or kChromaUnit.
// - The taps of words are in the pixels' own order, each block with four first taps and then their second
// taps. Their weights are in 32768ths.
struct YuvFilters {
  RowFilter<int16_t> luma, chroma;
  ptrdiff_t to_high_chroma;  // from a BandRow's low chroma
  ptrdiff_t to_alpha;        // from its row of luma; 0 for opaque
  bool picks;  // both taps are always one sample, along the rows and down; so weights are coarse
};

// Up to four rows that go through one filter together, sharing the loads of its tables.
struct FilteredFloats {
  std::array<const float*, 4> in{};
  std::array<float*, 4> out{};
  int rows = 0;

  void add(const float* from, float* to) {
    in[rows] = from;
    out[rows++] = to;
  }
};

// Picks pixels of four bytes. Both tables have an entry for each pixel of a row, and kRowPadding more.
struct WordPicks {
  static constexpr int kWidestWindow = 4;

  const int32_t* sources;
  const int32_t* windows;  // where to load, for a vector of pixels that starts here
  int window;              // how many vectors
};

// Filters pixels of four bytes, from any on. Each loads a pair of neighbours of its own. The tables have an
// entry for each pixel of a row, and for kRowPadding more.
struct SparseFilter {
  static constexpr size_t kStep = 16;
  // A working row's even channels, and then its odd ones. They start in different sets of a cache.
  static constexpr size_t kKeptChannels = size_t{4} * kMaxSide / 2 + 1024;

  const uint16_t* pairs;   // the first of each
  const uint8_t* weights;  // of both taps, twice over
  // Sorts a block of two pairs into their taps: those of the even channels, and then of the odd ones.
  std::array<uint8_t, Shuffle::kBlock> order;
  const uint8_t* shifts;  // laid out as the weights, and added to that order where one pixel is both taps
  const uint8_t* lone_in_step;  // whether there is such a pixel among kStep
  Rounding rounding;
  std::array<uint8_t*, 2> kept;  // working rows
};

struct ScaleKernels {
  VectorShape shape;
  void (*point)(const Shuffle&, const RowSchedule&, const BandOutput&);
  // It asks for the same part of `upcoming`. Where vectors are one block, there is no such kernel: `point` is
  // quicker.
  void (*point_words)(WordPicks, const uint8_t* src, const uint8_t* upcoming, const RowOutput&, size_t count);
  // The taps are pairs of bytes, and each pair's weights add up to 256. A BandRow has the weights of the
  // older and the newer row, in 16384ths; or where it enlarges, of the older in 32768ths.
  void (*linear_8888)(const RowFilter<uint8_t>&, ChannelOrder, const RowSchedule&, const Rounding&,
                      const BandOutput&);
  // The same pixels, where it does not enlarge. There is a tap in 16384ths for each row, and for one more.
  // Where vectors pick from whole windows there is no such kernel.
  void (*linear_sparse)(const SparseFilter&, RowInput, const RowTap*, RowOutput, size_t count);
  // A BandRow has the weight of the older row, in 32768ths. It makes opaque A8R8G8B8.
  void (*linear_five_bits)(const FiveBitFilter&, const RowSchedule&, const BandOutput&);
  // The same for rows that keep their width. Its taps are those of lerp_8888.
  void (*lerp_five_bits)(bool has_wide_green, RowInput, const RowTap*, RowOutput, size_t count);
  // A BandRow has the weights of the older luma row and of the older chroma row, in 32768ths.
  void (*yuv)(const YuvFilters&, const RowSchedule&, const FixedMatrix&, YuvOutput, const BandOutput&);
  // The taps are a vector of first ones, then one of second ones. With `any_magnitude`, those near the
  // largest float cannot overflow.
  void (*floats)(const RowFilter<float>&, const FilteredFloats&, bool any_magnitude, size_t count);
};

}  // namespace soft9
