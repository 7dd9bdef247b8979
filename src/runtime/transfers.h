// StretchRect's companions: copies between pools, and fills.
#pragma once

#include <optional>
#include <span>

#include "runtime/engine.h"

namespace soft9 {

void update_surface(Engine& engine, const Surface& src, const std::optional<Rect>& rect, const Surface& dst,
                    Point at);
void update_texture(Engine& engine, Resource& src, Resource& dst);
void read_render_target(Engine& engine, const Surface& target, const Surface& dst);
void colour_fill(Engine& engine, const Surface& surface, const std::optional<Rect>& rect, uint32_t argb);

// The vendors' RESZ: copies the first sample of each pixel.
void resolve_depth(Engine& engine, const Surface& depth_stencil, const Surface& texture);

struct ClearValues {
  std::optional<uint32_t> argb;
  std::optional<float> depth;
  std::optional<uint32_t> stencil;
  bool encode_srgb = false;
};

void check_clear(const Surface* depth_stencil, const ClearValues& values);

// Null targets are skipped. Each surface is cleared where it meets `area`.
void clear(Engine& engine, std::span<const Surface* const> targets, const Surface* depth_stencil,
           const Rect& area, const ClearValues& values);

}  // namespace soft9
