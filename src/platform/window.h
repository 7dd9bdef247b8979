// Windows and the desktop, behind one interface for Win32, SDL and no display at all.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "format/image.h"

namespace soft9 {

enum class WindowHandle : uintptr_t { None };

class Window {
 public:
  Window() = default;
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  virtual ~Window() = default;

  // 0x0 while the window is minimised, and once it is destroyed.
  [[nodiscard]] virtual Size client_size() = 0;

  // Puts X8R8G8B8 pixels at a place inside the client area.
  virtual void show(const Region& pixels, Point at) = 0;

  // Copies the desktop, from its corner, into a zeroed X8R8G8B8 image.
  virtual void capture_desktop(const Image& out) = 0;

  // Borderless over the whole display, or back to what it was. Destruction ends it too.
  virtual void set_full_screen(bool /*on*/) {}

  // The image is A8R8G8B8.
  virtual void set_cursor(const Image& /*image*/, Point /*hot_spot*/) {}
  virtual void show_cursor(bool /*visible*/) {}
  virtual void move_cursor(Point /*on_desktop*/) {}
};

// Null if there is no window system that the handle could belong to.
std::unique_ptr<Window> open_window(WindowHandle handle);

// Keeps what it is shown, as if it stood at the desktop's corner.
std::unique_ptr<Window> open_headless_window(Size size);

struct DisplayMode {
  Size size;
  int hertz = 60;
  friend bool operator==(const DisplayMode&, const DisplayMode&) = default;
};

enum class MonitorHandle : uintptr_t {};

DisplayMode desktop_mode();
std::vector<DisplayMode> display_modes();  // smallest first
MonitorHandle primary_monitor();
std::string display_device_name();

// Copies an X8R8G8B8 region to a place in an image, as far as it fits.
void copy_clipped(const Region& pixels, const Image& to, Point at);

}  // namespace soft9
