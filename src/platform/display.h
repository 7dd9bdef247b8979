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
std::vector<DisplayMode> real_modes();
Size largest_scaled_size();

// A rate of 0 becomes the display's own.
DisplayMode with_real_rate(DisplayMode mode);

// The mode of the list that has the size and, unless that is 0, the rate; else the desktop's rate if it can.
std::optional<DisplayMode> find_mode(const std::vector<DisplayMode>& modes, const DisplayMode& wanted);

// The pixel of `to` that a pixel of `from` shows, when the one is stretched over the other.
constexpr Point map_point(Point p, Size from, Size to) {
  const auto map = [](int at, int from_side, int to_side) {
    return static_cast<int>((2 * int64_t{at} + 1) * to_side / (2 * int64_t{std::max(from_side, 1)}));
  };
  return {map(p.x, from.width, to.width), map(p.y, from.height, to.height)};
}

}  // namespace soft9
