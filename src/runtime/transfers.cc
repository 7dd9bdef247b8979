#include "runtime/transfers.h"

#include "runtime/access.h"

namespace soft9 {
namespace {

// Direct3D 9Ex moves depth data between a lockable format and its unlockable twin.
bool are_depth_twins(const Format& a, const Format& b) {
  return a.family == Family::Depth && b.family == Family::Depth && a.use != b.use && a.channels == b.channels;
}

// A top-level rectangle on a lower level, rounded outward to whole blocks.
Rect on_level(const Rect& rect, const Surface& level) {
  const Size grid = level.format().grid();
  const int scale = 1 << level.level;
  return intersection(
      {rect.left / scale / grid.width * grid.width, rect.top / scale / grid.height * grid.height,
       round_up(divide_up(rect.right, scale), grid.width),
       round_up(divide_up(rect.bottom, scale), grid.height)},
      level.bounds());
}

}  // namespace

void update_surface(Engine& engine, const Surface& src, const std::optional<Rect>& rect, const Surface& dst,
                    Point at) {
  require(src.description().pool == Pool::SystemMemory, reason::kNotSystemPool, "source");
  require(dst.description().pool == Pool::Default, reason::kNotDefaultPool, "destination");
  require(dst.description().samples == 1, reason::kMultisampled, "destination");
  if (!engine.support().extended || !are_depth_twins(src.format(), dst.format())) {
    require(src.format() == dst.format(), reason::kFormatsDiffer, src.format().name, " to ",
            dst.format().name);
    require(!src.format().is_depth(), reason::kDepthFormat, src.format().name);
  }
  require_unlocked(src, "source");
  require_unlocked(dst, "destination");

  const Rect from = rect.value_or(src.bounds());
  require_inside(from, src.size);
  require(!from.empty(), reason::kRectEmpty, from);
  require_inside({at.x, at.y, at.x, at.y}, dst.size);
  const Rect to = Rect::of(from.size(), at);
  require_inside(to, dst.size);
  require(on_grid(src.format(), from, src.size) && on_grid(dst.format(), to, dst.size), reason::kRectOffGrid,
          from, " to ", to);

  HeldRegion source(src, from);
  source.region.image.format = &dst.format();
  engine.blit(source, {dst, to}, Filter::Point);
  note_written(dst, to);
}

void update_texture(Engine& engine, Resource& src, Resource& dst) {
  const Description& from = src.description();
  const Description& to = dst.description();
  require(from.pool == Pool::SystemMemory, reason::kNotSystemPool, "source");
  require(to.pool == Pool::Default, reason::kNotDefaultPool, "destination");
  require(from.shape == to.shape, reason::kTexturesDiffer);
  require(!src.has_dc && !dst.has_dc, reason::kDcOutstanding);

  const bool converts = from.format == to.format ||
                        (from.format->is_colour() && to.format->is_rgb() && !to.format->is_luminance());
  require(converts, reason::kNoConversion, from.format->name, " to ", to.format->name);

  const auto too_large = [&](const Surface& level) {
    return level.size.width > to.size.width || level.size.height > to.size.height || level.slices > to.slices;
  };
  int first = 0;
  while (first + 1 < from.levels && too_large(src.surface(0, first))) ++first;

  for (int face = 0; face < from.faces(); ++face) {
    for (int level = 0; level < std::min(to.levels, from.levels - first) && !src.dirty[face].empty();
         ++level) {
      const Surface& source = src.surface(face, first + level);
      const Surface& target = dst.surface(face, level);
      const Rect area = intersection(on_level(src.dirty[face], source), target.bounds());
      if (area.empty()) continue;
      const Range slices{
          src.dirty_slices.begin >> source.level,
          std::min({divide_up(src.dirty_slices.end, 1 << source.level), source.slices, target.slices})};
      for (int slice = slices.begin; slice < slices.end; ++slice)
        engine.blit({source, area, slice}, {target, area, slice}, Filter::Point);
      note_written(target, area, slices);
    }
    if (!engine.lost) src.dirty[face] = {};
  }
}

void read_render_target(Engine& engine, const Surface& target, const Surface& dst) {
  require(target.description().usage.render_target, reason::kNotRenderTarget, "source");
  require(target.description().samples == 1, reason::kMultisampled, "source");
  require(dst.description().pool == Pool::SystemMemory, reason::kNotSystemPool, "destination");
  require(target.format() == dst.format(), reason::kFormatsDiffer, target.format().name, " to ",
          dst.format().name);
  require(target.size == dst.size, reason::kSizesDiffer, target.size, " to ", dst.size);
  require_unlocked(target, "source");
  require_unlocked(dst, "destination");
  require(!engine.lost, reason::kDeviceLost);

  engine.blit({target, target.bounds()}, {dst, dst.bounds()}, Filter::Point);
  engine.finish(*dst.resource->storage);
  note_written(dst, dst.bounds());
}

void colour_fill(Engine& engine, const Surface& surface, const std::optional<Rect>& rect, uint32_t argb) {
  require(surface.description().pool == Pool::Default, reason::kNotDefaultPool);
  require(surface.description().kind() != SurfaceKind::Texture && !surface.format().is_depth(),
          reason::kNotFillable);
  require_unlocked(surface, "");
  const Rect area = rect.value_or(surface.bounds());
  require_inside(area, surface.size);
  if (area.empty()) return;
  require(on_grid(surface.format(), area, surface.size), reason::kRectOffGrid, area);

  engine.fill_colour({surface, area}, argb);
  note_written(surface, area);
}

void resolve_depth(Engine& engine, const Surface& depth_stencil, const Surface& texture) {
  const Format& from = depth_stencil.format();
  const Format& to = texture.format();
  const bool are_alike =
      from.family == to.family && from.bytes == to.bytes && from.channels[kDepth] == to.channels[kDepth];
  if (!are_alike) {
    record_refusal("SetRenderState", reason::kNoConversion,
                   Text() << "RESZ from " << from.name << " to " << to.name);
    return;
  }
  if (&depth_stencil == &texture) return;
  const Rect both = intersection(depth_stencil.bounds(), texture.bounds());
  HeldRegion source(depth_stencil, both);
  source.region.image = source.region.image.sample(0);
  source.region.image.format = &to;
  engine.blit(source, {texture, both}, Filter::Point);
  note_written(texture, both);
}

void check_clear(const Surface* depth_stencil, const ClearValues& values) {
  require(!values.depth || depth_stencil, reason::kNoDepthBuffer, "depth");
  require(!values.stencil || (depth_stencil && depth_stencil->format().has_stencil()), reason::kNoDepthBuffer,
          "stencil");
}

void clear(Engine& engine, std::span<const Surface* const> targets, const Surface* depth_stencil,
           const Rect& area, const ClearValues& values) {
  for (const Surface* const target : targets) {
    if (!values.argb || !target || target->format().use == Use::NullTarget) continue;
    const Rect part = intersection(area, target->bounds());
    if (part.empty()) continue;
    HeldRegion drawn(*target, part);
    drawn.region.image.format = &drawn_as(target->format());
    engine.clear_colour(drawn, *values.argb, values.encode_srgb && has_srgb(target->format()));
    note_written(*target, part);
  }
  if (!values.depth && !values.stencil) return;
  const Rect part = intersection(area, depth_stencil->bounds());
  if (part.empty()) return;
  engine.clear_depth({*depth_stencil, part}, values.depth, values.stencil);
  note_written(*depth_stencil, part);
}

}  // namespace soft9
