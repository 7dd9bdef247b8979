// A plug-in that uses Direct3D from DllMain, where no new thread can start and none can end.
#include <d3d9.h>

namespace {

// Says whether all went well.
bool fill_and_release() {
  IDirect3D9* const direct3d = Direct3DCreate9(D3D_SDK_VERSION);
  D3DPRESENT_PARAMETERS p{.BackBufferWidth = 1500,
                          .BackBufferHeight = 1500,
                          .SwapEffect = D3DSWAPEFFECT_DISCARD,
                          .Windowed = TRUE};
  IDirect3DDevice9* device = nullptr;
  if (FAILED(direct3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_SOFTWARE_VERTEXPROCESSING, &p,
                                    &device)))
    return false;
  const bool shown = device->Clear(0, nullptr, D3DCLEAR_TARGET, 0, 1, 0) == D3D_OK &&
                     device->Present(nullptr, nullptr, nullptr, nullptr) == D3D_OK;
  return device->Release() == 0 && direct3d->Release() == 0 && shown;
}

}  // namespace

extern "C" BOOL WINAPI DllMain(HINSTANCE /*module*/, DWORD reason, void* /*reserved*/) {
  return (reason != DLL_PROCESS_ATTACH && reason != DLL_PROCESS_DETACH) || fill_and_release();
}
