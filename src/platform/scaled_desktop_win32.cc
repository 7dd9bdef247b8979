#include "platform/scaled_desktop_win32.h"

#include <psapi.h>

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "base/process.h"
#include "platform/scaling.h"

namespace soft9 {
namespace {

struct ScaledDesktop {
  HWND window;
  DisplayMode mode;
  bool is_kept_covering;
  // The last SetCursorPos, since a mode that is larger than the monitor has more positions than that.
  Point moved_to{-1, -1}, moved_to_in_mode;

  [[nodiscard]] Scaling scaling() const {
    const RECT monitor = monitor_rect();
    return {mode.size, {monitor.right, monitor.bottom}};
  }
  [[nodiscard]] RECT bounds() const { return {0, 0, mode.size.width, mode.size.height}; }

  [[nodiscard]] POINT to_mode(POINT real) const {
    const Point at =
        Point{real.x, real.y} == moved_to ? moved_to_in_mode : scaling().to_mode({real.x, real.y});
    return {at.x, at.y};
  }
};

std::optional<ScaledDesktop> g_scaled;

// A program may keep a replacement's address for longer than the mode lasts.
std::optional<ScaledDesktop> scaled() {
  std::unique_lock lock(process_mutex(ProcessTable::Display));
  const std::optional<ScaledDesktop> desktop = g_scaled;
  lock.unlock();
  if (!desktop || desktop->is_kept_covering) return desktop;
  RECT window{};
  const RECT monitor = monitor_rect();
  return GetWindowRect(desktop->window, &window) && EqualRect(&window, &monitor) ? desktop : std::nullopt;
}

BOOL WINAPI get_cursor_pos(POINT* out) {
  if (!GetCursorPos(out)) return FALSE;
  if (const auto desktop = scaled()) *out = desktop->to_mode(*out);
  return TRUE;
}

BOOL WINAPI get_cursor_info(CURSORINFO* out) {
  if (!GetCursorInfo(out)) return FALSE;
  if (const auto desktop = scaled()) out->ptScreenPos = desktop->to_mode(out->ptScreenPos);
  return TRUE;
}

DWORD WINAPI get_message_pos() {
  const DWORD packed = GetMessagePos();
  POINT at{static_cast<SHORT>(LOWORD(packed)), static_cast<SHORT>(HIWORD(packed))};
  if (const auto desktop = scaled()) at = desktop->to_mode(at);
  return MAKELONG(at.x, at.y);
}

BOOL WINAPI set_cursor_pos(int x, int y) {
  const auto desktop = scaled();
  if (!desktop) return SetCursorPos(x, y);
  const Size mode = desktop->mode.size;
  const Point wanted{std::clamp(x, 0, mode.width - 1), std::clamp(y, 0, mode.height - 1)};
  const Point real = desktop->scaling().to_client(wanted);
  if (const std::lock_guard lock(process_mutex(ProcessTable::Display)); g_scaled) {
    g_scaled->moved_to = real;
    g_scaled->moved_to_in_mode = wanted;
  }
  return SetCursorPos(real.x, real.y);
}

// From its first and its last pixel, through map(point).
template <class Map>
RECT mapped(const RECT& rect, const Map& map) {
  const Point first = map({rect.left, rect.top}),
              last = map({std::max(rect.right, rect.left + 1) - 1, std::max(rect.bottom, rect.top + 1) - 1});
  return {first.x, first.y, last.x + 1, last.y + 1};
}

BOOL WINAPI clip_cursor(const RECT* rect) {
  const auto desktop = scaled();
  if (!desktop || !rect || rect->left > rect->right || rect->top > rect->bottom) return ClipCursor(rect);
  const RECT real = mapped(*rect, [scaling = desktop->scaling()](Point p) { return scaling.to_client(p); });
  return ClipCursor(&real);
}

BOOL WINAPI get_clip_cursor(RECT* out) {
  if (!GetClipCursor(out)) return FALSE;
  if (const auto desktop = scaled())
    *out = mapped(*out, [scaling = desktop->scaling()](Point p) { return scaling.to_mode(p); });
  return TRUE;
}

// For GetClientRect and GetWindowRect.
BOOL measure(BOOL(WINAPI* real)(HWND, RECT*), HWND window, RECT* out) {
  if (!real(window, out)) return FALSE;
  const auto desktop = scaled();
  const RECT monitor = desktop ? monitor_rect() : RECT{};
  if (desktop && (window == desktop->window || window == GetDesktopWindow()) && EqualRect(out, &monitor))
    *out = desktop->bounds();
  return TRUE;
}
BOOL WINAPI get_client_rect(HWND window, RECT* out) { return measure(GetClientRect, window, out); }
BOOL WINAPI get_window_rect(HWND window, RECT* out) { return measure(GetWindowRect, window, out); }

int WINAPI get_system_metrics(int index) {
  const int real = GetSystemMetrics(index);
  const auto desktop = scaled();
  if (!desktop) return real;
  switch (index) {
    case SM_CXSCREEN:
    case SM_CXFULLSCREEN:
    case SM_CXVIRTUALSCREEN: return real - GetSystemMetrics(SM_CXSCREEN) + desktop->mode.size.width;
    case SM_CYSCREEN:
    case SM_CYFULLSCREEN:
    case SM_CYVIRTUALSCREEN: return real - GetSystemMetrics(SM_CYSCREEN) + desktop->mode.size.height;
    default: return real;
  }
}

int WINAPI get_device_caps(HDC dc, int index) {
  const auto desktop = index == HORZRES || index == VERTRES ? scaled() : std::nullopt;
  if (!desktop || GetDeviceCaps(dc, TECHNOLOGY) != DT_RASDISPLAY) return GetDeviceCaps(dc, index);
  return index == HORZRES ? desktop->mode.size.width : desktop->mode.size.height;
}

BOOL describe_monitor(BOOL(WINAPI* real)(HMONITOR, MONITORINFO*), HMONITOR monitor, MONITORINFO* out) {
  if (!real(monitor, out)) return FALSE;
  if (const auto desktop = scaled(); desktop && out->dwFlags & MONITORINFOF_PRIMARY)
    out->rcMonitor = out->rcWork = desktop->bounds();
  return TRUE;
}
BOOL WINAPI get_monitor_info_a(HMONITOR monitor, MONITORINFO* out) {
  return describe_monitor(GetMonitorInfoA, monitor, out);
}
BOOL WINAPI get_monitor_info_w(HMONITOR monitor, MONITORINFO* out) {
  return describe_monitor(GetMonitorInfoW, monitor, out);
}

template <class Char, class Mode>
BOOL describe_mode(BOOL(WINAPI* real)(const Char*, DWORD, Mode*), const Char* device, DWORD index,
                   Mode* out) {
  if (!real(device, index, out)) return FALSE;
  const auto desktop = scaled();
  if (!desktop || index != ENUM_CURRENT_SETTINGS || out->dmPosition.x || out->dmPosition.y) return TRUE;
  out->dmPelsWidth = desktop->mode.size.width;
  out->dmPelsHeight = desktop->mode.size.height;
  out->dmDisplayFrequency = desktop->mode.hertz;
  return TRUE;
}
BOOL WINAPI enum_display_settings_a(const char* device, DWORD index, DEVMODEA* out) {
  return describe_mode(EnumDisplaySettingsA, device, index, out);
}
BOOL WINAPI enum_display_settings_w(const WCHAR* device, DWORD index, DEVMODEW* out) {
  return describe_mode(EnumDisplaySettingsW, device, index, out);
}

void redirect_program(bool to_replacements);

// A game may load its own DLLs after it has chosen the mode.
HMODULE redirected(HMODULE loaded) {
  try {
    if (loaded && scaled()) redirect_program(true);
  } catch (const std::bad_alloc&) {  // it sees the monitor
  }
  return loaded;
}
HMODULE WINAPI load_library_a(const char* name) { return redirected(LoadLibraryA(name)); }
HMODULE WINAPI load_library_w(const WCHAR* name) { return redirected(LoadLibraryW(name)); }
HMODULE WINAPI load_library_ex_a(const char* name, HANDLE file, DWORD flags) {
  return redirected(LoadLibraryExA(name, file, flags));
}
HMODULE WINAPI load_library_ex_w(const WCHAR* name, HANDLE file, DWORD flags) {
  return redirected(LoadLibraryExW(name, file, flags));
}

// Turns imports of `from` into imports of `to`.
struct Redirection {
  ULONG_PTR from, to;
};

std::vector<Redirection> redirections(bool to_replacements) {
  std::vector<Redirection> all;
  const auto add = [&](const WCHAR* library, const char* name, auto* replacement) {
    all.push_back({reinterpret_cast<ULONG_PTR>(GetProcAddress(GetModuleHandleW(library), name)),
                   reinterpret_cast<ULONG_PTR>(replacement)});
    if (!to_replacements) std::swap(all.back().from, all.back().to);
  };
  add(L"user32", "GetCursorPos", get_cursor_pos);
  add(L"user32", "GetCursorInfo", get_cursor_info);
  add(L"user32", "GetMessagePos", get_message_pos);
  add(L"user32", "SetCursorPos", set_cursor_pos);
  add(L"user32", "ClipCursor", clip_cursor);
  add(L"user32", "GetClipCursor", get_clip_cursor);
  add(L"user32", "GetClientRect", get_client_rect);
  add(L"user32", "GetWindowRect", get_window_rect);
  add(L"user32", "GetSystemMetrics", get_system_metrics);
  add(L"user32", "GetMonitorInfoA", get_monitor_info_a);
  add(L"user32", "GetMonitorInfoW", get_monitor_info_w);
  add(L"user32", "EnumDisplaySettingsA", enum_display_settings_a);
  add(L"user32", "EnumDisplaySettingsW", enum_display_settings_w);
  add(L"gdi32", "GetDeviceCaps", get_device_caps);
  add(L"kernel32", "LoadLibraryA", load_library_a);
  add(L"kernel32", "LoadLibraryW", load_library_w);
  add(L"kernel32", "LoadLibraryExA", load_library_ex_a);
  add(L"kernel32", "LoadLibraryExW", load_library_ex_w);
  return all;
}

void overwrite(ULONG_PTR& slot, ULONG_PTR value) {
  DWORD protection = 0;
  if (!VirtualProtect(&slot, sizeof slot, PAGE_EXECUTE_READWRITE, &protection))
    return;  // code may share its page
  slot = value;
  VirtualProtect(&slot, sizeof slot, protection, &protection);
}

void redirect_imports(HMODULE module, std::span<const Redirection> redirections) {
  auto* const base = reinterpret_cast<BYTE*>(module);
  const auto& headers =
      *reinterpret_cast<IMAGE_NT_HEADERS*>(base + reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
  const DWORD table = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  if (headers.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR_MAGIC || table == 0) return;
  for (auto* library = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(base + table);
       library->Name && library->FirstThunk; ++library)
    for (auto* slot = reinterpret_cast<ULONG_PTR*>(base + library->FirstThunk); *slot; ++slot)
      if (const auto found = std::ranges::find(redirections, *slot, &Redirection::from);
          found != redirections.end())
        overwrite(*slot, found->to);
}

HMODULE module_at(const void* address, DWORD flags) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, static_cast<const WCHAR*>(address),
                     &module);
  return module;
}

// Windows' own DLLs go on working with the real desktop.
bool is_of_the_system(HMODULE module) {
  std::array<WCHAR, MAX_PATH> system{}, path{};
  const UINT length = GetSystemWindowsDirectoryW(system.data(), system.size());
  GetModuleFileNameW(module, path.data(), path.size());
  return _wcsnicmp(path.data(), system.data(), length) == 0 && path.at(length) == L'\\';
}

void redirect_program(bool to_replacements) {
  constexpr size_t kMostModules = 1024;
  std::vector<HMODULE> modules(kMostModules);
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), modules.data(), kMostModules * sizeof(HMODULE), &bytes);
  modules.resize(std::min<size_t>(kMostModules, bytes / sizeof(HMODULE)));
  std::erase(modules, module_at(&g_scaled, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT));
  const std::vector<Redirection> all = redirections(to_replacements);
  for (const HMODULE listed : modules) {
    const HMODULE held = module_at(listed, 0);  // another thread may be unloading it
    if (!held) continue;
    if (!is_of_the_system(held)) redirect_imports(held, all);
    FreeLibrary(held);
  }
}

// Says whether there was one before.
bool replace_scaled(const std::optional<ScaledDesktop>& next) {
  const std::lock_guard lock(process_mutex(ProcessTable::Display));
  return std::exchange(g_scaled, next).has_value();
}

}  // namespace

RECT monitor_rect() {
  MONITORINFO info{sizeof info};
  GetMonitorInfoW(reinterpret_cast<HMONITOR>(primary_monitor()), &info);
  return info.rcMonitor;
}

// The DLL then stays loaded for good, since the program may have copied a replacement's address.
void scale_desktop(HWND window, const DisplayMode& mode, bool is_kept_covering) {
  module_at(&g_scaled, GET_MODULE_HANDLE_EX_FLAG_PIN);
  replace_scaled(ScaledDesktop{window, mode, is_kept_covering});
  redirect_program(true);
}

void stop_scaling_desktop() {
  try {
    if (replace_scaled(std::nullopt)) redirect_program(false);
  } catch (const std::bad_alloc&) {  // the replacements stay, and translate nothing
  }
}

}  // namespace soft9
