// Unscaled YUV, and the table of the YUV kernels that take no filter.
#include "kernels/vector_yuv_output.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Each block has kParts parts. This puts the first parts of all together, then the second, and so on.
template <uint32_t kParts>
constexpr uint32_t collected(uint32_t word) {
  constexpr uint32_t kEach = 4 / kParts;
  return word / kEach % kBlocks * 4 + word / kEach / kBlocks * kEach + word % kEach;
}

// The byte of each 16-bit lane that `picker` has 128 for, as a working value of chroma.
HWY_INLINE I16 chroma_from(U8 bytes, I16 picker) {
  return multiply_pairs(as_bytes(picker), hn::BitCast(di16, bytes ^ hn::Set(du8, 0x80)));
}

// `order` sorts a block that has eight pixels of the first luma, and then those of the second.
HWY_INLINE Vectors<4> pairs_of_pixels(const Matrix& matrix, const Two<I16>& luma, const Triple& terms,
                                      U8 order) {
  const auto channel = [&](I16 term) SOFT9_LAMBDA {
    return hn::TableLookupBytes(
        pack_blocks(matrix.intensity(luma.first + term), matrix.intensity(luma.second + term)), order);
  };
  const U8 low = channel(terms.low), middle = channel(terms.middle), high = channel(terms.high);
  return interleave_bytes(low, middle, high, hn::Set(du8, 255));
}

// These two are 4:2:0. chroma() gives a step's working values of low and high chroma, and pixels() adds
// luma() to what kept() made of their terms. With kPlanes of 2, `low` is whichever chroma comes first.
template <size_t kPlanes>
class ByteSamples {
 public:
  static constexpr size_t kPixels = kVector, kLumaStride = 1, kChromaStride = kPlanes == 2 ? 2 : 1;

  HWY_INLINE explicit ByteSamples(bool low_is_first)
      : low_picker_(hn::Set(di16, kPlanes == 3 || low_is_first ? 0x0080 : INT16_MIN)),
        high_picker_(hn::Set(di16, INT16_MIN | 0x0080) ^ low_picker_) {}

  HWY_INLINE Two<I16> chroma(const Matrix& /*matrix*/, const uint8_t* low, const uint8_t* high) const {
    if constexpr (kPlanes == 3)
      return {chroma_from(permuted<dealt>(widened(low)), low_picker_),
              chroma_from(permuted<dealt>(widened(high)), low_picker_)};
    const U8 both = permuted<dealt>(load(du8, low));
    return {chroma_from(both, low_picker_), chroma_from(both, high_picker_)};
  }

  // A term serves four samples of luma, so it is cheaper to take black from here.
  static HWY_INLINE I16 kept(const Matrix& matrix, I16 term) { return matrix.luma_term(term); }

  static HWY_INLINE U8 luma(const uint8_t* from) { return permuted<dealt>(load(du8, from)); }

  static HWY_INLINE Vectors<4> pixels(const Matrix& matrix, U8 luma, const Triple& terms) {
    return pairs_of_pixels(matrix, luma_from(luma),
                           {settled(terms.low), settled(terms.middle), settled(terms.high)}, alternating());
  }

 private:
  I16 low_picker_, high_picker_;
};

template <YuvOutput kOutput>
class WordSamples {
 public:
  static constexpr size_t kPixels = kLanes16, kLumaStride = 2, kChromaStride = 4;

  HWY_INLINE explicit WordSamples(bool low_is_first)
      : low_twice_(hn::LoadDup128(du8, kFirstTwice) ^ hn::Set(du8, low_is_first ? 0 : 2)),
        high_twice_(low_twice_ ^ hn::Set(du8, 2)) {}

  HWY_INLINE Two<I16> chroma(const Matrix& matrix, const uint8_t* low, const uint8_t* /*high*/) const {
    const U8 both = as_bytes(centred(matrix.from_words<true>(for_interleaving(load(du8, low)))));
    return {hn::BitCast(di16, hn::TableLookupBytes(both, low_twice_)),
            hn::BitCast(di16, hn::TableLookupBytes(both, high_twice_))};
  }

  static HWY_INLINE I16 kept(const Matrix& /*matrix*/, I16 term) { return term; }

  static HWY_INLINE U8 luma(const uint8_t* from) { return for_interleaving(load(du8, from)); }

  static HWY_INLINE Vectors<2> pixels(const Matrix& matrix, U8 luma, const Triple& terms) {
    return SOFT9_ISA::pixels<kOutput>(matrix.colour(matrix.luma_term(matrix.from_words<false>(luma)), terms),
                                      hn::Set(di16, full_intensity(kOutput)));
  }

 private:
  alignas(16) static constexpr uint8_t kFirstTwice[16] = {0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13};

  U8 low_twice_, high_twice_;
};

// A row leaves its chroma terms for the next, which takes them if its steps fall alike.
template <class Source>
HWY_NOINLINE void unscaled_420(const UnscaledYuv& how, const YuvRows& planes, const RowOutput out,
                               size_t count) {
  constexpr size_t kLumaBytes = Source::kPixels * Source::kLumaStride, kChromaStride = Source::kChromaStride;
  const Matrix matrix(how.matrix);
  const bool low_is_first = planes.low_chroma.data < planes.high_chroma.data;
  const Source samples(low_is_first);
  const bool may_share = out.stores == Stores::Cached || out.pitch % kCacheLine == 0;
  const RowInput luma = planes.luma, high = planes.high_chroma,
                 low = kChromaStride == 1 || low_is_first ? planes.low_chroma : high;
  const int last_chroma = how.chroma_rows[out.rows - 1];
  for (int y = 0; y < out.rows; ++y) {
    const int chroma_row = how.chroma_rows[y];
    const uint8_t *const luma_row = luma.row(y), *const low_row = low.row(chroma_row),
                         *const high_row = high.row(chroma_row);
    auto* kept = reinterpret_cast<Triple*>(how.terms);
    const Triple* used = kept;  // which may be a step behind
    const auto read = [&](size_t x, auto place, bool shares) SOFT9_LAMBDA {
      const auto plane = [&](const uint8_t* row, const uint8_t* last_row, size_t pair_bytes, size_t ahead,
                             auto& tail) SOFT9_LAMBDA {
        const uint8_t* const from = row + (pair_bytes == 1 ? x / 2 : x * (pair_bytes / 2));  // x is even
        place.prefetch(from, sizeof tail, ahead);
        return place.may_be_last ? readable(from, last_row + divide_up(count, 2) * pair_bytes, tail) : from;
      };
      if (!shares) {
        uint8_t tails[2][Source::kPixels / 2 * kChromaStride];
        const Two<I16> chroma = samples.chroma(
            matrix, plane(low_row, low.row(last_chroma), kChromaStride, low.pitch, tails[0]),
            kChromaStride == 1 ? plane(high_row, high.row(last_chroma), 1, low.pitch, tails[1]) : nullptr);
        const Triple terms = matrix.with_middle(matrix.chroma_terms(chroma.first, chroma.second));
        kept->low = Source::kept(matrix, terms.low);  // one by one, or GCC also stores a temporary
        kept->middle = Source::kept(matrix, terms.middle);
        kept++->high = Source::kept(matrix, terms.high);
      }
      uint8_t luma_tail[kLumaBytes];
      return Source::luma(
          plane(luma_row, luma.row(out.rows - 1), 2 * Source::kLumaStride, 2 * luma.pitch, luma_tail));
    };
    const bool has_terms = may_share && y > 0 && chroma_row == how.chroma_rows[y - 1];
    const auto make = [&](U8 own) SOFT9_LAMBDA { return Source::pixels(matrix, own, *used++); };
    with_constant<0, 1>(has_terms, [&](auto shares) SOFT9_LAMBDA {
      const auto read_own = [&](size_t x, auto place) SOFT9_LAMBDA { return read(x, place, shares); };
      if constexpr (kIsShortOfRegisters) {  // what is read ahead would wait in memory
        write_pixels<2>(out.row(y), count,
                        [&](size_t x, auto place) SOFT9_LAMBDA { return make(read_own(x, place)); });
      } else {
        write_pixels<2>(out.row(y), count, read_own, make);
      }
    });
  }
}

// Each 16-bit word has a pixel's luma and one of its chroma samples. So the words with low chroma are put in
// one vector and those with high in another, taking turns between the two halves of a step.
HWY_NOINLINE void unscaled_422(const UnscaledYuv& how, const YuvRows& planes, RowOutput out, size_t count) {
  alignas(16) static constexpr uint8_t kOrder[16] = {0, 8, 2, 10, 4, 12, 6, 14, 1, 9, 3, 11, 5, 13, 7, 15};
  const Matrix matrix(how.matrix);
  const int luma_shift = how.format->channels[kLuma].shift;
  const size_t low_at = planes.low_chroma.data < planes.high_chroma.data ? 0 : 2;
  const I16 luma_picker = hn::Set(di16, static_cast<int16_t>(kLumaUnit << luma_shift)),
            chroma_picker = hn::Set(di16, luma_shift ? 0x0080 : INT16_MIN);
  const U8 order = hn::LoadDup128(du8, kOrder) ^ hn::Set(du8, low_at ? 8 : 0);
  const auto make = [&](const Two<U8>& words) SOFT9_LAMBDA {
    const Triple terms = matrix.with_middle(matrix.chroma_terms(chroma_from(words.first, chroma_picker),
                                                                chroma_from(words.second, chroma_picker)));
    const auto luma = [&](U8 own) SOFT9_LAMBDA { return matrix.luma_term(multiply_pairs(own, luma_picker)); };
    return pairs_of_pixels(matrix, {luma(words.first), luma(words.second)}, terms, order);
  };
  const RowInput src{planes.luma.data - luma_shift / 8, planes.luma.pitch};
  count = join_rows(src, 2, out, 4, count);
  const uint8_t* const end = src.row(out.rows - 1) + 2 * round_up(count, 2);
  for (int y = 0; y < out.rows; ++y) {
    const uint8_t* const row = src.row(y);
    const auto read = [&](size_t x, auto place) SOFT9_LAMBDA -> Two<U8> {
      const uint8_t* from = row + 2 * x;
      place.prefetch(from, 2 * kVector, 2 * src.pitch);
      uint8_t tail[2 * kVector];
      if constexpr (place.may_be_last) from = readable(from, end, tail);
      const auto words = [](const uint8_t* first) SOFT9_LAMBDA {
        return for_interleaving(hn::OddEven(load(du16, first + kVector - 2), load(du16, first)));
      };
      return {words(from + low_at), words(from + 2 - low_at)};
    };
    write_pixels<2>(out.row(y), count, read, make);
  }
}

void unscaled(const UnscaledYuv& how, const YuvRows& planes, RowOutput out, size_t count) {
  constexpr std::array kByPlanes{unscaled_422, unscaled_420<ByteSamples<2>>, unscaled_420<ByteSamples<3>>};
  const auto of_words = how.output == YuvOutput::Bytes ? unscaled_420<WordSamples<YuvOutput::Bytes>>
                                                       : unscaled_420<WordSamples<YuvOutput::TenBits>>;
  (how.matrix.word_mask ? of_words : kByPlanes[how.format->planes() - 1])(how, planes, out, count);
}

void split_pairs(const Format& packed, const uint8_t* src, const SplitRow out, size_t pairs) {
  alignas(16) static constexpr uint8_t kFromYuy2[16] = {0, 2, 4, 6, 8, 10, 12, 14, 1, 5, 9, 13, 3, 7, 11, 15};
  const U8 picks = hn::LoadDup128(du8, kFromYuy2) ^ hn::Set(du8, packed.channels[kLuma].shift / 8);
  for_each_step<kVector, 4, 0>(src, nullptr, pairs, [&](size_t x, const uint8_t* in, uint8_t*) SOFT9_LAMBDA {
    const auto sorted = [&](size_t vector) SOFT9_LAMBDA {
      return hn::BitCast(du32, hn::TableLookupBytes(load(du8, in + vector * kVector), picks));
    };
    Vectors<4>::prefetch_at(in, 1024);
    const U32 a = sorted(0), b = sorted(1), c = sorted(2), d = sorted(3);
    store(permuted<collected<2>>(lower_halves(du32, a, b)), out.luma + 2 * x);
    store(permuted<collected<2>>(lower_halves(du32, c, d)), out.luma + 2 * x + kVector);
    const U32 left = hn::InterleaveUpper(du32, a, b), right = hn::InterleaveUpper(du32, c, d);
    store(permuted<collected<4>>(lower_halves(du32, left, right)), out.u + x);
    store(permuted<collected<4>>(upper_halves(du32, left, right)), out.v + x);
  });
}

}  // namespace

void blend_to_8888(const BlendedYuv& how, const YuvRows& planes, RowOutput out, size_t count);
void halve_to_8888(const Format& format, const YuvRows& planes, const FixedMatrix& factors, RowOutput out,
                   size_t count);

YuvKernels yuv_kernels() { return {split_pairs, unscaled, blend_to_8888, halve_to_8888}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
