// Texture sampling.
#include <bit>

#include "kernels/vector_fragments.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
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
HWY_INLINE void address(Addressing mode, F32 u, I32 size, I32 linear, Taps& taps) {
  if (mode == Addressing::Wrap) u = u - hn::Floor(u);
  if (mode == Addressing::Mirror) u = hn::Abs(u - all(2) * hn::Floor(u * all(0.5F) + all(0.5F)));
  if (mode == Addressing::MirrorOnce) u = hn::Abs(u);
  // Shifted by 512, and limited, so that it is positive and finite.
  const F32 span = hn::ConvertTo(df32, hn::ShiftLeft<8>(size));
  const I32 position =
      truncate(clamp_to(u * span + all(512.5F), span + all(1024))) - ints(512) - (linear & ints(128));
  const I32 first = hn::ShiftRight<8>(position);

  taps.fraction = position & linear & ints(255);
  unrolled<2>([&](auto t) SOFT9_LAMBDA {
    I32 index = first + ints(t);
    if (mode == Addressing::Wrap)
      index = index + (hn::BroadcastSignBit(index) & size) - hn::IfThenZeroElse(index < size, size);
    taps.index[t] = hn::Min(hn::Max(index, hn::Zero(di32)), size - ints(1));
    taps.outside[t] =
        mode == Addressing::Border ? hn::Not(hn::VecFromMask(di32, taps.index[t] == index)) : ints(0);
  });
}

// The 32-bit texel at each index, and the one after it. Half as many loads as two gathers make.
HWY_INLINE Two<U32> gather_neighbours(const uint8_t* texels, I32 index) {
  uint32_t indices[kLanes32];
  hn::StoreU(hn::BitCast(du32, index), du32, indices);
  const auto pairs = [&](size_t first) SOFT9_LAMBDA {
    const auto pair = [&](size_t i) SOFT9_LAMBDA {
      return hn::LoadU(hn::Half<decltype(dblock)>(), texels + size_t{4} * indices[first + i]);
    };
    return hn::BitCast(du32, from_blocks([&](size_t b) SOFT9_LAMBDA {
                         return hn::Combine(dblock, pair(2 * b + 1), pair(2 * b));
                       }));
  };
  return unzip(pairs(0), pairs(kLanes32 / 2));
}

// Where a vector of fragments reads. These are filled in place, since GCC copies them slowly.
struct Footprint {
  Taps x, y;
  I32 rows[2];
};

// The 2x2 words, by column and row, that are blended.
struct Quad {
  I32 word[2][2];
};

template <bool kFloats, bool kFilters>
class Fetcher {
 public:
  explicit Fetcher(const Sampler& sampler)
      : sampler_(sampler), has_border_(std::ranges::count(sampler.addressing, Addressing::Border) > 0) {}

  HWY_INLINE void locate(F32 u, F32 v, I32 base, I32 width, I32 height, I32 linear, Footprint& at) const {
    address(sampler_.addressing[0], u, width, linear, at.x);
    address(sampler_.addressing[1], v, height, linear, at.y);
    unrolled<2>([&](auto j) SOFT9_LAMBDA { at.rows[j] = base + at.y.index[j] * width; });
  }

  // Of float texels, one channel.
  HWY_INLINE void fetch(const Footprint& at, int channel, Quad& quad) const {
    if (kFilters && !kFloats && hn::AllTrue(di32, at.x.index[1] == at.x.index[0] + ints(1))) {
      unrolled<2>([&](auto j) SOFT9_LAMBDA {
        const Two<U32> both = gather_neighbours(sampler_.texels, at.rows[j] + at.x.index[0]);
        quad.word[0][j] = hn::BitCast(di32, both.first);
        quad.word[1][j] = hn::BitCast(di32, both.second);
      });
    } else {
      unrolled<kFilters ? 4 : 1>([&](auto n) SOFT9_LAMBDA {
        const I32 index = at.rows[n / 2] + at.x.index[n % 2];
        quad.word[n % 2][n / 2] =
            hn::GatherIndex(di32, reinterpret_cast<const int32_t*>(sampler_.texels) + channel,
                            kFloats ? hn::ShiftLeft<2>(index) : index);
      });
    }
    if (!has_border_) return;
    const I32 border = ints(kFloats ? std::bit_cast<int32_t>(colour_from_argb(sampler_.border)[channel])
                                    : static_cast<int32_t>(sampler_.border));
    unrolled<kFilters ? 4 : 1>([&](auto n) SOFT9_LAMBDA {
      const I32 outside = at.x.outside[n % 2] | at.y.outside[n / 2];
      quad.word[n % 2][n / 2] = hn::IfThenElse(hn::MaskFromVec(outside), border, quad.word[n % 2][n / 2]);
    });
  }

  // Of A8R8G8B8 texels: blue and red in the halves of each lane, then green and alpha.
  [[nodiscard]] HWY_INLINE Rgba blend_bytes(const Footprint& at, const Quad& quad) const {
    const auto weight = [](const Taps& taps) SOFT9_LAMBDA {
      return hn::BitCast(di16, hn::ShiftLeft<7>(taps.fraction) | hn::ShiftLeft<23>(taps.fraction));
    };
    Rgba result;
    unrolled<2>([&](auto odd) SOFT9_LAMBDA {
      const auto narrow = [&](I32 word) SOFT9_LAMBDA {
        return multiply_pairs(hn::BitCast(du8, word), hn::Set(di16, odd ? 0x4000 : 0x0040));
      };
      const U32 pair = hn::BitCast(du32, blend(quad, narrow, weight(at.x), weight(at.y)));
      const F32 unit = all(1.0F / (255 * 64));
      result.channel[odd ? kGreen : kBlue] = to_float(pair & hn::Set(du32, 0xFFFF)) * unit;
      result.channel[odd ? kAlpha : kRed] = to_float(hn::ShiftRight<16>(pair)) * unit;
    });
    return result;
  }

  [[nodiscard]] HWY_INLINE Rgba colour(const Footprint& at) const {
    Quad quad;
    if constexpr (!kFloats) {
      fetch(at, 0, quad);
      return blend_bytes(at, quad);
    }
    const auto weight = [](const Taps& taps)
                            SOFT9_LAMBDA { return hn::ConvertTo(df32, taps.fraction) * all(1.0F / 256); };
    Rgba result;
    for (int c = 0; c < 4; ++c) {
      fetch(at, c, quad);
      result.channel[c] = clamp_to(blend(
                                       quad, [](I32 word) SOFT9_LAMBDA { return hn::BitCast(df32, word); },
                                       weight(at.x), weight(at.y)),
                                   all(1));
    }
    return result;
  }

 private:
  template <class Value, class V>
  static HWY_INLINE V blend(const Quad& quad, const Value& value, V across, V down) {
    const auto& w = quad.word;
    if constexpr (!kFilters) return value(w[0][0]);
    return lerp(lerp(value(w[0][0]), value(w[1][0]), across), lerp(value(w[0][1]), value(w[1][1]), across),
                down);
  }

  const Sampler& sampler_;
  bool has_border_;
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

class CoordinateLanes {
 public:
  CoordinateLanes(const Gradient* gradients, bool cube)
      : u_(gradients[0]),
        v_(gradients[1]),
        w_(gradients[2]),
        cube_(cube),
        divides_(!gradients[2].constant() || gradients[2].at_origin != 1) {}

  [[nodiscard]] HWY_INLINE Coordinates at(F32 x, F32 y) const {
    const F32 u = u_.at(x, y), v = v_.at(x, y);
    if (!cube_ && !divides_) return {u, v, all(0)};
    const F32 w = w_.at(x, y);
    if (!cube_) return {u / w, v / w, all(0)};
    const F32 shrink = all(0.5F) / hn::Max(hn::Max(hn::Abs(u), hn::Abs(v)), hn::Abs(w));
    return {u * shrink, v * shrink, w * shrink};
  }

 private:
  GradientLanes u_, v_, w_;
  bool cube_, divides_;
};

HWY_INLINE void store_rgba(const Rgba& colour, const std::array<float*, 4>& out, size_t i) {
  unrolled<4>([&](auto c) SOFT9_LAMBDA { hn::StoreU(colour.channel[c], df32, out[c] + i); });
}

// One level and one filter everywhere. In three short loops, whose turns the processor can overlap.
template <bool kFilters>
void sample_evenly(const Sampler sampler, const Gradient* gradients, const FragmentPositions where,
                   const std::array<float*, 4> out) {
  const Fetcher<false, kFilters> fetcher(sampler);
  const CoordinateLanes coordinates(gradients, false);
  const int level = sampler.levels.begin;
  const I32 base = ints(sampler.level_offsets[level]);
  const I32 width = ints(std::max(sampler.size.width >> level, 1));
  const I32 height = ints(std::max(sampler.size.height >> level, 1));

  constexpr size_t kTurns = 96 / kLanes32;
  Footprint footprints[kTurns];
  Quad quads[kTurns];
  for (size_t start = 0; start < where.count; start += kTurns * kLanes32) {
    const size_t turns = std::min(kTurns, divide_up(where.count - start, kLanes32));
    for (size_t t = 0; t < turns; ++t) {
      const Coordinates here =
          coordinates.at(at(where.x, start + t * kLanes32), at(where.y, start + t * kLanes32));
      fetcher.locate(here.u, here.v, base, width, height, ints(kFilters ? -1 : 0), footprints[t]);
    }
    for (size_t t = 0; t < turns; ++t) fetcher.fetch(footprints[t], 0, quads[t]);
    for (size_t t = 0; t < turns; ++t)
      store_rgba(fetcher.blend_bytes(footprints[t], quads[t]), out, start + t * kLanes32);
  }
}

// Each fragment has its own face, level and filter.
template <bool kFloats>
void sample_each(const Sampler sampler, const Gradient* gradients, const FragmentPositions where,
                 const std::array<float*, 4> out) {
  const Fetcher<kFloats, true> fetcher(sampler);
  const CoordinateLanes coordinates(gradients, sampler.cube);
  const int top = sampler.levels.begin;
  const int last = sampler.picks_levels() ? sampler.levels.size() - 1 : 0;
  const bool between = last > 0 && sampler.mip_filter == MipFilter::Linear;

  for (size_t i = 0; i < where.count; i += kLanes32) {
    const F32 x = at(where.x, i), y = at(where.y, i);
    Coordinates here = coordinates.at(x, y);
    const auto texels_squared = [&](const Coordinates& next) SOFT9_LAMBDA {
      const F32 width = all(static_cast<float>(sampler.size.width));
      const F32 du = (next.u - here.u) * width, dw = (next.w - here.w) * width;
      const F32 dv = (next.v - here.v) * all(static_cast<float>(sampler.size.height));
      return clamp_to(du * du + dv * dv + dw * dw, all(1e30F));
    };
    const F32 reach =
        hn::Max(texels_squared(coordinates.at(x + all(1), y)), texels_squared(coordinates.at(x, y + all(1))));
    const F32 detail = rough_log2(reach) * all(0.5F) + all(sampler.level_bias - static_cast<float>(top));
    const I32 linear = hn::IfThenElse(hn::RebindMask(di32, detail > all(0.01F)), ints(-sampler.minify_linear),
                                      ints(-sampler.magnify_linear));
    const I32 face = sampler.cube ? onto_face(here) * ints(sampler.face_stride) : hn::Zero(di32);
    const auto on_level = [&](I32 below_top) SOFT9_LAMBDA {
      const auto side = [&](int whole)
                            SOFT9_LAMBDA { return hn::Max(ints(whole >> top) >> below_top, ints(1)); };
      const I32 base = face + hn::GatherIndex(di32, &sampler.level_offsets[top], below_top);
      Footprint footprint;
      fetcher.locate(here.u, here.v, base, side(sampler.size.width), side(sampler.size.height), linear,
                     footprint);
      return fetcher.colour(footprint);
    };

    const F32 level = clamp_to(between ? detail : detail + all(0.5F), all(static_cast<float>(last)));
    Rgba result = on_level(truncate(level));
    if (between) {
      const Rgba next = on_level(hn::Min(truncate(level) + ints(1), ints(last)));
      for (int c = 0; c < 4; ++c)
        result.channel[c] = lerp(result.channel[c], next.channel[c], level - hn::Floor(level));
    }
    store_rgba(result, out, i);
  }
}

}  // namespace

void sample(const Sampler& sampler, const Gradient* coordinates, const FragmentPositions& where,
            const std::array<float*, 4>& out) {
  if (sampler.floats) return sample_each<true>(sampler, coordinates, where, out);
  if (sampler.cube || sampler.picks_levels() || sampler.magnify_linear != sampler.minify_linear)
    return sample_each<false>(sampler, coordinates, where, out);
  (sampler.magnify_linear ? sample_evenly<true> : sample_evenly<false>)(sampler, coordinates, where, out);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
