#include "runtime/format_support.h"

#include "runtime/refusal.h"

namespace soft9 {
namespace {

bool is_one_of(const Format& format, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, format.name) != names.end();
}

}  // namespace

bool is_display_format(const Format& format) {
  return is_one_of(format, {"X8R8G8B8", "R5G6B5", "X1R5G5B5", "A2R10G10B10"});
}

bool is_back_buffer_format(const Format& format) {
  return is_display_format(format) || is_one_of(format, {"A8R8G8B8", "A1R5G5B5"});
}

bool has_srgb(const Format& format) { return format.fits_bytes() || format.is_dxt(); }

bool FormatSupport::offers(const Format& format, Shape shape, Usage usage) const {
  if (format.use == Use::LockableDepth && format.name != "D16_LOCKABLE") {
    if (!profile.more_lockable_depth || (format.name != "D32F_LOCKABLE" && !extended)) return false;
  }
  if (shape == Shape::Volume && (usage.render_target || usage.depth_stencil || format.is_depth()))
    return false;
  if (usage.render_target)
    return (format.renderable() || format.use == Use::NullTarget) && !usage.depth_stencil;
  if (format.use == Use::NullTarget) return false;
  if (usage.depth_stencil) return format.is_depth();
  if (shape == Shape::Surface) return !format.is_depth() || format.use == Use::LockableDepth;
  return !format.is_yuv();
}

bool FormatSupport::offers_multisampling(const Format& format) const {
  return offers(format, Shape::Surface, {.render_target = true}) ||
         (offers(format, Shape::Surface, {.depth_stencil = true}) && !format.is_raw_depth());
}

bool FormatSupport::converts(const Format& from, const Format& to) const {
  if (from == to) return true;
  if (!from.is_colour() || !to.renderable()) return false;
  if (from.name == "R32F" && to.name == "R16F") return false;  // as Windows' drivers answer
  return !from.is_yuv() || profile.yuv_to_small_channels || to.channels[kRed].bits >= 8;
}

bool FormatSupport::offers_dc(const Format& format) const {
  return is_one_of(format, {"X8R8G8B8", "R8G8B8", "R5G6B5", "X1R5G5B5"}) ||
         (profile.dc_on_alpha_formats && is_one_of(format, {"A8R8G8B8", "A1R5G5B5"}));
}

void FormatSupport::check(const Description& resource) const {
  const auto& [shape, format, size, pool, usage, levels, samples, lockable, discardable, automatic, slices] =
      resource;
  require(size.width >= 1 && size.height >= 1 && size.width <= kMaxSide && size.height <= kMaxSide,
          reason::kBadSize, size);
  require(slices >= 1 && std::max({size.width, size.height, slices}) <=
                             (shape == Shape::Volume ? kMaxVolumeSide : kMaxSide),
          reason::kBadSize, size, "x", slices, ": a volume's sides end at ", kMaxVolumeSide);
  const bool scratch_takes_it = pool == Pool::Scratch && !format->is_depth() &&
                                (profile.forgives_mistakes || (format->is_yuv() && format->planes() == 1));
  require(offers(*format, shape, usage) || scratch_takes_it, reason::kBadFormat, format->name);
  require(!format->is_dxt() || (size.width % 4 == 0 && size.height % 4 == 0), reason::kSizeOffGrid, size);

  const bool attachment = usage.render_target || usage.depth_stencil;
  require(pool != Pool::Managed || (shape != Shape::Surface && !extended), reason::kBadPool, "MANAGED");
  require(pool == Pool::Default || !attachment, reason::kBadPool,
          "a render target or depth-stencil outside DEFAULT");
  require(pool == Pool::Default || shape == Shape::Surface || !format->is_depth(), reason::kBadPool,
          "a depth texture outside DEFAULT");
  require(!usage.dynamic || (!attachment && pool != Pool::Managed), reason::kBadUsage, "DYNAMIC");
  if (usage.automatic_mips) {
    require(pool == Pool::Default || pool == Pool::Managed, reason::kBadPool, "automatic mips");
    require(shape != Shape::Volume, reason::kBadUsage, "automatic mips for a volume");
    require(levels <= 1, reason::kBadLevels, levels);
  }
  require(samples == 1 || offers_multisampling(*format), reason::kBadMultisample, format->name);
  require(samples == 1 || !lockable, reason::kMultisampled, "lockable");
  tolerate(!discardable || format->use != Use::LockableDepth, reason::kBadFormat, "discardable ",
           format->name);
}

}  // namespace soft9
