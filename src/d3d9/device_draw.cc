// Drawing.
#include "d3d9/device.h"

namespace soft9::d3d9 {

HRESULT Device::DrawPrimitive(D3DPRIMITIVETYPE, UINT, UINT) noexcept { return report(__func__, rule::kUnsupported); }
HRESULT Device::DrawIndexedPrimitive(D3DPRIMITIVETYPE, INT, UINT, UINT, UINT, UINT) noexcept { return report(__func__, rule::kUnsupported); }
HRESULT Device::DrawPrimitiveUP(D3DPRIMITIVETYPE, UINT, const void*, UINT) noexcept { return report(__func__, rule::kUnsupported); }
HRESULT Device::DrawIndexedPrimitiveUP(D3DPRIMITIVETYPE, UINT, UINT, UINT, const void*, D3DFORMAT, const void*, UINT) noexcept { return report(__func__, rule::kUnsupported); }
HRESULT Device::ValidateDevice(DWORD*) noexcept { return report(__func__, rule::kUnsupported); }

}  // namespace soft9::d3d9
