// A page holds just what a probe would fetch without it, so that no result depends on what is cached.
#include "kernels/texture/steps.h"
#include "kernels/vector_channels.h"
#include "kernels/vm/functions.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

void widen_texels(const Sampler& sampler, TexelFetch& fetch, size_t taps, VectorSet vectors) {
  const Format& format = sampler.fetched_format();
  if (format.bytes <= 2 && !sampler.srgb) {
    const Widener widened(Widening::of<kFullWideChannel>(format));
    for (size_t tap = 0; tap < taps; ++tap) {
      for_each_vector(vectors, [&](size_t at) SOFT9_LAMBDA {
        const Channels16 wide = widened(get(fetch.words[0][tap].data(), at));
        put(as_words(wide.first), fetch.words[0][tap].data(), at);
        put(as_words(wide.second), fetch.words[1][tap].data(), at);
      });
    }
    return;
  }
  for (size_t tap = 0; tap < taps; ++tap) {
    for_each_vector(vectors, [&](size_t at) SOFT9_LAMBDA {
      const U32 texel = get(fetch.words[0][tap].data(), at);
      const auto widened = [&](ChannelIndex c) SOFT9_LAMBDA {
        const Channel channel = format.channels[c];
        if (!channel.present()) return words(0);
        const F32 value =
            to_float(Field(channel).from(texel)) * all(1 / static_cast<float>(channel.largest()));
        return as_words(
            truncate((sampler.srgb && c != kAlpha ? srgb_to_linear(value) : value) * all(kFullWideChannel) +
                     all(0.5F)));
      };
      put(widened(kBlue) | hn::ShiftLeft<16>(widened(kRed)), fetch.words[0][tap].data(), at);
      put(widened(kGreen) | hn::ShiftLeft<16>(widened(kAlpha)), fetch.words[1][tap].data(), at);
    });
  }
}

uint32_t decode_page(const Sampler& sampler, uint32_t page, TexelFetch& fetch) {
  PageTable& table = *sampler.pages;
  PagePool& pool = *table.pool;
  if (pool.is_full()) return 0;
  const uint32_t face = page / table.face_pages, in_face = page % table.face_pages;
  int level = sampler.levels.end - 1;
  while (table.level_starts[level] > in_face) --level;
  const Size size{std::max(sampler.size[0] >> level, 1), std::max(sampler.size[1] >> level, 1)};
  const int number = static_cast<int>(in_face - table.level_starts[level]),
            across = divide_up(size.width, kPageSide);
  const Point corner{number % across * kPageSide, number / across * kPageSide};

  const int texels = (std::min(size.height - corner.y, kPageSide) + 1) * kPagePitch;
  const uint32_t texel_bytes = sampler.is_wide ? 8 : 4, bytes = round_up(texels, kLaneMultiple) * texel_bytes;
  const uint32_t offset = pool.used.fetch_add(bytes, std::memory_order_relaxed);
  if (offset + bytes > pool.bytes) return 0;

  const TexelLayout layout(*sampler.format);
  const U32 start = words(face * sampler.face_pitch + sampler.level_offsets[level]);
  for (int first = 0; first < texels; first += shader::kWave) {
    const VectorSet vectors = vectors_in(std::min(texels - first, shader::kWave));
    for_each_vector(vectors, [&](size_t at) SOFT9_LAMBDA {
      const I32 place = hn::Iota(di32, first + static_cast<int>(at));
      const I32 down = truncate((to_float(place) + all(0.5F)) * all(1.0F / kPagePitch));
      const auto wrapped = [](I32 texel, int side)
                               SOFT9_LAMBDA { return hn::IfThenElseZero(texel < ints(side), texel); };
      const I32 column = wrapped(place - down * ints(kPagePitch) + ints(corner.x), size.width),
                row = wrapped(down + ints(corner.y), size.height);
      put(start + layout.row_offset(row, words(sampler.row_pitches[level])) + layout.column_offset(column),
          fetch.offsets[0].data(), at);
      put(TexelLayout::place(column, row), fetch.places[0].data(), at);
    });
    fetch_texels(sampler, fetch, 1, vectors);
    if (sampler.is_wide) widen_texels(sampler, fetch, 1, vectors);
    for_each_vector(vectors, [&](size_t at) SOFT9_LAMBDA {
      uint8_t* const to = pool.memory + offset + (first + at) * texel_bytes;
      const U32 word = get(fetch.words[0][0].data(), at);
      if (!sampler.is_wide) return store(word, to);
      store_words<8>({word, get(fetch.words[1][0].data(), at)}, to);
    });
  }
  table.offsets[page].store(offset, std::memory_order_release);
  return offset;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
