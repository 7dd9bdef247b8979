// Outside Windows a window is an SDL_Window, reached through the copy of SDL2 that the program loaded.
#include <string_view>
#include <vector>

#include "base/log.h"
#include "base/memory.h"
#include "platform/library_sdl.h"
#include "platform/window.h"

namespace soft9 {
namespace {

class SdlWindow final : public Window {
 public:
  SdlWindow(const sdl::Library& library, uint32_t id) : sdl_(library), id_(id) {
    // Left alone, SDL puts a surface through OpenGL: 20 times the work without a GPU. X11 can blit it, but
    // Wayland cannot. At this priority the program's or the user's own choice still wins.
    if (std::string_view(sdl_.GetCurrentVideoDriver()) == "x11")
      sdl_.SetHintWithPriority("SDL_FRAMEBUFFER_ACCELERATION", "0", sdl::HintPriority::Default);
  }

  ~SdlWindow() override {
    if (cursor_ && window()) sdl_.FreeCursor(cursor_);  // SDL_Quit has freed it otherwise
  }

  Size client_size() override {
    if (!window() || (sdl_.GetWindowFlags(window()) & sdl::kMinimized)) return {};
    // In pixels, which on a dense display are more than SDL_GetWindowSize's points.
    const sdl::Surface* const pixels = surface();
    return pixels ? Size{pixels->w, pixels->h} : Size{};
  }

  std::optional<Image> canvas() override {
    const sdl::Surface* const own = surface();
    if (!own || own->format->format != sdl::kXrgb8888) return std::nullopt;
    return Image{
        &kX8R8G8B8, {own->w, own->h}, static_cast<uint8_t*>(own->pixels), static_cast<size_t>(own->pitch)};
  }

  void show(const std::optional<Region>& pixels, Point at, std::span<const Rect> areas) override {
    const sdl::Surface* const to = surface();
    updated_.clear();
    for (const Rect& area : areas) {
      if (!to || !area.inside({to->w, to->h})) return;  // another thread has resized it
      updated_.push_back({area.left, area.top, area.width(), area.height()});
      if (pixels)
        convert({pixels->image, area.moved(pixels->rect.left - at.x, pixels->rect.top - at.y)}, *to,
                area.origin());
    }
    sdl_.UpdateWindowSurfaceRects(window(), updated_.data(), static_cast<int>(updated_.size()));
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

  void move_cursor(Point to, std::optional<Size> mode) override {
    Point now;
    sdl_.GetGlobalMouseState(&now.x, &now.y);
    Point corner;
    Size client;
    if (mode && window()) {
      sdl_.GetWindowPosition(window(), &corner.x, &corner.y);
      sdl_.GetWindowSize(window(), &client.width, &client.height);
    }
    if (const auto there = cursor_move(now, to, mode, Rect::of(client, corner)))
      sdl_.WarpMouseGlobal(there->x, there->y);
  }

 private:
  void convert(const Region& pixels, const sdl::Surface& to, Point at) const {
    const size_t bytes_per_pixel = to.format->format & 0xFF;
    uint8_t* const corner =
        static_cast<uint8_t*>(to.pixels) + static_cast<size_t>(at.y) * to.pitch + at.x * bytes_per_pixel;
    sdl_.ConvertPixels(pixels.rect.width(), pixels.rect.height(), sdl::kXrgb8888, pixels.pixels().data,
                       static_cast<int>(pixels.image.pitch), to.format->format, corner, to.pitch);
  }

  // By its number, since the program may have destroyed it.
  [[nodiscard]] sdl::Window* window() const { return sdl_.GetWindowFromID(id_); }

  [[nodiscard]] sdl::Surface* surface() const {
    if (!window()) return nullptr;
    sdl::Surface* const pixels = sdl_.GetWindowSurface(window());
    if (!pixels && logs(LogLevel::Refusals))
      log_cause(Text() << "SDL gives the window no surface: " << sdl_.GetError());
    return pixels;
  }

  const sdl::Library& sdl_;
  uint32_t id_;
  std::vector<sdl::Rect> updated_;
  sdl::Cursor* cursor_ = nullptr;
};

}  // namespace

std::unique_ptr<Window> open_window(WindowHandle handle) {
  const sdl::Library* const library = sdl::find_library();
  const uint32_t id = library ? library->GetWindowID(reinterpret_cast<sdl::Window*>(handle)) : 0;
  return library && id ? std::make_unique<SdlWindow>(*library, id) : nullptr;
}

}  // namespace soft9
