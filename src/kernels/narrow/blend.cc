// The last stage: a strip's colours are tinted, blended with the target's pixels and stored.
#include "kernels/narrow/stages.h"
#include "kernels/output/blocks.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

using Kind = NarrowBlend::Kind;

// The result may lie beyond either end of a channel's range.
template <Kind kKind>
HWY_INLINE Channels16 blended(const NarrowBlend& how, const Channels16& source, const Channels16& dest) {
  if constexpr (kKind == Kind::Replace) return source;
  const I16 own_alpha = both_from_half<1>(source.second), alpha = as_factor(own_alpha);
  if constexpr (kKind == Kind::Over) return lerp(dest, source, alpha);

  const auto half = [&](size_t h, I16 own, I16 below) SOFT9_LAMBDA {
    if constexpr (kKind == Kind::Multiplying) {
      const NarrowBlend::Multiplier& m = how.multiplier;
      const I16 multiplier =
          repeated(m.constant[h]) + own * repeated(m.by_source[h]) + own_alpha * repeated(m.by_alpha[h]);
      return hn::MulFixedPoint15(own, repeated(how.source.flipped[h])) +
             hn::MulFixedPoint15(as_factor(below), multiplier);
    }
    const auto factor = [&](const NarrowBlend::Factor& f) SOFT9_LAMBDA {
      I16 selected = alpha & repeated(f.source_alpha[h]);
      if constexpr (kKind == Kind::Any)
        selected = selected | (as_factor(own) & repeated(f.source[h])) |
                   (as_factor(below) & repeated(f.dest[h])) |
                   (as_factor(both_from_half<1>(dest.second)) & repeated(f.dest_alpha[h]));
      return selected ^ repeated(f.flipped[h]);
    };
    const I16 sum =
        hn::MulFixedPoint15(own, factor(how.source)) + hn::MulFixedPoint15(below, factor(how.dest));
    if (kKind != Kind::Any || !(how.takes_min[h] | how.takes_max[h])) return sum;
    return sum | (hn::Min(own, below) & repeated(how.takes_min[h])) |  // both factors are 0 there
           (hn::Max(own, below) & repeated(how.takes_max[h]));
  };
  return {half(0, source.first, dest.first), half(1, source.second, dest.second)};
}

class ArgbPixels {
 public:
  static constexpr size_t kBytes = 4;

  explicit ArgbPixels(const NarrowTarget& /*target*/) {}
  static HWY_INLINE U32 load(const uint8_t* top, const uint8_t* bottom) { return load_block(top, bottom); }
  static HWY_INLINE void store(U32 block, uint8_t* top, uint8_t* bottom) { store_block(block, top, bottom); }
  [[nodiscard]] static HWY_INLINE Channels16 channels(U32 pixels) { return split(pixels); }
  [[nodiscard]] static HWY_INLINE U32 pixels(const Channels16& c, bool /*may_overflow*/) {
    alignas(16) static constexpr uint8_t kByPixel[16] = {0, 8,  1, 9,  2, 10, 3, 11,
                                                         4, 12, 5, 13, 6, 14, 7, 15};
    const I16 to_codes = hn::Set(di16, 32768 / 64);
    return as_words(hn::TableLookupBytes(
        pack_blocks(hn::MulFixedPoint15(c.first, to_codes), hn::MulFixedPoint15(c.second, to_codes)),
        hn::LoadDup128(du8, kByPixel)));
  }
};

class ShortPixels {
 public:
  static constexpr size_t kBytes = 2;

  HWY_INLINE explicit ShortPixels(const NarrowTarget& target)
      : widener_(target.widening), scales_(repeated(target.to_codes)), places_(repeated(target.places)) {}
  static HWY_INLINE U32 load(const uint8_t* top, const uint8_t* bottom) {
    return rows_to_quads(hn::PromoteTo(du32, load_rows(hn::Half<decltype(du16)>(), top, bottom)));
  }
  static HWY_INLINE void store(U32 block, uint8_t* top, uint8_t* bottom) {
    store_rows(hn::DemoteTo(hn::Half<decltype(du16)>(), as_ints(quads_to_rows(block))), top, bottom);
  }

  [[nodiscard]] HWY_INLINE Channels16 channels(U32 pixels) const { return widener_(pixels); }
  [[nodiscard]] HWY_INLINE U32 pixels(const Channels16& c, bool may_overflow) const {
    const auto placed = [&](I16 value, I16 scale, I16 place) SOFT9_LAMBDA {
      if (may_overflow) value = hn::Min(hn::Max(value, hn::Zero(di16)), hn::Set(di16, kFullChannel));
      const I16 code = hn::MulFixedPoint15(high_product(value, scale), hn::Set(di16, 32768 / 256));
      return as_words(multiply_halves(as_ints(code), as_ints(place)));
    };
    // The top bit's place counts as negative.
    return (placed(c.first, scales_.first, places_.first) +
            placed(c.second, scales_.second, places_.second)) &
           words(0xFFFF);
  }

 private:
  Widener widener_;
  Channels16 scales_, places_;
};

enum class Layout { WholeRows, Rows, Blocks };

template <class Pixels, Kind kKind, Layout kLayout>
HWY_NOINLINE void blend_as(const NarrowDraw& draw, const Blending& what) {
  const NarrowBlend how = draw.blend;  // copies, which no store can change
  const auto [colours, vectors, mask, first, blocks] = what;
  const Pixels codec(draw.target);
  const Channels16 tint = repeated(draw.tint);
  const U32 unused = words(draw.target.unused), written = words(draw.target.written);
  uint8_t* to = first.data;
  for (ptrdiff_t i = vectors.begin; i < vectors.end; ++i, to += first.pitch) {
    if constexpr (kLayout == Layout::Blocks) {
      to =
          first.row(blocks[i].place / kQuadsAcross * 2) + blocks[i].place % kQuadsAcross * 2 * Pixels::kBytes;
    } else {
      prefetch(to, 2 * kCacheLine);
    }
    const U32 below = kLayout == Layout::Blocks ? Pixels::load(to, to + first.pitch)
                                                : load_words<Pixels::kBytes>(to).word[0];
    const Channels16 result = blended<kKind>(how, times(colour_at(colours, i), tint), codec.channels(below));
    U32 made = codec.pixels(result, /*may_overflow=*/kKind != Kind::Replace && kKind != Kind::Over) | unused;
    if constexpr (kLayout != Layout::WholeRows)
      made =
          below ^ ((made ^ below) & hn::IfThenElseZero(hn::RebindMask(du32, mask_of((*mask)[i])), written));
    kLayout == Layout::Blocks ? Pixels::store(made, to, to + first.pitch)
                              : store_words<Pixels::kBytes>({made}, to);
  }
}

constexpr StripMask kEveryPixel = [] {
  StripMask every{};
  every.fill(UINT16_MAX);
  return every;
}();

template <class Pixels, Layout kLayout>
HWY_INLINE void blend_onto(const NarrowDraw& draw, const Blending& what) {
  using enum NarrowBlend::Kind;
  switch (draw.blend.kind) {
    case Replace: return blend_as<Pixels, Replace, kLayout>(draw, what);
    case Over: return blend_as<Pixels, Over, kLayout>(draw, what);
    case ByAlpha: return blend_as<Pixels, ByAlpha, kLayout>(draw, what);
    case Multiplying: return blend_as<Pixels, Multiplying, kLayout>(draw, what);
    case Any: return blend_as<Pixels, Any, kLayout>(draw, what);
  }
}

template <class Pixels>
HWY_INLINE void blend_onto(const NarrowDraw& draw, const Blending& what) {
  if (what.blocks) return blend_onto<Pixels, Layout::Blocks>(draw, what);
  if (!what.mask && draw.target.written == ~0U >> (32 - 8 * Pixels::kBytes))
    return blend_onto<Pixels, Layout::WholeRows>(draw, what);
  blend_onto<Pixels, Layout::Rows>(
      draw, {what.colours, what.vectors, what.mask ? what.mask : &kEveryPixel, what.first});
}

}  // namespace

void blend(const NarrowDraw& draw, const Blending& what) {
  draw.target.bytes == 2 ? blend_onto<ShortPixels>(draw, what) : blend_onto<ArgbPixels>(draw, what);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
