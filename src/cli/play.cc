// SDL is loaded only now, so that the rest of the command runs without it.
#include "cli/feed.h"

#if __has_include(<SDL2/SDL.h>)
#include <SDL2/SDL.h>
#include <dlfcn.h>

#include <chrono>

// The function of that name in the loaded library.
#define SDL(name) reinterpret_cast<decltype(&SDL_##name)>(dlsym(RTLD_DEFAULT, "SDL_" #name))

namespace soft9::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Leaves room for the window's frame.
Size fitted_to_screen(const Feed& feed) {
  const Size size = feed.display_size();
  SDL_Rect screen{};
  if (SDL(GetDisplayUsableBounds)(0, &screen) != 0) return size;
  const Size room{std::max(screen.w * 9 / 10, 1), std::max(screen.h * 9 / 10, 1)};
  return Rect::of(size).inside(room) ? size : size_of(feed.letterboxed(rect_of(room)));
}

SDL_Window* open_window(const std::string& title, const Feed& feed) {
  if (!dlopen("libSDL2-2.0.so.0", RTLD_NOW | RTLD_GLOBAL)) fail("play needs SDL2: install libsdl2-2.0-0");
  if (SDL(Init)(SDL_INIT_VIDEO) != 0) fail("cannot open a window: ", SDL(GetError)());
  const std::string_view driver = SDL(GetCurrentVideoDriver)();
  if ((driver == "offscreen" || driver == "dummy") && !std::getenv("SDL_VIDEODRIVER"))
    fail("cannot open a window: there is no display");
  const Size size = fitted_to_screen(feed);
  SDL_Window* const window = SDL(CreateWindow)(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                               size.width, size.height, SDL_WINDOW_RESIZABLE);
  if (!window) fail("cannot open a window: ", SDL(GetError)());
  return window;
}

void show(Feed& feed, Session& session, SDL_Window* window) {
  Size size;
  SDL(GetWindowSize)(window, &size.width, &size.height);
  session.resize_back_buffer(size);
  const Surface back_buffer = session.back_buffer();
  check(session.device->ColorFill(back_buffer.get(), nullptr, 0));
  feed.draw(session, {*back_buffer, feed.letterboxed(rect_of(size))}, kX8R8G8B8);
  check(session.device->Present(nullptr, nullptr, nullptr, nullptr));
}

}  // namespace

void play(const InputOptions& input) {
  Feed feed(input, Pace::ByClock);
  const auto quit = [](SDL_Window*) { SDL(Quit)(); };
  const std::unique_ptr<SDL_Window, decltype(quit)> owner(open_window(input.name + " - soft9", feed));
  SDL_Window* const window = owner.get();
  // An Ex device keeps the video's surface across Reset.
  Session session({.hDeviceWindow = window, .PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE},
                  Api::Direct3D9Ex);
  const auto period = std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(std::min(1 / av_q2d(feed.rate()), 3600.0)));

  bool paused = false;
  for (Clock::time_point due = Clock::now();;) {
    if (!paused && Clock::now() >= due) {
      if (!feed.next(session)) {
        if (feed.frames() > 1) return;
        paused = true;  // a picture stays up
      }
      due = std::max(due + period, Clock::now());
      show(feed, session, window);
    }
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now()).count();
    SDL_Event event;
    if (!SDL(WaitEventTimeout)(&event, paused ? 1000 : static_cast<int>(std::max<int64_t>(wait, 0))))
      continue;
    const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : 0;
    if (event.type == SDL_QUIT || key == SDLK_ESCAPE || key == SDLK_q) return;
    if (key == SDLK_SPACE) paused = !paused;
    if (event.type == SDL_WINDOWEVENT) show(feed, session, window);
  }
}

}  // namespace soft9::cli
#else
void soft9::cli::play(const InputOptions& /*input*/) {
  fail("this build has no player: install libsdl2-dev and build again");
}
#endif
