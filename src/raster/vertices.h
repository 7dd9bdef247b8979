// From a program's vertex data to positions and attributes.
#pragma once

#include "raster/pixel_state.h"

namespace soft9 {

using Vector4 = std::array<float, 4>;
using Matrix = std::array<Vector4, 4>;  // for row vectors

struct Vertex {
  // On the target, times w. Doubles, so that clipping a huge triangle does not move its edges.
  double x, y, z, w;
  std::array<float, kAttributes> attributes;
  float point_size;
};

// Has Direct3D's values.
enum class ElementType : uint8_t {
  Float1,
  Float2,
  Float3,
  Float4,
  Argb,
  Bytes4,
  Shorts2,
  Shorts4,
  UnitBytes4,
  UnitShorts2,
  UnitShorts4,
  UnitWords2,
  UnitWords4,
};

size_t size_of(ElementType type);

// One element of each vertex. An absent one has no data.
struct Element {
  const uint8_t* data = nullptr;
  size_t stride = 0;
  ElementType type = ElementType::Float4;

  [[nodiscard]] Vector4 read(size_t index, const Vector4& if_absent) const;
};

struct VertexStage {
  // With no lights, a lit vertex is its emissive colour plus its share of the ambient light.
  struct Lighting {
    struct Material {
      Element from_vertex;
      Colour otherwise;
    };
    Material diffuse, ambient, emissive;
    Colour ambient_light;
  };

  struct Texturing {
    Element coordinates;
    std::optional<Matrix> transform;
    std::optional<int> divisor;  // which coordinate divides the others
    bool cube = false;
  };

  struct Transform {
    Matrix to_clip;
    double left, top, width, height;  // of the viewport
  };

  Element position, diffuse, specular, point_size;
  std::optional<Transform> transform;  // none: positions are on the target already
  std::optional<Lighting> lighting;
  std::array<Texturing, kTextureStages> texturing;
  float usual_point_size = 1;

  // Of the attributes, only those in the set of bits `wanted` are sure to be made.
  [[nodiscard]] Vertex process(size_t index, uint32_t wanted) const;
};

}  // namespace soft9
