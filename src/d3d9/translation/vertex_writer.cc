#include "d3d9/translation/vertex_writer.h"

#include <cstring>

namespace soft9::d3d9 {
namespace {

Float4 on_target(const Float4& position, const Projection& projection) {
  if (projection.pretransformed) return position;
  Float4 result{0, 0, 0, 1 / position[3]};
  for (size_t c = 0; c < 3; ++c)
    result[c] = position[c] / position[3] * projection.scale[c] + projection.offset[c];
  return result;
}

void store_element(const D3DVERTEXELEMENT9& element, const Float4& value, uint8_t* to) {
  if (element.Type <= D3DDECLTYPE_FLOAT4) {
    std::memcpy(to, value.data(), bytes_of(element));
    return;
  }
  for (size_t c = 0; c < 4; ++c) {
    const float scaled = element.Type == D3DDECLTYPE_UBYTE4 ? value[c] : value[c] * 255;
    to[c] = scaled > 0 ? static_cast<uint8_t>((std::min(scaled, 255.0F) * 2 + 1) / 2) : 0;
  }
  if (element.Type == D3DDECLTYPE_D3DCOLOR) std::swap(to[0], to[2]);  // blue comes first
}

// Whether the output is worked out, and not just copied from the input.
bool is_computed(const State& state, const D3DVERTEXELEMENT9& output) {
  const auto& r = state.render;
  if (state.vertex.object) return true;
  switch (output.Usage) {
    case D3DDECLUSAGE_POSITION:
    case D3DDECLUSAGE_POSITIONT: return true;
    case D3DDECLUSAGE_PSIZE: return r[D3DRS_POINTSCALEENABLE];
    case D3DDECLUSAGE_FOG: return r[D3DRS_FOGENABLE];
    case D3DDECLUSAGE_COLOR:
      if (output.UsageIndex == 0) return r[D3DRS_LIGHTING];
      return (r[D3DRS_LIGHTING] && r[D3DRS_SPECULARENABLE]) ||
             (r[D3DRS_FOGENABLE] && r[D3DRS_FOGVERTEXMODE] != D3DFOG_NONE);
    case D3DDECLUSAGE_TEXCOORD:
      return output.UsageIndex < kStages &&
             (state.stage(output.UsageIndex, D3DTSS_TEXTURETRANSFORMFLAGS) != D3DTTFF_DISABLE ||
              state.stage(output.UsageIndex, D3DTSS_TEXCOORDINDEX) >= D3DTSS_TCI_CAMERASPACENORMAL);
    default: return false;
  }
}

}  // namespace

VertexWriter::VertexWriter(const VertexDeclaration& layout, const State& state, bool copies)
    : with_fog_(state.render[D3DRS_FOGENABLE] != FALSE) {
  for (const D3DVERTEXELEMENT9& e : layout.elements()) {
    require(e.Stream == 0 && e.Usage <= D3DDECLUSAGE_SAMPLE && e.UsageIndex < 16, reason::kBadDeclaration,
            "an output's stream or usage");
    require(e.Type <= D3DDECLTYPE_UBYTE4 || e.Type == D3DDECLTYPE_UBYTE4N, reason::kUnsupported,
            "an output of type ", e.Type);
    stride_ = std::max<size_t>(stride_, e.Offset + bytes_of(e));
    if (!copies && !is_computed(state, e)) continue;
    elements_.push_back(e);
    semantics_.emplace_back(static_cast<shader::Usage>(e.Usage), e.UsageIndex);
  }
  require(stride_ > 0, reason::kNoVertices, "the output has no elements");
  semantics_.emplace_back(shader::Usage::Fog);
}

void VertexWriter::write(const VertexHead& vertex, const Projection& projection, uint8_t* to) const {
  for (size_t i = 0; i < elements_.size(); ++i) {
    Float4 value{};
    std::copy_n(vertex.varyings() + 4 * i, 4, value.begin());
    if (semantics_[i] == shader::Usage::Position || semantics_[i] == shader::Usage::PositionT)
      value = on_target(vertex.position, projection);
    if (semantics_[i] == shader::kSpecular && with_fog_) value[3] = vertex.varyings()[4 * elements_.size()];
    store_element(elements_[i], value, to + elements_[i].Offset);
  }
}

}  // namespace soft9::d3d9
