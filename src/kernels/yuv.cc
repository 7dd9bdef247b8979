// The YUV kernels that need no table.
#include "kernels/vector_output.h"
#include "kernels/vector_yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// The byte of each 16-bit lane that `picker` has 128 for, as a working value of chroma.
HWY_INLINE I16 chroma_from(U8 bytes, I16 picker) {
  return multiply_pairs(as_bytes(picker), hn::BitCast(di16, bytes ^ hn::Set(du8, 0x80)));
}

HWY_INLINE U8 widened(const uint8_t* from) {
  return as_bytes(hn::PromoteTo(du16, hn::LoadU(hn::Half<decltype(du8)>(), from)));
}

// 32-bit word i of the result is word kSource(i).
template <uint32_t (*kSource)(uint32_t), class V>
HWY_INLINE U8 permuted(V words) {
  if constexpr (kBlocks == 1) return as_bytes(words);
  static constexpr auto kSources = [] {
    std::array<uint32_t, kLanes32> sources{};
    for (uint32_t i = 0; i < kLanes32; ++i) sources[i] = kSource(i);
    return sources;
  }();
  return as_bytes(hn::TableLookupLanes(hn::BitCast(du32, words), hn::SetTableIndices(du32, kSources.data())));
}

// Moves words of four pixels to where two rounds of interleaving will leave them in order.
constexpr uint32_t dealt(uint32_t word) { return word % 4 * kBlocks + word / 4; }

// Each block has kParts parts. This puts the first parts of all together, then the second, and so on.
template <uint32_t kParts>
constexpr uint32_t collected(uint32_t word) {
  constexpr uint32_t kEach = 4 / kParts;
  return word / kEach % kBlocks * 4 + word / kEach / kBlocks * kEach + word % kEach;
}

constexpr uint32_t dealt_from_packed(uint32_t word) { return collected<2>(dealt(word)); }

// A vector of luma bytes, and the chroma for each pair of them.
struct Pairs {
  U8 luma;
  I16 low, high;
};

HWY_INLINE Vectors<4> convert_pairs(const Matrix& matrix, const Pairs& in) {
  const Triple terms = matrix.with_middle(matrix.chroma_terms(in.low, in.high));
  const Triple even =
      matrix.colour(matrix.luma_term(multiply_pairs(in.luma, hn::Set(di16, kLumaUnit))), terms);
  const Triple odd =
      matrix.colour(matrix.luma_term(multiply_pairs(in.luma, hn::Set(di16, kLumaUnit << 8))), terms);

  alignas(16) static constexpr uint8_t kAlternate[16] = {0, 8,  1, 9,  2, 10, 3, 11,
                                                         4, 12, 5, 13, 6, 14, 7, 15};
  const auto bytes = [](I16 a, I16 b) SOFT9_LAMBDA {
    return hn::TableLookupBytes(pack_blocks(a, b), hn::LoadDup128(du8, kAlternate));
  };
  return interleave_bytes(bytes(even.low, odd.low), bytes(even.middle, odd.middle),
                          bytes(even.high, odd.high), hn::Set(du8, 255));
}

// kChromaStride tells the layouts apart: 1 for three planes, 2 for two, 4 for one.
template <size_t kChromaStride>
HWY_NOINLINE void unscaled(const Format& format, const YuvRow row, const Matrix matrix, const RowOutput& out,
                           size_t count) {
  constexpr size_t kLumaStride = kChromaStride == 4 ? 2 : 1;
  const I16 luma_picker = hn::Set(di16, format.channels[kLuma].shift ? 0x0100 : 0x0001);
  const I16 chroma_picker = hn::Set(di16, 0x0101) ^ luma_picker;
  const bool low_is_first = row.low_chroma < row.high_chroma;
  const I16 low_picker = hn::Set(di16, kChromaStride == 1 || low_is_first ? 0x0080 : INT16_MIN);
  const I16 high_picker = hn::Set(di16, INT16_MIN | 0x0080) ^ low_picker;
  const auto interleaved = [&](U8 luma, U8 chroma) SOFT9_LAMBDA -> Pairs {
    return {luma, chroma_from(chroma, low_picker), chroma_from(chroma, high_picker)};
  };

  const uint8_t* const luma_row = row.luma - format.channels[kLuma].shift / 8;
  const uint8_t* const chroma_row = kChromaStride == 1 || low_is_first ? row.low_chroma : row.high_chroma;
  write_pixels<2>(out, count, [&](size_t x, auto may_be_last) SOFT9_LAMBDA {
    const size_t pairs = (count - x + 1) / 2;
    const auto plane = [&](const uint8_t* start, size_t pair_bytes, size_t pitch, auto& tail) SOFT9_LAMBDA {
      const uint8_t* const from = start + x * pair_bytes / 2;
      Vectors<kLumaStride>::prefetch_at(from, 2 * pitch);
      return may_be_last ? readable(from, pairs * pair_bytes, tail) : from;
    };
    uint8_t luma_tail[kVector * kLumaStride];
    const uint8_t* const luma = plane(luma_row, 2 * kLumaStride, row.luma_pitch, luma_tail);
    if constexpr (kChromaStride == 4) {
      const U8 a = load(du8, luma), b = load(du8, luma + kVector);
      const auto bytes = [&](I16 picker) SOFT9_LAMBDA {
        return permuted<dealt_from_packed>(pack_blocks(multiply_pairs(a, picker), multiply_pairs(b, picker)));
      };
      return convert_pairs(matrix, interleaved(bytes(luma_picker), bytes(chroma_picker)));
    } else if constexpr (kChromaStride == 2) {
      uint8_t tail[kVector];
      return convert_pairs(
          matrix, interleaved(permuted<dealt>(load(du8, luma)),
                              permuted<dealt>(load(du8, plane(chroma_row, 2, row.chroma_pitch, tail)))));
    } else {
      const auto chroma = [&](const uint8_t* start) SOFT9_LAMBDA {
        uint8_t tail[kVector / 2];
        return chroma_from(permuted<dealt>(widened(plane(start, 1, row.chroma_pitch, tail))), low_picker);
      };
      return convert_pairs(
          matrix, {permuted<dealt>(load(du8, luma)), chroma(row.low_chroma), chroma(row.high_chroma)});
    }
  });
}

void unscaled_to_8888(const Format& format, const YuvRow& row, const FixedMatrix& factors,
                      const RowOutput& out, size_t count) {
  with_constant<1, 2, 4>(format.channels[kChromaU].stride, [&](auto stride) SOFT9_LAMBDA {
    unscaled<stride>(format, row, Matrix(factors), out, count);
  });
}

// Luma is the mean of 2x2 samples. Chroma lies a quarter of the way from its sample to the next.
template <size_t kChromaStride>
void halve(const YuvRow row, const Matrix matrix, const RowOutput& out, size_t count) {
  const auto chroma = [](const uint8_t* from) SOFT9_LAMBDA {
    const U8 pairs = kChromaStride == 2
                         ? hn::OddEven(load(du8, from + 1), load(du8, from))
                         : widened(from) | as_bytes(hn::ShiftLeft<8>(hn::BitCast(du16, widened(from + 1))));
    return centred(multiply_pairs(pairs, hn::Set(di16, 32 << 8 | 96)));
  };
  const auto luma = [](const uint8_t* from)
                        SOFT9_LAMBDA { return multiply_pairs(load(du8, from), hn::Set(di16, 16 << 8 | 16)); };
  write_pixels<1>(out, count, [&](size_t x, auto may_be_last) SOFT9_LAMBDA -> Vectors<2> {
    const uint8_t* top = row.luma + 2 * x;
    const uint8_t* bottom = top + row.luma_pitch;
    const uint8_t* low = row.low_chroma + x * kChromaStride;
    const uint8_t* high = row.high_chroma + x * kChromaStride;
    prefetch(top, 2 * row.luma_pitch);
    prefetch(bottom, 2 * row.luma_pitch);
    prefetch(low, row.chroma_pitch);
    if (kChromaStride == 1) prefetch(high, row.chroma_pitch);
    uint8_t tails[4][kVector + 2];
    if (const size_t rest = count - x; may_be_last && rest <= kLanes16) {
      const auto repeating_the_last = [&](const uint8_t* from, auto& tail) SOFT9_LAMBDA {
        readable(from, (rest - 1) * kChromaStride + 1, tail);
        tail[rest * kChromaStride] = from[(rest - 1) * kChromaStride];
        return tail;
      };
      top = readable(top, 2 * rest, tails[0]);
      bottom = readable(bottom, 2 * rest, tails[1]);
      low = repeating_the_last(low, tails[2]);
      high = repeating_the_last(high, tails[3]);
    }
    const Triple terms = matrix.with_middle(matrix.chroma_terms(chroma(low), chroma(high)));
    const Triple colour = matrix.colour(matrix.luma_term(luma(top) + luma(bottom)), terms);
    const Two<U8> blocks = to_8888(colour, hn::Set(di16, 255));
    const Two<U8> ordered = in_memory_order(blocks.first, blocks.second);
    return {ordered.first, ordered.second};
  });
}

void halve_to_8888(const Format& format, const YuvRow& row, const FixedMatrix& factors, const RowOutput& out,
                   size_t count) {
  (format.planes() == 2 ? halve<2> : halve<1>)(row, Matrix(factors), out, count);
}

void split_pairs(const Format& packed, const uint8_t* src, const SplitRow out, size_t pairs) {
  alignas(16) static constexpr uint8_t kFromYuy2[16] = {0, 2, 4, 6, 8, 10, 12, 14, 1, 5, 9, 13, 3, 7, 11, 15};
  const U8 picks = hn::LoadDup128(du8, kFromYuy2) ^ hn::Set(du8, packed.channels[kLuma].shift / 8);
  for_each_step<kVector, 4, 0>(src, nullptr, pairs, [&](size_t x, const uint8_t* in, uint8_t*) SOFT9_LAMBDA {
    const auto sorted = [&](size_t vector) SOFT9_LAMBDA {
      return hn::BitCast(du32, hn::TableLookupBytes(load(du8, in + vector * kVector), picks));
    };
    const U32 a = sorted(0), b = sorted(1), c = sorted(2), d = sorted(3);
    store(permuted<collected<2>>(lower_halves(du32, a, b)), out.luma + 2 * x);
    store(permuted<collected<2>>(lower_halves(du32, c, d)), out.luma + 2 * x + kVector);
    const U32 left = hn::InterleaveUpper(du32, a, b), right = hn::InterleaveUpper(du32, c, d);
    store(permuted<collected<4>>(lower_halves(du32, left, right)), out.u + x);
    store(permuted<collected<4>>(upper_halves(du32, left, right)), out.v + x);
  });
}

}  // namespace

YuvKernels yuv_kernels() { return {split_pairs, unscaled_to_8888, halve_to_8888}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
