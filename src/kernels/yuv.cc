// The YUV kernels that need no table.
#include "kernels/scale.h"
#include "kernels/vector_yuv_output.h"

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

// Each 16-bit lane has a byte, and the one after it.
HWY_INLINE U8 neighbouring_pairs(const uint8_t* from) {
  return widened(from) | as_bytes(hn::ShiftLeft<8>(hn::BitCast(du16, widened(from + 1))));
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

// Moves words of two pixels to where one round of interleaving will leave them in order.
constexpr uint32_t dealt_in_pairs(uint32_t word) {
  return interleaved_pixel(2 * static_cast<int>(word), {kVector}) / 2;
}

constexpr size_t kAmongLuma = 0;  // for the stride of chroma that has no plane of its own

// These two read a step's samples: chroma() gives working values of low and high chroma, and pixels() adds
// luma to their terms. With kPlanes of 2, `low` is whichever chroma comes first.
template <size_t kPlanes>
class ByteSamples {
 public:
  static constexpr size_t kPixels = kVector, kLumaStride = kPlanes == 1 ? 2 : 1;
  static constexpr size_t kChromaStride = kPlanes == 1 ? kAmongLuma : kPlanes == 2 ? 2 : 1;

  HWY_INLINE ByteSamples(const Format& format, bool low_is_first)
      : low_picker_(hn::Set(di16, kPlanes == 3 || low_is_first ? 0x0080 : INT16_MIN)),
        high_picker_(hn::Set(di16, INT16_MIN | 0x0080) ^ low_picker_),
        luma_first_(hn::LoadDup128(du8, kEvenThenOdd) ^ hn::Set(du8, format.channels[kLuma].shift / 8)) {}

  HWY_INLINE Two<I16> chroma(const Matrix& /*matrix*/, const uint8_t* luma, const uint8_t* low,
                             const uint8_t* high) const {
    if constexpr (kPlanes == 3)
      return {chroma_from(permuted<dealt>(widened(low)), low_picker_),
              chroma_from(permuted<dealt>(widened(high)), low_picker_)};
    const U8 both = kPlanes == 1 ? unpacked(luma).second : permuted<dealt>(load(du8, low));
    return {chroma_from(both, low_picker_), chroma_from(both, high_picker_)};
  }

  HWY_INLINE Vectors<4> pixels(const Matrix& matrix, const uint8_t* from, const Triple& terms) const {
    const U8 luma = kPlanes == 1 ? unpacked(from).first : permuted<dealt>(load(du8, from));
    const Triple even =
        matrix.colour(matrix.luma_term(multiply_pairs(luma, hn::Set(di16, kLumaUnit))), terms);
    const Triple odd =
        matrix.colour(matrix.luma_term(multiply_pairs(luma, hn::Set(di16, kLumaUnit << 8))), terms);
    const auto bytes = [](I16 a, I16 b) SOFT9_LAMBDA {
      return hn::TableLookupBytes(pack_blocks(a, b), hn::LoadDup128(du8, kAlternate));
    };
    return interleave_bytes(bytes(even.low, odd.low), bytes(even.middle, odd.middle),
                            bytes(even.high, odd.high), hn::Set(du8, 255));
  }

 private:
  alignas(16) static constexpr uint8_t kEvenThenOdd[16] = {0, 2, 4, 6, 8, 10, 12, 14,
                                                           1, 3, 5, 7, 9, 11, 13, 15};
  alignas(16) static constexpr uint8_t kAlternate[16] = {0, 8,  1, 9,  2, 10, 3, 11,
                                                         4, 12, 5, 13, 6, 14, 7, 15};

  // One plane's luma, and its chroma.
  HWY_INLINE Two<U8> unpacked(const uint8_t* from) const {
    const U8 a = hn::TableLookupBytes(load(du8, from), luma_first_),
             b = hn::TableLookupBytes(load(du8, from + kVector), luma_first_);
    return {permuted<dealt_from_packed>(lower_halves(du8, a, b)),
            permuted<dealt_from_packed>(upper_halves(du8, a, b))};
  }

  I16 low_picker_, high_picker_;
  U8 luma_first_;
};

template <YuvOutput kOutput>
class WordSamples {
 public:
  static constexpr size_t kPixels = kLanes16, kLumaStride = 2, kChromaStride = 4;

  HWY_INLINE WordSamples(const Format& /*format*/, bool low_is_first)
      : low_twice_(hn::LoadDup128(du8, kFirstTwice) ^ hn::Set(du8, low_is_first ? 0 : 2)),
        high_twice_(low_twice_ ^ hn::Set(du8, 2)) {}

  HWY_INLINE Two<I16> chroma(const Matrix& matrix, const uint8_t* /*luma*/, const uint8_t* low,
                             const uint8_t* /*high*/) const {
    const U8 both = as_bytes(centred(matrix.from_words<true>(permuted<dealt_in_pairs>(load(du8, low)))));
    return {hn::BitCast(di16, hn::TableLookupBytes(both, low_twice_)),
            hn::BitCast(di16, hn::TableLookupBytes(both, high_twice_))};
  }

  static HWY_INLINE Vectors<2> pixels(const Matrix& matrix, const uint8_t* from, const Triple& terms) {
    const I16 luma = matrix.luma_term(matrix.from_words<false>(permuted<dealt_in_pairs>(load(du8, from))));
    return SOFT9_ISA::pixels<kOutput>(matrix.colour(luma, terms), hn::Set(di16, full_intensity(kOutput)));
  }

 private:
  alignas(16) static constexpr uint8_t kFirstTwice[16] = {0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13};

  U8 low_twice_, high_twice_;
};

// A row of 4:2:0 leaves its chroma terms for the next, which takes them if its steps fall alike.
template <class Source>
HWY_NOINLINE void unscaled_as(const UnscaledYuv& how, const YuvRows& planes, const RowOutput out,
                              size_t count) {
  constexpr size_t kLumaBytes = Source::kPixels * Source::kLumaStride, kChromaStride = Source::kChromaStride;
  const Matrix matrix(how.matrix);
  const bool low_is_first = planes.low_chroma.data < planes.high_chroma.data;
  const Source samples(*how.format, low_is_first);
  const bool may_share = out.stores == Stores::Cached || out.pitch % kCacheLine == 0;
  const size_t luma_pitch = planes.luma.pitch, chroma_pitch = planes.low_chroma.pitch;
  for (int y = 0; y < out.rows; ++y) {
    const int chroma_row = how.chroma_rows[y];
    const uint8_t* const luma_row = planes.luma.row(y) - how.format->channels[kLuma].shift / 8;
    const uint8_t* const high_row = planes.high_chroma.row(chroma_row);
    const uint8_t* const low_row =
        kChromaStride == 1 || low_is_first ? planes.low_chroma.row(chroma_row) : high_row;
    const bool shares = may_share && y > 0 && chroma_row == how.chroma_rows[y - 1];
    auto* kept = reinterpret_cast<Triple*>(how.terms);
    write_pixels<2>(out.row(y), count, [&](size_t x, auto may_be_last) SOFT9_LAMBDA {
      const auto plane = [&](const uint8_t* row, size_t pair_bytes, size_t ahead, auto& tail) SOFT9_LAMBDA {
        const uint8_t* const from = row + (pair_bytes == 1 ? x / 2 : x * (pair_bytes / 2));  // x is even
        Vectors<divide_up(sizeof tail, kVector)>::prefetch_at(from, ahead);
        return may_be_last ? readable(from, (count - x + 1) / 2 * pair_bytes, tail) : from;
      };
      uint8_t luma_tail[kLumaBytes];
      const uint8_t* const luma = plane(luma_row, 2 * Source::kLumaStride, 2 * luma_pitch, luma_tail);
      const auto terms_of = [&](const uint8_t* low, const uint8_t* high) SOFT9_LAMBDA {
        const Two<I16> chroma = samples.chroma(matrix, luma, low, high);
        return matrix.with_middle(matrix.chroma_terms(chroma.first, chroma.second));
      };
      if constexpr (kChromaStride == kAmongLuma) {
        return samples.pixels(matrix, luma, terms_of(nullptr, nullptr));
      } else {
        if (!shares) {
          uint8_t tails[2][Source::kPixels / 2 * kChromaStride];
          *kept = terms_of(plane(low_row, kChromaStride, chroma_pitch, tails[0]),
                           kChromaStride == 1 ? plane(high_row, 1, chroma_pitch, tails[1]) : nullptr);
        }
        return samples.pixels(matrix, luma, *kept++);
      }
    });
  }
}

void unscaled(const UnscaledYuv& how, const YuvRows& planes, RowOutput out, size_t count) {
  constexpr std::array kByPlanes{unscaled_as<ByteSamples<1>>, unscaled_as<ByteSamples<2>>,
                                 unscaled_as<ByteSamples<3>>};
  const auto of_words = how.output == YuvOutput::Bytes ? unscaled_as<WordSamples<YuvOutput::Bytes>>
                                                       : unscaled_as<WordSamples<YuvOutput::TenBits>>;
  (how.matrix.word_mask ? of_words : kByPlanes[how.format->planes() - 1])(how, planes, out, count);
}

// Luma is the mean of 2x2 samples. Chroma lies a quarter of the way from its sample to the next. High chroma
// is kToHigh bytes from low, which spares a register; or with 0, in a plane of its own.
template <int kToHigh>
HWY_INLINE void halve_420_row(const YuvRows row, const Matrix& matrix, const RowOutput& out, size_t count) {
  constexpr size_t kChromaStride = kToHigh ? 2 : 1;
  const auto chroma = [](const uint8_t* from) SOFT9_LAMBDA {
    const U8 pairs = kToHigh ? hn::OddEven(load(du8, from + 1), load(du8, from)) : neighbouring_pairs(from);
    return centred(multiply_pairs(pairs, hn::Set(di16, 32 << 8 | 96)));
  };
  const auto luma = [](const uint8_t* from)
                        SOFT9_LAMBDA { return multiply_pairs(load(du8, from), hn::Set(di16, 16 << 8 | 16)); };
  write_pixels<1>(out, count, [&](size_t x, auto may_be_last) SOFT9_LAMBDA -> Vectors<2> {
    const uint8_t* top = row.luma.row(0) + 2 * x;
    const uint8_t* bottom = row.luma.row(1) + 2 * x;
    const uint8_t* low = row.low_chroma.data + x * kChromaStride;
    const uint8_t* high = kToHigh ? low + kToHigh : row.high_chroma.data + x;
    prefetch(top, 2 * row.luma.pitch);
    prefetch(bottom, 2 * row.luma.pitch);
    prefetch(low, row.low_chroma.pitch);
    if (kChromaStride == 1) prefetch(high, row.low_chroma.pitch);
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

template <int kToHigh>
void halve_420(const YuvRows& planes, const FixedMatrix& factors, const RowOutput out, size_t count) {
  const Matrix matrix(factors);
  const auto from = [](const RowInput& plane, int y) SOFT9_LAMBDA {
    return RowInput{plane.row(y), plane.pitch};
  };
  for (int y = 0; y < out.rows; ++y)
    halve_420_row<kToHigh>(
        {from(planes.luma, 2 * y), from(planes.low_chroma, y), from(planes.high_chroma, y)}, matrix,
        out.row(y), count);
}

void halve_to_8888(const Format& format, const YuvRows& planes, const FixedMatrix& factors, RowOutput out,
                   size_t count) {
  const auto interleaved = planes.low_chroma.data < planes.high_chroma.data ? halve_420<1> : halve_420<-1>;
  (format.planes() == 2 ? interleaved : halve_420<0>)(planes, factors, out, count);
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

YuvKernels yuv_kernels() { return {split_pairs, unscaled, halve_to_8888}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
