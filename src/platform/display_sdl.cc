// The display is SDL's if the program has started its video. Otherwise it is a fixed one, so that headless
// runs are the same everywhere.
#include "platform/display.h"
#include "platform/library_sdl.h"

namespace soft9 {
namespace {

const sdl::Library* started_video() {
  const sdl::Library* const library = sdl::find_library();
  return library && library->GetCurrentVideoDriver() ? library : nullptr;
}

DisplayMode with_rate(DisplayMode mode) {
  if (mode.hertz <= 0) mode.hertz = kFixedDesktop.hertz;
  return mode;
}

DisplayMode mode_of(sdl::WhichMode which) {
  const sdl::Library* const video = started_video();
  return video ? with_rate(video->mode(which).value_or(kFixedDesktop)) : kFixedDesktop;
}

}  // namespace

DisplayMode real_mode() { return mode_of(sdl::WhichMode::Current); }
DisplayMode desktop_mode() { return mode_of(sdl::WhichMode::Desktop); }

std::vector<DisplayMode> real_modes() {
  const sdl::Library* const video = started_video();
  if (!video) return {};
  std::vector<DisplayMode> modes = video->modes();
  std::ranges::transform(modes, modes.begin(), with_rate);
  return modes;
}

// Even on a smaller desktop, since programs count on what the fixed one offers.
Size largest_scaled_size() { return kFixedDesktop.size; }

MonitorHandle primary_monitor() { return MonitorHandle{1}; }

std::string display_device_name() { return R"(\\.\DISPLAY1)"; }

}  // namespace soft9
