// Packs the colours that come from YUV into each kind of pixel.
#pragma once

#include "kernels/vector_output.h"
#include "kernels/vector_pixels.h"
#include "kernels/vector_yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

constexpr size_t vectors_of(YuvOutput output) {
  if (output == YuvOutput::OneHalf) return 1;
  return output == YuvOutput::FourHalves ? 4 : 2;
}

template <YuvOutput kOutput>
using YuvStep = Vectors<vectors_of(kOutput)>;

template <YuvOutput kOutput>
HWY_INLINE I16 clamped(I16 intensity) {
  return hn::Min(hn::Max(intensity, hn::Zero(di16)), hn::Set(di16, full_intensity(kOutput)));
}

// Words of two half floats, for the first four lanes of each block and for the others.
HWY_INLINE Two<U32> half_pairs(I16 low, I16 high) {
  // Under these upper bits, a float's last place is worth one step of intensity.
  const auto floats = [](I16 intensity) SOFT9_LAMBDA -> Two<F32> {
    const Two<U8> offset = interleave_words(clamped<YuvOutput::FourHalves>(intensity), hn::Set(di16, 0x4480));
    return {hn::BitCast(df32, offset.first) - all(1024), hn::BitCast(df32, offset.second) - all(1024)};
  };
  const Two<F32> lows = floats(low), highs = floats(high);
  return {floats_to_halves(lows.first, highs.first), floats_to_halves(lows.second, highs.second)};
}

template <YuvOutput kOutput>
HWY_INLINE YuvStep<kOutput> pixels(const Triple& colour, I16 alpha) {
  if constexpr (kOutput == YuvOutput::Bytes) {
    const Two<U8> both = to_8888(colour, alpha);
    return {both.first, both.second};
  } else if constexpr (kOutput == YuvOutput::TenBits) {
    const I16 low = clamped<kOutput>(colour.low), middle = clamped<kOutput>(colour.middle),
              high = clamped<kOutput>(colour.high);
    const I16 alpha_code = hn::MulFixedPoint15(alpha, hn::Set(di16, 32768 * 3 / full_intensity(kOutput)));
    const Two<U8> both =
        interleave_words(low | hn::ShiftLeft<10>(middle),
                         hn::ShiftRight<6>(middle) | hn::ShiftLeft<4>(high) | hn::ShiftLeft<14>(alpha_code));
    return {both.first, both.second};
  } else if constexpr (kOutput == YuvOutput::OneHalf) {
    const Two<U32> red = half_pairs(colour.low, colour.low);
    return {as_bytes(hn::ConcatEven(du16, hn::BitCast(du16, red.second), hn::BitCast(du16, red.first)))};
  } else if constexpr (kOutput == YuvOutput::TwoHalves) {
    const Two<U32> red_green = half_pairs(colour.low, colour.middle);
    return {as_bytes(red_green.first), as_bytes(red_green.second)};
  } else {
    const Two<U32> red_green = half_pairs(colour.low, colour.middle),
                   blue_alpha = half_pairs(colour.high, alpha);
    const Two<U32> left = zip(red_green.first, blue_alpha.first),
                   right = zip(red_green.second, blue_alpha.second);
    return {as_bytes(left.first), as_bytes(left.second), as_bytes(right.first), as_bytes(right.second)};
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
