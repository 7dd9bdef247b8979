// The device's state, as the program sets it and state blocks hold it.
#pragma once

#include <array>
#include <map>

#include "d3d9/objects/buffer.h"
#include "d3d9/objects/declaration.h"
#include "d3d9/objects/shader.h"
#include "d3d9/objects/texture.h"
#include "d3d9/translation/matrix.h"

namespace soft9::d3d9 {

inline constexpr size_t kStages = shader::kStages;
inline constexpr size_t kStageStates = D3DTSS_CONSTANT + 1;
inline constexpr size_t kClipPlanes = shader::kClipPlanes;
inline constexpr UINT kMostPrimitives = 0x555555;
inline constexpr float kLargestPoint = 256;

// Vendors' switches are set through other states, and kept in states that a program cannot name.
inline constexpr size_t kPublicRenderStates = 256;
inline constexpr size_t kTruePointSize = kPublicRenderStates;
inline constexpr size_t kAmdAlphaToCoverage = kTruePointSize + 1;
inline constexpr size_t kRenderStates = kAmdAlphaToCoverage + 1;
inline constexpr size_t kPublicSamplerStates = D3DSAMP_DMAPOFFSET + 1;
inline constexpr size_t kFetch4 = kPublicSamplerStates;
inline constexpr size_t kSamplerStates = kFetch4 + 1;
constexpr DWORD vendors_switch(std::string_view letters) { return static_cast<DWORD>(four_cc(letters)); }
inline constexpr DWORD kResolveDepth = 0x7FA05000;

// The sampler for displacement maps lies between those for pixels and those for vertices.
inline constexpr size_t kFirstVertexSampler = shader::kPixelSamplers + 1;
inline constexpr size_t kSamplers = kFirstVertexSampler + shader::kVertexSamplers;
inline constexpr size_t kView = 0, kProjection = 1, kFirstTextureTransform = 2, kFirstWorld = 10;
inline constexpr size_t kWorldMatrices = 256, kTransforms = kFirstWorld + kWorldMatrices;

// Nothing for a number that names nothing.
std::optional<size_t> sampler_slot(DWORD sampler);
std::optional<size_t> transform_slot(DWORD transform);

struct State {
  struct Stream {
    Pin<VertexBuffer> buffer;
    UINT offset = 0;
    UINT stride = 0;
    friend bool operator==(const Stream&, const Stream&) = default;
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
  [[nodiscard]] DWORD sampler(size_t index, size_t type) const {
    return samplers[index * kSamplerStates + type];
  }

  // Null too for a texture that no draw can read, which SCRATCH may hold.
  [[nodiscard]] const TextureObject* sampled_texture(size_t slot) const {
    const TextureObject* const bound = textures[slot].get();
    return bound && bound->resource().description().format->can_be_sampled() ? bound : nullptr;
  }

  [[nodiscard]] ShaderState& stage_of(shader::Kind kind) {
    return kind == shader::Kind::Vertex ? vertex : pixel;
  }
  [[nodiscard]] const ShaderState& stage_of(shader::Kind kind) const {
    return kind == shader::Kind::Vertex ? vertex : pixel;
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
  std::array<UINT, kStreams> frequencies{};
  ShaderState vertex, pixel;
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
  Frequency,
  VertexShader,
  PixelShader,
  Lights,
  Indices,
  Declaration,
  Viewport,
  Scissor,
  Material
};

enum class ConstantType : uint8_t { Float, Int, Bool };

template <ConstantType kType, class Stage>
auto& constants_of(Stage& stage) {
  return std::get<static_cast<size_t>(kType)>(std::tie(stage.floats, stage.ints, stage.bools));
}

// What must be worked out again before the next draw.
struct Changes {
  static constexpr uint8_t kPipeline = 1, kTransforms = 2, kLights = 4, kValues = 8, kMatrixTable = 16,
                           kAll = 31;

  static constexpr uint8_t of(Part part, size_t index = 0) {
    switch (part) {
      case Part::Render:
      case Part::Stage:
      case Part::Viewport: return kPipeline | kValues;
      case Part::Transform: return kTransforms | kMatrixTable | (index == kView ? kLights : 0);
      case Part::ClipPlane:
      case Part::Material: return kValues;
      case Part::Lights: return kPipeline | kLights;
      case Part::Stream:
      case Part::Frequency:
      case Part::Indices: return 0;
      default: return kPipeline;
    }
  }
};

}  // namespace soft9::d3d9
