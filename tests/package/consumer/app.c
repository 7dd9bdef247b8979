/* Ordinary Direct3D 9 code, in C: stretches one red pixel over a back buffer. */
#include <windows.h>

#include <d3d9.h>
#include <stdio.h>

int main(void) {
  IDirect3D9* direct3d = Direct3DCreate9(D3D_SDK_VERSION);
  IDirect3DDevice9* device = NULL;
  IDirect3DSurface9 *source = NULL, *target = NULL;
  D3DADAPTER_IDENTIFIER9 adapter;
  D3DLOCKED_RECT locked;
  D3DPRESENT_PARAMETERS parameters;
  ZeroMemory(&parameters, sizeof parameters);
  parameters.BackBufferWidth = parameters.BackBufferHeight = 600;
  parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
  parameters.Windowed = TRUE;
  parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;

  if (FAILED(IDirect3D9_GetAdapterIdentifier(direct3d, 0, 0, &adapter)) ||
      FAILED(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, NULL, D3DCREATE_SOFTWARE_VERTEXPROCESSING,
                                     &parameters, &device)) ||
      FAILED(IDirect3DDevice9_GetBackBuffer(device, 0, 0, D3DBACKBUFFER_TYPE_MONO, &target)) ||
      FAILED(IDirect3DDevice9_CreateOffscreenPlainSurface(device, 1, 1, D3DFMT_R5G6B5, D3DPOOL_DEFAULT,
                                                          &source, NULL)) ||
      FAILED(IDirect3DDevice9_ColorFill(device, source, NULL, D3DCOLOR_XRGB(255, 0, 0))) ||
      FAILED(IDirect3DDevice9_StretchRect(device, source, NULL, target, NULL, D3DTEXF_LINEAR)) ||
      FAILED(IDirect3DSurface9_LockRect(target, &locked, NULL, D3DLOCK_READONLY)))
    return 1;
  printf("%s %06X", adapter.Driver, (unsigned)((DWORD*)locked.pBits)[600 * 600 - 1] & 0xFFFFFF);
  return 0;
}
