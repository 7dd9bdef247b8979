// SDL itself restores the desktop's mode while the window lacks the focus.
#include <atomic>

#include "platform/full_screen.h"
#include "platform/library_sdl.h"

namespace soft9 {
namespace {

class SdlFullScreen;
std::atomic<SdlFullScreen*> g_latest = nullptr;

class SdlFullScreen final : public FullScreen {
 public:
  SdlFullScreen(const sdl::Library& library, const FullScreenRequest& request)
      : sdl_(library),
        request_(request),
        id_(sdl_.GetWindowID(reinterpret_cast<sdl::Window*>(request.window))) {
    SdlFullScreen* const earlier = g_latest.exchange(this);
    if (earlier) earlier->end(earlier->id_ != id_);
    flags_before_ = earlier && earlier->id_ == id_ ? earlier->flags_before_ : flags();
    if (request.may_change_window && window()) cover_display();
    flags_set_ = flags();
    if (flags_set_ != sdl::kFullscreen)
      pretend_mode(
          DisplayMode{request.mode.size, request.mode.hertz ? request.mode.hertz : real_mode().hertz});
    sdl_.AddEventWatch(scale_mouse, this);
  }

  ~SdlFullScreen() override {
    if (SdlFullScreen* expected = this; g_latest.compare_exchange_strong(expected, nullptr)) end(true);
  }

 private:
  // By its number, since the program may have destroyed it.
  [[nodiscard]] sdl::Window* window() const { return sdl_.GetWindowFromID(id_); }
  [[nodiscard]] uint32_t flags() const {
    return window() ? sdl_.GetWindowFlags(window()) & sdl::kFullscreenDesktop : 0;
  }

  [[nodiscard]] std::optional<sdl::DisplayMode> own_mode() const {
    const int display = sdl_.GetWindowDisplayIndex(window());
    const DisplayMode& wanted = request_.mode;
    sdl::DisplayMode mode{};
    for (int index = 0; index < sdl_.GetNumDisplayModes(display); ++index)
      if (sdl_.GetDisplayMode(display, index, &mode) == 0 && Size{mode.w, mode.h} == wanted.size &&
          (!wanted.hertz || !mode.refresh_rate || mode.refresh_rate == wanted.hertz))
        return mode;
    return std::nullopt;
  }

  void cover_display() {
    if (flags() == sdl::kFullscreen) sdl_.SetWindowFullscreen(window(), 0);  // or SDL keeps the old mode
    const std::optional<sdl::DisplayMode> mode = own_mode();
    const bool changes = mode && (request_.mode.size != real_mode().size ||
                                  (request_.mode.hertz && request_.mode.hertz != real_mode().hertz));
    if (changes && sdl_.SetWindowDisplayMode(window(), &*mode) == 0 &&
        sdl_.SetWindowFullscreen(window(), sdl::kFullscreen) == 0)
      return;
    sdl_.SetWindowFullscreen(window(), sdl::kFullscreenDesktop);
  }

  void end(bool restores_window) {
    sdl_.DelEventWatch(scale_mouse, this);
    pretend_mode(std::nullopt);
    if (!restores_window || !window() || !request_.may_change_window || flags() != flags_set_) return;
    sdl_.SetWindowFullscreen(window(), flags_before_);
    if (flags_set_ == sdl::kFullscreen) sdl_.SetWindowDisplayMode(window(), nullptr);
  }

  // Watchers see an event before it is queued.
  static int scale_mouse(void* context, sdl::Event* event) {
    const auto& self = *static_cast<const SdlFullScreen*>(context);
    if (event->type < sdl::kMouseMotion || event->type > sdl::kMouseButtonUp || event->window != self.id_)
      return 0;
    Size client;
    self.sdl_.GetWindowSize(self.window(), &client.width, &client.height);
    const Point at = map_point({event->x, event->y}, client, self.request_.mode.size);
    event->x = at.x;
    event->y = at.y;
    return 0;
  }

  const sdl::Library& sdl_;
  FullScreenRequest request_;
  uint32_t id_;
  uint32_t flags_before_ = 0;
  uint32_t flags_set_ = 0;
};

}  // namespace

// A window that could be opened has its library.
std::unique_ptr<FullScreen> enter_full_screen(const FullScreenRequest& request) {
  return std::make_unique<SdlFullScreen>(*sdl::find_library(), request);
}

}  // namespace soft9
