#include "d3d9/state/state.h"

#include <bit>

namespace soft9::d3d9 {
namespace {

constexpr DWORD bits(float value) { return std::bit_cast<DWORD>(value); }

// Those that are not 0.
constexpr std::pair<size_t, DWORD> kRenderDefaults[] = {
    {D3DRS_FILLMODE, D3DFILL_SOLID},
    {D3DRS_SHADEMODE, D3DSHADE_GOURAUD},
    {D3DRS_ZWRITEENABLE, TRUE},
    {D3DRS_LASTPIXEL, TRUE},
    {D3DRS_SRCBLEND, D3DBLEND_ONE},
    {D3DRS_DESTBLEND, D3DBLEND_ZERO},
    {D3DRS_CULLMODE, D3DCULL_CCW},
    {D3DRS_ZFUNC, D3DCMP_LESSEQUAL},
    {D3DRS_ALPHAFUNC, D3DCMP_ALWAYS},
    {D3DRS_FOGEND, bits(1)},
    {D3DRS_FOGDENSITY, bits(1)},
    {D3DRS_STENCILFAIL, D3DSTENCILOP_KEEP},
    {D3DRS_STENCILZFAIL, D3DSTENCILOP_KEEP},
    {D3DRS_STENCILPASS, D3DSTENCILOP_KEEP},
    {D3DRS_STENCILFUNC, D3DCMP_ALWAYS},
    {D3DRS_STENCILMASK, 0xFFFFFFFF},
    {D3DRS_STENCILWRITEMASK, 0xFFFFFFFF},
    {D3DRS_TEXTUREFACTOR, 0xFFFFFFFF},
    {D3DRS_CLIPPING, TRUE},
    {D3DRS_LIGHTING, TRUE},
    {D3DRS_COLORVERTEX, TRUE},
    {D3DRS_LOCALVIEWER, TRUE},
    {D3DRS_DIFFUSEMATERIALSOURCE, D3DMCS_COLOR1},
    {D3DRS_SPECULARMATERIALSOURCE, D3DMCS_COLOR2},
    {D3DRS_POINTSIZE, bits(1)},
    {kTruePointSize, bits(1)},
    {D3DRS_POINTSIZE_MIN, bits(1)},
    {D3DRS_POINTSIZE_MAX, bits(kLargestPoint)},
    {D3DRS_POINTSCALE_A, bits(1)},
    {D3DRS_MULTISAMPLEANTIALIAS, TRUE},
    {D3DRS_MULTISAMPLEMASK, 0xFFFFFFFF},
    {D3DRS_COLORWRITEENABLE, 0xF},
    {D3DRS_COLORWRITEENABLE1, 0xF},
    {D3DRS_COLORWRITEENABLE2, 0xF},
    {D3DRS_COLORWRITEENABLE3, 0xF},
    {D3DRS_BLENDOP, D3DBLENDOP_ADD},
    {D3DRS_POSITIONDEGREE, D3DDEGREE_CUBIC},
    {D3DRS_NORMALDEGREE, D3DDEGREE_LINEAR},
    {D3DRS_MINTESSELLATIONLEVEL, bits(1)},
    {D3DRS_MAXTESSELLATIONLEVEL, bits(1)},
    {D3DRS_ADAPTIVETESS_Z, bits(1)},
    {D3DRS_CCW_STENCILFAIL, D3DSTENCILOP_KEEP},
    {D3DRS_CCW_STENCILZFAIL, D3DSTENCILOP_KEEP},
    {D3DRS_CCW_STENCILPASS, D3DSTENCILOP_KEEP},
    {D3DRS_CCW_STENCILFUNC, D3DCMP_ALWAYS},
    {D3DRS_BLENDFACTOR, 0xFFFFFFFF},
    {D3DRS_SRCBLENDALPHA, D3DBLEND_ONE},
    {D3DRS_DESTBLENDALPHA, D3DBLEND_ZERO},
    {D3DRS_BLENDOPALPHA, D3DBLENDOP_ADD},
};

}  // namespace

std::optional<size_t> sampler_slot(DWORD sampler) {
  if (sampler >= D3DDMAPSAMPLER && sampler <= D3DVERTEXTEXTURESAMPLER3)
    return shader::kPixelSamplers + sampler - D3DDMAPSAMPLER;
  if (sampler < shader::kPixelSamplers) return sampler;
  return std::nullopt;
}

std::optional<size_t> transform_slot(DWORD transform) {
  if (transform == D3DTS_VIEW || transform == D3DTS_PROJECTION) return kView + transform - D3DTS_VIEW;
  if (transform >= D3DTS_TEXTURE0 && transform <= D3DTS_TEXTURE7)
    return kFirstTextureTransform + transform - D3DTS_TEXTURE0;
  if (transform - D3DTS_WORLD < kWorldMatrices) return kFirstWorld + transform - D3DTS_WORLD;
  return std::nullopt;
}

State::State() {
  for (const auto& [state, value] : kRenderDefaults) render[state] = value;
  for (size_t index = 0; index < kStages; ++index) {
    DWORD* const s = &stages[index * kStageStates];
    s[D3DTSS_COLOROP] = index == 0 ? D3DTOP_MODULATE : D3DTOP_DISABLE;
    s[D3DTSS_ALPHAOP] = index == 0 ? D3DTOP_SELECTARG1 : D3DTOP_DISABLE;
    s[D3DTSS_COLORARG1] = s[D3DTSS_ALPHAARG1] = D3DTA_TEXTURE;
    s[D3DTSS_COLORARG2] = s[D3DTSS_ALPHAARG2] = s[D3DTSS_COLORARG0] = s[D3DTSS_ALPHAARG0] = D3DTA_CURRENT;
    s[D3DTSS_RESULTARG] = D3DTA_CURRENT;
    s[D3DTSS_TEXCOORDINDEX] = static_cast<DWORD>(index);
  }
  for (size_t index = 0; index < kSamplers; ++index) {
    DWORD* const s = &samplers[index * kSamplerStates];
    s[D3DSAMP_ADDRESSU] = s[D3DSAMP_ADDRESSV] = s[D3DSAMP_ADDRESSW] = D3DTADDRESS_WRAP;
    s[D3DSAMP_MAGFILTER] = s[D3DSAMP_MINFILTER] = D3DTEXF_POINT;
    s[D3DSAMP_MAXANISOTROPY] = 1;
  }
  frequencies.fill(1);
  transforms.fill(kIdentity);
}

Rect State::writable_area() const {
  const auto edge = [](uint64_t position) {
    return static_cast<int>(std::min<uint64_t>(position, kMaxSide));
  };
  const Rect area{edge(viewport.X), edge(viewport.Y), edge(uint64_t{viewport.X} + viewport.Width),
                  edge(uint64_t{viewport.Y} + viewport.Height)};
  return render[D3DRS_SCISSORTESTENABLE] ? intersection(area, to_rect(scissor)) : area;
}

}  // namespace soft9::d3d9
