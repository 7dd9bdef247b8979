// The functions that d3d9.dll exports. exports.txt lists them for the linker.
#include <atomic>

#include "d3d9/call.h"
#include "d3d9/direct3d.h"
#include "d3d9/objects/shader_validator.h"

using namespace soft9;
using namespace soft9::d3d9;

namespace {

std::atomic<int> g_event_depth = 0;

IDirect3D9* create_direct3d(const char* function) {
  IDirect3D9* direct3d = nullptr;
  guarded([&] { direct3d = make_direct3d(false); }, function);
  return direct3d;
}

HRESULT create_direct3d_ex(IDirect3D9Ex** out, const char* function) {
  const auto create = [&] {
    cleared(out);
    *out = make_direct3d(true);
  };
  return guarded(create, function);
}

}  // namespace

struct On12Arguments;
struct PsgpVertices;

extern "C" {

IDirect3D9* WINAPI Direct3DCreate9(UINT /*sdk_version*/) { return create_direct3d(__func__); }

HRESULT WINAPI Direct3DCreate9Ex(UINT /*sdk_version*/, IDirect3D9Ex** out) {
  return create_direct3d_ex(out, __func__);
}

// These talk to a profiler, and none is attached.
int WINAPI D3DPERF_BeginEvent(D3DCOLOR /*colour*/, const WCHAR* /*name*/) { return g_event_depth++; }
int WINAPI D3DPERF_EndEvent() { return --g_event_depth; }
DWORD WINAPI D3DPERF_GetStatus() { return 0; }
BOOL WINAPI D3DPERF_QueryRepeatFrame() { return FALSE; }
void WINAPI D3DPERF_SetMarker(D3DCOLOR /*colour*/, const WCHAR* /*name*/) {}
void WINAPI D3DPERF_SetOptions(DWORD /*options*/) {}
void WINAPI D3DPERF_SetRegion(D3DCOLOR /*colour*/, const WCHAR* /*name*/) {}

#ifdef _WIN32
// D3DX and the shader compiler look these up. They have no published signatures, so the first two leave
// the stack to their caller, whatever it passed.
void __cdecl DebugSetMute() {}
int __cdecl DebugSetLevel() { return 0; }

IUnknown* WINAPI Direct3DShaderValidatorCreate9() {
  IUnknown* validator = nullptr;
  guarded([&] { validator = make_shader_validator(); });
  return validator;
}

// Without a Direct3D 12 device to map onto, these are the plain functions.
IDirect3D9* WINAPI Direct3DCreate9On12(UINT /*sdk_version*/, const On12Arguments* /*overrides*/,
                                       UINT /*count*/) {
  return create_direct3d(__func__);
}
HRESULT WINAPI Direct3DCreate9On12Ex(UINT /*sdk_version*/, const On12Arguments* /*overrides*/, UINT /*count*/,
                                     IDirect3D9Ex** out) {
  return create_direct3d_ex(out, __func__);
}

// Windows' compatibility layer calls these by number, even before the DLL has been initialised. They choose
// among drivers and ways of presenting that soft9 does not have.
int WINAPI Direct3D9ForceHybridEnumeration(UINT /*mode*/) { return 0; }
int WINAPI Direct3D9SetMaximizedWindowedModeShim(BOOL /*remember*/, BOOL /*enable*/) { return 0; }
int WINAPI Direct3D9EnableMaximizedWindowedModeShim(BOOL /*remember*/) { return 0; }
int WINAPI Direct3D9SetSwapEffectUpgradeShim(BOOL /*enable*/) { return 0; }
int WINAPI Direct3D9Force9On12(UINT /*mode*/) { return 0; }
int WINAPI Direct3D9SetMaximizedWindowHwndOverride(BOOL /*enable*/) { return 0; }
int WINAPI Direct3D9SetVendorIDLieFor9On12(BOOL /*enable*/) { return 0; }

// Called back by a processor vendor's geometry pipeline, and soft9 loads none.
void WINAPI PSGPError(PsgpVertices* /*vertices*/, UINT /*error*/, UINT /*detail*/) {}
void WINAPI PSGPSampleTexture(PsgpVertices* /*vertices*/, UINT /*sampler*/, float (* /*coordinates*/)[4],
                              UINT /*count*/, float (* /*colours*/)[4]) {}
#endif

}  // extern "C"
