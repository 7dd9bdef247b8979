#include "d3d9/translation/sampler_state.h"

#include "d3d9/translation/state_key.h"

namespace soft9::d3d9 {
namespace {

static_assert(kMirrors<Addressing::MirrorOnce, D3DTADDRESS_MIRRORONCE> &&
              kMirrors<MipFilter::Linear, D3DTEXF_LINEAR>);

constexpr Palette kNoPalette{};

float to_lod_bias(DWORD value) {
  constexpr float kLargest = 32;
  const bool is_number =
      value != vendors_switch("GET4") && value != vendors_switch("GET1") && !std::isnan(as_float(value));
  return is_number ? std::clamp(as_float(value), -kLargest, kLargest) : 0;
}

}  // namespace

Sampler to_sampler(const State& state, size_t slot, const Palette* palette) {
  const auto value = [&](size_t type) { return state.sampler(slot, type); };
  const auto addressing = [&](size_t type) {
    return up_to(Addressing::MirrorOnce, value(type), Addressing::Wrap);
  };
  const TextureObject& texture = *state.textures[slot].get();
  const Description& description = texture.resource().description();
  const Format& format = *description.format;
  const bool is_flat_for_pixels = description.shape == Shape::Texture && slot < shader::kPixelSamplers;

  Sampler sampler{
      .addressing = {addressing(D3DSAMP_ADDRESSU), addressing(D3DSAMP_ADDRESSV),
                     addressing(D3DSAMP_ADDRESSW)},
      .border = colour_from_argb(value(D3DSAMP_BORDERCOLOR)),
      .magnifies_linearly = value(D3DSAMP_MAGFILTER) >= D3DTEXF_LINEAR,
      .minifies_linearly = value(D3DSAMP_MINFILTER) >= D3DTEXF_LINEAR,
      .mip_filter = static_cast<MipFilter>(std::min<DWORD>(value(D3DSAMP_MIPFILTER), D3DTEXF_LINEAR)),
      .lod_bias = to_lod_bias(value(D3DSAMP_MIPMAPLODBIAS)),
      .srgb = (value(D3DSAMP_SRGBTEXTURE) & 1) && has_srgb(format),
      .fetch4 = value(kFetch4) && is_flat_for_pixels && format.has(kFetches4)};
  if (format.is_palette()) sampler.palette = (palette ? *palette : kNoPalette).data();
  if (value(D3DSAMP_MINFILTER) == D3DTEXF_ANISOTROPIC && is_flat_for_pixels && !sampler.fetch4)
    sampler.anisotropy =
        static_cast<int>(std::clamp<DWORD>(value(D3DSAMP_MAXANISOTROPY), 1, kMostAnisotropy));

  const int finest = texture.most_detailed_level(), levels = texture.resource().stored_levels();
  sampler.top_level = finest;
  sampler.levels = {finest, finest + 1};
  if (sampler.mip_filter != MipFilter::None)
    sampler.levels = {
        std::max(finest, static_cast<int>(std::min<DWORD>(value(D3DSAMP_MAXMIPLEVEL), levels - 1))), levels};
  return sampler;
}

}  // namespace soft9::d3d9
