// What the examples share: ownership of COM objects, a device, a made-up video and a way to save a picture.
#pragma once

#include <d3d9.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>

struct Releaser {
  void operator()(IUnknown* object) const { object->Release(); }
};
template <class T>
using Com = std::unique_ptr<T, Releaser>;

inline void check(HRESULT result) {
  if (SUCCEEDED(result)) return;
  std::fprintf(stderr, "Direct3D failed with 0x%08X; SOFT9_LOG=refusals says why\n",
               static_cast<unsigned>(result));
  std::exit(1);
}

// Gives a call its output pointer, and owns the result.
template <class T, class Call>
Com<T> obtain(const Call& call) {
  T* object = nullptr;
  check(call(&object));
  return Com<T>(object);
}

inline D3DPRESENT_PARAMETERS windowed(HWND window, SIZE size) {
  return {.BackBufferWidth = static_cast<UINT>(size.cx),
          .BackBufferHeight = static_cast<UINT>(size.cy),
          .BackBufferFormat = D3DFMT_X8R8G8B8,
          .SwapEffect = D3DSWAPEFFECT_DISCARD,
          .hDeviceWindow = window,
          .Windowed = TRUE,
          .Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER};
}

// With a NULL window the device is headless.
inline Com<IDirect3DDevice9> create_device(HWND window, SIZE size) {
  const Com<IDirect3D9> direct3d(Direct3DCreate9(D3D_SDK_VERSION));
  D3DPRESENT_PARAMETERS parameters = windowed(window, size);
  return obtain<IDirect3DDevice9>([&](auto out) {
    return direct3d->CreateDevice(D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window,
                                  D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters, out);
  });
}

inline Com<IDirect3DSurface9> back_buffer(IDirect3DDevice9& device) {
  return obtain<IDirect3DSurface9>(
      [&](auto out) { return device.GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, out); });
}

// A 16:9 picture squeezed into 720x480, as on a DVD. Its sun is round only at the right aspect ratio.
inline Com<IDirect3DSurface9> create_video_surface(IDirect3DDevice9& device) {
  return obtain<IDirect3DSurface9>([&](auto out) {
    return device.CreateOffscreenPlainSurface(
        720, 480, static_cast<D3DFORMAT>(MAKEFOURCC('N', 'V', '1', '2')), D3DPOOL_DEFAULT, out, nullptr);
  });
}

inline void decode_frame(IDirect3DSurface9& video, int number) {
  D3DLOCKED_RECT locked;
  check(video.LockRect(&locked, nullptr, 0));
  auto* const planes = static_cast<uint8_t*>(locked.pBits);
  for (int y = 0; y < 480; ++y) {
    for (int x = 0; x < 720; ++x) {
      const bool hill = y > 340 + 30 * std::sin((x + 2 * number) / 90.0);
      const bool sun = !hill && std::hypot((x - 360) * 32 / 27, y - 220) < 130;
      planes[y * locked.Pitch + x] = static_cast<uint8_t>(hill ? 200 - y / 3 : sun ? 200 : 70 + y / 4);
      planes[(480 + y / 2) * locked.Pitch + x] = static_cast<uint8_t>(x % 2 ? (hill  ? 105
                                                                               : sun ? 160
                                                                                     : 100 + y / 8)
                                                                            : (hill  ? 110
                                                                               : sun ? 50
                                                                                     : 180 - y / 8));
    }
  }
  check(video.UnlockRect());
}

// From a lockable X8R8G8B8 surface, as a BMP.
inline void save(IDirect3DSurface9& surface, const char* path) {
  D3DSURFACE_DESC desc;
  D3DLOCKED_RECT locked;
  check(surface.GetDesc(&desc));
  check(surface.LockRect(&locked, nullptr, D3DLOCK_READONLY));
  const uint32_t header[] = {
      54 + 4 * desc.Width * desc.Height, 0, 54, 40, desc.Width, desc.Height, 1 | 32 << 16, 0, 0, 0, 0, 0, 0};
  std::ofstream file(path, std::ios::binary);
  file.write("BM", 2).write(reinterpret_cast<const char*>(header), sizeof header);
  for (size_t y = desc.Height; y-- > 0;)
    file.write(static_cast<const char*>(locked.pBits) + y * locked.Pitch, std::streamsize{4} * desc.Width);
  check(surface.UnlockRect());
  if (file.flush()) return;
  std::perror(path);
  std::exit(1);
}
