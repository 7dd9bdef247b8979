// The last stage: a strip's colours are tinted, blended with the target's pixels and stored.
#include "kernels/narrow/stages.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

using Kind = NarrowBlend::Kind;

HWY_INLINE I16 repeated(uint32_t word) { return hn::BitCast(di16, words(word)); }

// From 0..kFullChannel to 32767ths.
HWY_INLINE I16 as_factor(I16 channel) { return channel + channel + hn::ShiftRight<7>(channel); }

// The result may lie beyond either end of a channel's range.
template <Kind kKind>
HWY_INLINE Channels16 blended(const NarrowBlend& how, const Channels16& source, const Channels16& dest) {
  if constexpr (kKind == Kind::Replace) return source;
  const I16 alpha = as_factor(both_from_half<1>(source.second));
  if constexpr (kKind == Kind::Over) return lerp(dest, source, alpha);

  const auto half = [&](size_t h, I16 own, I16 below) SOFT9_LAMBDA {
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

  explicit ArgbPixels(const Format& /*format*/) {}
  [[nodiscard]] static HWY_INLINE Channels16 channels(U32 pixels) { return split(pixels); }
  [[nodiscard]] static HWY_INLINE U32 pixels(const Channels16& c) {
    alignas(16) static constexpr uint8_t kByPixel[16] = {0, 8,  1, 9,  2, 10, 3, 11,
                                                         4, 12, 5, 13, 6, 14, 7, 15};
    const I16 to_codes = hn::Set(di16, 32768 / 64);
    return as_words(hn::TableLookupBytes(
        pack_blocks(hn::MulFixedPoint15(c.first, to_codes), hn::MulFixedPoint15(c.second, to_codes)),
        hn::LoadDup128(du8, kByPixel)));
  }
};

// Of channels that have at most six bits.
class ShortPixels {
 public:
  static constexpr size_t kBytes = 2;

  HWY_INLINE explicit ShortPixels(const Format& format)
      : widener_(format, kFullChannel),
        scales_(per_channel([&](size_t c) {
          return static_cast<int>(((format.channels[c].largest() << 24) + kFullChannel / 2) / kFullChannel);
        })),
        places_(per_channel([&](size_t c) { return 1 << format.channels[c].shift; })) {}

  [[nodiscard]] HWY_INLINE Channels16 channels(U32 pixels) const { return widener_(pixels); }
  [[nodiscard]] HWY_INLINE U32 pixels(const Channels16& c) const {
    const auto placed = [](I16 value, I16 scale, I16 place) SOFT9_LAMBDA {
      const I16 limited = hn::Min(hn::Max(value, hn::Zero(di16)), hn::Set(di16, kFullChannel));
      const I16 code = hn::MulFixedPoint15(high_product(limited, scale), hn::Set(di16, 32768 / 256));
      return as_words(multiply_halves(as_ints(code), as_ints(place)));
    };
    return placed(c.first, scales_.first, places_.first) + placed(c.second, scales_.second, places_.second);
  }

 private:
  Widener widener_;
  Channels16 scales_, places_;  // the first give 256ths of a code
};

template <class Pixels, Kind kKind, bool kMasks>
HWY_NOINLINE void blend_as(const NarrowBlend& given, const Combined& source, Range vectors,
                           const StripMask* mask, uint32_t written_bits, const Format& format, Plane first) {
  const NarrowBlend how = given;  // a copy, which no store can change
  const Pixels codec(format);
  const Channels16 tint =
      per_channel([&](size_t c) { return std::min(static_cast<int>(source.tint[c] * 32768 + 0.5F), 32767); });
  const U32 unused = words(unused_bits(format)), written = words(written_bits);
  const StripColours& colours = *source.colours;
  uint8_t* to = first.data;
  for (int i = vectors.begin; i < vectors.end; ++i, to += first.pitch) {
    prefetch(to, 2 * kCacheLine);
    const U32 below = load_words<Pixels::kBytes>(to).word[0];
    U32 made =
        codec.pixels(blended<kKind>(how, times(colour_at(colours, i), tint), codec.channels(below))) | unused;
    if constexpr (kMasks)
      made =
          below ^ ((made ^ below) & hn::IfThenElseZero(hn::RebindMask(du32, mask_of((*mask)[i])), written));
    store_words<Pixels::kBytes>({made}, to);
  }
}

}  // namespace

void blend(const NarrowBlend& how, const Combined& source, Range vectors, const StripMask* mask,
           const Format& format, Plane first) {
  static constexpr StripMask kEveryPixel = [] {
    StripMask every{};
    every.fill(UINT16_MAX);
    return every;
  }();
  uint32_t written = unused_bits(format);
  for (size_t c = 0; c < 4; ++c)
    if (how.written >> c & 1) written |= format.channels[c].mask();
  if (!mask && written != ~0U) mask = &kEveryPixel;
  with_constant<0, 1, 2, 3>(static_cast<size_t>(how.kind), [&](auto number) SOFT9_LAMBDA {
    constexpr auto kKind = static_cast<Kind>(decltype(number)::value);
    const auto loop = format.bytes == 2 ? blend_as<ShortPixels, kKind, true>
                      : mask            ? blend_as<ArgbPixels, kKind, true>
                                        : blend_as<ArgbPixels, kKind, false>;
    loop(how, source, vectors, mask, written, format, first);
  });
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
