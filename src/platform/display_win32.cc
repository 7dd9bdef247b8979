#include <windows.h>

#include <optional>
#include <tuple>

#include "platform/window.h"

namespace soft9 {
namespace {

std::optional<DisplayMode> mode_at(DWORD index) {
  DEVMODEW mode{};
  mode.dmSize = sizeof mode;
  if (!EnumDisplaySettingsW(nullptr, index, &mode)) return std::nullopt;
  DisplayMode result{{static_cast<int>(mode.dmPelsWidth), static_cast<int>(mode.dmPelsHeight)}};
  if (mode.dmDisplayFrequency > 1)
    result.hertz = static_cast<int>(mode.dmDisplayFrequency);  // else "default"
  return result;
}

HMONITOR monitor() { return MonitorFromPoint({0, 0}, MONITOR_DEFAULTTOPRIMARY); }

}  // namespace

DisplayMode desktop_mode() { return mode_at(ENUM_CURRENT_SETTINGS).value_or(DisplayMode{{1920, 1080}}); }

std::vector<DisplayMode> display_modes() {
  // Full screen is a stretched window, so the classic sizes work even on a display that lacks them.
  const DisplayMode desktop = desktop_mode();
  std::vector<DisplayMode> modes{desktop, {{640, 480}, desktop.hertz}, {{800, 600}, desktop.hertz}};
  for (DWORD index = 0; const auto mode = mode_at(index); ++index) modes.push_back(*mode);
  std::ranges::sort(modes, {},
                    [](const DisplayMode& m) { return std::tuple(m.size.width, m.size.height, m.hertz); });
  modes.erase(std::unique(modes.begin(), modes.end()), modes.end());
  return modes;
}

MonitorHandle primary_monitor() { return MonitorHandle{reinterpret_cast<uintptr_t>(monitor())}; }

std::string display_device_name() {
  MONITORINFOEXA info{};
  info.cbSize = sizeof info;
  GetMonitorInfoA(monitor(), &info);
  return info.szDevice;
}

}  // namespace soft9
