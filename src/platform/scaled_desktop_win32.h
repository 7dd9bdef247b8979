// In a scaled mode a program must find the screen, its window and the pointer as they would be in the real
// mode. So its modules' imports of the functions that tell of those are pointed at ones that translate.
#pragma once

#include <windows.h>

#include "platform/display.h"

namespace soft9 {

// Reaches the modules that are loaded by now, other than Windows' own.
void scale_desktop(HWND window, const DisplayMode& mode);
void stop_scaling_desktop();

// In the calling thread's coordinates, which are not pixels if it is unaware of DPI.
RECT monitor_rect();

}  // namespace soft9
