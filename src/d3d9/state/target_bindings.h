#pragma once

#include "d3d9/objects/surface.h"
#include "shader/terms.h"

namespace soft9::d3d9 {

// What the device draws to. It is no part of State, since state blocks leave it alone.
struct TargetBindings {
  bool in_scene = false;
  std::array<Pin<SurfaceObject>, shader::kTargets> targets;
  Pin<SurfaceObject> depth_stencil;
};

}  // namespace soft9::d3d9
