// Stands before a window's own procedure, to change what it hears of its size.
#pragma once

#include <windows.h>

#include <optional>

namespace soft9 {

// Gives the lParam that the window's procedure is to get with WM_SIZE, or nothing to keep the message from
// it.
using SizeFilter = std::optional<LPARAM>(HWND window, WPARAM kind, LPARAM size);

// All windows have the filter that was given last.
void filter_sizes(HWND window, SizeFilter& filter);

// If the program has subclassed the window meanwhile, the filter must stay, and the DLL with it.
void stop_filtering_sizes(HWND window);

}  // namespace soft9
