// The table of the YUV kernels that take no filter, and the splitting of packed rows.
#include "kernels/vector_yuv.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Each block has kParts parts. This puts the first parts of all together, then the second, and so on.
template <uint32_t kParts>
constexpr uint32_t collected(uint32_t word) {
  constexpr uint32_t kEach = 4 / kParts;
  return word / kEach % kBlocks * 4 + word / kEach / kBlocks * kEach + word % kEach;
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

void convert_unscaled(const UnscaledYuv& how, const YuvRows& planes, RowOutput out, size_t count);
void blend_to_8888(const BlendedYuv& how, const YuvRows& planes, RowOutput out, size_t count);
void halve_to_8888(const Format& format, const YuvRows& planes, const FixedMatrix& factors, RowOutput out,
                   size_t count);

YuvKernels yuv_kernels() { return {split_pairs, convert_unscaled, blend_to_8888, halve_to_8888}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
