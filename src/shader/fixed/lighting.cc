#include "shader/fixed/lighting.h"

#include "shader/fixed/values.h"

namespace soft9::shader {
namespace {

struct Incidence {
  Vec3 towards;    // the light
  Value strength;  // after attenuation and the cone
};

Value spot_factor(Builder& b, const FixedValues::Light& light, const Vec3& towards) {
  const auto [inner, outer, falloff, unused] = uniform(b, light.cone);
  const Value cosine = dot<3>(towards, uniform(b, light.towards));
  const Value between = pow(saturate((cosine - outer) * rcp(inner - outer)), falloff);
  return select(cosine > inner, 1.0F, select(cosine > outer, between, 0.0F));
}

Incidence incidence(Builder& b, LightType type, const FixedValues::Light& light, const Vec3& position) {
  if (type == LightType::Directional) return {xyz(uniform(b, light.towards)), b.constant(1)};
  const Vec4 place = uniform(b, light.position), attenuation = uniform(b, light.attenuation);
  const Vec3 offset = components<3>([&](size_t c) { return place[c] - position[c]; });
  const Value squared = dot<3>(offset, offset), distance = squared * rsq(squared);
  const Value divisor = mad(squared, attenuation[2], mad(distance, attenuation[1], attenuation[0]));
  Incidence result{normalize(offset), select(distance > attenuation[3], 0.0F, rcp(divisor))};
  if (type == LightType::Spot) result.strength = result.strength * spot_factor(b, light, result.towards);
  return result;
}

void add_light(Vec3& sum, Value amount, const Vec4& colour) {
  for (size_t c = 0; c < 3; ++c) sum[c] = mad(amount, colour[c], sum[c]);
}

}  // namespace

VertexColours light_vertex(Builder& b, const LightingKey& key, const EyeSpace& eye,
                           const VertexColours& own) {
  Vec3 ambient = xyz(uniform(b, kFixed.ambient_light)), diffuse = xyz(b.constants(0, 0, 0, 0)),
       specular = diffuse;
  const Vec3 from_viewer = key.local_viewer ? normalize(eye.position) : xyz(b.constants(0, 0, 1, 0));
  for (size_t i = 0; i < key.lights.size() && key.lights[i] != LightType::Off; ++i) {
    const FixedValues::Light& light = kFixed.lights[i];
    const Incidence in = incidence(b, key.lights[i], light, eye.position);
    const Value facing = dot<3>(eye.normal, in.towards);
    add_light(ambient, in.strength, uniform(b, light.ambient));
    add_light(diffuse, max(facing, 0.0F) * in.strength, uniform(b, light.diffuse));

    const Value highlight = dot<3>(
        eye.normal, normalize(components<3>([&](size_t c) { return in.towards[c] - from_viewer[c]; })));
    const Value shine = pow(highlight, uniform(b, kFixed.power)) * in.strength;
    add_light(specular, select(both(facing > 0.0F, highlight > 0.0F), shine, 0.0F),
              uniform(b, light.specular));
  }

  const auto material = [&](MaterialSource source, const Float4& member) {
    if (source == MaterialSource::Material) return uniform(b, member);
    return source == MaterialSource::Diffuse ? own.diffuse : own.specular;
  };
  VertexColours lit{material(key.diffuse_source, kFixed.diffuse), own.specular};
  const Vec4 emissive = material(key.emissive_source, kFixed.emissive),
             shade = material(key.ambient_source, kFixed.ambient);
  const Vec4 gloss = material(key.specular_source, kFixed.specular);
  for (size_t c = 0; c < 3; ++c) {
    lit.diffuse[c] = mad(diffuse[c], lit.diffuse[c], mad(ambient[c], shade[c], emissive[c]));
    if (key.specular) lit.specular[c] = specular[c] * gloss[c];
  }
  return lit;
}

}  // namespace soft9::shader
