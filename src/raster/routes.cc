#include "raster/routes.h"

#include <bit>
#include <cmath>

namespace soft9 {
namespace {

bool find_tint(const Piece& piece, const TintedTexture& pattern, const Interpolants& rectangle, Colour& tint) {
  using From = TintedTexture::Factor::From;
  const auto& [first, beside, below] = rectangle.corners;
  tint = {1, 1, 1, 1};
  for (const auto& [from, channel, place] : pattern.factors) {
    auto value = std::bit_cast<float>(place);
    if (from == From::Uniform) value = piece.pixel.uniforms[place];
    if (from == From::Varying) {
      value = first[place];
      if (beside[place] != value || below[place] != value) return false;
    }
    if (!(value >= 0 && value <= 1)) return false;
    tint[channel] *= value;
  }
  return true;
}

// Nothing if it needs another level or several probes, or is too near the change of filter to be sure.
std::optional<bool> is_filtered(const Sampler& sampler, float texels_a_pixel) {
  constexpr float kSurelyMagnified = 1.003F, kSurelyMinified = 1.02F;
  if (!sampler.needs_lod()) return sampler.magnifies_linearly;
  if (sampler.lod_bias != 0) return std::nullopt;
  if (texels_a_pixel <= kSurelyMagnified) return sampler.magnifies_linearly;
  if (texels_a_pixel >= kSurelyMinified && sampler.levels.size() == 1 && sampler.anisotropy == 1) return sampler.minifies_linearly;
  return std::nullopt;
}

}  // namespace

DrawRoute choose_route(const Piece& piece, const Interpolants& rectangle, UprightDraw& draw) {
  const Pipeline& pipeline = *piece.pipeline;
  const std::optional<TintedTexture>& pattern = pipeline.program->tinted;
  if (!pattern || !pipeline.raster.takes_2d_routes) return DrawRoute::General;
  draw = {.source = pattern->source, .dest = pattern->dest};
  if (!find_tint(piece, *pattern, rectangle, draw.tint)) return DrawRoute::General;
  if (!pattern->coordinates) return DrawRoute::Solid;

  const Sampler& sampler = pipeline.pixel_samplers[0];
  const Format& format = *sampler.format;
  const auto [u, v] = *pattern->coordinates;
  const auto& [first, beside, below] = rectangle.corners;
  if (!format.fits_bytes() || sampler.srgb || sampler.fetch4 || sampler.levels.begin > 0 || first[u] != below[u] || first[v] != beside[v])
    return DrawRoute::General;
  const float across = std::abs((beside[u] - first[u]) * rectangle.second.ddx) * static_cast<float>(sampler.size[0]);
  const float down = std::abs((below[v] - first[v]) * rectangle.third.ddy) * static_cast<float>(sampler.size[1]);
  const std::optional<bool> linear = is_filtered(sampler, std::max(across, down));
  if (!linear) return DrawRoute::General;

  draw.sampler = &sampler;
  draw.linear = *linear;
  draw.u = u;
  draw.v = v;
  for (int c = 0; c < 4; ++c)
    if (!pattern->textured[c] || (!format.channels[c].present() && format.missing_reads_one(c)))
      draw.untextured |= kA8R8G8B8.channels[c].mask();
  constexpr float kRoundingError = 1e-4F;
  return std::abs(across - 1) < kRoundingError && std::abs(down - 1) < kRoundingError ? DrawRoute::Sprite : DrawRoute::Blit;
}

}  // namespace soft9
