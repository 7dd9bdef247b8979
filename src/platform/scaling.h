// A full-screen mode that the display lacks, shown in a client area of another size.
#pragma once

#include <atomic>

#include "base/geometry.h"

namespace soft9 {

enum class ScalingStyle {
  Shape,    // as large as it fits without changing that
  Stretch,  // over the whole client area
  Integer,  // by a whole number, with a point filter
};

// That of the device which has the full screen.
inline std::atomic<ScalingStyle> g_scaling_style = ScalingStyle::Shape;

struct Scaling {
  Scaling(Size shown, Size client) : mode(shown) {
    const auto scaled = [](int side, int to, int from) {
      return std::max(static_cast<int>((2 * int64_t{side} * to + from) / (2 * int64_t{from})), 1);
    };
    const bool is_narrower = int64_t{mode.width} * client.height < int64_t{client.width} * mode.height;
    Size size = is_narrower ? Size{scaled(mode.width, client.height, mode.height), client.height}
                            : Size{client.width, scaled(mode.height, client.width, mode.width)};
    const ScalingStyle style = g_scaling_style;
    const int times = std::min(client.width / mode.width, client.height / mode.height);
    keeps_pixels = style == ScalingStyle::Integer && times > 0;
    if (keeps_pixels) size = {times * mode.width, times * mode.height};
    if (style == ScalingStyle::Stretch) size = client;
    size = {std::max(size.width, 1), std::max(size.height, 1)};
    picture = Rect::of(size, {(client.width - size.width) / 2, (client.height - size.height) / 2});
  }

  // The pixel of the mode that a pixel of the client area shows. In a black bar, the nearest.
  [[nodiscard]] Point to_mode(Point p) const {
    return {stretched(p.x - picture.left, picture.width(), mode.width),
            stretched(p.y - picture.top, picture.height(), mode.height)};
  }

  [[nodiscard]] Point to_client(Point p) const {
    return {picture.left + stretched(p.x, mode.width, picture.width()),
            picture.top + stretched(p.y, mode.height, picture.height())};
  }

  Size mode;
  Rect picture;  // in the client area
  bool keeps_pixels = false;

 private:
  // By pixel centres.
  static constexpr int stretched(int at, int from, int to) {
    return static_cast<int>((2 * int64_t{std::clamp(at, 0, from - 1)} + 1) * to / (2 * int64_t{from}));
  }
};

}  // namespace soft9
