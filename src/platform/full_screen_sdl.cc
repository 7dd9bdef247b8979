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
        id_(sdl_.GetWindowID(reinterpret_cast<sdl::Window*>(request.window))),
        mouse_{sdl::library_of_events(), id_, request.mode.size} {
    SdlFullScreen* const earlier = g_latest.exchange(this);
    const bool same_window = earlier && earlier->id_ == id_;
    if (earlier) earlier->stop_scaling();
    if (earlier && !same_window) earlier->restore_window();
    cover_before_ = same_window ? earlier->cover_before_ : cover();
    if (request.may_change_window && window()) cover_display();
    cover_set_ = cover();
    if (cover_set_ != sdl::Cover::OwnMode) pretend_mode(find_mode(display_modes(), request.mode));
    mouse_.library.add_mouse_map(&mouse_);
  }

  ~SdlFullScreen() override {
    SdlFullScreen* expected = this;
    if (!g_latest.compare_exchange_strong(expected, nullptr)) return;  // another has taken over
    stop_scaling();
    restore_window();
  }

  // SDL minimises it when the focus goes.
  bool has_focus() override { return !window() || !sdl_.minimised(window()); }
  bool has_lost_focus() override { return was_minimised_ |= !has_focus(); }

 private:
  // By its number, since the program may have destroyed it.
  [[nodiscard]] sdl::Window* window() const { return sdl_.GetWindowFromID(id_); }
  [[nodiscard]] sdl::Cover cover() const { return window() ? sdl_.cover_of(window()) : sdl::Cover::None; }

  void cover_display() {
    if (cover() == sdl::Cover::OwnMode)
      sdl_.set_cover(window(), sdl::Cover::None);  // or SDL keeps the old mode
    // By itself, SDL minimises only a window that has changed the mode.
    sdl_.SetHintWithPriority("SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS", "1", sdl::HintPriority::Default);
    const std::optional<DisplayMode> real = find_mode(real_modes(), request_.mode);
    if (real && *real != real_mode() && sdl_.choose_mode(window(), *real) &&
        sdl_.set_cover(window(), sdl::Cover::OwnMode))
      return;
    sdl_.set_cover(window(), sdl::Cover::Desktop);
  }

  void stop_scaling() {
    mouse_.library.remove_mouse_map(&mouse_);
    pretend_mode(std::nullopt);
  }

  void restore_window() {
    if (!window() || !request_.may_change_window || cover() != cover_set_) return;
    sdl_.set_cover(window(), cover_before_);
    if (cover_set_ == sdl::Cover::OwnMode) sdl_.forget_mode(window());
  }

  const sdl::Library& sdl_;
  FullScreenRequest request_;
  uint32_t id_;
  sdl::MouseMap mouse_;
  bool was_minimised_ = false;
  sdl::Cover cover_before_ = sdl::Cover::None;
  sdl::Cover cover_set_ = sdl::Cover::None;
};

}  // namespace

// A window that could be opened has its library.
std::unique_ptr<FullScreen> enter_full_screen(const FullScreenRequest& request) {
  return std::make_unique<SdlFullScreen>(*sdl::find_library(), request);
}

}  // namespace soft9
