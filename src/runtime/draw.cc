#include "runtime/draw.h"

#include <cstring>

#include "runtime/access.h"

namespace soft9 {
namespace {

// Of all the instances of one draw.
constexpr uint64_t kMostInstancedPrimitives = 1 << 28;

// The lowest and the highest number of a vertex.
std::pair<int64_t, int64_t> vertex_range(const VertexOrder& order) {
  const uint64_t count = vertices_for(order.topology, order.primitives);
  if (order.index_bytes == 0) return {order.first, order.first + static_cast<int64_t>(count) - 1};
  uint32_t lowest = UINT32_MAX, highest = 0;
  for (size_t i = 0; i < count; ++i) {
    uint32_t index = 0;
    std::memcpy(&index, &order.indices[i * order.index_bytes], order.index_bytes);
    lowest = std::min(lowest, index);
    highest = std::max(highest, index);
  }
  return {order.first + lowest, order.first + highest};
}

void check_rules(const DrawCall& call, const Profile& profile) {
  require(uint64_t{call.order.primitives} * call.order.instances <= kMostInstancedPrimitives,
          reason::kBadArgument, call.order.instances, " instances");
  if (profile.forgives_mistakes) return;
  const auto [lowest, highest] = vertex_range(call.order);
  for (const StreamPart& part : call.streams) {
    if (part.data.empty() || part.instances || part.divider != 1) continue;
    const int64_t end = std::min<int64_t>(highest, INT32_MAX) * part.stride + part.offset + part.bytes;
    require(lowest >= 0 && end <= std::ssize(part.data), reason::kPastBuffer, "vertices ", lowest, " to ",
            highest, " of stream ", part.number);
  }
}

bool is_attached(const Resource& texture, Range levels, const DrawSetup& setup) {
  return std::ranges::any_of(setup.attachments, [&](const Attachment& attached) {
    const Surface* const surface = attached.surface;
    return surface && surface->resource->storage == texture.storage && surface->level >= levels.begin &&
           surface->level < levels.end;
  });
}

template <class Visit>
void for_each_surface(Resource& texture, const Visit& visit) {
  for (int face = 0; face < texture.description().faces(); ++face)
    for (int level = 0; level < texture.stored_levels(); ++level) visit(texture.surface(face, level));
}

Resource& snapshot_of(Resource& texture) {
  if (!texture.snapshot) {
    Description description = texture.description();
    description.levels = texture.stored_levels();
    description.usage = {};
    auto snapshot = std::make_unique<Resource>(description);
    snapshot->storage = std::make_shared<Storage>(snapshot->bytes());
    texture.snapshot = std::move(snapshot);
    for_each_surface(texture, [](const Surface& surface) { surface.unlike_snapshot = surface.bounds(); });
  }
  return *texture.snapshot;
}

void refresh_snapshot(Engine& engine, Resource& texture) {
  for_each_surface(texture, [&](const Surface& from) {
    engine.note_drawn(from);
    const Rect changed = texture.exposed() ? from.bounds() : from.unlike_snapshot;
    if (changed.empty()) return;
    const Surface& to = texture.snapshot->surface(from.face, from.level);
    engine.blit({from, changed}, {to, changed}, Filter::Point);
    texture.snapshot->outdate_copies(to, changed);
    if (!texture.exposed()) from.unlike_snapshot = {};
  });
}

// Says whether the program may touch any of them as soon as the draw returns.
bool bring_textures_up_to_date(Engine& engine, DrawSetup& setup) {
  TexelCache& cache = engine.texel_cache();
  if (cache.is_full()) {
    engine.finish_all();
    cache.start_again();
    ++g_tally.texel_cache_restarts;
  }
  bool exposed = false;
  for (size_t i = 0; i < setup.textures.size(); ++i) {
    auto& [texture, texels, stage, pages] = setup.textures[i];
    Sampler& sampler = setup.samplers[i];
    engine.refresh_mips(*texture);
    if (texels != texture) refresh_snapshot(engine, *texture);
    exposed |= texture->exposed();

    static const std::shared_ptr<DecodedPages> none;
    const auto& current =
        sampler.gains_by_pages && !texture->exposed() ? cache.pages_of(*texels, sampler.srgb) : none;
    if (current == pages && sampler.texels == texels->storage->data()) continue;
    pages = current;
    sampler.pages = pages ? &pages->table : nullptr;
    sampler.texels = texels->storage->data();
    setup.note_change();
  }
  return exposed;
}

void log_draw(const DrawCall& call, RoutesTaken taken, Clock::duration time) {
  Text line;
  line << "draw of " << uint64_t{call.order.primitives} * call.order.instances << " primitives: ";
  for (size_t route = 0; route < kDrawRouteNames.size(); ++route)
    if (taken.routes >> route & 1) line << "route " << kDrawRouteNames[route] << ", ";
  for (size_t obstacle = 0; obstacle < kObstacleNames.size(); ++obstacle)
    if (taken.obstacles >> obstacle & 1) line << "not narrow for " << kObstacleNames[obstacle] << ", ";
  log_line(line << (taken.routes ? "" : "none to be seen, ")
                << std::chrono::duration_cast<std::chrono::microseconds>(time).count() << " us");
}

}  // namespace

SampledTexture bind_texture(Resource& texture, const DrawSetup& setup, Sampler& sampler, shader::Kind stage) {
  require(texture.bytes() < UINT32_MAX - PixelMemory::kSlack, reason::kUnsupported, "sampling a texture of ",
          texture.bytes(), " bytes");
  const bool is_readable = texture.storage->has_slack() && !is_attached(texture, sampler.levels, setup);
  Resource& texels = is_readable ? texture : snapshot_of(texture);
  const Description& description = texels.description();
  sampler.format = description.format;
  sampler.size = {description.size.width, description.size.height, description.slices};
  for (int level = 0; level < texels.stored_levels(); ++level) {
    const Surface& surface = texels.surface(0, level);
    sampler.level_offsets[level] = static_cast<uint32_t>(surface.offset);
    sampler.row_pitches[level] = static_cast<uint32_t>(surface.pitch);
    sampler.slice_pitches[level] = static_cast<uint32_t>(surface.slice_pitch);
  }
  if (description.shape == Shape::Volume) sampler.shape = Sampler::Shape::Volume;
  if (description.shape == Shape::Cube) {
    sampler.shape = Sampler::Shape::Cube;
    sampler.face_pitch = static_cast<uint32_t>(texels.surface(1, 0).offset);
    sampler.addressing.fill(Addressing::Clamp);
  }
  sampler.choose_filtering();
  return {&texture, &texels, stage};
}

uint32_t primitives_with_indices(const VertexOrder& order, const FormatSupport& support) {
  if (!order.index_bytes) return order.primitives;
  const uint64_t indexed = primitives_in(order.topology, order.indices.size() / order.index_bytes);
  const bool has_all = support.tolerate(order.primitives <= indexed, reason::kPastBuffer, "indices for ",
                                        indexed, " primitives");
  return has_all ? order.primitives : static_cast<uint32_t>(indexed);
}

void draw(Engine& engine, DrawSetup& setup, const DrawCall& call) {
  check_rules(call, engine.support().profile);
  const Rect& area = setup.pipeline.raster.area;
  if (engine.lost || area.empty()) return;
  if (is_tallying()) {
    ++g_tally.draws;
    g_tally.primitives += uint64_t{call.order.primitives} * call.order.instances;
  }
  bool exposed = bring_textures_up_to_date(engine, setup);
  for (const auto& [surface, is_read, is_written] : setup.attachments)
    exposed |= (is_read || is_written) && surface->resource->exposed();

  const bool timed = logs(LogLevel::Calls);
  if (timed) engine.finish_all();
  const Clock::time_point start = timed ? Clock::now() : Clock::time_point();
  const PassNumber first_pass = engine.recorder().prepare(setup);
  const auto note_passes = [&](bool spans_passes) {
    for (const auto& [surface, is_read, is_written] : setup.attachments) {
      if (!is_written || surface->description().shape == Shape::Surface) continue;
      if (surface->drawn_in != first_pass) engine.note_drawn(*surface);
      surface->drawn = bounding_box(surface->drawn, area);
      surface->drawn_in = first_pass;
      note_written(*surface, spans_passes ? area : Rect{});
    }
  };
  note_passes(false);
  engine.recorder().record(setup, call);
  if (engine.recorder().pass_number() != first_pass) note_passes(true);
  if (!timed && !exposed) return;
  const RoutesTaken routes = engine.recorder().finish_for_routes();
  if (timed) log_draw(call, routes, Clock::now() - start);
}

void process_vertices(Engine& engine, DrawSetup& setup, const DrawCall& call,
                      const std::function<void(const VertexHead&)>& take) {
  check_rules(call, engine.support().profile);
  bring_textures_up_to_date(engine, setup);
  for (const SampledTexture& sampled : setup.textures) engine.finish(*sampled.texels->storage);
  Scratch scratch = engine.queue().scratch();
  auto& machine = scratch.take<Machine>();
  auto& gatherer = scratch.take<Gatherer>();
  Arena arena;
  for (DrawProgress progress; !progress.ends(call.order); arena.clear()) {
    const Piece piece = gatherer.take(call, call.pipeline, progress, arena);
    shade_vertices(piece, engine.kernels().draw, machine);
    for (const uint16_t index : piece.indices) take(piece.vertex_at(index));
  }
  report_exhaustion(machine);
}

}  // namespace soft9
