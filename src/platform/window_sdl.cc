// Outside Windows a window is an SDL_Window, reached through the copy of SDL2 that the program loaded.
#include <dlfcn.h>

#include <optional>

#include "base/log.h"
#include "base/memory.h"
#include "platform/sdl_abi.h"
#include "platform/window.h"

namespace soft9 {
namespace sdl {
namespace {

struct Library {
#define SOFT9_DECLARE(name, result, parameters) result(*name) parameters = nullptr;  // NOLINT
  SOFT9_SDL_FUNCTIONS(SOFT9_DECLARE)
#undef SOFT9_DECLARE
};

std::optional<Library> find_in(void* scope) {
  Library library;
#define SOFT9_FIND(name, result, parameters)                                           \
  library.name = reinterpret_cast<decltype(library.name)>(dlsym(scope, "SDL_" #name)); \
  if (!library.name) return std::nullopt;
  SOFT9_SDL_FUNCTIONS(SOFT9_FIND)
#undef SOFT9_FIND
  return library;
}

// SDL3 lacks some of the functions, and so is not mistaken for SDL2.
std::optional<Library> find_library() {
  if (std::optional<Library> linked = find_in(RTLD_DEFAULT)) return linked;
  void* const loaded_privately = dlopen("libSDL2-2.0.so.0", RTLD_NOW | RTLD_NOLOAD);
  return loaded_privately ? find_in(loaded_privately) : std::nullopt;
}

}  // namespace
}  // namespace sdl

namespace {

class SdlWindow final : public Window {
 public:
  SdlWindow(const sdl::Library& library, uint32_t id) : sdl_(library), id_(id) {}

  ~SdlWindow() override {
    set_full_screen(false);
    if (cursor_ && window()) sdl_.FreeCursor(cursor_);  // SDL_Quit has freed it otherwise
  }

  Size client_size() override {
    if (!window() || (sdl_.GetWindowFlags(window()) & sdl::kMinimized)) return {};
    // In pixels, which on a dense display are more than SDL_GetWindowSize's points.
    const sdl::Surface* const pixels = surface();
    return pixels ? Size{pixels->w, pixels->h} : Size{};
  }

  void show(const Region& pixels, Point at) override {
    const sdl::Surface* const to = surface();
    if (!to || !Rect::of(pixels.rect.size(), at).inside({to->w, to->h})) return;
    const sdl::Rect area{at.x, at.y, pixels.rect.width(), pixels.rect.height()};
    const size_t bytes_per_pixel = to->format->format & 0xFF;
    uint8_t* const corner =
        static_cast<uint8_t*>(to->pixels) + static_cast<size_t>(at.y) * to->pitch + at.x * bytes_per_pixel;
    sdl_.ConvertPixels(area.w, area.h, sdl::kXrgb8888, pixels.pixels().data,
                       static_cast<int>(pixels.image.pitch), to->format->format, corner, to->pitch);
    sdl_.UpdateWindowSurfaceRects(window(), &area, 1);
  }

  // SDL cannot see other programs' windows.
  void capture_desktop(const Image& out) override {
    const sdl::Surface* const from = surface();
    if (!from) return;
    const size_t pitch = row_bytes(kX8R8G8B8, from->w);
    const PixelMemory memory(image_bytes(kX8R8G8B8, pitch, from->h));
    const Image copy{&kX8R8G8B8, {from->w, from->h}, memory.data(), pitch};
    sdl_.ConvertPixels(from->w, from->h, from->format->format, from->pixels, from->pitch, sdl::kXrgb8888,
                       copy.data, static_cast<int>(pitch));
    Point position;
    sdl_.GetWindowPosition(window(), &position.x, &position.y);
    copy_clipped({copy, copy.bounds()}, out, position);
  }

  void set_full_screen(bool on) override {
    if (on != full_screen_ && window()) sdl_.SetWindowFullscreen(window(), on ? sdl::kFullscreenDesktop : 0);
    full_screen_ = on;
  }

  void set_cursor(const Image& image, Point hot_spot) override {
    sdl::Surface* const picture = sdl_.CreateRGBSurfaceWithFormatFrom(
        image.data, image.size.width, image.size.height, 32, static_cast<int>(image.pitch), sdl::kArgb8888);
    sdl::Cursor* const next = sdl_.CreateColorCursor(picture, hot_spot.x, hot_spot.y);
    sdl_.FreeSurface(picture);
    if (!next) return;
    sdl_.SetCursor(next);
    if (cursor_) sdl_.FreeCursor(cursor_);
    cursor_ = next;
  }

  void show_cursor(bool visible) override { sdl_.ShowCursor(visible ? 1 : 0); }

  void move_cursor(Point on_desktop) override {
    Point now;
    sdl_.GetGlobalMouseState(&now.x, &now.y);
    if (now != on_desktop) sdl_.WarpMouseGlobal(on_desktop.x, on_desktop.y);
  }

 private:
  // By its number, since the program may have destroyed it.
  [[nodiscard]] sdl::Window* window() const { return sdl_.GetWindowFromID(id_); }

  [[nodiscard]] sdl::Surface* surface() const {
    if (!window()) return nullptr;
    sdl::Surface* const pixels = sdl_.GetWindowSurface(window());
    if (!pixels && logs(LogLevel::Refusals))
      log_line(Text() << "SDL gives the window no surface: " << sdl_.GetError());
    return pixels;
  }

  sdl::Library sdl_;
  uint32_t id_;
  bool full_screen_ = false;
  sdl::Cursor* cursor_ = nullptr;
};

}  // namespace

std::unique_ptr<Window> open_window(WindowHandle handle) {
  const std::optional<sdl::Library> library = sdl::find_library();
  const uint32_t id = library ? library->GetWindowID(reinterpret_cast<sdl::Window*>(handle)) : 0;
  return library && id ? std::make_unique<SdlWindow>(*library, id) : nullptr;
}

}  // namespace soft9
