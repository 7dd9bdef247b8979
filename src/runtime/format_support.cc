#include "runtime/format_support.h"

#include "runtime/refusal.h"

namespace soft9 {

bool has_srgb(const Format& format) { return format.fits_bytes() || format.is_dxt(); }

bool FormatSupport::offers(const Format& format, Shape shape, Usage usage) const {
  if ((format.has(kLaterDepth) && !profile.more_lockable_depth) || (format.has(kExOnly) && !extended))
    return false;
  if (shape == Shape::Volume && (usage.render_target || usage.depth_stencil || format.is_depth()))
    return false;
  if (usage.render_target)
    return (format.renderable() || format.use == Use::NullTarget) && !usage.depth_stencil;
  if (format.use == Use::NullTarget) return false;
  if (usage.depth_stencil) return format.is_depth();
  if (shape == Shape::Surface)
    return format.is_depth() ? format.use == Use::LockableDepth : format.family != Family::Ati;
  return format.can_be_sampled();
}

// A game that finds one of these takes a path that no driver has ever run: it settles for one bit of stencil,
// or locks a texture that D3DX has loaded and writes four bytes for each texel of three.
bool FormatSupport::advertises(const Format& format, Shape shape, Usage usage) const {
  if (!offers(format, shape, usage) || (shape == Shape::Cube && format.is_depth())) return false;
  if (shape != Shape::Surface && format.is_palette()) return profile.advertises_palettes;
  const bool is_sampled = shape != Shape::Surface && !usage.render_target;
  return !format.has(kRare) || profile.advertises_rare_formats || !(is_sampled || format.is_depth());
}

bool FormatSupport::offers_multisampling(const Format& format) const {
  return offers(format, Shape::Surface, {.render_target = true}) ||
         (offers(format, Shape::Surface, {.depth_stencil = true}) && !format.is_raw_depth());
}

bool FormatSupport::converts(const Format& from, const Format& to) const {
  if (from == to) return true;
  if (!from.is_colour() || !to.takes_conversions()) return false;
  if (from.name == "R32F" && to.name == "R16F") return false;  // as Windows' drivers answer
  return !from.is_yuv() || profile.yuv_to_small_channels || to.channels[kRed].bits >= 8;
}

bool FormatSupport::offers_dc(const Format& format) const {
  return format.has(kGdi) && (profile.dc_on_alpha_formats || !format.channels[kAlpha].present());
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
                                (profile.forgives_mistakes || format->family == Family::Ati);
  require(offers(*format, shape, usage) || scratch_takes_it, reason::kBadFormat, format->name);
  require(!format->is_dxt() || (size.width % 4 == 0 && size.height % 4 == 0), reason::kSizeOffGrid, size);

  const bool attachment = usage.render_target || usage.depth_stencil;
  require(pool != Pool::Managed || (shape != Shape::Surface && !extended), reason::kBadPool, "MANAGED");
  require(pool == Pool::Default || !attachment, reason::kBadPool,
          "a render target or depth-stencil outside DEFAULT");
  require(pool == Pool::Default || shape == Shape::Surface || !format->is_depth(), reason::kBadPool,
          "a depth texture outside DEFAULT");
  require(!usage.dynamic || (!attachment && pool != Pool::Managed), reason::kBadUsage, "DYNAMIC");
  require(!usage.dynamic || shape != Shape::Volume || pool != Pool::Scratch, reason::kBadUsage,
          "a DYNAMIC volume in SCRATCH");
  if (usage.automatic_mips) {
    require(pool == Pool::Default || pool == Pool::Managed, reason::kBadPool, "automatic mips");
    require(shape != Shape::Volume, reason::kBadUsage, "automatic mips for a volume");
    require(levels <= 1, reason::kBadLevels, levels);
  }
  require(samples == 1 || offers_multisampling(*format), reason::kBadMultisample, format->name);
  require(samples == 1 || !lockable, reason::kMultisampled, "lockable");
  require(!discardable || format->use != Use::LockableDepth, reason::kBadFormat, "discardable ",
          format->name);
}

}  // namespace soft9
