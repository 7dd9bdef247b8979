// The 2D route for any primitive. Its blocks are shaded where they lie, with no queue and no interpreter.
#include "kernels/output/blocks.h"
#include "kernels/output/planes.h"
#include "kernels/output/tint_and_blend.h"
#include "kernels/texture/steps.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

constexpr size_t kBlocksAtOnce = shader::kBatch / kLanes32;

class Interpolator {
 public:
  HWY_INLINE Interpolator(const Interpolants& p, uint32_t varying, float scale)
      : Interpolator(value(p, 0, varying) * scale, value(p, 1, varying) * scale,
                     value(p, 2, varying) * scale) {}

  [[nodiscard]] HWY_INLINE F32 at(const Two<F32>& shares) const {
    return between_corners(first_, to_second_, to_third_, shares.first, shares.second);
  }

 private:
  HWY_INLINE Interpolator(float first, float second, float third)
      : first_(all(first)), to_second_(all(second - first)), to_third_(all(third - first)) {}
  static HWY_INLINE float value(const Interpolants& p, size_t corner, uint32_t varying) {
    return varying == shader::kNoOperand ? 1 : p.corners[corner][varying];
  }

  F32 first_, to_second_, to_third_;
};

// Moves the channels that were sampled to where A8R8G8B8 has them.
HWY_NOINLINE void arrange_as_argb(const Format& format, SampleScratch& scratch, size_t lanes) {
  for (size_t at = 0; at < lanes; at += kLanes32) {
    const auto channel = [&](size_t c) SOFT9_LAMBDA {
      const Channel stored = format.channels[c];
      return hn::ShiftRightSame(get(scratch.channels[stored.shift / 8 % 2].data(), at), stored.shift & 16) &
             words(stored.present() ? 0xFFFF : 0);
    };
    const U32 even = channel(kBlue) | hn::ShiftLeft<16>(channel(kRed)),
              odd = channel(kGreen) | hn::ShiftLeft<16>(channel(kAlpha));
    put(even, scratch.channels[0].data(), at);
    put(odd, scratch.channels[1].data(), at);
  }
}

// Each step is a short loop over the blocks, whose turns the processor can overlap.
class TintedBlocks {
 public:
  HWY_INLINE TintedBlocks(const TintedDraw& draw, Fragments& f, std::span<const CoveredBlock> blocks)
      : draw_(draw),
        primitive_(f.interpolants()),
        blocks_(blocks),
        lanes_(blocks.size() * kLanes32),
        f_(f),
        scratch_(f.machine.sampling) {}

  HWY_INLINE void draw() const {
    const bool is_shaded = draw_.is_shaded();
    if (draw_.sampler || is_shaded) find_shares();
    if (draw_.sampler) sample();
    with_constant<0, 1>(draw_.sampler != nullptr, [&](auto textured) SOFT9_LAMBDA {
      if (is_shaded) return shade<textured != 0>();
      tint<textured != 0>();
    });
    with_constant<0, 1>(draw_.blends(), [&](auto blends) SOFT9_LAMBDA { write<blends != 0>(); });
  }

 private:
  [[nodiscard]] HWY_INLINE Two<F32> shares_at(size_t at) const {
    return {get(f_.shares[0][0].data(), at), get(f_.shares[0][1].data(), at)};
  }
  [[nodiscard]] HWY_INLINE Channels16 colour_at(size_t at) const {
    return {hn::BitCast(di16, get(scratch_.channels[0].data(), at)),
            hn::BitCast(di16, get(scratch_.channels[1].data(), at))};
  }
  HWY_INLINE void put_colour(const Channels16& colour, size_t at) const {
    put(as_words(colour.first), scratch_.channels[0].data(), at);
    put(as_words(colour.second), scratch_.channels[1].data(), at);
  }

  HWY_INLINE void find_shares() const {
    const PlaneBlocks planes = planes_of(primitive_);
    const F32 left = to_float(ints(f_.corner.x)), top = to_float(quad_row() + ints(f_.corner.y));
    with_constant<0, 1>(primitive_.is_affine(), [&](auto is_affine) SOFT9_LAMBDA {
      size_t at = 0;
      for (const CoveredBlock block : blocks_) {
        const Barycentrics b = barycentrics_at<is_affine != 0>(planes, columns_at(block.place) + left,
                                                               row_at(block.place) + top);
        put(b.second, f_.shares[0][0].data(), at);
        put(b.third, f_.shares[0][1].data(), at);
        at += kLanes32;
      }
    });
  }

  HWY_INLINE void sample() const {
    const Interpolator u(primitive_, draw_.u, 1), v(primitive_, draw_.v, 1);
    for (size_t at = 0; at < lanes_; at += kLanes32) {
      const Two<F32> shares = shares_at(at);
      put(u.at(shares), scratch_.u.data(), at);
      put(v.at(shares), scratch_.v.data(), at);
    }
    sample_bytes(
        *draw_.sampler, scratch_,
        {scratch_.u.data(), scratch_.v.data(), vectors_in(lanes_), draw_.sampler->magnifies_linearly});
    const Format& format = draw_.sampler->fetched_format();
    if (format != kA8R8G8B8 && format != kX8R8G8B8) arrange_as_argb(format, scratch_, lanes_);
  }

  // Sets each colour to tint(at), times the texture's if there is one.
  template <bool kTextured, class Tint>
  HWY_INLINE void colour(const Tint& tint) const {
    const Channels16 untextured = split(words(draw_.untextured));
    for (size_t at = 0; at < lanes_; at += kLanes32) {
      const Channels16 texels = colour_at(at);
      put_colour(kTextured ? tinted({hn::Max(texels.first, untextured.first),
                                     hn::Max(texels.second, untextured.second)},
                                    tint(at))
                           : tint(at),
                 at);
    }
  }

  template <bool kTextured>
  HWY_INLINE void tint() const {
    const Channels16 fixed = kTextured ? tint_of(draw_.tint) : tinted(split(words(~0U)), tint_of(draw_.tint));
    colour<kTextured>([&](size_t) SOFT9_LAMBDA { return fixed; });
  }

  template <bool kTextured>
  HWY_INLINE void shade() const {
    constexpr float kFull = kTextured ? 32767 : kFullChannel;
    const auto shading = [&](size_t c) SOFT9_LAMBDA {
      return Interpolator(primitive_, draw_.shaded[c], draw_.tint[c] * kFull);
    };
    const Interpolator channels[] = {shading(kBlue), shading(kGreen), shading(kRed), shading(kAlpha)};
    colour<kTextured>([&](size_t at) SOFT9_LAMBDA {
      const auto channel = [&](size_t i)
                               SOFT9_LAMBDA { return clamp_to(channels[i].at(shares_at(at)), all(kFull)); };
      return tint_of(channel(0), channel(1), channel(2), channel(3));
    });
  }

  template <bool kBlends>
  HWY_INLINE void write() const {
    const Blender blender(draw_);
    const Image target = f_.attachments.targets[0];  // a copy, which no store can change
    const U32 unused = words(*target.format == kX8R8G8B8 ? 0xFF000000 : 0);
    const auto draw_at = [&](size_t i, uint8_t* top, uint8_t* bottom) SOFT9_LAMBDA {
      const U32 below = load_block(top, bottom);
      const Channels16 own = colour_at(i * kLanes32);
      const U32 pixels = joined(kBlends ? blender.blended(own, below) : own) | unused;
      store_block(hn::IfThenElse(hn::RebindMask(du32, mask_of(blocks_[i].pixels)), pixels, below), top,
                  bottom);
    };
    const auto is_whole = [&](Point at) {
      return at.x + kBlockWidth <= target.size.width && at.y + 2 <= target.size.height;
    };
    const auto row_of = [&](Point at) { return target.data + at.y * target.pitch + size_t{4} * at.x; };
    for (size_t i = 0; i < blocks_.size(); ++i)
      if (const Point at = f_.position_of(blocks_[i].place); is_whole(at))
        draw_at(i, row_of(at), row_of(at) + target.pitch);

    // Blocks that hang over the target's edge go through a copy.
    if (HWY_LIKELY(target.size.width % kBlockWidth == 0 && target.size.height % 2 == 0)) return;
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const Point at = f_.position_of(blocks_[i].place);
      if (is_whole(at)) continue;
      uint8_t rows[2][4 * kBlockWidth] = {};
      const int count = std::min(target.size.height - at.y, 2);
      const size_t bytes = size_t{4} * std::min(target.size.width - at.x, kBlockWidth);
      for (int y = 0; y < count; ++y) std::memcpy(rows[y], row_of(at) + y * target.pitch, bytes);
      draw_at(i, rows[0], rows[1]);
      for (int y = 0; y < count; ++y) std::memcpy(row_of(at) + y * target.pitch, rows[y], bytes);
    }
  }

  const TintedDraw& draw_;
  const Interpolants& primitive_;
  const std::span<const CoveredBlock> blocks_;
  const size_t lanes_;
  Fragments& f_;
  SampleScratch& scratch_;
};

}  // namespace

void draw_tinted(const TintedDraw& draw, Fragments& fragments) {
  for (auto left = std::span(fragments.blocks).first(fragments.block_count); !left.empty();) {
    const size_t count = std::min(left.size(), kBlocksAtOnce);
    TintedBlocks(draw, fragments, left.first(count)).draw();
    left = left.subspan(count);
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
