// The device's state, as the program sets it and state blocks hold it.
#pragma once

#include <array>
#include <bitset>
#include <map>

#include "d3d9/buffer.h"
#include "d3d9/declaration.h"
#include "d3d9/texture.h"

namespace soft9::d3d9 {

inline constexpr size_t kRenderStates = 256;
inline constexpr size_t kStages = 8;
inline constexpr size_t kStageStates = D3DTSS_CONSTANT + 1;
inline constexpr size_t kSamplers = 21;  // 16 for pixels, one for displacement and four for vertices
inline constexpr size_t kSamplerStates = D3DSAMP_DMAPOFFSET + 1;
inline constexpr size_t kTransforms = 266;  // view, projection, 8 for textures and 256 for worlds
inline constexpr size_t kClipPlanes = 6;
inline constexpr UINT kMostPrimitives = 0x555555;
inline constexpr float kLargestPoint = 256;

// Both refuse a number that names nothing.
size_t sampler_slot(DWORD sampler);
size_t transform_slot(DWORD transform);

D3DMATRIX product(const D3DMATRIX& a, const D3DMATRIX& b);

struct State {
  struct Stream {
    Pin<VertexBuffer> buffer;
    UINT offset = 0;
    UINT stride = 0;
  };
  struct Light {
    D3DLIGHT9 parameters{.Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {1, 1, 1, 0}, .Direction = {0, 0, 1}};
    bool enabled = false;
  };

  // Direct3D's defaults.
  State();

  [[nodiscard]] DWORD stage(size_t index, D3DTEXTURESTAGESTATETYPE type) const {
    return stages[index * kStageStates + type];
  }
  [[nodiscard]] DWORD sampler(size_t index, D3DSAMPLERSTATETYPE type) const {
    return samplers[index * kSamplerStates + type];
  }

  // The viewport, within the scissor rectangle if that test is on.
  [[nodiscard]] Rect writable_area() const;

  std::array<DWORD, kRenderStates> render{};
  std::array<DWORD, kStages * kStageStates> stages{};
  std::array<DWORD, kSamplers * kSamplerStates> samplers{};
  std::array<D3DMATRIX, kTransforms> transforms{};
  std::array<std::array<float, 4>, kClipPlanes> clip_planes{};
  std::array<Pin<TextureObject>, kSamplers> textures;
  std::array<Stream, kStreams> streams;
  std::map<DWORD, Light> lights;
  Pin<IndexBuffer> indices;
  Pin<VertexDeclaration> declaration;
  D3DVIEWPORT9 viewport{};
  RECT scissor{};
  D3DMATERIAL9 material{};
};

// The members of State, of which the arrays are selected element by element.
enum class Part : uint8_t {
  Render,
  Stage,
  Sampler,
  Transform,
  ClipPlane,
  Texture,
  Stream,
  Lights,
  Indices,
  Declaration,
  Viewport,
  Scissor,
  Material
};

// The state that a state block covers.
class Selection {
 public:
  Selection() = default;
  explicit Selection(D3DSTATEBLOCKTYPE type);

  void add(Part part, size_t index = 0) { selected_[static_cast<size_t>(part)].set(index); }
  [[nodiscard]] bool has(Part part, size_t index = 0) const {
    return selected_[static_cast<size_t>(part)][index];
  }

  // Of the lights, those that `block` has.
  void copy(const State& from, State& to, const State& block) const;

 private:
  std::array<std::bitset<kSamplers * kSamplerStates>, static_cast<size_t>(Part::Material) + 1> selected_;
};

}  // namespace soft9::d3d9
