#include "d3d9/translation/matrix.h"

#include <array>
#include <cmath>

namespace soft9::d3d9 {

D3DMATRIX product(const D3DMATRIX& a, const D3DMATRIX& b) {
  D3DMATRIX result{};
  for (int row = 0; row < 4; ++row)
    for (int i = 0; i < 4; ++i)
      for (int column = 0; column < 4; ++column) result.m[row][column] += times(a.m[row][i], b.m[i][column]);
  return result;
}

// By cofactors.
std::optional<D3DMATRIX> inverse(const D3DMATRIX& matrix) {
  std::array<std::array<double, 4>, 4> cofactors{};
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      const auto at = [&](int r, int c) -> double { return matrix.m[(row + r) % 4][(column + c) % 4]; };
      const double minor = at(1, 1) * (at(2, 2) * at(3, 3) - at(2, 3) * at(3, 2)) -
                           at(1, 2) * (at(2, 1) * at(3, 3) - at(2, 3) * at(3, 1)) +
                           at(1, 3) * (at(2, 1) * at(3, 2) - at(2, 2) * at(3, 1));
      cofactors[row][column] = (row + column) % 2 ? -minor : minor;
    }
  }
  double determinant = 0;
  for (int column = 0; column < 4; ++column) determinant += matrix.m[0][column] * cofactors[0][column];
  if (determinant == 0 || !std::isfinite(determinant)) return std::nullopt;

  D3DMATRIX result{};
  for (int row = 0; row < 4; ++row)
    for (int column = 0; column < 4; ++column)
      result.m[row][column] = static_cast<float>(cofactors[column][row] / determinant);
  return result;
}

}  // namespace soft9::d3d9
