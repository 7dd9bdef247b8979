// The 2D route for any primitive. Its blocks are shaded where they lie, with no queue and no interpreter.
#include "kernels/output/blocks.h"
#include "kernels/output/finisher.h"
#include "kernels/output/planes.h"
#include "kernels/texture/address.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

constexpr size_t kBlocksAtOnce = shader::kBatch / kLanes32;

HWY_INLINE Barycentrics barycentrics_in(const PlaneBlocks& planes, const CoveredBlock& block) {
  return barycentrics_at(planes, to_float(block_columns() + ints(block.x)), to_float(quad_row() + ints(block.y)));
}

class Interpolator {
 public:
  HWY_INLINE Interpolator(const Interpolants& p, uint32_t varying, float scale)
      : Interpolator(value(p, 0, varying) * scale, value(p, 1, varying) * scale, value(p, 2, varying) * scale) {}

  [[nodiscard]] HWY_INLINE F32 at(const Barycentrics& b) const { return between_corners(first_, to_second_, to_third_, b.second, b.third); }

 private:
  HWY_INLINE Interpolator(float first, float second, float third) : first_(all(first)), to_second_(all(second - first)), to_third_(all(third - first)) {}
  static HWY_INLINE float value(const Interpolants& p, size_t corner, uint32_t varying) { return varying == shader::kNoOperand ? 1 : p.corners[corner][varying]; }

  F32 first_, to_second_, to_third_;
};

// Moves the channels that were sampled to where A8R8G8B8 has them.
HWY_NOINLINE void arrange_as_argb(const Format& format, SampleScratch& scratch, size_t lanes) {
  for (size_t at = 0; at < lanes; at += kLanes32) {
    const auto channel = [&](size_t c) SOFT9_LAMBDA {
      const Channel stored = format.channels[c];
      return hn::ShiftRightSame(get(scratch.channels[stored.shift / 8 % 2].data(), at), stored.shift & 16) & words(stored.present() ? 0xFFFF : 0);
    };
    const U32 even = channel(kBlue) | hn::ShiftLeft<16>(channel(kRed)), odd = channel(kGreen) | hn::ShiftLeft<16>(channel(kAlpha));
    put(even, scratch.channels[0].data(), at);
    put(odd, scratch.channels[1].data(), at);
  }
}

HWY_INLINE void sample_blocks(const TintedDraw& draw, const Interpolants& p, std::span<const CoveredBlock> blocks, SampleScratch& scratch) {
  const PlaneBlocks planes = planes_of(p);
  const Interpolator u(p, draw.u, 1), v(p, draw.v, 1);
  size_t lanes = 0;
  for (const CoveredBlock& block : blocks) {
    const Barycentrics b = barycentrics_in(planes, block);
    put(u.at(b), scratch.u.data(), lanes);
    put(v.at(b), scratch.v.data(), lanes);
    lanes += kLanes32;
  }
  sample_bytes(*draw.sampler, scratch, {.u = scratch.u.data(), .v = scratch.v.data(), .lanes = lanes});
  const Format& format = draw.sampler->fetched_format();
  if (format != kA8R8G8B8 && format != kX8R8G8B8) arrange_as_argb(format, scratch, lanes);
}

template <bool kTextured, bool kShaded, bool kBlends>
HWY_NOINLINE void finish_blocks(const TintedDraw& draw, const Interpolants& p, std::span<const CoveredBlock> blocks, const SampleScratch& scratch, const Image& image) {
  const PlaneBlocks planes = planes_of(p);
  const auto shading = [&](size_t c) SOFT9_LAMBDA { return Interpolator(p, draw.shaded[c], draw.tint[c] * (kTextured ? 32767 : kFullChannel)); };
  const Interpolator shaded[] = {shading(kBlue), shading(kGreen), shading(kRed), shading(kAlpha)};
  const Channels16 tint = tint_of(draw.tint), untextured = split(words(draw.untextured));
  const Blender blender(draw);
  const U32 unused = words(unused_bits(*image.format));
  const Image target = image;
  size_t at = 0;
  for (const CoveredBlock block : blocks) {
    Channels16 colour = kTextured ? tint : tinted(split(words(~0U)), tint);
    if constexpr (kShaded) {
      const Barycentrics b = barycentrics_in(planes, block);
      const auto channel = [&](size_t i) SOFT9_LAMBDA { return clamp_to(shaded[i].at(b), all(kTextured ? 32767 : kFullChannel)); };
      colour = tint_of(channel(0), channel(1), channel(2), channel(3));
    }
    if constexpr (kTextured) {
      const auto texels = [&](size_t i, I16 full) SOFT9_LAMBDA { return hn::Max(hn::BitCast(di16, get(scratch.channels[i].data(), at)), full); };
      colour = tinted({texels(0, untextured.first), texels(1, untextured.second)}, colour);
    }
    const BlockAt place(target, {block.x, block.y}, 0, 4);
    const U32 below = HWY_LIKELY(place.is_whole) ? load_block(place.top, place.top + target.pitch) : load_any_block(image, place, block.pixels);
    if constexpr (kBlends) colour = blender.blended(colour, below);
    const U32 result = hn::IfThenElse(hn::RebindMask(du32, mask_of(block.pixels)), joined(colour) | unused, below);
    if (HWY_LIKELY(place.is_whole)) {
      store_block(result, place.top, place.top + target.pitch);
    } else {
      store_any_block(result, image, place, block.pixels);
    }
    at += kLanes32;
  }
}

}  // namespace

void draw_tinted(const TintedDraw& draw, const Coverage& coverage, Fragments& fragments) {
  constexpr std::array kFinishers{finish_blocks<false, false, false>, finish_blocks<false, false, true>, finish_blocks<false, true, false>, finish_blocks<false, true, true>,
                                  finish_blocks<true, false, false>,  finish_blocks<true, false, true>,  finish_blocks<true, true, false>,  finish_blocks<true, true, true>};
  const auto finish = kFinishers[(draw.sampler ? 4 : 0) + (draw.is_shaded() ? 2 : 0) + draw.blends()];
  const Interpolants& interpolants = fragments.interpolants();
  SampleScratch& scratch = fragments.machine.sampling;
  for (std::span<const CoveredBlock> left = visible_blocks(coverage, fragments); !left.empty();) {
    const std::span<const CoveredBlock> blocks = draw.sampler ? left.first(std::min(left.size(), kBlocksAtOnce)) : left;
    if (draw.sampler) sample_blocks(draw, interpolants, blocks, scratch);
    finish(draw, interpolants, blocks, scratch, fragments.attachments.targets[0]);
    left = left.subspan(blocks.size());
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
