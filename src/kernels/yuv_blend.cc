// LINEAR from planes of YUV that keep their width.
#include "kernels/vector_yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Fills the working rows with the terms between two rows of chroma, and repeats the last.
template <size_t kStride>
HWY_INLINE void blend_chroma(const Matrix& matrix, const YuvRows& planes, const RowTap tap, int last_row,
                             const std::array<int16_t*, 2> terms, size_t pairs) {
  const I16 weight = hn::Set(di16, tap.first_weight);
  const auto blend_step = [&](size_t x, bool is_last) SOFT9_LAMBDA {
    const auto channel = [&](const RowInput& plane) SOFT9_LAMBDA {
      const auto samples = [&](int row) SOFT9_LAMBDA {
        uint8_t tail[kLanes16 * kStride];
        const uint8_t* from = plane.row(row) + x * kStride;
        if (is_last) from = readable(from, plane.row(last_row) + (pairs - 1) * kStride + 1, tail);
        const I16 codes =
            kStride == 2 ? load(di16, from) & hn::Set(di16, 0xFF) : hn::BitCast(di16, widened(from));
        return hn::ShiftLeft<std::countr_zero(unsigned{kChromaUnit})>(codes);
      };
      prefetch(plane.row(tap.second), plane.pitch + x * kStride);
      return centred(lerp(samples(tap.second), samples(tap.first), weight));
    };
    const auto [low, high] = matrix.chroma_terms(channel(planes.low_chroma), channel(planes.high_chroma));
    hn::StoreU(low, di16, terms[0] + x);
    hn::StoreU(high, di16, terms[1] + x);
  };
  size_t x = 0;
  for (; x + kLanes16 < pairs; x += kLanes16) blend_step(x, false);
  blend_step(x, true);
  for (int16_t* const row : terms) row[pairs] = row[pairs - 1];
}

// Of the even and the odd pixels.
HWY_INLINE Vectors<4> pixels_in_order(const Triple& even, const Triple& odd) {
  const auto bytes = [](I16 a, I16 b) SOFT9_LAMBDA {
    const U8 blocks = hn::TableLookupBytes(pack_blocks(a, b), alternating());
    return kBlocks == 2 ? blocks : permuted<dealt>(blocks);
  };
  const Vectors<4> made = interleave_bytes(bytes(even.low, odd.low), bytes(even.middle, odd.middle),
                                           bytes(even.high, odd.high), hn::Set(du8, 255));
  if constexpr (kBlocks != 2) return made;
  // Two blocks are sorted sooner than eight words.
  const Two<U8> left = in_memory_order(made.at[0], made.at[1]),
                right = in_memory_order(made.at[2], made.at[3]);
  return {left.first, right.first, left.second, right.second};
}

// An even pixel has its own sample's chroma, and an odd one the mean of two.
template <size_t kChromaStride>
HWY_NOINLINE void blend_planes(const BlendedYuv how, const YuvRows planes, const RowOutput out,
                               size_t count) {
  struct Luma {
    I16 even, odd;
    size_t pair;  // the first
  };
  const Matrix matrix(how.matrix);
  const auto make = [&](const Luma& luma) SOFT9_LAMBDA {
    const auto term = [&](size_t which, size_t further)
                          SOFT9_LAMBDA { return hn::LoadU(di16, how.terms[which] + luma.pair + further); };
    const auto mean = [&](size_t which)
                          SOFT9_LAMBDA { return hn::ShiftRight<1>(term(which, 0) + term(which, 1)); };
    const Triple even = matrix.colour({luma.even, {term(0, 0), term(1, 0)}});
    return pixels_in_order(even, matrix.colour({luma.odd, {mean(0), mean(1)}}));
  };
  const uint8_t* const end = planes.luma.row(how.luma_rows[out.rows - 1].second) + count;
  for (int y = 0; y < out.rows; ++y) {
    blend_chroma<kChromaStride>(matrix, planes, how.chroma_rows[y], how.chroma_rows[out.rows - 1].second,
                                how.terms, divide_up(count, 2));
    const RowTap tap = how.luma_rows[y];
    const I16 weight = hn::Set(di16, tap.first_weight);
    const auto read = [&](size_t x, auto place) SOFT9_LAMBDA -> Luma {
      const auto luma = [&](int row) SOFT9_LAMBDA {
        uint8_t tail[kVector];
        const uint8_t* const from = planes.luma.row(row) + x;
        place.prefetch(from, kVector, 2 * planes.luma.pitch);
        return luma_from(load(du8, place.may_be_last ? readable(from, end, tail) : from));
      };
      const Two<I16> upper = luma(tap.first), lower = luma(tap.second);
      return {matrix.luma_term(lerp(lower.first, upper.first, weight)),
              matrix.luma_term(lerp(lower.second, upper.second, weight)), x / 2};
    };
    write_pixels<2>(out.row(y), count, read, make);
  }
}

}  // namespace

void blend_to_8888(const BlendedYuv& how, const YuvRows& planes, RowOutput out, size_t count) {
  (how.chroma_is_interleaved ? blend_planes<2> : blend_planes<1>)(how, planes, out, count);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
