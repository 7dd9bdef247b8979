// Outside Windows the desktop is a fixed one, so that headless runs are the same everywhere.
#include "platform/window.h"

namespace soft9 {

DisplayMode desktop_mode() { return {{1920, 1080}}; }

std::vector<DisplayMode> display_modes() {
  return {{{640, 480}},  {{720, 480}},   {{720, 576}},  {{800, 600}},  {{1024, 768}},  {{1280, 720}},
          {{1280, 800}}, {{1280, 1024}}, {{1366, 768}}, {{1600, 900}}, {{1680, 1050}}, desktop_mode()};
}

MonitorHandle primary_monitor() { return MonitorHandle{1}; }

std::string display_device_name() { return R"(\\.\DISPLAY1)"; }

}  // namespace soft9
