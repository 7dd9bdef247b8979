// The little of SDL2 that soft9 calls, declared here so that neither building nor running needs SDL.
// A test holds these declarations against SDL's headers.
#pragma once

#include <cstdint>

namespace soft9::sdl {

struct Window;
struct Cursor;

struct Rect {
  int x, y, w, h;
};

struct DisplayMode {
  uint32_t format;
  int w, h, refresh_rate;
  void* driver_data;
};

// The leading fields only.
struct PixelFormat {
  uint32_t format;
};
struct Surface {
  uint32_t flags;
  PixelFormat* format;
  int w, h, pitch;
  void* pixels;
};
struct Event {  // as the mouse's motions and buttons have them
  uint32_t type, timestamp, window, mouse, buttons;
  int32_t x, y;
};

enum class Bool : unsigned {};
enum class HintPriority : unsigned { Default };

inline constexpr uint32_t kXrgb8888 = 0x16161804;
inline constexpr uint32_t kArgb8888 = 0x16362004;
inline constexpr uint32_t kMinimized = 0x40;
inline constexpr uint32_t kFullscreen = 0x1;
inline constexpr uint32_t kFullscreenDesktop = 0x1001;
inline constexpr uint32_t kMouseMotion = 0x400;
inline constexpr uint32_t kMouseButtonUp = 0x402;

// X(name, result, parameters)
#define SOFT9_SDL_FUNCTIONS(X)                                                        \
  X(GetCurrentVideoDriver, const char*, ())                                           \
  X(GetCurrentDisplayMode, int, (int, DisplayMode*))                                  \
  X(GetNumDisplayModes, int, (int))                                                   \
  X(GetDisplayMode, int, (int, int, DisplayMode*))                                    \
  X(SetHintWithPriority, Bool, (const char*, const char*, HintPriority))              \
  X(GetWindowID, uint32_t, (Window*))                                                 \
  X(GetWindowFromID, Window*, (uint32_t))                                             \
  X(GetWindowFlags, uint32_t, (Window*))                                              \
  X(GetWindowPosition, void, (Window*, int*, int*))                                   \
  X(GetWindowSize, void, (Window*, int*, int*))                                       \
  X(GetWindowDisplayIndex, int, (Window*))                                            \
  X(GetWindowSurface, Surface*, (Window*))                                            \
  X(UpdateWindowSurfaceRects, int, (Window*, const Rect*, int))                       \
  X(SetWindowDisplayMode, int, (Window*, const DisplayMode*))                         \
  X(SetWindowFullscreen, int, (Window*, uint32_t))                                    \
  X(AddEventWatch, void, (int (*)(void*, Event*), void*))                             \
  X(DelEventWatch, void, (int (*)(void*, Event*), void*))                             \
  X(ConvertPixels, int, (int, int, uint32_t, const void*, int, uint32_t, void*, int)) \
  X(CreateRGBSurfaceWithFormatFrom, Surface*, (void*, int, int, int, int, uint32_t))  \
  X(FreeSurface, void, (Surface*))                                                    \
  X(CreateColorCursor, Cursor*, (Surface*, int, int))                                 \
  X(FreeCursor, void, (Cursor*))                                                      \
  X(SetCursor, void, (Cursor*))                                                       \
  X(ShowCursor, int, (int))                                                           \
  X(GetGlobalMouseState, uint32_t, (int*, int*))                                      \
  X(WarpMouseGlobal, int, (int, int))                                                 \
  X(GetError, const char*, ())

}  // namespace soft9::sdl
