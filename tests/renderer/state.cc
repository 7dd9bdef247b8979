#include "renderer/state.h"

#include <stdexcept>

namespace renderer {
namespace {

Vec from_floats(const float* v) { return {v[0], v[1], v[2], v[3]}; }

Matrix read_matrix(IDirect3DDevice9* device, DWORD type) {
  D3DMATRIX m{};
  device->GetTransform(static_cast<D3DTRANSFORMSTATETYPE>(type), &m);
  return {from_floats(m.m[0]), from_floats(m.m[1]), from_floats(m.m[2]), from_floats(m.m[3])};
}

Real cofactor(const Matrix& m, int row, int column) {
  const auto minor_row = [&](int i) {
    const Vec& from = m[i + (i >= row)];
    return each([&](int c) { return c < 3 ? from[c + (c >= column)] : 0; });
  };
  const Vec a = minor_row(0), b = minor_row(1), c = minor_row(2);
  const Real determinant =
      dot3(a, {b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]});
  return (row + column) % 2 ? -determinant : determinant;
}

// The upper left of the whole matrix's transposed inverse. A singular one leaves normals alone.
Matrix normal_matrix(const Matrix& m) {
  const Real determinant = dot4(m[0], each([&](int c) { return cofactor(m, 0, c); }));
  Matrix result{};
  for (int row = 0; row < 3; ++row)
    for (int c = 0; c < 3; ++c)
      result[row][c] = determinant.value == 0 ? Real(row == c) : cofactor(m, row, c) / determinant;
  return result;
}

template <class Shader>
Program decoded(Shader* shader, Program program, const std::vector<float>& floats) {
  for (size_t at = 0; at < floats.size(); at += 4) program.floats.push_back(from_floats(&floats[at]));
  UINT bytes = 0;
  shader->GetFunction(nullptr, &bytes);
  std::vector<DWORD> tokens(bytes / 4);
  shader->GetFunction(tokens.data(), &bytes);
  shader->Release();
  decode(tokens, program);
  return program;
}

std::optional<Program> read_vertex_shader(IDirect3DDevice9* device) {
  IDirect3DVertexShader9* shader = nullptr;
  if (FAILED(device->GetVertexShader(&shader)) || !shader) return std::nullopt;
  Program program;
  std::vector<float> floats(size_t{256} * 4);
  device->GetVertexShaderConstantF(0, floats.data(), 256);
  for (UINT i = 0; i < 16; ++i) device->GetVertexShaderConstantI(i, program.integers[i].data(), 1);
  device->GetVertexShaderConstantB(0, program.booleans.data(), 16);
  return decoded(shader, program, floats);
}

std::optional<Program> read_pixel_shader(IDirect3DDevice9* device) {
  IDirect3DPixelShader9* shader = nullptr;
  if (FAILED(device->GetPixelShader(&shader)) || !shader) return std::nullopt;
  Program program;
  std::vector<float> floats(size_t{224} * 4);
  device->GetPixelShaderConstantF(0, floats.data(), 224);
  for (UINT i = 0; i < 16; ++i) device->GetPixelShaderConstantI(i, program.integers[i].data(), 1);
  device->GetPixelShaderConstantB(0, program.booleans.data(), 16);
  return decoded(shader, program, floats);
}

std::vector<D3DVERTEXELEMENT9> read_elements(IDirect3DDevice9* device) {
  IDirect3DVertexDeclaration9* declaration = nullptr;
  if (FAILED(device->GetVertexDeclaration(&declaration)) || !declaration)
    throw std::runtime_error("no vertex declaration");
  UINT count = MAXD3DDECLLENGTH + 1;
  std::vector<D3DVERTEXELEMENT9> elements(count);
  declaration->GetDeclaration(elements.data(), &count);
  declaration->Release();
  elements.resize(count - 1);
  return elements;
}

}  // namespace

State::State(IDirect3DDevice9* device)
    : view(read_matrix(device, D3DTS_VIEW)),
      projection(read_matrix(device, D3DTS_PROJECTION)),
      elements(read_elements(device)),
      pixel_shader(read_pixel_shader(device)) {
  if (!is_pretransformed()) vertex_shader = read_vertex_shader(device);
  device->GetDeviceCaps(&caps);
  device->GetMaterial(&material);
  device->GetViewport(&viewport);
  device->GetScissorRect(&scissor);
  for (DWORD type = D3DRS_ZENABLE; type < render.size(); ++type)
    device->GetRenderState(static_cast<D3DRENDERSTATETYPE>(type), &render[type]);

  for (DWORD i = 0; i < stages.size(); ++i) {
    for (DWORD type = D3DTSS_COLOROP; type < stages[i].states.size(); ++type)
      device->GetTextureStageState(i, static_cast<D3DTEXTURESTAGESTATETYPE>(type), &stages[i].states[type]);
    stages[i].transform = read_matrix(device, D3DTS_TEXTURE0 + i);
  }
  for (DWORD i = 0; i < samplers.size(); ++i) samplers[i] = read_sampler(device, i);
  for (DWORD i = 0; i < vertex_samplers.size(); ++i)
    vertex_samplers[i] = read_sampler(device, D3DVERTEXTEXTURESAMPLER0 + i);

  worlds.resize(render[D3DRS_INDEXEDVERTEXBLENDENABLE] ? caps.MaxVertexBlendMatrixIndex + 1 : 4);
  for (DWORD i = 0; i < worlds.size(); ++i) {
    World& world = worlds[i];
    world.to_world = read_matrix(device, D3DTS_WORLDMATRIX(i));
    for (int row = 0; row < 4; ++row) world.to_eye[row] = world.to_world[row] * view;
    world.normals_to_eye = normal_matrix(world.to_eye);
  }
  for (DWORD i = 0; i < kLightIndices; ++i) {
    BOOL enabled = FALSE;
    if (SUCCEEDED(device->GetLightEnable(i, &enabled)) && enabled)
      device->GetLight(i, &lights.emplace_back());
  }
  for (DWORD i = 0; i < caps.MaxUserClipPlanes; ++i) {
    float plane[4] = {};
    device->GetClipPlane(i, plane);
    if (render[D3DRS_CLIPPLANEENABLE] >> i & 1) clip_planes.push_back(from_floats(plane));
  }

  IDirect3DSurface9* depth = nullptr;
  has_depth_buffer = SUCCEEDED(device->GetDepthStencilSurface(&depth)) && depth;
  if (has_depth_buffer) depth->Release();
}

const D3DVERTEXELEMENT9* State::element(Semantic semantic) const {
  for (const D3DVERTEXELEMENT9& e : elements)
    if (Semantic{e.Usage, e.UsageIndex} == semantic) return &e;
  return nullptr;
}

}  // namespace renderer
