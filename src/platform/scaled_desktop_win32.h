// In a scaled mode a program must find the screen, its window and the pointer as they would be in the real
// mode. So its modules' imports of the functions that tell of those are pointed at ones that translate.
#pragma once

#include <windows.h>

#include "platform/display.h"

namespace soft9 {

// Reaches all modules but Windows' own. Unless the window `is_kept_covering` the monitor, the functions
// translate only while the program has it do so.
void scale_desktop(HWND window, const DisplayMode& mode, bool is_kept_covering);
void stop_scaling_desktop();

// In the calling thread's coordinates, which are not pixels if it is unaware of DPI.
RECT monitor_rect();

}  // namespace soft9
