// From the device's state to the numbers that fixed function works with, a group at a time.
#pragma once

#include "d3d9/state/state.h"

namespace soft9::d3d9 {

// Calls visit(number, parameters) for each light that counts. Gives how many are enabled.
template <class Visit>
size_t for_each_light(const State& state, const Visit& visit) {
  size_t count = 0;
  for (const auto& [index, light] : state.lights) {
    if (!light.enabled || light.parameters.Type < D3DLIGHT_POINT ||
        light.parameters.Type > D3DLIGHT_DIRECTIONAL)
      continue;
    if (count < shader::kSoftwareLights) visit(count, light.parameters);
    ++count;
  }
  return count;
}

// Only what `key` reads of the transforms.
void update_transforms(const State& state, const StateKey& key, shader::FixedValues& out);
void update_lights(const State& state, shader::FixedValues& out);
void update_values(const State& state, shader::FixedValues& out);

// For indexed blending: a FixedValues::ToEye for each world matrix, up to the first after those that are set.
void update_matrix_table(const State& state, std::vector<Float4>& table, shader::FixedValues& out);

}  // namespace soft9::d3d9
