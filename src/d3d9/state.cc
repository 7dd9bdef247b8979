#include "d3d9/state.h"

#include <bit>

namespace soft9::d3d9 {
namespace {

constexpr DWORD bits(float value) { return std::bit_cast<DWORD>(value); }

// Those that are not 0.
constexpr std::pair<size_t, DWORD> kRenderDefaults[] = {
    {D3DRS_FILLMODE, D3DFILL_SOLID},
    {D3DRS_SHADEMODE, D3DSHADE_GOURAUD},
    {D3DRS_ZWRITEENABLE, TRUE},
    {D3DRS_LASTPIXEL, TRUE},
    {D3DRS_SRCBLEND, D3DBLEND_ONE},
    {D3DRS_DESTBLEND, D3DBLEND_ZERO},
    {D3DRS_CULLMODE, D3DCULL_CCW},
    {D3DRS_ZFUNC, D3DCMP_LESSEQUAL},
    {D3DRS_ALPHAFUNC, D3DCMP_ALWAYS},
    {D3DRS_FOGEND, bits(1)},
    {D3DRS_FOGDENSITY, bits(1)},
    {D3DRS_STENCILFAIL, D3DSTENCILOP_KEEP},
    {D3DRS_STENCILZFAIL, D3DSTENCILOP_KEEP},
    {D3DRS_STENCILPASS, D3DSTENCILOP_KEEP},
    {D3DRS_STENCILFUNC, D3DCMP_ALWAYS},
    {D3DRS_STENCILMASK, 0xFFFFFFFF},
    {D3DRS_STENCILWRITEMASK, 0xFFFFFFFF},
    {D3DRS_TEXTUREFACTOR, 0xFFFFFFFF},
    {D3DRS_CLIPPING, TRUE},
    {D3DRS_LIGHTING, TRUE},
    {D3DRS_COLORVERTEX, TRUE},
    {D3DRS_LOCALVIEWER, TRUE},
    {D3DRS_DIFFUSEMATERIALSOURCE, D3DMCS_COLOR1},
    {D3DRS_SPECULARMATERIALSOURCE, D3DMCS_COLOR2},
    {D3DRS_POINTSIZE, bits(1)},
    {kTruePointSize, bits(1)},
    {D3DRS_POINTSIZE_MIN, bits(1)},
    {D3DRS_POINTSIZE_MAX, bits(kLargestPoint)},
    {D3DRS_POINTSCALE_A, bits(1)},
    {D3DRS_MULTISAMPLEANTIALIAS, TRUE},
    {D3DRS_MULTISAMPLEMASK, 0xFFFFFFFF},
    {D3DRS_COLORWRITEENABLE, 0xF},
    {D3DRS_COLORWRITEENABLE1, 0xF},
    {D3DRS_COLORWRITEENABLE2, 0xF},
    {D3DRS_COLORWRITEENABLE3, 0xF},
    {D3DRS_BLENDOP, D3DBLENDOP_ADD},
    {D3DRS_POSITIONDEGREE, D3DDEGREE_CUBIC},
    {D3DRS_NORMALDEGREE, D3DDEGREE_LINEAR},
    {D3DRS_MINTESSELLATIONLEVEL, bits(1)},
    {D3DRS_MAXTESSELLATIONLEVEL, bits(1)},
    {D3DRS_ADAPTIVETESS_Z, bits(1)},
    {D3DRS_CCW_STENCILFAIL, D3DSTENCILOP_KEEP},
    {D3DRS_CCW_STENCILZFAIL, D3DSTENCILOP_KEEP},
    {D3DRS_CCW_STENCILPASS, D3DSTENCILOP_KEEP},
    {D3DRS_CCW_STENCILFUNC, D3DCMP_ALWAYS},
    {D3DRS_BLENDFACTOR, 0xFFFFFFFF},
    {D3DRS_SRCBLENDALPHA, D3DBLEND_ONE},
    {D3DRS_DESTBLENDALPHA, D3DBLEND_ZERO},
    {D3DRS_BLENDOPALPHA, D3DBLENDOP_ADD},
};

// Render states that a VERTEXSTATE block has and a PIXELSTATE block lacks, and those that both have.
// The rest are pixel state.
constexpr size_t kVertexOnly[] = {kTruePointSize,
                                  kAmdAlphaToCoverage,
                                  D3DRS_CULLMODE,
                                  D3DRS_FOGENABLE,
                                  D3DRS_FOGCOLOR,
                                  D3DRS_FOGTABLEMODE,
                                  D3DRS_RANGEFOGENABLE,
                                  D3DRS_SPECULARENABLE,
                                  D3DRS_CLIPPING,
                                  D3DRS_LIGHTING,
                                  D3DRS_AMBIENT,
                                  D3DRS_FOGVERTEXMODE,
                                  D3DRS_COLORVERTEX,
                                  D3DRS_LOCALVIEWER,
                                  D3DRS_NORMALIZENORMALS,
                                  D3DRS_DIFFUSEMATERIALSOURCE,
                                  D3DRS_SPECULARMATERIALSOURCE,
                                  D3DRS_AMBIENTMATERIALSOURCE,
                                  D3DRS_EMISSIVEMATERIALSOURCE,
                                  D3DRS_VERTEXBLEND,
                                  D3DRS_CLIPPLANEENABLE,
                                  D3DRS_POINTSIZE,
                                  D3DRS_POINTSIZE_MIN,
                                  D3DRS_POINTSPRITEENABLE,
                                  D3DRS_POINTSCALEENABLE,
                                  D3DRS_POINTSCALE_A,
                                  D3DRS_POINTSCALE_B,
                                  D3DRS_POINTSCALE_C,
                                  D3DRS_MULTISAMPLEANTIALIAS,
                                  D3DRS_MULTISAMPLEMASK,
                                  D3DRS_PATCHEDGESTYLE,
                                  D3DRS_POINTSIZE_MAX,
                                  D3DRS_INDEXEDVERTEXBLENDENABLE,
                                  D3DRS_TWEENFACTOR,
                                  D3DRS_POSITIONDEGREE,
                                  D3DRS_NORMALDEGREE,
                                  D3DRS_MINTESSELLATIONLEVEL,
                                  D3DRS_MAXTESSELLATIONLEVEL,
                                  D3DRS_ADAPTIVETESS_X,
                                  D3DRS_ADAPTIVETESS_Y,
                                  D3DRS_ADAPTIVETESS_Z,
                                  D3DRS_ADAPTIVETESS_W,
                                  D3DRS_ENABLEADAPTIVETESSELLATION};
constexpr size_t kVertexAndPixel[] = {D3DRS_SHADEMODE, D3DRS_FOGSTART, D3DRS_FOGEND, D3DRS_FOGDENSITY};

template <class Array>
bool is_in(const Array& states, size_t state) {
  return std::ranges::find(states, state) != std::end(states);
}

template <class Value>
void copy_selected(const std::vector<bool>& selected, const Constants<Value>& from, Constants<Value>& to) {
  if (to.size() < selected.size()) to.resize(selected.size());
  for (size_t i = 0; i < selected.size(); ++i)
    if (selected[i]) to[i] = from.value_at(i);
}

}  // namespace

std::optional<size_t> sampler_slot(DWORD sampler) {
  if (sampler >= D3DDMAPSAMPLER && sampler <= D3DVERTEXTEXTURESAMPLER3)
    return shader::kPixelSamplers + sampler - D3DDMAPSAMPLER;
  if (sampler < shader::kPixelSamplers) return sampler;
  return std::nullopt;
}

std::optional<size_t> transform_slot(DWORD transform) {
  if (transform == D3DTS_VIEW || transform == D3DTS_PROJECTION) return kView + transform - D3DTS_VIEW;
  if (transform >= D3DTS_TEXTURE0 && transform <= D3DTS_TEXTURE7)
    return kFirstTextureTransform + transform - D3DTS_TEXTURE0;
  if (transform - D3DTS_WORLD < kWorldMatrices) return kFirstWorld + transform - D3DTS_WORLD;
  return std::nullopt;
}

State::State() {
  for (const auto& [state, value] : kRenderDefaults) render[state] = value;
  for (size_t index = 0; index < kStages; ++index) {
    DWORD* const s = &stages[index * kStageStates];
    s[D3DTSS_COLOROP] = index == 0 ? D3DTOP_MODULATE : D3DTOP_DISABLE;
    s[D3DTSS_ALPHAOP] = index == 0 ? D3DTOP_SELECTARG1 : D3DTOP_DISABLE;
    s[D3DTSS_COLORARG1] = s[D3DTSS_ALPHAARG1] = D3DTA_TEXTURE;
    s[D3DTSS_COLORARG2] = s[D3DTSS_ALPHAARG2] = s[D3DTSS_COLORARG0] = s[D3DTSS_ALPHAARG0] = D3DTA_CURRENT;
    s[D3DTSS_RESULTARG] = D3DTA_CURRENT;
    s[D3DTSS_TEXCOORDINDEX] = static_cast<DWORD>(index);
  }
  for (size_t index = 0; index < kSamplers; ++index) {
    DWORD* const s = &samplers[index * kSamplerStates];
    s[D3DSAMP_ADDRESSU] = s[D3DSAMP_ADDRESSV] = s[D3DSAMP_ADDRESSW] = D3DTADDRESS_WRAP;
    s[D3DSAMP_MAGFILTER] = s[D3DSAMP_MINFILTER] = D3DTEXF_POINT;
    s[D3DSAMP_MAXANISOTROPY] = 1;
  }
  frequencies.fill(1);
  transforms.fill(kIdentity);
}

Rect State::writable_area() const {
  const auto edge = [](uint64_t position) {
    return static_cast<int>(std::min<uint64_t>(position, kMaxSide));
  };
  const Rect area{edge(viewport.X), edge(viewport.Y), edge(uint64_t{viewport.X} + viewport.Width),
                  edge(uint64_t{viewport.Y} + viewport.Height)};
  return render[D3DRS_SCISSORTESTENABLE] ? intersection(area, to_rect(scissor)) : area;
}

Selection::Selection(D3DSTATEBLOCKTYPE type) {
  if (type == D3DSBT_ALL) {
    for (auto& part : selected_) part.set();
    for (SelectedConstants& constants : constants_) constants.all = true;
    return;
  }
  require(type == D3DSBT_PIXELSTATE || type == D3DSBT_VERTEXSTATE, reason::kBadArgument, "type ",
          static_cast<DWORD>(type));
  const bool vertex = type == D3DSBT_VERTEXSTATE;
  for (size_t i = 0; i < kRenderStates; ++i)
    if (is_in(kVertexOnly, i) == vertex || is_in(kVertexAndPixel, i)) add(Part::Render, i);
  for (size_t i = 0; i < kStages * kStageStates; ++i)
    if (!vertex || i % kStageStates == D3DTSS_TEXCOORDINDEX ||
        i % kStageStates == D3DTSS_TEXTURETRANSFORMFLAGS)
      add(Part::Stage, i);
  for (size_t i = 0; i < kSamplers * kSamplerStates; ++i)
    if ((i % kSamplerStates == D3DSAMP_DMAPOFFSET) == vertex) add(Part::Sampler, i);
  add(vertex ? Part::VertexShader : Part::PixelShader);
  constants_[static_cast<size_t>(vertex ? shader::Kind::Vertex : shader::Kind::Pixel)].all = true;
  if (vertex) {
    add(Part::Lights);
    add(Part::Declaration);
    for (size_t i = 0; i < kStreams; ++i) add(Part::Frequency, i);
  }
}

void Selection::add_constants(shader::Kind kind, ConstantType type, size_t first, size_t count) {
  std::vector<bool>& selected = constants_[static_cast<size_t>(kind)].by_type[static_cast<size_t>(type)];
  selected.resize(std::max(selected.size(), first + count));
  std::fill_n(selected.begin() + static_cast<ptrdiff_t>(first), count, true);
}

void Selection::copy(const State& from, State& to, const State& block) const {
  if (has(Part::Lights)) {
    for (const auto& [index, unused] : block.lights)
      if (const auto found = from.lights.find(index); found != from.lights.end())
        to.lights[index] = found->second;
  }
  for (const auto& [index, part] : lights_) {
    const auto found = from.lights.find(index);
    if (found == from.lights.end()) continue;
    if (part == LightPart::Parameters) {
      to.lights[index].parameters = found->second.parameters;
    } else {
      to.lights[index].enabled = found->second.enabled;
    }
  }
  for (const shader::Kind kind : {shader::Kind::Vertex, shader::Kind::Pixel}) {
    const auto& [all, by_type] = constants_[static_cast<size_t>(kind)];
    const ShaderState& source = from.stage_of(kind);
    ShaderState& target = to.stage_of(kind);
    if (all) target = source;
    copy_selected(by_type[0], source.floats, target.floats);
    copy_selected(by_type[1], source.ints, target.ints);
    copy_selected(by_type[2], source.bools, target.bools);
  }
  if (has(Part::VertexShader)) to.vertex.object = from.vertex.object;
  if (has(Part::PixelShader)) to.pixel.object = from.pixel.object;
  const auto copy_elements = [&](Part part, auto member) {
    if (selected_[static_cast<size_t>(part)].none()) return;
    for (size_t i = 0; i < (from.*member).size(); ++i)
      if (has(part, i)) (to.*member)[i] = (from.*member)[i];
  };
  copy_elements(Part::Render, &State::render);
  copy_elements(Part::Stage, &State::stages);
  copy_elements(Part::Sampler, &State::samplers);
  copy_elements(Part::Transform, &State::transforms);
  copy_elements(Part::ClipPlane, &State::clip_planes);
  copy_elements(Part::Texture, &State::textures);
  copy_elements(Part::Stream, &State::streams);
  copy_elements(Part::Frequency, &State::frequencies);
  if (has(Part::Indices)) to.indices = from.indices;
  if (has(Part::Declaration) && from.declaration) to.declaration = from.declaration;
  if (has(Part::Viewport)) to.viewport = from.viewport;
  if (has(Part::Scissor)) to.scissor = from.scissor;
  if (has(Part::Material)) to.material = from.material;
}

}  // namespace soft9::d3d9
