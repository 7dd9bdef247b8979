#include "d3d9/caps.h"

#include "d3d9/state/state.h"

namespace soft9::d3d9 {
namespace {

constexpr DWORD kPointFilters = D3DPTFILTERCAPS_MINFPOINT | D3DPTFILTERCAPS_MAGFPOINT;
constexpr DWORD kLinearFilters = D3DPTFILTERCAPS_MINFLINEAR | D3DPTFILTERCAPS_MAGFLINEAR;

// A flag, and every lower one.
constexpr DWORD flags_up_to(DWORD last) { return 2 * last - 1; }

void add_geometry(D3DCAPS9& caps) {
  caps.DevCaps = D3DDEVCAPS_EXECUTESYSTEMMEMORY | D3DDEVCAPS_EXECUTEVIDEOMEMORY |
                 D3DDEVCAPS_TLVERTEXSYSTEMMEMORY | D3DDEVCAPS_TLVERTEXVIDEOMEMORY |
                 D3DDEVCAPS_TEXTURESYSTEMMEMORY | D3DDEVCAPS_TEXTUREVIDEOMEMORY |
                 D3DDEVCAPS_DRAWPRIMTLVERTEX | D3DDEVCAPS_CANRENDERAFTERFLIP | D3DDEVCAPS_DRAWPRIMITIVES2 |
                 D3DDEVCAPS_DRAWPRIMITIVES2EX | D3DDEVCAPS_HWTRANSFORMANDLIGHT | D3DDEVCAPS_HWRASTERIZATION |
                 D3DDEVCAPS_PUREDEVICE;
  caps.DevCaps2 = D3DDEVCAPS2_STREAMOFFSET | D3DDEVCAPS2_VERTEXELEMENTSCANSHARESTREAMOFFSET;
  caps.FVFCaps = 8 | D3DFVFCAPS_PSIZE;
  caps.VertexProcessingCaps = D3DVTXPCAPS_TEXGEN | D3DVTXPCAPS_MATERIALSOURCE7 |
                              D3DVTXPCAPS_DIRECTIONALLIGHTS | D3DVTXPCAPS_POSITIONALLIGHTS |
                              D3DVTXPCAPS_LOCALVIEWER | D3DVTXPCAPS_TWEENING | D3DVTXPCAPS_TEXGEN_SPHEREMAP;
  caps.MaxActiveLights = shader::kHardwareLights;
  caps.MaxUserClipPlanes = kClipPlanes;
  caps.MaxVertexBlendMatrices = 4;
  caps.DeclTypes = D3DDTCAPS_UBYTE4 | D3DDTCAPS_UBYTE4N | D3DDTCAPS_SHORT2N | D3DDTCAPS_SHORT4N |
                   D3DDTCAPS_USHORT2N | D3DDTCAPS_USHORT4N | D3DDTCAPS_UDEC3 | D3DDTCAPS_DEC3N |
                   D3DDTCAPS_FLOAT16_2 | D3DDTCAPS_FLOAT16_4;
  caps.MaxVertexW = 1e10F;
  caps.GuardBandLeft = caps.GuardBandTop = -kGuardBand;
  caps.GuardBandRight = caps.GuardBandBottom = kGuardBand;
  caps.MaxPointSize = kLargestPoint;
  caps.MaxPrimitiveCount = kMostPrimitives;
  caps.MaxVertexIndex = 0xFFFFFF;
  caps.MaxStreams = kStreams;
  caps.MaxStreamStride = 508;
}

void add_texturing(D3DCAPS9& caps) {
  caps.TextureCaps = D3DPTEXTURECAPS_PERSPECTIVE | D3DPTEXTURECAPS_ALPHA | D3DPTEXTURECAPS_PROJECTED |
                     D3DPTEXTURECAPS_CUBEMAP | D3DPTEXTURECAPS_MIPMAP | D3DPTEXTURECAPS_MIPCUBEMAP |
                     D3DPTEXTURECAPS_ALPHAPALETTE | D3DPTEXTURECAPS_VOLUMEMAP | D3DPTEXTURECAPS_MIPVOLUMEMAP |
                     D3DPTEXTURECAPS_TEXREPEATNOTSCALEDBYSIZE;
  caps.VolumeTextureFilterCaps = caps.CubeTextureFilterCaps =
      kPointFilters | kLinearFilters | D3DPTFILTERCAPS_MIPFPOINT | D3DPTFILTERCAPS_MIPFLINEAR;
  caps.TextureFilterCaps =
      caps.CubeTextureFilterCaps | D3DPTFILTERCAPS_MINFANISOTROPIC | D3DPTFILTERCAPS_MAGFANISOTROPIC;
  caps.TextureAddressCaps = caps.VolumeTextureAddressCaps =
      D3DPTADDRESSCAPS_WRAP | D3DPTADDRESSCAPS_MIRROR | D3DPTADDRESSCAPS_CLAMP | D3DPTADDRESSCAPS_BORDER |
      D3DPTADDRESSCAPS_INDEPENDENTUV | D3DPTADDRESSCAPS_MIRRORONCE;
  caps.MaxTextureWidth = caps.MaxTextureHeight = caps.MaxTextureAspectRatio = kMaxSide;
  caps.MaxTextureRepeat = 8192;
  caps.MaxVolumeExtent = kMaxVolumeSide;
  caps.TextureOpCaps = flags_up_to(D3DTEXOPCAPS_LERP);
  caps.MaxTextureBlendStages = caps.MaxSimultaneousTextures = kStages;
}

void add_shaders(D3DCAPS9& caps, DWORD model) {
  caps.VertexShaderVersion = D3DVS_VERSION(model, model == 1 ? 1 : 0);
  caps.PixelShaderVersion = D3DPS_VERSION(model, model == 1 ? 4 : 0);
  if (model < 1) return;
  caps.MaxVertexShaderConst = shader::kHardwareVertexConstants;
  caps.PixelShader1xMaxValue = std::numeric_limits<float>::max();
  if (model < 2) return;
  caps.VS20Caps = {D3DVS20CAPS_PREDICATION, shader::kDeepestIf, D3DVS20_MAX_NUMTEMPS, shader::kDeepestLoop};
  caps.PS20Caps = {flags_up_to(D3DPS20CAPS_NOTEXINSTRUCTIONLIMIT), shader::kDeepestIf, D3DPS20_MAX_NUMTEMPS,
                   shader::kDeepestLoop, D3DPS20_MAX_NUMINSTRUCTIONSLOTS};
  caps.MaxVShaderInstructionsExecuted = caps.MaxPShaderInstructionsExecuted = shader::kMostExecuted;
  if (model < 3) return;
  caps.MaxVertexShader30InstructionSlots = caps.MaxPixelShader30InstructionSlots = shader::kMostInstructions;
  caps.VertexTextureFilterCaps = caps.CubeTextureFilterCaps;
}

void add_pixel_operations(D3DCAPS9& caps) {
  caps.PrimitiveMiscCaps = D3DPMISCCAPS_MASKZ | D3DPMISCCAPS_CULLNONE | D3DPMISCCAPS_CULLCW |
                           D3DPMISCCAPS_CULLCCW | D3DPMISCCAPS_COLORWRITEENABLE | D3DPMISCCAPS_CLIPTLVERTS |
                           D3DPMISCCAPS_TSSARGTEMP | D3DPMISCCAPS_BLENDOP | D3DPMISCCAPS_PERSTAGECONSTANT |
                           D3DPMISCCAPS_SEPARATEALPHABLEND | D3DPMISCCAPS_POSTBLENDSRGBCONVERT |
                           D3DPMISCCAPS_INDEPENDENTWRITEMASKS | D3DPMISCCAPS_FOGANDSPECULARALPHA |
                           D3DPMISCCAPS_MRTINDEPENDENTBITDEPTHS | D3DPMISCCAPS_MRTPOSTPIXELSHADERBLENDING;
  caps.RasterCaps = D3DPRASTERCAPS_ZTEST | D3DPRASTERCAPS_MIPMAPLODBIAS | D3DPRASTERCAPS_COLORPERSPECTIVE |
                    D3DPRASTERCAPS_SCISSORTEST | D3DPRASTERCAPS_DEPTHBIAS |
                    D3DPRASTERCAPS_SLOPESCALEDEPTHBIAS | D3DPRASTERCAPS_MULTISAMPLE_TOGGLE |
                    D3DPRASTERCAPS_FOGVERTEX | D3DPRASTERCAPS_FOGTABLE | D3DPRASTERCAPS_FOGRANGE |
                    D3DPRASTERCAPS_WFOG | D3DPRASTERCAPS_ZFOG | D3DPRASTERCAPS_ANISOTROPY;
  caps.ZCmpCaps = caps.AlphaCmpCaps = flags_up_to(D3DPCMPCAPS_ALWAYS);
  caps.SrcBlendCaps = flags_up_to(D3DPBLENDCAPS_BLENDFACTOR);
  caps.DestBlendCaps = caps.SrcBlendCaps & ~(D3DPBLENDCAPS_BOTHSRCALPHA | D3DPBLENDCAPS_BOTHINVSRCALPHA);
  caps.StencilCaps = flags_up_to(D3DSTENCILCAPS_TWOSIDED);
  caps.ShadeCaps = D3DPSHADECAPS_COLORGOURAUDRGB | D3DPSHADECAPS_SPECULARGOURAUDRGB |
                   D3DPSHADECAPS_ALPHAGOURAUDBLEND | D3DPSHADECAPS_FOGGOURAUD;
  caps.LineCaps =
      D3DLINECAPS_TEXTURE | D3DLINECAPS_ZTEST | D3DLINECAPS_BLEND | D3DLINECAPS_ALPHACMP | D3DLINECAPS_FOG;
  caps.NumSimultaneousRTs = shader::kTargets;
}

}  // namespace

D3DCAPS9 device_caps(const FormatSupport& support, D3DDEVTYPE type, int shader_model) {
  const Profile& profile = support.profile;
  D3DCAPS9 caps{.DeviceType = type};
  add_geometry(caps);
  add_texturing(caps);
  add_pixel_operations(caps);
  add_shaders(caps, static_cast<DWORD>(shader_model));
  caps.MaxAnisotropy = support.most_anisotropy;
  caps.Caps = D3DCAPS_READ_SCANLINE;
  caps.Caps2 = D3DCAPS2_FULLSCREENGAMMA | D3DCAPS2_DYNAMICTEXTURES | D3DCAPS2_CANAUTOGENMIPMAP |
               (support.extended ? D3DCAPS2_CANSHARERESOURCE : 0);
  caps.Caps3 =
      D3DCAPS3_ALPHA_FULLSCREEN_FLIP_OR_DISCARD | D3DCAPS3_COPY_TO_VIDMEM | D3DCAPS3_COPY_TO_SYSTEMMEM;
  caps.PresentationIntervals = D3DPRESENT_INTERVAL_IMMEDIATE | flags_up_to(D3DPRESENT_INTERVAL_FOUR);
  caps.CursorCaps = D3DCURSORCAPS_COLOR;
  caps.NumberOfAdaptersInGroup = 1;
  caps.StretchRectFilterCaps = kPointFilters | (profile.linear_filter ? kLinearFilters : 0);
  if (profile.direct3d9_driver) caps.DevCaps2 |= D3DDEVCAPS2_CAN_STRETCHRECT_FROM_TEXTURES;
  return caps;
}

void add_software_vertex_processing(D3DCAPS9& caps) {
  D3DCAPS9 best{};
  add_shaders(best, 3);
  caps.VertexShaderVersion = best.VertexShaderVersion;
  caps.VS20Caps = best.VS20Caps;
  caps.MaxVShaderInstructionsExecuted = best.MaxVShaderInstructionsExecuted;
  caps.MaxVertexShader30InstructionSlots = best.MaxVertexShader30InstructionSlots;
  caps.MaxVertexShaderConst = shader::kSoftwareVertexConstants;
  caps.MaxActiveLights = shader::kSoftwareLights;
}

}  // namespace soft9::d3d9
