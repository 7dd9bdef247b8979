// A program's window, behind one interface for Win32 and SDL.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include "base/memory.h"
#include "format/image.h"
#include "platform/display.h"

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

  [[nodiscard]] virtual bool minimised() const = 0;

  // Whether it is gone, so that its handle may now be that of a window which this object does not reach.
  [[nodiscard]] virtual bool stale() const { return false; }

  // The window's own X8R8G8B8 pixels, if it has any that can be written. They keep their contents.
  [[nodiscard]] virtual std::optional<Image> canvas() { return std::nullopt; }

  [[nodiscard]] virtual bool shows_from_any_thread() const { return false; }

  // Before the first overlay, and with nothing being shown.
  void make_room_for_overlay(Size size);

  // Shows some areas of the client area: of `pixels`, which are X8R8G8B8 with their corner `at` there; or
  // without them, of the canvas. An `overlay` covers the client area's corner.
  void show(const std::optional<Region>& pixels, Point at, std::span<const Rect> areas,
            const std::optional<Image>& overlay);

  // Copies the desktop, from its corner, into a zeroed X8R8G8B8 image: as it would be without the overlay.
  void capture_desktop(const Image& out);

  // The image is A8R8G8B8.
  virtual void set_cursor(const Image& image, Point hot_spot) = 0;
  virtual void show_cursor(bool visible) = 0;

  // On the desktop; or with a full-screen `mode`, in that.
  void move_cursor(Point to, std::optional<Size> mode);
  [[nodiscard]] Point cursor_in(Size mode) const;

 protected:
  virtual void put_pixels(const std::optional<Region>& pixels, Point at, std::span<const Rect> areas,
                          const std::optional<Image>& overlay) = 0;
  virtual void copy_desktop(const Image& out) = 0;
  // On the desktop.
  [[nodiscard]] virtual Rect client_rect() const = 0;
  [[nodiscard]] virtual Point cursor_position() const = 0;
  virtual void set_cursor_position(Point to) = 0;

 private:
  PixelMemory covered_memory_;
  Image covered_;  // what the overlay hides
};

// Null if there is no window system that the handle could belong to.
std::unique_ptr<Window> open_window(WindowHandle handle);

// Copies an X8R8G8B8 region to a place in an image, as far as it fits.
void copy_clipped(const Region& pixels, const Image& to, Point at);

}  // namespace soft9
