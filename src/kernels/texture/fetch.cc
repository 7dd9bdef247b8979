// Texels are read as they are stored. Of a compressed block only the one texel is decoded.
#include "kernels/texture/steps.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// The pair of weights at `index`.
template <size_t kCount>
HWY_INLINE I32 from_table(const std::array<std::array<int16_t, 2>, kCount>& table, U32 index) {
  const auto* const bytes = reinterpret_cast<const uint8_t*>(table.data());
  if constexpr (kVector >= 4 * kCount) {
    const auto whole = from_blocks(
        [&](size_t block) SOFT9_LAMBDA { return hn::LoadU(dblock, bytes + block * 16 % (4 * kCount)); });
    return hn::TableLookupLanes(as_ints(whole), hn::IndicesFromVec(di32, as_ints(index)));
  } else {
    return hn::GatherIndex(di32, reinterpret_cast<const int32_t*>(bytes), as_ints(index));
  }
}

HWY_INLINE U32 both_halves(uint32_t value) { return words(value * 0x10001); }

// Each palette entry is a sum of the two ends, in 32768ths: with four colours, and then with three. Rounded,
// these give exactly the documented quotients.
alignas(32) constexpr std::array<std::array<int16_t, 2>, 8> kColourWeights{
    {{32767, 0}, {0, 32767}, {21845, 10923}, {10923, 21845}, {32767, 0}, {0, 32767}, {16383, 16383}, {0, 0}}};

HWY_INLINE U32 weighted(U32 ends, I32 weights) {
  return as_words(hn::ShiftRight<15>(multiply_halves(as_ints(ends), weights) + ints(16384)));
}

template <bool kDxt1>
HWY_INLINE U32 block_colour(const Two<U32>& block, U32 place) {
  const U32 ends = block.first;
  U32 entry = (block.second >> (place + place)) & words(3);
  if constexpr (kDxt1) {
    const auto has_four = as_ints(ends & words(0xFFFF)) > as_ints(hn::ShiftRight<16>(ends));
    entry = hn::IfThenElse(hn::RebindMask(du32, has_four), entry, entry + words(4));
  }
  const I32 weights = from_table(kColourWeights, entry);
  // Both ends at once, each moved to be nine bits wide, and then rounded to eight.
  const auto channel = [&](U32 moved, int bits) SOFT9_LAMBDA {
    const U32 nine_bits = moved & both_halves(((1U << bits) - 1) << (9 - bits));
    const I16 factor = hn::Set(di16, static_cast<int16_t>(((255 << (bits + 7)) / ((1 << bits) - 1) + 1) / 2));
    return weighted(as_words(hn::MulFixedPoint15(hn::BitCast(di16, nine_bits), factor)), weights);
  };
  const U32 colour = channel(hn::ShiftLeft<4>(ends), 5) |
                     hn::ShiftLeft<8>(channel(hn::ShiftRight<2>(ends), 6)) |
                     hn::ShiftLeft<16>(channel(hn::ShiftRight<7>(ends), 5));
  return kDxt1 ? colour | hn::IfThenZeroElse(entry == words(7), words(0xFF000000)) : colour;
}

HWY_INLINE U32 explicit_alpha(const Two<U32>& block, U32 place) {
  const U32 word = hn::IfThenElse(hn::TestBit(place, words(8)), block.second, block.first);
  const U32 nibble = (word >> hn::ShiftLeft<2>(place & words(7))) & words(15);
  return nibble | hn::ShiftLeft<4>(nibble);
}

// A 3-bit index picks an end, a step between them, or 0 or 255.
HWY_INLINE U32 ramp_value(const Two<U32>& block, U32 place) {
  alignas(32) static constexpr std::array<std::array<int16_t, 2>, 8> kSevenths{{{32767, 0},
                                                                                {0, 32767},
                                                                                {28087, 4681},
                                                                                {23406, 9362},
                                                                                {18725, 14043},
                                                                                {14043, 18725},
                                                                                {9362, 23406},
                                                                                {4681, 28087}}};
  alignas(32) static constexpr std::array<std::array<int16_t, 2>, 8> kFifths{
      {{32767, 0}, {0, 32767}, {26214, 6554}, {19661, 13107}, {13107, 19661}, {6554, 26214}, {0, 0}, {0, 0}}};
  const U32 eight = hn::IfThenElse(hn::TestBit(place, words(8)), hn::ShiftRight<8>(block.second),
                                   hn::ShiftRight<16>(block.first) | hn::ShiftLeft<16>(block.second));
  const U32 within = place & words(7), index = (eight >> (within + within + within)) & words(7);
  const U32 first = block.first & words(255), last = hn::ShiftRight<8>(block.first) & words(255);
  const auto has_eight = as_ints(first) > as_ints(last);
  const U32 value =
      weighted(first | hn::ShiftLeft<16>(last),
               hn::IfThenElse(has_eight, from_table(kSevenths, index), from_table(kFifths, index)));
  return hn::IfThenElse(hn::AndNot(hn::RebindMask(du32, has_eight), index == words(7)), words(255), value);
}

// Sets each tap's first word to texel(offsets, place).
template <class Texel>
HWY_INLINE void for_each_texel(TexelFetch& fetch, size_t taps, VectorSet vectors, const Texel& texel) {
  for (size_t tap = 0; tap < taps; ++tap)
    for_each_vector(vectors, [&](size_t at) SOFT9_LAMBDA {
      put(texel(&fetch.offsets[tap][at], get(fetch.places[tap].data(), at)), fetch.words[0][tap].data(), at);
    });
}

void fetch_compressed(Compression compression, const uint8_t* texels, TexelFetch& fetch, size_t taps,
                      VectorSet vectors) {
  if (compression == Compression::Dxt1)
    return for_each_texel(fetch, taps, vectors, [&](const uint32_t* offsets, U32 place) SOFT9_LAMBDA {
      return block_colour<true>(load_twos(texels, offsets), place);
    });
  for_each_texel(fetch, taps, vectors, [&](const uint32_t* offsets, U32 place) SOFT9_LAMBDA {
    const Two<U32> first = load_twos(texels, offsets);
    const U32 value =
        compression == Compression::Dxt3 ? explicit_alpha(first, place) : ramp_value(first, place);
    if (compression == Compression::Ati1) return hn::ShiftLeft<16>(value) | words(0xFF000000);
    const Two<U32> second = load_twos(texels + 8, offsets);
    if (compression == Compression::Ati2)
      return hn::ShiftLeft<16>(ramp_value(second, place)) | hn::ShiftLeft<8>(value) | words(0xFF0000FF);
    return hn::ShiftLeft<24>(value) | block_colour<false>(second, place);
  });
}

void fetch_through_palette(const Sampler& sampler, TexelFetch& fetch, size_t taps, VectorSet vectors) {
  const bool has_alpha = sampler.format->channels[kAlpha].present();
  for_each_texel(fetch, taps, vectors, [&](const uint32_t* offsets, U32 /*place*/) SOFT9_LAMBDA {
    const U32 stored = load_twos(sampler.texels, offsets).first;
    alignas(kVector) uint32_t entries[kLanes32];
    put(hn::ShiftLeft<2>(stored & words(255)), entries, 0);
    const U32 colour = load_twos(reinterpret_cast<const uint8_t*>(sampler.palette), entries).first;
    return has_alpha ? (colour & words(0xFFFFFF)) | hn::ShiftLeft<24>(hn::ShiftRight<8>(stored)) : colour;
  });
}

void fetch_shared_red_blue(const Sampler& sampler, TexelFetch& fetch, size_t taps, VectorSet vectors) {
  const Channels& channels = sampler.format->channels;
  const Field red(channels[kRed]), green(channels[kGreen]), blue(channels[kBlue]);
  for_each_texel(fetch, taps, vectors, [&](const uint32_t* offsets, U32 place) SOFT9_LAMBDA {
    const U32 pair = load_twos(sampler.texels, offsets).first;
    const U32 own = hn::IfThenElse(hn::TestBit(place, words(1)), hn::ShiftRight<16>(pair), pair);
    return words(0xFF000000) | hn::ShiftLeft<16>(red.from(pair)) | hn::ShiftLeft<8>(green.from(own)) |
           blue.from(pair);
  });
}

void fetch_yuv(const Sampler& sampler, TexelFetch& fetch, size_t taps, VectorSet vectors) {
  const Channels& channels = sampler.format->channels;
  const Field luma(channels[kLuma]), chroma_u(channels[kChromaU]), chroma_v(channels[kChromaV]);
  const auto m = yuv_coefficients<float>(sampler.matrix, 8);
  for_each_texel(fetch, taps, vectors, [&](const uint32_t* offsets, U32 place) SOFT9_LAMBDA {
    const U32 pair = load_twos(sampler.texels, offsets).first;
    const U32 own = hn::IfThenElse(hn::TestBit(place, words(1)), hn::ShiftRight<16>(pair), pair);
    const F32 y = (to_float(luma.from(own)) - all(m.black)) * all(m.luma);
    const F32 u = to_float(chroma_u.from(pair)) - all(m.neutral),
              v = to_float(chroma_v.from(pair)) - all(m.neutral);
    const auto code = [](F32 value) SOFT9_LAMBDA {
      return as_words(truncate(clamp_to(value, all(1)) * all(255) + all(0.5F)));
    };
    return words(0xFF000000) | hn::ShiftLeft<16>(code(y + v * all(m.red_v))) |
           hn::ShiftLeft<8>(code(y + u * all(m.green_u) + v * all(m.green_v))) | code(y + u * all(m.blue_u));
  });
}

void fetch_integers(const uint8_t* texels, size_t bytes, TexelFetch& fetch, VectorSet vectors) {
  for_each_vector(vectors, [&](size_t at) SOFT9_LAMBDA {
    for (size_t left = 0; left < 4; left += 2) {
      const Two<U32> pair = load_neighbours(texels, bytes, fetch, left, at, true);
      put(pair.first, fetch.words[0][left].data(), at);
      put(pair.second, fetch.words[0][left + 1].data(), at);
    }
  });
}

void fetch_words(const uint8_t* texels, size_t bytes, TexelFetch& fetch, size_t taps, VectorSet vectors) {
  for (size_t word = 0; 4 * word < bytes; word += 2) {
    for (size_t tap = 0; tap < taps; ++tap) {
      for_each_vector(vectors, [&](size_t at) SOFT9_LAMBDA {
        const Two<U32> both = load_twos(texels + 4 * word, &fetch.offsets[tap][at]);
        put(both.first, fetch.words[word][tap].data(), at);
        if (bytes > 4) put(both.second, fetch.words[word + 1][tap].data(), at);
      });
    }
  }
}

}  // namespace

void fetch_texels(const Sampler& sampler, TexelFetch& fetch, size_t taps, VectorSet vectors) {
  const Format& format = *sampler.format;
  if (format.is_compressed())
    return fetch_compressed(format.compression, sampler.texels, fetch, taps, vectors);
  if (format.is_palette()) return fetch_through_palette(sampler, fetch, taps, vectors);
  if (format.is_yuv()) return fetch_yuv(sampler, fetch, taps, vectors);
  if (format.family == Family::SharedRedBlue) return fetch_shared_red_blue(sampler, fetch, taps, vectors);
  if (taps == 4 && format.bytes <= 4 && !format.is_float() && format.family != Family::FloatDepth)
    return fetch_integers(sampler.texels, format.bytes, fetch, vectors);
  fetch_words(sampler.texels, format.bytes, fetch, taps, vectors);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
