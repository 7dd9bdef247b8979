// A pixel program, cut up for the stages of the narrow path. It is found in the graph, whichever front end
// built that.
#pragma once

#include "kernels/narrow/narrow.h"
#include "pipeline/routes.h"
#include "shader/fixed/output.h"

namespace soft9 {

struct NarrowProgram {
  static constexpr size_t kMostUniforms = 128;

  // Its sampler's number and its two varyings.
  struct Read {
    uint32_t sampler, u, v;
    friend bool operator==(const Read&, const Read&) = default;
  };

  struct Factor {
    enum class From : uint8_t { Number, Uniform, Varying };
    From from;
    uint8_t channel;
    uint32_t place;  // a number's bits
  };

  Obstacle obstacle = Obstacle::None;  // if there is one, nothing else counts
  std::vector<Read> reads;

  // Either each channel is a product of some factors, and perhaps of the same channel of the one texture...
  std::vector<Factor> factors;
  uint8_t untextured = 0;  // a bit for each channel
  // ...or code makes the colour from the texels. The first takes varyings as uniforms, so they must be flat;
  // the second, if there is one, takes them pixel by pixel.
  shader::Program combine, shaded_combine;
  // That code compares, rounds or looks up, so a texel's last bit can change much.
  bool is_discontinuous = false;

  // For a shader with texkill, the code decides which pixels pass, and gives 0 or 1 to be tested.
  shader::Comparison alpha_test = shader::Comparison::Always;
  uint32_t alpha_reference = shader::kNoOperand;  // a uniform, or else 0
  NarrowBlend blend;
  bool clear_pixels_vanish = false;  // one whose alpha is 0 leaves the target as it was
  uint8_t written = 0;               // a bit for each channel
  // For the source and the destination: the uniform that each channel's factor is, if it is the constant.
  std::array<std::array<uint32_t, 4>, 2> blend_constants{};
};

// `result` is as build_output() leaves it.
NarrowProgram cut_for_narrow_path(shader::Builder& b, const shader::PixelResult& result,
                                  const shader::OutputKey& output, const shader::Lowered& lowered);

constexpr uint16_t channel_of(const ChannelWords& words, size_t channel) {
  const int byte = kA8R8G8B8.channels[channel].shift / 8;
  return static_cast<uint16_t>(words[byte % 2] >> byte / 2 * 16);
}

// Changes the bits of one channel.
constexpr void flip(ChannelWords& words, size_t channel, uint32_t bits) {
  const int byte = kA8R8G8B8.channels[channel].shift / 8;
  words[byte % 2] ^= bits << byte / 2 * 16;
}

}  // namespace soft9
