#pragma once

#include <d3d9.h>

#include "runtime/format_support.h"

namespace soft9::d3d9 {

D3DCAPS9 device_caps(const FormatSupport& support, D3DDEVTYPE type, int shader_model);

// Raises them to what a device has while it processes vertices in software.
void add_software_vertex_processing(D3DCAPS9& caps);

}  // namespace soft9::d3d9
