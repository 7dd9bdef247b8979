// Quicker ways to draw a texture times a tint. Each picks the texels that the general route would.
#pragma once

#include "geometry/gather.h"

namespace soft9 {

enum class DrawRoute : uint8_t {
  General,
  Tinted,  // any primitive, even with shaded colours and an early depth test
  // For an upright rectangle of one tint, with no test:
  Blit,    // a texture at any scale
  Sprite,  // a texel for each pixel
  Solid,   // no texture
};
inline constexpr std::array<std::string_view, 5> kDrawRouteNames{"general", "tinted", "blit", "sprite",
                                                                 "solid"};

// What it gives is null if the primitive needs another route, and good until the next call.
class RouteChooser {
 public:
  void begin(const Piece& piece);

  [[nodiscard]] bool takes_any() const { return takes_any_; }
  const TintedDraw* for_any(const Interpolants& primitive) {
    return add_varyings(primitive) ? &draw_ : nullptr;
  }
  std::pair<DrawRoute, const TintedDraw*> for_rectangle(const Interpolants& rectangle);

 private:
  bool add_factor(const TintedTexture::Factor& factor, const Piece& piece);
  bool add_varyings(const Interpolants& primitive);

  bool takes_any_ = false, takes_rectangles_ = false;
  TintedDraw of_piece_, draw_;
};

}  // namespace soft9
