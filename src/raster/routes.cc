#include "raster/routes.h"

#include <bit>
#include <cmath>
#include <utility>

namespace soft9 {
namespace {

bool is_share(float value) { return value >= 0 && value <= 1; }

// Nothing if it needs another level or several probes, or is too near the change of filter to be sure.
std::optional<bool> is_filtered(const Sampler& sampler, float texels_a_pixel) {
  constexpr float kSurelyMagnified = 1.003F, kSurelyMinified = 1.02F;
  if (!sampler.needs_lod()) return sampler.magnifies_linearly;
  if (sampler.lod_bias != 0) return std::nullopt;
  if (texels_a_pixel <= kSurelyMagnified) return sampler.magnifies_linearly;
  if (texels_a_pixel >= kSurelyMinified && sampler.levels.size() == 1 && sampler.anisotropy == 1)
    return sampler.minifies_linearly;
  return std::nullopt;
}

}  // namespace

bool RouteChooser::add_factor(const TintedTexture::Factor& factor, const Piece& piece) {
  using From = TintedTexture::Factor::From;
  if (factor.from == From::Varying)
    return std::exchange(of_piece_.shaded[factor.channel], factor.place) == shader::kNoOperand;
  const float value =
      factor.from == From::Uniform ? piece.pixel.uniforms[factor.place] : std::bit_cast<float>(factor.place);
  of_piece_.tint[factor.channel] *= value;
  return is_share(value);
}

void RouteChooser::begin(const Piece& piece) {
  const Pipeline& pipeline = *piece.pipeline;
  const std::optional<TintedTexture>& pattern = pipeline.program->tinted;
  takes_any_ = takes_rectangles_ = false;
  if (!pattern || !pipeline.raster.takes_2d_routes) return;
  of_piece_ = {.source = pattern->source, .dest = pattern->dest};
  if (!std::ranges::all_of(pattern->factors, [&](const auto& factor) { return add_factor(factor, piece); }))
    return;
  takes_any_ = true;
  takes_rectangles_ = pipeline.pixel.timing == DepthTiming::Never;

  if (pattern->coordinates) {
    const Sampler& sampler = pipeline.pixel_samplers[0];
    const Format& format = sampler.fetched_format();
    takes_any_ = sampler.is_of_bytes && !sampler.is_wide && !sampler.needs_lod();
    takes_rectangles_ &=
        sampler.format->fits_bytes() && !sampler.srgb && !sampler.fetch4 && sampler.levels.begin == 0;
    of_piece_.sampler = &sampler;
    of_piece_.u = (*pattern->coordinates)[0];
    of_piece_.v = (*pattern->coordinates)[1];
    for (int c = 0; c < 4; ++c)
      if (!pattern->textured[c] || (!format.channels[c].present() && format.missing_reads_one(c)))
        of_piece_.untextured |= kA8R8G8B8.channels[c].mask();
  }
  draw_ = of_piece_;
}

// Those that are the same at every corner become part of the tint.
bool RouteChooser::add_varyings(const Interpolants& primitive) {
  const auto& [first, second, third] = primitive.corners;
  bool varies = false, are_shares = true;
  for (size_t c = 0; c < 4; ++c) {
    const uint32_t place = of_piece_.shaded[c];
    draw_.tint[c] = of_piece_.tint[c];
    if (place == shader::kNoOperand) continue;
    const float least = std::min({first[place], second[place], third[place]}),
                most = std::max({first[place], second[place], third[place]});
    varies |= least != most;
    are_shares &= least >= 0 && most <= 1;
    draw_.tint[c] *= least;
  }
  draw_.shaded = varies ? of_piece_.shaded : TintedDraw::kUnshaded;
  if (varies) draw_.tint = of_piece_.tint;
  return are_shares;
}

std::pair<DrawRoute, const TintedDraw*> RouteChooser::for_rectangle(const Interpolants& rectangle) {
  if (!takes_rectangles_ || !add_varyings(rectangle) || draw_.is_shaded()) return {};
  if (!draw_.sampler) return {DrawRoute::Solid, &draw_};

  const auto& [first, beside, below] = rectangle.corners;
  const uint32_t u = draw_.u, v = draw_.v;
  if (first[u] != below[u] || first[v] != beside[v]) return {};
  const float du_dx =
      std::abs((beside[u] - first[u]) * rectangle.second.ddx) * static_cast<float>(draw_.sampler->size[0]);
  const float dv_dy =
      std::abs((below[v] - first[v]) * rectangle.third.ddy) * static_cast<float>(draw_.sampler->size[1]);
  const std::optional<bool> linear = is_filtered(*draw_.sampler, std::max(du_dx, dv_dy));
  if (!linear) return {};
  draw_.linear = *linear;
  constexpr float kRoundingError = 1e-4F;
  const bool is_texel_for_pixel =
      std::abs(du_dx - 1) < kRoundingError && std::abs(dv_dy - 1) < kRoundingError;
  return {is_texel_for_pixel ? DrawRoute::Sprite : DrawRoute::Blit, &draw_};
}

}  // namespace soft9
