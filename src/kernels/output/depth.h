// The depth and stencil tests, on a block of pixels at a time.
#pragma once

#include "kernels/output/blocks.h"
#include "kernels/output/planes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// One comparison of values that are never negative, as a range of their difference.
class Comparer {
 public:
  // Less 1, a comparison has a bit each for less, equal and greater. In wrapping arithmetic, any run of those
  // is a range: Never is the one difference that cannot be.
  HWY_INLINE explicit Comparer(shader::Comparison comparison) : bias_(ints(0)), limit_(bias_) {
    constexpr uint32_t kHalf = 1U << 31;
    static constexpr std::array<uint32_t, 2> kFirstAndLength[] = {
        {kHalf, 0},     {kHalf, kHalf - 1}, {0, 0},     {kHalf, kHalf},
        {1, kHalf - 1}, {1, ~1U},           {0, kHalf}, {0, ~0U}};
    const auto [first, length] = kFirstAndLength[static_cast<size_t>(comparison) - 1];
    bias_ = as_ints(words(kHalf - first));
    limit_ = as_ints(words(length + kHalf));
  }

  [[nodiscard]] HWY_INLINE uint32_t failing(I32 a, I32 b) const {
    return bits_of(as_ints(as_words(a) - as_words(b) + as_words(bias_)) > limit_);
  }

 private:
  I32 bias_, limit_;
};

// The whole of the tests, for any format, and for a block that hangs over the surface's edge. Gives those of
// `covered` that pass.
uint32_t test_any_block(const DepthStencilTest& test, const Image& image, BlockAt place, I32 codes,
                        uint32_t covered, bool is_back, bool writes);

class DepthTester {
 public:
  HWY_INLINE DepthTester(const DepthStencilTest& test, const Image& image, bool writes)
      : comparer_(test.comparison),
        test_(test),
        image_(image),
        data_(image.data),
        pitch_(image.pitch),
        writes_(writes) {}

  // Whether run_plain() will do for every block of the area: 24 bits of depth, and nothing else to test.
  static bool is_plain(const DepthStencilTest& test, const Image& image, const Rect& area) {
    return !test.stencil && !test.bounds && image.format->channels[kDepth] == Channel{8, 24, 4} &&
           round_up(area.right, kBlockWidth) <= image.size.width &&
           round_up(area.bottom, 2) <= image.size.height;
  }

  // Both give the pixels of `covered` that pass.
  template <bool kWrites>
  [[nodiscard]] HWY_INLINE uint32_t run_plain(Point block, int sample, uint32_t covered, F32 depths) const {
    uint8_t* const top = data_ + sample * image_.sample_stride + block.y * pitch_ + size_t{4} * block.x;
    const I32 codes = depth_codes(depth_scale({8, 24}), /*is_float=*/false, depths);
    const U32 stored = load_block(top, top + pitch_);
    const uint32_t passed = covered & ~comparer_.failing(codes, as_ints(hn::ShiftRight<8>(stored)));
    if constexpr (kWrites) {
      const U32 replaced = (stored & words(255)) | hn::ShiftLeft<8>(as_words(codes));
      store_block(as_words(hn::IfThenElse(mask_of(passed), as_ints(replaced), as_ints(stored))), top,
                  top + pitch_);
    }
    return passed;
  }

  [[nodiscard]] HWY_INLINE uint32_t run_any(Point block, int sample, uint32_t covered, F32 depths,
                                            bool is_back) const {
    if (!covered) return 0;
    const Format& format = *image_.format;
    const I32 codes =
        depth_codes(depth_scale(tested_depth_bits(format)), format.family == Family::FloatDepth, depths);
    return test_any_block(test_, image_, BlockAt(image_, block, sample, format.bytes), codes, covered,
                          is_back, writes_);
  }

 private:
  Comparer comparer_;
  const DepthStencilTest& test_;
  const Image& image_;
  uint8_t* data_;
  size_t pitch_;
  bool writes_;
};

// The depths of a primitive. Offsets from its origin are exact, so a block's shape does not matter.
class DepthPlane {
 public:
  HWY_INLINE explicit DepthPlane(const Interpolants& primitive)
      : at_origin_(all(primitive.depth.at_origin)),
        ddx_(all(primitive.depth.ddx)),
        ddy_(all(primitive.depth.ddy)),
        x_(to_float(block_columns()) - all(primitive.origin_x())),
        y_(to_float(quad_row()) - all(primitive.origin_y())) {}

  // `sample` is in sixteenths.
  [[nodiscard]] HWY_INLINE F32 at(Point block, Point sample) const {
    const auto moved = [](F32 from, int pixel, int sixteenths) SOFT9_LAMBDA {
      return from + to_float(ints(16 * pixel + sixteenths)) * all(1.0F / 16);
    };
    return at_origin_ + (moved(x_, block.x, sample.x) * ddx_ + moved(y_, block.y, sample.y) * ddy_);
  }

 private:
  F32 at_origin_, ddx_, ddy_, x_, y_;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
