// The clock, window and module functions of <soft9/win32_support.h>.
#include <soft9/win32_support.h>

#include <string_view>
#include <thread>

#include "base/thread.h"
#include "d3d9/call.h"
#include "d3d9/translate.h"
#include "platform/window_sdl.h"

namespace soft9::d3d9 {
namespace {

HMODULE own_module() {
  static int place;
  return reinterpret_cast<HMODULE>(&place);
}

// Windows ignores case, and adds the extension.
template <class Char>
HMODULE module_named(const Char* path) {
  if (!path) return nullptr;
  std::basic_string_view<Char> name = path;
  constexpr Char kSeparators[] = {'/', '\\', 0};
  name.remove_prefix(name.find_last_of(kSeparators) + 1);
  const auto same = [](Char given, char lower) {
    return (given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) == lower;
  };
  for (const std::string_view own : {"d3d9", "d3d9.dll"})
    if (std::ranges::equal(name, own, same)) return own_module();
  return nullptr;
}

}  // namespace
}  // namespace soft9::d3d9

int64_t soft9_nanoseconds() { return soft9::performance_counter_at(soft9::Clock::now()); }

void soft9_sleep(DWORD milliseconds) {
  if (milliseconds == 0) std::this_thread::yield();
  constexpr DWORD kForever = 0xFFFFFFFF;
  for (;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    if (milliseconds != kForever) return;
  }
}

HRESULT soft9_get_client_size(HWND window, SIZE* size) {
  using namespace soft9;
  return d3d9::guarded([&]() -> d3d9::Answer {
    const std::optional<Size> measured =
        window ? measure_window(d3d9::to_handle(window)) : current_mode().size;
    if (!measured) return d3d9::no(reason::kNoWindowSystem);
    required(size) = {measured->width, measured->height};
    return D3D_OK;
  });
}

HMODULE soft9_find_module(LPCSTR path) { return soft9::d3d9::module_named(path); }
HMODULE soft9_find_module_wide(LPCWSTR path) { return soft9::d3d9::module_named(path); }

// Not by dlsym, which would find nothing in a static link.
void (*soft9_find_function(HMODULE library, LPCSTR name))() {
  const bool is_ordinal = reinterpret_cast<uintptr_t>(name) <= 0xFFFF;
  if (library != soft9::d3d9::own_module() || is_ordinal) return nullptr;
#define SOFT9_OFFER(function) \
  if (std::string_view(name) == #function) return reinterpret_cast<void (*)()>(function)
  SOFT9_OFFER(Direct3DCreate9);
  SOFT9_OFFER(Direct3DCreate9Ex);
  SOFT9_OFFER(D3DPERF_BeginEvent);
  SOFT9_OFFER(D3DPERF_EndEvent);
  SOFT9_OFFER(D3DPERF_GetStatus);
  SOFT9_OFFER(D3DPERF_QueryRepeatFrame);
  SOFT9_OFFER(D3DPERF_SetMarker);
  SOFT9_OFFER(D3DPERF_SetOptions);
  SOFT9_OFFER(D3DPERF_SetRegion);
#undef SOFT9_OFFER
  return nullptr;
}
