#include "raster/vertices.h"

#include <cstring>

namespace soft9 {
namespace {

constexpr Vector4 kOrigin{0, 0, 0, 1};

template <class T, size_t kCount>
Vector4 read_as(const uint8_t* data, float full_scale = 1) {
  std::array<T, kCount> stored;
  std::memcpy(stored.data(), data, sizeof stored);
  Vector4 result = kOrigin;
  for (size_t i = 0; i < kCount; ++i)
    result[i] = full_scale == 1 ? stored[i] : std::max(stored[i] / full_scale, -1.0F);
  return result;
}

template <class Real>
std::array<Real, 4> transformed(const Vector4& v, const Matrix& m) {
  std::array<Real, 4> result{};
  for (size_t row = 0; row < 4; ++row)
    for (size_t column = 0; column < 4; ++column) result[column] += Real{v[row]} * m[row][column];
  return result;
}

Colour lit(const VertexStage::Lighting& lighting, size_t index) {
  const auto colour = [&](const VertexStage::Lighting::Material& m) {
    return m.from_vertex.read(index, m.otherwise);
  };
  Colour result = colour(lighting.emissive);
  for (int c = 0; c < 3; ++c) result[c] += colour(lighting.ambient)[c] * lighting.ambient_light[c];
  result[kAlpha] = colour(lighting.diffuse)[kAlpha];
  return result;
}

std::array<float, 3> texture_coordinates(const VertexStage::Texturing& t, size_t index) {
  Vector4 v = t.coordinates.read(index, kOrigin);
  if (t.transform) {
    // The 1 comes straight after the coordinates, so that 2D ones are moved by the matrix's third row.
    if (t.coordinates.type < ElementType::Float3)
      std::swap(v[3], v[static_cast<size_t>(t.coordinates.type) + 1]);
    v = transformed<float>(v, *t.transform);
  }
  return {v[0], v[1], t.cube ? v[2] : t.divisor ? v[*t.divisor] : 1};
}

}  // namespace

size_t size_of(ElementType type) {
  constexpr uint8_t kSizes[] = {4, 8, 12, 16, 4, 4, 4, 8, 4, 4, 8, 4, 8};
  return kSizes[static_cast<size_t>(type)];
}

Vector4 Element::read(size_t index, const Vector4& if_absent) const {
  if (!data) return if_absent;
  const uint8_t* const at = data + index * stride;
  switch (type) {
    case ElementType::Float1: return read_as<float, 1>(at);
    case ElementType::Float2: return read_as<float, 2>(at);
    case ElementType::Float3: return read_as<float, 3>(at);
    case ElementType::Float4: return read_as<float, 4>(at);
    case ElementType::Argb: {
      uint32_t argb = 0;
      std::memcpy(&argb, at, sizeof argb);
      return colour_from_argb(argb);
    }
    case ElementType::Bytes4: return read_as<uint8_t, 4>(at);
    case ElementType::Shorts2: return read_as<int16_t, 2>(at);
    case ElementType::Shorts4: return read_as<int16_t, 4>(at);
    case ElementType::UnitBytes4: return read_as<uint8_t, 4>(at, 255);
    case ElementType::UnitShorts2: return read_as<int16_t, 2>(at, 32767);
    case ElementType::UnitShorts4: return read_as<int16_t, 4>(at, 32767);
    case ElementType::UnitWords2: return read_as<uint16_t, 2>(at, 65535);
    case ElementType::UnitWords4: return read_as<uint16_t, 4>(at, 65535);
  }
  return if_absent;
}

Vertex VertexStage::process(size_t index, uint32_t wanted) const {
  Vertex v{};
  const Vector4 p = position.read(index, kOrigin);
  if (transform) {
    const auto [x, y, z, w] = transformed<double>(p, transform->to_clip);
    v = {(x + w) * transform->width / 2 + transform->left * w,
         (w - y) * transform->height / 2 + transform->top * w, z, w};
  } else {
    const double w = p[3] > 0 && std::isnormal(p[3]) ? 1.0 / p[3] : 1;  // 2D programs often leave RHW at 0
    v = {p[0] * w, p[1] * w, p[2] * w, w};
  }

  const auto set_colour = [&](int first, const Colour& colour) {
    for (int c = 0; c < 4; ++c) v.attributes[first + c] = colour[c] > 0 ? std::min(colour[c], 1.0F) : 0;
  };
  if (wanted >> kDiffuse & 15)
    set_colour(kDiffuse, lighting ? lit(*lighting, index) : diffuse.read(index, {1, 1, 1, 1}));
  if ((wanted >> kSpecular & 15) && !lighting) set_colour(kSpecular, specular.read(index, {}));
  for (int stage = 0; stage < kTextureStages; ++stage) {
    const int first = kTextureCoordinates + 3 * stage;
    if (wanted >> first & 1)
      std::ranges::copy(texture_coordinates(texturing[stage], index), &v.attributes[first]);
  }
  v.point_size = point_size.read(index, {usual_point_size})[0];
  return v;
}

}  // namespace soft9
