// The YUV kernels that need no table.
#include "kernels/vector_yuv_output.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// The byte of each 16-bit lane that `picker` has 128 for, as a working value of chroma.
HWY_INLINE I16 chroma_from(U8 bytes, I16 picker) {
  return multiply_pairs(as_bytes(picker), hn::BitCast(di16, bytes ^ hn::Set(du8, 0x80)));
}

// With 8 registers, GCC loads a vector again for each use, in loops that already wait for their loads.
template <class V>
HWY_INLINE V loaded_once(V vector) {
#if defined(__i386__) && defined(SOFT9_X86)
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

HWY_INLINE U8 widened(const uint8_t* from) {
  return as_bytes(hn::PromoteTo(du16, hn::LoadU(hn::Half<decltype(du8)>(), from)));
}

// Each 16-bit lane has a byte, and the one after it.
HWY_INLINE U8 neighbours(const uint8_t* from) {
  return widened(from) | as_bytes(hn::ShiftLeft<8>(hn::BitCast(du16, widened(from + 1))));
}

// The same for two channels that take turns.
HWY_INLINE Two<U8> interleaved_neighbours(const uint8_t* from) {
  const U8 middle = loaded_once(load(du8, from + 1));
  return {hn::OddEven(middle, load(du8, from)), hn::OddEven(load(du8, from + 2), middle)};
}

// Moves words of four pixels to where two rounds of interleaving will leave them in order.
constexpr uint32_t dealt(uint32_t word) { return word % 4 * kBlocks + word / 4; }

// Each block has kParts parts. This puts the first parts of all together, then the second, and so on.
template <uint32_t kParts>
constexpr uint32_t collected(uint32_t word) {
  constexpr uint32_t kEach = 4 / kParts;
  return word / kEach % kBlocks * 4 + word / kEach / kBlocks * kEach + word % kEach;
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

HWY_INLINE U8 alternating() {
  alignas(16) static constexpr uint8_t kOrder[16] = {0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15};
  return hn::LoadDup128(du8, kOrder);
}

// Of the even and the odd bytes.
HWY_INLINE Two<I16> luma_from(U8 bytes) {
  return {multiply_pairs(bytes, hn::Set(di16, kLumaUnit)),
          multiply_pairs(bytes, hn::Set(di16, kLumaUnit << 8))};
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
                           {loaded_once(terms.low), loaded_once(terms.middle), loaded_once(terms.high)},
                           alternating());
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
    const bool shares = may_share && y > 0 && chroma_row == how.chroma_rows[y - 1];
    auto* kept = reinterpret_cast<Triple*>(how.terms);
    const Triple* used = kept;  // which may be a step behind
    const auto read = [&](size_t x, auto may_be_last) SOFT9_LAMBDA {
      const auto plane = [&](const uint8_t* row, const uint8_t* last_row, size_t pair_bytes, size_t ahead,
                             auto& tail) SOFT9_LAMBDA {
        const uint8_t* const from = row + (pair_bytes == 1 ? x / 2 : x * (pair_bytes / 2));  // x is even
        Vectors<divide_up(sizeof tail, kVector)>::prefetch_at(from, ahead);
        return may_be_last ? readable(from, last_row + divide_up(count, 2) * pair_bytes, tail) : from;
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
    write_pixels<2>(out.row(y), count, read,
                    [&](U8 own) SOFT9_LAMBDA { return Source::pixels(matrix, own, *used++); });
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
    const auto read = [&](size_t x, auto may_be_last) SOFT9_LAMBDA -> Two<U8> {
      const uint8_t* from = row + 2 * x;
      Vectors<2>::prefetch_at(from, 2 * src.pitch);
      uint8_t tail[2 * kVector];
      if constexpr (may_be_last) from = readable(from, end, tail);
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
        return chroma_from(kStride == 2 ? load(du8, from) : widened(from), hn::Set(di16, 0x0080));
      };
      prefetch(plane.row(tap.second), plane.pitch + x * kStride);
      return lerp(samples(tap.second), samples(tap.first), weight);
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

// An even pixel has its own sample's chroma, and an odd one the mean of two.
template <size_t kChromaStride>
HWY_NOINLINE void blend_420(const BlendedYuv how, const YuvRows planes, const RowOutput out, size_t count) {
  struct Terms {
    I16 luma;
    Two<I16> chroma;
  };
  const Matrix matrix(how.matrix);
  const auto make = [&](const Two<Terms>& pair) SOFT9_LAMBDA {
    const auto colour = [&](const Terms& own)
                            SOFT9_LAMBDA { return matrix.colour(own.luma, matrix.with_middle(own.chroma)); };
    const auto bytes = [](I16 a, I16 b) SOFT9_LAMBDA {
      return permuted<dealt>(hn::TableLookupBytes(pack_blocks(a, b), alternating()));
    };
    const Triple even = colour(pair.first), odd = colour(pair.second);
    return interleave_bytes(bytes(even.low, odd.low), bytes(even.middle, odd.middle),
                            bytes(even.high, odd.high), hn::Set(du8, 255));
  };
  const uint8_t* const end = planes.luma.row(how.luma_rows[out.rows - 1].second) + count;
  for (int y = 0; y < out.rows; ++y) {
    blend_chroma<kChromaStride>(matrix, planes, how.chroma_rows[y], how.chroma_rows[out.rows - 1].second,
                                how.terms, divide_up(count, 2));
    const RowTap tap = how.luma_rows[y];
    const I16 weight = hn::Set(di16, tap.first_weight);
    const auto read = [&](size_t x, auto may_be_last) SOFT9_LAMBDA -> Two<Terms> {
      const auto luma = [&](int row) SOFT9_LAMBDA {
        uint8_t tail[kVector];
        const uint8_t* const from = planes.luma.row(row) + x;
        prefetch(from, 2 * planes.luma.pitch);
        return luma_from(load(du8, may_be_last ? readable(from, end, tail) : from));
      };
      const auto term = [&](size_t which, size_t on)
                            SOFT9_LAMBDA { return hn::LoadU(di16, how.terms[which] + x / 2 + on); };
      const auto mean = [&](size_t which)
                            SOFT9_LAMBDA { return hn::ShiftRight<1>(term(which, 0) + term(which, 1)); };
      const Two<I16> upper = luma(tap.first), lower = luma(tap.second);
      return {{matrix.luma_term(lerp(lower.first, upper.first, weight)), {term(0, 0), term(1, 0)}},
              {matrix.luma_term(lerp(lower.second, upper.second, weight)), {mean(0), mean(1)}}};
    };
    write_pixels<2>(out.row(y), count, read, make);
  }
}

void blend_to_8888(const BlendedYuv& how, const YuvRows& planes, RowOutput out, size_t count) {
  (how.format->planes() == 2 ? blend_420<2> : blend_420<1>)(how, planes, out, count);
}

// Halving takes the mean of 2x2 luma samples, and chroma a quarter of the way from its sample to the next.
HWY_INLINE Two<U8> halved_pixels(const Matrix& matrix, U8 top_luma, U8 bottom_luma, const Two<I16>& chroma) {
  const I16 quarters = hn::Set(di16, kLumaUnit / 4 * 0x101);
  const I16 luma =
      matrix.luma_term(multiply_pairs(top_luma, quarters) + multiply_pairs(bottom_luma, quarters));
  const Triple terms = matrix.with_middle(matrix.chroma_terms(centred(chroma.first), centred(chroma.second)));
  return to_8888(matrix.colour(luma, terms), hn::Set(di16, 255));
}

// In a row's last step, only the first `followed` lanes have a next sample. The others take their own twice.
template <int kRows, bool kMayBeLast>
HWY_INLINE I16 a_quarter_along(U8 pairs, ptrdiff_t followed) {
  constexpr int kQuarter = kChromaUnit / 4 / kRows;
  const I16 along = multiply_pairs(pairs, hn::Set(di16, kQuarter << 8 | 3 * kQuarter));
  if (!kMayBeLast) return along;
  const I16 half = multiply_pairs(pairs, hn::Set(di16, 2 * kQuarter));
  return hn::IfThenElse(hn::Iota(di16, 0) < hn::Set(di16, static_cast<int16_t>(followed)), along,
                        half + half);
}

// With kPlanes of 2, the chroma that comes first is low if kLowIsFirst.
template <size_t kPlanes, bool kLowIsFirst = true>
HWY_NOINLINE void halve_420(const Format& /*format*/, const YuvRows& planes, const FixedMatrix& factors,
                            const RowOutput out, size_t count) {
  constexpr size_t kChromaStride = kPlanes == 2 ? 2 : 1;
  const Matrix matrix(factors);
  const RowInput luma = planes.luma, first = kLowIsFirst ? planes.low_chroma : planes.high_chroma;
  for (int y = 0; y < out.rows; ++y) {
    const uint8_t *const luma_row = luma.row(2 * y), *const first_row = first.row(y),
                         *const high_row = planes.high_chroma.row(y);
    write_pixels<1>(out.row(y), count, [&](size_t x, auto may_be_last) SOFT9_LAMBDA -> Vectors<2> {
      const auto luma_in = [&](const uint8_t* row) SOFT9_LAMBDA {
        prefetch(row + 2 * x, 2 * luma.pitch);
        uint8_t tail[kVector];
        return load(du8, may_be_last ? readable(row + 2 * x, luma.row(2 * out.rows - 1) + 2 * count, tail)
                                     : row + 2 * x);
      };
      const auto chroma_in = [&](const uint8_t* row, const RowInput& plane, auto& tail) SOFT9_LAMBDA {
        const uint8_t* const from = row + x * kChromaStride;
        prefetch(from, first.pitch);
        return may_be_last ? readable(from, plane.row(out.rows - 1) + count * kChromaStride, tail) : from;
      };
      const auto along = [&](U8 pairs)
                             SOFT9_LAMBDA { return a_quarter_along<1, may_be_last>(pairs, count - 1 - x); };
      uint8_t tails[2][(kLanes16 + 1) * kChromaStride];
      const uint8_t* const from = chroma_in(first_row, first, tails[0]);
      const Two<U8> pairs =
          kPlanes == 2
              ? interleaved_neighbours(from)
              : Two<U8>{neighbours(from), neighbours(chroma_in(high_row, planes.high_chroma, tails[1]))};
      const Two<U8> blocks = halved_pixels(
          matrix, luma_in(luma_row), luma_in(luma_row + luma.pitch),
          {along(kLowIsFirst ? pairs.first : pairs.second), along(kLowIsFirst ? pairs.second : pairs.first)});
      const Two<U8> ordered = in_memory_order(blocks.first, blocks.second);
      return {ordered.first, ordered.second};
    });
  }
}

// Each block takes four pixels from either vector of a step, which is the order that to_8888() wants.
HWY_NOINLINE void halve_422(const Format& format, const YuvRows& planes, const FixedMatrix& factors,
                            const RowOutput out, size_t count) {
  alignas(16) static constexpr uint8_t kEvenBytes[16] = {0, 2, 4, 6, 8, 10, 12, 14};
  alignas(16) static constexpr uint8_t kEvenWords[16] = {0, 1, 4, 5, 8,  9,  12, 13,
                                                         2, 3, 6, 7, 10, 11, 14, 15};
  const Matrix matrix(factors);
  const uint8_t luma_at = format.channels[kLuma].shift / 8;
  const U8 luma_first = hn::LoadDup128(du8, kEvenBytes) ^ hn::Set(du8, luma_at),
           low_first = hn::LoadDup128(du8, kEvenWords) ^
                       hn::Set(du8, planes.low_chroma.data < planes.high_chroma.data ? 0 : 2);
  const RowInput src{planes.luma.data - luma_at, planes.luma.pitch};
  for (int y = 0; y < out.rows; ++y) {
    write_pixels<1>(out.row(y), count, [&](size_t x, auto may_be_last) SOFT9_LAMBDA -> Vectors<2> {
      uint8_t tails[2][(kLanes16 + 1) * 4];
      const auto rows = array_of<2>([&](size_t r) SOFT9_LAMBDA {
        const uint8_t* const from = src.row(2 * y) + r * src.pitch + 4 * x;
        Vectors<2>::prefetch_at(from, 2 * src.pitch);
        return may_be_last ? readable(from, src.row(2 * out.rows - 1) + 4 * count, tails[r]) : from;
      });
      const auto luma = [&](const uint8_t* from) SOFT9_LAMBDA {
        return lower_halves(du8, hn::TableLookupBytes(load(du8, from), luma_first),
                            hn::TableLookupBytes(load(du8, from + kVector), luma_first));
      };
      const auto chroma = [&](size_t at) SOFT9_LAMBDA {
        const auto half = [&](const uint8_t* first) SOFT9_LAMBDA {
          return a_quarter_along<2, may_be_last>(hn::OddEven(load(du8, first + 3), load(du8, first)),
                                                 2 * (count - 1 - x) - at / 2);
        };
        return hn::TableLookupBytes(as_bytes(half(rows[0] + at) + half(rows[1] + at)), low_first);
      };
      const U8 left = chroma(1 - luma_at), right = chroma(1 - luma_at + kVector);
      const Two<U8> both = halved_pixels(matrix, luma(rows[0]), luma(rows[1]),
                                         {lower_halves(di16, left, right), upper_halves(di16, left, right)});
      return {both.first, both.second};
    });
  }
}

void halve_to_8888(const Format& format, const YuvRows& planes, const FixedMatrix& factors, RowOutput out,
                   size_t count) {
  const std::array by_planes{
      halve_422, planes.low_chroma.data < planes.high_chroma.data ? halve_420<2> : halve_420<2, false>,
      halve_420<3>};
  by_planes[format.planes() - 1](format, planes, factors, out, count);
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

YuvKernels yuv_kernels() { return {split_pairs, unscaled, blend_to_8888, halve_to_8888}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
