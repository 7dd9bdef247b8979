#include <windows.h>

#include <vector>

#include "base/process.h"
#include "platform/window.h"

namespace soft9 {
namespace {

BITMAPINFO top_down_32_bit(Size size) {
  return {.bmiHeader = {.biSize = sizeof(BITMAPINFOHEADER),
                        .biWidth = size.width,
                        .biHeight = -size.height,
                        .biPlanes = 1,
                        .biBitCount = 32,
                        .biCompression = BI_RGB}};
}

// A bitmap whose pixels can be reached as an image.
class Dib {
 public:
  explicit Dib(Size size) : image{&kX8R8G8B8, size, nullptr, row_bytes(kX8R8G8B8, size.width)} {
    const BITMAPINFO info = top_down_32_bit(size);
    bitmap =
        CreateDIBSection(nullptr, &info, DIB_RGB_COLORS, reinterpret_cast<void**>(&image.data), nullptr, 0);
    if (!bitmap) throw std::bad_alloc();
  }
  Dib(const Dib&) = delete;
  Dib& operator=(const Dib&) = delete;
  ~Dib() { DeleteObject(bitmap); }

  Image image;
  HBITMAP bitmap;
};

class Win32Window final : public Window {
 public:
  explicit Win32Window(HWND window) : window_(window) {}

  ~Win32Window() override { replace_cursor(nullptr); }

  Size client_size() override {
    RECT client{};
    if (IsIconic(window_) || !GetClientRect(window_, &client)) return {};
    return {client.right, client.bottom};
  }

  // Players present to a child of the window that is minimised.
  [[nodiscard]] bool minimised() const override { return IsIconic(GetAncestor(window_, GA_ROOT)); }

  [[nodiscard]] bool shows_from_any_thread() const override { return true; }

  void put_pixels(const std::optional<Region>& pixels, Point at, std::span<const Rect> areas,
                  const std::optional<Image>& overlay) override {
    // A DC of our own: one that the window owns may have a mapping mode or a clip region set.
    const bool spares_children = GetWindowLongW(window_, GWL_STYLE) & WS_CLIPCHILDREN;
    const HDC dc =
        GetDCEx(window_, nullptr, DCX_CACHE | DCX_CLIPSIBLINGS | (spares_children ? DCX_CLIPCHILDREN : 0));
    if (!dc) return;
    if (GetLayout(dc) != 0) SetLayout(dc, 0);  // a right-to-left window's would be mirrored
    const auto put = [&](const Region& from, Point to) {
      const Size size = from.rect.size();
      const BITMAPINFO info = top_down_32_bit({static_cast<int>(from.image.pitch / 4), size.height});
      SetDIBitsToDevice(dc, to.x, to.y, size.width, size.height, from.rect.left, 0, 0, size.height,
                        from.image.at({0, from.rect.top}), &info, DIB_RGB_COLORS);
    };
    if (overlay) {
      put({*overlay, overlay->bounds()}, {});
      ExcludeClipRect(dc, 0, 0, overlay->size.width, overlay->size.height);  // or it would flicker
    }
    for (const Rect& area : areas)
      put({pixels->image, area.moved(pixels->rect.left - at.x, pixels->rect.top - at.y)}, area.origin());
    ReleaseDC(window_, dc);
    // Wine sends what was drawn to the display only when a thread waits for messages. This waits for none.
    if (under_wine_) MsgWaitForMultipleObjects(0, nullptr, FALSE, 0, 0);
  }

  void copy_desktop(const Image& out) override {
    const Dib copy(real_mode().size);
    const HDC screen = GetDC(nullptr);
    const HDC memory = CreateCompatibleDC(screen);
    SelectObject(memory, copy.bitmap);
    BitBlt(memory, 0, 0, copy.image.size.width, copy.image.size.height, screen, 0, 0, SRCCOPY);
    if (under_wine_ && IsWindowVisible(window_)) copy_client_area(memory);
    GdiFlush();
    DeleteDC(memory);
    ReleaseDC(nullptr, screen);
    copy_clipped({copy.image, copy.image.bounds()}, out, {});
  }

  void set_cursor(const Image& image, Point hot_spot) override {
    const Dib colour(image.size);
    copy_clipped({image, image.bounds()}, colour.image, {});
    // Alpha decides what shows; the mask only has to exist. Its rows are multiples of 16 bits.
    const std::vector<uint8_t> opaque(
        static_cast<size_t>(round_up(image.size.width, 16) / 8) * image.size.height, 0xFF);
    ICONINFO info{FALSE, static_cast<DWORD>(hot_spot.x), static_cast<DWORD>(hot_spot.y),
                  CreateBitmap(image.size.width, image.size.height, 1, 1, opaque.data()), colour.bitmap};
    replace_cursor(CreateIconIndirect(&info));
    DeleteObject(info.hbmMask);
  }

  void show_cursor(bool visible) override { SetCursor(visible ? cursor_ : nullptr); }

  [[nodiscard]] Point cursor_position() const override {
    POINT now{};
    GetCursorPos(&now);
    return {now.x, now.y};
  }

  void set_cursor_position(Point to) override { SetCursorPos(to.x, to.y); }

  [[nodiscard]] Rect client_rect() const override {
    POINT corner{};
    RECT client{};
    ClientToScreen(window_, &corner);
    GetClientRect(window_, &client);
    return Rect::of({client.right, client.bottom}, {corner.x, corner.y});
  }

 private:
  // From Wine's own copy of the window, which the display lacks until a new window has handled its messages.
  void copy_client_area(HDC desktop) {
    const HDC own = GetDCEx(window_, nullptr, DCX_CACHE);
    const Rect client = client_rect();
    BitBlt(desktop, client.left, client.top, client.width(), client.height(), own, 0, 0, SRCCOPY);
    ReleaseDC(window_, own);
  }

  void replace_cursor(HCURSOR next) {
    if (cursor_ && GetCursor() == cursor_) SetCursor(next);
    if (cursor_) DestroyCursor(cursor_);
    cursor_ = next;
  }

  HWND window_;
  bool under_wine_ = runs_under_wine();
  HCURSOR cursor_ = nullptr;
};

}  // namespace

std::unique_ptr<Window> open_window(WindowHandle handle) {
  return std::make_unique<Win32Window>(reinterpret_cast<HWND>(handle));
}

}  // namespace soft9
