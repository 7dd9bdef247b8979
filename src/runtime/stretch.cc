#include "runtime/stretch.h"

#include "runtime/access.h"

namespace soft9 {
namespace {

constexpr std::string_view kind_name(SurfaceKind kind) {
  constexpr std::string_view kNames[] = {"texture", "render target texture", "render target",
                                         "off-screen plain"};
  return kNames[static_cast<size_t>(kind)];
}

[[gnu::always_inline]] inline void check_operand(const Profile& profile, const Surface& surface,
                                                 const Rect& rect, const char* role) {
  require(surface.description().pool == Pool::Default, rule::kNotDefaultPool, role);
  require_unlocked(surface, role);
  require_inside(rect, surface.size);
  require(!rect.empty() || profile.empty_rect_is_no_op, rule::kRectEmpty, rect);
}

void check_depth(const Profile& profile, const StretchRequest& q) {
  const Format& from = q.src.format();
  const Format& to = q.dst.format();
  require(from.is_depth() && to.is_depth(), rule::kDepthWithColour, from.name, " to ", to.name);
  require(profile.direct3d9_driver, rule::kDepthNeedsCap);
  require(!q.in_scene, rule::kInsideScene, "a depth copy");
  for (const Description* d : {&q.src.description(), &q.dst.description()}) {
    require(d->shape == Shape::Surface && d->usage.depth_stencil, rule::kDepthNotStandAlone);
    require(!d->automatic_depth || profile.copy_automatic_depth, rule::kDepthAutomatic);
    require(!d->discardable, rule::kDepthDiscardable);
  }
  require(from == to, rule::kFormatsDiffer, from.name, " to ", to.name);
  require(q.src.size == q.dst.size, rule::kSizesDiffer, q.src.size, " to ", q.dst.size);
  require(q.from() == q.src.bounds() && q.to() == q.dst.bounds(), rule::kDepthSubRect, q.from(), " to ",
          q.to());
}

void check_kinds(const Driver& driver, const StretchRequest& q, bool resizes) {
  const bool whole_copy = !q.src_rect && !q.dst_rect && !resizes && q.src.format() == q.dst.format();
  if (driver.extended && driver.profile.direct3d9_driver && whole_copy) return;

  const SurfaceKind from = q.src.description().kind();
  const SurfaceKind to = q.dst.description().kind();
  const Allowed allowed = driver.profile.allows(from, to);
  if (allowed == Allowed::No || (resizes && allowed == Allowed::Copy))
    refuse(allowed == Allowed::No ? rule::kKindsRefused : rule::kKindsCannotStretch, kind_name(from), " to ",
           kind_name(to));
}

void check_formats(const Driver& driver, const StretchRequest& q, bool resizes) {
  const Format& from = q.src.format();
  const Format& to = q.dst.format();
  require(!resizes || (!from.is_dxt() && !to.is_dxt()), rule::kStretchCompressed);
  if (from != to) {
    require(driver.converts(from, to), rule::kNoConversion, from.name, " to ", to.name);
  } else if (resizes) {
    require(from.is_rgb(), rule::kNoConversion, "stretching onto ", to.name);
  } else if (from.block.width > 1) {
    require(on_grid(from, q.from(), q.src.size) && on_grid(to, q.to(), q.dst.size), rule::kRectOffGrid,
            q.from(), " to ", q.to());
  }
}

Filter choose_filter(const Profile& profile, const StretchRequest& q) {
  require(q.filter <= StretchFilter::Linear, rule::kBadFilter, static_cast<uint32_t>(q.filter));
  require(q.filter != StretchFilter::Linear || profile.linear_filter, rule::kFilterNotInCaps, "LINEAR");
  const bool video_default =
      q.filter == StretchFilter::None && q.src.format().is_yuv() && profile.linear_filter;
  return q.filter == StretchFilter::Linear || video_default ? Filter::Linear : Filter::Point;
}

}  // namespace

void stretch(Engine& engine, const StretchRequest& q) {
  const Driver& driver = engine.driver();
  const Rect from = q.from();
  const Rect to = q.to();
  check_operand(driver.profile, q.src, from, "source");
  check_operand(driver.profile, q.dst, to, "destination");
  const Filter filter = choose_filter(driver.profile, q);

  const bool nothing = from.empty() || to.empty();
  const bool resizes = !nothing && from.size() != to.size();
  const bool one_surface = &q.src == &q.dst;
  require(!one_surface || driver.profile.copy_within_surface, rule::kSameSurface);
  require(!one_surface || !resizes, rule::kStretchWithinSurface, from, " to ", to);
  require(q.src.description().samples == 1 || driver.profile.multisampled_source, rule::kMultisampledSource);
  if (q.src.format().is_depth() || q.dst.format().is_depth()) {
    check_depth(driver.profile, q);
  } else {
    check_kinds(driver, q, resizes);
    check_formats(driver, q, resizes);
  }
  if (nothing) return;

  const Operand src(q.src, from);
  const Operand dst(q.dst, to);
  // Two devices' surfaces for one shared resource are the same pixels too.
  if (src.region.image.data == dst.region.image.data && !intersection(from, to).empty()) {
    const Operand temporary = engine.allocator().staging(q.src.format(), from.size(), src.region.image.samples);
    engine.blit(src, temporary, filter);
    engine.blit(temporary, dst, filter);
  } else {
    engine.blit(src, dst, filter);
  }
  note_written(q.dst, to);
}

}  // namespace soft9
