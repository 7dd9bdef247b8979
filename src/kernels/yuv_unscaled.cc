// 4:2:0 and 4:2:2 at their own size.
#include "kernels/vector_yuv_pairs.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

template <size_t kRows>
struct PairTerms {
  Two<I16> chroma;
  std::array<I16, kRows> luma;
};

// `read` gives PairTerms.
template <size_t kRows, class Conversion, class Read>
HWY_INLINE void write_pairs(const Conversion& conversion, const RowOutput& out, size_t count,
                            const Read& read) {
  write_pixels<2, 4, kRows>(out, count, read,
                            [&](const PairTerms<kRows>& terms, StepCorner corner) SOFT9_LAMBDA {
                              return conversion.pixels(terms.luma[corner.y], terms.chroma);
                            });
}

// Gives each byte the top of a lane, in the order of for_interleaving(): those of one row, or of two in turn.
#if SOFT9_VECTOR_BYTES == 32
template <uint16_t... kOrder>
HWY_INLINE U16 at_the_top(U8 blocks) {
  alignas(kVector) static constexpr uint16_t kPicks[] = {kOrder << 8 | Shuffle::kZero...};
  return hn::BitCast(du16, hn::TableLookupBytesOr0(blocks, as_bytes(hn::Load(du16, kPicks))));
}
HWY_INLINE U16 spread(const uint8_t* from) {
  return at_the_top<0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 12, 13, 14, 15>(hn::LoadDup128(du8, from));
}
HWY_INLINE U16 spread(const uint8_t* first, const uint8_t* second) {
  const __m256i both = _mm256_blend_epi32(_mm256_broadcastq_epi64(_mm_loadu_si64(first)),
                                          _mm256_broadcastq_epi64(_mm_loadu_si64(second)), 0xCC);
  return at_the_top<0, 8, 1, 9, 4, 12, 5, 13, 2, 10, 3, 11, 6, 14, 7, 15>(U8{both});
}
#else
HWY_INLINE U16 spread(const uint8_t* from) {
  return hn::ShiftLeft<8>(hn::BitCast(du16, for_interleaving(widened(from))));
}
HWY_INLINE U16 spread(const uint8_t* first, const uint8_t* second) {
  const hn::Rebind<uint8_t, decltype(du32)> quarter;
  return hn::BitCast(du16,
                     for_interleaving(hn::ShiftLeft<8>(hn::PromoteTo(du32, hn::LoadU(quarter, first))) |
                                      hn::ShiftLeft<24>(hn::PromoteTo(du32, hn::LoadU(quarter, second)))));
}
#endif

// Two rows that have one row of chroma are made together. But two streams must start alike in their cache
// lines, and are slow if they also start alike in their pages.
template <class Conversion, size_t kSampleBytes, size_t kPlanes>
SOFT9_SCHEDULED void unscaled_420(const UnscaledYuv& how, const YuvRows& planes, const RowOutput out,
                                  size_t count) {
  constexpr size_t kPairBytes = kPlanes == 2 ? 2 * kSampleBytes : 1;  // in a plane of chroma
  const bool low_is_first = kPlanes == 3 || planes.low_is_first();
  const Conversion conversion(how.matrix, low_is_first);
  const U16 word_mask = in_every_lane(how.matrix.word_mask);
  const auto samples = [&](const uint8_t* from) SOFT9_LAMBDA {
    return kSampleBytes == 1 ? spread(from) : hn::BitCast(du16, load_for_interleaving(from)) & word_mask;
  };
  const RowInput luma = planes.luma, second = planes.high_chroma,
                 first = low_is_first ? planes.low_chroma : second;
  const bool may_pair =
      out.stores == Stores::Cached || (out.pitch % kCacheLine == 0 && out.pitch % 4096 != 0);
  const int last_chroma = how.chroma_rows[out.rows - 1];
  for (int y = 0, rows = 0; y < out.rows; y += rows) {
    const int chroma_row = how.chroma_rows[y];
    const uint8_t *const luma_row = luma.row(y), *const first_row = first.row(chroma_row),
                         *const second_row = second.row(chroma_row);
    rows = may_pair && y + 1 < out.rows && how.chroma_rows[y + 1] == chroma_row ? 2 : 1;
    with_constant<2, 1>(rows, [&](auto abreast) SOFT9_LAMBDA {
      write_pairs<abreast>(conversion, out.row(y), count, [&](size_t x, auto place) SOFT9_LAMBDA {
        const auto step_of = [&](const uint8_t* row, const uint8_t* last_row, size_t pair_bytes, size_t ahead,
                                 auto& tail) SOFT9_LAMBDA {
          const uint8_t* const from = row + (pair_bytes == 1 ? x / 2 : x * (pair_bytes / 2));  // x is even
          place.prefetch(from, sizeof tail, ahead);
          return place.may_be_last ? readable(from, last_row + divide_up(count, 2) * pair_bytes, tail) : from;
        };
        uint8_t tails[2][kLanes16 / 2 * kPairBytes];
        const uint8_t* const firsts =
            step_of(first_row, first.row(last_chroma), kPairBytes, first.pitch, tails[0]);
        const U16 chroma =
            kPlanes == 3
                ? spread(firsts, step_of(second_row, second.row(last_chroma), 1, first.pitch, tails[1]))
                : samples(firsts);
        return PairTerms<abreast>{
            conversion.chroma(chroma), array_of<abreast>([&](size_t row) SOFT9_LAMBDA {
              uint8_t tail[kLanes16 * kSampleBytes];
              return conversion.luma(samples(step_of(luma_row + row * luma.pitch, luma.row(out.rows - 1),
                                                     2 * kSampleBytes, 2 * luma.pitch, tail)));
            })};
      });
    });
  }
}

// Each 16-bit word has a pixel's luma and one of its pair's samples of chroma.
template <int kLumaShift>
HWY_NOINLINE void unscaled_422(const UnscaledYuv& how, const YuvRows& planes, RowOutput out, size_t count) {
  const PairsToBytes conversion(how.matrix, planes.low_is_first());
  const RowInput src{planes.luma.data - kLumaShift / 8, planes.luma.pitch};
  count = join_rows(src, 2, out, 4, count);
  const uint8_t* const end = src.row(out.rows - 1) + 2 * round_up(count, 2);
  for (int y = 0; y < out.rows; ++y) {
    const uint8_t* const row = src.row(y);
    write_pairs<1>(conversion, out.row(y), count, [&](size_t x, auto place) SOFT9_LAMBDA {
      const uint8_t* const from = row + 2 * x;
      place.prefetch(from, kVector, 2 * src.pitch);
      uint8_t tail[kVector];
      const U16 words =
          hn::BitCast(du16, load_for_interleaving(place.may_be_last ? readable(from, end, tail) : from));
      return PairTerms<1>{
          conversion.chroma(kLumaShift ? hn::ShiftLeft<8>(words) : words & in_every_lane(0xFF00)),
          {multiply_pairs(as_bytes(words), hn::Set(di16, kLumaUnit << kLumaShift))}};
    });
  }
}

}  // namespace

void convert_unscaled(const UnscaledYuv& how, const YuvRows& planes, RowOutput out, size_t count) {
  const std::array by_planes{how.format->channels[kLuma].shift ? unscaled_422<8> : unscaled_422<0>,
                             unscaled_420<PairsToBytes, 1, 2>, unscaled_420<PairsToBytes, 1, 3>};
  const auto of_words =
      how.output == YuvOutput::Bytes ? unscaled_420<PairsToBytes, 2, 2> : unscaled_420<PairsToTenBits, 2, 2>;
  (how.matrix.word_mask ? of_words : by_planes[how.format->planes() - 1])(how, planes, out, count);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
