// What games draw: hills of 100,000 triangles under 50 rings of 2,000, and a swarm of small objects.
#include <bit>
#include <numbers>

#include "meshes.h"
#include "scene.h"
#include "textures.h"

namespace bench {
namespace {

// c0 to c3 are the columns of the view and projection, c4 to c6 those of the world, and c8 is the eye.
constexpr const char* kTangentFrame = R"(vs_3_0
  def c9, -0.0111111, 1.2222222, 1, 0
  dcl_position v0
  dcl_normal v1
  dcl_tangent v2
  dcl_texcoord v3
  dcl_position o0
  dcl_texcoord0 o1.xyz
  dcl_texcoord1 o2.xyz
  dcl_texcoord2 o3.xyz
  dcl_texcoord3 o4.xyz
  dcl_texcoord4 o5.xyz
  m4x3 r0.xyz, v0, c4
  mov r0.w, c9.z
  m4x4 r1, r0, c0
  mov o0, r1
  mov o1.xy, v3
  mad o1.z, r1.w, c9.x, c9.y
  m3x3 r2.xyz, v1, c4
  m3x3 r3.xyz, v2, c4
  crs r4.xyz, r2, r3
  mov o2.xyz, r3
  mov o3.xyz, r4
  mov o4.xyz, r2
  add o5.xyz, c8, -r0)";

// Blinn and Phong's model, then fog. c0 points at the sun, and c1 to c3 are the sun's, the ambient and the
// fog's colours.
constexpr const char* kNormalMapped = R"(ps_3_0
  def c4, 2, -1, 32, 0.5
  dcl_texcoord0 v0.xyz
  dcl_texcoord1 v1.xyz
  dcl_texcoord2 v2.xyz
  dcl_texcoord3 v3.xyz
  dcl_texcoord4 v4.xyz
  dcl_2d s0
  dcl_2d s1
  texld r0, v0, s0
  texld r1, v0, s1
  mad r1.xyz, r1, c4.x, c4.y
  mul r2.xyz, r1.x, v1
  mad r2.xyz, r1.y, v2, r2
  mad r2.xyz, r1.z, v3, r2
  nrm r1.xyz, r2
  nrm r2.xyz, v4
  add r2.xyz, r2, c0
  nrm r3.xyz, r2
  dp3_sat r2.x, r1, c0
  dp3_sat r2.y, r1, r3
  pow r3.x, r2.y, c4.z
  mul r3.x, r3.x, c4.w
  mov r4.xyz, c1
  mad r1.xyz, r2.x, r4, c2
  mul r0.xyz, r0, r1
  mad r0.xyz, r3.x, c1, r0
  mov_sat r1.x, v0.z
  lrp r2.xyz, r1.x, r0, c3
  mov oC0.xyz, r2
  mov oC0.w, r0.w)";

// c4 to c6 place the object, c7 is its colour, and c8 points at the sun.
constexpr const char* kVertexLit = R"(vs_2_0
  def c9, 0, 0.7, 0.3, 1
  dcl_position v0
  dcl_normal v1
  dcl_texcoord v2
  m4x3 r0.xyz, v0, c4
  mov r0.w, c9.w
  m4x4 oPos, r0, c0
  m3x3 r1.xyz, v1, c4
  dp3 r1.x, r1, c8
  max r1.x, r1.x, c9.x
  mad r1.x, r1.x, c9.y, c9.z
  mul oD0, r1.x, c7
  mov oT0.xy, v2)";

constexpr const char* kModulate = R"(ps_2_0
  dcl v0
  dcl t0.xy
  dcl_2d s0
  texld r0, t0, s0
  mul r0, r0, v0
  mov oC0, r0)";

constexpr float kTurn = 2 * std::numbers::pi_v<float>;
constexpr float kEye[] = {0, 13, -4, 1};
constexpr float kToSun[] = {0.48F, 0.8F, 0.36F, 0};
constexpr D3DMATRIX kProjection{{{1.125F, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1.005F, 1, 0, 0, -1.005F, 0}}};

D3DMATRIX view() { return translation({-kEye[0], -kEye[1], -kEye[2]}) * rotation_x(-0.46F); }

float ground(float x, float z) {
  return 1.6F * std::sin(0.21F * x + 1) * std::cos(0.17F * z) + 0.5F * std::sin(0.53F * z + 0.4F * x) +
         z * z / 900;
}

Vector hills(float s, float t) {
  const float x = 150 * s - 75, z = 90 - 90 * t;
  return {x, ground(x, z), z};
}

Vector ring(float s, float t, float radius) {
  const float from_axis = radius * (1 + 0.4F * std::cos(kTurn * t));
  return {from_axis * std::cos(kTurn * s), -0.4F * radius * std::sin(kTurn * t),
          from_axis * std::sin(kTurn * s)};
}

// Somewhere in view, so far above the ground, and turned any way.
D3DMATRIX random_place(std::mt19937& random, float lowest, float highest) {
  const auto between = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 4096) / 4096;
  };
  const float z = between(9, 60), x = between(-0.8F, 0.8F) * (z + 6),
              y = ground(x, z) + between(lowest, highest);
  const float pitch = between(0, kTurn), yaw = between(0, kTurn);
  return rotation_x(pitch) * rotation_y(yaw) * translation({x, y, z});
}

void bind_trilinear(IDirect3DDevice9& device, DWORD sampler, int side, D3DFORMAT format,
                    const Painter& painter) {
  device.SetTexture(sampler, painted_texture(device, {side, side}, 0, format, painter).get());
  set_filters(device, sampler, D3DTEXF_LINEAR, D3DTEXF_LINEAR);
}

// The objects are not sorted by depth.
Frame world(IDirect3DDevice9& device, const std::function<void(const D3DMATRIX&)>& place) {
  const auto terrain = std::make_shared<Mesh>(device, Size{250, 200}, Size{15, 9}, hills);
  const auto object = std::make_shared<Mesh>(device, Size{50, 20}, Size{3, 1},
                                             [](float s, float t) { return ring(s, t, 1.6F); });
  std::mt19937 random(1);
  std::vector<D3DMATRIX> places(50);
  for (D3DMATRIX& matrix : places) matrix = random_place(random, 1.5F, 5);
  bind_trilinear(device, 0, 1024, D3DFMT_DXT1, stones);
  return [=](size_t) {
    terrain->bind();
    place(translation({0, 0, 0}));
    terrain->draw();
    object->bind();
    for (const D3DMATRIX& matrix : places) {
      place(matrix);
      object->draw();
    }
  };
}

Frame lit_and_fogged(IDirect3DDevice9& device) {
  const D3DLIGHT9 lights[] = {{.Type = D3DLIGHT_DIRECTIONAL,
                               .Diffuse = {0.9F, 0.85F, 0.7F},
                               .Specular = {1, 1, 1},
                               .Direction = {-kToSun[0], -kToSun[1], -kToSun[2]}},
                              {.Type = D3DLIGHT_POINT,
                               .Diffuse = {1, 0.4F, 0.1F},
                               .Position = {-9, 5, 16},
                               .Range = 40,
                               .Attenuation0 = 0.5F,
                               .Attenuation2 = 0.02F},
                              {.Type = D3DLIGHT_POINT,
                               .Diffuse = {0.1F, 0.4F, 1},
                               .Position = {12, 5, 22},
                               .Range = 40,
                               .Attenuation0 = 0.5F,
                               .Attenuation2 = 0.02F}};
  for (DWORD i = 0; i < std::size(lights); ++i) {
    device.SetLight(i, &lights[i]);
    device.LightEnable(i, TRUE);
  }
  const D3DMATERIAL9 material{
      .Diffuse = {1, 1, 1, 1}, .Ambient = {1, 1, 1, 1}, .Specular = {0.4F, 0.4F, 0.4F}, .Power = 32};
  device.SetMaterial(&material);
  device.SetRenderState(D3DRS_AMBIENT, 0xFF303848);
  device.SetRenderState(D3DRS_SPECULARENABLE, TRUE);
  device.SetRenderState(D3DRS_FOGENABLE, TRUE);
  device.SetRenderState(D3DRS_FOGCOLOR, kSky);
  device.SetRenderState(D3DRS_FOGTABLEMODE, D3DFOG_LINEAR);
  device.SetRenderState(D3DRS_FOGSTART, std::bit_cast<DWORD>(20.0F));
  device.SetRenderState(D3DRS_FOGEND, std::bit_cast<DWORD>(110.0F));
  const D3DMATRIX camera = view();
  device.SetTransform(D3DTS_VIEW, &camera);
  device.SetTransform(D3DTS_PROJECTION, &kProjection);
  return world(device, [&device](const D3DMATRIX& matrix) { device.SetTransform(D3DTS_WORLD, &matrix); });
}

void set_columns(IDirect3DDevice9& device, UINT first, const D3DMATRIX& matrix) {
  const D3DMATRIX columns = transposed(matrix);
  device.SetVertexShaderConstantF(first, &columns.m[0][0], 4);
}

Frame lit_per_pixel(IDirect3DDevice9& device) {
  const float colours[] = {1, 0.95F, 0.8F, 0, 0.19F, 0.22F, 0.28F, 0, 0.616F, 0.722F, 0.847F, 0};
  device.SetPixelShaderConstantF(0, kToSun, 1);
  device.SetPixelShaderConstantF(1, colours, 3);
  set_columns(device, 0, view() * kProjection);
  device.SetVertexShaderConstantF(8, kEye, 1);
  bind_trilinear(device, 1, 1024, D3DFMT_A8R8G8B8, normals_of_stones);
  return world(device, [&device](const D3DMATRIX& matrix) { set_columns(device, 4, matrix); });
}

Frame small_draws(IDirect3DDevice9& device) {
  const auto object = std::make_shared<Mesh>(device, Size{6, 3}, Size{1, 1},
                                             [](float s, float t) { return ring(s, t, 0.22F); });
  std::mt19937 random(1);
  std::vector<D3DMATRIX> constants(5000);
  for (D3DMATRIX& rows : constants) {
    rows = transposed(random_place(random, -4, 7));
    for (float& channel : rows.m[3]) channel = 0.4F + static_cast<float>(random() % 256) / 256;
  }
  set_columns(device, 0, view() * kProjection);
  device.SetVertexShaderConstantF(8, kToSun, 1);
  bind_trilinear(device, 0, 128, D3DFMT_A8R8G8B8, stones);
  return [=, &device](size_t) {
    object->bind();
    for (const D3DMATRIX& rows : constants) {
      device.SetVertexShaderConstantF(4, &rows.m[0][0], 4);
      object->draw();
    }
  };
}

}  // namespace

std::vector<Scene> scenes_3d() {
  constexpr DWORD kBoth = D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL;
  const auto scene = [](const char* name, auto prepare, const char* vs = nullptr, const char* ps = nullptr,
                        D3DMULTISAMPLE_TYPE samples = D3DMULTISAMPLE_NONE) {
    return Scene{.name = name,
                 .prepare = prepare,
                 .clears = kBoth,
                 .depth = D3DFMT_D24S8,
                 .samples = samples,
                 .vertex_shader = vs,
                 .pixel_shader = ps};
  };
  return {scene("3D: lit and fogged, 200,000 triangles", lit_and_fogged),
          scene("3D: normal-mapped, 200,000 triangles", lit_per_pixel, kTangentFrame, kNormalMapped),
          scene("3D: 5,000 small draws", small_draws, kVertexLit, kModulate),
          scene("3D: 4x multisampled, normal-mapped and resolved", lit_per_pixel, kTangentFrame,
                kNormalMapped, D3DMULTISAMPLE_4_SAMPLES)};
}

}  // namespace bench
