// The fog formulas, for vertices and pixels alike.
#pragma once

#include <numbers>

#include "shader/fixed/values.h"

namespace soft9::shader {

// The weight of a colour that fog leaves, at a distance.
inline Value fog_factor(Builder& b, FogMode mode, Value distance) {
  if (mode == FogMode::Linear) {
    const Value end = uniform(b, kFixed.fog_end);
    return (end - distance) * rcp(end - uniform(b, kFixed.fog_start));
  }
  const Value thickness = distance * uniform(b, kFixed.fog_density);
  return exp2((mode == FogMode::Exp2 ? thickness * thickness : thickness) * -std::numbers::log2e_v<float>);
}

}  // namespace soft9::shader
