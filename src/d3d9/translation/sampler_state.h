#pragma once

#include "d3d9/state/state.h"
#include "pipeline/pipeline.h"

namespace soft9::d3d9 {

// All but where the texels lie, for a slot that has a texture.
Sampler to_sampler(const State& state, size_t slot, const Palette* palette);

}  // namespace soft9::d3d9
