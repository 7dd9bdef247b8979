// From a primitive to quads. One loop finds the blocks that it touches, and another tests their depths and
// queues their quads; neither branches on what it finds.
#include <bit>

#include "kernels/output/depth.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// An edge's value changes by less than this over an area, so that it fits 32 bits or has an obvious sign.
constexpr int64_t kLargestChange = 1 << 30;

// Exact: a sample is inside if a * x + b * y + (c >> 8) >= 0, with x and y in whole pixels.
HWY_INLINE int32_t edge_at(const Edge& e, Point pixel, int64_t moved) {
  const int64_t value = ((e.c + moved) >> kSubpixelBits) + int64_t{e.a} * pixel.x + int64_t{e.b} * pixel.y;
  return static_cast<int32_t>(std::clamp(value, -kLargestChange, kLargestChange));
}

HWY_INLINE I32 edge_in_block(const Edge& e) {
  return block_columns() * ints(e.a) + (hn::Neg(quad_row()) & ints(e.b));
}
HWY_INLINE Point first_block(const Rect& area) { return {area.left & -kBlockWidth, area.top & -2}; }

// With `reach`, it finds the pixels that have any part so near. Gives the end of the list.
HWY_INLINE CoveredBlock* find_blocks(const Coverage& coverage, int reach, CoveredBlock* out) {
  const Rect area = coverage.area;
  const Point first = first_block(area);
  I32 in_row[3] = {}, step_x[3] = {}, step_y[3] = {};
  unrolled<3>([&](auto i) SOFT9_LAMBDA {
    const Edge& e = coverage.edges[i];
    in_row[i] = edge_in_block(e) + ints(edge_at(e, first, (int64_t{std::abs(e.a)} + std::abs(e.b)) * reach));
    step_x[i] = ints(e.a * kBlockWidth);
    step_y[i] = ints(e.b * 2);
  });
  // Outside the area, one of these is negative.
  const I32 first_from_left = block_columns() + ints(first.x - area.left),
            last_column = ints(area.width() - 1);
  I32 from_top = quad_row() + ints(first.y - area.top);
  for (int y = first.y; y < area.bottom; y += 2) {
    const I32 rows = from_top | (ints(area.height() - 1) - from_top);
    I32 values[3] = {in_row[0], in_row[1], in_row[2]}, from_left = first_from_left;
    int x = first.x;
    do {
      const I32 signs = (values[0] | values[1] | values[2]) | (rows | from_left | (last_column - from_left));
      const uint32_t pixels = bits_of(signs < ints(0)) ^ kAllLanes;
      *out = {static_cast<int16_t>(x), static_cast<int16_t>(y), pixels};
      out += pixels != 0;
      unrolled<3>([&](auto i) SOFT9_LAMBDA { values[i] = values[i] + step_x[i]; });
      from_left = from_left + ints(kBlockWidth);
      x += kBlockWidth;
    } while (x < area.right);
    unrolled<3>([&](auto i) SOFT9_LAMBDA { in_row[i] = in_row[i] + step_y[i]; });
    from_top = from_top + ints(2);
  }
  return out;
}

// Each quad's four bits of `pixels`, in all four of its lanes.
HWY_INLINE U32 by_quad(uint32_t pixels) {
  return (words(pixels) >> hn::AndNot(words(3), hn::Iota(du32, 0))) & words(15);
}

// Those whose masks are not 0. Gives their end.
HWY_INLINE Quad* queue_quads(Point block, U32 masks, uint32_t primitive, Quad* out) {
  const auto member = [](size_t offset) SOFT9_LAMBDA {
    return (hn::Iota(du32, 0) & words(3)) == words(static_cast<uint32_t>(offset / 4));
  };
  U32 quads =
      hn::IfThenElse(member(offsetof(Quad, x)), as_words(block_columns() + ints(block.x)), words(primitive));
  quads = hn::IfThenElse(member(offsetof(Quad, y)), as_words(ints(block.y)), quads);
  quads = hn::IfThenElse(member(offsetof(Quad, mask)), masks, quads);
  const uint32_t kept = bits_of(masks == words(0)) ^ kAllLanes;
#if SOFT9_VECTOR_BYTES == 64
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(static_cast<__mmask16>(kept), quads.raw));
  return out + std::popcount(kept) / 4;
#else
  for_each_block(as_bytes(quads), [&](size_t q, auto bytes) SOFT9_LAMBDA {
    hn::StoreU(bytes, dblock, reinterpret_cast<uint8_t*>(out));
    out += kept >> 4 * q & 1;
  });
  return out;
#endif
}

// test(block, sample, pixels, position) gives the pixels whose sample passes.
template <class Test>
HWY_INLINE Quad* queue_samples(const Coverage& coverage, std::span<const CoveredBlock> blocks, Fragments& f,
                               Quad* out, const Test& test) {
  const PixelState& state = *f.state;
  const Point first = first_block(coverage.area);
  std::array<Point, 8> positions;
  std::array<std::array<int32_t, 3>, 8> at_first;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const int samples = state.samples;
  for (int s = 0; s < samples; ++s) {
    positions[s] = f.interpolants().by_sample ? sample_position(samples, s) : Point{};
    unrolled<3>([&](auto i) SOFT9_LAMBDA {
      const Edge& e = coverage.edges[i];
      at_first[s][i] = edge_at(
          e, first, (int64_t{e.a} * positions[s].x + int64_t{e.b} * positions[s].y) * (kSubpixels / 16));
    });
  }
  const std::array<Edge, 3> edges = coverage.edges;
  const I32 in_block[3] = {edge_in_block(edges[0]), edge_in_block(edges[1]), edge_in_block(edges[2])};
  const uint32_t primitive = f.next_primitive, sample_mask = state.sample_mask;
  for (const CoveredBlock block : blocks) {
    const int x = block.x, y = block.y;
    I32 moved[3] = {};
    unrolled<3>([&](auto i) SOFT9_LAMBDA {
      moved[i] = in_block[i] + ints(edges[i].a * (x - first.x) + edges[i].b * (y - first.y));
    });
    U32 masks = words(0);
    uint32_t shared = kAllLanes;
    if (HWY_UNLIKELY(state.shares_depth)) {
      const auto centre = [&](size_t i) SOFT9_LAMBDA { return moved[i] + ints(at_first[0][i]); };
      shared = test(Point{x, y}, 0, block.pixels & ~bits_of((centre(0) | centre(1) | centre(2)) < ints(0)),
                    Point{});
    }
    for (int s = samples; s-- > 0;) {
      const auto value = [&](size_t i) SOFT9_LAMBDA { return moved[i] + ints(at_first[s][i]); };
      const uint32_t inside =
          sample_mask >> s & 1 ? block.pixels & ~bits_of((value(0) | value(1) | value(2)) < ints(0)) : 0;
      masks = hn::ShiftLeft<4>(masks) |
              by_quad(state.shares_depth ? inside & shared : test(Point{x, y}, s, inside, positions[s]));
    }
    out = queue_quads({x, y}, masks, primitive, out);
  }
  return out;
}

enum class EarlyTest { None, Reads, Writes, Any };

// Calls body(test), where test(block, sample, pixels, position) gives the pixels that pass the early test.
template <EarlyTest kTest, class Body>
HWY_NOINLINE void with_test_as(Fragments& f, const Body& body) {
  const DepthTester tester(f.state->test, f.attachments.depth, f.state->timing == DepthTiming::Early);
  const DepthPlane depths(f.interpolants());
  body([&](Point block, int sample, uint32_t pixels, Point position) SOFT9_LAMBDA {
    if constexpr (kTest == EarlyTest::None) return pixels;
    if constexpr (kTest == EarlyTest::Any)
      return tester.run_any(block, sample, pixels, depths.at(block, position), f.interpolants().is_back());
    return tester.run_plain<kTest == EarlyTest::Writes>(block, sample, pixels, depths.at(block, position));
  });
}

template <class Body>
HWY_INLINE void with_test(Fragments& f, const Rect& area, const Body& body) {
  const PixelState& state = *f.state;
  if (state.timing == DepthTiming::Never || state.timing == DepthTiming::Late)
    return with_test_as<EarlyTest::None>(f, body);
  if (!DepthTester::is_plain(state.test, f.attachments.depth, area))
    return with_test_as<EarlyTest::Any>(f, body);
  if (state.timing == DepthTiming::Early && state.test.writes_depth)
    return with_test_as<EarlyTest::Writes>(f, body);
  with_test_as<EarlyTest::Reads>(f, body);
}

template <class Visit>
HWY_NOINLINE void for_each_part(const Coverage& coverage, const Visit& visit) {
  constexpr int kSide = 16;
  const Rect& area = coverage.area;
  for (int top = area.top & -kSide; top < area.bottom; top += kSide)
    for (int left = area.left & -kSide; left < area.right; left += kSide)
      visit(Coverage{intersection(area, Rect::of({kSide, kSide}, {left, top})), coverage.edges});
}

// Calls visit(coverage) for the whole, or in square parts. Edges that are thousands of pixels long need
// those, and the pixels of a square are more likely to branch alike than those of a row.
template <class Visit>
HWY_INLINE void in_safe_parts(const Coverage& coverage, const PixelState& state, const Visit& visit) {
  int32_t steepest = 0;
  for (const Edge& e : coverage.edges) steepest |= std::abs(e.a) | std::abs(e.b);
  if (HWY_LIKELY(steepest < kLargestChange / (2 * kTile.width) && !state.needs.branches))
    return visit(coverage);
  for_each_part(coverage, visit);
}

HWY_INLINE std::span<CoveredBlock> covered_blocks(const Coverage& coverage, Fragments& f) {
  CoveredBlock* end = f.blocks.data();
  in_safe_parts(coverage, *f.state,
                [&](const Coverage& part) SOFT9_LAMBDA { end = find_blocks(part, 0, end); });
  return {f.blocks.data(), end};
}

}  // namespace

std::span<const CoveredBlock> visible_blocks(const Coverage& coverage, Fragments& fragments) {
  const std::span<CoveredBlock> blocks = covered_blocks(coverage, fragments);
  if (fragments.state->timing == DepthTiming::Never) return blocks;
  CoveredBlock* end = blocks.data();
  with_test(fragments, coverage.area, [&](const auto& test) SOFT9_LAMBDA {
    CoveredBlock* out = blocks.data();
    for (const auto [x, y, pixels] : blocks) {
      const uint32_t passed = test({x, y}, 0, pixels, {});
      *out = {x, y, passed};
      out += passed != 0;
    }
    end = out;
  });
  return {blocks.data(), end};
}

void cover(const Coverage& coverage, Fragments& f) {
  Quad* const first = &f.queue[f.queued];
  Quad* end = first;
  if (f.state->samples > 1) {
    in_safe_parts(coverage, *f.state, [&](const Coverage& part) SOFT9_LAMBDA {
      const std::span<const CoveredBlock> blocks(f.blocks.data(),
                                                 find_blocks(part, kSubpixels / 2, f.blocks.data()));
      with_test(f, part.area,
                [&](const auto& test) SOFT9_LAMBDA { end = queue_samples(part, blocks, f, end, test); });
    });
  } else {
    const std::span<const CoveredBlock> blocks = covered_blocks(coverage, f);
    with_test(f, coverage.area, [&](const auto& test) SOFT9_LAMBDA {
      Quad* out = first;
      const uint32_t primitive = f.next_primitive;
      for (const auto [x, y, pixels] : std::span(blocks))
        out = queue_quads({x, y}, by_quad(test({x, y}, 0, pixels, {})), primitive, out);
      end = out;
    });
  }
  f.queued += end - first;
  f.next_primitive = (f.next_primitive + (end != first)) % Fragments::kPrimitives;
  if (f.queued >= Fragments::kEnoughQuads) shade_full_batches(f);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
