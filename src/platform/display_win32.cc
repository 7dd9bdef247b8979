#include <windows.h>

#include "platform/display.h"

namespace soft9 {
namespace {

std::optional<DisplayMode> mode_at(DWORD index) {
  DEVMODEW mode{};
  mode.dmSize = sizeof mode;
  if (!EnumDisplaySettingsW(nullptr, index, &mode)) return std::nullopt;
  DisplayMode result{{static_cast<int>(mode.dmPelsWidth), static_cast<int>(mode.dmPelsHeight)}};
  const bool names_a_rate = mode.dmDisplayFrequency > 1;
  if (names_a_rate) result.hertz = static_cast<int>(mode.dmDisplayFrequency);
  return result;
}

HMONITOR monitor() { return MonitorFromPoint({0, 0}, MONITOR_DEFAULTTOPRIMARY); }

}  // namespace

DisplayMode real_mode() { return mode_at(ENUM_CURRENT_SETTINGS).value_or(kFixedDesktop); }

DisplayMode desktop_mode() { return mode_at(ENUM_REGISTRY_SETTINGS).value_or(real_mode()); }

std::vector<DisplayMode> real_modes() {
  std::vector<DisplayMode> modes;
  for (DWORD index = 0; const auto mode = mode_at(index); ++index) modes.push_back(*mode);
  return modes;
}

// The desktop's, even while the mode is changed. Programs take the largest mode that they are offered.
Size largest_scaled_size() {
  constexpr Size kAlwaysOffered{1280, 768};
  const Size now = real_mode().size;
  const Size desktop = desktop_mode().size;
  return {std::max({now.width, desktop.width, kAlwaysOffered.width}),
          std::max({now.height, desktop.height, kAlwaysOffered.height})};
}

MonitorHandle primary_monitor() { return MonitorHandle{reinterpret_cast<uintptr_t>(monitor())}; }

std::string display_device_name() {
  MONITORINFOEXA info{};
  info.cbSize = sizeof info;
  GetMonitorInfoA(monitor(), &info);
  return info.szDevice;
}

}  // namespace soft9
