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

inline Com<IDirect3DDevice9> make_device(HWND window = nullptr, Size size = {16, 16}, DWORD flags = 0) {
  const Com<IDirect3D9> direct3d(Direct3DCreate9(D3D_SDK_VERSION));
  D3DPRESENT_PARAMETERS parameters{static_cast<UINT>(size.width), static_cast<UINT>(size.height),
                                   D3DFMT_X8R8G8B8};
  parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
  parameters.Windowed = TRUE;
  parameters.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
  return create<IDirect3DDevice9>("CreateDevice", [&](auto out) {
    return direct3d->CreateDevice(0, D3DDEVTYPE_HAL, window, D3DCREATE_HARDWARE_VERTEXPROCESSING | flags,
                                  &parameters, out);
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
  size_t rows = is_planar(desc.Format) ? desc.Height * 3 / 2 : desc.Height;
  if (desc.Format == D3DFMT_DXT1) rows /= 4;
  const bool floats = desc.Format >= D3DFMT_R16F && desc.Format <= D3DFMT_A32B32G32R32F;
  uint64_t state = 1;
  auto* const words = static_cast<uint32_t*>(locked.pBits);
  for (size_t i = 0; i < rows * locked.Pitch / 4; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    const auto word = static_cast<uint32_t>(state >> 32);
    words[i] = !floats                               ? word
               : desc.Format <= D3DFMT_A16B16G16R16F ? (word & 0x1BFF1BFF) | 0x20002000
                                                     : (word >> 7) | 0x3C000000;
  }
  surface->UnlockRect();
}

// One workload's surfaces on one device: a source and a destination for each frame.
class Ring {
 public:
  struct Frame {
    Com<IDirect3DSurface9> src, dst;
  };

  Ring(IDirect3DDevice9* device, const Workload& w, size_t count) : workload(w), device_(device) {
    const RECT from = src_rect(), to = dst_rect(0);
    for (size_t i = 0; i < count; ++i) {
      Frame& frame = frames.emplace_back();
      frame.src = create<IDirect3DSurface9>("CreateOffscreenPlainSurface", [&](auto out) {
        return device->CreateOffscreenPlainSurface(even(from.right), even(from.bottom), w.from,
                                                   D3DPOOL_DEFAULT, out, nullptr);
      });
      frame.dst = create<IDirect3DSurface9>("CreateRenderTarget", [&](auto out) {
        return device->CreateRenderTarget(to.right, to.bottom, w.to, D3DMULTISAMPLE_NONE, 0, TRUE, out,
                                          nullptr);
      });
      fill_randomly(frame.src.get());
    }
  }

  // A window that is being resized goes through more sizes than there are surfaces, or than soft9 keeps
  // plans.
  [[nodiscard]] size_t turns() const { return workload.resizing ? 40 : frames.size(); }
  [[nodiscard]] const Frame& frame(size_t turn) const { return frames[turn % frames.size()]; }

  [[nodiscard]] RECT src_rect() const { return rect(workload.src_at, workload.src); }
  [[nodiscard]] RECT dst_rect(size_t turn) const {
    const int less = workload.resizing ? 2 * static_cast<int>(turn) : 0;
    return rect(workload.dst_at, {workload.dst.width - less, workload.dst.height - less});
  }

  void start(size_t turn) const {
    const RECT from = src_rect(), to = dst_rect(turn);
    check(device_->StretchRect(frame(turn).src.get(), &from, frame(turn).dst.get(), &to, workload.filter),
          "StretchRect");
  }

  void run(size_t turn) const {
    start(turn);
    memory_of(frame(turn).dst.get());
  }

  const Workload workload;
  std::vector<Frame> frames;

 private:
  static UINT even(LONG side) { return (side + 1) / 2 * 2; }
  static RECT rect(POINT at, Size size) { return {at.x, at.y, at.x + size.width, at.y + size.height}; }

  IDirect3DDevice9* device_;
};

}  // namespace bench
