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
inline constexpr int kVideoWidth = 720, kVideoHeight = 480;

inline Com<IDirect3DSurface9> create_video_surface(IDirect3DDevice9& device,
                                                   SIZE size = {kVideoWidth, kVideoHeight}) {
  return obtain<IDirect3DSurface9>([&](auto out) {
    return device.CreateOffscreenPlainSurface(size.cx, size.cy,
                                              static_cast<D3DFORMAT>(MAKEFOURCC('N', 'V', '1', '2')),
                                              D3DPOOL_DEFAULT, out, nullptr);
  });
}

struct Yuv {
  int y, u, v;
};

// Hills that move past the sun.
inline Yuv landscape(int x, int y, int frame) {
  if (y > 340 + 30 * std::sin((x + 2 * frame) / 90.0)) return {200 - y / 3, 110, 105};
  if (std::hypot((x - 360) * 32 / 27, y - 220) < 130) return {200, 50, 160};
  return {70 + y / 4, 180 - y / 8, 100 + y / 8};
}

// Fills the surface as a decoder would, with the Yuv that colour_at(x, y) gives for each pixel.
template <class Picture>
void fill_video(IDirect3DSurface9& video, const Picture& colour_at) {
  D3DSURFACE_DESC desc;
  D3DLOCKED_RECT locked;
  check(video.GetDesc(&desc));
  check(video.LockRect(&locked, nullptr, 0));
  auto* const planes = static_cast<uint8_t*>(locked.pBits);
  const auto width = static_cast<int>(desc.Width), height = static_cast<int>(desc.Height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Yuv colour = colour_at(x, y);
      planes[y * locked.Pitch + x] = static_cast<uint8_t>(colour.y);
      planes[(height + y / 2) * locked.Pitch + x] = static_cast<uint8_t>(x % 2 ? colour.v : colour.u);
    }
  }
  check(video.UnlockRect());
}

inline void decode_frame(IDirect3DSurface9& video, int number) {
  fill_video(video, [&](int x, int y) { return landscape(x, y, number); });
}

// From a lockable X8R8G8B8 surface, as a BMP.
inline void save(IDirect3DSurface9& surface, const char* path) {
  D3DSURFACE_DESC desc;
  D3DLOCKED_RECT locked;
  check(surface.GetDesc(&desc));
  check(surface.LockRect(&locked, nullptr, D3DLOCK_READONLY));
  constexpr uint32_t kHeaderBytes = 54, kInfoBytes = 40, kOnePlaneOf32Bits = 1 | 32 << 16;
  const uint32_t file_bytes = kHeaderBytes + 4 * desc.Width * desc.Height;
  const uint32_t header[13] = {file_bytes, 0,           kHeaderBytes,     kInfoBytes,
                               desc.Width, desc.Height, kOnePlaneOf32Bits};
  std::ofstream file(path, std::ios::binary);
  file.write("BM", 2).write(reinterpret_cast<const char*>(header), sizeof header);
  for (size_t y = desc.Height; y-- > 0;)
    file.write(static_cast<const char*>(locked.pBits) + y * locked.Pitch, std::streamsize{4} * desc.Width);
  check(surface.UnlockRect());
  if (file.flush()) return;
  std::perror(path);
  std::exit(1);
}
