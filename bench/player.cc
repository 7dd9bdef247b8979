// A video player's whole frame, from a decoded 720p NV12 picture to a 1080p window of the X server.
#include <SDL.h>

#include <cstdio>
#include <cstring>

#include "suites.h"

namespace bench {
namespace {

constexpr Size kVideo{1280, 720}, kWindow{1920, 1080};

using SdlWindow = std::shared_ptr<SDL_Window>;

SdlWindow open_window() {
  SdlWindow window(SDL_CreateWindow("", 0, 0, kWindow.width, kWindow.height, SDL_WINDOW_BORDERLESS),
                   SDL_DestroyWindow);
  succeeds(window != nullptr, "SDL_CreateWindow");
  return window;
}

// As a decoder does.
void write_frame(const Task& decoded, uint8_t* to, size_t pitch) {
  const Picture& p = decoded.src;
  for (int y = 0; y < p.size.height * 3 / 2; ++y, to += pitch)
    std::memcpy(to, p.planes[0] + static_cast<size_t>(y) * p.pitches[0], p.size.width);
}

Contender soft9_player(const std::string& threads, SDL_Window* window, const std::vector<Task>& film) {
  soft9_set_setting("threads", threads.c_str());
  const std::shared_ptr<IDirect3DDevice9> device = make_device(window, kWindow);
  const std::shared_ptr<IDirect3DSurface9> video =
      create<IDirect3DSurface9>("CreateOffscreenPlainSurface", [&](auto out) {
        return device->CreateOffscreenPlainSurface(kVideo.width, kVideo.height, kNv12, D3DPOOL_DEFAULT, out,
                                                   nullptr);
      });
  const std::shared_ptr<IDirect3DSurface9> back = create<IDirect3DSurface9>(
      "GetBackBuffer", [&](auto out) { return device->GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, out); });
  return {"soft9, threads: " + threads, [=, &film](size_t turn) {
            D3DLOCKED_RECT locked{};
            check(video->LockRect(&locked, nullptr, 0), "LockRect");
            write_frame(film[turn], static_cast<uint8_t*>(locked.pBits), locked.Pitch);
            video->UnlockRect();
            check(device->StretchRect(video.get(), nullptr, back.get(), nullptr, D3DTEXF_LINEAR),
                  "StretchRect");
            check(device->Present(nullptr, nullptr, nullptr, nullptr), "Present");
          }};
}

// It draws straight onto the window's memory, and so has no back buffer to copy.
Contender libyuv_player(const Route& route, SDL_Window* window, const std::vector<Task>& film) {
  return {route.name, [=, &film, video = Picture::allocate(kNv12, kVideo)](size_t turn) {
            write_frame(film[turn], video.planes[0], video.pitches[0]);
            const SDL_Surface* const surface = SDL_GetWindowSurface(window);
            route.run(video, Picture::in({surface->pitch, surface->pixels}, D3DFMT_X8R8G8B8, 0,
                                         {0, 0, surface->w, surface->h}));
            succeeds(SDL_UpdateWindowSurface(window) == 0, "SDL_UpdateWindowSurface");
          }};
}

}  // namespace

void player(const Options& options) {
  succeeds(SDL_VideoInit("x11") == 0, "SDL_VideoInit");
  const auto device = device_with_threads("1");
  const Ring ring(device.get(), {"", kNv12, kVideo, kWindow}, options.frames);
  std::vector<Task> film;
  for (size_t turn = 0; turn < ring.turns(); ++turn) film.push_back(task_for(ring, turn));

  const SdlWindow window = open_window();
  std::vector<Contender> players{soft9_player("1", window.get(), film),
                                 soft9_player("2", window.get(), film)};
  for (const Route& route : libyuv_routes(film[0]))
    players.push_back(libyuv_player(route, window.get(), film));
  players.push_back({"the X server's share", [&](size_t) { SDL_UpdateWindowSurface(window.get()); }});
  std::vector<Contender*> all;
  all.reserve(players.size());
  for (Contender& c : players) all.push_back(&c);
  race(all, film.size(), options.rounds);
  std::printf("| A player's frame | ms |\n|---|--:|\n");
  for (const Contender& c : players) std::printf("| %s | %.2f |\n", c.name.c_str(), c.seconds * 1e3);
  std::printf("\n");
}

}  // namespace bench
