// Fixed-function lights and materials.
#pragma once

#include "shader/builder.h"

namespace soft9::shader {

enum class LightType : uint8_t { Off, Point, Spot, Directional };
enum class MaterialSource : uint8_t { Material, Diffuse, Specular };

struct LightingKey {
  bool enabled = false;
  bool specular = false;
  bool local_viewer = false;
  MaterialSource diffuse_source{}, ambient_source{}, specular_source{}, emissive_source{};
  std::array<LightType, kSoftwareLights> lights{};
};

struct EyeSpace {
  Vec3 position, normal;
};
struct VertexColours {
  Vec4 diffuse, specular;
};
VertexColours light_vertex(Builder& b, const LightingKey& key, const EyeSpace& eye, const VertexColours& own);

}  // namespace soft9::shader
