#pragma once

#include <d3d9.h>

#include "runtime/driver.h"

namespace soft9::d3d9 {

D3DCAPS9 device_caps(const Driver& driver, D3DDEVTYPE type, int shader_model);

}  // namespace soft9::d3d9
