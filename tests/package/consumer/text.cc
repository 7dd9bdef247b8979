// C++, the helper header, and GDI by way of <windows.h> alone.
#include <windows.h>

#include <d3d9helper.h>

int main() {
  IDirect3D9* const direct3d = Direct3DCreate9(D3D_SDK_VERSION);
  return direct3d->Release() == 0 && DeleteObject(CreateSolidBrush(RGB(1, 2, 3))) ? 0 : 1;
}
