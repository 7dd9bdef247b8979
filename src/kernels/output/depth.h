// The depth and stencil tests, on 4x4 pixels at a time. A block's 16 bits go row by row.
#pragma once

#include "kernels/output/planes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

inline constexpr size_t kBlockVectors = 16 / kLanes32;

// The column and row in its block of each lane of a block's vector.
HWY_INLINE I32 block_columns() { return hn::Iota(di32, 0) & ints(3); }
HWY_INLINE I32 block_rows(size_t vector) { return hn::ShiftRight<2>(hn::Iota(di32, static_cast<int32_t>(vector * kLanes32))); }

// Less 1, a comparison has a bit each for less, equal and greater.
HWY_INLINE uint32_t passing(shader::Comparison comparison, I32 a, I32 b) {
  const uint32_t outcomes = static_cast<uint32_t>(comparison) - 1, less = bits_of(a < b), more = bits_of(a > b);
  return (outcomes & 1 ? less : 0) | (outcomes & 2 ? ~(less | more) : 0) | (outcomes & 4 ? more : 0);
}

class DepthTester {
 public:
  DepthTester(const DepthStencilTest& test, const Image& image, bool writes)
      : test_(test),
        image_(image),
        bits_(tested_depth_bits(*image.format)),
        scale_(depth_scale(bits_)),
        is_float_(image.format->family == Family::FloatDepth),
        writes_depth_(writes && test.writes_depth),
        is_plain_(!test.stencil && !test.bounds && image.format->bytes == 4 && !has_finer_depth(*image.format)) {}

  // Gives the pixels of `covered` that pass. depth(vector) gives their depths.
  template <class Depth>
  HWY_INLINE uint32_t run(Point block, int sample, uint32_t covered, bool is_back, const Depth& depth) const {
    uint8_t* const corner = image_.data + sample * image_.sample_stride + block.y * image_.pitch + static_cast<size_t>(block.x) * image_.format->bytes;
    const bool is_whole = block.x + 4 <= image_.size.width && block.y + 4 <= image_.size.height;
    uint32_t passed = 0;
    for (size_t v = 0; v < kBlockVectors; ++v) {
      const uint32_t own = covered >> v * kLanes32 & kAllLanes;
      if (kBlockVectors > 1 && !own) continue;
      uint8_t* const rows = corner + v * kBlocks * image_.pitch;
      const I32 codes = depth_codes(scale_, is_float_, depth(v));
      passed |= (HWY_LIKELY(is_plain_ && is_whole) ? run_plain(rows, codes, own) : run_any(rows, codes, own, is_back, is_whole)) << v * kLanes32;
    }
    return passed;
  }

 private:
  HWY_INLINE uint32_t run_plain(uint8_t* rows, I32 codes, uint32_t covered) const {
    const size_t pitch = image_.pitch;
    const U32 stored = as_words(load_blocks([&](size_t row) SOFT9_LAMBDA { return rows + row * pitch; }));
    const Shift32 shift(bits_.shift);
    const uint32_t passed = covered & passing(test_.comparison, codes, as_ints(shift.right(stored)));
    if (!passed || !writes_depth_) return passed;
    const U32 replaced = (stored & words(~bits_.mask())) | shift.left(as_words(codes));
    for_each_block(as_bytes(hn::IfThenElse(mask_of(passed), as_ints(replaced), as_ints(stored))),
                   [&](size_t row, auto bytes) SOFT9_LAMBDA { hn::StoreU(bytes, dblock, rows + row * pitch); });
    return passed;
  }

  HWY_NOINLINE uint32_t run_any(uint8_t* rows, I32 codes, uint32_t covered, bool is_back, bool is_whole) const;

  const DepthStencilTest& test_;
  const Image image_;
  const Channel bits_;
  const DepthScale scale_;
  const bool is_float_, writes_depth_, is_plain_;
};

// The depths of a primitive at one of its samples.
class DepthPlane {
 public:
  HWY_INLINE explicit DepthPlane(const Interpolants& primitive)
      : plane_(repeated_block(&primitive.depth)), origin_x_(primitive.second.extra), origin_y_(primitive.third.extra) {}

  [[nodiscard]] HWY_INLINE F32 at(Point block, Point sample, size_t vector) const {
    const auto from_origin = [](int pixel, int sixteenths, float origin, I32 within) SOFT9_LAMBDA {
      return to_float(within) + all(static_cast<float>(pixel * 16 + sixteenths) * (1.0F / 16) - origin);
    };
    return plane_at(plane_, from_origin(block.x, sample.x, origin_x_, block_columns()), from_origin(block.y, sample.y, origin_y_, block_rows(vector)));
  }

 private:
  F32 plane_;
  float origin_x_, origin_y_;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
