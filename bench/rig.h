// A device and surfaces, through nothing but the public API.
#pragma once

#include <d3d9.h>

#include <cstdint>
#include <memory>
#include <random>
#include <stdexcept>

#include "workloads.h"

namespace bench {

struct Releaser {
  void operator()(IUnknown* object) const { object->Release(); }
};
template <class T>
using Com = std::unique_ptr<T, Releaser>;

inline void check(HRESULT result, const char* what) {
  if (FAILED(result)) throw std::runtime_error(std::string(what) + " failed");
}

// Calls a function that creates an object.
template <class T, class Create>
Com<T> create(const char* what, const Create& call) {
  T* object = nullptr;
  check(call(&object), what);
  return Com<T>(object);
}

inline Com<IDirect3DDevice9> make_device(HWND window = nullptr, Size size = {16, 16}) {
  const Com<IDirect3D9> direct3d(Direct3DCreate9(D3D_SDK_VERSION));
  D3DPRESENT_PARAMETERS parameters{static_cast<UINT>(size.width), static_cast<UINT>(size.height),
                                   D3DFMT_X8R8G8B8};
  parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
  parameters.Windowed = TRUE;
  return create<IDirect3DDevice9>("CreateDevice", [&](auto out) {
    return direct3d->CreateDevice(0, D3DDEVTYPE_HAL, window, D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters,
                                  out);
  });
}

// Waits for the work on a surface. The pointer stays good under soft9, which never moves a surface.
inline D3DLOCKED_RECT memory_of(IDirect3DSurface9* surface) {
  D3DLOCKED_RECT locked{};
  check(surface->LockRect(&locked, nullptr, D3DLOCK_READONLY), "LockRect");
  surface->UnlockRect();
  return locked;
}

inline bool is_planar(D3DFORMAT format) {
  const auto letter = static_cast<char>(format);
  return format == kYv12 || (format > 255 && (letter == 'N' || letter == 'P' || letter == 'I'));
}

// Random bytes, except that floats are kept between 2^-7 and 1.
inline void fill_randomly(IDirect3DSurface9* surface) {
  D3DSURFACE_DESC desc{};
  surface->GetDesc(&desc);
  D3DLOCKED_RECT locked{};
  check(surface->LockRect(&locked, nullptr, 0), "LockRect");
  const size_t rows = is_planar(desc.Format) ? desc.Height * 3 / 2 : desc.Height;
  const bool floats = desc.Format >= D3DFMT_R16F && desc.Format <= D3DFMT_A32B32G32R32F;
  std::mt19937 random(1);
  auto* const words = static_cast<uint32_t*>(locked.pBits);
  for (size_t i = 0; i < rows * locked.Pitch / 4; ++i) {
    const auto word = static_cast<uint32_t>(random());
    words[i] = !floats                               ? word
               : desc.Format <= D3DFMT_A16B16G16R16F ? (word & 0x1BFF1BFF) | 0x20002000
                                                     : (word >> 7) | 0x3C000000;
  }
  surface->UnlockRect();
}

// One workload's surfaces on one device.
class Blit {
 public:
  Blit(IDirect3DDevice9* device, const Workload& w)
      : device_(device),
        filter_(w.filter),
        src_rect_{w.src_at.x, w.src_at.y, w.src_at.x + w.src.width, w.src_at.y + w.src.height},
        dst_rect_{w.dst_at.x, w.dst_at.y, w.dst_at.x + w.dst.width, w.dst_at.y + w.dst.height} {
    src = create<IDirect3DSurface9>("CreateOffscreenPlainSurface", [&](auto out) {
      return device->CreateOffscreenPlainSurface(even(src_rect_.right), even(src_rect_.bottom), w.from,
                                                 D3DPOOL_DEFAULT, out, nullptr);
    });
    dst = create<IDirect3DSurface9>("CreateRenderTarget", [&](auto out) {
      return device->CreateRenderTarget(dst_rect_.right, dst_rect_.bottom, w.to, D3DMULTISAMPLE_NONE, 0, TRUE,
                                        out, nullptr);
    });
    fill_randomly(src.get());
  }

  void start() const {
    check(device_->StretchRect(src.get(), &src_rect_, dst.get(), &dst_rect_, filter_), "StretchRect");
  }

  void run() const {
    start();
    memory_of(dst.get());
  }

  Com<IDirect3DSurface9> src, dst;

 private:
  static UINT even(LONG side) { return (side + 1) / 2 * 2; }

  IDirect3DDevice9* device_;
  D3DTEXTUREFILTERTYPE filter_;
  RECT src_rect_, dst_rect_;
};

}  // namespace bench
