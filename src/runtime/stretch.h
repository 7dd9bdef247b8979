#pragma once

#include <optional>

#include "runtime/engine.h"

namespace soft9 {

enum class StretchFilter : uint32_t { None, Point, Linear };  // and whatever else a program passes

struct StretchRequest {
  Surface& src;
  std::optional<Rect> src_rect;
  Surface& dst;
  std::optional<Rect> dst_rect;
  StretchFilter filter;
  bool in_scene;

  [[nodiscard]] Rect from() const { return src_rect.value_or(src.bounds()); }
  [[nodiscard]] Rect to() const { return dst_rect.value_or(dst.bounds()); }
};

// StretchRect: its rules, then the blit.
void stretch(Engine& engine, const StretchRequest& request);

}  // namespace soft9
