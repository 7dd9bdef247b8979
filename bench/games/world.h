// What the games' frames share: a valley with rocks and figures in it, seen from a camera that drifts.
#pragma once

#include <array>
#include <span>

#include "meshes.h"
#include "scene.h"
#include "textures.h"

namespace bench {

using Surface = Com<IDirect3DSurface9>;
using Floats = std::array<float, 4>;
using RenderStates = std::initializer_list<std::pair<D3DRENDERSTATETYPE, DWORD>>;

inline constexpr float kValleySide = 160, kNear = 0.5F, kFar = 250, kZoom = 1.7F;
inline constexpr Vector kToSun{0.5F, 0.7071F, -0.5F};

float ground_at(float x, float z);

struct Camera {
  explicit Camera(size_t frame);
  Vector eye;
  D3DMATRIX view, projection;
};

struct Prop {
  Vector at;
  D3DMATRIX world;
  size_t material;
};

// Sorted by material and not by distance, as engines do. Most are in view.
std::vector<Prop> scatter(size_t count, size_t materials, float size, unsigned seed);

// The valley in 8 x 8 parts, over each of which the texture repeats five times.
std::vector<Mesh> make_terrain(IDirect3DDevice9& device);
Mesh make_rock(IDirect3DDevice9& device, Size quads);    // closed, and of about radius 1
Mesh make_figure(IDirect3DDevice9& device, Size quads);  // two high
Mesh make_tuft(IDirect3DDevice9& device, int quads);     // a crooked upright ribbon

// Colours in DXT1, and normals in DXT5 with gloss for alpha.
struct Material {
  Texture colours, normals;
};
std::vector<Material> make_materials(IDirect3DDevice9& device, size_t count);

// A vertex and a pixel shader, of which either may be null.
class Effect {
 public:
  Effect(IDirect3DDevice9& device, const std::string& vertex, const std::string& pixel);
  void use() const;

 private:
  IDirect3DDevice9& device_;
  Com<IDirect3DVertexShader9> vertex_;
  Com<IDirect3DPixelShader9> pixel_;
};

// A texture that is drawn to.
struct Target {
  Target(IDirect3DDevice9& device, Size size, D3DFORMAT format, DWORD usage = D3DUSAGE_RENDERTARGET);
  Texture texture;
  Surface surface;
};

struct FlatVertex {
  static constexpr DWORD kFvf = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1;
  float x, y, z, rhw;
  D3DCOLOR colour;
  float u, v;
};

class Game {
 public:
  explicit Game(IDirect3DDevice9& owner, D3DFORMAT depth_format = D3DFMT_D24S8);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game() = default;

  void draw_scene(size_t frame) {
    device.BeginScene();
    draw(frame);
    device.EndScene();
  }
  void present(size_t frame) {
    draw_scene(frame);
    check(device.Present(nullptr, nullptr, nullptr, nullptr), "Present");
  }

 protected:
  virtual void draw(size_t frame) = 0;

  void set(RenderStates states) const;
  void set_matrix(UINT first, const D3DMATRIX& matrix, UINT columns = 4) const;  // of the vertex shader
  void set_vertex_constant(UINT index, const Floats& value) const;
  void set_pixel_constant(UINT index, const Floats& value) const;
  void set_targets(IDirect3DSurface9* colour, IDirect3DSurface9* depth_stencil) const;
  void bind(DWORD sampler, const Texture& texture, DWORD filter, DWORD address = D3DTADDRESS_WRAP) const;
  void bind_flat(DWORD sampler, const Target& source, DWORD filter = D3DTEXF_LINEAR) const;
  void cover(Size size) const;  // with a quad that has no vertex shader

  // Appends to a dynamic buffer, which is discarded when it is full, and draws from there.
  template <class Vertex>
  void stream(DWORD fvf, const std::vector<Vertex>& triangles) {
    stream(fvf, std::as_bytes(std::span(triangles)), sizeof(Vertex));
  }

  // Both use fixed function and blend, and leave depth writes off.
  void draw_smoke(const Camera& camera, size_t frame);
  void draw_hud();

  IDirect3DDevice9& device;
  Surface back_buffer, depth;
  DWORD anisotropy = 1;
  bool srgb = false;

 private:
  void stream(DWORD fvf, std::span<const std::byte> vertices, UINT stride);

  Com<IDirect3DVertexBuffer9> dynamic_;
  UINT dynamic_used_ = 0;
  Texture smoke_, panel_;
  std::vector<Prop> chimneys_ = scatter(40, 1, 1, 9);
};

std::unique_ptr<Game> make_shader_game(IDirect3DDevice9& device, DWORD anisotropy, bool srgb);
std::unique_ptr<Game> make_fixed_function_game(IDirect3DDevice9& device);
std::unique_ptr<Game> make_shadow_volume_game(IDirect3DDevice9& device);
std::unique_ptr<Game> make_deferred_game(IDirect3DDevice9& device);

// The vertex shader of lit surfaces. c0 to c3 are the columns of the view and projection, c4 to c6 those of
// the world, c7 is the eye, and c8 to c11 lead to a shadow map. `placing` puts the position in r0, the normal
// in r1 and the tangent in r2; by default by the world. It gives texture coordinates with a fog factor, the
// tangent, the binormal, the normal, the place in the world, and the place in the shadow map.
std::string surface_shader(
    const std::string& placing = "m4x3 r0.xyz, v0, c4 | m3x3 r1.xyz, v1, c4 | m3x3 r2.xyz, v2, c4");

// The start of a pixel shader for it, which leaves the colour in r0, the normal in r1 and the gloss in r1.w.
extern const char* const kBumpedSurface;

}  // namespace bench
