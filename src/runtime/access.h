// The program's direct access to pixels: locks and device contexts.
#pragma once

#include <optional>

#include "runtime/engine.h"
#include "runtime/refusal.h"

namespace soft9 {

struct LockFlags {
  bool read_only = false;
  bool discard = false;
  bool do_not_wait = false;
  bool no_dirty_update = false;
};

// Nothing if the surface is busy and the flags say not to wait.
std::optional<Plane> lock(Engine& engine, Surface& surface, const std::optional<Rect>& rect, LockFlags flags);

// Windows forgives a needless unlock through a texture, and on the levels of a 2D texture.
void unlock(Surface& surface, bool through_texture);

DcHandle acquire_dc(Engine& engine, Surface& surface);
void release_dc(Surface& surface, DcHandle handle);

void add_dirty_rect(Resource& texture, int face, const std::optional<Rect>& rect);

inline void require_unlocked(const Surface& surface, const char* role) {
  require(!surface.resource->has_dc, rule::kDcOutstanding, role);
  require(!surface.locked, rule::kLocked, role);
}

// Only the top level has a dirty region.
inline void note_written(const Surface& surface, const Rect& rect) {
  surface.resource->copy_stale = true;
  if (surface.level == 0 && surface.description().shape != Shape::Surface)
    surface.resource->mark_changed(surface.face, rect);
}

}  // namespace soft9
