// The front end for shaders.
#pragma once

#include "shader/bytecode/shader.h"
#include "shader/stages.h"

namespace soft9::shader {

// The device's state that a shader's code is specialised for.
struct Binding {
  const Shader& shader;
  std::span<const Int4> ints;
  std::span<const int32_t> bools;
  std::span<const SamplerKey> samplers;
};

VertexResult translate_vertex_shader(Builder& b, const Binding& binding, const ElementsKey& elements);

// With `multisampled`, inputs that ask for it are taken at the centroid.
PixelResult translate_pixel_shader(Builder& b, const Binding& binding, bool multisampled);

}  // namespace soft9::shader
