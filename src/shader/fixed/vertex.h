// Fixed-function vertex processing.
#pragma once

#include "shader/fixed/lighting.h"
#include "shader/stages.h"

namespace soft9::shader {

enum class Generation : uint8_t { PassThrough, Normal, Position, Reflection, SphereMap };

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

}  // namespace soft9::shader
