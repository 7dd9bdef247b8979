// Results are output codes times 16 until they are stored.
#include "kernels/yuv.h"

#include "kernels/vector.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

struct Triple {
  I16 low, middle, high;
};

class Matrix {
 public:
  explicit Matrix(const NarrowMatrix& m)
      : luma_(hn::Set(di16, m.luma)),
        low_(hn::Set(di16, m.low)),
        middle_by_low_(hn::Set(di16, m.middle_by_low)),
        middle_by_high_(hn::Set(di16, m.middle_by_high)),
        high_(hn::Set(di16, m.high)),
        offsets_{hn::Set(di16, m.offsets[0]), hn::Set(di16, m.offsets[1]), hn::Set(di16, m.offsets[2])} {}

  [[nodiscard]] HWY_INLINE Triple chroma_terms(I16 low, I16 high) const {
    return {hn::MulFixedPoint15(low, low_) + offsets_.low,
            hn::MulFixedPoint15(low, middle_by_low_) + hn::MulFixedPoint15(high, middle_by_high_) +
                offsets_.middle,
            hn::MulFixedPoint15(high, high_) + offsets_.high};
  }

  // Output codes, not yet clamped.
  [[nodiscard]] HWY_INLINE Triple codes(I16 luma, const Triple& terms) const {
    const I16 y = hn::MulFixedPoint15(luma, luma_);
    return {hn::ShiftRight<4>(hn::SaturatedAdd(y, terms.low)),
            hn::ShiftRight<4>(hn::SaturatedAdd(y, terms.middle)),
            hn::ShiftRight<4>(hn::SaturatedAdd(y, terms.high))};
  }

 private:
  I16 luma_, low_, middle_by_low_, middle_by_high_, high_;
  Triple offsets_;
};

HWY_INLINE void store_8888(const Triple& codes, uint8_t* out) {
  const U8 low_high = pack_blocks(codes.low, codes.high);
  const U8 middle_alpha = pack_blocks(codes.middle, hn::Set(di16, 255));
  store(zip(hn::BitCast(du16, hn::InterleaveLower(du8, low_high, middle_alpha)),
            hn::BitCast(du16, hn::InterleaveUpper(du8, low_high, middle_alpha))),
        out);
}

void blend_to_8888(const NarrowYuvRows& rows, const NarrowMatrix& factors, uint8_t* dst, size_t count,
                   Ahead ahead) {
  const Matrix matrix(factors);
  const Blended luma(rows.luma), low(rows.low_chroma), high(rows.high_chroma);
  write_steps<kLanes16, 4>(dst, count, ahead.dst, [&](size_t x, uint8_t* out) SOFT9_LAMBDA {
    store_8888(matrix.codes(luma.at(x), matrix.chroma_terms(low.at(x), high.at(x))), out);
  });
}

// Four times the output range needs all 16 bits of the inputs: luma is doubled, and chroma is centred and
// multiplied by four.
void blend_to_2101010(const NarrowYuvRows& rows, const NarrowMatrix& factors, uint8_t* dst, size_t count,
                      Ahead ahead) {
  const Matrix matrix(factors);
  const Blended luma(rows.luma), low(rows.low_chroma), high(rows.high_chroma);
  const auto centred = [](I16 chroma) SOFT9_LAMBDA {
    return hn::BitCast(di16, hn::ShiftLeft<2>(hn::BitCast(du16, chroma)) ^ hn::Set(du16, 0x8000));
  };
  const auto clamped = [](I16 code) SOFT9_LAMBDA {
    return hn::BitCast(du16, hn::Min(hn::Max(code, hn::Zero(di16)), hn::Set(di16, 1023)));
  };
  write_steps<kLanes16, 4>(dst, count, ahead.dst, [&](size_t x, uint8_t* out) SOFT9_LAMBDA {
    const I16 y = luma.at(x);
    const Triple codes = matrix.codes(y + y, matrix.chroma_terms(centred(low.at(x)), centred(high.at(x))));
    const U16 middle = clamped(codes.middle);
    store(zip(clamped(codes.low) | hn::ShiftLeft<10>(middle),
              hn::ShiftRight<6>(middle) | hn::ShiftLeft<4>(clamped(codes.high)) | hn::Set(du16, 0xC000)),
          out);
  });
}

// One byte of each 16-bit lane as a narrow value: the upper if `at` is odd.
HWY_INLINE I16 byte_picker(size_t at) { return hn::Set(di16, at % 2 ? 0x4000 : 0x0040); }

// A vector of luma bytes and the narrow chroma for each pair of them.
struct Pairs {
  U8 luma;
  I16 low, high;
};

HWY_INLINE void store_pairs(const Matrix& matrix, const Pairs& in, uint8_t* out) {
  const Triple terms = matrix.chroma_terms(in.low, in.high);
  const Triple even = matrix.codes(multiply_pairs(in.luma, byte_picker(0)), terms);
  const Triple odd = matrix.codes(multiply_pairs(in.luma, byte_picker(1)), terms);

  alignas(16) static constexpr uint8_t kAlternate[16] = {0, 8,  1, 9,  2, 10, 3, 11,
                                                         4, 12, 5, 13, 6, 14, 7, 15};
  const auto bytes = [](I16 a, I16 b) SOFT9_LAMBDA {
    return hn::TableLookupBytes(pack_blocks(a, b), hn::LoadDup128(du8, kAlternate));
  };
  const U8 low = bytes(even.low, odd.low);
  const U8 middle = bytes(even.middle, odd.middle);
  const U8 high = bytes(even.high, odd.high);
  const U8 alpha = hn::Set(du8, 255);
  const Two<U16> left = zip(hn::BitCast(du16, hn::InterleaveLower(du8, low, middle)),
                            hn::BitCast(du16, hn::InterleaveLower(du8, high, alpha)));
  const Two<U16> right = zip(hn::BitCast(du16, hn::InterleaveUpper(du8, low, middle)),
                             hn::BitCast(du16, hn::InterleaveUpper(du8, high, alpha)));
  // Each block of `low` holds 16 pixels: its left and right halves belong together.
  store(left.first, out);
  store(SOFT9_WIDE ? right.first : left.second, out + kVector);
  store(SOFT9_WIDE ? left.second : right.first, out + 2 * kVector);
  store(right.second, out + 3 * kVector);
}

// kChromaStride tells the layouts apart: 1 for three planes, 2 for two, 4 for one.
template <size_t kChromaStride>
void unscaled(const Format& format, const YuvRow row, const Matrix matrix, uint8_t* dst, size_t count,
              Ahead ahead) {
  constexpr size_t kLumaStride = kChromaStride == 4 ? 2 : 1;
  const I16 luma_picker = hn::Set(di16, format.channels[kLuma].shift ? 0x0100 : 0x0001);
  const I16 chroma_picker = hn::Set(di16, 0x0101) ^ luma_picker;
  const I16 low_picker = byte_picker(row.low_chroma > row.high_chroma);
  const I16 high_picker = byte_picker(row.high_chroma > row.low_chroma);

  const auto read = [&](const uint8_t* luma, const uint8_t* low, const uint8_t* high) SOFT9_LAMBDA -> Pairs {
    if constexpr (kChromaStride == 1) {
      const auto narrow = [](const uint8_t* from) SOFT9_LAMBDA {
        return hn::ShiftLeft<kNarrowShift>(hn::PromoteTo(di16, hn::LoadU(hn::Half<decltype(du8)>(), from)));
      };
      return {load(du8, luma), narrow(low), narrow(high)};
    } else if constexpr (kChromaStride == 2) {
      const U8 chroma = load(du8, low);
      return {load(du8, luma), multiply_pairs(chroma, low_picker), multiply_pairs(chroma, high_picker)};
    } else {
      const U8 a = load(du8, luma);
      const U8 b = load(du8, luma + kVector);
      const U8 chroma = pack_in_order(multiply_pairs(a, chroma_picker), multiply_pairs(b, chroma_picker));
      return {pack_in_order(multiply_pairs(a, luma_picker), multiply_pairs(b, luma_picker)),
              multiply_pairs(chroma, low_picker), multiply_pairs(chroma, high_picker)};
    }
  };

  const uint8_t* const luma = row.luma - format.channels[kLuma].shift / 8;
  const uint8_t* const low = kChromaStride == 1 ? row.low_chroma : std::min(row.low_chroma, row.high_chroma);
  write_steps<kVector, 4>(dst, count, ahead.dst, [&](size_t x, uint8_t* out) SOFT9_LAMBDA {
    const size_t chroma_at = x / 2 * kChromaStride;
    if (x + kVector <= count) {
      prefetch(luma, x * kLumaStride + ahead.src);
      store_pairs(matrix, read(luma + x * kLumaStride, low + chroma_at, row.high_chroma + chroma_at), out);
      return;
    }
    const size_t pairs = (count - x + 1) / 2;
    uint8_t tail[3][2 * kVector] = {};
    std::memcpy(tail[0], luma + x * kLumaStride, pairs * 2 * kLumaStride);
    if constexpr (kChromaStride <= 2) std::memcpy(tail[1], low + chroma_at, pairs * kChromaStride);
    if constexpr (kChromaStride == 1) std::memcpy(tail[2], row.high_chroma + chroma_at, pairs);
    store_pairs(matrix, read(tail[0], tail[1], tail[2]), out);
  });
}

void unscaled_to_8888(const Format& format, const YuvRow& row, const NarrowMatrix& factors, uint8_t* dst,
                      size_t count, Ahead ahead) {
  with_constant<1, 2, 4>(format.channels[kChromaU].stride, [&](auto stride) SOFT9_LAMBDA {
    unscaled<stride>(format, row, Matrix(factors), dst, count, ahead);
  });
}

// Luma is the mean of 2x2 samples. Chroma lies a quarter of the way from its sample to the next.
template <size_t kChromaStride>
void halve(const YuvRow row, size_t luma_pitch, const Matrix matrix, uint8_t* dst, size_t count,
           Ahead ahead) {
  const auto pixels = [&](const uint8_t* top, const uint8_t* bottom, const uint8_t* low, const uint8_t* high,
                          uint8_t* out) SOFT9_LAMBDA {
    const auto chroma = [](const uint8_t* from) SOFT9_LAMBDA {
      const auto widened = [](const uint8_t* at) SOFT9_LAMBDA {
        if constexpr (kChromaStride == 2) return load(du16, at) & hn::Set(du16, 0xFF);
        return hn::PromoteTo(du16, hn::LoadU(hn::Half<decltype(du8)>(), at));
      };
      const U16 next = kChromaStride == 2 ? load(du16, from + 1) & hn::Set(du16, 0xFF00)
                                          : hn::ShiftLeft<8>(widened(from + 1));
      return multiply_pairs(hn::BitCast(du8, widened(from) | next), hn::Set(di16, 0x1030));
    };
    const I16 quarters = hn::Set(di16, 0x1010);
    const I16 luma = multiply_pairs(load(du8, top), quarters) + multiply_pairs(load(du8, bottom), quarters);
    store_8888(matrix.codes(luma, matrix.chroma_terms(chroma(low), chroma(high))), out);
  };
  write_steps<kLanes16, 4>(dst, count, ahead.dst, [&](size_t x, uint8_t* out) SOFT9_LAMBDA {
    const uint8_t* const top = row.luma + 2 * x;
    if (HWY_LIKELY(x + kLanes16 < count)) {
      prefetch(top, 2 * luma_pitch);
      prefetch(top, 3 * luma_pitch);
      prefetch(row.low_chroma + x * kChromaStride, luma_pitch * kChromaStride / 2);
      pixels(top, top + luma_pitch, row.low_chroma + x * kChromaStride, row.high_chroma + x * kChromaStride,
             out);
      return;
    }
    // The last sample has itself for a neighbour.
    const size_t rest = count - x;
    uint8_t tail[4][kVector + 2] = {};
    std::memcpy(tail[0], top, 2 * rest);
    std::memcpy(tail[1], top + luma_pitch, 2 * rest);
    for (size_t i = 0; i <= rest; ++i) {
      tail[2][i * kChromaStride] = row.low_chroma[std::min(x + i, count - 1) * kChromaStride];
      tail[3][i * kChromaStride] = row.high_chroma[std::min(x + i, count - 1) * kChromaStride];
    }
    pixels(tail[0], tail[1], tail[2], tail[3], out);
  });
}

void halve_to_8888(const Format& format, const YuvRow& row, size_t luma_pitch, const NarrowMatrix& factors,
                   uint8_t* dst, size_t count, Ahead ahead) {
  (format.planes() == 2 ? halve<2> : halve<1>)(row, luma_pitch, Matrix(factors), dst, count, ahead);
}

}  // namespace

YuvKernels yuv_kernels() { return {blend_to_8888, blend_to_2101010, unscaled_to_8888, halve_to_8888}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
