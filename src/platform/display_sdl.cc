// The display is SDL's if the program has started its video. Otherwise it is a fixed one, so that headless
// runs are the same everywhere.
#include "platform/display.h"
#include "platform/library_sdl.h"

namespace soft9 {
namespace {

constexpr DisplayMode kFixedDesktop{{1920, 1080}};

const sdl::Library* started_video() {
  const sdl::Library* const library = sdl::find_linked_library();
  return library && library->GetCurrentVideoDriver() ? library : nullptr;
}

DisplayMode to_mode(const sdl::DisplayMode& mode) {
  return {{mode.w, mode.h}, mode.refresh_rate > 0 ? mode.refresh_rate : kFixedDesktop.hertz};
}

}  // namespace

DisplayMode real_mode() {
  const sdl::Library* const video = started_video();
  sdl::DisplayMode mode{};
  return video && video->GetCurrentDisplayMode(0, &mode) == 0 ? to_mode(mode) : kFixedDesktop;
}

std::vector<DisplayMode> real_modes() {
  const sdl::Library* const video = started_video();
  std::vector<DisplayMode> modes;
  sdl::DisplayMode mode{};
  for (int index = 0; video && index < video->GetNumDisplayModes(0); ++index)
    if (video->GetDisplayMode(0, index, &mode) == 0) modes.push_back(to_mode(mode));
  return modes;
}

Size largest_scaled_size() { return kFixedDesktop.size; }

MonitorHandle primary_monitor() { return MonitorHandle{1}; }

std::string display_device_name() { return R"(\\.\DISPLAY1)"; }

}  // namespace soft9
