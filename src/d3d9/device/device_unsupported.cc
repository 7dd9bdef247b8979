// What soft9 lacks, as its caps say.
#include "d3d9/device/device.h"

namespace soft9::d3d9 {

HRESULT Device::SetNPatchMode(float segments) noexcept {
  return call([&] { require(!(segments > 1), reason::kUnsupported); });
}
float Device::GetNPatchMode() noexcept { return 0; }

HRESULT Device::DrawRectPatch(UINT, const float*, const D3DRECTPATCH_INFO*) noexcept {
  return report(__func__, reason::kUnsupported);
}
HRESULT Device::DrawTriPatch(UINT, const float*, const D3DTRIPATCH_INFO*) noexcept {
  return report(__func__, reason::kUnsupported);
}
HRESULT Device::DeletePatch(UINT) noexcept { return report(__func__, reason::kUnsupported); }
HRESULT Device::SetConvolutionMonoKernel(UINT, UINT, float*, float*) noexcept {
  return report(__func__, reason::kUnsupported);
}
HRESULT Device::ComposeRects(IDirect3DSurface9*, IDirect3DSurface9*, IDirect3DVertexBuffer9*, UINT,
                             IDirect3DVertexBuffer9*, D3DCOMPOSERECTSOP, INT, INT) noexcept {
  return report(__func__, reason::kUnsupported);
}

}  // namespace soft9::d3d9
