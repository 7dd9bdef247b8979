#pragma once

#include <d3d9.h>

namespace soft9::d3d9 {

// Reads the settings, and gives the program its first reference.
IDirect3D9Ex* make_direct3d(bool extended);

}  // namespace soft9::d3d9
