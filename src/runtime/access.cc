#include "runtime/access.h"

#include <cstring>

namespace soft9 {

namespace {

void require_inside(const Box& box, const Surface& surface) {
  require_inside(box.rect, surface.size);
  const auto [front, back] = box.slices;
  require(front < back, reason::kRectEmpty, "slices ", front, " to ", back);
  require(front >= 0 && back <= surface.slices, reason::kRectOutside, "slices ", front, " to ", back, " of ",
          surface.slices);
}

// Where a pixel would be, which may be outside the surface.
uint8_t* address_of(const Surface& surface, Point at, int slice) {
  const Format& format = surface.format();
  const Size block = format.family == Family::Ati ? Size{1, 1} : format.block;
  const int64_t bytes = format.family == Family::Ati ? 1 : format.bytes;
  const int64_t in_row = format.is_dxt() ? at.x / block.width * bytes : at.x * bytes / block.width;
  const int64_t offset = slice * static_cast<int64_t>(surface.locked_slice_pitch()) +
                         at.y / block.height * static_cast<int64_t>(surface.locked_pitch()) + in_row;
  return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(surface.image().data) +
                                    static_cast<uintptr_t>(offset));
}

// Gives the resource other memory, if its own is only waiting to be read. The contents go with it, so that no
// result depends on how far the queue has got.
void rename(Engine& engine, Resource& resource) {
  constexpr uint64_t kSpareBytes = 16 << 20, kFewestSpares = 2, kMostSpares = 64;
  const Storage& old = *resource.storage;
  if (resource.exposed() || !engine.delays(old, Access::Write) || engine.delays(old, Access::Read)) return;
  std::vector<SharedStorage>& spares = resource.discarded;
  const bool may_add = spares.size() < std::clamp(kSpareBytes / old.bytes(), kFewestSpares, kMostSpares);
  if (spares.empty() || (may_add && engine.delays(*spares.front(), Access::Write))) {
    try {
      spares.insert(spares.begin(), std::make_shared<Storage>(old.bytes()));
    } catch (const std::bad_alloc&) {
      return;
    }
  }
  engine.finish(*spares.front());
  std::memcpy(spares.front()->data(), old.data(), static_cast<size_t>(old.bytes()));
  std::swap(resource.storage, spares.front());
  std::rotate(spares.begin(), spares.begin() + 1, spares.end());
}

}  // namespace

std::optional<Locked> lock(Engine& engine, Surface& surface, const std::optional<Box>& box, LockFlags flags) {
  Resource& resource = *surface.resource;
  const Description& description = surface.description();
  const Format& format = surface.format();
  const bool hides_depth =
      format.is_depth() && format.use != Use::LockableDepth && !engine.support().profile.forgives_mistakes;
  require(description.lockable() && !hides_depth, reason::kNotLockable);
  require_unlocked(surface, "");
  const Box part = box.value_or(Box::of(surface));
  const Rect& area = part.rect;
  const bool is_checked = description.pool == Pool::Default || description.shape == Shape::Volume;
  if (is_checked || !engine.support().profile.forgives_mistakes) require_inside(part, surface);
  if (description.pool == Pool::Default) require(!flags.discard || !flags.read_only, reason::kLockFlags);
  if (is_checked) {
    require(!area.empty(), reason::kRectEmpty, area);
    require(format.family == Family::Ati || on_grid(format, area, surface.size), reason::kRectOffGrid, area);
  }

  if (flags.discard) rename(engine, resource);
  engine.recorder().flush_for(*resource.storage, Access::Write);
  if (flags.do_not_wait && engine.queue().delays(*resource.storage, Access::Write, engine.presented))
    return std::nullopt;
  engine.await(resource.storage);
  require_unlocked(surface, "");  // another thread may have been quicker
  engine.finish(*resource.storage);
  surface.locked = true;
  ++resource.locks;
  resource.outdate_copies(surface,
                          surface.bounds());  // programs write under READONLY too, and outside their box
  if (!flags.read_only && (!flags.no_dirty_update || description.usage.dynamic))
    note_written(surface, intersection(area, surface.bounds()), part.slices);
  return Locked{address_of(surface, area.origin(), part.slices.begin), surface.locked_pitch(),
                static_cast<size_t>(surface.locked_slice_pitch())};
}

void unlock(Surface& surface, Through interface_used) {
  require(surface.description().lockable(), reason::kNotLockable);
  if (surface.locked) {
    surface.locked = false;
    --surface.resource->locks;
    return;
  }
  require(interface_used == Through::Texture || surface.description().shape == Shape::Texture ||
              surface.resource->has_dc,
          reason::kNotLocked);
}

DcHandle acquire_dc(Engine& engine, Surface& surface) {
  Resource& resource = *surface.resource;
  require(engine.support().offers_dc(surface.format()), reason::kDcFormat, surface.format().name);
  require(surface.description().pool != Pool::Scratch, reason::kDcScratch);
  require(surface.description().lockable(), reason::kNotLockable);
  engine.await(resource.storage);
  require(!resource.has_dc, reason::kDcOutstanding);
  require(resource.locks == 0, reason::kLocked, "or another level or face of its texture");

  engine.finish(*resource.storage);
  surface.dc = open_device_context(surface.image());
  resource.has_dc = true;
  ++resource.locks;
  note_written(surface, surface.bounds());
  return surface.dc->handle();
}

void release_dc(Surface& surface, DcHandle handle) {
  require(surface.dc && surface.dc->handle() == handle, reason::kWrongDc);
  surface.dc.reset();
  surface.resource->has_dc = false;
  --surface.resource->locks;
}

void add_dirty_box(Resource& texture, int face, const std::optional<Box>& box) {
  const Box part = box.value_or(Box::of(texture.surface()));
  require_inside(part, texture.surface());
  require(!part.rect.empty(), reason::kRectEmpty, part.rect);
  note_written(texture.surface(face), part.rect, part.slices);
}

}  // namespace soft9
