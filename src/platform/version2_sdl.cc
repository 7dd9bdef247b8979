// What SDL2 does in its own way.
#include "platform/library_sdl.h"

namespace soft9::sdl {
namespace v2 {
namespace {

DisplayMode translated(const Mode& mode) { return {{mode.w, mode.h}, mode.refresh_rate}; }

class Sdl2 final : public Library {
 public:
  using Library::Library;

  std::optional<DisplayMode> mode(WhichMode which) const override {
    Mode mode{};
    if ((which == WhichMode::Current ? GetCurrentDisplayMode : GetDesktopDisplayMode)(0, &mode) != 0)
      return std::nullopt;
    return translated(mode);
  }

  std::vector<DisplayMode> modes() const override {
    std::vector<DisplayMode> all;
    for (const Mode& mode : modes_of(0)) all.push_back(translated(mode));
    return all;
  }

  bool minimised(Window* window) const override { return GetWindowFlags(window) & kMinimized; }

  Pixels pixels_of(const Surface* surface) const override {
    const auto& head = *reinterpret_cast<const SurfaceHead*>(surface);
    return {*head.format, {head.w, head.h}, head.pitch, static_cast<uint8_t*>(head.pixels)};
  }

  Cover cover_of(Window* window) const override {
    const uint32_t flags = GetWindowFlags(window) & kFullscreenDesktop;
    if (flags == 0) return Cover::None;
    return flags == kFullscreen ? Cover::OwnMode : Cover::Desktop;
  }

  bool set_cover(Window* window, Cover cover) const override {
    uint32_t flags = 0;
    if (cover == Cover::Desktop) flags = kFullscreenDesktop;
    if (cover == Cover::OwnMode) flags = kFullscreen;
    return SetWindowFullscreen(window, flags) == 0;
  }

  bool choose_mode(Window* window, const DisplayMode& wanted) const override {
    for (const Mode& mode : modes_of(GetWindowDisplayIndex(window)))
      if (matches(translated(mode), wanted)) return SetWindowDisplayMode(window, &mode) == 0;
    return false;
  }

  void forget_mode(Window* window) const override { SetWindowDisplayMode(window, nullptr); }

  void add_mouse_map(MouseMap* map) const override { AddEventWatch(map_mouse, map); }
  void remove_mouse_map(MouseMap* map) const override { DelEventWatch(map_mouse, map); }

  Cursor* make_cursor(const Image& image, Point hot_spot) const override {
    Surface* const picture =
        CreateRGBSurfaceWithFormatFrom(image.data, image.size.width, image.size.height, 32,
                                       static_cast<int>(image.pitch), PixelFormat::Argb8888);
    Cursor* const cursor = CreateColorCursor(picture, hot_spot.x, hot_spot.y);
    FreeSurface(picture);
    return cursor;
  }

  void free_cursor(Cursor* cursor) const override { FreeCursor(cursor); }
  void show_cursor(bool visible) const override { ShowCursor(visible ? 1 : 0); }

  Point cursor_position() const override {
    Point at;
    GetGlobalMouseState(&at.x, &at.y);
    return at;
  }

  void move_cursor(Point to) const override { WarpMouseGlobal(to.x, to.y); }

 private:
  std::vector<Mode> modes_of(int display) const {
    std::vector<Mode> all;
    Mode mode{};
    for (int index = 0; index < GetNumDisplayModes(display); ++index)
      if (GetDisplayMode(display, index, &mode) == 0) all.push_back(mode);
    return all;
  }

  static int map_mouse(void* context, Event* event) {
    const auto& map = *static_cast<const MouseMap*>(context);
    if (const std::optional<Scaling> scaling = scaling_for(map, *event)) {
      const Point at = scaling->to_mode({event->x, event->y});
      event->x = at.x;
      event->y = at.y;
    }
    return 0;
  }

  SOFT9_SDL2_FUNCTIONS(SOFT9_SDL_REQUIRED)
};

}  // namespace
}  // namespace v2

std::unique_ptr<Library> bind_sdl2(Symbols symbols) { return std::make_unique<v2::Sdl2>(symbols); }

}  // namespace soft9::sdl
