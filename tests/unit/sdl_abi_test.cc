// Holds soft9's own declarations of SDL against the headers of SDL2 or SDL3. It has only to compile.
#include "platform/sdl_abi.h"

#include <cstddef>
#include <type_traits>

#include "window/either_sdl.h"

namespace soft9::sdl {
namespace {

// A signature with soft9's types replaced by SDL's.
template <class T>
struct Real : std::type_identity<T> {};
template <class T>
using RealType = typename Real<T>::type;
template <class T>
struct Real<T*> : std::type_identity<RealType<T>*> {};
template <class T>
struct Real<const T> : std::type_identity<const RealType<T>> {};
template <class Result, class... Parameters>
struct Real<Result(Parameters...)> : std::type_identity<RealType<Result>(RealType<Parameters>...)> {};

#define STANDS_FOR(ours, theirs) \
  template <>                    \
  struct Real<ours> : std::type_identity<theirs> {}
#define SAME_PLACE(ours, our_field, theirs, their_field)                      \
  static_assert(offsetof(ours, our_field) == offsetof(theirs, their_field) && \
                std::is_same_v<decltype(ours::our_field), decltype(theirs::their_field)>)

#if SDL_MAJOR_VERSION == 2
using namespace v2;
#define OWN_FUNCTIONS SOFT9_SDL2_FUNCTIONS
STANDS_FOR(Version, SDL_version);
STANDS_FOR(PixelFormat, Uint32);
static_assert(sizeof(Version) == sizeof(SDL_version) && sizeof(Mode) == sizeof(SDL_DisplayMode));
static_assert(offsetof(SDL_version, major) == 0 && offsetof(SDL_PixelFormat, format) == 0);
static_assert(kMouseMotion == SDL_MOUSEMOTION && kMouseButtonUp == SDL_MOUSEBUTTONUP);
static_assert(kFullscreenDesktop == SDL_WINDOW_FULLSCREEN_DESKTOP);
#else
using namespace v3;
#define OWN_FUNCTIONS SOFT9_SDL3_FUNCTIONS
STANDS_FOR(PixelFormat, SDL_PixelFormat);
SAME_PLACE(Mode, pixel_density, SDL_DisplayMode, pixel_density);
static_assert(kMouseMotion == SDL_EVENT_MOUSE_MOTION && kMouseButtonUp == SDL_EVENT_MOUSE_BUTTON_UP);
#endif

STANDS_FOR(Window, SDL_Window);
STANDS_FOR(Cursor, SDL_Cursor);
STANDS_FOR(Surface, SDL_Surface);
STANDS_FOR(Rect, SDL_Rect);
STANDS_FOR(Mode, SDL_DisplayMode);
STANDS_FOR(Event, SDL_Event);
STANDS_FOR(HintPriority, SDL_HintPriority);

// A result that comes back in a register may be ignored.
template <class Ours, class Theirs>
constexpr bool kCanCall = std::is_same_v<Ours, Theirs>;
template <class Result, class... Parameters>
constexpr bool kCanCall<void(Parameters...), Result(Parameters...)> =
    std::is_void_v<Result> || std::is_scalar_v<Result>;

#define SAME_SIGNATURE(name, result, parameters) \
  static_assert(kCanCall<RealType<result parameters>, decltype(SDL_##name)>);  // NOLINT
SOFT9_SDL_FUNCTIONS(SAME_SIGNATURE)
OWN_FUNCTIONS(SAME_SIGNATURE)
#if SDL_VERSION_ATLEAST(2, 26, 0)
SOFT9_SDL_OPTIONAL_FUNCTIONS(SAME_SIGNATURE)
#endif

static_assert(sizeof(Rect) == sizeof(SDL_Rect) &&
              offsetof(SurfaceHead, format) == offsetof(SDL_Surface, format));
SAME_PLACE(Rect, w, SDL_Rect, w);
SAME_PLACE(SurfaceHead, w, SDL_Surface, w);
SAME_PLACE(SurfaceHead, pitch, SDL_Surface, pitch);
SAME_PLACE(SurfaceHead, pixels, SDL_Surface, pixels);
SAME_PLACE(Mode, w, SDL_DisplayMode, w);
SAME_PLACE(Mode, refresh_rate, SDL_DisplayMode, refresh_rate);
SAME_PLACE(Event, window, SDL_MouseMotionEvent, windowID);
SAME_PLACE(Event, x, SDL_MouseMotionEvent, x);
SAME_PLACE(Event, x, SDL_MouseButtonEvent, x);
static_assert(static_cast<int>(HintPriority::Default) == SDL_HINT_DEFAULT);
static_assert(static_cast<uint32_t>(PixelFormat::Xrgb8888) == SDL_PIXELFORMAT_XRGB8888 &&
              static_cast<uint32_t>(PixelFormat::Argb8888) == SDL_PIXELFORMAT_ARGB8888);
static_assert(kMinimized == SDL_WINDOW_MINIMIZED && kFullscreen == SDL_WINDOW_FULLSCREEN);

}  // namespace
}  // namespace soft9::sdl
