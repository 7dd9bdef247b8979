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

inline constexpr uint32_t kXrgb8888 = 0x16161804;
inline constexpr uint32_t kArgb8888 = 0x16362004;
inline constexpr uint32_t kMinimized = 0x40;
inline constexpr uint32_t kFullscreenDesktop = 0x1001;

// X(name, result, parameters)
#define SOFT9_SDL_FUNCTIONS(X)                                                        \
  X(GetWindowID, uint32_t, (Window*))                                                 \
  X(GetWindowFromID, Window*, (uint32_t))                                             \
  X(GetWindowFlags, uint32_t, (Window*))                                              \
  X(GetWindowPosition, void, (Window*, int*, int*))                                   \
  X(GetWindowSurface, Surface*, (Window*))                                            \
  X(UpdateWindowSurfaceRects, int, (Window*, const Rect*, int))                       \
  X(SetWindowFullscreen, int, (Window*, uint32_t))                                    \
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
