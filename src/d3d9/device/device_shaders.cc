// Shaders and their constants.
#include "d3d9/device/device.h"

namespace soft9::d3d9 {
namespace {

using shader::Kind;
using VertexShader = ShaderShell<IDirect3DVertexShader9>;
using PixelShader = ShaderShell<IDirect3DPixelShader9>;

template <class Interface>
void give_shader(const ShaderState& stage, Interface** out) {
  cleared(out);
  if (stage.object) *out = referenced(stage.object.get())->as<Interface>();
}

}  // namespace

bool Device::may_process_in_software() const {
  return creation_.BehaviorFlags & (D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_MIXED_VERTEXPROCESSING);
}

int Device::shader_model(Kind kind) const {
  return kind == Kind::Vertex && may_process_in_software() ? 3 : shader_model_;
}

void Device::check_constants(Kind kind, ConstantType type, UINT first, UINT count, const void* values) const {
  require(shader_model(kind) > 0, reason::kAboveShaderModel);
  const bool software = kind == Kind::Vertex && may_process_in_software();
  uint64_t limit = software ? shader::kSoftwareFlowConstants : shader::kFlowConstants;
  if (type == ConstantType::Float && kind == Kind::Pixel) limit = shader::kPixelConstants;
  if (type == ConstantType::Float && kind == Kind::Vertex)
    limit = software ? shader::kSoftwareVertexConstants : shader::kHardwareVertexConstants;
  require(uint64_t{first} + count <= limit, reason::kBadArgument, count, " constants from ", first, ", of ",
          limit);
  require(values || count == 0, reason::kNullArgument);
}

template <ConstantType kType>
HRESULT Device::set_constants(Kind kind, UINT first, const void* values, UINT count,
                              const char* method) noexcept {
  return call(
      [&] {
        check_constants(kind, kType, first, count, values);
        state_.set_constants<kType>(kind, first, count, values);
      },
      method);
}

template <ConstantType kType>
HRESULT Device::get_constants(Kind kind, UINT first, void* values, UINT count, const char* method) noexcept {
  return call(
      [&] {
        check_constants(kind, kType, first, count, values);
        for (UINT i = 0; i < count; ++i) {
          const auto value = constants_of<kType>(state_.current().stage_of(kind)).value_at(first + i);
          std::memcpy(static_cast<uint8_t*>(values) + i * sizeof value, &value, sizeof value);
        }
      },
      method);
}

HRESULT Device::CreateVertexShader(const DWORD* tokens, IDirect3DVertexShader9** out) noexcept {
  return call([&] {
    IDirect3DVertexShader9*& made = required(out);  // unlike the other Create calls, it is not cleared
    made = referenced(new VertexShader(parent_, tokens, Kind::Vertex, shader_model(Kind::Vertex),
                                       may_process_in_software()));
  });
}

HRESULT Device::CreatePixelShader(const DWORD* tokens, IDirect3DPixelShader9** out) noexcept {
  return call([&] {
    cleared(out);
    *out = referenced(new PixelShader(parent_, tokens, Kind::Pixel, shader_model(Kind::Pixel), false));
  });
}

HRESULT Device::SetVertexShader(IDirect3DVertexShader9* object) noexcept {
  return call([&] {
    state_.set(
        Part::VertexShader, 0, Pin<ShaderObject>(own<VertexShader>(parent_, object)),
        [](State & s) -> auto& { return s.vertex.object; });
    has_refused_shader_ = false;
  });
}

HRESULT Device::SetPixelShader(IDirect3DPixelShader9* object) noexcept {
  return call([&] {
    state_.set(
        Part::PixelShader, 0, Pin<ShaderObject>(own<PixelShader>(parent_, object)),
        [](State & s) -> auto& { return s.pixel.object; });
  });
}

HRESULT Device::GetVertexShader(IDirect3DVertexShader9** out) noexcept {
  return call([&] { give_shader(state_.current().vertex, out); });
}

HRESULT Device::GetPixelShader(IDirect3DPixelShader9** out) noexcept {
  return call([&] { give_shader(state_.current().pixel, out); });
}

HRESULT Device::SetVertexShaderConstantF(UINT first, const float* values, UINT count) noexcept {
  return set_constants<ConstantType::Float>(Kind::Vertex, first, values, count);
}

HRESULT Device::GetVertexShaderConstantF(UINT first, float* values, UINT count) noexcept {
  return get_constants<ConstantType::Float>(Kind::Vertex, first, values, count);
}

HRESULT Device::SetVertexShaderConstantI(UINT first, const int* values, UINT count) noexcept {
  return set_constants<ConstantType::Int>(Kind::Vertex, first, values, count);
}

HRESULT Device::GetVertexShaderConstantI(UINT first, int* values, UINT count) noexcept {
  return get_constants<ConstantType::Int>(Kind::Vertex, first, values, count);
}

HRESULT Device::SetVertexShaderConstantB(UINT first, const BOOL* values, UINT count) noexcept {
  return set_constants<ConstantType::Bool>(Kind::Vertex, first, values, count);
}

HRESULT Device::GetVertexShaderConstantB(UINT first, BOOL* values, UINT count) noexcept {
  return get_constants<ConstantType::Bool>(Kind::Vertex, first, values, count);
}

HRESULT Device::SetPixelShaderConstantF(UINT first, const float* values, UINT count) noexcept {
  return set_constants<ConstantType::Float>(Kind::Pixel, first, values, count);
}

HRESULT Device::GetPixelShaderConstantF(UINT first, float* values, UINT count) noexcept {
  return get_constants<ConstantType::Float>(Kind::Pixel, first, values, count);
}

HRESULT Device::SetPixelShaderConstantI(UINT first, const int* values, UINT count) noexcept {
  return set_constants<ConstantType::Int>(Kind::Pixel, first, values, count);
}

HRESULT Device::GetPixelShaderConstantI(UINT first, int* values, UINT count) noexcept {
  return get_constants<ConstantType::Int>(Kind::Pixel, first, values, count);
}

HRESULT Device::SetPixelShaderConstantB(UINT first, const BOOL* values, UINT count) noexcept {
  return set_constants<ConstantType::Bool>(Kind::Pixel, first, values, count);
}

HRESULT Device::GetPixelShaderConstantB(UINT first, BOOL* values, UINT count) noexcept {
  return get_constants<ConstantType::Bool>(Kind::Pixel, first, values, count);
}

// Either way it is the same processor that does it, but the limits differ.
HRESULT Device::SetSoftwareVertexProcessing(BOOL software) noexcept {
  return call([&] {
    const bool may_switch = creation_.BehaviorFlags & D3DCREATE_MIXED_VERTEXPROCESSING;
    require(may_switch || (software != FALSE) == software_vertices_, reason::kBadArgument,
            "the device is not a mixed one");
    software_vertices_ = software != FALSE;
    has_refused_shader_ = false;
  });
}

BOOL Device::GetSoftwareVertexProcessing() noexcept { return software_vertices_; }

}  // namespace soft9::d3d9
