#include "d3d9/caps.h"

#include "d3d9/state.h"

namespace soft9::d3d9 {
namespace {

constexpr DWORD kPointFilters = D3DPTFILTERCAPS_MINFPOINT | D3DPTFILTERCAPS_MAGFPOINT;
constexpr DWORD kLinearFilters = D3DPTFILTERCAPS_MINFLINEAR | D3DPTFILTERCAPS_MAGFLINEAR;

void add_geometry(D3DCAPS9& caps) {
  caps.DevCaps = D3DDEVCAPS_EXECUTESYSTEMMEMORY | D3DDEVCAPS_EXECUTEVIDEOMEMORY |
                 D3DDEVCAPS_TLVERTEXSYSTEMMEMORY | D3DDEVCAPS_TLVERTEXVIDEOMEMORY |
                 D3DDEVCAPS_TEXTURESYSTEMMEMORY | D3DDEVCAPS_TEXTUREVIDEOMEMORY |
                 D3DDEVCAPS_DRAWPRIMTLVERTEX | D3DDEVCAPS_CANRENDERAFTERFLIP | D3DDEVCAPS_DRAWPRIMITIVES2 |
                 D3DDEVCAPS_DRAWPRIMITIVES2EX | D3DDEVCAPS_HWTRANSFORMANDLIGHT | D3DDEVCAPS_HWRASTERIZATION |
                 D3DDEVCAPS_PUREDEVICE;
  caps.DevCaps2 = D3DDEVCAPS2_STREAMOFFSET | D3DDEVCAPS2_VERTEXELEMENTSCANSHARESTREAMOFFSET;
  caps.FVFCaps = 8 | D3DFVFCAPS_PSIZE;
  caps.VertexProcessingCaps = D3DVTXPCAPS_MATERIALSOURCE7;
  caps.DeclTypes = D3DDTCAPS_UBYTE4 | D3DDTCAPS_UBYTE4N | D3DDTCAPS_SHORT2N | D3DDTCAPS_SHORT4N |
                   D3DDTCAPS_USHORT2N | D3DDTCAPS_USHORT4N;
  caps.MaxVertexW = 1e10F;
  caps.GuardBandLeft = caps.GuardBandTop = -32768;
  caps.GuardBandRight = caps.GuardBandBottom = 32768;
  caps.MaxPointSize = kLargestPoint;
  caps.MaxPrimitiveCount = kMostPrimitives;
  caps.MaxVertexIndex = 0xFFFFFF;
  caps.MaxStreams = kStreams;
  caps.MaxStreamStride = 508;
  caps.VertexShaderVersion = D3DVS_VERSION(0, 0);
}

void add_texturing(D3DCAPS9& caps) {
  caps.TextureCaps = D3DPTEXTURECAPS_PERSPECTIVE | D3DPTEXTURECAPS_ALPHA | D3DPTEXTURECAPS_PROJECTED |
                     D3DPTEXTURECAPS_CUBEMAP | D3DPTEXTURECAPS_MIPMAP | D3DPTEXTURECAPS_MIPCUBEMAP;
  caps.TextureFilterCaps = caps.CubeTextureFilterCaps =
      kPointFilters | kLinearFilters | D3DPTFILTERCAPS_MIPFPOINT | D3DPTFILTERCAPS_MIPFLINEAR;
  caps.TextureAddressCaps = D3DPTADDRESSCAPS_WRAP | D3DPTADDRESSCAPS_MIRROR | D3DPTADDRESSCAPS_CLAMP |
                            D3DPTADDRESSCAPS_BORDER | D3DPTADDRESSCAPS_INDEPENDENTUV |
                            D3DPTADDRESSCAPS_MIRRORONCE;
  caps.MaxTextureWidth = caps.MaxTextureHeight = caps.MaxTextureAspectRatio = kMaxSide;
  caps.MaxTextureRepeat = 8192;
  caps.MaxAnisotropy = 1;
  // Every operation up to LERP but these.
  caps.TextureOpCaps = (2 * D3DTEXOPCAPS_LERP - 1) & ~(D3DTEXOPCAPS_PREMODULATE | D3DTEXOPCAPS_BUMPENVMAP |
                                                       D3DTEXOPCAPS_BUMPENVMAPLUMINANCE);
  caps.MaxTextureBlendStages = caps.MaxSimultaneousTextures = 2;
  caps.PixelShaderVersion = D3DPS_VERSION(0, 0);
}

void add_pixel_operations(D3DCAPS9& caps) {
  caps.PrimitiveMiscCaps = D3DPMISCCAPS_MASKZ | D3DPMISCCAPS_CULLNONE | D3DPMISCCAPS_CULLCW |
                           D3DPMISCCAPS_CULLCCW | D3DPMISCCAPS_COLORWRITEENABLE | D3DPMISCCAPS_CLIPTLVERTS |
                           D3DPMISCCAPS_TSSARGTEMP | D3DPMISCCAPS_BLENDOP | D3DPMISCCAPS_PERSTAGECONSTANT |
                           D3DPMISCCAPS_SEPARATEALPHABLEND | D3DPMISCCAPS_POSTBLENDSRGBCONVERT;
  caps.RasterCaps = D3DPRASTERCAPS_ZTEST | D3DPRASTERCAPS_MIPMAPLODBIAS | D3DPRASTERCAPS_COLORPERSPECTIVE |
                    D3DPRASTERCAPS_SCISSORTEST | D3DPRASTERCAPS_DEPTHBIAS |
                    D3DPRASTERCAPS_SLOPESCALEDEPTHBIAS | D3DPRASTERCAPS_MULTISAMPLE_TOGGLE;
  caps.ZCmpCaps = caps.AlphaCmpCaps = 2 * D3DPCMPCAPS_ALWAYS - 1;
  caps.SrcBlendCaps = 2 * D3DPBLENDCAPS_BLENDFACTOR - 1;
  caps.DestBlendCaps = caps.SrcBlendCaps & ~(D3DPBLENDCAPS_BOTHSRCALPHA | D3DPBLENDCAPS_BOTHINVSRCALPHA);
  caps.StencilCaps = 2 * D3DSTENCILCAPS_TWOSIDED - 1;
  caps.ShadeCaps =
      D3DPSHADECAPS_COLORGOURAUDRGB | D3DPSHADECAPS_SPECULARGOURAUDRGB | D3DPSHADECAPS_ALPHAGOURAUDBLEND;
  caps.LineCaps = D3DLINECAPS_TEXTURE | D3DLINECAPS_ZTEST | D3DLINECAPS_BLEND | D3DLINECAPS_ALPHACMP;
  caps.NumSimultaneousRTs = 4;
}

}  // namespace

D3DCAPS9 device_caps(const Profile& profile, D3DDEVTYPE type, bool extended) {
  D3DCAPS9 caps{.DeviceType = type};
  add_geometry(caps);
  add_texturing(caps);
  add_pixel_operations(caps);
  caps.Caps = D3DCAPS_READ_SCANLINE;
  caps.Caps2 = D3DCAPS2_FULLSCREENGAMMA | D3DCAPS2_DYNAMICTEXTURES | D3DCAPS2_CANAUTOGENMIPMAP |
               (extended ? D3DCAPS2_CANSHARERESOURCE : 0);
  caps.Caps3 =
      D3DCAPS3_ALPHA_FULLSCREEN_FLIP_OR_DISCARD | D3DCAPS3_COPY_TO_VIDMEM | D3DCAPS3_COPY_TO_SYSTEMMEM;
  caps.PresentationIntervals = D3DPRESENT_INTERVAL_IMMEDIATE | (2 * D3DPRESENT_INTERVAL_FOUR - 1);
  caps.CursorCaps = D3DCURSORCAPS_COLOR;
  caps.NumberOfAdaptersInGroup = 1;
  caps.StretchRectFilterCaps = kPointFilters | (profile.linear_filter ? kLinearFilters : 0);
  if (profile.direct3d9_driver) caps.DevCaps2 |= D3DDEVCAPS2_CAN_STRETCHRECT_FROM_TEXTURES;
  return caps;
}

}  // namespace soft9::d3d9
