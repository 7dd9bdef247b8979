// Stands in for SDL3 where there is none: one window, on a display with two pixels to the point. It shows
// that SDL3 is told from SDL2 and read as such. Only the real one can show that soft9's declarations of it
// are right.
#include <array>
#include <cstdlib>

#include "platform/sdl_abi.h"

using namespace soft9::sdl;
using namespace soft9::sdl::v3;

namespace {

constexpr uint32_t kDisplayId = 3;
uint32_t g_window_id = 5;
Mode g_desktop{.w = 512, .h = 384, .pixel_density = 2, .refresh_rate = 59.94F};
bool g_started = false;
std::array<uint32_t, size_t{40} * 30> g_pixels;
SurfaceHead g_surface{
    .format = PixelFormat::Xrgb8888, .w = 40, .h = 30, .pitch = 160, .pixels = g_pixels.data()};

Window* the_window() { return reinterpret_cast<Window*>(&g_surface); }

}  // namespace

extern "C" {

void SDL_Init(uint32_t /*flags*/) { g_started = true; }
Window* SDL_CreateWindow() { return the_window(); }
void SDL_DestroyWindow(Window* /*window*/) { ++g_window_id; }  // the next has the same address

int SDL_GetVersion() { return 3002000; }
const char* SDL_GetCurrentVideoDriver() { return g_started ? "dummy" : nullptr; }
uint32_t SDL_GetPrimaryDisplay() { return kDisplayId; }
const Mode* SDL_GetCurrentDisplayMode(uint32_t display) {
  return display == kDisplayId ? &g_desktop : nullptr;
}
const Mode* SDL_GetDesktopDisplayMode(uint32_t display) { return SDL_GetCurrentDisplayMode(display); }
Mode** SDL_GetFullscreenDisplayModes(uint32_t /*display*/, int* /*count*/) {
  return new Mode* [2] { &g_desktop };
}
void SDL_free(void* modes) { delete[] static_cast<Mode**>(modes); }
uint32_t SDL_GetWindowID(Window* window) { return window == the_window() ? g_window_id : 0; }
Window* SDL_GetWindowFromID(uint32_t id) { return id == g_window_id ? the_window() : nullptr; }
uint64_t SDL_GetWindowFlags(Window* /*window*/) { return 0; }
SurfaceHead* SDL_GetWindowSurface(Window* /*window*/) { return &g_surface; }
bool SDL_UpdateWindowSurfaceRects(Window* /*window*/, const Rect* /*rects*/, int /*count*/) { return true; }
bool SDL_GetWindowSizeInPixels(Window* /*window*/, int* width, int* height) {
  *width = g_surface.w;
  *height = g_surface.h;
  return true;
}

#define NOT_CALLED(name) \
  void SDL_##name() { std::abort(); }
NOT_CALLED(AddEventWatch)
NOT_CALLED(ConvertPixels)
NOT_CALLED(CreateColorCursor)
NOT_CALLED(CreateSurfaceFrom)
NOT_CALLED(DestroyCursor)
NOT_CALLED(DestroySurface)
NOT_CALLED(GetDisplayForWindow)
NOT_CALLED(GetError)
NOT_CALLED(GetGlobalMouseState)
NOT_CALLED(GetWindowFullscreenMode)
NOT_CALLED(GetWindowPosition)
NOT_CALLED(GetWindowSize)
NOT_CALLED(HideCursor)
NOT_CALLED(RemoveEventWatch)
NOT_CALLED(SetCursor)
NOT_CALLED(SetHintWithPriority)
NOT_CALLED(SetWindowFullscreen)
NOT_CALLED(SetWindowFullscreenMode)
NOT_CALLED(ShowCursor)
NOT_CALLED(SyncWindow)
NOT_CALLED(WarpMouseGlobal)
}
