#include "renderer/vertex.h"

namespace renderer {
namespace {

Vec from_colour(const D3DCOLORVALUE& c) { return {c.r, c.g, c.b, c.a}; }

Vec material_colour(const State& state, const Attributes& inputs, D3DRENDERSTATETYPE source,
                    const D3DCOLORVALUE& own) {
  if (!state[D3DRS_COLORVERTEX] || state[source] == D3DMCS_MATERIAL) return from_colour(own);
  return inputs.get(state[source] == D3DMCS_COLOR1 ? kDiffuse : kSpecular, from_colour(own));
}

struct Ray {
  Vec to_light;
  Real strength;
};

Ray ray_from(const State& state, const D3DLIGHT9& l, const Vec& position) {
  const Vec backwards = normalised(Vec{l.Direction.x, l.Direction.y, l.Direction.z, 0} * state.view) * -1;
  if (l.Type == D3DLIGHT_DIRECTIONAL) return {backwards, 1};

  const Vec offset = Vec{l.Position.x, l.Position.y, l.Position.z, 1} * state.view - position;
  const Real d = length(offset);
  const Real attenuation = reciprocal(l.Attenuation0 + l.Attenuation1 * d + l.Attenuation2 * d * d);
  Ray ray{normalised(offset), choose(less(l.Range, d), 0, attenuation)};
  if (l.Type == D3DLIGHT_SPOT) {
    const Real rho = dot3(backwards, ray.to_light);
    const Real inner = rounded(std::cos(l.Theta / 2.0)), outer = rounded(std::cos(l.Phi / 2.0));
    const Real between = pow(saturate((rho - outer) / (inner - outer)), l.Falloff);
    ray.strength = ray.strength * choose(less(inner, rho), 1, choose(less(outer, rho), between, 0));
  }
  return ray;
}

}  // namespace

void light(const State& state, const Attributes& inputs, const Vec& position, const Vec& normal,
           Attributes& outputs) {
  const D3DMATERIAL9& m = state.material;
  const Vec to_eye = state[D3DRS_LOCALVIEWER] ? normalised(position) * -1 : Vec{0, 0, -1, 0};
  Vec ambient = from_argb(state[D3DRS_AMBIENT]), diffuse, specular;
  for (const D3DLIGHT9& l : state.lights) {
    const auto [to_light, strength] = ray_from(state, l, position);
    const Real facing = dot3(normal, to_light);
    const Real alignment = dot3(normal, normalised(to_eye + to_light));
    // With a power of 0, the formula gives 1 where the `lit` instruction gives 0.
    const Real highlight =
        choose(less(0, alignment), pow(alignment, m.Power), m.Power == 0 ? kAnyFraction : 0);
    ambient = ambient + from_colour(l.Ambient) * strength;
    diffuse = diffuse + from_colour(l.Diffuse) * (max(facing, 0) * strength);
    specular = specular + from_colour(l.Specular) * (choose(less(0, facing), highlight, 0) * strength);
  }

  const Vec surface = material_colour(state, inputs, D3DRS_DIFFUSEMATERIALSOURCE, m.Diffuse);
  Vec first = material_colour(state, inputs, D3DRS_EMISSIVEMATERIALSOURCE, m.Emissive) +
              material_colour(state, inputs, D3DRS_AMBIENTMATERIALSOURCE, m.Ambient) * ambient +
              surface * diffuse;
  first[3] = surface[3];
  outputs.set(kDiffuse, saturate(first));
  if (!state[D3DRS_SPECULARENABLE]) return;

  Vec second = saturate(material_colour(state, inputs, D3DRS_SPECULARMATERIALSOURCE, m.Specular) * specular);
  second[3] = outputs.get(kSpecular)[3];
  outputs.set(kSpecular, second);
}

}  // namespace renderer
