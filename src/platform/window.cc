#include "platform/window.h"

#include <cstring>

namespace soft9 {

std::optional<Point> cursor_move(Point now, Point wanted, std::optional<Size> mode, const Rect& client) {
  if (now == wanted) return std::nullopt;  // an echo of GetCursorPos, which is never scaled
  if (!mode || client.empty()) return wanted;
  if (map_point({now.x - client.left, now.y - client.top}, client.size(), *mode) == wanted)
    return std::nullopt;
  const Point inside{std::clamp(wanted.x, 0, mode->width - 1), std::clamp(wanted.y, 0, mode->height - 1)};
  const Point scaled = map_point(inside, *mode, client.size());
  return Point{client.left + scaled.x, client.top + scaled.y};
}

void copy_clipped(const Region& pixels, const Image& to, Point at) {
  const Rect area = intersection(Rect::of(pixels.rect.size(), at), to.bounds());
  const Rect from = area.moved(pixels.rect.left - at.x, pixels.rect.top - at.y);
  for (int y = 0; y < area.height(); ++y)
    std::memcpy(to.at({area.left, area.top + y}), pixels.image.at({from.left, from.top + y}),
                row_bytes(kX8R8G8B8, area.width()));
}

}  // namespace soft9
