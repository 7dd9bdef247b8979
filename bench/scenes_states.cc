// 600 tinted, blended 128x128 sprites, with the states that 2D programs set. The first scene has the
// plainest.
#include "scene.h"
#include "textures.h"

namespace bench {
namespace {

using StateList = std::vector<std::pair<D3DRENDERSTATETYPE, DWORD>>;

struct Look {
  StateList states;
  D3DFORMAT texture = D3DFMT_A8R8G8B8, target = D3DFMT_X8R8G8B8;
  DWORD filter = D3DTEXF_POINT, mips = D3DTEXF_NONE;
  DWORD addressing = D3DTADDRESS_WRAP;
  D3DTEXTUREOP first_stage = D3DTOP_MODULATE, second_stage = D3DTOP_DISABLE;
  const char* pixel_shader = nullptr;
  bool depth = false;
  bool is_shaded = false;      // from one colour at the top to another at the bottom
  bool is_transformed = true;  // else by an orthographic projection
  D3DMULTISAMPLE_TYPE samples = D3DMULTISAMPLE_NONE;
};

constexpr const char* kModulateShader = "ps_1_1 | tex t0 | mul r0, t0, v0";
constexpr const char* kGrey = R"(ps_2_0
  def c0, 0.3, 0.59, 0.11, 0.7
  dcl t0.xy
  dcl v0
  dcl_2d s0
  texld r0, t0, s0
  dp3 r1.x, r0, c0
  lrp r2.xyz, c0.w, r1.x, r0
  mov r2.w, r0.w
  mul r0, r2, v0
  mov oC0, r0)";

constexpr const char* kColourKey = R"(ps_2_0
  def c0, 1, 0, 1, 0.01
  dcl t0.xy
  dcl v0
  dcl_2d s0
  texld r0, t0, s0
  sub r1, r0, c0
  dp3 r1, r1, r1
  sub r1, r1, c0.w
  texkill r1
  mul r0, r0, v0
  mov oC0, r0)";

StateList alpha_test(D3DCMPFUNC comparison, DWORD reference) {
  return {{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, comparison}, {D3DRS_ALPHAREF, reference}};
}

StateList blending(D3DBLEND source, D3DBLEND dest, D3DBLENDOP op = D3DBLENDOP_ADD) {
  return {{D3DRS_SRCBLEND, source}, {D3DRS_DESTBLEND, dest}, {D3DRS_BLENDOP, op}};
}

StateList separate_alpha() {
  return {{D3DRS_SEPARATEALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLENDALPHA, D3DBLEND_INVSRCALPHA}};
}

void set_look(IDirect3DDevice9& device, const Look& look) {
  device.SetFVF((look.is_transformed ? D3DFVF_XYZRHW : D3DFVF_XYZW) | D3DFVF_DIFFUSE | D3DFVF_TEX1);
  device.SetRenderState(D3DRS_LIGHTING, FALSE);
  device.SetRenderState(D3DRS_ALPHABLENDENABLE, TRUE);
  for (const auto& [state, value] : blending(D3DBLEND_SRCALPHA, D3DBLEND_INVSRCALPHA))
    device.SetRenderState(state, value);
  for (const auto& [state, value] : look.states) device.SetRenderState(state, value);
  for (const DWORD stage : {0, 1}) {
    const D3DFORMAT format = stage ? D3DFMT_A8R8G8B8 : look.texture;
    const UINT levels = look.mips == D3DTEXF_NONE ? 1 : 0;
    device.SetTexture(stage,
                      painted_texture(device, {128, 128}, levels, format, stage ? stones : smoke).get());
    set_filters(device, stage, look.filter, look.mips);
    device.SetSamplerState(stage, D3DSAMP_MAXANISOTROPY, 16);
    device.SetSamplerState(stage, D3DSAMP_ADDRESSU, look.addressing);
    device.SetSamplerState(stage, D3DSAMP_ADDRESSV, look.addressing);
    device.SetTextureStageState(stage, D3DTSS_COLOROP, stage ? look.second_stage : look.first_stage);
    device.SetTextureStageState(stage, D3DTSS_TEXCOORDINDEX, 0);
  }
  device.SetTextureStageState(0, D3DTSS_ALPHAOP, D3DTOP_MODULATE);
}

Frame sprites(IDirect3DDevice9& device, const Look& look) {
  struct Vertex {
    float x, y, z, w;
    D3DCOLOR colour;
    float u, v;
  };
  std::vector<Vertex> vertices;
  std::mt19937 random(1);
  for (int i = 0; i < 600; ++i) {
    const auto left = static_cast<float>(random() % 1792), top = static_cast<float>(random() % 952);
    const D3DCOLOR tint = random() | 0x80000000;
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
      const float u = corner & 1 ? 1 : 0, v = corner & 2 ? 1 : 0;
      const float x = left + 128 * u - 0.5F, y = top + 128 * v - 0.5F;
      vertices.push_back({look.is_transformed ? x : x / 960 - 1, look.is_transformed ? y : 1 - y / 540, 0.5F,
                          1, look.is_shaded && corner & 2 ? tint ^ 0x20808080 : tint, u, v});
    }
  }
  set_look(device, look);
  return [&device, vertices](size_t) {
    check(device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1200, vertices.data(), sizeof(Vertex)),
          "DrawPrimitiveUP");
  };
}

// Each of a look's parts differs from the plainest in a third of them.
Look random_look(std::mt19937& random) {
  Look look;
  const auto perhaps = [&]<class T>(T& part, std::initializer_list<std::type_identity_t<T>> choices) {
    if (random() % 3 == 0) part = choices.begin()[random() % choices.size()];
  };
  StateList test;
  perhaps(test, {alpha_test(D3DCMP_GREATEREQUAL, 1), alpha_test(D3DCMP_GREATER, 0),
                 alpha_test(D3DCMP_GREATER, 40)});
  perhaps(look.states,
          {blending(D3DBLEND_SRCALPHA, D3DBLEND_ONE), blending(D3DBLEND_ONE, D3DBLEND_INVSRCALPHA),
           blending(D3DBLEND_DESTCOLOR, D3DBLEND_ZERO), blending(D3DBLEND_ONE, D3DBLEND_INVSRCCOLOR),
           blending(D3DBLEND_SRCALPHA, D3DBLEND_ONE, D3DBLENDOP_REVSUBTRACT), separate_alpha()});
  look.states.insert(look.states.end(), test.begin(), test.end());
  perhaps(look.texture,
          {D3DFMT_A4R4G4B4, D3DFMT_A1R5G5B5, D3DFMT_R5G6B5, D3DFMT_DXT1, D3DFMT_DXT5, D3DFMT_L8});
  perhaps(look.target, {D3DFMT_A8R8G8B8, D3DFMT_R5G6B5});
  perhaps(look.filter, {D3DTEXF_LINEAR, D3DTEXF_ANISOTROPIC});
  perhaps(look.mips, {D3DTEXF_POINT, D3DTEXF_LINEAR});
  perhaps(look.addressing, {D3DTADDRESS_CLAMP});
  perhaps(look.first_stage, {D3DTOP_SELECTARG1, D3DTOP_MODULATE2X, D3DTOP_ADD, D3DTOP_BLENDDIFFUSEALPHA});
  perhaps(look.second_stage, {D3DTOP_MODULATE, D3DTOP_ADD});
  perhaps(look.pixel_shader, {kModulateShader, kGrey});
  perhaps(look.depth, {true});
  perhaps(look.is_transformed, {false});
  perhaps(look.is_shaded, {true});
  return look;
}

}  // namespace

std::vector<Scene> scenes_of_states() {
  const StateList not_clear = alpha_test(D3DCMP_GREATEREQUAL, 1);
  std::vector<std::pair<std::string, Look>> looks{
      {"State: the plainest", {}},
      {"State: alpha test", {not_clear}},
      {"State: D16 depth test", {.depth = true}},
      {"State: R5G6B5 target", {.target = D3DFMT_R5G6B5}},
      {"State: four samples", {.samples = D3DMULTISAMPLE_4_SAMPLES}},
      {"State: A4R4G4B4 texture", {.texture = D3DFMT_A4R4G4B4}},
      {"State: DXT5 texture", {.texture = D3DFMT_DXT5}},
      {"State: MODULATE2X", {.first_stage = D3DTOP_MODULATE2X}},
      {"State: multiplying blend", {blending(D3DBLEND_DESTCOLOR, D3DBLEND_ZERO)}},
      {"State: second stage", {.second_stage = D3DTOP_MODULATE}},
      {"State: short pixel shader", {.pixel_shader = kGrey}},
      {"State: a colour key, by texkill", {.pixel_shader = kColourKey}},
      {"State: a gradient", {.is_shaded = true}},
      {"State: a gradient, added", {.first_stage = D3DTOP_ADD, .is_shaded = true}},
      {"State: a gradient, with four samples", {.is_shaded = true, .samples = D3DMULTISAMPLE_4_SAMPLES}},
      {"Program: ID3DXSprite",
       {.states = alpha_test(D3DCMP_GREATER, 0),
        .filter = D3DTEXF_ANISOTROPIC,
        .mips = D3DTEXF_LINEAR,
        .addressing = D3DTADDRESS_CLAMP,
        .is_transformed = false}},
      {"Program: HGE",
       {.states = not_clear, .filter = D3DTEXF_LINEAR, .mips = D3DTEXF_POINT, .is_transformed = false}},
      {"Program: SDL's renderer",
       {.states = separate_alpha(), .addressing = D3DTADDRESS_CLAMP, .is_transformed = false}},
      {"Program: Dear ImGui",
       {.states = separate_alpha(), .filter = D3DTEXF_LINEAR, .is_transformed = false}},
      {"Program: VLC",
       {.states = alpha_test(D3DCMP_GREATER, 0), .filter = D3DTEXF_LINEAR, .addressing = D3DTADDRESS_CLAMP}},
      {"Program: cnc-ddraw, at 16 bits",
       {.states = {{D3DRS_ALPHABLENDENABLE, FALSE}}, .texture = D3DFMT_R5G6B5, .filter = D3DTEXF_LINEAR}}};
  std::mt19937 random(1);
  for (int i = 1; i <= 40; ++i) looks.emplace_back("Sweep: " + std::to_string(i), random_look(random));

  std::vector<Scene> scenes;
  for (const auto& named : looks) {
    const Look look = named.second;
    scenes.push_back({.name = named.first,
                      .prepare = [look](IDirect3DDevice9& device) { return sprites(device, look); },
                      .depth = look.depth ? D3DFMT_D16 : D3DFMT_UNKNOWN,
                      .target = look.target,
                      .samples = look.samples,
                      .pixel_shader = look.pixel_shader});
  }
  return scenes;
}

}  // namespace bench
