// Setting and reading state.
#include "d3d9/device.h"

namespace soft9::d3d9 {
namespace {

size_t checked(DWORD index, size_t count, std::string_view what) {
  require(index < count, rule::kBadArgument, what, " ", index);
  return index;
}

size_t stage_state_slot(DWORD stage, DWORD type) {
  return checked(stage, kStages, "stage") * kStageStates + checked(type, kStageStates, "stage state");
}

size_t sampler_state_slot(DWORD sampler, DWORD type) {
  return sampler_slot(sampler) * kSamplerStates + checked(type, kSamplerStates, "sampler state");
}

template <class Read>
Answer read_light(const State& state, DWORD index, const Read& read) {
  const auto found = state.lights.find(index);
  if (found == state.lights.end()) return no(rule::kBadArgument, "light ", index);
  read(found->second);
  return D3D_OK;
}

template <class Interface, class T>
void give(const Pin<T>& bound, Interface** out) {
  cleared(out);
  *out = referenced(bound.get());
}

}  // namespace

HRESULT Device::SetRenderState(D3DRENDERSTATETYPE type, DWORD value) noexcept {
  return call([&] {
    const size_t slot = checked(type, kRenderStates, "render state");
    state_.target_for(Part::Render, slot).render[slot] = value;
  });
}

HRESULT Device::GetRenderState(D3DRENDERSTATETYPE type, DWORD* out) noexcept {
  return call([&] { required(out) = state_.current().render[checked(type, kRenderStates, "render state")]; });
}

HRESULT Device::SetTextureStageState(DWORD stage, D3DTEXTURESTAGESTATETYPE type, DWORD value) noexcept {
  return call([&] {
    const size_t slot = stage_state_slot(stage, type);
    state_.target_for(Part::Stage, slot).stages[slot] = value;
  });
}

HRESULT Device::GetTextureStageState(DWORD stage, D3DTEXTURESTAGESTATETYPE type, DWORD* out) noexcept {
  return call([&] { required(out) = state_.current().stages[stage_state_slot(stage, type)]; });
}

HRESULT Device::SetSamplerState(DWORD sampler, D3DSAMPLERSTATETYPE type, DWORD value) noexcept {
  return call([&] {
    const size_t slot = sampler_state_slot(sampler, type);
    state_.target_for(Part::Sampler, slot).samplers[slot] = value;
  });
}

HRESULT Device::GetSamplerState(DWORD sampler, D3DSAMPLERSTATETYPE type, DWORD* out) noexcept {
  return call([&] { required(out) = state_.current().samplers[sampler_state_slot(sampler, type)]; });
}

HRESULT Device::SetTexture(DWORD sampler, IDirect3DBaseTexture9* texture) noexcept {
  return call([&] {
    const size_t slot = sampler_slot(sampler);
    TextureObject* const object = TextureObject::from(parent_, texture);
    require(!object || object->resource().description().pool != Pool::Scratch, rule::kBadPool, "SCRATCH");
    state_.target_for(Part::Texture, slot).textures[slot] = Pin(object);
  });
}

HRESULT Device::GetTexture(DWORD sampler, IDirect3DBaseTexture9** out) noexcept {
  return call([&] {
    cleared(out);
    if (const auto& texture = state_.current().textures[sampler_slot(sampler)])
      *out = referenced(texture.get())->as<IDirect3DBaseTexture9>();
  });
}

HRESULT Device::SetTransform(D3DTRANSFORMSTATETYPE type, const D3DMATRIX* matrix) noexcept {
  return call([&] {
    const size_t slot = transform_slot(type);
    state_.target_for(Part::Transform, slot).transforms[slot] = required(matrix);
  });
}

HRESULT Device::GetTransform(D3DTRANSFORMSTATETYPE type, D3DMATRIX* out) noexcept {
  return call([&] { required(out) = state_.current().transforms[transform_slot(type)]; });
}

// As on Windows, this is never recorded in a state block.
HRESULT Device::MultiplyTransform(D3DTRANSFORMSTATETYPE type, const D3DMATRIX* matrix) noexcept {
  return call([&] {
    D3DMATRIX& current = state_.edit().transforms[transform_slot(type)];
    current = product(required(matrix), current);
  });
}

HRESULT Device::SetViewport(const D3DVIEWPORT9* viewport) noexcept {
  return call([&] { state_.target_for(Part::Viewport).viewport = required(viewport); });
}

HRESULT Device::GetViewport(D3DVIEWPORT9* out) noexcept {
  return call([&] { required(out) = state_.current().viewport; });
}

HRESULT Device::SetScissorRect(const RECT* rect) noexcept {
  return call([&] { state_.target_for(Part::Scissor).scissor = required(rect); });
}

HRESULT Device::GetScissorRect(RECT* out) noexcept {
  return call([&] { required(out) = state_.current().scissor; });
}

HRESULT Device::SetMaterial(const D3DMATERIAL9* material) noexcept {
  return call([&] { state_.target_for(Part::Material).material = required(material); });
}

HRESULT Device::GetMaterial(D3DMATERIAL9* out) noexcept {
  return call([&] { required(out) = state_.current().material; });
}

HRESULT Device::SetLight(DWORD index, const D3DLIGHT9* light) noexcept {
  return call([&] { state_.target_for(Part::Lights).lights[index].parameters = required(light); });
}

HRESULT Device::GetLight(DWORD index, D3DLIGHT9* out) noexcept {
  return call([&] {
    return read_light(state_.current(), index,
                      [&](const State::Light& light) { required(out) = light.parameters; });
  });
}

HRESULT Device::LightEnable(DWORD index, BOOL enable) noexcept {
  return call([&] { state_.target_for(Part::Lights).lights[index].enabled = enable != FALSE; });
}

HRESULT Device::GetLightEnable(DWORD index, BOOL* out) noexcept {
  constexpr BOOL kWindowsTrue = 128;
  return call([&] {
    return read_light(state_.current(), index, [&](const State::Light& light) {
      required(out) = light.enabled ? kWindowsTrue : FALSE;
    });
  });
}

HRESULT Device::SetClipPlane(DWORD index, const float* plane) noexcept {
  return call([&] {
    const float* const from = &required(plane);
    const size_t slot = checked(index, kClipPlanes, "clip plane");
    std::copy_n(from, 4, state_.target_for(Part::ClipPlane, slot).clip_planes[slot].begin());
  });
}

HRESULT Device::GetClipPlane(DWORD index, float* out) noexcept {
  return call([&] {
    std::ranges::copy(state_.current().clip_planes[checked(index, kClipPlanes, "clip plane")],
                      &required(out));
  });
}

HRESULT Device::SetStreamSource(UINT stream, IDirect3DVertexBuffer9* buffer, UINT offset,
                                UINT stride) noexcept {
  return call([&] {
    const State::Stream source{Pin(own<VertexBuffer>(parent_, buffer)), offset, stride};
    state_.target_for(Part::Stream, checked(stream, kStreams, "stream")).streams[stream] = source;
  });
}

HRESULT Device::GetStreamSource(UINT stream, IDirect3DVertexBuffer9** out, UINT* offset,
                                UINT* stride) noexcept {
  return call([&] {
    const State::Stream& source = state_.current().streams[checked(stream, kStreams, "stream")];
    give(source.buffer, out);
    if (offset) *offset = source.offset;
    if (stride) *stride = source.stride;
  });
}

HRESULT Device::SetIndices(IDirect3DIndexBuffer9* buffer) noexcept {
  return call([&] { state_.target_for(Part::Indices).indices = Pin(own<IndexBuffer>(parent_, buffer)); });
}

HRESULT Device::GetIndices(IDirect3DIndexBuffer9** out) noexcept {
  return call([&] { give(state_.current().indices, out); });
}

HRESULT Device::SetVertexDeclaration(IDirect3DVertexDeclaration9* declaration) noexcept {
  return call([&] {
    state_.target_for(Part::Declaration).declaration = Pin(own<VertexDeclaration>(parent_, declaration));
  });
}

HRESULT Device::GetVertexDeclaration(IDirect3DVertexDeclaration9** out) noexcept {
  return call([&] { give(state_.current().declaration, out); });
}

HRESULT Device::SetFVF(DWORD fvf) noexcept {
  return call([&] {
    if (fvf == 0) return;  // Windows keeps the declaration
    Pin<VertexDeclaration>& cached = fvf_declarations_[fvf % fvf_declarations_.size()];
    if (!cached || cached->fvf() != fvf) cached = make_child<VertexDeclaration>(parent_, fvf);
    state_.target_for(Part::Declaration).declaration = cached;
  });
}

HRESULT Device::GetFVF(DWORD* out) noexcept {
  return call(
      [&] { required(out) = state_.current().declaration ? state_.current().declaration->fvf() : 0; });
}

HRESULT Device::CreateStateBlock(D3DSTATEBLOCKTYPE type, IDirect3DStateBlock9** out) noexcept {
  return call([&] {
    cleared(out);
    *out = state_.create_block(parent_, type);
  });
}

HRESULT Device::BeginStateBlock() noexcept {
  return call([&] { state_.begin_recording(parent_); });
}

HRESULT Device::EndStateBlock(IDirect3DStateBlock9** out) noexcept {
  return call([&] {
    IDirect3DStateBlock9*& block = required(out);
    block = state_.end_recording();
  });
}

HRESULT Device::SetPaletteEntries(UINT index, const PALETTEENTRY* entries) noexcept {
  return call([&] {
    const PALETTEENTRY* const from = &required(entries);
    std::copy_n(from, 256, palettes_[checked(index, 0x10000, "palette")].begin());
  });
}

HRESULT Device::GetPaletteEntries(UINT index, PALETTEENTRY* out) noexcept {
  return call([&]() -> Answer {
    if (!palettes_.contains(index)) return no(rule::kBadArgument, "palette ", index);
    std::ranges::copy(palettes_[index], &required(out));
    return D3D_OK;
  });
}

HRESULT Device::SetCurrentTexturePalette(UINT index) noexcept {
  return call([&] {
    require(palettes_.contains(index), rule::kBadArgument, "palette ", index);
    current_palette_ = index;
  });
}

HRESULT Device::GetCurrentTexturePalette(UINT* out) noexcept {
  return call([&] { required(out) = current_palette_; });
}

// Either way it is the same processor that does it.
HRESULT Device::SetSoftwareVertexProcessing(BOOL software) noexcept {
  return call([&] {
    const bool may_switch = creation_.BehaviorFlags & D3DCREATE_MIXED_VERTEXPROCESSING;
    require(may_switch || (software != FALSE) == software_vertices_, rule::kBadArgument,
            "the device is not a mixed one");
    software_vertices_ = software != FALSE;
  });
}

BOOL Device::GetSoftwareVertexProcessing() noexcept { return software_vertices_; }

}  // namespace soft9::d3d9
