// What Direct3DShaderValidatorCreate9 gives. D3DX and the shader compiler hand it a shader instruction by
// instruction. Microsoft has not published its interface; this is the one that those callers use.
#pragma once

#include <d3d9.h>

namespace soft9::d3d9 {

// Gives the program its first reference.
IUnknown* make_shader_validator();

}  // namespace soft9::d3d9
