// From a primitive's blocks to quads, by way of the early test. No loop branches on what it finds.
#include "kernels/output/depth.h"
#include "kernels/output/edges.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Calls body(test), where test(block, sample, pixels, position...) gives the pixels that pass.
template <class Body>
HWY_INLINE void with_early_test(Fragments& f, const Rect& area, const Body& body) {
  const PixelState& state = *f.state;
  if (state.timing != DepthTiming::Never) prepare_depths(area, f);
  if (state.timing == DepthTiming::Never || state.timing == DepthTiming::Late)
    return body([](QuadPlace, int, uint32_t pixels, auto...) SOFT9_LAMBDA { return pixels; });
  with_tester(
      f,
      [&](const auto& tester, const DepthPlane& depths) SOFT9_LAMBDA {
        auto* const samples = f.depths.samples.data();
        body([&](QuadPlace block, int sample, uint32_t pixels, auto... position) SOFT9_LAMBDA {
          return tester(&samples[sample][size_t{4} * block], pixels, depths.at(block, position...));
        });
      },
      /*writes=*/state.timing == DepthTiming::Early);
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

// What a shadow volume does: it counts up or down in the stencil, where the depth test passes or where it
// fails. False, with nothing done, for any other test.
HWY_INLINE bool count_in_stencil(const Rect& area, Fragments& f) {
  using enum StencilOp;
  const DepthStencilTest& test = f.state->test;
  if (!test.stencil || test.writes_depth || test.bounds || !f.depths.is_plain) return false;
  const StencilTest::Face& face = test.stencil->faces[f.interpolants().is_back()];
  const bool on_pass = face.depth_fail == Keep;
  const StencilOp op = on_pass ? face.pass : face.depth_fail;
  const bool goes_up = op == Incr || op == IncrSat;
  if (face.comparison != shader::Comparison::Always || !(on_pass || face.pass == Keep) ||
      !(goes_up || op == Decr || op == DecrSat))
    return false;

  prepare_depths(area, f);
  const uint32_t largest = f.attachments.depth.format->channels[kStencil].largest();
  const U32 step = words(goes_up ? 1 : ~0U), written = words(test.stencil->write_mask & largest),
            stop = words(op == IncrSat   ? largest
                         : op == DecrSat ? 0
                                         : ~0U);
  const Comparer counts(on_pass ? test.comparison : shader::opposite(test.comparison));
  const DepthPlane depths(f, f.interpolants());
  const Shift32 shift(f.depths.shift);
  const U32 largest_depth = words(f.depths.scale.largest);
  uint32_t* const samples = f.depths.samples[0].data();
  for (const auto [place, pixels] : std::span(f.blocks).first(f.block_count)) {
    uint32_t* const block = samples + size_t{4} * place;
    const U32 stored = hn::LoadU(du32, block);
    const I32 codes = depth_codes(depths.at(place), largest_depth, /*is_float=*/false);
    const Mask32 stays = hn::Or(counts.failing(codes, as_ints(shift.right(stored))),
                                as_ints(stored & words(largest)) == as_ints(stop));
    const U32 change = ((stored + step) ^ stored) & written;
    hn::StoreU(stored ^ hn::IfThenElseZero(hn::RebindMask(du32, hn::AndNot(stays, mask_of(pixels))), change),
               du32, block);
  }
  return true;
}

}  // namespace

void test_blocks(const Rect& area, Fragments& f) {
  if (f.state->timing == DepthTiming::Never || count_in_stencil(area, f)) return;
  with_early_test(f, area, [&](const auto& test) SOFT9_LAMBDA {
    for (const auto [place, pixels] : std::span(f.blocks).first(f.block_count)) test(place, 0, pixels);
  });
}

void queue_quads(const Coverage& coverage, Fragments& f) {
  if (f.state->samples > 1)
    return with_early_test(f, coverage.area,
                           [&](const auto& test) SOFT9_LAMBDA { queue_samples(coverage, f, test); });
  // In one loop, the next block's test would wait to know where this one's quads are stored.
  const auto blocks = std::span(f.blocks).first(f.block_count);
  with_early_test(f, coverage.area, [&](const auto& test) SOFT9_LAMBDA {
    for (auto& [place, pixels] : blocks) pixels = static_cast<uint16_t>(test(place, 0, pixels));
  });
  Quad* out = &f.queue[f.queued];
  const uint16_t primitive = f.next_primitive;
  for (const CoveredBlock block : blocks)
    out = queue_block(block.place, primitive, out,
                      [&](size_t quad) SOFT9_LAMBDA { return block.pixels >> 4 * quad & 15; });
  f.queued = out - f.queue.data();
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
