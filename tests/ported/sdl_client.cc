// soft9 must find SDL however the program came by it: linked statically, or loaded privately from the file
// that the argument names. With SDL's dummy driver, whose desktop is 1024x768.
#include <Windows.h>
#include <d3d9.h>
#include <dlfcn.h>

#include <cstdio>

#include "platform/sdl_abi.h"

#ifdef LINKED
#include <SDL.h>
#define ADDRESS_OF(name) (reinterpret_cast<void*>(name))
#else
#define ADDRESS_OF(name) dlsym(file, #name)
#endif

namespace {

void expect(bool condition, const char* what) {
  if (condition) return;
  std::printf("FAILED: %s\n", what);
  std::exit(1);
}

template <class Result, class... Arguments>
Result call(void* function, Arguments... arguments) {
  expect(function != nullptr, "SDL has the function");
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

}  // namespace

int main(int count, char** arguments) {
  void* const file = count > 1 ? dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL) : nullptr;
  IDirect3D9* const direct3d = Direct3DCreate9(D3D_SDK_VERSION);
  D3DDISPLAYMODE mode{};
  direct3d->GetAdapterDisplayMode(0, &mode);
  expect(mode.Width == 1920 && mode.Height == 1080, "the desktop is fixed until SDL's video starts");

  constexpr uint32_t kVideo = 0x20;
  call<void>(ADDRESS_OF(SDL_Init), kVideo);
  direct3d->GetAdapterDisplayMode(0, &mode);
  expect(mode.Width == 1024 && mode.Height == 768 && mode.RefreshRate == 60, "the desktop is SDL's");
  direct3d->EnumAdapterModes(0, D3DFMT_X8R8G8B8, direct3d->GetAdapterModeCount(0, D3DFMT_X8R8G8B8) - 1,
                             &mode);
  expect(mode.Width == 1920, "the fixed desktop's mode is still offered");

  const bool is_sdl3 = file && !dlsym(file, "SDL_GetNumDisplayModes");
  void* const create = ADDRESS_OF(SDL_CreateWindow);
  const auto create_window = [&] {
    return is_sdl3 ? call<HWND>(create, "", 40, 30, uint64_t{0}) : call<HWND>(create, "", 0, 0, 40, 30, 0U);
  };
  HWND window = create_window();
  RECT client{};
  expect(GetClientRect(window, &client) && client.right == 40 && client.bottom == 30, "GetClientRect");
  D3DPRESENT_PARAMETERS parameters{.SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
  IDirect3DDevice9* device = nullptr;
  direct3d->CreateDevice(0, D3DDEVTYPE_HAL, window, D3DCREATE_SOFTWARE_VERTEXPROCESSING, &parameters,
                         &device);
  expect(device != nullptr, "the window is accepted");
  const auto shows = [&](D3DCOLOR colour, HWND window_override = nullptr) {
    device->Clear(0, nullptr, D3DCLEAR_TARGET, colour, 0, 0);
    device->Present(nullptr, nullptr, window_override, nullptr);
    const auto* const surface = call<const void*>(ADDRESS_OF(SDL_GetWindowSurface), window);
    const void* const pixels = is_sdl3 ? static_cast<const soft9::sdl::v3::SurfaceHead*>(surface)->pixels
                                       : static_cast<const soft9::sdl::v2::SurfaceHead*>(surface)->pixels;
    return (static_cast<const DWORD*>(pixels)[40 * 30 - 1] & 0xFFFFFF) == colour;
  };
  expect(shows(0x123456), "the frame is shown");

  call<void>(ADDRESS_OF(SDL_DestroyWindow), window);
  parameters.hDeviceWindow = window = create_window();
  expect(shows(0x112233, window), "an override may have a destroyed window's address");
  expect(device->Reset(&parameters) == D3D_OK && shows(0x654321),
         "a new window may have the old one's address");
  device->Release();
  direct3d->Release();
}
