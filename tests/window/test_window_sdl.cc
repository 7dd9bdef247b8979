#include "window/test_window.h"

// After GoogleTest, whose names Xlib's macros would break.
#include <SDL.h>
#include <SDL_syswm.h>
#include <X11/Xutil.h>

namespace {

SDL_Window* sdl(HWND handle) { return static_cast<SDL_Window*>(handle); }

SDL_SysWMinfo x11(HWND handle) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version)
  SDL_GetWindowWMInfo(sdl(handle), &info);
  XSync(info.info.x11.display, False);
  SDL_PumpEvents();
  return info;
}

}  // namespace

TestWindow::TestWindow(int x, int y, int width, int height) {
  SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11");
  SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  SDL_Init(SDL_INIT_VIDEO);
  handle_ = SDL_CreateWindow("", x, y, width, height, SDL_WINDOW_BORDERLESS | SDL_WINDOW_RESIZABLE);
  if (!handle_) throw std::runtime_error(SDL_GetError());
  SDL_FillRect(SDL_GetWindowSurface(sdl(handle_)), nullptr, 0);
  SDL_UpdateWindowSurface(sdl(handle_));
}

SIZE TestWindow::size() const {
  const SDL_SysWMinfo system = x11(handle_);
  XWindowAttributes real{};  // with no window manager, SDL may be wrong about the size
  XGetWindowAttributes(system.info.x11.display, system.info.x11.window, &real);
  return {real.width, real.height};
}

Pixels TestWindow::pixels() const {
  const SDL_SysWMinfo system = x11(handle_);
  const auto [width, height] = size();
  XImage* const image =
      XGetImage(system.info.x11.display, system.info.x11.window, 0, 0, width, height, AllPlanes, ZPixmap);
  Pixels result{width};
  for (int i = 0; i < width * height; ++i)
    result.values.push_back(0xFF000000 | XGetPixel(image, i % width, i / width));
  XDestroyImage(image);
  return result;
}

void TestWindow::resize(int width, int height) {
  SDL_SetWindowSize(sdl(handle_), width, height);
  x11(handle_);
}

void TestWindow::minimise() { SDL_MinimizeWindow(sdl(handle_)); }

void TestWindow::destroy() {
  if (std::exchange(alive_, false)) SDL_DestroyWindow(sdl(handle_));
}
