#pragma once

#include <d3d9.h>

#include "runtime/format_support.h"

namespace soft9::d3d9 {

D3DCAPS9 device_caps(const FormatSupport& support, D3DDEVTYPE type, int shader_model);

}  // namespace soft9::d3d9
