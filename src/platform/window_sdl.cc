// Outside Windows a window is an SDL_Window, reached through the copy of SDL that the program has.
#include <string_view>
#include <vector>

#include "base/log.h"
#include "base/memory.h"
#include "platform/library_sdl.h"
#include "platform/window.h"
#include "platform/window_sdl.h"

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
    if (cursor_ && window()) sdl_.free_cursor(cursor_);  // SDL_Quit has freed it otherwise
  }

  Size client_size() override {
    if (!window() || sdl_.minimised(window())) return {};
    // In pixels, which on a dense display are more than SDL_GetWindowSize's points.
    const std::optional<sdl::Pixels> pixels = surface();
    return pixels ? pixels->size : Size{};
  }

  [[nodiscard]] bool minimised() const override { return window() && sdl_.minimised(window()); }

  [[nodiscard]] bool stale() const override { return !window(); }

  std::optional<Image> canvas() override {
    const std::optional<sdl::Pixels> own = surface();
    if (!own || own->format != sdl::PixelFormat::Xrgb8888) return std::nullopt;
    return Image{&kX8R8G8B8, own->size, own->data, static_cast<size_t>(own->pitch)};
  }

  void put_pixels(const std::optional<Region>& pixels, Point at, std::span<const Rect> areas,
                  const std::optional<Image>& overlay) override {
    const std::optional<sdl::Pixels> to = surface();
    updated_.clear();
    for (const Rect& area : areas) {
      if (!to || !area.inside(to->size)) return;  // another thread has resized it
      updated_.push_back({area.left, area.top, area.width(), area.height()});
      if (pixels)
        convert({pixels->image, area.moved(pixels->rect.left - at.x, pixels->rect.top - at.y)}, *to,
                area.origin());
    }
    if (overlay && to) {
      const Rect area = intersection(overlay->bounds(), Rect::of(to->size));
      convert({*overlay, area}, *to, {});
      updated_.push_back({0, 0, area.width(), area.height()});
    }
    sdl_.UpdateWindowSurfaceRects(window(), updated_.data(), static_cast<int>(updated_.size()));
  }

  // SDL cannot see other programs' windows.
  void copy_desktop(const Image& out) override {
    const std::optional<sdl::Pixels> from = surface();
    if (!from) return;
    const size_t pitch = row_bytes(kX8R8G8B8, from->size.width);
    const PixelMemory memory(image_bytes(kX8R8G8B8, pitch, from->size.height));
    const Image copy{&kX8R8G8B8, from->size, memory.data(), pitch};
    sdl_.ConvertPixels(from->size.width, from->size.height, from->format, from->data, from->pitch,
                       sdl::PixelFormat::Xrgb8888, copy.data, static_cast<int>(pitch));
    Point position;
    sdl_.GetWindowPosition(window(), &position.x, &position.y);
    copy_clipped({copy, copy.bounds()}, out, position);
  }

  void set_cursor(const Image& image, Point hot_spot) override {
    sdl::Cursor* const next = sdl_.make_cursor(image, hot_spot);
    if (!next) return;
    sdl_.SetCursor(next);
    if (cursor_) sdl_.free_cursor(cursor_);
    cursor_ = next;
  }

  void show_cursor(bool visible) override { sdl_.show_cursor(visible); }

  [[nodiscard]] Point cursor_position() const override { return sdl_.cursor_position(); }
  void set_cursor_position(Point to) override { sdl_.move_cursor(to); }

  [[nodiscard]] Rect client_rect() const override {
    if (!window()) return {};
    Point corner;
    Size client;
    sdl_.GetWindowPosition(window(), &corner.x, &corner.y);
    sdl_.GetWindowSize(window(), &client.width, &client.height);
    return Rect::of(client, corner);
  }

 private:
  void convert(const Region& pixels, const sdl::Pixels& to, Point at) const {
    const size_t bytes_per_pixel = sdl::bytes_per_pixel(to.format);
    uint8_t* const corner = to.data + static_cast<size_t>(at.y) * to.pitch + at.x * bytes_per_pixel;
    sdl_.ConvertPixels(pixels.rect.width(), pixels.rect.height(), sdl::PixelFormat::Xrgb8888,
                       pixels.pixels().data, static_cast<int>(pixels.image.pitch), to.format, corner,
                       to.pitch);
  }

  // By its number, since the program may have destroyed it.
  [[nodiscard]] sdl::Window* window() const { return sdl_.GetWindowFromID(id_); }

  [[nodiscard]] std::optional<sdl::Pixels> surface() const {
    if (!window()) return std::nullopt;
    if (const sdl::Surface* const own = sdl_.GetWindowSurface(window())) return sdl_.pixels_of(own);
    if (logs(LogLevel::Refusals)) log_cause(Text() << "SDL gives the window no surface: " << sdl_.GetError());
    return std::nullopt;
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

std::optional<Size> measure_window(WindowHandle handle) {
  const sdl::Library* const library = sdl::find_library();
  auto* const window = reinterpret_cast<sdl::Window*>(handle);
  if (!library || !library->GetWindowID(window)) return std::nullopt;
  Size size;
  const auto measure =
      library->GetWindowSizeInPixels ? library->GetWindowSizeInPixels : library->GetWindowSize;
  if (library->minimised(window)) return size;
  if (library->cover_of(window) != sdl::Cover::None) return current_mode().size;  // which may be scaled
  measure(window, &size.width, &size.height);
  return size;
}

}  // namespace soft9
