#pragma once

#include "format/format.h"
#include "runtime/profile.h"

namespace soft9 {

enum class Pool : uint8_t { Default, Managed, SystemMemory, Scratch };

enum class Shape : uint8_t { Surface, Texture, Cube, Volume };

struct Usage {
  bool render_target = false;
  bool depth_stencil = false;
  bool dynamic = false;
  bool automatic_mips = false;
};

// Everything about a surface or a texture that is fixed when it is created.
struct Description {
  Shape shape = Shape::Surface;
  const Format* format = nullptr;
  Size size;
  Pool pool = Pool::Default;
  Usage usage;
  int levels = 1;  // that the program sees; 0 asks for a full chain
  int samples = 1;
  bool lockable_target = false;
  bool discardable = false;
  bool automatic_depth = false;
  int slices = 1;  // a volume's depth

  [[nodiscard]] int faces() const { return shape == Shape::Cube ? 6 : 1; }

  [[nodiscard]] SurfaceKind kind() const {
    if (shape == Shape::Surface) return usage.render_target ? SurfaceKind::Target : SurfaceKind::Plain;
    return usage.render_target ? SurfaceKind::TargetTexture : SurfaceKind::Texture;
  }

  [[nodiscard]] bool lockable() const {
    if (samples > 1) return false;
    if (shape == Shape::Surface)
      return format->is_depth() ? format->use == Use::LockableDepth : !usage.render_target || lockable_target;
    return pool != Pool::Default || usage.dynamic || format->has(kVendors);
  }
};

}  // namespace soft9
