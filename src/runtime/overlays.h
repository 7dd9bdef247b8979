// What happens to a full-screen frame on its way to the window, and never shows in a surface.
#pragma once

#include <vector>

#include "format/image.h"
#include "platform/scaling.h"

namespace soft9 {

using GammaRamp = std::array<std::array<uint16_t, 256>, 3>;  // red, green, blue

GammaRamp identity_ramp();

// The pixels are X8R8G8B8.
void apply_gamma(const GammaRamp& ramp, const Region& pixels);

struct Cursor {
  static Cursor of(const Image& argb, Point hot_spot, bool is_visible);

  // Blends it onto a client area of X8R8G8B8, scaled as the mode is. `at` is in the mode.
  void draw(const Image& client, const Scaling& scaling, Point at) const;

  std::vector<std::array<uint8_t, 4>> pixels;
  Size size;
  Point hot_spot;
  bool is_visible;
};

}  // namespace soft9
