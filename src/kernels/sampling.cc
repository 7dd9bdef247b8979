// Texture sampling.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sampling.cc"
#include <hwy/foreach_target.h>

#include <bit>

#include "kernels/fragments-inl.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::HWY_NAMESPACE {
namespace {

struct Rgba {
  F32 channel[4];
};

struct Coordinates {
  F32 u, v, w;
};

HWY_INLINE I32 ints(int value) { return hn::Set(di32, value); }

// The two texels that a coordinate lies between along one direction.
struct Taps {
  I32 index[2];
  I32 outside[2];  // all ones where the border shows
  I32 fraction;    // in 256ths
};

// Coordinates are rounded to 1/256 of a texel, as a GPU's are, so that float error cannot tip a centre or an
// edge. `linear` is all ones in the lanes that are filtered.
HWY_INLINE Taps address(Addressing mode, F32 u, I32 size, I32 linear) {
  if (mode == Addressing::Wrap) u = u - hn::Floor(u);
  if (mode == Addressing::Mirror) u = hn::Abs(u - all(2) * hn::Floor(u * all(0.5F) + all(0.5F)));
  if (mode == Addressing::MirrorOnce) u = hn::Abs(u);
  // Shifted by 512, and limited, so that it is positive and finite.
  const F32 span = hn::ConvertTo(df32, hn::ShiftLeft<8>(size));
  const I32 position =
      truncate(clamp_to(u * span + all(512.5F), span + all(1024))) - ints(512) - (linear & ints(128));
  const I32 first = hn::ShiftRight<8>(position);

  Taps taps{{first, first + ints(1)}, {}, position & linear & ints(255)};
  unrolled<2>([&](auto t) SOFT9_LAMBDA {
    I32 index = taps.index[t];
    if (mode == Addressing::Wrap)
      index = index + (hn::BroadcastSignBit(index) & size) - hn::IfThenZeroElse(index < size, size);
    taps.index[t] = hn::Min(hn::Max(index, hn::Zero(di32)), size - ints(1));
    taps.outside[t] = hn::Not(hn::VecFromMask(di32, taps.index[t] == index));
  });
  return taps;
}

template <bool kFloats, bool kFilters>
class Fetcher {
 public:
  explicit Fetcher(const Sampler& sampler) : sampler_(sampler), border_(colour_from_argb(sampler.border)) {}

  [[nodiscard]] HWY_INLINE Rgba at(F32 u, F32 v, I32 base, I32 width, I32 height, I32 linear) const {
    const Taps x = address(sampler_.addressing[0], u, width, linear);
    const Taps y = address(sampler_.addressing[1], v, height, linear);
    const I32 rows[2] = {base + y.index[0] * width, base + y.index[1] * width};
    const auto fetch = [&](size_t i, size_t j, int word, uint32_t border) SOFT9_LAMBDA {
      const I32 index = rows[j] + x.index[i];
      I32 value = hn::GatherIndex(di32, reinterpret_cast<const int32_t*>(sampler_.texels) + word,
                                  kFloats ? hn::ShiftLeft<2>(index) : index);
      const I32 replacement = hn::BitCast(di32, hn::Set(du32, border));
      if (sampler_.addressing[0] == Addressing::Border)
        value = hn::IfThenElse(hn::MaskFromVec(x.outside[i]), replacement, value);
      if (sampler_.addressing[1] == Addressing::Border)
        value = hn::IfThenElse(hn::MaskFromVec(y.outside[j]), replacement, value);
      return value;
    };
    const auto filtered = [](const auto& tap, auto across, auto down) SOFT9_LAMBDA {
      if constexpr (!kFilters) return tap(0, 0);
      return lerp(lerp(tap(0, 0), tap(1, 0), across), lerp(tap(0, 1), tap(1, 1), across), down);
    };

    Rgba result;
    if constexpr (kFloats) {
      const auto weight = [](const Taps& taps)
                              SOFT9_LAMBDA { return hn::ConvertTo(df32, taps.fraction) * all(1.0F / 256); };
      for (int c = 0; c < 4; ++c) {
        const auto tap = [&](size_t i, size_t j) SOFT9_LAMBDA {
          return hn::BitCast(df32, fetch(i, j, c, std::bit_cast<uint32_t>(border_[c])));
        };
        result.channel[c] = filtered(tap, weight(x), weight(y));
      }
    } else {
      // Blue and red in the halves of each lane, then green and alpha.
      U8 texels[2][2];
      unrolled<kFilters ? 4 : 1>([&](auto n) SOFT9_LAMBDA {
        texels[n % 2][n / 2] = hn::BitCast(du8, fetch(n % 2, n / 2, 0, sampler_.border));
      });
      const auto weight = [](const Taps& taps) SOFT9_LAMBDA {
        return hn::BitCast(di16, hn::ShiftLeft<7>(taps.fraction) | hn::ShiftLeft<23>(taps.fraction));
      };
      unrolled<2>([&](auto odd) SOFT9_LAMBDA {
        const auto tap = [&](size_t i, size_t j) SOFT9_LAMBDA {
          return multiply_pairs(texels[i][j], hn::Set(di16, odd ? 0x4000 : 0x0040));
        };
        const U32 pair = hn::BitCast(du32, filtered(tap, weight(x), weight(y)));
        const F32 unit = all(1.0F / (255 << kNarrowShift));
        result.channel[odd ? kGreen : kBlue] = to_float(pair & hn::Set(du32, 0xFFFF)) * unit;
        result.channel[odd ? kAlpha : kRed] = to_float(hn::ShiftRight<16>(pair)) * unit;
      });
    }
    return result;
  }

 private:
  const Sampler& sampler_;
  Colour border_;
};

// From a point on the cube of side 1 to its face, and its place there.
HWY_INLINE I32 onto_face(Coordinates& c) {
  const auto on_x = hn::And(hn::Abs(c.u) >= hn::Abs(c.v), hn::Abs(c.u) > hn::Abs(c.w));
  const auto on_y = hn::AndNot(on_x, hn::Abs(c.v) > hn::Abs(c.w));
  const auto pick = [&](F32 x, F32 y, F32 z)
                        SOFT9_LAMBDA { return hn::IfThenElse(on_x, x, hn::IfThenElse(on_y, y, z)); };
  const auto negative = pick(c.u, c.v, c.w) < hn::Zero(df32);
  const F32 sign = hn::IfThenElse(negative, all(-1), all(1));
  c = {pick(hn::Neg(c.w * sign), c.u, c.u * sign) + all(0.5F),
       pick(hn::Neg(c.v), c.w * sign, hn::Neg(c.v)) + all(0.5F), c.w};
  return truncate(pick(all(0), all(2), all(4)) + hn::IfThenElseZero(negative, all(1)));
}

// Within 0.01, and exact for powers of two.
HWY_INLINE F32 rough_log2(F32 v) {
  const U32 bits = hn::BitCast(du32, v);
  const F32 m = to_float(bits & hn::Set(du32, 0x7FFFFF)) * all(0x1p-23F);
  return to_float(hn::ShiftRight<23>(bits)) - all(127) + m + all(0.3466F) * m * (all(1) - m);
}

// Without kPerPixel, the level, the face and the filter are the same everywhere.
template <bool kFloats, bool kFilters, bool kPerPixel>
void sample_as(const Sampler& shared, const Gradient* gradients, const FragmentPositions where,
               const FloatRows out) {
  const Sampler sampler = shared;
  const Fetcher<kFloats, kFilters> fetcher(sampler);
  const GradientLanes u(gradients[0]), v(gradients[1]), w(gradients[2]);
  const bool divides = !gradients[2].constant() || gradients[2].at_origin != 1;
  const auto coordinates = [&](F32 x, F32 y) SOFT9_LAMBDA -> Coordinates {
    const Coordinates c{u.at(x, y), v.at(x, y), w.at(x, y)};
    if (kPerPixel && sampler.cube) {
      const F32 shrink = all(0.5F) / hn::Max(hn::Max(hn::Abs(c.u), hn::Abs(c.v)), hn::Abs(c.w));
      return {c.u * shrink, c.v * shrink, c.w * shrink};
    }
    return divides ? Coordinates{c.u / c.w, c.v / c.w, all(0)} : Coordinates{c.u, c.v, all(0)};
  };
  const int top = sampler.levels.begin;
  const I32 top_width = ints(std::max(sampler.size.width >> top, 1));
  const I32 top_height = ints(std::max(sampler.size.height >> top, 1));

  for (size_t i = 0; i < where.count; i += kLanes32) {
    const F32 x = at(where.x, i), y = at(where.y, i);
    Coordinates here = coordinates(x, y);
    Rgba result;
    if constexpr (!kPerPixel) {
      result = fetcher.at(here.u, here.v, ints(sampler.level_offsets[top]), top_width, top_height,
                          ints(kFilters ? -1 : 0));
    } else {
      const auto texels_squared = [&](const Coordinates& next) SOFT9_LAMBDA {
        const F32 width = all(static_cast<float>(sampler.size.width));
        const F32 du = (next.u - here.u) * width, dw = (next.w - here.w) * width;
        const F32 dv = (next.v - here.v) * all(static_cast<float>(sampler.size.height));
        return clamp_to(du * du + dv * dv + dw * dw, all(1e30F));
      };
      const F32 footprint =
          hn::Max(texels_squared(coordinates(x + all(1), y)), texels_squared(coordinates(x, y + all(1))));
      const F32 detail =
          rough_log2(footprint) * all(0.5F) + all(sampler.level_bias - static_cast<float>(top));
      const I32 linear = hn::IfThenElse(hn::RebindMask(di32, detail > all(0.01F)),
                                        ints(-sampler.minify_linear), ints(-sampler.magnify_linear));
      const I32 face = sampler.cube ? onto_face(here) * ints(sampler.face_stride) : hn::Zero(di32);
      const auto on_level = [&](I32 below_top) SOFT9_LAMBDA {
        const auto side = [&](I32 whole) SOFT9_LAMBDA { return hn::Max(whole >> below_top, ints(1)); };
        return fetcher.at(here.u, here.v,
                          face + hn::GatherIndex(di32, &sampler.level_offsets[top], below_top),
                          side(top_width), side(top_height), linear);
      };
      const int last = sampler.picks_levels() ? sampler.levels.size() - 1 : 0;
      const bool between = last > 0 && sampler.mip_filter == MipFilter::Linear;
      const F32 level = clamp_to(between ? detail : detail + all(0.5F), all(static_cast<float>(last)));
      result = on_level(truncate(level));
      if (between) {
        const Rgba next = on_level(hn::Min(truncate(level) + ints(1), ints(last)));
        for (int c = 0; c < 4; ++c)
          result.channel[c] = lerp(result.channel[c], next.channel[c], level - hn::Floor(level));
      }
    }
    unrolled<4>([&](auto c) SOFT9_LAMBDA {
      hn::StoreU(kFloats ? clamp_to(result.channel[c], all(1)) : result.channel[c], df32, out[c] + i);
    });
  }
}

}  // namespace

void sample(const Sampler& sampler, const Gradient* coordinates, const FragmentPositions& where,
            const FloatRows& out) {
  if (sampler.floats) return sample_as<true, true, true>(sampler, coordinates, where, out);
  if (sampler.cube || sampler.picks_levels() || sampler.magnify_linear != sampler.minify_linear)
    return sample_as<false, true, true>(sampler, coordinates, where, out);
  (sampler.magnify_linear ? sample_as<false, true, false>
                          : sample_as<false, false, false>)(sampler, coordinates, where, out);
}

}  // namespace soft9::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
