#include "kernels/output/blocks.h"

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Calls move(stored, offset) for each pair of pixels of a block, or if it is not whole for each that is
// covered.
template <size_t kBytes, class Move>
HWY_INLINE void for_each_part(uint8_t* top, size_t pitch, uint32_t covered, bool is_whole, const Move& move) {
  const auto part = [&](size_t lane, size_t bytes) SOFT9_LAMBDA {
    move(top + lane / 2 % 2 * pitch + (lane / 4 * 2 + lane % 2) * kBytes, lane * kBytes, bytes);
  };
  if (is_whole) return unrolled<kLanes32 / 2>([&](auto pair) SOFT9_LAMBDA { part(2 * pair, 2 * kBytes); });
  for (; covered; covered &= covered - 1) part(std::countr_zero(covered), kBytes);
}

}  // namespace

U32 load_any_block(const Image& image, BlockAt place, uint32_t covered) {
  uint8_t* const top = place.top;
  const bool is_whole = place.is_whole;
  if (is_whole && image.format->bytes == 4) return load_block(top, top + image.pitch);
  if (is_whole && image.format->bytes == 2) return load_short_block(top, top + image.pitch);
  uint8_t packed[kVector] = {};
  U32 stored = words(0);
  with_constant<4, 2, 1>(image.format->bytes, [&](auto bytes) SOFT9_LAMBDA {
    for_each_part<bytes>(top, image.pitch, covered, is_whole,
                         [&](uint8_t* pixels, size_t at, size_t count)
                             SOFT9_LAMBDA { std::memcpy(packed + at, pixels, count); });
    stored = load_words<bytes>(packed).word[0];
  });
  return stored;
}

void store_any_block(U32 block, const Image& image, BlockAt place, uint32_t covered) {
  uint8_t* const top = place.top;
  const bool is_whole = place.is_whole;
  if (is_whole && image.format->bytes == 4) return store_block(block, top, top + image.pitch);
  if (is_whole && image.format->bytes == 2) return store_short_block(block, top, top + image.pitch);
  uint8_t packed[kVector];
  with_constant<4, 2, 1>(image.format->bytes, [&](auto bytes) SOFT9_LAMBDA {
    store_words<bytes>({block}, packed);
    for_each_part<bytes>(top, image.pitch, covered, is_whole,
                         [&](uint8_t* pixels, size_t at, size_t count)
                             SOFT9_LAMBDA { std::memcpy(pixels, packed + at, count); });
  });
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
