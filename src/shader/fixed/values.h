// The numbers that fixed function works with. Programs read them as uniforms, so changing one compiles
// nothing.
#pragma once

#include "shader/math.h"

namespace soft9::shader {

using Float4 = std::array<float, 4>;
using Columns = std::array<Float4, 4>;  // of a matrix for row vectors

struct FixedValues {
  // What takes a vertex to eye space. Those for indexed blending lie in a table in just this form.
  struct ToEye {
    Columns position;
    std::array<Float4, 3> normal;
  };
  struct Light {
    Float4 diffuse, specular, ambient;
    Float4 position;     // in eye space
    Float4 towards;      // the opposite of its direction, of length 1
    Float4 attenuation;  // and the range
    Float4 cone;         // the cosines of half of theta and of phi, and the falloff
  };
  struct Stage {
    Float4 constant;
    Float4 bump_matrix;  // 00, 01, 10, 11
    Float4 luminance;    // scale and offset
  };

  Columns to_clip, projection, world, from_eye;
  std::array<ToEye, 4> to_eye;
  std::array<Columns, kStages> texture_transforms;
  std::array<Float4, kClipPlanes> clip_planes;
  std::array<Light, kSoftwareLights> lights;
  Float4 diffuse, ambient, specular, emissive, ambient_light;
  Float4 last_matrix;  // that the table for indexed blending has, which stands for all beyond it
  Float4 point;        // the size, and the three scales
  float power, tween, viewport_height, alpha_reference;

  std::array<Stage, kStages> stages;
  Float4 texture_factor, blend_factor, fog_colour;
  float fog_start, fog_end, fog_density, fog_by_w;
  std::array<Float4, kPixelSamplers> texture_sizes;
};

// Names a member for uniform(): `kFixed.lights[2].cone`.
inline constexpr FixedValues kFixed{};

inline Value uniform(Builder& b, const float& member) {
  const ptrdiff_t bytes = reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&kFixed);
  return b.uniform(Bank::Fixed, static_cast<size_t>(bytes) / sizeof(float));
}

inline Vec4 uniform(Builder& b, const Float4& member) {
  return components<4>([&](size_t c) { return uniform(b, member[c]); });
}

inline Vec4 transformed(Builder& b, const Vec4& v, const Columns& member) {
  return components<4>([&](size_t c) { return dot<4>(v, uniform(b, member[c])); });
}

}  // namespace soft9::shader
