#include "window/test_window.h"

// After GoogleTest, whose names Xlib's macros would break.
#include <SDL.h>
#include <SDL_syswm.h>
#include <X11/Xutil.h>

namespace {

bool g_set_aside = false;  // by the test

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
  SDL_Init(SDL_INIT_VIDEO);
  g_set_aside = false;
  handle_ = SDL_CreateWindow("", x, y, width, height, SDL_WINDOW_BORDERLESS | SDL_WINDOW_RESIZABLE);
  if (!handle_) throw std::runtime_error(SDL_GetError());
  const auto system = x11(handle_).info.x11;
  XSetWindowBackground(system.display, system.window, 0);
  XClearWindow(system.display, system.window);
  eventually([&] { return SDL_GetKeyboardFocus() == handle_; });
}

// Now and then SDL takes the window manager's answer to a change of mode for a loss of focus, and minimises
// the window. A user would click on it.
void TestWindow::handle_events() const {
  x11(handle_);
  if (g_set_aside || !(SDL_GetWindowFlags(sdl(handle_)) & SDL_WINDOW_MINIMIZED)) return;
  SDL_RestoreWindow(sdl(handle_));
  SDL_RaiseWindow(sdl(handle_));
}

SIZE TestWindow::size() const {
  const SDL_SysWMinfo system = x11(handle_);
  XWindowAttributes real{};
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
  eventually([&] { return size() == SIZE{width, height}; });
}

void TestWindow::minimise() {
  g_set_aside = true;
  SDL_MinimizeWindow(sdl(handle_));
}

void TestWindow::destroy() {
  if (std::exchange(alive_, false)) SDL_DestroyWindow(sdl(handle_));
}

POINT TestWindow::point_at(int x, int y) const {
  Display* const display = x11(handle_).info.x11.display;
  POINT told{-1, -1};
  for (const int off : {-9, 0}) {  // the first may only make it enter the window
    SDL_FlushEvent(SDL_MOUSEMOTION);
    XWarpPointer(display, 0, DefaultRootWindow(display), 0, 0, 0, 0, x + off, y);
    eventually([] { return SDL_HasEvent(SDL_MOUSEMOTION); });
    for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_MOUSEMOTION, SDL_MOUSEMOTION) > 0;)
      told = {event.motion.x, event.motion.y};
  }
  return told;
}

void TestWindow::while_in_background(const std::function<void()>& body) const {
  eventually([&] { return SDL_GetKeyboardFocus() == handle_; });
  g_set_aside = true;
  Display* const other = XOpenDisplay(nullptr);
  XMapRaised(other, XCreateSimpleWindow(other, DefaultRootWindow(other), 0, 0, 9, 9, 0, 0, 0));
  XSync(other, False);
  body();
  XCloseDisplay(other);
  g_set_aside = false;
  SDL_RestoreWindow(sdl(handle_));
  SDL_RaiseWindow(sdl(handle_));
}

SIZE TestWindow::screen_size() const {
  Display* const display = x11(handle_).info.x11.display;
  XWindowAttributes root{};
  XGetWindowAttributes(display, DefaultRootWindow(display), &root);
  return {root.width, root.height};
}
