#pragma once

#include "platform/window.h"

namespace soft9 {

// The client area as the program is to see it, or nothing if the handle is no window. It leaves the window's
// surface alone, which another thread's Present may be writing.
std::optional<Size> measure_window(WindowHandle handle);

}  // namespace soft9
