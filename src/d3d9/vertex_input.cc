#include "d3d9/pipeline.h"

namespace soft9::d3d9 {
namespace {

Colour to_colour(const D3DCOLORVALUE& c) { return {c.r, c.g, c.b, c.a}; }

class VertexTranslator {
 public:
  VertexTranslator(const State& state, std::span<const StreamData> streams)
      : state_(state), streams_(streams) {}

  VertexInput translate(const Pipeline& pipeline) {
    VertexStage& stage = out_.stage;
    const bool on_target = state_.declaration->find(D3DDECLUSAGE_POSITIONT) != nullptr;
    stage.position = element(on_target ? D3DDECLUSAGE_POSITIONT : D3DDECLUSAGE_POSITION);
    require(stage.position.data != nullptr, rule::kNoVertices, "no position");
    stage.diffuse = element(D3DDECLUSAGE_COLOR, 0);
    stage.specular = element(D3DDECLUSAGE_COLOR, 1);
    stage.point_size = element(D3DDECLUSAGE_PSIZE);
    stage.usual_point_size = as_float(state_.render[D3DRS_POINTSIZE]);
    for (size_t i = 0; i < kTextureStages; ++i)
      if (const Resource* const texture = pipeline.textures[i].texture)
        stage.texturing[i] = texturing(i, *texture, on_target);
    if (!on_target) add_transform_and_lighting();
    return out_;
  }

 private:
  Element element(D3DDECLUSAGE usage, DWORD index = 0) {
    const D3DVERTEXELEMENT9* const declared = state_.declaration->find(usage, index);
    if (!declared || declared->Stream >= streams_.size() || streams_[declared->Stream].bytes.empty())
      return {};
    require(declared->Type <= D3DDECLTYPE_USHORT4N, rule::kBadDeclaration, "type ", declared->Type,
            " is not in DeclTypes");
    const auto type = static_cast<ElementType>(declared->Type);
    const StreamData& stream = streams_[declared->Stream];
    const size_t end = declared->Offset + size_of(type);
    require(end <= stream.bytes.size(), rule::kPastBuffer, "stream ", declared->Stream,
            " holds no whole vertex");
    if (stream.stride > 0)
      out_.available = std::min<uint64_t>(out_.available, (stream.bytes.size() - end) / stream.stride + 1);
    return {&stream.bytes[declared->Offset], stream.stride, type};
  }

  [[nodiscard]] const D3DMATRIX& transform(DWORD type) const {
    return state_.transforms[transform_slot(type)];
  }

  VertexStage::Texturing texturing(size_t index, const Resource& texture, bool on_target) {
    const DWORD source = state_.stage(index, D3DTSS_TEXCOORDINDEX);
    const DWORD flags = state_.stage(index, D3DTSS_TEXTURETRANSFORMFLAGS);
    note_lacking(out_.lacking, source > 0xFFFF, "generated texture coordinates");
    note_lacking(out_.lacking, state_.render[D3DRS_WRAP0 + source % 8] != 0, "D3DRS_WRAP");
    VertexStage::Texturing result{.coordinates = element(D3DDECLUSAGE_TEXCOORD, source & 0xFFFF),
                                  .cube = texture.description().shape == Shape::Cube};
    const DWORD count = flags & 0xFF;
    const bool transformed = count >= D3DTTFF_COUNT1 && count <= D3DTTFF_COUNT4;
    if (transformed && !on_target)
      result.transform = std::bit_cast<Matrix>(transform(D3DTS_TEXTURE0 + static_cast<DWORD>(index)));
    if (flags & D3DTTFF_PROJECTED)
      result.divisor =
          transformed ? static_cast<int>(count) - 1 : std::min(static_cast<int>(result.coordinates.type), 3);
    return result;
  }

  void add_transform_and_lighting() {
    const auto& r = state_.render;
    VertexStage& stage = out_.stage;
    const auto& [left, top, width, height, nearest, farthest] = state_.viewport;
    stage.transform = {std::bit_cast<Matrix>(product(product(transform(D3DTS_WORLD), transform(D3DTS_VIEW)),
                                                     transform(D3DTS_PROJECTION))),
                       1.0 * left, 1.0 * top, 1.0 * width, 1.0 * height};
    note_lacking(out_.lacking, r[D3DRS_VERTEXBLEND] != D3DVBF_DISABLE, "vertex blending");
    note_lacking(out_.lacking, r[D3DRS_CLIPPLANEENABLE], "clip planes");
    note_lacking(out_.lacking, r[D3DRS_POINTSCALEENABLE], "point scaling");
    if (!r[D3DRS_LIGHTING]) return;

    note_lacking(out_.lacking,
                 std::ranges::any_of(state_.lights, [](const auto& light) { return light.second.enabled; }),
                 "lights");
    const auto material = [&](D3DRENDERSTATETYPE source, const D3DCOLORVALUE& own) {
      const DWORD from = r[D3DRS_COLORVERTEX] ? r[source] : DWORD{D3DMCS_MATERIAL};
      return VertexStage::Lighting::Material{from == D3DMCS_COLOR1   ? stage.diffuse
                                             : from == D3DMCS_COLOR2 ? stage.specular
                                                                     : Element{},
                                             to_colour(own)};
    };
    stage.lighting = {material(D3DRS_DIFFUSEMATERIALSOURCE, state_.material.Diffuse),
                      material(D3DRS_AMBIENTMATERIALSOURCE, state_.material.Ambient),
                      material(D3DRS_EMISSIVEMATERIALSOURCE, state_.material.Emissive),
                      colour_from_argb(r[D3DRS_AMBIENT])};
  }

  const State& state_;
  std::span<const StreamData> streams_;
  VertexInput out_;
};

}  // namespace

VertexInput translate_vertices(const State& state, const Pipeline& pipeline,
                               std::span<const StreamData> streams) {
  require(static_cast<bool>(state.declaration), rule::kNoVertices, "no FVF or declaration is set");
  return VertexTranslator(state, streams).translate(pipeline);
}

}  // namespace soft9::d3d9
