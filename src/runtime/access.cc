#include "runtime/access.h"

namespace soft9 {

std::optional<Plane> lock(Engine& engine, Surface& surface, const std::optional<Rect>& rect,
                          LockFlags flags) {
  Resource& resource = *surface.resource;
  require(surface.description().lockable(), rule::kNotLockable);
  require_unlocked(surface, "");
  const Rect area = rect.value_or(surface.bounds());
  require_inside(area, surface.size);
  if (surface.description().pool == Pool::Default) {
    require(!flags.discard || !flags.read_only, rule::kLockFlags);
    require(!area.empty(), rule::kRectEmpty, area);
    require(on_grid(surface.format(), area, surface.size), rule::kRectOffGrid, area);
  }

  if (flags.do_not_wait && engine.queue().uses(*resource.storage)) return std::nullopt;
  engine.finish(*resource.storage);
  surface.locked = true;
  ++resource.locks;
  resource.copy_stale = true;  // programs write under READONLY too
  if (!flags.read_only && (!flags.no_dirty_update || surface.description().usage.dynamic))
    note_written(surface, area);
  return Plane{surface.image().at(area.origin()), surface.pitch};
}

void unlock(Surface& surface, bool through_texture) {
  require(surface.description().lockable(), rule::kNotLockable);
  if (surface.locked) {
    surface.locked = false;
    --surface.resource->locks;
    return;
  }
  require(through_texture || surface.description().shape == Shape::Texture || surface.resource->has_dc,
          rule::kNotLocked);
}

DcHandle acquire_dc(Engine& engine, Surface& surface) {
  Resource& resource = *surface.resource;
  require(engine.driver().offers_dc(surface.format()), rule::kDcFormat, surface.format().name);
  require(surface.description().pool != Pool::Scratch, rule::kDcScratch);
  require(surface.description().lockable(), rule::kNotLockable);
  require(!resource.has_dc, rule::kDcOutstanding);
  require(resource.locks == 0, rule::kLocked, "or another level or face of its texture");

  engine.finish(*resource.storage);
  surface.dc = open_device_context(surface.image());
  resource.has_dc = true;
  ++resource.locks;
  note_written(surface, surface.bounds());
  return surface.dc->handle();
}

void release_dc(Surface& surface, DcHandle handle) {
  require(surface.dc && surface.dc->handle() == handle, rule::kWrongDc);
  surface.dc.reset();
  surface.resource->has_dc = false;
  --surface.resource->locks;
}

void add_dirty_rect(Resource& texture, int face, const std::optional<Rect>& rect) {
  const Size size = texture.description().size;
  const Rect area = rect.value_or(Rect::of(size));
  require_inside(area, size);
  require(!area.empty(), rule::kRectEmpty, area);
  texture.mark_changed(face, area);
}

}  // namespace soft9
