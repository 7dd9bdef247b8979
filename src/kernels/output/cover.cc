// Finds the blocks that a primitive touches, and its pixels in each. An edge is a function a x + b y + c,
// which is not negative inside. A primitive up to 8 pixels wide has its three edges evaluated all over its
// box. For a wider one that would be wasteful, so each edge is solved for x in a vector of rows at once,
// which gives every row a span. Blocks are two rows high, so each pair of spans then becomes a run of blocks.
//
// With blocks 4 wide, spans of [5, 11) and [6, 13) make three blocks, at x = 4, 8 and 12. Counted from the
// second, the spans are [0, 3) and [0, 5), so it has three pixels of its upper row and all four of its lower.
#include "kernels/output/edges.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

constexpr int kNarrow = 8;

class BlockFinder {
 public:
  HWY_INLINE BlockFinder(const Coverage& coverage, const Fragments& f)
      : edges_(coverage.edges),
        first_(first_block(coverage.area)),
        area_(coverage.area.moved(-first_.x, -first_.y)),
        place_((first_.y - f.corner.y) / 2 * kQuadsAcross + (first_.x - f.corner.x) / 2),
        has_samples_(f.state->samples > 1) {}

  HWY_INLINE CoveredBlock* run(CoveredBlock* out) const {
    return area_.right <= kNarrow ? search_box(out) : follow_spans(out);
  }

 private:
  // With samples, any part of a pixel counts.
  [[nodiscard]] HWY_INLINE int32_t at_first(const Edge& e) const {
    return edge_at(e, first_, has_samples_ ? (int64_t{std::abs(e.a)} + std::abs(e.b)) * (kSubpixels / 2) : 0);
  }

  HWY_INLINE CoveredBlock* search_box(CoveredBlock* out) const {
    I32 values[3] = {};
    unrolled<3>([&](auto i)
                    SOFT9_LAMBDA { values[i] = edge_in_block(edges_[i]) + ints(at_first(edges_[i])); });
    const std::array<Edge, 3> edges = edges_;
    // Outside the area, one of these is negative.
    const auto within = [](I32 at, int begin, int end)
                            SOFT9_LAMBDA { return (at - ints(begin)) | (ints(end - 1) - at); };
    I32 row = quad_row();
    for (int y = 0, place = place_; y < area_.bottom; y += 2, place += kQuadsAcross, row = row + ints(2)) {
      unrolled<kNarrow / kBlockWidth>([&](auto block) SOFT9_LAMBDA {
        constexpr int kLeft = block * kBlockWidth;
        const auto value = [&](size_t i) SOFT9_LAMBDA { return values[i] + ints(kLeft * edges[i].a); };
        const I32 signs = value(0) | value(1) | value(2) | within(row, area_.top, area_.bottom) |
                          within(block_columns() + ints(kLeft), area_.left, area_.right);
        const uint32_t pixels = bits_of(signs < ints(0)) ^ kAllLanes;
        *out = std::bit_cast<CoveredBlock>((place + kLeft / 2) | pixels << 16);
        out += pixels != 0;
      });
      unrolled<3>([&](auto i) SOFT9_LAMBDA { values[i] = values[i] + ints(2 * edges[i].b); });
    }
    return out;
  }

  // The column at which an edge's value changes its sign is guessed in floats, and put right in integers.
  HWY_INLINE void cut_rows(const Edge& e, int32_t* bounds) const {
    constexpr float kFar = 1000;
    const F32 scale = all(e.a == 0 ? 2 * kFar : -1 / static_cast<float>(e.a)),
              rounding = all(e.a == 0 ? kFar : 0.5F);
    const F32 width = to_float(ints(area_.right));
    const I32 slope = ints(e.a), is_right = ints(-(e.a <= 0));
    I32 values = hn::Iota(di32, 0) * ints(e.b) + ints(at_first(e));
    for (int row = 0; row < area_.bottom; row += kLanes32, values = values + ints(e.b * int{kLanes32})) {
      const I32 near = truncate(clamp_to(to_float(values) * scale + rounding, width));
      const I32 exact = near - (hn::ShiftRight<31>(values + near * slope) ^ is_right);
      put(hn::Max(get(bounds, row), exact ^ is_right), bounds, row);  // an end is kept inverted
    }
  }

  // The pixels of a vector of blocks, in the high half of each. A lane has where both rows begin and end, as
  // bytes that count from its block.
  static HWY_INLINE U32 pixels_between(U8 bounds) {
    alignas(16) static constexpr uint8_t kTopPixelsBefore[16] = {0, 0x01, 0x03, 0x13, 0x33};
    const U8 table = hn::LoadDup128(du8, kTopPixelsBefore);
    constexpr int kPart = std::min(kBlockWidth, 4);
    U32 pixels = words(0);
    unrolled<kBlockWidth / kPart>([&](auto part) SOFT9_LAMBDA {
      const U8 own =
          hn::Min(part ? hn::SaturatedSub(bounds, hn::Set(du8, kPart)) : bounds, hn::Set(du8, kPart));
      const U8 before = hn::TableLookupBytes(table, own);
      const I16 rows = multiply_pairs(before, hn::BitCast(di16, words(0x04FC01FF)));  // -1, 1, -4 and 4
      pixels = pixels | hn::ShiftLeft<16 + 8 * part>(as_words(multiply_halves(as_ints(rows), ints(0x10001))));
    });
    return pixels;
  }

  HWY_INLINE CoveredBlock* follow_spans(CoveredBlock* out) const {
    alignas(kVector) int32_t bounds[2][kTile.height];
    for (int row = 0; row < kTile.height; row += kLanes32) {
      put(ints(area_.left), bounds[0], row);
      put(ints(~area_.right), bounds[1], row);
    }
    for (const Edge& e : edges_)
      if (e.a != 0 || e.b != 0) cut_rows(e, bounds[e.a <= 0]);

    // For each two rows: their bounds as four bytes; and then their first block, and how many they have.
    alignas(kVector) uint32_t pairs[kTile.height];
    for (int row = 0; row < area_.bottom; row += kLanes32) {
      const I32 rows = hn::Iota(di32, row), begin = get(bounds[0], row), end = hn::Not(get(bounds[1], row));
      const auto has_pixels =
          hn::And(begin < end, hn::And(rows > ints(area_.top - 1), rows < ints(area_.bottom)));
      const I32 own_first = hn::IfThenElse(has_pixels, begin, ints(kTile.width)),
                own_end = hn::IfThenElseZero(has_pixels, end);
      const I32 first = hn::Min(own_first, hn::Shuffle2301(own_first)) & ints(-kBlockWidth);
      const I32 width = hn::Max(hn::Max(own_end, hn::Shuffle2301(own_end)) - first, ints(0));
      const I32 span = hn::IfThenElseZero(has_pixels, (begin - first) | hn::ShiftLeft<8>(end - first));
      const I32 place = ints(place_) + hn::ShiftRight<1>(first + (rows & ints(-2)) * ints(kQuadsAcross));
      const I32 count =
          hn::ShiftRight<std::countr_zero(unsigned{kBlockWidth})>(width + ints(kBlockWidth - 1));
      put(as_words(
              hn::OddEven(place | hn::ShiftLeft<16>(count), span | hn::ShiftLeft<16>(hn::Shuffle2301(span)))),
          pairs, row);
    }

    const U8 lefts = as_bytes(hn::Iota(du32, 0) * words(0x01010101 * kBlockWidth));
    const U32 places = hn::Iota(du32, 0) * words(kBlocks);
    for (int row = 0; row < area_.bottom; row += 2) {
      U8 own = hn::SaturatedSub(as_bytes(words(pairs[row])), lefts);
      U32 place = (words(pairs[row + 1]) & words(0xFFFF)) + places;
      const size_t count = pairs[row + 1] >> 16;
      size_t done = 0;
      do {
        store(pixels_between(own) | place, reinterpret_cast<uint8_t*>(out + done));
        own = hn::SaturatedSub(own, hn::Set(du8, kLanes32 * kBlockWidth));
        place = place + words(kLanes32 * kBlocks);
      } while ((done += kLanes32) < count);
      out += count;
    }
    return out;
  }

  const std::array<Edge, 3>& edges_;
  Point first_;
  Rect area_;  // from there
  int place_;
  bool has_samples_;
};

}  // namespace

void find_blocks(const Coverage& coverage, Fragments& f) {
  f.block_count = BlockFinder(coverage, f).run(f.blocks.data()) - f.blocks.data();
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
