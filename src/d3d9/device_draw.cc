// The Draw calls.
#include "d3d9/device.h"

namespace soft9::d3d9 {
namespace {

VertexOrder order_of(D3DPRIMITIVETYPE type, UINT count, int64_t first = 0) {
  require(type >= D3DPT_POINTLIST && type <= D3DPT_TRIANGLEFAN, rule::kBadArgument, "primitive type ",
          static_cast<DWORD>(type));
  require(count <= kMostPrimitives, rule::kBadArgument, count, " primitives are more than MaxPrimitiveCount");
  return {static_cast<Topology>(type), count, first};
}

size_t index_bytes(D3DFORMAT format) {
  if (format != D3DFMT_INDEX16 && format != D3DFMT_INDEX32) refuse(rule::kBadFormat, name_of(format));
  return format == D3DFMT_INDEX16 ? 2 : 4;
}

std::span<const uint8_t> after(std::span<const uint8_t> bytes, uint64_t skipped) {
  require(skipped <= bytes.size(), rule::kPastBuffer, "offset ", skipped, " of ", bytes.size());
  return bytes.subspan(static_cast<size_t>(skipped));
}

std::span<const uint8_t> callers_memory(const void* data, uint64_t count, uint64_t each) {
  require(data != nullptr, rule::kNullArgument);
  require(each > 0 && count <= PTRDIFF_MAX / each, rule::kBadArgument, count, " items of ", each, " bytes");
  return {static_cast<const uint8_t*>(data), static_cast<size_t>(count * each)};
}

std::array<StreamData, kStreams> bound_streams(const State& state) {
  std::array<StreamData, kStreams> streams;
  for (size_t i = 0; i < kStreams; ++i)
    if (const auto& [buffer, offset, stride] = state.streams[i]; buffer)
      streams[i] = {buffer->bytes().subspan(std::min(offset, buffer->desc().Size)), stride};
  return streams;
}

}  // namespace

const Translated& Device::translated() {
  // SetLOD changes a texture, not the device's state.
  const auto level_of = [&](size_t stage) {
    return state_.current().textures[stage] ? state_.current().textures[stage]->most_detailed_level() : 0;
  };
  const std::tuple key(state_.version(), level_of(0), level_of(1));
  if (key != translated_for_) {
    translated_ = translate_pipeline(state_.current(), scene_.targets[0]->surface(),
                                     scene_.depth_stencil ? &scene_.depth_stencil->surface() : nullptr);
    translated_for_ = key;
  }
  return translated_;
}

void Device::draw(const VertexOrder& order, std::span<const StreamData> streams, const char* method) {
  if (!scene_.targets[0] || order.primitives == 0) return;  // a failed Reset leaves no target
  const auto& [pipeline, lacking] = translated();
  const VertexInput input = translate_vertices(state_.current(), pipeline, streams);
  soft9::draw(engine_, pipeline, input.stage, input.available, order);
  for (const Text* const names : {&lacking, &input.lacking})
    if (!names->empty()) record_refusal(method, rule::kDrawIgnores, *names);
}

HRESULT Device::DrawPrimitive(D3DPRIMITIVETYPE type, UINT start_vertex, UINT count) noexcept {
  return call(
      [&] { draw(order_of(type, count, start_vertex), bound_streams(state_.current()), "DrawPrimitive"); });
}

HRESULT Device::DrawIndexedPrimitive(D3DPRIMITIVETYPE type, INT base_vertex, UINT /*lowest_index*/,
                                     UINT /*vertex_count*/, UINT start_index, UINT count) noexcept {
  return call([&] {
    const Pin<IndexBuffer>& indices = state_.current().indices;
    require(static_cast<bool>(indices), rule::kNoVertices, "no indices are set");
    VertexOrder order = order_of(type, count, base_vertex);
    order.index_bytes = index_bytes(indices->desc().Format);
    order.indices = after(indices->bytes(), uint64_t{start_index} * order.index_bytes);
    draw(order, bound_streams(state_.current()), "DrawIndexedPrimitive");
  });
}

HRESULT Device::DrawPrimitiveUP(D3DPRIMITIVETYPE type, UINT count, const void* vertices,
                                UINT stride) noexcept {
  return call([&] {
    const VertexOrder order = order_of(type, count);
    draw(order, {{{callers_memory(vertices, vertices_for(order.topology, count), stride), stride}}},
         "DrawPrimitiveUP");
    if (state_.current().streams[0].buffer) state_.edit().streams[0] = {};
  });
}

HRESULT Device::DrawIndexedPrimitiveUP(D3DPRIMITIVETYPE type, UINT lowest_index, UINT vertex_count,
                                       UINT count, const void* indices, D3DFORMAT index_format,
                                       const void* vertices, UINT stride) noexcept {
  return call([&] {
    VertexOrder order = order_of(type, count);
    order.index_bytes = index_bytes(index_format);
    order.indices = callers_memory(indices, vertices_for(order.topology, count), order.index_bytes);
    draw(order, {{{callers_memory(vertices, uint64_t{lowest_index} + vertex_count, stride), stride}}},
         "DrawIndexedPrimitiveUP");
    if (state_.current().streams[0].buffer) state_.edit().streams[0] = {};
    if (state_.current().indices) state_.edit().indices = {};
  });
}

HRESULT Device::ValidateDevice(DWORD* passes) noexcept {
  return call([&] {
    require(!engine_.lost, rule::kDeviceLost);
    require(translated().lacking.empty(), rule::kDrawIgnores, translated_.lacking.c_str());
    required(passes) = 1;
  });
}

}  // namespace soft9::d3d9
