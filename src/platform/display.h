// The primary display and its modes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"

namespace soft9 {

struct DisplayMode {
  Size size;
  int hertz = 60;
  friend bool operator==(const DisplayMode&, const DisplayMode&) = default;
};

// For where the window system has none to report.
inline constexpr DisplayMode kFixedDesktop{{1920, 1080}};

// What programs are told: the display's own modes and the customary ones, which can be had by scaling.
DisplayMode current_mode();
std::vector<DisplayMode> display_modes();  // smallest first

// For as long as a full-screen device has a mode that the display itself is not in.
void pretend_mode(std::optional<DisplayMode> mode);

enum class MonitorHandle : uintptr_t {};
MonitorHandle primary_monitor();
std::string display_device_name();

// From the window system.
DisplayMode real_mode();
DisplayMode desktop_mode();  // the user's own, whatever a program has changed it to
std::vector<DisplayMode> real_modes();
Size largest_scaled_size();

// The mode of the list that has the size and the rate. A rate of 0 means the one nearest the desktop's.
std::optional<DisplayMode> find_mode(const std::vector<DisplayMode>& modes, const DisplayMode& wanted);

}  // namespace soft9
