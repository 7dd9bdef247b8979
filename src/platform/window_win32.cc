#include <windows.h>

#include <cstring>
#include <optional>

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

  ~Win32Window() override {
    set_full_screen(false);
    replace_cursor(nullptr);
  }

  Size client_size() override {
    RECT client{};
    if (IsIconic(window_) || !GetClientRect(window_, &client)) return {};
    return {client.right, client.bottom};
  }

  void show(const Region& pixels, Point at) override {
    // A DC of our own: one that the window owns may have a mapping mode or a clip region set.
    const HDC dc = GetDCEx(window_, nullptr, DCX_CACHE | DCX_CLIPSIBLINGS);
    if (!dc) return;
    const Size size = pixels.rect.size();
    const BITMAPINFO info = top_down_32_bit({static_cast<int>(pixels.image.pitch / 4), size.height});
    SetDIBitsToDevice(dc, at.x, at.y, size.width, size.height, pixels.rect.left, 0, 0, size.height,
                      pixels.image.at({0, pixels.rect.top}), &info, DIB_RGB_COLORS);
    ReleaseDC(window_, dc);
  }

  void capture_desktop(const Image& out) override {
    const Dib copy(desktop_mode().size);
    const HDC screen = GetDC(nullptr);
    const HDC memory = CreateCompatibleDC(screen);
    SelectObject(memory, copy.bitmap);
    BitBlt(memory, 0, 0, copy.image.size.width, copy.image.size.height, screen, 0, 0, SRCCOPY);
    GdiFlush();
    DeleteDC(memory);
    ReleaseDC(nullptr, screen);
    copy_clipped({copy.image, copy.image.bounds()}, out, {});
  }

  void set_full_screen(bool on) override {
    if (on == windowed_.has_value()) return;
    if (on) {
      Placement& before = windowed_.emplace(
          Placement{GetWindowLongW(window_, GWL_STYLE), GetWindowLongW(window_, GWL_EXSTYLE)});
      GetWindowRect(window_, &before.rect);
      const Size desktop = desktop_mode().size;
      place({static_cast<LONG>((before.style & ~WS_OVERLAPPEDWINDOW) | WS_POPUP | WS_VISIBLE),
             before.extended_style & ~WS_EX_OVERLAPPEDWINDOW,
             {0, 0, desktop.width, desktop.height}},
            SWP_SHOWWINDOW);
    } else {
      windowed_->style |= GetWindowLongW(window_, GWL_STYLE) & WS_VISIBLE;
      place(*windowed_, SWP_NOZORDER | SWP_NOACTIVATE);
      windowed_.reset();
    }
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

  void move_cursor(Point on_desktop) override {
    // Programs echo each WM_MOUSEMOVE here, and setting the position sends another.
    POINT now{};
    if (!GetCursorPos(&now) || now.x != on_desktop.x || now.y != on_desktop.y)
      SetCursorPos(on_desktop.x, on_desktop.y);
  }

 private:
  struct Placement {
    LONG style;
    LONG extended_style;
    RECT rect{};
  };

  void place(const Placement& p, UINT flags) {
    SetWindowLongW(window_, GWL_STYLE, p.style);
    SetWindowLongW(window_, GWL_EXSTYLE, p.extended_style);
    SetWindowPos(window_, HWND_TOP, p.rect.left, p.rect.top, p.rect.right - p.rect.left,
                 p.rect.bottom - p.rect.top, SWP_FRAMECHANGED | flags);
  }

  void replace_cursor(HCURSOR next) {
    if (cursor_ && GetCursor() == cursor_) SetCursor(next);
    if (cursor_) DestroyCursor(cursor_);
    cursor_ = next;
  }

  HWND window_;
  std::optional<Placement> windowed_;
  HCURSOR cursor_ = nullptr;
};

}  // namespace

std::unique_ptr<Window> open_window(WindowHandle handle) {
  return std::make_unique<Win32Window>(reinterpret_cast<HWND>(handle));
}

}  // namespace soft9
