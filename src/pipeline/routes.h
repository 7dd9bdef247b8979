// The ways in which a primitive can be drawn, and why one was not drawn by the narrow path.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace soft9 {

enum class DrawRoute : uint8_t { General, NarrowBlocks, NarrowRectangle };
inline constexpr std::array<std::string_view, 3> kDrawRouteNames{"general", "narrow", "narrow-upright"};

enum class Obstacle : uint8_t {
  None,
  Setting,
  Targets,
  TargetFormat,
  Blending,
  Query,
  Multisampling,
  Program,
  Colours,
  TextureFormat,
  Border,
  LevelOfDetail,
};
inline constexpr std::array<std::string_view, 12> kObstacleNames{
    "",
    "the setting routes = general",
    "no target, or several",
    "an sRGB target, or one of a rare or wide format",
    "a rare way of blending",
    "an occlusion query",
    "multisampling",
    "a long program, or one that computes with more than textures and colours",
    "colours that exceed 1, or that vary in perspective or in a long program",
    "a texture that is wide, signed or not flat",
    "a texture's border",
    "a level of detail that varies",
};

// Of some primitives.
struct RoutesTaken {
  uint16_t routes = 0, obstacles = 0;  // a bit for each

  void add(DrawRoute route) { routes |= 1 << static_cast<int>(route); }
  void add(Obstacle obstacle) { obstacles |= 1 << static_cast<int>(obstacle); }
};

}  // namespace soft9
