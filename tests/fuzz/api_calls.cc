#include "fuzz/api_calls.h"

#include <bit>
#include <cstring>

#include "model/model.h"

namespace {

constexpr DWORD kUsualFvf = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1;
constexpr UINT kUsualStride = 28;
constexpr D3DPRESENT_PARAMETERS kUsualParameters{.BackBufferWidth = 40,
                                                 .BackBufferHeight = 30,
                                                 .BackBufferFormat = D3DFMT_X8R8G8B8,
                                                 .BackBufferCount = 1,
                                                 .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                                 .Windowed = TRUE};

}  // namespace

ApiCalls::ApiCalls(bool extended, const char* profile, const char* threads) {
  soft9_set_setting("profile", profile);
  soft9_set_setting("threads", threads);
  soft9_set_setting("memory_mb", "16");
  IDirect3D9Ex* direct3d_ex = nullptr;
  if (extended) Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d_ex);
  const Com<IDirect3D9> direct3d(extended ? direct3d_ex : Direct3DCreate9(D3D_SDK_VERSION));
  D3DPRESENT_PARAMETERS p = kUsualParameters;
  p.EnableAutoDepthStencil = TRUE;
  p.AutoDepthStencilFormat = D3DFMT_D24S8;
  replace(device_, [&](auto out) {
    direct3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_MIXED_VERTEXPROCESSING, &p, out);
  });
  device_->SetFVF(kUsualFvf);
}

uint8_t ApiCalls::byte() {
  if (rest_.empty()) return 0;
  const uint8_t value = rest_[0];
  rest_ = rest_.subspan(1);
  return value;
}

DWORD ApiCalls::word() {
  DWORD value = 0;
  for (int i = 0; i < 4; ++i) value = value << 8 | byte();
  return value;
}

DWORD ApiCalls::small(DWORD limit) {
  constexpr DWORD kEdges[] = {0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, 16385};
  const uint8_t value = byte();
  if (value >= 252) return kEdges[value - 252];
  return value >= 248 ? word() : value % limit;
}

// Sizes that would be accepted stay small enough to be quick.
UINT ApiCalls::side() {
  const DWORD value = small(70);
  return value > 16384 ? value : value % 300;
}

float ApiCalls::number() {
  const uint8_t value = byte();
  if (value >= 240) return std::bit_cast<float>(word());
  if (value >= 128) return static_cast<float>(value - 150) / 32;  // about a colour or a coordinate
  return static_cast<float>(value) / 2 - 8.5F;                    // about a pixel's place
}

D3DFORMAT ApiCalls::format() {
  const auto colours = model::colour_formats();
  const uint8_t value = byte();
  if (value < 64) return D3DFMT_A8R8G8B8;
  if (value < 200) return static_cast<D3DFORMAT>(colours[value % colours.size()].id);
  if (value < 240) return static_cast<D3DFORMAT>(D3DFMT_D16_LOCKABLE + value % 16);  // mostly depth formats
  return choice<D3DFORMAT>(130);
}

const RECT* ApiCalls::rect() {
  if (byte() < 128) return nullptr;
  const auto edge = [&](DWORD limit) { return static_cast<LONG>(small(limit)); };
  RECT& kept = rects_[next_rect_++ % rects_.size()];
  kept = {edge(9), edge(9), edge(40), edge(40)};
  return &kept;
}

void ApiCalls::create() {
  IDirect3DDevice9& d = *device_;
  const UINT width = side(), height = side(), levels = small(4);
  const D3DFORMAT f = format();
  const D3DPOOL pool = byte() < 128 ? D3DPOOL_DEFAULT : choice<D3DPOOL>(4);
  const auto samples = byte() < 160 ? D3DMULTISAMPLE_NONE : choice<D3DMULTISAMPLE_TYPE>(9);
  constexpr DWORD kBufferUsages = D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY;
  constexpr DWORD kUsages[] = {0,
                               0,
                               D3DUSAGE_RENDERTARGET,
                               D3DUSAGE_DEPTHSTENCIL,
                               D3DUSAGE_DYNAMIC,
                               D3DUSAGE_AUTOGENMIPMAP,
                               D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET,
                               D3DUSAGE_AUTOGENMIPMAP | kBufferUsages};
  const DWORD usage = kUsages[byte() % std::size(kUsages)];
  const BOOL option = byte() % 2;
  Com<IDirect3DSurface9>& slot = any(surfaces_);
  switch (byte() % 11) {
    case 0:
      return replace(slot,
                     [&](auto out) { d.CreateOffscreenPlainSurface(width, height, f, pool, out, nullptr); });
    case 1:
      return replace(
          slot, [&](auto out) { d.CreateRenderTarget(width, height, f, samples, 0, option, out, nullptr); });
    case 2:
      return replace(slot, [&](auto out) {
        d.CreateDepthStencilSurface(width, height, f, samples, 0, option, out, nullptr);
      });
    case 3: return replace(slot, [&](auto out) { d.GetBackBuffer(0, levels, D3DBACKBUFFER_TYPE_MONO, out); });
    case 4: {
      Com<IDirect3DTexture9> t;
      replace(t, [&](auto out) { d.CreateTexture(width, height, levels, usage, f, pool, out, nullptr); });
      if (t) replace(slot, [&](auto out) { t->GetSurfaceLevel(option, out); });
      any(textures_) = std::move(t);
      return;
    }
    case 5: {
      Com<IDirect3DCubeTexture9> t;
      replace(t, [&](auto out) { d.CreateCubeTexture(width, levels, usage, f, pool, out, nullptr); });
      if (t) replace(slot, [&](auto out) { t->GetCubeMapSurface(choice<D3DCUBEMAP_FACES>(6), option, out); });
      any(textures_) = std::move(t);
      return;
    }
    case 6:
      return replace(vertices_, [&](auto out) {
        d.CreateVertexBuffer(width % 300 * 4, usage & kBufferUsages, 0, pool, out, nullptr);
      });
    case 7:
      return replace(indices_, [&](auto out) {
        d.CreateIndexBuffer(width % 300, 0, option ? D3DFMT_INDEX16 : D3DFMT_INDEX32, pool, out, nullptr);
      });
    case 8: {
      Com<IDirect3DVolumeTexture9> t;
      replace(t, [&](auto out) {
        d.CreateVolumeTexture(width, height, side() % 9, levels, usage, f, pool, out, nullptr);
      });
      any(textures_) = std::move(t);
      return;
    }
    case 9: return replace(any(queries_), [&](auto out) { d.CreateQuery(choice<D3DQUERYTYPE>(14), out); });
    default:
      if (!option) return replace(block_, [&](auto out) { d.EndStateBlock(out); });
      return replace(block_, [&](auto out) { d.CreateStateBlock(choice<D3DSTATEBLOCKTYPE>(4), out); });
  }
}

void ApiCalls::touch_surface() {
  IDirect3DSurface9* const s = surface();
  if (!s) return;
  D3DLOCKED_RECT locked{};
  HDC dc = nullptr;
  Com<IUnknown> container;
  const GUID key{byte() % 2U};
  switch (byte() % 8) {
    case 0:
      if (SUCCEEDED(s->GetDC(&dc)) && byte() < 200) s->ReleaseDC(dc);
      return;
    case 1:
      return replace(container,
                     [&](auto out) { s->GetContainer(IID_IUnknown, reinterpret_cast<void**>(out)); });
    case 2: s->SetPrivateData(key, &key, byte() % sizeof key, 0); return;
    case 3: s->UnlockRect(); return;
    default:
      const RECT* const area = rect();
      if (FAILED(s->LockRect(&locked, area, small(256) << 8 | (byte() & D3DLOCK_READONLY)))) return;
      D3DSURFACE_DESC desc{};
      s->GetDesc(&desc);
      // Outside DEFAULT, a lock's corner may be outside the surface.
      if (!area || (static_cast<UINT>(area->left) < desc.Width && static_cast<UINT>(area->top) < desc.Height))
        std::memset(locked.pBits, byte(), area ? 1 : locked.Pitch);
      if (byte() < 230) s->UnlockRect();
  }
}

void ApiCalls::copy() {
  IDirect3DSurface9 *const a = surface(), *const b = surface();
  const RECT *const from = rect(), *const to = byte() < 64 ? from : rect();
  const POINT at{static_cast<LONG>(small(9)), static_cast<LONG>(small(9))};
  switch (byte() % 9) {
    case 0: device_->UpdateSurface(a, from, b, &at); return;
    case 1: device_->UpdateTexture(any(textures_).get(), any(textures_).get()); return;
    case 2: device_->GetRenderTargetData(a, b); return;
    case 3: device_->GetFrontBufferData(0, a); return;
    case 4: device_->ColorFill(a, from, word()); return;
    case 5:
      device_->Clear(from ? 1 : 0, reinterpret_cast<const D3DRECT*>(from), small(8), word(), number(),
                     small(9));
      return;
    default: device_->StretchRect(a, from, b, to, choice<D3DTEXTUREFILTERTYPE>(3));
  }
}

void ApiCalls::set_state() {
  IDirect3DDevice9& d = *device_;
  const DWORD value = small(27);
  D3DMATRIX matrix{};
  const D3DVIEWPORT9 viewport{small(9), small(9), small(70), small(70), 0, 1};
  switch (byte() % 16) {
    case 0: d.SetRenderTarget(small(2), surface()); return;
    case 1: d.SetDepthStencilSurface(surface()); return;
    case 2: d.SetTexture(small(2), any(textures_).get()); return;
    case 3: d.SetViewport(&viewport); return;
    case 4: d.SetScissorRect(rect()); return;
    case 5: d.SetFVF(value % 2 ? word() : (value & 6) | D3DFVF_DIFFUSE | D3DFVF_TEX1); return;
    case 6: d.SetStreamSource(small(2), vertices_.get(), small(9), small(40)); return;
    case 7: d.SetIndices(indices_.get()); return;
    case 8:
      for (int i = 0; i < 16; ++i) matrix.m[i / 4][i % 4] = i % 5 == 0 || value % 2 ? number() : 0;
      d.SetTransform(choice<D3DTRANSFORMSTATETYPE>(18), &matrix);
      return;
    case 9:
    case 10:
      d.SetSamplerState(small(2), choice<D3DSAMPLERSTATETYPE>(12), value < 27 ? value % 6 : value);
      return;
    case 11:
    case 12: d.SetTextureStageState(small(2), choice<D3DTEXTURESTAGESTATETYPE>(33), value); return;
    default: d.SetRenderState(choice<D3DRENDERSTATETYPE>(210), value);
  }
}

void ApiCalls::draw() {
  const auto type = choice<D3DPRIMITIVETYPE>(7);
  const UINT count = byte() % 3;
  std::array<float, 42> floats{};
  for (float& f : floats) f = number();
  const std::array<WORD, 6> order{0, 1, 2, 2, 1, byte()};
  const auto fill = [&](auto& buffer, auto desc, const auto& with) {
    void* data = nullptr;
    if (!buffer || FAILED(buffer->GetDesc(&desc)) || FAILED(buffer->Lock(0, 0, &data, 0))) return;
    std::memcpy(data, &with, std::min<size_t>(desc.Size, sizeof with));
    buffer->Unlock();
  };
  fill(vertices_, D3DVERTEXBUFFER_DESC{}, floats);
  fill(indices_, D3DINDEXBUFFER_DESC{}, order);
  switch (byte() % 5) {
    case 0: device_->DrawPrimitive(type, small(4), small(4)); return;
    case 1:
      device_->DrawIndexedPrimitive(type, static_cast<INT>(small(4)), small(4), small(9), small(4), small(4));
      return;
    case 2:
      device_->DrawIndexedPrimitiveUP(type, 0, 6, count, order.data(), D3DFMT_INDEX16, floats.data(),
                                      kUsualStride);
      return;
    default: device_->DrawPrimitiveUP(type, count, floats.data(), kUsualStride);
  }
}

HRESULT ApiCalls::recover() {
  surfaces_ = {};
  textures_ = {};
  vertices_.reset();
  indices_.reset();
  block_.reset();
  chain_.reset();
  soft9_restore_device(device_.get());
  D3DPRESENT_PARAMETERS p = kUsualParameters;
  return device_->Reset(&p);
}

void ApiCalls::control_device() {
  IDirect3DDevice9& d = *device_;
  D3DPRESENT_PARAMETERS p{
      .BackBufferWidth = side(),
      .BackBufferHeight = side(),
      .BackBufferFormat = format(),
      .BackBufferCount = small(3),
      .MultiSampleType = byte() < 200 ? D3DMULTISAMPLE_NONE : choice<D3DMULTISAMPLE_TYPE>(9),
      .SwapEffect = choice<D3DSWAPEFFECT>(6),
      .Windowed = byte() < 250,
      .EnableAutoDepthStencil = byte() % 2,
      .AutoDepthStencilFormat = D3DFMT_D24S8,
      .Flags = small(4),
      .PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE};
  switch (byte() % 14) {
    case 0: recover(); return;
    case 1: d.Reset(&p); return;
    case 2: return replace(chain_, [&](auto out) { d.CreateAdditionalSwapChain(&p, out); });
    case 3:
      if (chain_) chain_->Present(rect(), nullptr, nullptr, nullptr, 0);
      return;
    case 4: d.BeginScene(); return;
    case 5: d.EndScene(); return;
    case 6:
      if (byte() < 32) d.BeginStateBlock();
      return;
    case 7:
      if (!block_) return;
      if (byte() % 2) {
        block_->Apply();
      } else {
        block_->Capture();
      }
      return;
    case 8: soft9_hold_queue(&d, byte() % 2); return;
    case 9:
      if (byte() < 32) soft9_lose_device(&d);
      return;
    default: d.Present(rect(), rect(), nullptr, nullptr);
  }
}

void ApiCalls::touch_volume() {
  IDirect3DBaseTexture9* const texture = any(textures_).get();
  if (!texture || texture->GetType() != D3DRTYPE_VOLUMETEXTURE) return;
  auto& t = *static_cast<IDirect3DVolumeTexture9*>(texture);
  const D3DBOX part{small(9), small(9), small(40), small(40), small(3), small(9)};
  const D3DBOX* const box = byte() < 128 ? nullptr : &part;
  if (byte() < 64) t.AddDirtyBox(box);
  Com<IDirect3DVolume9> level;
  replace(level, [&](auto out) { t.GetVolumeLevel(small(3), out); });
  D3DLOCKED_BOX locked{};
  if (!level || FAILED(level->LockBox(&locked, box, small(256) << 8))) return;
  std::memset(locked.pBits, byte(), box ? 1 : locked.SlicePitch);
  if (byte() < 230) level->UnlockBox();
}

// Lights are kept for good, so their indices stay few.
void ApiCalls::set_lighting() {
  const auto colour = [&] { return D3DCOLORVALUE{number(), number(), number(), number()}; };
  const auto vector = [&] { return D3DVECTOR{number(), number(), number()}; };
  const DWORD index = byte() % 10 * (UINT32_MAX / 9);
  switch (byte() % 5) {
    case 0: {
      const D3DLIGHT9 light{choice<D3DLIGHTTYPE>(5),
                            colour(),
                            colour(),
                            colour(),
                            vector(),
                            vector(),
                            number(),
                            number(),
                            number(),
                            number(),
                            number(),
                            number(),
                            number()};
      device_->SetLight(index, &light);
      return;
    }
    case 1: {
      const D3DMATERIAL9 material{colour(), colour(), colour(), colour(), number()};
      device_->SetMaterial(&material);
      return;
    }
    case 2: {
      const float plane[] = {number(), number(), number(), number()};
      device_->SetClipPlane(small(7), plane);
      return;
    }
    default: device_->LightEnable(index, byte() % 2);
  }
}

// The shader fuzzer mutates bytecode. These two only read the constants, and a second stream for instancing.
// clang-format off
constexpr DWORD kVertexCode[] = {
    D3DVS_VERSION(2, 0),
    0x0200001F, 0x80000000, 0x900F0000,                          // dcl_position v0
    0x0200001F, 0x80000005, 0x900F0001,                          // dcl_texcoord v1
    0x0200002E, 0xB0010000, 0x90000001,                          // mova a0.x, v1.x
    0x04000002, 0xC00F0000, 0x90E40000, 0xA0E42000, 0xB0000000,  // add oPos, v0, c[a0.x]
    0x01000028, 0xE0E40800,                                      // if b0
    0x01000026, 0xF0E40000,                                      // rep i0
    0x02000001, 0xE00F0000, 0x90E40001,                          // mov oT0, v1
    0x00000027, 0x0000002B, D3DVS_END()};                        // endrep, endif
constexpr DWORD kPixelCode[] = {
    D3DPS_VERSION(1, 1),
    0x00000042, 0xB00F0000,                                      // tex t0
    0x00000005, 0x800F0000, 0xB0E40000, 0xA0E40000,              // mul r0, t0, c0
    D3DPS_END()};
constexpr D3DVERTEXELEMENT9 kTwoStreams[] = {
    {0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
    {1, 4, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0},
    D3DDECL_END()};
// clang-format on

void ApiCalls::set_shader_state() {
  IDirect3DDevice9& d = *device_;
  const UINT first = byte() < 192 ? 0 : small(240), count = byte() % 3;
  const bool wanted = byte() % 2;
  std::array<float, 8> floats{};
  std::array<int, 8> ints{};
  for (float& f : floats) f = number();
  for (int& i : ints) i = static_cast<int>(small(9));
  Com<IDirect3DVertexShader9> vertex_shader;
  Com<IDirect3DPixelShader9> pixel_shader;
  Com<IDirect3DVertexDeclaration9> declaration;
  switch (byte() % 12) {
    case 0:
      if (wanted) replace(vertex_shader, [&](auto out) { d.CreateVertexShader(kVertexCode, out); });
      d.SetVertexShader(vertex_shader.get());
      return;
    case 1:
      if (wanted) replace(pixel_shader, [&](auto out) { d.CreatePixelShader(kPixelCode, out); });
      d.SetPixelShader(pixel_shader.get());
      return;
    case 2: d.SetVertexShaderConstantF(first, floats.data(), count); return;
    case 3: d.SetVertexShaderConstantI(first, ints.data(), count); return;
    case 4: d.SetVertexShaderConstantB(first, ints.data(), count); return;
    case 5: d.SetPixelShaderConstantF(first, floats.data(), count); return;
    case 6: d.SetPixelShaderConstantI(first, ints.data(), count); return;
    case 7: d.GetVertexShaderConstantF(first, floats.data(), count); return;
    case 8: d.SetSoftwareVertexProcessing(wanted); return;
    case 9:
      replace(declaration, [&](auto out) { d.CreateVertexDeclaration(kTwoStreams, out); });
      d.SetVertexDeclaration(declaration.get());
      return;
    default:  // few instances, to be quick
      d.SetStreamSourceFreq(0, wanted ? D3DSTREAMSOURCE_INDEXEDDATA | byte() % 5 : 1);
      d.SetStreamSourceFreq(small(2) + 1, wanted ? D3DSTREAMSOURCE_INSTANCEDATA | small(3) : small(3));
  }
}

void ApiCalls::use_query() {
  IDirect3DQuery9* const query = any(queries_).get();
  if (!query) return;
  uint64_t data = 0;
  if (byte() < 160) {
    query->Issue(small(4));
  } else {
    query->GetData(&data, byte() % (sizeof data + 1), small(2));
  }
}

void ApiCalls::process_vertices() {
  const DWORD fvf = byte() < 64 ? word() : kUsualFvf;
  Com<IDirect3DVertexBuffer9> output;
  replace(output,
          [&](auto out) { device_->CreateVertexBuffer(256, 0, fvf, D3DPOOL_SYSTEMMEM, out, nullptr); });
  const std::array numbers{small(4), small(4), small(9), small(2)};
  device_->ProcessVertices(numbers[0], numbers[1], numbers[2], output.get(), nullptr, numbers[3]);
}

size_t ApiCalls::run(std::span<const uint8_t> bytes) {
  constexpr void (ApiCalls::*kKinds[])() = {&ApiCalls::create,
                                            &ApiCalls::create,
                                            &ApiCalls::touch_surface,
                                            &ApiCalls::copy,
                                            &ApiCalls::copy,
                                            &ApiCalls::set_state,
                                            &ApiCalls::set_state,
                                            &ApiCalls::set_state,
                                            &ApiCalls::draw,
                                            &ApiCalls::control_device,
                                            &ApiCalls::touch_volume,
                                            &ApiCalls::set_lighting,
                                            &ApiCalls::set_shader_state,
                                            &ApiCalls::use_query,
                                            &ApiCalls::process_vertices,
                                            &ApiCalls::draw};
  size_t calls = 0;
  for (rest_ = bytes; !rest_.empty(); ++calls) (this->*kKinds[byte() % std::size(kKinds)])();
  return calls;
}
