// A probe of any texture, as the offsets and weights of its taps.
#include "kernels/texture/steps.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// The two weights along one direction. A border's texels have none.
HWY_INLINE Two<F32> weights_of(const Taps& taps, I32 size, bool has_border) {
  const F32 second = to_float(taps.fraction) * all(1.0F / 256), first = all(1) - second;
  if (!has_border) return {first, second};
  return {hn::IfThenZeroElse(hn::RebindMask(df32, is_outside(taps.unbounded, size)), first),
          hn::IfThenZeroElse(hn::RebindMask(df32, is_outside(taps.unbounded + ints(1), size)), second)};
}

// kPlain: it is flat, has no border, and is not for FETCH4.
template <size_t kCount, bool kByLevel, bool kPlain>
HWY_NOINLINE void locate(const Sampler& sampler, SampleScratch& out, const Probe probe, const float* w,
                         int slice) {
  const auto is = [&](Sampler::Shape shape) { return !kPlain && sampler.shape == shape; };
  const std::array<Addressing, 3> modes = sampler.addressing;
  const auto has_border = [&](size_t axis) { return !kPlain && modes[axis] == Addressing::Border; };
  const bool has_blocks = sampler.format->block.width > 1, fetch4 = !kPlain && sampler.fetch4;
  const TexelLayout layout(*sampler.format);
  const int top = sampler.levels.begin;
  I32 level = ints(top), linear = ints(kCount == 4 && !fetch4 ? -1 : 0);
  I32 width = side_at_level(sampler.size[0], level), height = side_at_level(sampler.size[1], level);
  U32 start = words(sampler.level_offsets[top]), pitch = words(sampler.row_pitches[top]);

  for_each_vector(probe.vectors, [&](size_t at) SOFT9_LAMBDA {
    F32 probe_weight = all(1);
    if constexpr (kByLevel) {
      level = hn::Min(get(out.level.data(), at) + ints(probe.is_coarser), ints(sampler.levels.end - 1));
      width = side_at_level(sampler.size[0], level);
      height = side_at_level(sampler.size[1], level);
      if (!fetch4) linear = get(out.linear.data(), at);
      start = by_level(sampler.level_offsets, level);
      pitch = by_level(sampler.row_pitches, level);
      probe_weight = get(probe.weights, at);
    }
    U32 base = start;
    if (is(Sampler::Shape::Cube)) base = base + get(out.face.data(), at) * words(sampler.face_pitch);
    F32 with_border = probe_weight;
    if (is(Sampler::Shape::Volume)) {
      const I32 depth = side_at_level(sampler.size[2], level);
      const Taps z = address(modes[2], get(w, at), depth, linear);
      const auto of_slice = [&](const Two<F32>& both)
                                SOFT9_LAMBDA { return probe_weight * (slice ? both.second : both.first); };
      base = base + as_words(slice ? z.second : z.first) * by_level(sampler.slice_pitches, level);
      with_border = of_slice(weights_of(z, depth, false));
      probe_weight = of_slice(weights_of(z, depth, has_border(2)));
    }

    const Taps x = address(modes[0], get(probe.u, at), width, linear),
               y = address(modes[1], get(probe.v, at), height, linear);
    const Two<F32> across = weights_of(x, width, has_border(0)), down = weights_of(y, height, has_border(1));
    F32 total = hn::Zero(df32);
    unrolled<kCount>([&](auto tap) SOFT9_LAMBDA {
      const I32 column = tap % 2 ? x.second : x.first, row = tap / 2 ? y.second : y.first;
      put(base + layout.row_offset(row, pitch) + layout.column_offset(column), out.fetch.offsets[tap].data(),
          at);
      if (has_blocks) put(TexelLayout::place(column, row), out.fetch.places[tap].data(), at);
      const F32 row_weight = tap / 2 ? down.second : down.first;
      const F32 weight = kCount == 1 && kPlain
                             ? probe_weight
                             : (tap % 2 ? across.second : across.first) *
                                   (!kByLevel && kPlain ? row_weight : row_weight * probe_weight);
      put(weight, out.weights[tap].data(), at);
      total = total + weight;
    });
    if (!kPlain) put(with_border - total, out.border_weight.data(), at);
    out.fetch.neighbours[at / kLanes32] = kCount == 4 && !fetch4 && are_neighbours(x);
  });
}

}  // namespace

void sample_floats(const Sampler& sampler, SampleScratch& scratch, const Probe& probe,
                   const FloatResults& results) {
  const bool is_plain = sampler.shape == Sampler::Shape::Flat && !sampler.has_border() && !sampler.fetch4;
  if (is_plain && sampler.compares() && probe.filters && !probe.by_level && sampler.format->bytes > 1)
    return compare_depths(sampler, scratch, probe, results);
  const int slices = sampler.shape == Sampler::Shape::Volume && probe.filters ? 2 : 1;
  Probe part = probe;
  for (int slice = 0; slice < slices; ++slice, part.is_first = false) {
    with_constant<1, 4>(probe.filters ? 4 : 1, [&](auto taps) SOFT9_LAMBDA {
      with_constant<0, 1>(probe.by_level, [&](auto by_level) SOFT9_LAMBDA {
        if (is_plain) return locate<taps, by_level != 0, true>(sampler, scratch, probe, results.w, slice);
        locate<taps, by_level != 0, false>(sampler, scratch, probe, results.w, slice);
      });
    });
    fetch_texels(sampler, scratch.fetch, probe.filters ? 4 : 1, probe.vectors);
    filter_texels(sampler, scratch, part, results);
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
