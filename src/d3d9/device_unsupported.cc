// What soft9 lacks, as its caps say. Each call fails and logs why; turning such a feature off succeeds.
#include "d3d9/device.h"

namespace soft9::d3d9 {
namespace {

template <class Interface>
void refuse_creation(Interface** out, const Rule& rule) {
  cleared(out);
  refuse(rule);
}

}  // namespace

HRESULT Device::CreateVolumeTexture(UINT, UINT, UINT, UINT, DWORD, D3DFORMAT, D3DPOOL,
                                    IDirect3DVolumeTexture9** out, HANDLE*) noexcept {
  return call([&] { refuse_creation(out, rule::kNoVolumes); });
}

HRESULT Device::CreateVertexShader(const DWORD*, IDirect3DVertexShader9** out) noexcept {
  return call([&] { refuse_creation(out, rule::kNoShaders); });
}
HRESULT Device::SetVertexShader(IDirect3DVertexShader9* shader) noexcept {
  return shader ? report(__func__, rule::kNoShaders) : D3D_OK;
}
HRESULT Device::GetVertexShader(IDirect3DVertexShader9** out) noexcept {
  return call([&] { cleared(out); });
}
HRESULT Device::SetVertexShaderConstantF(UINT, const float*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::GetVertexShaderConstantF(UINT, float*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::SetVertexShaderConstantI(UINT, const int*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::GetVertexShaderConstantI(UINT, int*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::SetVertexShaderConstantB(UINT, const BOOL*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::GetVertexShaderConstantB(UINT, BOOL*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}

HRESULT Device::CreatePixelShader(const DWORD*, IDirect3DPixelShader9** out) noexcept {
  return call([&] { refuse_creation(out, rule::kNoShaders); });
}
HRESULT Device::SetPixelShader(IDirect3DPixelShader9* shader) noexcept {
  return shader ? report(__func__, rule::kNoShaders) : D3D_OK;
}
HRESULT Device::GetPixelShader(IDirect3DPixelShader9** out) noexcept {
  return call([&] { cleared(out); });
}
HRESULT Device::SetPixelShaderConstantF(UINT, const float*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::GetPixelShaderConstantF(UINT, float*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::SetPixelShaderConstantI(UINT, const int*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::GetPixelShaderConstantI(UINT, int*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::SetPixelShaderConstantB(UINT, const BOOL*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}
HRESULT Device::GetPixelShaderConstantB(UINT, BOOL*, UINT) noexcept {
  return report(__func__, rule::kNoShaders);
}

HRESULT Device::SetStreamSourceFreq(UINT stream, UINT frequency) noexcept {
  return stream < kStreams && frequency == 1
             ? D3D_OK
             : report(__func__, rule::kNoShaders, Text() << "instancing needs one");
}
HRESULT Device::GetStreamSourceFreq(UINT /*stream*/, UINT* out) noexcept {
  return call([&] { required(out) = 1; });
}

HRESULT Device::SetNPatchMode(float segments) noexcept {
  return segments > 1 ? report(__func__, rule::kUnsupported) : D3D_OK;
}
float Device::GetNPatchMode() noexcept { return 0; }

HRESULT Device::DrawRectPatch(UINT, const float*, const D3DRECTPATCH_INFO*) noexcept {
  return report(__func__, rule::kUnsupported);
}
HRESULT Device::DrawTriPatch(UINT, const float*, const D3DTRIPATCH_INFO*) noexcept {
  return report(__func__, rule::kUnsupported);
}
HRESULT Device::DeletePatch(UINT) noexcept { return report(__func__, rule::kUnsupported); }
HRESULT Device::ProcessVertices(UINT, UINT, UINT, IDirect3DVertexBuffer9*, IDirect3DVertexDeclaration9*,
                                DWORD) noexcept {
  return report(__func__, rule::kUnsupported);
}
HRESULT Device::SetClipStatus(const D3DCLIPSTATUS9*) noexcept { return report(__func__, rule::kUnsupported); }
HRESULT Device::GetClipStatus(D3DCLIPSTATUS9*) noexcept { return report(__func__, rule::kUnsupported); }
HRESULT Device::SetConvolutionMonoKernel(UINT, UINT, float*, float*) noexcept {
  return report(__func__, rule::kUnsupported);
}
HRESULT Device::ComposeRects(IDirect3DSurface9*, IDirect3DSurface9*, IDirect3DVertexBuffer9*, UINT,
                             IDirect3DVertexBuffer9*, D3DCOMPOSERECTSOP, INT, INT) noexcept {
  return report(__func__, rule::kUnsupported);
}

}  // namespace soft9::d3d9
