// The little of SDL that soft9 calls, declared here so that neither building nor running needs SDL.
// A test holds these declarations against each version's headers.
#pragma once

#include <cstdint>

// The lists are of X(name, result, parameters). A result of void may stand for one that is not looked at.
namespace soft9::sdl {

struct Window;
struct Cursor;
struct Surface;  // which begins with its version's SurfaceHead

struct Rect {
  int x, y, w, h;
};

enum class HintPriority : unsigned { Default };
enum class PixelFormat : uint32_t { Xrgb8888 = 0x16161804, Argb8888 = 0x16362004 };
constexpr uint32_t bytes_per_pixel(PixelFormat format) { return static_cast<uint32_t>(format) & 0xFF; }

inline constexpr uint32_t kFullscreen = 0x1;
inline constexpr uint32_t kMinimized = 0x40;
inline constexpr uint32_t kMouseMotion = 0x400;
inline constexpr uint32_t kMouseButtonUp = 0x402;

#define SOFT9_SDL_FUNCTIONS(X)                                                               \
  X(GetCurrentVideoDriver, const char*, ())                                                  \
  X(SetHintWithPriority, void, (const char*, const char*, HintPriority))                     \
  X(GetWindowID, uint32_t, (Window*))                                                        \
  X(GetWindowFromID, Window*, (uint32_t))                                                    \
  X(GetWindowPosition, void, (Window*, int*, int*))                                          \
  X(GetWindowSize, void, (Window*, int*, int*))                                              \
  X(GetWindowSurface, Surface*, (Window*))                                                   \
  X(UpdateWindowSurfaceRects, void, (Window*, const Rect*, int))                             \
  X(ConvertPixels, void, (int, int, PixelFormat, const void*, int, PixelFormat, void*, int)) \
  X(CreateColorCursor, Cursor*, (Surface*, int, int))                                        \
  X(SetCursor, void, (Cursor*))                                                              \
  X(GetError, const char*, ())

// Before SDL 2.26 there is none, and a window's surface has the size of GetWindowSize.
#define SOFT9_SDL_OPTIONAL_FUNCTIONS(X) X(GetWindowSizeInPixels, void, (Window*, int*, int*))

namespace v2 {

struct Version {
  uint8_t major, minor, patch;
};

struct Mode {
  uint32_t format;
  int w, h, refresh_rate;
  void* driver_data;
};

struct SurfaceHead {
  uint32_t flags;
  const PixelFormat* format;
  int w, h, pitch;
  void* pixels;
};

struct Event {  // the leading fields, as the mouse's motions and buttons have them
  uint32_t type, timestamp, window, mouse, buttons;
  int32_t x, y;
};

inline constexpr uint32_t kFullscreenDesktop = 0x1001;

#define SOFT9_SDL2_FUNCTIONS(X)                                                         \
  X(GetVersion, void, (Version*))                                                       \
  X(GetCurrentDisplayMode, int, (int, Mode*))                                           \
  X(GetDesktopDisplayMode, int, (int, Mode*))                                           \
  X(GetNumDisplayModes, int, (int))                                                     \
  X(GetDisplayMode, int, (int, int, Mode*))                                             \
  X(GetWindowFlags, uint32_t, (Window*))                                                \
  X(GetWindowDisplayIndex, int, (Window*))                                              \
  X(SetWindowDisplayMode, int, (Window*, const Mode*))                                  \
  X(SetWindowFullscreen, int, (Window*, uint32_t))                                      \
  X(AddEventWatch, void, (int (*)(void*, Event*), void*))                               \
  X(DelEventWatch, void, (int (*)(void*, Event*), void*))                               \
  X(CreateRGBSurfaceWithFormatFrom, Surface*, (void*, int, int, int, int, PixelFormat)) \
  X(FreeSurface, void, (Surface*))                                                      \
  X(FreeCursor, void, (Cursor*))                                                        \
  X(ShowCursor, void, (int))                                                            \
  X(GetGlobalMouseState, void, (int*, int*))                                            \
  X(WarpMouseGlobal, void, (int, int))

}  // namespace v2

namespace v3 {

struct Mode {  // SDL owns them all, so the leading fields will do
  uint32_t display, format;
  int w, h;
  float pixel_density, refresh_rate;
};

struct SurfaceHead {
  uint32_t flags;
  PixelFormat format;
  int w, h, pitch;
  void* pixels;
};

struct Event {
  uint32_t type, reserved;
  uint64_t timestamp;
  uint32_t window, mouse, buttons;
  float x, y;
};

#define SOFT9_SDL3_FUNCTIONS(X)                                       \
  X(free, void, (void*))                                              \
  X(GetPrimaryDisplay, uint32_t, ())                                  \
  X(GetCurrentDisplayMode, const Mode*, (uint32_t))                   \
  X(GetDesktopDisplayMode, const Mode*, (uint32_t))                   \
  X(GetFullscreenDisplayModes, Mode**, (uint32_t, int*))              \
  X(GetWindowFlags, uint64_t, (Window*))                              \
  X(GetDisplayForWindow, uint32_t, (Window*))                         \
  X(GetWindowFullscreenMode, const Mode*, (Window*))                  \
  X(SetWindowFullscreenMode, bool, (Window*, const Mode*))            \
  X(SetWindowFullscreen, bool, (Window*, bool))                       \
  X(SyncWindow, void, (Window*))                                      \
  X(AddEventWatch, void, (bool (*)(void*, Event*), void*))            \
  X(RemoveEventWatch, void, (bool (*)(void*, Event*), void*))         \
  X(CreateSurfaceFrom, Surface*, (int, int, PixelFormat, void*, int)) \
  X(DestroySurface, void, (Surface*))                                 \
  X(DestroyCursor, void, (Cursor*))                                   \
  X(ShowCursor, void, ())                                             \
  X(HideCursor, void, ())                                             \
  X(GetGlobalMouseState, void, (float*, float*))                      \
  X(WarpMouseGlobal, void, (float, float))

}  // namespace v3
}  // namespace soft9::sdl
