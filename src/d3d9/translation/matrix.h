// Direct3D's matrices, which multiply row vectors.
#pragma once

#include <d3d9.h>

#include <optional>

namespace soft9::d3d9 {

inline constexpr D3DMATRIX kIdentity{{.m = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}};

// Zero wins, even over infinity or NaN.
constexpr float times(float a, float b) { return a == 0 || b == 0 ? 0 : a * b; }

D3DMATRIX product(const D3DMATRIX& a, const D3DMATRIX& b);

// Nothing if it is singular.
std::optional<D3DMATRIX> inverse(const D3DMATRIX& matrix);

}  // namespace soft9::d3d9
