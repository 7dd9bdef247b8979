#pragma once

#include <d3d9.h>

#include "runtime/profile.h"

namespace soft9::d3d9 {

D3DCAPS9 device_caps(const Profile& profile, D3DDEVTYPE type, bool extended);

}  // namespace soft9::d3d9
