#include "fuzz/api_calls.h"

#include <bit>
#include <cstring>

#include "model/model.h"

ApiCalls::ApiCalls(bool extended, const char* profile, const char* threads) {
  soft9_set_setting("profile", profile);
  soft9_set_setting("threads", threads);
  soft9_set_setting("memory_mb", "16");
  IDirect3D9Ex* direct3d_ex = nullptr;
  if (extended) Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d_ex);
  const Com<IDirect3D9> direct3d(extended ? direct3d_ex : Direct3DCreate9(D3D_SDK_VERSION));
  D3DPRESENT_PARAMETERS p{
      40,   30,   D3DFMT_X8R8G8B8, 1, D3DMULTISAMPLE_NONE, 0, D3DSWAPEFFECT_DISCARD, nullptr,
      TRUE, TRUE, D3DFMT_D24S8};
  replace(device_, [&](auto out) {
    direct3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_MIXED_VERTEXPROCESSING, &p, out);
  });
  device_->SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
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
  return value >= 252 ? kEdges[value - 252] : value >= 248 ? word() : value % limit;
}

// Sizes that would be accepted stay small enough to be quick.
UINT ApiCalls::side() {
  const DWORD value = small(70);
  return value > 16384 ? value : value % 300;
}

float ApiCalls::number() {
  const uint8_t value = byte();
  return value >= 240   ? std::bit_cast<float>(word())
         : value >= 128 ? static_cast<float>(value - 150) / 32
                        : static_cast<float>(value) / 2 - 8.5F;
}

D3DFORMAT ApiCalls::format() {
  const auto colours = model::colour_formats();
  const uint8_t value = byte();
  if (value < 64) return D3DFMT_A8R8G8B8;
  return static_cast<D3DFORMAT>(value < 200   ? colours[value % colours.size()].id
                                : value < 240 ? 70 + value % 16
                                              : small(130));
}

const RECT* ApiCalls::rect() {
  if (byte() < 128) return nullptr;
  const auto edge = [&](DWORD limit) { return static_cast<LONG>(small(limit)); };
  return &(rects_[next_rect_++ % rects_.size()] = {edge(9), edge(9), edge(40), edge(40)});
}

void ApiCalls::create() {
  IDirect3DDevice9& d = *device_;
  const UINT width = side(), height = side(), levels = small(4);
  const D3DFORMAT f = format();
  const D3DPOOL pool = byte() < 128 ? D3DPOOL_DEFAULT : choice<D3DPOOL>(4);
  const auto samples = byte() < 160 ? D3DMULTISAMPLE_NONE : choice<D3DMULTISAMPLE_TYPE>(9);
  constexpr DWORD kUsages[] = {0, 0, 1, 2, 0x200, 0x400, 0x401, 0x608};
  const DWORD usage = kUsages[byte() % 8];
  const BOOL option = byte() % 2;
  Com<IDirect3DSurface9>& slot = any(surfaces_);
  switch (byte() % 9) {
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
        d.CreateVertexBuffer(width % 300 * 4, usage & 0x208, 0, pool, out, nullptr);
      });
    case 7:
      return replace(indices_, [&](auto out) {
        d.CreateIndexBuffer(width % 300, 0, option ? D3DFMT_INDEX16 : D3DFMT_INDEX32, pool, out, nullptr);
      });
    default:
      return replace(block_, [&](auto out) {
        option ? d.CreateStateBlock(choice<D3DSTATEBLOCKTYPE>(4), out) : d.EndStateBlock(out);
      });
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
      if (!area || !IsRectEmpty(area)) std::memset(locked.pBits, byte(), area ? 1 : locked.Pitch);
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
    case 6: d.SetStreamSource(0, vertices_.get(), small(9), small(40)); return;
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
    if (buffer && SUCCEEDED(buffer->GetDesc(&desc)) && SUCCEEDED(buffer->Lock(0, 0, &data, 0)))
      std::memcpy(data, &with, std::min<size_t>(desc.Size, sizeof with));
  };
  fill(vertices_, D3DVERTEXBUFFER_DESC{}, floats);
  fill(indices_, D3DINDEXBUFFER_DESC{}, order);
  switch (byte() % 5) {
    case 0: device_->DrawPrimitive(type, small(4), small(4)); return;
    case 1:
      device_->DrawIndexedPrimitive(type, static_cast<INT>(small(4)), small(4), small(9), small(4), small(4));
      return;
    case 2:
      device_->DrawIndexedPrimitiveUP(type, 0, 6, count, order.data(), D3DFMT_INDEX16, floats.data(), 28);
      return;
    default: device_->DrawPrimitiveUP(type, count, floats.data(), 28);
  }
}

void ApiCalls::control_device() {
  IDirect3DDevice9& d = *device_;
  D3DPRESENT_PARAMETERS p{side(),
                          side(),
                          format(),
                          small(3),
                          byte() < 200 ? D3DMULTISAMPLE_NONE : choice<D3DMULTISAMPLE_TYPE>(9),
                          0,
                          choice<D3DSWAPEFFECT>(6),
                          nullptr,
                          byte() < 250,
                          byte() % 2,
                          D3DFMT_D24S8,
                          small(4),
                          0,
                          D3DPRESENT_INTERVAL_IMMEDIATE};
  switch (byte() % 14) {
    case 0:  // as a well-behaved program recovers
      surfaces_ = {};
      textures_ = {};
      vertices_ = nullptr, indices_ = nullptr, block_ = nullptr, chain_ = nullptr;
      soft9_restore_device(&d);
      p = {40, 30, D3DFMT_X8R8G8B8, 1, D3DMULTISAMPLE_NONE, 0, D3DSWAPEFFECT_DISCARD, nullptr, TRUE};
      [[fallthrough]];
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
      if (block_) byte() % 2 ? block_->Apply() : block_->Capture();
      return;
    case 8: soft9_hold_queue(&d, byte() % 2); return;
    case 9:
      if (byte() < 32) soft9_lose_device(&d);
      return;
    default: d.Present(rect(), rect(), nullptr, nullptr);
  }
}

size_t ApiCalls::run(std::span<const uint8_t> bytes) {
  constexpr void (ApiCalls::*kKinds[])() = {
      &ApiCalls::create, &ApiCalls::create,        &ApiCalls::touch_surface, &ApiCalls::copy,
      &ApiCalls::copy,   &ApiCalls::set_state,     &ApiCalls::set_state,     &ApiCalls::set_state,
      &ApiCalls::draw,   &ApiCalls::control_device};
  size_t calls = 0;
  for (rest_ = bytes; !rest_.empty(); ++calls) (this->*kKinds[byte() % std::size(kKinds)])();
  return calls;
}
