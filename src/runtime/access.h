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

// Part of a surface, or of a volume.
struct Box {
  Rect rect;
  Range slices{0, 1};

  static Box of(const Surface& surface) { return {surface.bounds(), {0, surface.slices}}; }
};

struct Locked {
  uint8_t* data;
  size_t pitch, slice_pitch;
};

// Nothing if the surface is busy and the flags say not to wait.
std::optional<Locked> lock(Engine& engine, Surface& surface, const std::optional<Box>& box, LockFlags flags);

// Windows forgives a needless unlock through a texture, and on the levels of a 2D texture.
enum class Through { Surface, Texture };
void unlock(Surface& surface, Through interface_used);

DcHandle acquire_dc(Engine& engine, Surface& surface);
void release_dc(Surface& surface, DcHandle handle);

void add_dirty_box(Resource& texture, int face, const std::optional<Box>& box);

inline void require_unlocked(const Surface& surface, const char* role) {
  require(!surface.resource->has_dc, reason::kDcOutstanding, role);
  require(!surface.locked, reason::kLocked, role);
}

// Only the top level has a dirty region.
[[gnu::always_inline]] inline void note_written(const Surface& surface, const Rect& rect,
                                                Range slices = {0, 1}) {
  surface.resource->outdate_copies(surface, rect);
  if (surface.level == 0 && surface.description().shape != Shape::Surface)
    surface.resource->mark_changed(surface.face, rect, slices);
}

}  // namespace soft9
