#include "platform/window.h"

#include <cstring>

#include "platform/scaling.h"

namespace soft9 {

void Window::make_room_for_overlay(Size size) {
  if (covered_.size == size) return;
  const size_t pitch = row_bytes(kX8R8G8B8, size.width);
  covered_memory_ = PixelMemory(image_bytes(kX8R8G8B8, pitch, size.height));
  covered_ = {&kX8R8G8B8, size, covered_memory_.data(), pitch};
}

void Window::show(const std::optional<Region>& pixels, Point at, std::span<const Rect> areas,
                  const std::optional<Image>& overlay) {
  if (const std::optional<Image> image = !overlay ? std::nullopt : pixels ? pixels->image : canvas()) {
    const Point shift = pixels ? Point{pixels->rect.left - at.x, pixels->rect.top - at.y} : Point{};
    for (const Rect& area : areas)
      if (const Rect hidden =
              intersection(intersection(area, covered_.bounds()).moved(shift.x, shift.y), image->bounds());
          !hidden.empty())
        copy_clipped({*image, hidden}, covered_, {hidden.left - shift.x, hidden.top - shift.y});
  }
  put_pixels(pixels, at, areas, overlay);
}

void Window::capture_desktop(const Image& out) {
  copy_desktop(out);
  const Rect hidden = intersection(covered_.bounds(), Rect::of(client_size()));
  if (!hidden.empty()) copy_clipped({covered_, hidden}, out, client_rect().origin());
}

Point Window::cursor_in(Size mode) const {
  const Point at = cursor_position();
  const Rect client = client_rect();
  return Scaling(mode, client.size()).to_mode({at.x - client.left, at.y - client.top});
}

// Programs echo each move, and a move to where the cursor already is would report another.
void Window::move_cursor(Point to, std::optional<Size> mode) {
  const Rect client = client_rect();
  if (!mode || client.empty()) {
    if (to != cursor_position()) set_cursor_position(to);
  } else if (to != cursor_in(*mode)) {
    const Point scaled = Scaling(*mode, client.size()).to_client(to);
    set_cursor_position({client.left + scaled.x, client.top + scaled.y});
  }
}

void copy_clipped(const Region& pixels, const Image& to, Point at) {
  const Rect area = intersection(Rect::of(pixels.rect.size(), at), to.bounds());
  const Rect from = area.moved(pixels.rect.left - at.x, pixels.rect.top - at.y);
  for (int y = 0; y < area.height(); ++y)
    std::memcpy(to.at({area.left, area.top + y}), pixels.image.at({from.left, from.top + y}),
                row_bytes(kX8R8G8B8, area.width()));
}

}  // namespace soft9
