#include "d3d9/translation/state_key.h"

#include "d3d9/translation/fixed_values.h"
#include "d3d9/translation/sampler_state.h"

namespace soft9::d3d9 {
namespace {

using shader::BlendFactor;
using shader::StageOp;
using shader::Version;

static_assert(kMirrors<StageOp::Lerp, D3DTOP_LERP> &&
              kMirrors<shader::StageArgument::Source::Constant, D3DTA_CONSTANT>);
static_assert(kMirrors<BlendFactor::InvConstant, D3DBLEND_INVBLENDFACTOR> &&
              kMirrors<shader::BlendOp::Max, D3DBLENDOP_MAX>);
static_assert(kMirrors<shader::Comparison::Always, D3DCMP_ALWAYS> &&
              kMirrors<shader::FogMode::Linear, D3DFOG_LINEAR>);
static_assert(kMirrors<shader::LightType::Directional, D3DLIGHT_DIRECTIONAL> &&
              kMirrors<shader::Usage::Sample, D3DDECLUSAGE_SAMPLE>);
static_assert(kMirrors<shader::Generation::SphereMap, (D3DTSS_TCI_SPHEREMAP >> 16)> &&
              kMirrors<ElementType::Half4, D3DDECLTYPE_FLOAT16_4>);

shader::FogMode to_fog_mode(DWORD value) {
  return up_to(shader::FogMode::Linear, value, shader::FogMode::None);
}

shader::Blend to_blend(DWORD source, DWORD dest, DWORD operation, Text& ignored) {
  const auto factor = [&](DWORD value, BlendFactor unblended) {
    const bool is_second_source = value == D3DBLEND_SRCCOLOR2 || value == D3DBLEND_INVSRCCOLOR2;
    note_ignored(ignored, is_second_source, "D3DBLEND_SRCCOLOR2");
    if (is_second_source) return unblended;
    if (value == D3DBLEND_BOTHSRCALPHA) return BlendFactor::SrcAlpha;
    if (value == D3DBLEND_BOTHINVSRCALPHA) return BlendFactor::InvSrcAlpha;
    return up_to(BlendFactor::InvConstant, value, BlendFactor::Zero);
  };
  const shader::BlendOp op = up_to(shader::BlendOp::Max, operation, shader::BlendOp::Add);
  if (source == D3DBLEND_BOTHSRCALPHA) return {BlendFactor::SrcAlpha, BlendFactor::InvSrcAlpha, op};
  if (source == D3DBLEND_BOTHINVSRCALPHA) return {BlendFactor::InvSrcAlpha, BlendFactor::SrcAlpha, op};
  return {factor(source, BlendFactor::One), factor(dest, BlendFactor::Zero), op};
}

shader::OutputKey to_output_key(const State& state, const KeyInputs& inputs, Text& ignored) {
  const auto& r = state.render;
  shader::OutputKey key{.multisampled = inputs.multisampled};
  constexpr size_t kWriteMasks[] = {D3DRS_COLORWRITEENABLE, D3DRS_COLORWRITEENABLE1, D3DRS_COLORWRITEENABLE2,
                                    D3DRS_COLORWRITEENABLE3};
  for (size_t i = 0; i < shader::kTargets; ++i) {
    const Format* const format = inputs.targets[i];
    if (!format) continue;
    key.targets[i] = {.is_float = format->is_float(),
                      .has_alpha = format->channels[kAlpha].present(),
                      .srgb = r[D3DRS_SRGBWRITEENABLE] && has_srgb(*format)};
    for (int c = 0; c < 4; ++c)
      if (format->channels[c].present()) key.targets[i].channels |= r[kWriteMasks[i]] & (1 << c);
  }
  if (r[D3DRS_ALPHABLENDENABLE]) {
    key.colour_blend = key.alpha_blend =
        to_blend(r[D3DRS_SRCBLEND], r[D3DRS_DESTBLEND], r[D3DRS_BLENDOP], ignored);
    if (r[D3DRS_SEPARATEALPHABLENDENABLE])
      key.alpha_blend =
          to_blend(r[D3DRS_SRCBLENDALPHA], r[D3DRS_DESTBLENDALPHA], r[D3DRS_BLENDOPALPHA], ignored);
    // Older programs turn colour writes off this way.
    const int kept = (key.colour_blend.keeps_dest()
                          ? D3DCOLORWRITEENABLE_RED | D3DCOLORWRITEENABLE_GREEN | D3DCOLORWRITEENABLE_BLUE
                          : 0) |
                     (key.alpha_blend.keeps_dest() ? D3DCOLORWRITEENABLE_ALPHA : 0);
    for (shader::OutputKey::Target& target : key.targets) target.channels &= ~kept;
  }
  if (r[D3DRS_FOGENABLE] && !(inputs.pixel_shader && inputs.pixel_shader->version >= Version::V3_0)) {
    key.table_fog = to_fog_mode(r[D3DRS_FOGTABLEMODE]);
    key.fog = key.table_fog == shader::FogMode::None ? shader::OutputKey::Fog::Vertex
                                                     : shader::OutputKey::Fog::Table;
  }
  if (r[D3DRS_ALPHATESTENABLE]) key.alpha_test = to_comparison(r[D3DRS_ALPHAFUNC]);
  key.alpha_to_coverage = inputs.multisampled &&
                          (r[kAmdAlphaToCoverage] ||
                           (r[D3DRS_ADAPTIVETESS_Y] == vendors_switch("ATOC") && r[D3DRS_ALPHATESTENABLE]));
  return key;
}

shader::StageFunction to_function(DWORD op, const std::array<DWORD, 3>& arguments) {
  shader::StageFunction function{up_to(StageOp::Lerp, op, StageOp::Disable)};
  for (size_t i = 0; i < arguments.size(); ++i) {
    const DWORD source = arguments[i] & D3DTA_SELECTMASK;
    if (!function.reads(i)) continue;
    function.arguments[i] = {.source = static_cast<shader::StageArgument::Source>(
                                 source <= D3DTA_CONSTANT ? source : D3DTA_CURRENT),
                             .complement = (arguments[i] & D3DTA_COMPLEMENT) != 0,
                             .alpha_replicate = (arguments[i] & D3DTA_ALPHAREPLICATE) != 0};
  }
  return function;
}

// Gives how many stages are active. One whose colour needs a texture that is not there ends them.
size_t add_stages(const State& state, shader::StagesKey& key) {
  key.adds_specular = state.render[D3DRS_SPECULARENABLE] != FALSE;
  for (size_t i = 0; i < kStages; ++i) {
    const auto value = [&](D3DTEXTURESTAGESTATETYPE type) { return state.stage(i, type); };
    const shader::StageFunction colour = to_function(
        value(D3DTSS_COLOROP), {value(D3DTSS_COLORARG0), value(D3DTSS_COLORARG1), value(D3DTSS_COLORARG2)});
    if (colour.op == StageOp::Disable || (colour.reads_texture_argument() && !state.sampled_texture(i)))
      return i;
    key.stages[i] = {colour,
                     to_function(value(D3DTSS_ALPHAOP),
                                 {value(D3DTSS_ALPHAARG0), value(D3DTSS_ALPHAARG1), value(D3DTSS_ALPHAARG2)}),
                     value(D3DTSS_RESULTARG) == D3DTA_TEMP};
  }
  return kStages;
}

shader::SamplerKey to_sampler_key(const TextureObject* texture) {
  using enum shader::SamplerKey::Shape;
  if (!texture) return {};
  const Description& description = texture->resource().description();
  const Format& format = *description.format;
  shader::SamplerKey key{.shape = format.is_depth() && !format.is_raw_depth() ? Comparing : Flat,
                         .unit = !format.is_float() && format.family != Family::Signed};
  if (description.shape == Shape::Cube) key.shape = Cube;
  if (description.shape == Shape::Volume) key.shape = Volume;
  return key;
}

shader::LightingKey to_lighting_key(const State& state, const shader::ElementsKey& elements,
                                    size_t most_lights, Text& ignored) {
  const auto& r = state.render;
  shader::LightingKey key{.enabled = r[D3DRS_LIGHTING] != FALSE,
                          .local_viewer = r[D3DRS_LOCALVIEWER] != FALSE};
  if (!key.enabled) return key;
  const auto source = [&](size_t slot) {
    if (r[D3DRS_COLORVERTEX] && r[slot] == D3DMCS_COLOR1 && elements.of(shader::kDiffuse))
      return shader::MaterialSource::Diffuse;
    if (r[D3DRS_COLORVERTEX] && r[slot] == D3DMCS_COLOR2 && elements.of(shader::kSpecular))
      return shader::MaterialSource::Specular;
    return shader::MaterialSource::Material;
  };
  key.specular = r[D3DRS_SPECULARENABLE] != FALSE;
  key.diffuse_source = source(D3DRS_DIFFUSEMATERIALSOURCE);
  key.ambient_source = source(D3DRS_AMBIENTMATERIALSOURCE);
  key.specular_source = source(D3DRS_SPECULARMATERIALSOURCE);
  key.emissive_source = source(D3DRS_EMISSIVEMATERIALSOURCE);
  const size_t lights = for_each_light(state, [&](size_t i, const D3DLIGHT9& light) {
    if (i < most_lights) key.lights[i] = static_cast<shader::LightType>(light.Type);
  });
  note_ignored(ignored, lights > most_lights, "more lights than MaxActiveLights");
  return key;
}

void add_transform_and_lighting(const State& state, bool in_software, StateKey& key, Text& ignored) {
  const auto& r = state.render;
  shader::FixedVertexKey& vertex = key.vertex;
  vertex.lighting = to_lighting_key(state, key.elements,
                                    in_software ? shader::kSoftwareLights : shader::kHardwareLights, ignored);
  const DWORD blending = r[D3DRS_VERTEXBLEND];
  vertex.tweens = blending == D3DVBF_TWEENING;
  if (blending >= D3DVBF_1WEIGHTS && blending <= D3DVBF_3WEIGHTS)
    vertex.matrices = static_cast<uint8_t>(blending + 1);
  if (blending == D3DVBF_0WEIGHTS) vertex.matrices = 1;
  vertex.indexed =
      vertex.matrices && r[D3DRS_INDEXEDVERTEXBLENDENABLE] && key.elements.of(shader::Usage::BlendIndices);
  if (!vertex.indexed && !key.elements.of(shader::Usage::BlendWeight)) vertex.matrices = 0;
  vertex.normalizes = r[D3DRS_NORMALIZENORMALS] != FALSE;
  vertex.scales_points = r[D3DRS_POINTSCALEENABLE] != FALSE;
  if (!r[D3DRS_FOGENABLE]) return;
  vertex.fog = to_fog_mode(r[D3DRS_FOGVERTEXMODE]);
  vertex.range_fog = r[D3DRS_RANGEFOGENABLE] != FALSE;
}

shader::FixedVertexKey::Coordinates to_coordinates(const State& state, size_t stage) {
  const DWORD source = state.stage(stage, D3DTSS_TEXCOORDINDEX),
              flags = state.stage(stage, D3DTSS_TEXTURETRANSFORMFLAGS);
  const DWORD count = flags & ~DWORD{D3DTTFF_PROJECTED};
  return {.set = static_cast<uint8_t>(std::min<DWORD>(source & 0xFFFF, 15)),
          .generation = up_to(shader::Generation::SphereMap, source >> 16, shader::Generation::PassThrough),
          .count = static_cast<uint8_t>(count >= D3DTTFF_COUNT2 && count <= D3DTTFF_COUNT4 ? count : 0),
          .projected = (flags & D3DTTFF_PROJECTED) != 0};
}

}  // namespace

StateKey to_state_key(const State& state, const KeyInputs& inputs, Text& ignored) {
  const auto& r = state.render;
  const shader::Shader* const pixel_shader = inputs.pixel_shader;
  StateKey key{.elements = inputs.declaration.key(),
               .pretransformed = inputs.declaration.is_pretransformed(),
               .draws_points = inputs.draws_points};
  size_t stages = kStages;
  if (!key.pretransformed && r[D3DRS_CLIPPING])
    key.clip_planes = r[D3DRS_CLIPPLANEENABLE] & ((1 << kClipPlanes) - 1);
  if (!inputs.processes_vertices) {
    key.output = to_output_key(state, inputs, ignored);
    if (!pixel_shader) stages = add_stages(state, key.stages);

    const bool may_project = (!pixel_shader || pixel_shader->version < Version::V1_4) &&
                             !(inputs.draws_points && r[D3DRS_POINTSPRITEENABLE]);
    const uint32_t sampled = pixel_shader ? pixel_shader->samplers : (1U << stages) - 1;
    for (size_t i = 0; sampled >> i; ++i) {
      if (sampled >> i & 1) key.samplers[i] = to_sampler_key(state.sampled_texture(i));
      if (pixel_shader && key.samplers[i].shape != shader::SamplerKey::Shape::Unbound &&
          state.sampler(i, D3DSAMP_MINFILTER) == D3DTEXF_ANISOTROPIC)
        key.samplers[i].anisotropy = static_cast<uint8_t>(to_sampler(state, i, nullptr).anisotropy);
      key.samplers[i].projected =
          may_project && state.stage(i, D3DTSS_TEXTURETRANSFORMFLAGS) & D3DTTFF_PROJECTED;
    }
  }

  if (inputs.vertex_shader) {
    for (size_t i = 0; i < shader::kVertexSamplers; ++i)
      if (inputs.vertex_shader->samplers >> i & 1)
        key.samplers[shader::kPixelSamplers + i] =
            to_sampler_key(state.sampled_texture(kFirstVertexSampler + i));
    return key;
  }
  for (size_t i = 0; i < stages; ++i) {
    key.vertex.coordinates[i] = to_coordinates(state, i);
    // Such coordinates reach the pixels unchanged, so only a stage that divides needs its divisor in w.
    if (key.pretransformed) key.vertex.coordinates[i].projected &= key.samplers[i].projected;
  }
  key.vertex.by_semantic = pixel_shader && pixel_shader->version >= Version::V3_0;
  if (!key.pretransformed) add_transform_and_lighting(state, inputs.in_software, key, ignored);
  return key;
}

}  // namespace soft9::d3d9
