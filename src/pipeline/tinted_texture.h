// What the 2D routes can draw, recognised in a pixel program's graph, whichever front end built it.
#pragma once

#include "kernels/output/fragments.h"
#include "shader/fixed/output.h"

namespace soft9 {

// Each channel is a product of some factors, and perhaps of the same channel of the program's one texture.
struct TintedTexture {
  struct Factor {
    enum class From : uint8_t { Number, Uniform, Varying };
    From from;
    uint8_t channel;
    uint32_t place;  // a number's bits
  };

  std::vector<Factor> factors;
  std::array<bool, 4> textured{};
  std::optional<std::array<uint32_t, 2>> coordinates;  // the varyings that the texture is read at
  std::array<TintedDraw::Factor, 2> source, dest;
};

std::optional<TintedTexture> as_tinted_texture(const shader::Builder& b, const shader::PixelResult& result,
                                               const shader::OutputKey& output,
                                               const shader::Lowered& lowered);

}  // namespace soft9
