// A full-screen mode that the display lacks, shown as large as it fits without changing its shape.
#pragma once

#include "base/geometry.h"

namespace soft9 {

struct Scaling {
  constexpr Scaling(Size shown, Size client) : mode(shown) {
    const auto scaled = [](int side, int to, int from) {
      return std::max(static_cast<int>((2 * int64_t{side} * to + from) / (2 * int64_t{from})), 1);
    };
    const bool is_narrower = int64_t{mode.width} * client.height < int64_t{client.width} * mode.height;
    Size size = is_narrower ? Size{scaled(mode.width, client.height, mode.height), client.height}
                            : Size{client.width, scaled(mode.height, client.width, mode.width)};
    size = {std::max(size.width, 1), std::max(size.height, 1)};
    picture = Rect::of(size, {(client.width - size.width) / 2, (client.height - size.height) / 2});
  }

  // The pixel of the mode that a pixel of the client area shows. In a black bar, the nearest.
  [[nodiscard]] constexpr Point to_mode(Point p) const {
    return {stretched(p.x - picture.left, picture.width(), mode.width),
            stretched(p.y - picture.top, picture.height(), mode.height)};
  }

  [[nodiscard]] constexpr Point to_client(Point p) const {
    return {picture.left + stretched(p.x, mode.width, picture.width()),
            picture.top + stretched(p.y, mode.height, picture.height())};
  }

  Size mode;
  Rect picture;  // in the client area

 private:
  // By pixel centres.
  static constexpr int stretched(int at, int from, int to) {
    return static_cast<int>((2 * int64_t{std::clamp(at, 0, from - 1)} + 1) * to / (2 * int64_t{from}));
  }
};

}  // namespace soft9
