#include <cmath>

#include "random/generators.h"

D3DMATRIX product(const D3DMATRIX& a, const D3DMATRIX& b) {
  D3DMATRIX result{};
  for (int row = 0; row < 4; ++row)
    for (int column = 0; column < 4; ++column)
      for (int k = 0; k < 4; ++k) result.m[row][column] += a.m[row][k] * b.m[k][column];
  return result;
}

D3DMATRIX nearly_identity(Scene& s, float spread, Transform kind) {
  D3DMATRIX result{};
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < (kind == Transform::Affine ? 3 : 4); ++column)
      result.m[row][column] = s.between(-spread, spread);
    result.m[row][row] += 1;
  }
  return result;
}

namespace {

// Rigid, so that it keeps the lengths and angles that lights depend on.
D3DMATRIX rotation(int axis, float angle) {
  const int a = (axis + 1) % 3, b = (axis + 2) % 3;
  D3DMATRIX result{};
  result.m[axis][axis] = result.m[3][3] = 1;
  result.m[a][a] = result.m[b][b] = std::cos(angle);
  result.m[a][b] = std::sin(angle);
  result.m[b][a] = -std::sin(angle);
  return result;
}

}  // namespace

// It sees the cube from -1 to 1, and sometimes cuts it with the near or far plane, or stands inside it.
Camera random_camera(Scene& s) {
  Camera camera{nearly_identity(s, 0.25F, Transform::Affine), rotation(2, s.between(-3, 3))};
  const bool is_inside = s.chance(6);
  const float distance = is_inside ? 0.6F : s.between(2.2F, 3.5F);
  const int axis = s.below(2);
  camera.view = product(camera.view, rotation(axis, is_inside ? 0.9F : s.between(-0.5F, 0.5F)));
  camera.view.m[3][2] = distance;

  const float front = is_inside ? 0.3F : distance - (s.chance(10) ? 0.2F : 1.7F);
  const float back = distance + (s.chance(10) ? 0.2F : 2.5F);
  const bool has_perspective = is_inside || s.chance(70);
  D3DMATRIX& p = camera.projection;
  p.m[0][0] = s.between(0.9F, 1.2F) * (has_perspective ? distance : 1);
  p.m[1][1] = s.between(0.9F, 1.2F) * (has_perspective ? distance : 1);
  p.m[2][2] = (has_perspective ? back : 1) / (back - front);
  p.m[3][2] = -front * p.m[2][2];
  p.m[has_perspective ? 2 : 3][3] = 1;
  return camera;
}

void random_viewport(Scene& s, bool with_depth_range) {
  const auto margin = [&] { return static_cast<DWORD>(s.below(6)); };
  D3DVIEWPORT9 v{margin(), margin(), s.width - margin(), s.height - margin(), 0, 1};
  v.Width -= v.X;
  v.Height -= v.Y;
  if (with_depth_range) {
    v.MinZ = s.between(0, 0.3F);
    v.MaxZ = s.between(0.6F, 1);
  }
  if (s.chance(50) && s.keep()) {
    s.note("viewport at " + number_text(v.X) + "," + number_text(v.Y) + " of " + number_text(v.Width) + "x" +
           number_text(v.Height) + ", z " + text_of(std::array{v.MinZ, v.MaxZ}));
    Scene::require(s.device->SetViewport(&v));
  }
  if (s.chance(50)) {
    const RECT r{s.below(9), s.below(9), s.width - s.below(9), s.height - s.below(9)};
    s.note("scissor " + number_text(r.left) + "," + number_text(r.top) + " to " + number_text(r.right) + "," +
           number_text(r.bottom));
    Scene::require(s.device->SetScissorRect(&r));
    s.set(NAMED(D3DRS_SCISSORTESTENABLE), TRUE);
  }
}

void random_clip_planes(Scene& s) {
  DWORD enabled = 0;
  for (DWORD i = 0; i < 6; ++i) {
    Floats plane = s.floats(-1, 1);
    plane[3] = s.between(0.4F, 1);
    if (!s.chance(35) || !s.keep()) continue;
    s.note("clip plane " + number_text(i) + " = " + text_of(plane));
    Scene::require(s.device->SetClipPlane(i, plane.data()));
    enabled |= 1 << i;
  }
  s.set(NAMED(D3DRS_CLIPPLANEENABLE), enabled);
}
