// The functions that d3d9.dll exports. exports.txt lists them for the linker.
#include <atomic>

#include "d3d9/call.h"
#include "d3d9/direct3d.h"

using namespace soft9;
using namespace soft9::d3d9;

namespace {
std::atomic<int> g_event_depth = 0;
}  // namespace

extern "C" {

IDirect3D9* WINAPI Direct3DCreate9(UINT /*sdk_version*/) {
  IDirect3D9* direct3d = nullptr;
  guarded([&] { direct3d = make_direct3d(false); });
  return direct3d;
}

HRESULT WINAPI Direct3DCreate9Ex(UINT /*sdk_version*/, IDirect3D9Ex** out) {
  return guarded([&] {
    cleared(out);
    *out = make_direct3d(true);
  });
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
  report(__func__, rule::kNoShaders);
  return nullptr;
}
#endif

}  // extern "C"
