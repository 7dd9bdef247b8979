#include "window/test_window.h"

#include "window/either_sdl.h"

// After GoogleTest, whose names Xlib's macros would break.
#include <X11/Xutil.h>
#ifndef WITH_SDL3
#include <SDL_syswm.h>
#endif

namespace {

constexpr auto kStyle = SDL_WINDOW_BORDERLESS | SDL_WINDOW_RESIZABLE;

bool g_set_aside = false;  // by the test

struct XWindow {
  Display* display;
  Window window;
};

SDL_Window* sdl(HWND handle) { return static_cast<SDL_Window*>(handle); }

bool is_minimised(HWND handle) { return SDL_GetWindowFlags(sdl(handle)) & SDL_WINDOW_MINIMIZED; }

#ifdef WITH_SDL3
constexpr auto kMotion = SDL_EVENT_MOUSE_MOTION;

SDL_Window* create_window(int x, int y, int width, int height) {
  SDL_Window* const window = SDL_CreateWindow("", width, height, kStyle | SDL_WINDOW_HIDDEN);
  SDL_SetWindowPosition(window, x, y);
  SDL_ShowWindow(window);
  SDL_SyncWindow(window);
  return window;
}

XWindow underlying(SDL_Window* window) {
  const SDL_PropertiesID properties = SDL_GetWindowProperties(window);
  return {
      static_cast<Display*>(SDL_GetPointerProperty(properties, SDL_PROP_WINDOW_X11_DISPLAY_POINTER, nullptr)),
      static_cast<Window>(SDL_GetNumberProperty(properties, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0))};
}

// SDL 3.2 takes a minimised window for a hidden one, and will not restore it. A task bar does this.
void restore(SDL_Window* window) {
  const XWindow system = underlying(window);
  XMapRaised(system.display, system.window);
}
#else
constexpr auto kMotion = SDL_MOUSEMOTION;

SDL_Window* create_window(int x, int y, int width, int height) {
  return SDL_CreateWindow("", x, y, width, height, kStyle);
}

XWindow underlying(SDL_Window* window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version)
  SDL_GetWindowWMInfo(window, &info);
  return {info.info.x11.display, info.info.x11.window};
}

void restore(SDL_Window* window) {
  SDL_RestoreWindow(window);
  SDL_RaiseWindow(window);
}
#endif

XWindow x11(HWND handle) {
  const XWindow system = underlying(sdl(handle));
  XSync(system.display, False);
  SDL_PumpEvents();
  return system;
}

}  // namespace

TestWindow::TestWindow(int x, int y, int width, int height) {
  SDL_SetHint(SDL_MAJOR_VERSION == 2 ? "SDL_VIDEODRIVER" : "SDL_VIDEO_DRIVER", "x11");
  SDL_Init(SDL_INIT_VIDEO);
  g_set_aside = false;
  handle_ = create_window(x, y, width, height);
  if (!handle_) throw std::runtime_error(SDL_GetError());
  const XWindow system = x11(handle_);
  XSetWindowBackground(system.display, system.window, 0);
  XClearWindow(system.display, system.window);
  eventually([&] { return SDL_GetKeyboardFocus() == handle_; });
}

// Now and then SDL takes the window manager's answer to a change of mode for a loss of focus, and minimises
// the window. A user would click on it.
void TestWindow::handle_events() const {
  x11(handle_);
  if (g_set_aside || !is_minimised(handle_)) return;
  restore(sdl(handle_));
}

SIZE TestWindow::size() const {
  const XWindow system = x11(handle_);
  XWindowAttributes real{};
  XGetWindowAttributes(system.display, system.window, &real);
  return {real.width, real.height};
}

Pixels TestWindow::pixels() const {
  const XWindow system = x11(handle_);
  const auto [width, height] = size();
  XImage* const image = XGetImage(system.display, system.window, 0, 0, width, height, AllPlanes, ZPixmap);
  Pixels result{width};
  for (int i = 0; i < width * height; ++i)
    result.values.push_back(0xFF000000 | XGetPixel(image, i % width, i / width));
  XDestroyImage(image);
  return result;
}

void TestWindow::resize(int width, int height) {
  SDL_SetWindowSize(sdl(handle_), width, height);
  eventually([&] {
    SIZE known{};  // SDL3 learns of it from an event
    SDL_GetWindowSize(sdl(handle_), &known.cx, &known.cy);
    return known == SIZE{width, height} && size() == known;
  });
}

void TestWindow::minimise() {
  g_set_aside = true;
  SDL_MinimizeWindow(sdl(handle_));
}

void TestWindow::destroy() {
  if (std::exchange(alive_, false)) SDL_DestroyWindow(sdl(handle_));
}

POINT TestWindow::point_at(int x, int y) const {
  Display* const display = x11(handle_).display;
  POINT told{-1, -1};
  for (const int off : {-9, 0}) {  // the first may only make it enter the window
    SDL_FlushEvent(kMotion);
    XWarpPointer(display, 0, DefaultRootWindow(display), 0, 0, 0, 0, x + off, y);
    eventually([] { return SDL_HasEvent(kMotion); });
    for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, kMotion, kMotion) > 0;)
      told = {static_cast<LONG>(event.motion.x), static_cast<LONG>(event.motion.y)};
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
  // SDL gives the mode back first and asks to be minimised second. It takes the mode again only on seeing a
  // minimised window restored, so the window manager must not hear of both at once.
  EXPECT_TRUE(eventually([&] { return is_minimised(handle_); }));
  XCloseDisplay(other);
  g_set_aside = false;
  restore(sdl(handle_));
}

SIZE TestWindow::screen_size() const {
  Display* const display = x11(handle_).display;
  XWindowAttributes root{};
  XGetWindowAttributes(display, DefaultRootWindow(display), &root);
  return {root.width, root.height};
}
