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
  require(surface.description().pool == Pool::Default, reason::kNotDefaultPool, role);
  require_unlocked(surface, role);
  require_inside(rect, surface.size);
  require(!rect.empty() || profile.empty_rect_is_no_op, reason::kRectEmpty, rect);
}

void check_depth(const Profile& profile, const StretchRequest& q) {
  const Format& from = q.src.format();
  const Format& to = q.dst.format();
  require(from.is_depth() && to.is_depth(), reason::kDepthWithColour, from.name, " to ", to.name);
  require(profile.direct3d9_driver, reason::kDepthNeedsCap);
  require(!q.in_scene, reason::kInsideScene, "a depth copy");
  for (const Description* d : {&q.src.description(), &q.dst.description()}) {
    require(d->shape == Shape::Surface && d->usage.depth_stencil, reason::kDepthNotStandAlone);
    require(!d->automatic_depth || profile.copy_automatic_depth, reason::kDepthAutomatic);
    require(!d->discardable, reason::kDepthDiscardable);
  }
  require(from == to, reason::kFormatsDiffer, from.name, " to ", to.name);
  require(q.src.size == q.dst.size, reason::kSizesDiffer, q.src.size, " to ", q.dst.size);
  require(q.from() == q.src.bounds() && q.to() == q.dst.bounds(), reason::kDepthSubRect, q.from(), " to ",
          q.to());
}

void check_kinds(const FormatSupport& support, const StretchRequest& q, bool resizes) {
  const bool whole_copy = !q.src_rect && !q.dst_rect && !resizes && q.src.format() == q.dst.format();
  if (support.extended && support.profile.direct3d9_driver && whole_copy) return;

  const SurfaceKind from = q.src.description().kind();
  const SurfaceKind to = q.dst.description().kind();
  const Allowed allowed = support.profile.allows(from, to);
  if (allowed == Allowed::No || (resizes && allowed == Allowed::Copy))
    refuse(allowed == Allowed::No ? reason::kKindsRefused : reason::kKindsCannotStretch, kind_name(from),
           " to ", kind_name(to));
}

void check_formats(const FormatSupport& support, const StretchRequest& q, bool resizes) {
  const Format& from = q.src.format();
  const Format& to = q.dst.format();
  require(!resizes || (!from.is_dxt() && !to.is_dxt()), reason::kStretchCompressed);
  if (from != to) {
    require(support.converts(from, to), reason::kNoConversion, from.name, " to ", to.name);
  } else if (resizes) {
    require(from.is_rgb(), reason::kNoConversion, "stretching onto ", to.name);
  } else if (from.block.width > 1) {
    require(on_grid(from, q.from(), q.src.size) && on_grid(to, q.to(), q.dst.size), reason::kRectOffGrid,
            q.from(), " to ", q.to());
  }
}

Filter choose_filter(const Profile& profile, const StretchRequest& q) {
  require(q.filter <= StretchFilter::Linear, reason::kBadFilter, static_cast<uint32_t>(q.filter));
  require(q.filter != StretchFilter::Linear || profile.linear_filter, reason::kFilterNotInCaps, "LINEAR");
  const bool video_default =
      q.filter == StretchFilter::None && q.src.format().is_yuv() && profile.linear_filter;
  return q.filter == StretchFilter::Linear || video_default ? Filter::Linear : Filter::Point;
}

}  // namespace

void stretch(Engine& engine, const StretchRequest& q) {
  const FormatSupport& support = engine.support();
  const Rect from = q.from();
  const Rect to = q.to();
  check_operand(support.profile, q.src, from, "source");
  check_operand(support.profile, q.dst, to, "destination");
  const Filter filter = choose_filter(support.profile, q);

  const bool nothing = from.empty() || to.empty();
  const bool resizes = !nothing && from.size() != to.size();
  const bool one_surface = &q.src == &q.dst;
  require(!one_surface || support.profile.copy_within_surface, reason::kSameSurface);
  require(!one_surface || !resizes, reason::kStretchWithinSurface, from, " to ", to);
  require(q.src.description().samples == 1 || support.profile.multisampled_source,
          reason::kMultisampledSource);
  if (q.src.format().is_depth() || q.dst.format().is_depth()) {
    check_depth(support.profile, q);
  } else {
    check_kinds(support, q, resizes);
    check_formats(support, q, resizes);
  }
  if (nothing) return;

  const HeldRegion src(q.src, from);
  const HeldRegion dst(q.dst, to);
  // Two devices' surfaces for one shared resource are the same pixels too.
  if (src.region.image.data == dst.region.image.data && !intersection(from, to).empty()) {
    const HeldRegion temporary =
        engine.allocator().staging(q.src.format(), from.size(), src.region.image.samples);
    engine.blit(src, temporary, filter);
    engine.blit(temporary, dst, filter);
  } else {
    engine.blit(src, dst, filter);
  }
  note_written(q.dst, to);
}

}  // namespace soft9
