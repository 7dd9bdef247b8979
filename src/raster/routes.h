// Quicker ways to draw an upright rectangle. Each picks the texels that the general route would.
#pragma once

#include "geometry/gather.h"

namespace soft9 {

enum class DrawRoute : uint8_t {
  General,
  Blit,    // a texture at any scale
  Sprite,  // a texel for each pixel
  Solid,   // no texture
};
inline constexpr std::array<std::string_view, 4> kDrawRouteNames{"general", "blit", "sprite", "solid"};

// Fills in `draw`, unless the rectangle needs the general route.
DrawRoute choose_route(const Piece& piece, const Interpolants& rectangle, UprightDraw& draw);

}  // namespace soft9
