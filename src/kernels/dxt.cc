// DXT1 to DXT5 decoding, with one block in each lane.
#include "kernels/vector_pixels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

HWY_INLINE U32 constant(uint32_t value) { return hn::Set(du32, value); }

// Products that fit 16 bits, and quotients of values under 2048, without a 32-bit multiplication.
HWY_INLINE U32 small_product(U32 a, U32 b) {
  return hn::BitCast(du32, hn::BitCast(du16, a) * hn::BitCast(du16, b));
}
HWY_INLINE U32 scaled_down(U32 a, U32 b) {
  return hn::BitCast(du32, hn::MulHigh(hn::BitCast(du16, a), hn::BitCast(du16, b)));
}
HWY_INLINE U32 reciprocal(uint32_t divisor) { return constant(65536 / divisor + 1); }

HWY_INLINE auto is_above(U32 a, U32 b) {
  return hn::RebindMask(du32, hn::BitCast(di32, a) > hn::BitCast(di32, b));
}

struct Palette {
  U32 colour[4];
};

// Alpha is left at 0 unless the format keeps it here.
template <bool kDxt1>
HWY_INLINE Palette palette(U32 ends) {
  const U32 end0 = ends & constant(0xFFFF);
  const U32 end1 = hn::ShiftRight<16>(ends);
  const auto four_colours = is_above(kDxt1 ? end0 : constant(0x10000), end1);
  const U32 opaque = constant(kDxt1 ? 0xFF000000 : 0);
  Palette result{{opaque, opaque, opaque, opaque}};
  unrolled<3>([&](auto byte) SOFT9_LAMBDA {
    constexpr int kShift = byte == 0 ? 0 : byte == 1 ? 5 : 11;
    const auto widened = [&](U32 end) SOFT9_LAMBDA {  // round(v * 255 / 31), or / 63 for green
      const U32 v = hn::ShiftRight<kShift>(end) & constant(byte == 1 ? 63 : 31);
      return hn::ShiftRight<6>(small_product(v, constant(byte == 1 ? 259 : 527)) +
                               constant(byte == 1 ? 33 : 23));
    };
    const U32 a = widened(end0);
    const U32 b = widened(end1);
    const U32 values[4] = {a, b,
                           hn::IfThenElse(four_colours, scaled_down(a + a + b + constant(1), reciprocal(3)),
                                          hn::ShiftRight<1>(a + b)),
                           scaled_down(a + b + b + constant(1), reciprocal(3))};
    for (size_t i = 0; i < 4; ++i) result.colour[i] = result.colour[i] | hn::ShiftLeft<8 * byte>(values[i]);
  });
  result.colour[3] = hn::IfThenElseZero(four_colours, result.colour[3]);
  return result;
}

// The alpha of DXT4 and DXT5: a 3-bit index picks an end, a step between them, or 0 or 255.
class AlphaRamp {
 public:
  explicit AlphaRamp(U32 word)
      : first_(word & constant(255)),
        last_(hn::ShiftRight<8>(word) & constant(255)),
        steps_(hn::IfThenElse(is_above(first_, last_), constant(7), constant(5))),
        reciprocal_(hn::IfThenElse(is_above(first_, last_), reciprocal(7), reciprocal(5))) {}

  [[nodiscard]] HWY_INLINE U32 at(U32 index) const {
    const U32 step = hn::IfThenElse(index == constant(1), steps_, hn::Max(index, constant(1)) - constant(1));
    const U32 sum =
        small_product(steps_ - step, first_) + small_product(step, last_) + hn::ShiftRight<1>(steps_);
    const U32 extreme = hn::IfThenElseZero(index == constant(7), constant(255));
    return hn::IfThenElse(is_above(index, steps_), extreme, scaled_down(sum, reciprocal_));
  }

 private:
  U32 first_, last_, steps_, reciprocal_;
};

enum class Alpha { InPalette, FourBits, Ramp };

template <Alpha kKind>
void decode(const uint8_t* src, uint8_t* out, size_t out_pitch, size_t blocks) {
  constexpr size_t kBytes = kKind == Alpha::InPalette ? 8 : 16;
  for_each_step<kLanes32, kBytes, 0>(
      src, nullptr, blocks, [&](size_t block, const uint8_t* in, uint8_t*) SOFT9_LAMBDA {
        const Words<kBytes> loaded = load_words<kBytes>(in);
        const auto& words = loaded.word;
        const Palette colours = palette<kKind == Alpha::InPalette>(words[kBytes / 4 - 2]);
        const AlphaRamp ramp(words[0]);
        U32 indices = words[kBytes / 4 - 1];
        U32 alphas =
            kKind == Alpha::Ramp ? hn::ShiftRight<16>(words[0]) | hn::ShiftLeft<16>(words[1]) : words[0];
        for (size_t y = 0; y < 4; ++y) {
          if (y == 2) alphas = kKind == Alpha::Ramp ? hn::ShiftRight<8>(words[1]) : words[1];
          Words<16> texels;
          for (U32& texel : texels.word) {
            const auto odd = hn::TestBit(indices, constant(1));
            texel = hn::IfThenElse(hn::TestBit(indices, constant(2)),
                                   hn::IfThenElse(odd, colours.colour[3], colours.colour[2]),
                                   hn::IfThenElse(odd, colours.colour[1], colours.colour[0]));
            indices = hn::ShiftRight<2>(indices);
            if constexpr (kKind == Alpha::FourBits) {
              texel = texel | hn::ShiftLeft<28>(alphas) | hn::ShiftRight<4>(hn::ShiftLeft<28>(alphas));
              alphas = hn::ShiftRight<4>(alphas);
            } else if constexpr (kKind == Alpha::Ramp) {
              texel = texel | hn::ShiftLeft<24>(ramp.at(alphas & constant(7)));
              alphas = hn::ShiftRight<3>(alphas);
            }
          }
          store_words(texels, out + y * out_pitch + 16 * block);
        }
      });
}

}  // namespace

void decode_dxt(const Format& format, const uint8_t* src, uint8_t* out, size_t out_pitch, size_t blocks) {
  if (format.compression == Compression::Dxt1) return decode<Alpha::InPalette>(src, out, out_pitch, blocks);
  if (format.compression == Compression::Dxt3) return decode<Alpha::FourBits>(src, out, out_pitch, blocks);
  decode<Alpha::Ramp>(src, out, out_pitch, blocks);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
