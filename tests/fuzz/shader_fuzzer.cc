// Creates a vertex and a pixel shader from the input, and draws with whichever is accepted.
//
// The input is tokens. The first holds switches for the device's state, and then come the vertex shader and,
// from the first pixel shader version on, the pixel shader.
#include <soft9/soft9.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <random>
#include <span>
#include <vector>

#include "support/assembler.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

using Tokens = std::vector<DWORD>;

// clang-format off
constexpr const char* kVertexSeeds[] = {
    "vs_1_1 | def c9, 1, 2, 0.5, 0 | dcl_position v0 | dcl_color v1 | mov a0.x, v1.y | m4x4 r0, v0, c0 |"
    "lit r1, c4[a0.x] | dst r2, r1, -v1 | expp r3, r2.y | logp r4, r3.z | frc r4.xy, r3 | slt oD0, r4, c9 |"
    "sge oD1, r1, r2 | mov oPos, v0 | rsq oFog, r0.w | rcp oPts, r0.x | mov oT0, r0 | m3x3 oT1.xyz, r1, c5",
    "vs_2_0 | defi i1, 3, 1, 2, 0 | defb b1, true | dcl_position v0 | dcl_normal v1 | mova a0, v1 | nrm r0, v1 |"
    "loop aL, i1 | mad r0, r0, c[aL + 2], r0 | callnz l1, b0 | endloop | if b1 | sgn r1, r0, r2, r3 | else |"
    "sincos r1.xy, r0.z, c1, c2 | endif | mov oPos, v0 | lrp oT0, r0, r1, c3[a0.w] | ret |"
    "label l1 | crs r2.xyz, r0, v1 | pow r0, r2.x, v1.y | ret",
    "vs_2_x | dcl_position v0 | mov r0, v0 | rep i0 | setp_gt p0, r0, c1 | breakp p0.y | (!p0) add r0, r0, c2 |"
    "endrep | mov oPos, v0 | abs oT0, r0",
    "vs_3_0 | dcl_position v0 | dcl_texcoord v1 | dcl_normal v2 | dcl_position o0 | dcl_psize o1 |"
    "dcl_texcoord o2 | dcl_color o3.xy | dcl_texcoord1 o3.zw | dcl_2d s0 | dcl_volume s2 | texldl r0, v1, s0 |"
    "loop aL, i0 | if_lt r0.x, v[aL].y | texldl r0, r0, s2.wzyx | break | endif | mov_sat o2[aL], -r0_abs |"
    "endloop | exp o1, r0.x | mov o0, v0"};

constexpr const char* kPixelSeeds[] = {
    "ps_1_1 | def c1, 1, 0, 2, 0.5 | tex t0 | texbeml t1, t0 | texcoord t2 | texkill t3 | mov r0, v0 |"
    "dp3_x2_sat r1.rgb, t1_bx2, v1_bias | +cnd r1.a, r0.a, 1-t2, c1 | lrp r0, t2, r1, c0",
    "ps_1_1 | tex t0 | texm3x3pad t1, t0 | texm3x3pad t2, t0 | texm3x3spec t3, t0, c0 | mov r0, t3",
    "ps_1_2 | tex t0 | texreg2rgb t1, t0 | texdp3tex t2, t1 | texreg2gb t3, t2 | cmp r0, t1, t2, t3",
    "ps_1_3 | tex t0 | texm3x2pad t1, t0 | texm3x2depth t2, t0 | texdp3 t3, t0 | dp4 r0, t3, v0",
    "ps_1_4 | texld r0, t0_dw.xyw | texcrd r5.rgb, t1 | bem r1.rg, r5, r0 | mov r1.b, c2 | phase |"
    "texld r2, r1_dz | texdepth r5 | mad_d4 r0, r2_x2, v0.g, c1",
    "ps_2_0 | 0x0002FFFE, 0x42415443, 0x0 | dcl v0 | dcl_centroid t0 | dcl_2d s0 | dcl_cube s1 |"
    "texldp r0, t0, s0 | texldb r1, r0, s1 | texkill r1 | dp2add_pp r2, r0, r1, c3.x | cmp r0, r2, v0, -r1 |"
    "min r1, r0, c1 | log r2, r1.y | mov oC0, r0 | mov oC1, r1 | mov oDepth, r2.x",
    "ps_2_x | dcl t0 | dcl_2d s3 | dsx r0, t0 | dsy r1, t0 | rep i1 | texldd r0, t0, s3, r0, r1 |"
    "break_ge r0.x, c1.y | endrep | mov oC0, r0",
    "ps_3_0 | defi i2, 4, 0, 1, 0 | dcl_texcoord v0 | dcl_color v1.xy | dcl_texcoord1 v1.zw | dcl vPos.xy |"
    "dcl vFace | dcl_2d s0 | dcl_volume s2 | cmp r0, vFace, vPos.xyxy, c2 | loop aL, i2 | add r0, r0, v[aL] |"
    "setp_le p0, r0, c3 | callnz l0, !p0.z | endloop | if p0.x | texldl r0, r0, s2 | else | texkill r0 | endif |"
    "mov oC0, r0 | ret | label l0 | rep i0 | (p0) m3x2 r1.xy, r0, c4 | endrep | sincos r0.y, r1.x | ret"};
// clang-format on

Tokens any_seed(std::mt19937& random) {
  Tokens tokens = assemble(kVertexSeeds[random() % std::size(kVertexSeeds)]);
  const Tokens pixel = assemble(kPixelSeeds[random() % std::size(kPixelSeeds)]);
  tokens.insert(tokens.end(), pixel.begin(), pixel.end());
  tokens.insert(tokens.begin(), static_cast<DWORD>(random()));
  return tokens;
}

Tokens tokens_of(const uint8_t* data, size_t size) {
  Tokens tokens(size / sizeof(DWORD));
  if (!tokens.empty()) std::memcpy(tokens.data(), data, tokens.size() * sizeof(DWORD));
  return tokens;
}

// The run of tokens around a random place that looks like one instruction. Parameters have their top bit set.
std::span<const DWORD> any_instruction(const Tokens& tokens, std::mt19937& random) {
  size_t first = 1 + random() % (tokens.size() - 1), end = first + 1;
  while (first > 1 && tokens[first] >> 31) --first;
  while (end < tokens.size() && tokens[end] >> 16 < 0xFFFE && tokens[end] >> 31) ++end;
  return std::span(tokens).subspan(first, end - first);
}

// Most changes to bytes are refused at once, so these change whole instructions and whole fields.
void mutate(Tokens& tokens, std::mt19937& random) {
  constexpr DWORD kFields[] = {0x3,        0x1F,       0x7F,       D3DSP_REGNUM_MASK, D3DSP_WRITEMASK_ALL,
                               0x00FF0000, 0x0F000000, 0x70000000, 0x70001800,        0xFFFFFFFF};
  const std::span<const DWORD> chosen = any_instruction(tokens, random);
  const auto place = tokens.begin() + (chosen.data() - tokens.data());
  const DWORD kind = random() % 6;
  if (kind == 0) {
    tokens.erase(place, place + std::ssize(chosen));
  } else if (kind <= 2) {
    const Tokens donor = kind == 1 ? tokens : any_seed(random);
    const std::span<const DWORD> gift = any_instruction(donor, random);
    tokens.insert(place, gift.begin(), gift.end());
  } else if (kind == 3) {
    const DWORD other = tokens[random() % tokens.size()];
    tokens[random() % tokens.size()] = other;
  } else {
    const DWORD field = kFields[random() % std::size(kFields)], noise = static_cast<DWORD>(random());
    tokens[random() % tokens.size()] ^= field & noise;
  }
}

// One device for all inputs, with a texture of each kind and constants that are not all tame.
class Harness {
 public:
  Harness() {
    soft9_set_setting("threads", "1");
    D3DPRESENT_PARAMETERS parameters = {.BackBufferWidth = 4,
                                        .BackBufferHeight = 3,
                                        .BackBufferFormat = D3DFMT_A8R8G8B8,
                                        .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                        .Windowed = TRUE,
                                        .EnableAutoDepthStencil = TRUE,
                                        .AutoDepthStencilFormat = D3DFMT_D24S8};
    IDirect3D9* const direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    must(direct3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_MIXED_VERTEXPROCESSING, &parameters,
                                &device_));
    direct3d->Release();
    must(device_->CreateRenderTarget(4, 3, D3DFMT_A32B32G32R32F, D3DMULTISAMPLE_NONE, 0, TRUE, &floats_,
                                     nullptr));
    device_->SetRenderTarget(1, floats_);
    device_->SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
    device_->SetRenderState(D3DRS_ZFUNC, D3DCMP_ALWAYS);
    device_->SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_TEX1);
    bind_textures();
    set_constants();
  }

  void run(DWORD switches, std::span<const DWORD> vertex_code, std::span<const DWORD> pixel_code) {
    device_->SetSoftwareVertexProcessing(switches & 1);
    IDirect3DVertexShader9* vertex = nullptr;
    IDirect3DPixelShader9* pixel = nullptr;
    device_->CreateVertexShader(ended(vertex_code), &vertex);
    device_->CreatePixelShader(ended(pixel_code), &pixel);
    if (!vertex && !pixel) return;
    device_->SetVertexShader(vertex);
    device_->SetPixelShader(pixel);
    draw(switches);
    if (vertex) vertex->Release();
    if (pixel) pixel->Release();
  }

 private:
  static void must(HRESULT result) {
    if (FAILED(result)) std::abort();
  }

  // The API takes no length. The longest comment skips 0x7FFF tokens, and must still land on an end token.
  const DWORD* ended(std::span<const DWORD> code) {
    buffer_.assign(code.begin(), code.end());
    buffer_.resize(code.size() + 0x8010, D3DSIO_END);
    return buffer_.data();
  }

  void bind_textures() {
    IDirect3DTexture9* flat = nullptr;
    IDirect3DCubeTexture9* cube = nullptr;
    IDirect3DVolumeTexture9* volume = nullptr;
    IDirect3DTexture9* depths = nullptr;
    must(device_->CreateTexture(13, 6, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &flat, nullptr));
    must(device_->CreateCubeTexture(8, 0, 0, D3DFMT_DXT1, D3DPOOL_MANAGED, &cube, nullptr));
    must(device_->CreateVolumeTexture(4, 3, 2, 0, 0, D3DFMT_R32F, D3DPOOL_MANAGED, &volume, nullptr));
    must(device_->CreateTexture(4, 4, 1, D3DUSAGE_DEPTHSTENCIL, D3DFMT_D16, D3DPOOL_DEFAULT, &depths,
                                nullptr));
    const std::array<IDirect3DBaseTexture9*, 4> textures = {flat, cube, volume, depths};
    for (DWORD i = 0; i < 4; ++i) {
      device_->SetTexture(i, textures[i]);
      device_->SetTexture(D3DVERTEXTEXTURESAMPLER0 + i, textures[i]);
      textures[i]->Release();
    }
  }

  void set_constants() {
    const float floats[][4] = {
        {1, 0, 0, 0},          {0, 1, 0.5F, -2},        {3, -0.25F, 255, 0},
        {1e9F, -1e9F, 7, 300}, {NAN, 1e-40F, 0, 3e38F}, {INFINITY, -INFINITY, -0.0F, 1}};
    const int integers[][4] = {
        {2, 0, 1, 0}, {5, 255, -128, 0}, {255, 3, 127, 0}, {-1, INT32_MIN, INT32_MAX, 0}};
    const BOOL truths[] = {TRUE, FALSE, -1};
    device_->SetVertexShaderConstantF(0, floats[0], std::size(floats));
    device_->SetPixelShaderConstantF(0, floats[0], std::size(floats));
    device_->SetVertexShaderConstantI(0, integers[0], std::size(integers));
    device_->SetPixelShaderConstantI(0, integers[0], std::size(integers));
    device_->SetVertexShaderConstantB(0, truths, std::size(truths));
    device_->SetPixelShaderConstantB(0, truths, std::size(truths));
  }

  void draw(DWORD switches) {
    const auto take = [&](DWORD choices) {
      const DWORD choice = switches % choices;
      switches /= choices;
      return choice;
    };
    take(2);  // the mode of vertex processing
    for (const D3DRENDERSTATETYPE state : {D3DRS_FOGENABLE, D3DRS_ALPHABLENDENABLE, D3DRS_POINTSPRITEENABLE,
                                           D3DRS_CLIPPLANEENABLE, D3DRS_SRGBWRITEENABLE, D3DRS_LIGHTING})
      device_->SetRenderState(state, take(2));
    const DWORD filter = 1 + take(3), mip_filter = take(3), address = 1 + take(5), projected = take(2);
    for (DWORD i = 0; i < 4; ++i) {
      device_->SetTextureStageState(i, D3DTSS_TEXTURETRANSFORMFLAGS, projected * D3DTTFF_PROJECTED);
      for (const DWORD sampler : {i, D3DVERTEXTEXTURESAMPLER0 + i}) {
        device_->SetSamplerState(sampler, D3DSAMP_MINFILTER, filter);
        device_->SetSamplerState(sampler, D3DSAMP_MAGFILTER, filter);
        device_->SetSamplerState(sampler, D3DSAMP_MIPFILTER, mip_filter);
        device_->SetSamplerState(sampler, D3DSAMP_MAXANISOTROPY, 4);
        device_->SetSamplerState(sampler, D3DSAMP_ADDRESSU, address);
      }
    }
    struct Vertex {
      float position[3], normal[3];
      D3DCOLOR diffuse;
      float coordinates[2];
    };
    const Vertex vertices[] = {{{-1, 1, 0.25F}, {0, 1, 2}, 0xFF804000, {0, 0}},
                               {{1.5F, 0.5F, 0.5F}, {-3, 0, 0}, 0x00FFFFFF, {5, 0}},
                               {{-0.5F, -1, 1.25F}, {0, 0, 0}, 0, {0, -1}}};
    const D3DPRIMITIVETYPE types[] = {D3DPT_TRIANGLELIST, D3DPT_TRIANGLELIST, D3DPT_LINELIST,
                                      D3DPT_POINTLIST};
    device_->DrawPrimitiveUP(types[take(4)], 1, vertices, sizeof(Vertex));

    // The draw must be over before the next input, which would otherwise get the blame.
    D3DLOCKED_RECT locked{};
    must(floats_->LockRect(&locked, nullptr, D3DLOCK_READONLY));
    floats_->UnlockRect();
    must(device_->Present(nullptr, nullptr, nullptr, nullptr));
  }

  IDirect3DDevice9* device_ = nullptr;
  IDirect3DSurface9* floats_ = nullptr;
  Tokens buffer_;
};

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::mt19937 random(seed);
  Tokens tokens = tokens_of(data, size);
  const DWORD kind = random() % 32;
  if (kind == 0 || tokens.size() < 4)
    tokens = any_seed(random);
  else if (kind < 8)
    return LLVMFuzzerMutate(data, size, max_size);
  else
    mutate(tokens, random);
  size = std::min(tokens.size() * sizeof(DWORD), max_size);
  std::memcpy(data, tokens.data(), size);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static Harness& harness = *new Harness;  // never destroyed, so that what it holds is no leak
  const Tokens tokens = tokens_of(data, size);
  if (tokens.empty()) return 0;
  const auto pixel_code =
      std::find_if(tokens.begin() + 1, tokens.end(), [](DWORD t) { return t >> 16 == 0xFFFF; });
  harness.run(tokens[0], {tokens.begin() + 1, pixel_code}, {pixel_code, tokens.end()});
  return 0;
}
