#include "platform/window.h"

#include <cstring>

#include "platform/scaling.h"

namespace soft9 {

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
