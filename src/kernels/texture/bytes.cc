// Probes of the commonest textures, whose channels fit bytes, with filters in 16-bit lanes.
#include "kernels/texture/steps.h"
#include "kernels/vector_channels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// A vector's first taps, in 256ths of a texel, and their level.
struct Positions {
  I32 x, y, linear;
  I32 level, width, height;
};

// Calls place(positions, at) for each vector, and notes its fractions. Says whether any lane lies between
// texels: a picture at its own size is often asked to be filtered, and need not be.
template <bool kByLevel, class Place>
HWY_INLINE bool locate(const Sampler& sampler, SampleScratch& scratch, const Probe probe,
                       const Place& place) {
  const Addressing across = sampler.addressing[0], down = sampler.addressing[1];
  const int32_t width = sampler.size[0], height = sampler.size[1];
  const I32 coarser = ints(probe.is_coarser), last = ints(sampler.levels.end - 1);
  Positions p{.linear = ints(-probe.filters), .level = ints(probe.level)};
  p.width = side_at_level(width, p.level);
  p.height = side_at_level(height, p.level);
  I32 any_fraction = ints(kByLevel ? probe.filters : 0);
  for_each_vector(probe.vectors, [&](size_t at) SOFT9_LAMBDA {
    if constexpr (kByLevel) {
      p.linear = get(scratch.linear.data(), at);
      p.level = hn::Min(get(scratch.level.data(), at) + coarser, last);
      p.width = side_at_level(width, p.level);
      p.height = side_at_level(height, p.level);
    }
    p.x = position_inside(across, get(probe.u, at), p.width, p.linear);
    p.y = position_inside(down, get(probe.v, at), p.height, p.linear);
    const I32 fractions =
        low_halves(hn::ShiftLeft<7>(p.x), hn::ShiftLeft<7>(p.y)) & ints(0x7F807F80) & p.linear;
    put(fractions, scratch.fractions.data(), at);
    if constexpr (!kByLevel) any_fraction = any_fraction | fractions;
    place(p, at);
  });
  return !hn::AllTrue(di32, any_fraction == ints(0));
}

// kBytes is 0 for texels that must be fetched one by one.
template <size_t kBytes, bool kByLevel>
HWY_NOINLINE bool locate_stored(const Sampler& sampler, SampleScratch& scratch, const Probe& probe) {
  TexelFetch& fetch = scratch.fetch;
  const TexelLayout layout(*sampler.format);
  const bool is_cube = kByLevel && sampler.shape == Sampler::Shape::Cube, filters = probe.filters;
  U32 start = words(sampler.level_offsets[probe.level]), pitch = words(sampler.row_pitches[probe.level]);
  return locate<kByLevel>(sampler, scratch, probe, [&](const Positions& p, size_t at) SOFT9_LAMBDA {
    if constexpr (kByLevel) {
      start = by_level(sampler.level_offsets, p.level);
      pitch = by_level(sampler.row_pitches, p.level);
      if (is_cube) start = start + get(scratch.face.data(), at) * words(sampler.face_pitch);
    }
    const auto next = [](I32 texel, I32 side) SOFT9_LAMBDA {
      return hn::IfThenZeroElse(texel + ints(1) == side, texel + ints(1));
    };
    const auto put_tap = [&](size_t tap, I32 column, I32 row) SOFT9_LAMBDA {
      if constexpr (kBytes == 0) {
        put(start + layout.row_offset(row, pitch) + layout.column_offset(column), fetch.offsets[tap].data(),
            at);
        put(TexelLayout::place(column, row), fetch.places[tap].data(), at);
      } else {
        put(start + as_words(row) * pitch + hn::ShiftLeft<kBytes / 2>(as_words(column)),
            fetch.offsets[tap].data(), at);
      }
    };
    const I32 left = hn::ShiftRight<8>(p.x), upper = hn::ShiftRight<8>(p.y), lower = next(upper, p.height);
    put_tap(0, left, upper);
    if (!filters) return;
    put_tap(2, left, lower);
    const bool neighbours = kBytes > 0 && hn::AllFalse(di32, p.x > hn::ShiftLeft<8>(p.width) - ints(256));
    fetch.neighbours[at / kLanes32] = neighbours;
    if (HWY_LIKELY(neighbours)) return;
    put_tap(1, next(left, p.width), upper);
    put_tap(3, next(left, p.width), lower);
  });
}

template <bool kByLevel>
HWY_NOINLINE bool locate_in_pages(const Sampler& sampler, SampleScratch& scratch, const Probe& probe) {
  const PageTable& table = *sampler.pages;
  const bool is_cube = kByLevel && sampler.shape == Sampler::Shape::Cube;
  const int texel_bytes = sampler.is_wide ? 8 : 4;
  const I32 steps_in_page = as_ints(halves(texel_bytes, texel_bytes * kPagePitch));
  U32 start = words(table.level_starts[probe.level]);
  return locate<kByLevel>(sampler, scratch, probe, [&](const Positions& p, size_t at) SOFT9_LAMBDA {
    if constexpr (kByLevel) start = by_level(table.level_starts, p.level);
    if (is_cube) start = start + get(scratch.face.data(), at) * words(table.face_pages);
    const I32 texel = low_halves(hn::ShiftRight<8>(p.x), hn::ShiftRight<8>(p.y));
    const I32 steps = low_halves(ints(1), hn::ShiftRight<kPageBits>(p.width + ints(kPageSide - 1)));
    const I32 page = as_ints(hn::ShiftRight<kPageBits>(hn::BitCast(du16, texel)));
    put(start + as_words(multiply_halves(page, steps)), scratch.page.data(), at);
    put(as_words(multiply_halves(texel & as_ints(halves(kPageSide - 1, kPageSide - 1)), steps_in_page)),
        scratch.in_page.data(), at);
  });
}

// Adds its page's offset to each lane's. False if there is no room for one.
HWY_NOINLINE bool find_pages(const Sampler& sampler, SampleScratch& scratch, VectorSet vectors) {
  const std::atomic<uint32_t>* const offsets = sampler.pages->offsets;
  const uint8_t* const memory = sampler.pages->pool->memory;
  const size_t pitch = size_t{kPagePitch} * (sampler.is_wide ? 8 : 4);
  for (; vectors; vectors &= vectors - 1) {
    const size_t first = std::countr_zero(vectors) * kLanes32;
    bool has_room = true;
    unrolled<kLanes32>([&](auto lane) SOFT9_LAMBDA {
      const uint32_t page = scratch.page[first + lane];
      uint32_t offset = offsets[page].load(std::memory_order_acquire);
      if (HWY_UNLIKELY(offset == 0)) has_room &= (offset = decode_page(sampler, page, scratch.fetch)) != 0;
      offset = scratch.in_page[first + lane] += offset;
      if constexpr (lane % 4 == 0) prefetch(memory, offset);
      if constexpr (lane % 4 == 3) prefetch(memory + pitch, offset);
    });
    if (!has_room) return false;
  }
  return true;
}

// Filters each vector's texels, which row(0 or 1, at) gives as a left and a right Channels16. Of a texel of
// one byte only the first half counts.
template <bool kFilters, size_t kHalves = 2, class Row>
HWY_INLINE void filter(SampleScratch& scratch, const Probe probe, const Row& row) {
  for_each_vector(probe.vectors, [&](size_t at) SOFT9_LAMBDA {
    const Two<Channels16> upper = row(0, at);
    Channels16 c = upper.first;
    if constexpr (kFilters) {
      const I32 fractions = get(scratch.fractions.data(), at);
      const I16 across = both_from_half<0>(fractions);
      c = lerp(c, upper.second, across);
      const Two<Channels16> lower = row(1, at);
      c = lerp(c, lerp(lower.first, lower.second, across), both_from_half<1>(fractions));
    }
    const auto earlier = [&](size_t half) SOFT9_LAMBDA {
      return hn::BitCast(di16, get(scratch.channels[half].data(), at));
    };
    if (!probe.is_first)
      c = lerp({earlier(0), earlier(1)}, c, both_from_half<0>(truncate(get(probe.weights, at) * all(32767))));
    put(as_words(c.first), scratch.channels[0].data(), at);
    if constexpr (kHalves == 2) put(as_words(c.second), scratch.channels[1].data(), at);
  });
}

HWY_INLINE Two<Channels16> split_both(const Two<U32>& texels) {
  return {split(texels.first), split(texels.second)};
}
HWY_INLINE Channels16 wide_texel(U32 first, U32 second) {
  return {hn::BitCast(di16, first), hn::BitCast(di16, second)};
}

template <bool kFilters>
HWY_NOINLINE void filter_pages(const Sampler& sampler, SampleScratch& scratch, const Probe& probe) {
  const uint8_t* const memory = sampler.pages->pool->memory;
  if (!sampler.is_wide)
    return filter<kFilters>(scratch, probe, [&](size_t row, size_t at) SOFT9_LAMBDA {
      return split_both(load_twos(memory + row * kPagePitch * 4, &scratch.in_page[at]));
    });
  filter<kFilters>(scratch, probe, [&](size_t row, size_t at) SOFT9_LAMBDA {
    const Four both = load_fours(
        [&](size_t lane) SOFT9_LAMBDA { return memory + row * kPagePitch * 8 + scratch.in_page[at + lane]; });
    return Two<Channels16>{wide_texel(as_words(both.at[0]), as_words(both.at[1])),
                           wide_texel(as_words(both.at[2]), as_words(both.at[3]))};
  });
}

template <bool kFilters>
HWY_NOINLINE void filter_fetched(const Sampler& sampler, SampleScratch& scratch, const Probe& probe) {
  TexelFetch& fetch = scratch.fetch;
  fetch_texels(sampler, fetch, kFilters ? 4 : 1, probe.vectors);
  const bool is_wide = sampler.is_wide;
  if (is_wide) widen_texels(sampler, fetch, kFilters ? 4 : 1, probe.vectors);
  filter<kFilters>(scratch, probe, [&](size_t row, size_t at) SOFT9_LAMBDA {
    const auto texel = [&](size_t tap) SOFT9_LAMBDA {
      const U32 word = get(fetch.words[0][tap].data(), at);
      return is_wide ? wide_texel(word, get(fetch.words[1][tap].data(), at)) : split(word);
    };
    return Two<Channels16>{texel(2 * row), texel(kFilters ? 2 * row + 1 : 0)};
  });
}

template <size_t kBytes, bool kFilters>
HWY_NOINLINE void filter_stored(const Sampler& sampler, SampleScratch& scratch, const Probe& probe) {
  const uint8_t* const texels = sampler.texels;
  filter<kFilters, kBytes == 1 ? 1 : 2>(scratch, probe, [&](size_t row, size_t at) SOFT9_LAMBDA {
    return split_both(load_neighbours(texels, kBytes, scratch.fetch, 2 * row, at, kFilters));
  });
}

}  // namespace

void sample_bytes(const Sampler& sampler, SampleScratch& scratch, Probe probe) {
  const bool is_stored = !sampler.is_decoded() && !sampler.is_wide;
  if (is_stored && !probe.by_level) probe.vectors = sample_rows(sampler, scratch, probe);
  if (!probe.vectors) return;
  with_constant<0, 1>(probe.by_level, [&](auto by_level) SOFT9_LAMBDA {
    if (sampler.pages) {
      const bool filters = locate_in_pages<by_level != 0>(sampler, scratch, probe);
      if (find_pages(sampler, scratch, probe.vectors))
        return filters ? filter_pages<true>(sampler, scratch, probe)
                       : filter_pages<false>(sampler, scratch, probe);
    }
    with_constant<4, 1, 2, 0>(is_stored ? sampler.format->bytes : 0, [&](auto bytes) SOFT9_LAMBDA {
      with_constant<0, 1>(locate_stored<bytes, by_level != 0>(sampler, scratch, probe),
                          [&](auto filters) SOFT9_LAMBDA {
                            if constexpr (bytes == 0) {
                              filter_fetched<filters != 0>(sampler, scratch, probe);
                            } else {
                              filter_stored<bytes, filters != 0>(sampler, scratch, probe);
                            }
                          });
    });
  });
}

void compare_depths(const Sampler& sampler, SampleScratch& scratch, const Probe& probe,
                    const FloatResults& results) {
  const DepthScale scale = depth_scale(*sampler.format);
  const Field depth(tested_depth_bits(*sampler.format));
  const uint8_t* const texels = sampler.texels;
  const float* const reference = results.w;
  with_constant<2, 4>(sampler.format->bytes, [&](auto bytes) SOFT9_LAMBDA {
    locate_stored<bytes, false>(sampler, scratch, probe);
    for_each_vector(probe.vectors, [&](size_t at) SOFT9_LAMBDA {
      const I32 code =
          depth_codes(scaled_depths(scale, get(reference, at)), words(scale.largest), scale.is_float);
      const I32 fractions = hn::ShiftRight<7>(get(scratch.fractions.data(), at));
      const I32 right = fractions & ints(255), below = hn::ShiftRight<16>(fractions);
      const auto row = [&](size_t left) SOFT9_LAMBDA {
        const Two<U32> stored = load_neighbours(texels, bytes, scratch.fetch, left, at, true);
        return hn::IfThenZeroElse(code > as_ints(depth.from(stored.first)), ints(256) - right) +
               hn::IfThenZeroElse(code > as_ints(depth.from(stored.second)), right);
      };
      const I32 lit = multiply_halves(low_halves(row(0), row(2)), low_halves(ints(256) - below, below));
      put(to_float(lit) * all(0x1p-16F), scratch.weight.data(), at);
    });
  });
  for (float* const out : results.out)
    for_each_vector(out ? probe.vectors : 0,
                    [&](size_t at) SOFT9_LAMBDA { put(get(scratch.weight.data(), at), out, at); });
}

void bytes_to_floats(const Sampler& sampler, const SampleScratch& scratch, const std::array<float*, 4>& out,
                     size_t lanes) {
  const Format& format = sampler.fetched_format();
  const int full = sampler.is_wide ? kFullWideChannel : kFullChannel;
  for (int c = 0; c < 4; ++c) {
    float* const to = out[c];
    if (!to) continue;
    const Channel channel = format.channels[c];
    const int byte = (sampler.is_wide ? kA8R8G8B8.channels[c] : channel).shift / 8;
    const uint32_t* const from = scratch.channels[byte % 2].data();
    const auto fill = [&](const auto& value) SOFT9_LAMBDA {
      for_each_lane_multiple(lanes, [&](size_t at) SOFT9_LAMBDA { put(value(at), to, at); });
    };
    // A channel is masked where it lies.
    const U32 mask = words(byte >= 2 ? 0xFFFF0000 : 0xFFFF);
    const F32 scale = all((byte >= 2 ? 0x1p-16F : 1) / static_cast<float>(full)),
              missing = all(format.missing_reads_one(c) ? 1 : 0);
    if (channel.present()) {
      fill([&](size_t at) SOFT9_LAMBDA { return to_float(get(from, at) & mask) * scale; });
    } else {
      fill([&](size_t) SOFT9_LAMBDA { return missing; });
    }
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
