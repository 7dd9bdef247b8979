#include "runtime/overlays.h"

#include <cstring>

namespace soft9 {

GammaRamp identity_ramp() {
  GammaRamp ramp{};
  for (auto& channel : ramp)
    for (size_t i = 0; i < channel.size(); ++i) channel[i] = static_cast<uint16_t>(i * 257);
  return ramp;
}

void apply_gamma(const GammaRamp& ramp, const Region& pixels) {
  for (int y = 0; y < pixels.rect.height(); ++y) {
    uint8_t* pixel = pixels.pixels().row(y);
    for (int x = 0; x < pixels.rect.width(); ++x, pixel += 4) {
      pixel[0] = static_cast<uint8_t>(ramp[kBlue][pixel[0]] >> 8);
      pixel[1] = static_cast<uint8_t>(ramp[kGreen][pixel[1]] >> 8);
      pixel[2] = static_cast<uint8_t>(ramp[kRed][pixel[2]] >> 8);
    }
  }
}

Cursor Cursor::of(const Image& argb, Point hot_spot, bool is_visible) {
  const Point inside{std::min(hot_spot.x, argb.size.width - 1), std::min(hot_spot.y, argb.size.height - 1)};
  Cursor cursor{{}, argb.size, inside, is_visible};
  cursor.pixels.resize(static_cast<size_t>(argb.size.area()));
  for (int y = 0; y < argb.size.height; ++y)
    std::memcpy(&cursor.pixels[static_cast<size_t>(y) * argb.size.width], argb.at({0, y}),
                row_bytes(kA8R8G8B8, argb.size.width));
  return cursor;
}

void Cursor::draw(const Image& client, const Scaling& scaling, Point at) const {
  const Rect place = Rect::of(size, {at.x - hot_spot.x, at.y - hot_spot.y});
  const Point first = scaling.to_client({place.left - 1, place.top - 1}),
              last = scaling.to_client({place.right, place.bottom});
  const int margin = divide_up(scaling.picture.width(), scaling.mode.width);  // to the edge of a mode's pixel
  const Rect around =
      intersection({first.x - margin, first.y - margin, last.x + margin, last.y + margin}, scaling.picture);
  for (int y = around.top; y < around.bottom; ++y) {
    for (int x = around.left; x < around.right; ++x) {
      const Point shown = scaling.to_mode({x, y}), own{shown.x - place.left, shown.y - place.top};
      if (!Rect::of({1, 1}, own).inside(size)) continue;
      const std::array<uint8_t, 4>& above = pixels[static_cast<size_t>(own.y) * size.width + own.x];
      uint8_t* const below = client.at({x, y});
      for (size_t c = 0; c < 3; ++c)
        below[c] = static_cast<uint8_t>((above[c] * above[3] + below[c] * (255 - above[3]) + 127) / 255);
    }
  }
}

}  // namespace soft9
