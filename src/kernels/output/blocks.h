// A block is as many quads of pixels, side by side, as fill a vector.
#pragma once

#include "kernels/output/fragments.h"
#include "kernels/vector_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

inline constexpr int kBlockWidth = kLanes32 / 2;

// The column in its block of each lane.
HWY_INLINE I32 block_columns() {
  return hn::ShiftLeft<1>(hn::ShiftRight<2>(hn::Iota(di32, 0))) + quad_column();
}

// Of a block's lanes in the tile, and of its top row.
HWY_INLINE F32 columns_at(QuadPlace block) {
  alignas(kVector) static constexpr auto kColumns = [] {
    std::array<float, size_t{4} * kQuadsAcross> columns{};
    for (int lane = 0; lane < 4 * kQuadsAcross; ++lane)
      columns[lane] = static_cast<float>(lane >> 2 << 1 | (lane & 1));
    return columns;
  }();
  return hn::LoadU(df32, &kColumns[size_t{4} * (block % kQuadsAcross)]);
}
HWY_INLINE F32 row_at(QuadPlace block) {
  static constexpr std::array<float, kTile.height / 2> kRows{0,  2,  4,  6,  8,  10, 12, 14,
                                                             16, 18, 20, 22, 24, 26, 28, 30};
  return all(kRows[block / kQuadsAcross]);
}

// Each quad's first or second word, in all four of its lanes.
template <int kWord>
HWY_INLINE U32 word_of_quads(const Quad* quads) {
  const I32 lanes = hn::ShiftLeft<1>(hn::ShiftRight<2>(hn::Iota(di32, 0))) + ints(kWord);
  return hn::TableLookupLanes(load(du32, reinterpret_cast<const uint8_t*>(quads)),
                              hn::IndicesFromVec(du32, lanes));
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

// Of pixels of four bytes.
HWY_INLINE U32 load_block(const uint8_t* top, const uint8_t* bottom) {
  return rows_to_quads(load_rows(du32, top, bottom));
}
HWY_INLINE void store_block(U32 block, uint8_t* top, uint8_t* bottom) {
  store_rows(quads_to_rows(block), top, bottom);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
