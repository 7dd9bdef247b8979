// LINEAR from YUV to half its size: the mean of 2x2 luma samples, and chroma a quarter of the way from its
// sample to the next.
#include "kernels/vector_yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Each 16-bit lane has a byte, and the one after it.
HWY_INLINE U8 neighbours(const uint8_t* from) {
  return widened(from) | as_bytes(hn::ShiftLeft<8>(hn::BitCast(du16, widened(from + 1))));
}

// The same for two channels that take turns. `apart` gives each a half of every block.
HWY_INLINE Two<U8> interleaved_neighbours(const uint8_t* from, U8 apart) {
  const U8 own = hn::TableLookupBytes(load(du8, from), apart),
           next = hn::TableLookupBytes(load(du8, from + 2), apart);
  return {hn::InterleaveLower(du8, own, next), hn::InterleaveUpper(du8, own, next)};
}

HWY_INLINE Terms halved(const Matrix& matrix, U8 top_luma, U8 bottom_luma, const Two<I16>& chroma) {
  const I16 quarters = hn::Set(di16, kLumaUnit / 4 * 0x101);
  return {matrix.luma_term(multiply_pairs(top_luma, quarters) + multiply_pairs(bottom_luma, quarters)),
          matrix.chroma_terms(centred(chroma.first), centred(chroma.second))};
}

// In a row's last step, only the first `followed` lanes have a next sample. The others take their own twice.
template <int kRows, bool kMayBeLast>
HWY_INLINE I16 a_quarter_along(U8 pairs, int followed) {
  constexpr int kQuarter = kChromaUnit / 4 / kRows;
  const I16 along = multiply_pairs(pairs, hn::Set(di16, kQuarter << 8 | 3 * kQuarter));
  if (!kMayBeLast) return along;
  const I16 half = multiply_pairs(pairs, hn::Set(di16, 2 * kQuarter));
  return hn::IfThenElse(hn::Iota(di16, 0) < hn::Set(di16, static_cast<int16_t>(followed)), along,
                        half + half);
}

template <size_t kPlanes>
HWY_NOINLINE void halve_420(const Format& /*format*/, const YuvRows& planes, const FixedMatrix& factors,
                            const RowOutput out, size_t count) {
  constexpr size_t kChromaStride = kPlanes == 2 ? 2 : 1;
  const Matrix matrix(factors);
  const bool low_is_first = kPlanes == 3 || planes.low_is_first();
  const U8 low_then_high = even_then_odd() ^ hn::Set(du8, low_is_first ? 0 : 1);
  const RowInput luma = planes.luma, first = low_is_first ? planes.low_chroma : planes.high_chroma;
  const uint8_t* const luma_end = luma.row(2 * out.rows - 1) + 2 * count;
  for (int y = 0; y < out.rows; ++y) {
    const uint8_t *const luma_row = luma.row(2 * y), *const first_row = first.row(y),
                         *const high_row = planes.high_chroma.row(y);
    const auto read = [&](size_t x, auto place) SOFT9_LAMBDA {
      const auto luma_in = [&](const uint8_t* row) SOFT9_LAMBDA {
        place.prefetch(row + 2 * x, kVector, 2 * luma.pitch);
        uint8_t tail[kVector];
        return load(du8, place.may_be_last ? readable(row + 2 * x, luma_end, tail) : row + 2 * x);
      };
      const auto chroma_in = [&](const uint8_t* row, const RowInput& plane, auto& tail) SOFT9_LAMBDA {
        const uint8_t* const from = row + x * kChromaStride;
        place.prefetch(from, kLanes16 * kChromaStride, first.pitch);
        return place.may_be_last ? readable(from, plane.row(out.rows - 1) + count * kChromaStride, tail)
                                 : from;
      };
      const auto along = [&](U8 pairs) SOFT9_LAMBDA {
        return a_quarter_along<1, place.may_be_last>(pairs, static_cast<int>(count - 1 - x));
      };
      uint8_t tails[2][(kLanes16 + 1) * kChromaStride];
      const uint8_t* const from = chroma_in(first_row, first, tails[0]);
      const Two<U8> pairs =
          kPlanes == 2
              ? interleaved_neighbours(from, low_then_high)
              : Two<U8>{neighbours(from), neighbours(chroma_in(high_row, planes.high_chroma, tails[1]))};
      return halved(matrix, luma_in(luma_row), luma_in(luma_row + luma.pitch),
                    {along(pairs.first), along(pairs.second)});
    };
    write_pixels<1>(out.row(y), count, read, [&](const Terms& terms, StepCorner) SOFT9_LAMBDA -> Vectors<2> {
      const Two<U8> blocks = to_8888(matrix.colour(terms), hn::Set(di16, 255));
      const Two<U8> ordered = in_memory_order(blocks.first, blocks.second);
      return {ordered.first, ordered.second};
    });
  }
}

// Each block takes four pixels from either vector of a step, which is the order that to_8888() wants.
HWY_NOINLINE void halve_422(const Format& format, const YuvRows& planes, const FixedMatrix& factors,
                            const RowOutput out, size_t count) {
  alignas(16) static constexpr uint8_t kEvenWords[16] = {0, 1, 4, 5, 8,  9,  12, 13,
                                                         2, 3, 6, 7, 10, 11, 14, 15};
  const Matrix matrix(factors);
  const uint8_t luma_at = format.channels[kLuma].shift / 8;
  const U8 luma_first = even_then_odd() ^ hn::Set(du8, luma_at),
           low_first = hn::LoadDup128(du8, kEvenWords) ^ hn::Set(du8, planes.low_is_first() ? 0 : 2);
  const RowInput src{planes.luma.data - luma_at, planes.luma.pitch};
  for (int y = 0; y < out.rows; ++y) {
    const auto read = [&](size_t x, auto place) SOFT9_LAMBDA {
      uint8_t tails[2][(kLanes16 + 1) * 4];
      const auto rows = array_of<2>([&](size_t r) SOFT9_LAMBDA {
        const uint8_t* const from = src.row(2 * y) + r * src.pitch + 4 * x;
        place.prefetch(from, 2 * kVector, 2 * src.pitch);
        return place.may_be_last ? readable(from, src.row(2 * out.rows - 1) + 4 * count, tails[r]) : from;
      });
      const auto luma = [&](const uint8_t* from) SOFT9_LAMBDA {
        return lower_halves(du8, hn::TableLookupBytes(load(du8, from), luma_first),
                            hn::TableLookupBytes(load(du8, from + kVector), luma_first));
      };
      const auto chroma = [&](size_t at) SOFT9_LAMBDA {
        const auto half = [&](const uint8_t* first) SOFT9_LAMBDA {
          return a_quarter_along<2, place.may_be_last>(hn::OddEven(load(du8, first + 3), load(du8, first)),
                                                       static_cast<int>(2 * (count - 1 - x) - at / 2));
        };
        return hn::TableLookupBytes(as_bytes(half(rows[0] + at) + half(rows[1] + at)), low_first);
      };
      const U8 left = chroma(1 - luma_at), right = chroma(1 - luma_at + kVector);
      return halved(matrix, luma(rows[0]), luma(rows[1]),
                    {lower_halves(di16, left, right), upper_halves(di16, left, right)});
    };
    write_pixels<1>(out.row(y), count, read, [&](const Terms& terms, StepCorner) SOFT9_LAMBDA -> Vectors<2> {
      const Two<U8> both = to_8888(matrix.colour(terms), hn::Set(di16, 255));
      return {both.first, both.second};
    });
  }
}

}  // namespace

void halve_to_8888(const Format& format, const YuvRows& planes, const FixedMatrix& factors, RowOutput out,
                   size_t count) {
  constexpr std::array kByPlanes{halve_422, halve_420<2>, halve_420<3>};
  kByPlanes[format.planes() - 1](format, planes, factors, out, count);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
