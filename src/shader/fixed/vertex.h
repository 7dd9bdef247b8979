// Fixed-function vertex processing.
#pragma once

#include "shader/stages.h"

namespace soft9::shader {

enum class LightType : uint8_t { Off, Point, Spot, Directional };
enum class MaterialSource : uint8_t { Material, Diffuse, Specular };
enum class Generation : uint8_t { PassThrough, Normal, Position, Reflection, SphereMap };

struct LightingKey {
  bool enabled = false;
  bool specular = false;
  bool local_viewer = false;
  MaterialSource diffuse_source{}, ambient_source{}, specular_source{}, emissive_source{};
  std::array<LightType, kLights> lights{};
};

struct FixedVertexKey {
  struct Coordinates {
    uint8_t set = 0;
    Generation generation{};
    uint8_t count = 0;  // that the transform gives; 0 without one
    bool projected = false;
  };

  LightingKey lighting;
  std::array<Coordinates, kStages> coordinates;
  uint8_t matrices = 0;  // that are blended
  bool indexed = false;
  bool tweens = false;
  bool normalizes = false;
  bool scales_points = false;
  FogMode fog{};
  bool range_fog = false;
  bool by_semantic = false;  // ps_3_0 takes the elements of pre-transformed vertices as they are
};

VertexResult build_fixed_vertex(Builder& b, const FixedVertexKey& key, const ElementsKey& elements);
VertexResult build_pretransformed_vertex(Builder& b, const FixedVertexKey& key, const ElementsKey& elements);

struct EyeSpace {
  Vec3 position, normal;
};
struct VertexColours {
  Vec4 diffuse, specular;
};
VertexColours light_vertex(Builder& b, const LightingKey& key, const EyeSpace& eye, const VertexColours& own);

// The share of a colour that fog leaves, at a distance.
Value fog_factor(Builder& b, FogMode mode, Value distance);

}  // namespace soft9::shader
