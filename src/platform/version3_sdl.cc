// What SDL3 does in its own way.
#include <cmath>

#include "platform/library_sdl.h"

namespace soft9::sdl {
namespace v3 {
namespace {

int rounded(float value) { return static_cast<int>(std::lround(value)); }

// SDL3 measures a mode in points.
DisplayMode translated(const Mode& mode) {
  const auto pixels = [&](int points) { return rounded(static_cast<float>(points) * mode.pixel_density); };
  return {{pixels(mode.w), pixels(mode.h)}, rounded(mode.refresh_rate)};
}

class Sdl3 final : public Library {
 public:
  using Library::Library;

  std::optional<DisplayMode> mode(WhichMode which) const override {
    const Mode* const mode =
        (which == WhichMode::Current ? GetCurrentDisplayMode : GetDesktopDisplayMode)(GetPrimaryDisplay());
    if (!mode) return std::nullopt;
    return translated(*mode);
  }

  std::vector<DisplayMode> modes() const override {
    std::vector<DisplayMode> all;
    const ModeList list = modes_of(GetPrimaryDisplay());
    for (size_t i = 0; list && list[i]; ++i) all.push_back(translated(*list[i]));
    return all;
  }

  bool minimised(Window* window) const override { return GetWindowFlags(window) & kMinimized; }

  Pixels pixels_of(const Surface* surface) const override {
    const auto& head = *reinterpret_cast<const SurfaceHead*>(surface);
    return {head.format, {head.w, head.h}, head.pitch, static_cast<uint8_t*>(head.pixels)};
  }

  Cover cover_of(Window* window) const override {
    if (!(GetWindowFlags(window) & kFullscreen)) return Cover::None;
    return GetWindowFullscreenMode(window) ? Cover::OwnMode : Cover::Desktop;
  }

  bool set_cover(Window* window, Cover cover) const override {
    if (cover == Cover::Desktop) forget_mode(window);
    const bool accepted = SetWindowFullscreen(window, cover != Cover::None);
    SyncWindow(window);  // SDL3 only asks the window system
    return accepted;
  }

  bool choose_mode(Window* window, const DisplayMode& wanted) const override {
    const ModeList list = modes_of(GetDisplayForWindow(window));
    for (size_t i = 0; list && list[i]; ++i)
      if (matches(translated(*list[i]), wanted)) return SetWindowFullscreenMode(window, list[i]);
    return false;
  }

  void forget_mode(Window* window) const override { SetWindowFullscreenMode(window, nullptr); }

  void add_mouse_map(MouseMap* map) const override { AddEventWatch(map_mouse, map); }
  void remove_mouse_map(MouseMap* map) const override { RemoveEventWatch(map_mouse, map); }

  Cursor* make_cursor(const Image& image, Point hot_spot) const override {
    Surface* const picture = CreateSurfaceFrom(image.size.width, image.size.height, PixelFormat::Argb8888,
                                               image.data, static_cast<int>(image.pitch));
    Cursor* const cursor = CreateColorCursor(picture, hot_spot.x, hot_spot.y);
    DestroySurface(picture);
    return cursor;
  }

  void free_cursor(Cursor* cursor) const override { DestroyCursor(cursor); }

  void show_cursor(bool visible) const override {
    if (visible) {
      ShowCursor();
    } else {
      HideCursor();
    }
  }

  Point cursor_position() const override {
    float x = 0, y = 0;
    GetGlobalMouseState(&x, &y);
    return {rounded(x), rounded(y)};
  }

  void move_cursor(Point to) const override {
    WarpMouseGlobal(static_cast<float>(to.x), static_cast<float>(to.y));
  }

 private:
  using ModeList = std::unique_ptr<Mode*[], void (*)(void*)>;  // ends in a null

  ModeList modes_of(uint32_t display) const { return {GetFullscreenDisplayModes(display, nullptr), free}; }

  static bool map_mouse(void* context, Event* event) {
    const auto& map = *static_cast<const MouseMap*>(context);
    if (const std::optional<Scaling> scaling = scaling_for(map, *event)) {
      const Point at = scaling->to_mode({rounded(event->x), rounded(event->y)});
      event->x = static_cast<float>(at.x);
      event->y = static_cast<float>(at.y);
    }
    return true;
  }

  SOFT9_SDL3_FUNCTIONS(SOFT9_SDL_REQUIRED)
};

}  // namespace
}  // namespace v3

std::unique_ptr<Library> bind_sdl3(Symbols symbols) { return std::make_unique<v3::Sdl3>(symbols); }

}  // namespace soft9::sdl
