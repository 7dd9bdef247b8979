// From a primitive to quads. One loop finds the blocks that it touches, and another tests their depths and
// queues their quads; neither branches on what it finds.
#include "kernels/output/depth.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Blocks are looked at in steps of this many columns, so that a small triangle's row is one step.
constexpr int kStepWidth = 8, kStepBlocks = kStepWidth / kBlockWidth;
constexpr int kTileRows = kTile.height / 2;

// Exact: a sample is inside if a * x + b * y + (c >> 8) >= 0, with x and y in whole pixels.
HWY_INLINE int32_t edge_at(const Edge& e, Point pixel, int64_t moved) {
  return static_cast<int32_t>(((e.c + moved) >> kSubpixelBits) + int64_t{e.a} * pixel.x +
                              int64_t{e.b} * pixel.y);
}

HWY_INLINE I32 edge_in_block(const Edge& e) {
  return block_columns() * ints(e.a) + (hn::Neg(quad_row()) & ints(e.b));
}
HWY_INLINE Point first_block(const Rect& area) { return {area.left & -kBlockWidth, area.top & -2}; }

// For each row of blocks, columns beyond which nothing is inside. They count from the first block.
struct Spans {
  alignas(kVector) std::array<int32_t, kTileRows> begins, ends;
};

HWY_INLINE void find_spans(const Coverage& coverage, const std::array<int32_t, 3>& at_first, int width,
                           Spans& spans) {
  for (int row = 0; row < kTileRows; row += kLanes32) {
    F32 begin = all(0), end = all(static_cast<float>(width));
    unrolled<3>([&](auto i) SOFT9_LAMBDA {
      const Edge& e = coverage.edges[i];
      const I32 most = hn::Iota(di32, row) * ints(2 * e.b) + ints(at_first[i]) + ints(std::max(e.b, 0));
      const F32 slope = all(static_cast<float>(e.a)), crossing = hn::Neg(to_float(most)) / slope;
      begin = hn::IfThenElse(slope > all(0), hn::Max(begin, crossing - all(0.01F)), begin);
      end = hn::IfThenElse(slope < all(0), hn::Min(end, crossing + all(1.01F)), end);
    });
    put(truncate(hn::Min(begin, all(kTile.width))) & ints(-kBlockWidth), spans.begins.data(), row);
    put(truncate(hn::Max(end, all(0))), spans.ends.data(), row);
  }
}

// With `reach`, it finds the pixels that have any part so near.
template <bool kBySpans>
HWY_INLINE void find_blocks_as(const Coverage& coverage, int reach, Fragments& f) {
  const Rect area = coverage.area;
  const Point first = first_block(area);
  const int width = area.right - first.x;
  std::array<int32_t, 3> at_first{};
  I32 in_row[3] = {}, step_x[3] = {};
  unrolled<3>([&](auto i) SOFT9_LAMBDA {
    const Edge& e = coverage.edges[i];
    at_first[i] = edge_at(e, first, reach ? (int64_t{std::abs(e.a)} + std::abs(e.b)) * reach : 0);
    in_row[i] = edge_in_block(e) + ints(at_first[i]);
    step_x[i] = ints(e.a * kBlockWidth);
  });
  Spans spans;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  if constexpr (kBySpans) find_spans(coverage, at_first, width, spans);

  // Outside the area, one of these is negative.
  const I32 first_from_left = block_columns() + ints(first.x - area.left),
            last_column = ints(area.width() - 1);
  I32 from_top = quad_row() + ints(first.y - area.top);
  CoveredBlock* out = f.blocks.data();
  int row_place = (first.y - f.corner.y) / 2 * kQuadsAcross + (first.x - f.corner.x) / 2;
  for (int row = 0, rows = (area.bottom - first.y + 1) / 2; row < rows; ++row, row_place += kQuadsAcross) {
    const I32 outside_rows = from_top | (ints(area.height() - 1) - from_top);
    const int begin = kBySpans ? spans.begins[row] : 0, end = kBySpans ? spans.ends[row] : width;
    I32 values[3] = {}, from_left = first_from_left + ints(begin);
    unrolled<3>([&](auto i) SOFT9_LAMBDA {
      values[i] = kBySpans ? in_row[i] + ints(coverage.edges[i].a * begin) : in_row[i];
      in_row[i] = in_row[i] + ints(2 * coverage.edges[i].b);
    });
    from_top = from_top + ints(2);
    for (int x = begin; x < end; x += kStepWidth) {
      unrolled<kStepBlocks>([&](auto block) SOFT9_LAMBDA {
        const I32 signs =
            (values[0] | values[1] | values[2]) | (outside_rows | from_left | (last_column - from_left));
        const uint32_t pixels = bits_of(signs < ints(0)) ^ kAllLanes;
        const uint32_t both = (row_place + (x >> 1) + block * kBlocks) | pixels << 16;
        *out = std::bit_cast<CoveredBlock>(both);
        out += pixels != 0;
        unrolled<3>([&](auto i) SOFT9_LAMBDA { values[i] = values[i] + step_x[i]; });
        from_left = from_left + ints(kBlockWidth);
      });
    }
  }
  f.block_count = out - f.blocks.data();
}

// Calls body(test), where test(block, sample, pixels, position...) gives the pixels that pass.
template <class Tester, class Body, class... Arguments>
HWY_NOINLINE void with_tester(Fragments& f, const Body& body, Arguments... arguments) {
  const Tester tester(f, arguments...);
  const DepthPlane depths(f, f.interpolants());
  auto* const samples = f.depths.samples.data();
  body([&](QuadPlace block, int sample, uint32_t pixels, auto... position) SOFT9_LAMBDA {
    return tester(&samples[sample][size_t{4} * block], pixels, depths.at(block, position...));
  });
}

template <class Body>
HWY_INLINE void with_early_test(Fragments& f, const Rect& area, const Body& body) {
  const PixelState& state = *f.state;
  if (state.timing != DepthTiming::Never) prepare_depths(area, f);
  if (state.timing == DepthTiming::Never || state.timing == DepthTiming::Late)
    return body([](QuadPlace, int, uint32_t pixels, auto...) SOFT9_LAMBDA { return pixels; });
  const bool writes = state.timing == DepthTiming::Early;
  if (!is_plain_test(f)) return with_tester<FullTester>(f, body, f.interpolants().is_back(), writes);
  if (writes && state.test.writes_depth) return with_tester<PlainTester<true>>(f, body);
  with_tester<PlainTester<false>>(f, body);
}

// Those whose masks, which mask(quad) gives, are not 0.
template <class Mask>
HWY_INLINE Quad* queue_block(QuadPlace place, uint16_t primitive, Quad* out, const Mask& mask) {
  const uint32_t both = place | primitive << 16;
  unrolled<kBlocks>([&](auto quad) SOFT9_LAMBDA {
    const uint32_t own = both + quad, samples = mask(quad);
    std::memcpy(out, &own, sizeof own);
    out->mask = samples;
    out += samples != 0;
  });
  return out;
}

template <class Test>
HWY_INLINE void queue_samples(const Coverage& coverage, Fragments& f, const Test& test) {
  const PixelState& state = *f.state;
  const Point first = first_block(coverage.area);
  std::array<Point, kMostSamples> positions;
  std::array<std::array<int32_t, 3>, kMostSamples>
      at_first;  // NOLINT(cppcoreguidelines-pro-type-member-init)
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
  const uint32_t sample_mask = state.sample_mask;
  Quad* out = &f.queue[f.queued];
  for (const CoveredBlock block : std::span(f.blocks).first(f.block_count)) {
    const Point at = f.position_of(block.place);
    I32 moved[3] = {};
    unrolled<3>([&](auto i) SOFT9_LAMBDA {
      moved[i] = in_block[i] + ints(edges[i].a * (at.x - first.x) + edges[i].b * (at.y - first.y));
    });
    const auto inside = [&](int s) SOFT9_LAMBDA {
      const auto value = [&](size_t i) SOFT9_LAMBDA { return moved[i] + ints(at_first[s][i]); };
      return block.pixels & ~bits_of((value(0) | value(1) | value(2)) < ints(0));
    };
    const uint32_t shared = HWY_UNLIKELY(state.shares_depth) ? test(block.place, 0, inside(0), Point{}) : 0;
    std::array<uint32_t, kBlocks> masks{};
    for (int s = samples; s-- > 0;) {
      const uint32_t own = sample_mask >> s & 1 ? inside(s) : 0;
      const uint32_t passed = state.shares_depth ? own & shared : test(block.place, s, own, positions[s]);
      unrolled<kBlocks>([&](auto quad)
                            SOFT9_LAMBDA { masks[quad] = masks[quad] << 4 | (passed >> 4 * quad & 15); });
    }
    out = queue_block(block.place, f.next_primitive, out,
                      [&](size_t quad) SOFT9_LAMBDA { return masks[quad]; });
  }
  f.queued = out - f.queue.data();
}

}  // namespace

void find_blocks(const Coverage& coverage, Fragments& f) {
  const int reach = f.state->samples > 1 ? kSubpixels / 2 : 0;
  if (coverage.area.width() > 3 * kStepWidth) return find_blocks_as<true>(coverage, reach, f);
  find_blocks_as<false>(coverage, reach, f);
}

void test_blocks(const Rect& area, Fragments& f) {
  if (f.state->timing == DepthTiming::Never) return;
  with_early_test(f, area, [&](const auto& test) SOFT9_LAMBDA {
    CoveredBlock* out = f.blocks.data();
    for (const auto [place, pixels] : std::span(f.blocks).first(f.block_count)) {
      const uint32_t passed = test(place, 0, pixels);
      *out = std::bit_cast<CoveredBlock>(place | passed << 16);
      out += passed != 0;
    }
    f.block_count = out - f.blocks.data();
  });
}

void queue_quads(const Coverage& coverage, Fragments& f) {
  if (f.state->samples > 1)
    return with_early_test(f, coverage.area,
                           [&](const auto& test) SOFT9_LAMBDA { queue_samples(coverage, f, test); });
  with_early_test(f, coverage.area, [&](const auto& test) SOFT9_LAMBDA {
    Quad* out = &f.queue[f.queued];
    const uint16_t primitive = f.next_primitive;
    for (const auto [place, pixels] : std::span(f.blocks).first(f.block_count)) {
      const uint32_t passed = test(place, 0, pixels);
      out = queue_block(place, primitive, out,
                        [&](size_t quad) SOFT9_LAMBDA { return passed >> 4 * quad & 15; });
    }
    f.queued = out - f.queue.data();
  });
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
