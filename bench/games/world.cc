#include "games/world.h"

#include <numbers>

#include "support/assembler.h"

namespace bench {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr UINT kDynamicBytes = 256 << 10;

// The generator's own numbers, which unlike a distribution's are the same with every library.
float next_fraction(std::mt19937& random) { return static_cast<float>(random() % 4096) / 4096; }

Vector around_y(float s, float radius, float y) {
  return {radius * std::cos(2 * kPi * s), y, radius * std::sin(2 * kPi * s)};
}

void add_quad(std::vector<FlatVertex>& triangles, float left, float top, float width, float height,
              D3DCOLOR colour) {
  for (const int corner : {0, 1, 2, 2, 1, 3}) {
    const float u = corner % 2 ? 1 : 0, v = corner / 2 ? 1 : 0;
    triangles.push_back({left + u * width - 0.5F, top + v * height - 0.5F, 0, 1, colour, u, v});
  }
}

}  // namespace

const char* const kBumpedSurface = R"(ps_3_0
  def c20, 2, -1, 24, 0
  dcl_texcoord0 v0.xyz | dcl_texcoord1 v1.xyz | dcl_texcoord2 v2.xyz | dcl_texcoord3 v3.xyz
  dcl_texcoord4 v4.xyz | dcl_texcoord5 v5
  dcl_2d s0 | dcl_2d s1 | dcl_2d s4
  texld r0, v0, s0
  texld r1, v0, s1
  mad r1.xyz, r1, c20.x, c20.y
  mul r2.xyz, r1.x, v1
  mad r2.xyz, r1.y, v2, r2
  mad r2.xyz, r1.z, v3, r2
  nrm r1.xyz, r2
)";

std::string surface_shader(const std::string& placing) {
  return R"(vs_3_0
    def c12, -0.005, 1.1, 1, 0
    def c13, 7.99, 3, 0, 0
    dcl_position v0 | dcl_normal v1 | dcl_tangent v2 | dcl_texcoord v3
    dcl_position o0 | dcl_texcoord0 o1.xyz | dcl_texcoord1 o2.xyz | dcl_texcoord2 o3.xyz
    dcl_texcoord3 o4.xyz | dcl_texcoord4 o5.xyz | dcl_texcoord5 o6
  )" + placing +
         R"(
    mov r0.w, c12.z
    m4x4 r3, r0, c0
    mov o0, r3
    mov o1.xy, v3
    mad o1.z, r3.w, c12.x, c12.y
    nrm r4.xyz, r1
    nrm r5.xyz, r2
    mov o2.xyz, r5
    crs r6.xyz, r4, r5
    mov o3.xyz, r6
    mov o4.xyz, r4
    mov o5.xyz, r0
    m4x4 o6, r0, c8)";
}

float ground_at(float x, float z) {
  return 2.5F * std::sin(x / 11) * std::cos(z / 13) + (x * x + z * z / 2) / 700;
}

Camera::Camera(size_t frame) : eye{0.15F * static_cast<float>(frame % 16), 9, 2} {
  constexpr float kDepth = kFar / (kFar - kNear);
  view =
      translation(Vector{} - eye) * rotation_y(-0.004F * static_cast<float>(frame % 16)) * rotation_x(-0.2F);
  projection = {{{kZoom * 9 / 16, 0, 0, 0, 0, kZoom, 0, 0, 0, 0, kDepth, 1, 0, 0, -kNear * kDepth, 0}}};
}

std::vector<Prop> scatter(size_t count, size_t materials, float size, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Prop> props;
  for (size_t i = 0; i < count; ++i) {
    const float z = 10 + 110 * next_fraction(random),
                x = (next_fraction(random) - 0.5F) * std::min(2.2F * z, 150.0F);
    const Vector at{x, ground_at(x, z), z};
    const D3DMATRIX scaled = scaling(size * (0.5F + next_fraction(random)));
    props.push_back(
        {at, scaled * rotation_y(2 * kPi * next_fraction(random)) * translation(at), i * materials / count});
  }
  return props;
}

std::vector<Mesh> make_terrain(IDirect3DDevice9& device) {
  constexpr float kPart = kValleySide / 8;
  std::vector<Mesh> parts;
  for (int row = 0; row < 8; ++row) {
    for (int column = -4; column < 4; ++column) {
      parts.emplace_back(device, Size{16, 16}, Size{5, 5}, [&](float s, float t) {
        const float x = (static_cast<float>(column) + s) * kPart,
                    z = (static_cast<float>(row + 1) - t) * kPart;
        return Vector{x, ground_at(x, z), z};
      });
    }
  }
  return parts;
}

Mesh make_rock(IDirect3DDevice9& device, Size quads) {
  return {device, quads, {2, 1}, [](float s, float t) {
            const float down = kPi * (0.001F + 0.998F * t);
            return around_y(s, std::sin(down) * (1 + 0.15F * std::cos(4 * kPi * s)), 0.5F + std::cos(down));
          }};
}

Mesh make_figure(IDirect3DDevice9& device, Size quads) {
  return {device, quads, {1, 1}, [](float s, float t) {
            return around_y(s, 0.01F + std::sqrt(std::abs(t)) * (0.4F + 0.1F * std::cos(16 * t)), 2 - 2 * t);
          }};
}

Mesh make_tuft(IDirect3DDevice9& device, int quads) {
  return {device, {quads, 1}, {4, 1}, [](float s, float t) { return around_y(1.5F * s, 0.3F + s, 1 - t); }};
}

std::vector<Material> make_materials(IDirect3DDevice9& device, size_t count) {
  std::vector<Material> materials;
  for (size_t i = 0; i < count; ++i) {
    const D3DCOLOR tint = ~(i & 1 ? 0x800000 : 0) & ~(i & 2 ? 0x4000 : 0) & ~(i & 4 ? 0x80 : 0);
    materials.push_back({painted_texture(device, {1024, 1024}, 0, D3DFMT_DXT1,
                                         [&](float u, float v) { return stones(u, v) & tint; }),
                         painted_texture(device, {512, 512}, 0, D3DFMT_DXT5, [](float u, float v) {
                           return (normals_of_stones(u, v) & 0xFFFFFF) | opaque(0, 0, clouds(u, v)) << 24;
                         })});
  }
  return materials;
}

Effect::Effect(IDirect3DDevice9& device, const std::string& vertex, const std::string& pixel)
    : device_(device) {
  if (!vertex.empty())
    vertex_ = create<IDirect3DVertexShader9>("CreateVertexShader", [&](auto out) {
      return device.CreateVertexShader(assemble(vertex).data(), out);
    });
  if (!pixel.empty())
    pixel_ = create<IDirect3DPixelShader9>(
        "CreatePixelShader", [&](auto out) { return device.CreatePixelShader(assemble(pixel).data(), out); });
}

void Effect::use() const {
  device_.SetVertexShader(vertex_.get());
  device_.SetPixelShader(pixel_.get());
}

Target::Target(IDirect3DDevice9& device, Size size, D3DFORMAT format, DWORD usage)
    : texture(create<IDirect3DTexture9>("CreateTexture",
                                        [&](auto out) {
                                          return device.CreateTexture(size.width, size.height, 1, usage,
                                                                      format, D3DPOOL_DEFAULT, out, nullptr);
                                        })),
      surface(create<IDirect3DSurface9>("GetSurfaceLevel",
                                        [&](auto out) { return texture->GetSurfaceLevel(0, out); })) {}

Game::Game(IDirect3DDevice9& owner, D3DFORMAT depth_format)
    : device(owner),
      back_buffer(create<IDirect3DSurface9>("GetRenderTarget",
                                            [&](auto out) { return owner.GetRenderTarget(0, out); })),
      depth(create<IDirect3DSurface9>("CreateDepthStencilSurface",
                                      [&](auto out) {
                                        return owner.CreateDepthStencilSurface(
                                            kGameSize.width, kGameSize.height, depth_format,
                                            D3DMULTISAMPLE_NONE, 0, FALSE, out, nullptr);
                                      })),
      dynamic_(create<IDirect3DVertexBuffer9>("CreateVertexBuffer",
                                              [&](auto out) {
                                                return owner.CreateVertexBuffer(
                                                    kDynamicBytes, D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY, 0,
                                                    D3DPOOL_DEFAULT, out, nullptr);
                                              })),
      smoke_(painted_texture(owner, {128, 128}, 0, D3DFMT_DXT5, smoke)),
      panel_(painted_texture(owner, {32, 32}, 1, D3DFMT_A8R8G8B8, smoke)) {
  set({{D3DRS_LIGHTING, FALSE}, {D3DRS_ALPHAFUNC, D3DCMP_GREATER}, {D3DRS_ALPHAREF, 128}});
  device.SetTextureStageState(0, D3DTSS_ALPHAOP, D3DTOP_MODULATE);
}

void Game::set(RenderStates states) const {
  for (const auto& [type, value] : states) device.SetRenderState(type, value);
}

void Game::set_matrix(UINT first, const D3DMATRIX& matrix, UINT columns) const {
  device.SetVertexShaderConstantF(first, transposed(matrix).m[0], columns);
}

void Game::set_vertex_constant(UINT index, const Floats& value) const {
  device.SetVertexShaderConstantF(index, value.data(), 1);
}

void Game::set_pixel_constant(UINT index, const Floats& value) const {
  device.SetPixelShaderConstantF(index, value.data(), 1);
}

void Game::set_targets(IDirect3DSurface9* colour, IDirect3DSurface9* depth_stencil) const {
  for (DWORD sampler = 0; sampler < 5; ++sampler) device.SetTexture(sampler, nullptr);
  device.SetRenderTarget(0, colour);
  device.SetDepthStencilSurface(depth_stencil);
  set({{D3DRS_ZENABLE, depth_stencil != nullptr},
       {D3DRS_ZWRITEENABLE, TRUE},
       {D3DRS_ALPHABLENDENABLE, FALSE},
       {D3DRS_CULLMODE, D3DCULL_CCW}});
}

// `filter` is the one between levels.
void Game::bind(DWORD sampler, const Texture& texture, DWORD filter, DWORD address) const {
  device.SetTexture(sampler, texture.get());
  device.SetSamplerState(sampler, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
  device.SetSamplerState(sampler, D3DSAMP_MINFILTER,
                         anisotropy > 1 && filter ? D3DTEXF_ANISOTROPIC : D3DTEXF_LINEAR);
  device.SetSamplerState(sampler, D3DSAMP_MIPFILTER, filter);
  device.SetSamplerState(sampler, D3DSAMP_MAXANISOTROPY, anisotropy);
  device.SetSamplerState(sampler, D3DSAMP_ADDRESSU, address);
  device.SetSamplerState(sampler, D3DSAMP_ADDRESSV, address);
}

void Game::bind_flat(DWORD sampler, const Target& source, DWORD filter) const {
  bind(sampler, source.texture, D3DTEXF_NONE, D3DTADDRESS_CLAMP);
  set_filters(device, sampler, filter);
}

void Game::cover(Size size) const {
  std::vector<FlatVertex> quad;
  add_quad(quad, 0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0xFFFFFFFF);
  device.SetFVF(FlatVertex::kFvf);
  check(device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 2, quad.data(), sizeof(FlatVertex)), "DrawPrimitiveUP");
}

void Game::stream(DWORD fvf, std::span<const std::byte> vertices, UINT stride) {
  const auto bytes = static_cast<UINT>(vertices.size());
  UINT first = (dynamic_used_ + stride - 1) / stride;
  if (first * stride + bytes > kDynamicBytes) first = 0;
  void* memory = nullptr;
  check(dynamic_->Lock(first * stride, bytes, &memory, first ? D3DLOCK_NOOVERWRITE : D3DLOCK_DISCARD),
        "Lock");
  std::memcpy(memory, vertices.data(), bytes);
  dynamic_->Unlock();
  dynamic_used_ = first * stride + bytes;
  device.SetFVF(fvf);
  device.SetStreamSource(0, dynamic_.get(), 0, stride);
  check(device.DrawPrimitive(D3DPT_TRIANGLELIST, first, bytes / stride / 3), "DrawPrimitive");
}

void Game::draw_smoke(const Camera& camera, size_t frame) {
  struct Vertex {
    Vector position;
    D3DCOLOR colour;
    float u, v;
  };
  const D3DMATRIX identity = scaling(1);
  Effect(device, "", "").use();
  device.SetTransform(D3DTS_WORLD, &identity);
  device.SetTransform(D3DTS_VIEW, &camera.view);
  device.SetTransform(D3DTS_PROJECTION, &camera.projection);
  set({{D3DRS_ZWRITEENABLE, FALSE},
       {D3DRS_ALPHABLENDENABLE, TRUE},
       {D3DRS_SRCBLEND, D3DBLEND_SRCALPHA},
       {D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA}});
  bind(0, smoke_, D3DTEXF_LINEAR);
  std::vector<Vertex> puffs;
  for (const Prop& chimney : chimneys_) {
    puffs.clear();
    for (DWORD puff = 0; puff < 20; ++puff) {
      const float age = static_cast<float>(puff) / 20 + static_cast<float>(frame % 16) / 320,
                  side = 1 + 2 * age;
      for (const int corner : {0, 1, 2, 2, 1, 3}) {
        const float u = corner % 2 ? 1 : 0, v = corner / 2 ? 1 : 0;
        puffs.push_back({{chimney.at.x + 3 * age * age + (u - 0.5F) * side,
                          chimney.at.y + 1 + 7 * age + (0.5F - v) * side, chimney.at.z},
                         (250 - 11 * puff) << 24 | 0xFFFFFF,
                         u,
                         v});
      }
    }
    stream(D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1, puffs);
  }
}

void Game::draw_hud() {
  Effect(device, "", "").use();
  set({{D3DRS_ZENABLE, FALSE},
       {D3DRS_ZWRITEENABLE, FALSE},
       {D3DRS_FOGENABLE, FALSE},
       {D3DRS_ALPHABLENDENABLE, TRUE},
       {D3DRS_SRCBLEND, D3DBLEND_SRCALPHA},
       {D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA}});
  bind(0, panel_, D3DTEXF_NONE, D3DTADDRESS_CLAMP);
  std::vector<FlatVertex> glyphs;
  for (int word = 0; word < 60; ++word) {
    glyphs.clear();
    const int left = 16 + word % 15 * 84, top = 630 + word / 15 * 20;
    for (int letter = 0; letter < 6; ++letter)
      add_quad(glyphs, static_cast<float>(left + 12 * letter), static_cast<float>(top), 12, 16, 0xFFFFE080);
    stream(FlatVertex::kFvf, glyphs);
  }
}

std::vector<GameScene> games() {
  return {{"Game: shaders, trilinear", [](auto& device) { return make_shader_game(device, 1, false); }},
          {"Game: shaders, 8x anisotropic", [](auto& device) { return make_shader_game(device, 8, false); }},
          {"Game: shaders, sRGB", [](auto& device) { return make_shader_game(device, 1, true); }},
          {"Game: fixed function", make_fixed_function_game},
          {"Game: shadow volumes", make_shadow_volume_game},
          {"Game: deferred", make_deferred_game}};
}

}  // namespace bench
