// A block is as many quads of pixels, side by side, as fill a vector.
#pragma once

#include "format/image.h"
#include "kernels/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

inline constexpr int kBlockWidth = kLanes32 / 2;

// The column in its block of each lane.
HWY_INLINE I32 block_columns() {
  return hn::ShiftLeft<1>(hn::ShiftRight<2>(hn::Iota(di32, 0))) + quad_column();
}

// Between a block's two rows, one after the other, and its quads.
HWY_INLINE U32 rows_to_quads(U32 rows) {
  return kBlocks == 1 ? rows
                      : hn::TableLookupLanes(
                            rows, hn::IndicesFromVec(du32, block_columns() + quad_row() * ints(kBlockWidth)));
}
HWY_INLINE U32 quads_to_rows(U32 quads) {
  if constexpr (kBlocks == 1) return quads;
  const I32 column = hn::Iota(di32, 0) & ints(kBlockWidth - 1);
  const I32 lanes = hn::ShiftLeft<2>(hn::ShiftRight<1>(column)) + quad_column() +
                    hn::IfThenZeroElse(hn::FirstN(di32, kBlockWidth), ints(2));
  return hn::TableLookupLanes(quads, hn::IndicesFromVec(du32, lanes));
}

template <class D>
HWY_INLINE hn::Vec<D> load_rows(D d, const uint8_t* top, const uint8_t* bottom) {
  const hn::Repartition<uint8_t, D> both;
  const hn::Half<decltype(both)> row;
  return hn::BitCast(d, hn::Combine(both, hn::LoadU(row, bottom), hn::LoadU(row, top)));
}
template <class V>
HWY_INLINE void store_rows(V rows, uint8_t* top, uint8_t* bottom) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> both;
  const hn::Half<decltype(both)> row;
  hn::StoreU(hn::LowerHalf(row, hn::BitCast(both, rows)), row, top);
  hn::StoreU(hn::UpperHalf(row, hn::BitCast(both, rows)), row, bottom);
}

// Of pixels of four bytes, and of two.
HWY_INLINE U32 load_block(const uint8_t* top, const uint8_t* bottom) {
  return rows_to_quads(load_rows(du32, top, bottom));
}
HWY_INLINE void store_block(U32 block, uint8_t* top, uint8_t* bottom) {
  store_rows(quads_to_rows(block), top, bottom);
}
inline constexpr hn::Rebind<uint16_t, decltype(du32)> dshorts;
HWY_INLINE U32 load_short_block(const uint8_t* top, const uint8_t* bottom) {
  return rows_to_quads(hn::PromoteTo(du32, load_rows(dshorts, top, bottom)));
}
HWY_INLINE void store_short_block(U32 block, uint8_t* top, uint8_t* bottom) {
  store_rows(hn::DemoteTo(dshorts, as_ints(quads_to_rows(block))), top, bottom);
}

struct BlockAt {
  HWY_INLINE BlockAt(const Image& image, Point block, int sample, size_t pixel_bytes)
      : top(image.data + sample * image.sample_stride + block.y * image.pitch + block.x * pixel_bytes),
        is_whole(block.x + kBlockWidth <= image.size.width && block.y + 2 <= image.size.height) {}

  uint8_t* top;
  bool is_whole;  // else it hangs over the image's edge
};

// Of pixels of up to four bytes. Of a block that is not whole, only those that are covered are touched.
U32 load_any_block(const Image& image, BlockAt place, uint32_t covered);
void store_any_block(U32 block, const Image& image, BlockAt place, uint32_t covered);

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
