// The Draw calls, and the others that use a draw's state.
#include "d3d9/device/device.h"
#include "d3d9/translation/vertex_writer.h"
#include "runtime/draw.h"

namespace soft9::d3d9 {
namespace {

VertexOrder order_of(D3DPRIMITIVETYPE type, UINT count, int64_t first = 0) {
  require(type >= D3DPT_POINTLIST && type <= D3DPT_TRIANGLEFAN, reason::kBadArgument, "primitive type ",
          static_cast<DWORD>(type));
  require(count <= kMostPrimitives, reason::kBadArgument, count,
          " primitives are more than MaxPrimitiveCount");
  return {static_cast<Topology>(type), count, first};
}

size_t index_bytes(D3DFORMAT format) {
  require_index_format(format);
  return format == D3DFMT_INDEX16 ? 2 : 4;
}

std::span<const uint8_t> after(std::span<const uint8_t> bytes, uint64_t skipped) {
  return bytes.subspan(static_cast<size_t>(std::min<uint64_t>(skipped, bytes.size())));
}

std::span<const uint8_t> callers_memory(const void* data, uint64_t count, uint64_t each) {
  require(data != nullptr, reason::kNullArgument);
  require(each > 0 && count <= PTRDIFF_MAX / each, reason::kBadArgument, count, " items of ", each, " bytes");
  return {static_cast<const uint8_t*>(data), static_cast<size_t>(count * each)};
}

// The planes that a vertex is outside of, as D3DCLIPSTATUS9 has them.
DWORD clip_codes(const VertexHead& vertex, const LinkedProgram& program, DWORD enabled_planes) {
  const auto [x, y, z, w] = vertex.position;
  DWORD codes = (x < -w ? D3DCS_LEFT : 0) | (x > w ? D3DCS_RIGHT : 0) | (y > w ? D3DCS_TOP : 0) |
                (y < -w ? D3DCS_BOTTOM : 0) | (z < 0 ? D3DCS_FRONT : 0) | (z > w ? D3DCS_BACK : 0);
  for (size_t i = 0; i < program.clip_planes; ++i, enabled_planes &= enabled_planes - 1)
    if (program.clip_distances(vertex)[i] < 0) codes |= D3DCS_PLANE0 << std::countr_zero(enabled_planes);
  return codes;
}

}  // namespace

bool Device::lacks_software_for_shader(const VertexDeclaration& layout) const {
  const State& state = state_.current();
  if (!state.vertex.object || software_vertices_ || layout.is_pretransformed()) return false;
  const shader::Shader& code = state.vertex.object->code();
  static_assert(static_cast<int>(shader::Version::V3_0) == 0x30);
  const int major = static_cast<int>(code.version) / 0x10;
  return code.needs_software || major > shader_model_;
}

void Device::translate(const VertexDeclaration& layout, Topology topology, const StreamSource& positions,
                       std::span<const shader::Semantic> processed) {
  if (const uint32_t changes = parent_.lod_changes; std::exchange(lod_changes_seen_, changes) != changes)
    state_.touch(Changes::kPipeline);
  const auto palette = palettes_.find(current_palette_);
  translator_.update(state_.current(), state_.take_changes(), bindings_,
                     {.declaration = &layout,
                      .is_points = topology == Topology::Points,
                      .skips_vertex_shader = processed.empty() && lacks_software_for_shader(layout),
                      .in_software = software_vertices_ || !processed.empty(),
                      .is_clippable = positions.is_clippable && layout.is_pretransformed(),
                      .processed = processed,
                      .palette = palette == palettes_.end() ? nullptr : &palette->second,
                      .counts = sample_counts_.running()});
}

StreamSource Device::bound_stream(size_t index) const {
  const State& state = state_.current();
  const auto& [bound, offset, stride] = state.streams[index];
  // Any other stream without a buffer reads as zeros.
  const D3DVERTEXELEMENT9* const position = bound ? nullptr : state.declaration->position();
  const Pin<VertexBuffer>& buffer =
      position && position->Stream == index ? state_.unbound.streams[index] : bound;
  if (!buffer) return {{}, stride, state.frequencies[index]};
  return {after(buffer->bytes(), offset), stride, state.frequencies[index], buffer->is_clippable,
          buffer->steady_storage()};
}

void Device::draw(VertexOrder order, const std::optional<StreamSource>& own, const char* method) {
  if (!bindings_.targets[0] || order.primitives == 0) return;  // a failed Reset leaves no target
  const State& state = state_.current();
  require(static_cast<bool>(state.declaration), reason::kNoVertices, "no FVF or declaration is set");
  if (!has_refused_shader_ && lacks_software_for_shader(*state.declaration.get())) {
    has_refused_shader_ = true;
    refuse(reason::kNeedsSoftware);
  }
  if (creation_.DeviceType == D3DDEVTYPE_NULLREF) return;
  order.primitives = primitives_with_indices(order, engine_.support());

  const auto source_of = [&](size_t stream) {
    if (!own) return bound_stream(stream);
    return stream == 0 ? *own : StreamSource{};
  };
  const D3DVERTEXELEMENT9* const position = state.declaration->position();
  const StreamSource positions = position ? source_of(position->Stream) : StreamSource{};
  const bool is_placed = position ? !positions.data.empty() : static_cast<bool>(state.vertex.object);
  if (!tolerate(is_placed, reason::kNoVertices, "no position") || order.primitives == 0) return;

  translate(*state.declaration.get(), order.topology, positions);
  std::array<StreamSource, kStreams> sources;
  std::ranges::transform(translator_.streams(), sources.begin(), source_of,
                         &DrawTranslator::StreamUse::stream);
  soft9::draw(engine_, translator_.draw_setup(), translator_.call(state, order, sources));
  // Its vertices are not shaded yet, and a program must not take them all for being outside one plane.
  if (software_vertices_) clip_status_.ClipIntersection = 0;
  if (!translator_.ignored().empty()) record_refusal(method, reason::kDrawIgnores, translator_.ignored());
}

// Any wait comes first, since other threads may change the state meanwhile.
template <class Body>
HRESULT Device::call_to_draw(const Body& body, const char* method) noexcept {
  return call(
      [&] {
        if (const std::optional<Fence> backlog = engine_.recorder().backlog()) engine_.await(*backlog);
        body();
      },
      method);
}

// Stream 0 loses its buffer even if the draw fails, but its offset and stride only if it succeeds.
template <class Body>
HRESULT Device::draw_from_memory(const Body& body, const char* method) noexcept {
  return call_to_draw(
      [&] {
        State::Stream& first = state_.edit(Changes::of(Part::Stream)).streams[0];
        first.buffer = state_.unbound.streams[0] = {};
        body();
        first = {};
      },
      method);
}

HRESULT Device::DrawPrimitive(D3DPRIMITIVETYPE type, UINT start_vertex, UINT count) noexcept {
  return call_to_draw([&] { draw(order_of(type, count, start_vertex), std::nullopt, "DrawPrimitive"); });
}

HRESULT Device::DrawIndexedPrimitive(D3DPRIMITIVETYPE type, INT base_vertex, UINT /*lowest_index*/,
                                     UINT vertex_count, UINT start_index, UINT count) noexcept {
  return call_to_draw([&] {
    if (vertex_count == 0 && engine_.support().profile.forgives_mistakes) return;
    const Pin<IndexBuffer>& indices =
        state_.current().indices ? state_.current().indices : state_.unbound.indices;
    require(static_cast<bool>(indices), reason::kNoVertices, "no indices are set");
    VertexOrder order = order_of(type, count, base_vertex);
    order.index_bytes = index_bytes(indices->desc().Format);
    order.indices = after(indices->bytes(), uint64_t{start_index} * order.index_bytes);
    draw(order, std::nullopt, "DrawIndexedPrimitive");
  });
}

HRESULT Device::DrawPrimitiveUP(D3DPRIMITIVETYPE type, UINT count, const void* vertices,
                                UINT stride) noexcept {
  return draw_from_memory([&] {
    const VertexOrder order = order_of(type, count);
    if (count > 0)
      draw(order, StreamSource{callers_memory(vertices, vertices_for(order.topology, count), stride), stride},
           "DrawPrimitiveUP");
  });
}

HRESULT Device::DrawIndexedPrimitiveUP(D3DPRIMITIVETYPE type, UINT lowest_index, UINT vertex_count,
                                       UINT count, const void* indices, D3DFORMAT index_format,
                                       const void* vertices, UINT stride) noexcept {
  return draw_from_memory([&] {
    state_.edit(Changes::of(Part::Indices)).indices = state_.unbound.indices = {};
    VertexOrder order = order_of(type, vertex_count ? count : 0);
    if (order.primitives == 0) return;
    order.index_bytes = index_bytes(index_format);
    order.indices = callers_memory(indices, vertices_for(order.topology, count), order.index_bytes);
    draw(order, StreamSource{callers_memory(vertices, uint64_t{lowest_index} + vertex_count, stride), stride},
         "DrawIndexedPrimitiveUP");
  });
}

HRESULT Device::ProcessVertices(UINT first, UINT first_written, UINT count, IDirect3DVertexBuffer9* buffer,
                                IDirect3DVertexDeclaration9* declaration, DWORD flags) noexcept {
  return call([&] {
    const State& state = state_.current();
    VertexBuffer& dst = required(own<VertexBuffer>(parent_, buffer));
    uint8_t* const written = dst.bytes_to_write();
    require(state.declaration && bindings_.targets[0], reason::kNoVertices, "no FVF or declaration is set");
    const Pin<VertexDeclaration> layout = declaration
                                              ? Pin(own<VertexDeclaration>(parent_, declaration))
                                              : make_child<VertexDeclaration>(parent_, dst.desc().FVF);
    const VertexWriter writer(*layout.get(), state, !(flags & D3DPV_DONOTCOPYDATA));
    require((uint64_t{first_written} + count) * writer.stride() <= dst.bytes().size(), reason::kPastBuffer,
            count, " vertices from ", first_written);
    if (count == 0) return;

    translate(*state.declaration.get(), Topology::Points, {}, writer.semantics());
    std::array<StreamSource, kStreams> sources;
    std::ranges::transform(translator_.streams(), sources.begin(),
                           [&](const auto& use) { return bound_stream(use.stream); });
    const VertexOrder order{Topology::Points, count, first};
    DrawSetup& processing = translator_.draw_setup();
    uint8_t* to = written + first_written * writer.stride();
    const bool clips = state.render[D3DRS_CLIPPING] && !processing.pipeline.projection.pretransformed;
    dst.is_clippable = clips && !(dst.desc().Usage & D3DUSAGE_DONOTCLIP);
    process_vertices(
        engine_, processing, translator_.call(state, order, sources), [&](const VertexHead& vertex) {
          const DWORD codes =
              clips ? clip_codes(vertex, *processing.program, state.render[D3DRS_CLIPPLANEENABLE]) : 0;
          clip_status_.ClipUnion |= codes;
          clip_status_.ClipIntersection &= codes;
          writer.write(vertex, processing.pipeline.projection, to);
          to += writer.stride();
        });
  });
}

HRESULT Device::ValidateDevice(DWORD* passes) noexcept {
  return call([&] {
    require(!engine_.lost, reason::kDeviceLost);
    // Programs ask before they have chosen a layout, too.
    const Pin<VertexDeclaration>& bound = state_.current().declaration;
    const Pin<VertexDeclaration> layout = bound ? bound : make_child<VertexDeclaration>(parent_, D3DFVF_XYZ);
    require(!lacks_software_for_shader(*layout.get()), reason::kNeedsSoftware);
    state_.touch(Changes::kPipeline);
    translate(*layout.get(), Topology::Triangles);
    require(translator_.ignored().empty(), reason::kDrawIgnores, translator_.ignored());
    required(passes) = 1;
  });
}

}  // namespace soft9::d3d9
