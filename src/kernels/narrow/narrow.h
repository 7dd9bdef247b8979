// The narrow path draws a primitive at once, in 16-bit lanes, by a chain of stages:
//
//   cover -> depth -> fetch -> combine -> alpha test -> (late depth) -> blend and store
//
// Each stage is a short loop over a strip: up to 32 vectors of pixels. For an upright rectangle they are rows
// of the target, one below another; for any other primitive they are its blocks.
#pragma once

#include <span>

#include "drawing/channel_words.h"
#include "drawing/pixel_state.h"
#include "drawing/sampler.h"

namespace soft9 {

inline constexpr size_t kStripVectors = kTile.height, kMostFetches = 4;
inline constexpr size_t kMostGradients = 5;  // the halves of two colours, and fog

// The combining code's slots are this far apart, so that each holds a whole strip.
inline constexpr uint32_t kStripSlot = (kStripVectors + 1) * 16;

// A Channels16 for each vector, in the order of A8R8G8B8. The halves are in two of the machine's slots.
using StripColours = std::array<float*, 2>;

// A texture that is read at two varyings.
struct Fetch {
  const Sampler* sampler = nullptr;
  uint32_t u = 0, v = 0;
  int full = kFullChannel;  // what stands for 1
  ChannelWords least{};     // that, in the channels that read as 1 whatever is stored
  uint32_t byte_order = 0;  // for texels of four bytes, where each of A8R8G8B8's is
  Widening widening;        // for shorter ones

  StripColours texels{};

  // The same for a whole primitive.
  int level = 0;
  bool filters = false;
  int16_t coarser_weight = 0;  // of the next level, in 32767ths
};

struct NarrowBlend {
  enum class Kind : uint8_t {
    Replace,
    Over,         // by the source's alpha, and 1 less that
    ByAlpha,      // no factor takes anything but the source's alpha
    Multiplying,  // a constant part of the source, and the destination times a Multiplier
    Any,
  };

  // In 32767ths: whatever its masks select, with the bits of `flipped` inverted. So that is also how a factor
  // is made constant, taken from 1, or negated.
  struct Factor {
    ChannelWords source{}, source_alpha{}, dest{}, dest_alpha{}, flipped{};
  };

  // constant + by_source * source + by_alpha * the source's alpha: from -2 to 2, where kFullChannel is 1.
  struct Multiplier {
    ChannelWords constant{}, by_source{}, by_alpha{};
  };

  Kind kind = Kind::Replace;
  Factor source, dest;
  Multiplier multiplier;
  ChannelWords takes_min{}, takes_max{};
};

// A8R8G8B8, X8R8G8B8, or two bytes with channels of at most six bits.
struct NarrowTarget {
  size_t bytes = 4;
  uint32_t unused = 0, written = 0;  // a pixel's bits; the first are set, and count among the second
  Widening widening;
  ChannelWords to_codes{}, places{};  // the first give 256ths of a code
};

struct NarrowDraw {
  static constexpr std::array kUnshaded{shader::kNoOperand, shader::kNoOperand, shader::kNoOperand,
                                        shader::kNoOperand};

  std::array<Fetch, kMostFetches> fetches;
  size_t fetch_count = 0;

  // The colour is what this code makes; or without any, the one texture, or white, times the tint.
  std::span<const shader::Instruction> combine, combine_once;
  std::span<const shader::Instruction> shaded_reads;  // the varyings that it takes pixel by pixel
  float* uniforms = nullptr;
  bool combine_samples = false;
  StripColours colours{};        // where the colour then is, but for the tint
  const float* alpha = nullptr;  // and where the code leaves it for the alpha test
  ChannelWords tint{};           // in 32768ths; it also brings the texture's range to kFullChannel
  float tint_alpha = 1;
  std::array<uint32_t, 4> shaded = kUnshaded;  // for each channel, a varying that tints it too

  shader::Comparison alpha_test = shader::Comparison::Always;
  float alpha_reference = 0;
  NarrowBlend blend;
  NarrowTarget target;

  [[nodiscard]] bool is_shaded() const {
    return (shaded[0] & shaded[1] & shaded[2] & shaded[3]) != shader::kNoOperand || !shaded_reads.empty();
  }
  [[nodiscard]] bool tests_alpha() const { return alpha_test != shader::Comparison::Always; }
};

// For each vector, a bit for each pixel.
struct alignas(kCacheLine) StripMask : std::array<uint16_t, kStripVectors> {};

// Where a rectangle's columns and rows are in one level of an upright texture.
struct alignas(kCacheLine) UprightLevel {
  static constexpr size_t kColumns = kTile.width + 16;  // a vector may start at any

  std::array<float, kColumns> u;
  std::array<int32_t, kColumns> x;  // in 256ths of a texel
  std::array<float, kStripVectors> v;
  std::array<int32_t, kStripVectors> upper, lower, weight;  // the rows that each lies between
  int level;
  bool filters_down;
};

// Two varyings of a rectangle, as a pair of channels. They change along one side at most, so a pixel's is its
// row's plus its column's change.
struct alignas(kCacheLine) UprightGradient {
  std::array<uint32_t, kStripVectors> of_row;
  std::array<uint32_t, kTile.width> by_column;
};

// What the stages hand each other.
struct NarrowScratch {
  alignas(kCacheLine) std::array<std::array<float, kStripSlot>, 2> coarser;  // the texels of a second level
  std::array<std::array<UprightLevel, 2>, kMostFetches> levels;              // the finer, and the coarser
  alignas(kCacheLine) std::array<uint32_t, kStripVectors * 16> staged;       // pixels at the target's edge
  StripMask passes_alpha;

  // In a shaded rectangle, the second corner's barycentric for its columns, and the third's for its rows.
  alignas(kCacheLine) std::array<float, kTile.width> column_weights;
  alignas(kCacheLine) std::array<float, kStripVectors> row_weights;
  std::array<UprightGradient, kMostGradients> gradients;
  size_t first_column;  // of the strip

  // Where a rectangle's equal rows or columns are made only once: which column has each one's colours, and
  // the colours of a strip when they have been spread out again.
  alignas(kCacheLine) std::array<int32_t, kTile.width> made_in_column;
  alignas(kCacheLine) std::array<std::array<float, kStripSlot>, 2> spread;
};

}  // namespace soft9
