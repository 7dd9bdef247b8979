// The depth and stencil tests for the strips of a rectangle, which has one depth all over.
#pragma once

#include "kernels/output/depth.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// A strip's masks are looked at as vectors, with two rows in each lane.
inline constexpr size_t kRowPairs = kStripVectors / 2;
HWY_INLINE U32 row_pairs(const StripMask& mask, size_t at) {
  return load(du32, reinterpret_cast<const uint8_t*>(&mask[2 * at]));
}
HWY_INLINE void put_row_pairs(U32 pairs, StripMask& mask, size_t at) {
  store(pairs, reinterpret_cast<uint8_t*>(&mask[2 * at]));
}

// Two rows of a strip are two blocks of the tile's depths, side by side.
class StripDepths {
 public:
  // Strips reach from `top`, which is even, to `bottom`.
  StripDepths(Fragments& f, int top, int bottom) : f_(f), top_(top), pairs_((bottom - top + 1) / 2) {}

  HWY_INLINE void prepare(const Rect& area) {
    prepare_depths(area, f_);
    has_one_range_ = is_plain_test(f_) && f_.state->test.comparison != shader::Comparison::NotEqual;
    if (!has_one_range_) return;
    const F32 depth = DepthPlane(f_, f_.interpolants()).at(0);
    code_ = hn::GetLane(depth_codes(depth, words(f_.depths.scale.largest), /*is_float=*/false));
  }

  // In a 2D scene most strips pass whole, which their nearest and furthest depths are enough to show. If they
  // do show it, this writes the depth where `covered` is, or only where a mask of that has bits, and says so.
  [[nodiscard]] HWY_NOINLINE bool pass_whole(int left, size_t sample, const Rect& covered,
                                             const StripMask* mask) const {
    if (!has_one_range_ || covered.empty()) return false;
    uint32_t* const first = blocks_at(left, covered.top & -2, sample);
    const uint32_t* const last = blocks_at(left, (covered.bottom - 1) & -2, sample);
    const Comparer comparer(f_.state->test.comparison);
    const Shift32 shift(f_.depths.shift);
    U32 inside[2], least[2], most[2];
    unrolled<2>([&](auto block) SOFT9_LAMBDA {
      const I32 x = block_columns() + ints(left + int{block} * kBlockWidth);
      inside[block] =
          as_words(hn::VecFromMask(di32, hn::AndNot(x < ints(covered.left), x < ints(covered.right))));
      least[block] = most[block] = hn::LoadU(du32, first + block * kLanes32);
    });
    for (const uint32_t* pair = last; pair != first; pair -= kPairPitch) {
      unrolled<2>([&](auto block) SOFT9_LAMBDA {
        const U32 stored = hn::LoadU(du32, pair + block * kLanes32);
        least[block] = hn::Min(least[block], stored);
        most[block] = hn::Max(most[block], stored);
      });
    }
    const auto failing = [&](size_t block) SOFT9_LAMBDA {
      const auto against = [&](U32 stored) SOFT9_LAMBDA {
        return comparer.failing(ints(code_), as_ints(shift.right(stored)));
      };
      return select(hn::Or(against(least[block]), against(most[block])), inside[block], words(0));
    };
    if (!hn::AllTrue(du32, (failing(0) | failing(1)) == words(0))) return false;
    if (!f_.state->test.writes_depth) return true;

    const U32 depth = shift.left(words(code_)), depth_bits = shift.left(words(~0U));
    const U32 upper_row = as_words(quad_row() - ints(1));
    const auto write_block = [&](uint32_t* block, U32 changed) SOFT9_LAMBDA {
      hn::StoreU(hn::AndNot(changed, hn::LoadU(du32, block)) | (changed & depth), du32, block);
    };
    const auto write = [&](uint32_t* pair, U32 bits) SOFT9_LAMBDA {
      unrolled<2>([&](auto block)
                      SOFT9_LAMBDA { write_block(pair + block * kLanes32, bits & inside[block]); });
    };
    uint32_t* pair = first;
    if (mask) {
      const U32 own_bit = words(1) << as_words(block_columns() + hn::ShiftLeft<4>(quad_row()));
      for (size_t row = (covered.top & -2) - top_; pair <= last; row += 2, pair += kPairPitch) {
        const U32 rows = words((*mask)[row] | uint32_t{(*mask)[row + 1]} << 16);
        unrolled<2>([&](auto block) SOFT9_LAMBDA {
          write_block(
              pair + block * kLanes32,
              hn::IfThenElseZero(hn::TestBit(rows, hn::ShiftLeft<block * kBlockWidth>(own_bit)), depth_bits));
        });
      }
      return true;
    }
    if (covered.top % 2) write(std::exchange(pair, pair + kPairPitch), hn::AndNot(upper_row, depth_bits));
    for (int y = (covered.top + 1) & -2; y + 1 < covered.bottom; y += 2, pair += kPairPitch)
      write(pair, depth_bits);
    if (covered.bottom % 2) write(pair, upper_row & depth_bits);
    return true;
  }

  // Takes the pixels that fail out of the mask. The blocks' bits are those of the rows, shuffled in twos.
  HWY_NOINLINE void test(int left, size_t sample, StripMask& mask) const {
    alignas(kVector) uint32_t blocks[kRowPairs];
    for (size_t at = 0; at < kRowPairs; at += kLanes32)
      put(swapped_bits<2>(swapped_bits<4>(swapped_bits<8>(row_pairs(mask, at), 0xFF00), 0xF000F0),
                          0x0C0C0C0C),
          blocks, at);
    with_tester(f_, [&](const auto& tester, const DepthPlane& plane) SOFT9_LAMBDA {
      const F32 depth = plane.at(0);
      uint32_t* stored = blocks_at(left, top_, sample);
      for (int pair = 0, count = pairs_; pair < count; ++pair, stored += kPairPitch)
        blocks[pair] = tester(stored, blocks[pair] & kAllLanes, depth) |
                       tester(stored + kLanes32, blocks[pair] >> kLanes32, depth) << kLanes32;
    });
    for (size_t at = 0; at < kRowPairs; at += kLanes32)
      put_row_pairs(
          swapped_bits<8>(swapped_bits<4>(swapped_bits<2>(get(blocks, at), 0x0C0C0C0C), 0xF000F0), 0xFF00),
          mask, at);
  }

 private:
  static constexpr ptrdiff_t kPairPitch = ptrdiff_t{2} * kTile.width;

  // Exchanges the bits of `which` with those kDistance above them.
  template <int kDistance>
  static HWY_INLINE U32 swapped_bits(U32 bits, uint32_t which) {
    const U32 differing = (bits ^ hn::ShiftRight<kDistance>(bits)) & words(which);
    return bits ^ differing ^ hn::ShiftLeft<kDistance>(differing);
  }

  [[nodiscard]] uint32_t* blocks_at(int left, int top, size_t sample) const {
    return &f_.depths.samples[sample][(top - f_.corner.y) * kTile.width + 2 * (left - f_.corner.x)];
  }

  Fragments& f_;
  int top_, pairs_;
  bool has_one_range_ = false;  // of stored depths that pass
  int32_t code_ = 0;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
