// LINEAR from YUV that keeps its width. Each source row of chroma is made into terms once. For a destination
// row, one pass blends those, and a second blends luma and adds them.
#include "kernels/vector_yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

constexpr size_t kRow = BlendedYuv::kRowBytes;

// Added to chroma's terms, since only unsigned lanes have a quick mean.
constexpr int16_t kRaised = 1 << 14;

// From a byte of each lane to its raised term.
class TermOfChroma {
 public:
  HWY_INLINE TermOfChroma(int16_t factor, bool is_odd_byte)
      : picker_(hn::Set(di16, is_odd_byte ? INT16_MIN : 0x0080)),  // times -128
        factor_(hn::Set(di16, static_cast<int16_t>(-factor))),
        offset_(hn::Set(di16, kRaised) - scaled(hn::Set(du8, 128))) {}

  HWY_INLINE I16 operator()(U8 bytes) const { return scaled(bytes) + offset_; }

 private:
  [[nodiscard]] HWY_INLINE I16 scaled(U8 bytes) const {
    return hn::MulFixedPoint15(multiply_pairs(bytes, picker_), factor_);
  }

  I16 picker_, factor_, offset_;
};

// 32-bit pixels from a vector of each byte: four lanes of each block at a time.
HWY_INLINE Vectors<4> interleave_bytes(U8 low, U8 middle, U8 high, U8 alpha) {
  const Two<U8> left = interleave_words(hn::BitCast(di16, hn::InterleaveLower(du8, low, middle)),
                                        hn::BitCast(di16, hn::InterleaveLower(du8, high, alpha)));
  const Two<U8> right = interleave_words(hn::BitCast(di16, hn::InterleaveUpper(du8, low, middle)),
                                         hn::BitCast(di16, hn::InterleaveUpper(du8, high, alpha)));
  return {left.first, left.second, right.first, right.second};
}

// Moves words of four pixels to where two rounds of interleaving will leave them in order.
constexpr uint32_t dealt(uint32_t word) { return word % 4 * kBlocks + word / 4; }

// From a vector of each byte, whose blocks have eight even pixels and then the odd ones.
HWY_INLINE Vectors<4> pixels_in_order(U8 low, U8 middle, U8 high) {
  alignas(16) static constexpr uint8_t kAlternating[16] = {0, 8,  1, 9,  2, 10, 3, 11,
                                                           4, 12, 5, 13, 6, 14, 7, 15};
  const auto sorted = [](U8 bytes) SOFT9_LAMBDA {
    const U8 blocks = hn::TableLookupBytes(bytes, hn::LoadDup128(du8, kAlternating));
    return kBlocks == 2 ? blocks : permuted<dealt>(blocks);
  };
  const Vectors<4> made = interleave_bytes(sorted(low), sorted(middle), sorted(high), hn::Set(du8, 255));
  if constexpr (kBlocks != 2) return made;
  // It is quicker to sort two blocks afterwards than eight words before.
  const Two<U8> left = in_memory_order(made.at[0], made.at[1]),
                right = in_memory_order(made.at[2], made.at[3]);
  return {left.first, right.first, left.second, right.second};
}

// Makes three rows of terms out of two pairs of rows, and repeats the last term of each, for the last odd
// pixel.
HWY_INLINE void blend_terms(const Matrix& matrix, const Two<const uint8_t*> rows, int16_t first_weight,
                            uint8_t* terms, size_t count) {
  const I16 weight = hn::Set(di16, first_weight), raised = hn::Set(di16, kRaised),
            middle_offset = raised - matrix.with_middle({raised, raised}).middle;
  for (size_t x = 0; x < count; x += kVector) {
    const auto blend = [&](size_t at) SOFT9_LAMBDA {
      return lerp(load(di16, rows.second + at), load(di16, rows.first + at), weight);
    };
    const Triple blended = matrix.with_middle({blend(x), blend(kRow + x)});
    store(blended.low, terms + x);
    store(blended.middle + middle_offset, terms + kRow + x);
    store(blended.high, terms + 2 * kRow + x);
  }
  for (size_t at = round_up(count, 2); at < 3 * kRow; at += kRow) std::memcpy(terms + at, terms + at - 2, 2);
}

// An even pixel has its own sample's terms, and an odd one the mean of two.
template <class Prefetch>
HWY_INLINE void write_row(const Matrix& matrix, const Two<const uint8_t*> rows, const uint8_t* end,
                          int16_t first_weight, const uint8_t* terms, const RowOutput& out, size_t count,
                          const Prefetch& prefetch) {
  const I16 weight = hn::Set(di16, first_weight), lowered = matrix.luma_term(hn::Set(di16, -kRaised));
  const auto read = [&](size_t x, auto place) SOFT9_LAMBDA -> Two<I16> {
    prefetch(x, place);
    const auto samples = [&](const uint8_t* row) SOFT9_LAMBDA {
      uint8_t tail[kVector];
      return load(du8, place.may_be_last ? readable(row + x, end, tail) : row + x);
    };
    const U8 first = samples(rows.first), second = samples(rows.second);
    const auto blend = [&](I16 picker) SOFT9_LAMBDA {
      return lerp(multiply_pairs(second, picker), multiply_pairs(first, picker), weight) + lowered;
    };
    return {blend(hn::Set(di16, kLumaUnit)), blend(hn::Set(di16, kLumaUnit << 8))};
  };
  write_pixels<2>(out, count, read, [&](const Two<I16>& luma, StepCorner corner) SOFT9_LAMBDA {
    const auto channel = [&](const uint8_t* own) SOFT9_LAMBDA {
      const I16 mean = hn::BitCast(di16, hn::AverageRound(load(du16, own), load(du16, own + 2)));
      return pack_blocks(matrix.intensity(luma.first + load(di16, own)),
                         matrix.intensity(luma.second + mean));
    };
    const uint8_t* const lows = terms + corner.x;
    return pixels_in_order(channel(lows), channel(lows + kRow), channel(lows + 2 * kRow));
  });
}

// Loads every other block, and sorts its bytes. The halves of two such vectors then join in order, with no
// permute.
HWY_INLINE U8 every_other_block(const uint8_t* from, U8 order) {
  const U8 blocks =
      from_blocks([&](size_t block) SOFT9_LAMBDA { return hn::LoadU(dblock, from + 32 * block); });
  return hn::TableLookupBytes(blocks, order);
}

// Keeps the low and the high terms of the newest two rows of chroma. With one plane, it keeps their luma too.
template <size_t kPlanes>
class KeptRows {
 public:
  HWY_INLINE KeptRows(const BlendedYuv& how, const YuvRows& planes, int last_row, size_t count)
      : low_term_(how.matrix.low, !low_is_first(planes)),
        high_term_(how.matrix.high, kPlanes < 3 && low_is_first(planes)),
        luma_at_(how.format->channels[kLuma].shift / 8),
        first_(kPlanes == 1           ? RowInput{planes.luma.data - luma_at_, planes.luma.pitch}
               : low_is_first(planes) ? planes.low_chroma
                                      : planes.high_chroma),
        second_(planes.high_chroma),
        rows_(how.rows + 3 * kRow),
        last_row_(last_row),
        count_(count) {}

  [[nodiscard]] HWY_INLINE uint8_t* terms(int row) const { return rows_ + (row & 1 ? 3 * kRow : 0); }
  [[nodiscard]] HWY_INLINE uint8_t* luma(int row) const { return terms(row) + 2 * kRow; }
  [[nodiscard]] HWY_INLINE const uint8_t* end() const { return rows_ + 6 * kRow; }

  HWY_INLINE void move_to(const RowTap& tap) {
    assert(tap.second - tap.first <= 1 && tap.second >= newest_);
    for (int row = std::max(tap.first, newest_ + 1); row <= tap.second; ++row) keep(row);
    newest_ = tap.second;
  }

 private:
  static constexpr size_t kPairBytes = 8 >> kPlanes;  // in a plane with chroma

  static HWY_INLINE bool low_is_first(const YuvRows& planes) { return kPlanes == 3 || planes.low_is_first(); }

  HWY_INLINE void keep(int row) const {
    const U8 luma_first = even_then_odd() ^ hn::Set(du8, luma_at_);
    const auto step = [&](size_t x, bool is_last) SOFT9_LAMBDA {
      uint8_t tails[2][kLanes16 * kPairBytes];
      const auto step_of = [&](const RowInput& plane, auto& tail) SOFT9_LAMBDA {
        const uint8_t* const from = plane.row(row) + (kPlanes == 3 ? x / 2 : x * (kPairBytes / 2));
        if (kPlanes > 1) prefetch(from, plane.pitch);
        return is_last ? readable(from, plane.row(last_row_) + divide_up(count_, 2) * kPairBytes, tail)
                       : from;
      };
      const uint8_t* const from = step_of(first_, tails[0]);
      U8 lows = kPlanes == 3 ? widened(from) : load(du8, from);
      if constexpr (kPlanes == 1) {
        const U8 left = every_other_block(from, luma_first), right = every_other_block(from + 16, luma_first);
        store(lower_halves(du8, left, right), luma(row) + x);
        lows = upper_halves(du8, left, right);
      }
      const U8 highs = kPlanes == 3 ? widened(step_of(second_, tails[1])) : lows;
      store(low_term_(lows), terms(row) + x);
      store(high_term_(highs), terms(row) + kRow + x);
    };
    size_t x = 0;
    for (; x + kVector < count_; x += kVector) step(x, false);
    step(x, true);
  }

  TermOfChroma low_term_, high_term_;
  uint8_t luma_at_;
  RowInput first_, second_;
  uint8_t* rows_;
  int last_row_, newest_ = -1;
  size_t count_;
};

template <size_t kPlanes>
SOFT9_SCHEDULED void blend_rows(const BlendedYuv how, const YuvRows planes, const RowOutput out,
                                size_t count) {
  constexpr size_t kLumaStride = kPlanes == 1 ? 2 : 1;
  const Matrix matrix(how.matrix);
  const int last = out.rows - 1;
  KeptRows<kPlanes> kept(how, planes, how.chroma_rows[last].second, count);
  const auto luma = [&](int row)
                        SOFT9_LAMBDA { return kPlanes == 1 ? kept.luma(row) : planes.luma.row(row); };
  const uint8_t* const end = kPlanes == 1 ? kept.end() : luma(how.luma_rows[last].second) + count;
  for (int y = 0; y <= last; ++y) {
    const RowTap chroma = how.chroma_rows[y], tap = how.luma_rows[y],
                 next = how.luma_rows[std::min(y + 1, last)];
    kept.move_to(chroma);
    blend_terms(matrix, {kept.terms(chroma.first), kept.terms(chroma.second)}, chroma.first_weight, how.rows,
                count);
    const Two<const uint8_t*> upcoming{planes.luma.row(next.first), planes.luma.row(next.second)};
    write_row(matrix, {luma(tap.first), luma(tap.second)}, end, tap.first_weight, how.rows, out.row(y), count,
              [&](size_t x, auto place) SOFT9_LAMBDA {
                place.prefetch(upcoming.first, kLumaStride * kVector, kLumaStride * x);
                place.prefetch(upcoming.second, kLumaStride * kVector, kLumaStride * x);
              });
  }
}

}  // namespace

void blend_to_8888(const BlendedYuv& how, const YuvRows& planes, RowOutput out, size_t count) {
  constexpr std::array kByPlanes{blend_rows<1>, blend_rows<2>, blend_rows<3>};
  kByPlanes[how.format->planes() - 1](how, planes, out, count);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
