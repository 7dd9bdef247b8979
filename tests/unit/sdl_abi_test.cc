// Holds soft9's own declarations of SDL2 against SDL's headers. It has only to compile.
#include "platform/sdl_abi.h"

#include <SDL.h>

#include <cstddef>
#include <type_traits>

namespace soft9::sdl {
namespace {

// A signature with soft9's types replaced by SDL's.
template <class T>
struct Real : std::type_identity<T> {};
template <class T>
using RealType = typename Real<T>::type;
template <>
struct Real<Window> : std::type_identity<SDL_Window> {};
template <>
struct Real<Cursor> : std::type_identity<SDL_Cursor> {};
template <>
struct Real<Surface> : std::type_identity<SDL_Surface> {};
template <>
struct Real<const Rect> : std::type_identity<const SDL_Rect> {};
template <>
struct Real<DisplayMode> : std::type_identity<SDL_DisplayMode> {};
template <>
struct Real<const DisplayMode> : std::type_identity<const SDL_DisplayMode> {};
template <>
struct Real<Event> : std::type_identity<SDL_Event> {};
template <>
struct Real<Bool> : std::type_identity<SDL_bool> {};
template <>
struct Real<HintPriority> : std::type_identity<SDL_HintPriority> {};
template <class T>
struct Real<T*> : std::type_identity<RealType<T>*> {};
template <class Result, class... Parameters>
struct Real<Result(Parameters...)> : std::type_identity<RealType<Result>(RealType<Parameters>...)> {};

#define SAME_SIGNATURE(name, result, parameters) \
  static_assert(std::is_same_v<RealType<result parameters>, decltype(SDL_##name)>);  // NOLINT
SOFT9_SDL_FUNCTIONS(SAME_SIGNATURE)

static_assert(sizeof(Rect) == sizeof(SDL_Rect) && offsetof(Rect, w) == offsetof(SDL_Rect, w));
static_assert(offsetof(PixelFormat, format) == offsetof(SDL_PixelFormat, format));
static_assert(offsetof(Surface, format) == offsetof(SDL_Surface, format) &&
              offsetof(Surface, w) == offsetof(SDL_Surface, w) &&
              offsetof(Surface, pitch) == offsetof(SDL_Surface, pitch) &&
              offsetof(Surface, pixels) == offsetof(SDL_Surface, pixels));
static_assert(sizeof(DisplayMode) == sizeof(SDL_DisplayMode) &&
              offsetof(DisplayMode, refresh_rate) == offsetof(SDL_DisplayMode, refresh_rate));
static_assert(offsetof(Event, window) == offsetof(SDL_MouseMotionEvent, windowID) &&
              offsetof(Event, x) == offsetof(SDL_MouseMotionEvent, x) &&
              offsetof(Event, x) == offsetof(SDL_MouseButtonEvent, x));
static_assert(kMouseMotion == SDL_MOUSEMOTION && kMouseButtonUp == SDL_MOUSEBUTTONUP);
static_assert(static_cast<int>(HintPriority::Default) == SDL_HINT_DEFAULT &&
              kFullscreen == SDL_WINDOW_FULLSCREEN);
static_assert(kXrgb8888 == SDL_PIXELFORMAT_RGB888 && kArgb8888 == SDL_PIXELFORMAT_ARGB8888);
static_assert(kMinimized == SDL_WINDOW_MINIMIZED && kFullscreenDesktop == SDL_WINDOW_FULLSCREEN_DESKTOP);

}  // namespace
}  // namespace soft9::sdl
