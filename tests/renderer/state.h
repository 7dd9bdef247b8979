// Everything that a draw depends on, as the device's Get methods report it.
#pragma once

#include <bit>

#include "renderer/bytecode.h"
#include "renderer/texture.h"

namespace renderer {

// Rows. A vector multiplies it from the left.
using Matrix = std::array<Vec, 4>;

inline Vec operator*(const Vec& v, const Matrix& m) {
  return m[0] * v[0] + m[1] * v[1] + m[2] * v[2] + m[3] * v[3];
}

struct World {
  Matrix to_world;
  Matrix to_eye;
  Matrix normals_to_eye;
};

struct Stage {
  std::array<DWORD, D3DTSS_CONSTANT + 1> states{};
  Matrix transform;

  DWORD operator[](D3DTEXTURESTAGESTATETYPE type) const { return states[type]; }
  [[nodiscard]] Real real(D3DTEXTURESTAGESTATETYPE type) const { return std::bit_cast<float>(states[type]); }
  [[nodiscard]] bool is_projected() const { return states[D3DTSS_TEXTURETRANSFORMFLAGS] & D3DTTFF_PROJECTED; }
};

struct State {
  explicit State(IDirect3DDevice9* device);

  DWORD operator[](D3DRENDERSTATETYPE type) const { return render[type]; }
  [[nodiscard]] Real real(D3DRENDERSTATETYPE type) const { return std::bit_cast<float>(render[type]); }
  [[nodiscard]] const D3DVERTEXELEMENT9* element(Semantic semantic) const;
  [[nodiscard]] bool is_pretransformed() const { return element({D3DDECLUSAGE_POSITIONT}) != nullptr; }
  [[nodiscard]] bool tests_depth() const { return has_depth_buffer && render[D3DRS_ZENABLE]; }

  D3DCAPS9 caps{};
  std::array<DWORD, D3DRS_BLENDOPALPHA + 1> render{};
  std::array<Stage, 8> stages;
  std::array<Sampler, 16> samplers;
  std::array<Sampler, 4> vertex_samplers;
  std::vector<World> worlds;
  Matrix view;
  Matrix projection;
  D3DMATERIAL9 material{};
  std::vector<D3DLIGHT9> lights;  // those that are enabled
  std::vector<Vec> clip_planes;   // likewise
  D3DVIEWPORT9 viewport{};
  RECT scissor{};
  bool has_depth_buffer = false;
  std::vector<D3DVERTEXELEMENT9> elements;
  std::optional<Program> vertex_shader;  // none if the vertices bypass it
  std::optional<Program> pixel_shader;
};

// Lights cannot be enumerated, so the renderer looks for them below this index.
inline constexpr DWORD kLightIndices = 16;

}  // namespace renderer
