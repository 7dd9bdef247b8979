// The narrow path for any primitive: a strip is as many of its blocks as the sampler takes at once.
#include "kernels/narrow/stages.h"
#include "kernels/output/depth.h"
#include "kernels/texture/steps.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

HWY_INLINE void weigh_corners(std::span<const CoveredBlock> blocks, Fragments& f) {
  const auto find = [&](const auto& barycentrics_at) SOFT9_LAMBDA {
    size_t at = 0;
    for (const CoveredBlock block : blocks) {
      const Barycentrics b =
          barycentrics_at(columns_at(block.place), row_at(block.place) + to_float(quad_row()));
      put(b.second, f.barycentrics[0][0].data(), at);
      put(b.third, f.barycentrics[0][1].data(), at);
      at += kLanes32;
    }
  };
  if (f.interpolants().is_affine()) {
    const AffinePlanes planes(f.interpolants(), f.corner);
    return find([&](F32 x, F32 y) SOFT9_LAMBDA { return planes.at(x, y); });
  }
  const PlaneBlocks planes = planes_of(f.interpolants());
  const F32 left = to_float(ints(f.corner.x)), top = to_float(ints(f.corner.y));
  find([&](F32 x, F32 y) SOFT9_LAMBDA { return barycentrics_at(planes, x + left, y + top); });
}

HWY_INLINE void fetch_blocks(const Fetch& fetch, size_t vectors, Fragments& f) {
  SampleScratch& scratch = f.machine.sampling;
  const Interpolator u(f.interpolants(), fetch.u), v(f.interpolants(), fetch.v);
  for (size_t at = 0; at < vectors * kLanes32; at += kLanes32) {
    const F32 second = get(f.barycentrics[0][0].data(), at), third = get(f.barycentrics[0][1].data(), at);
    put(u.at(second, third), scratch.u.data(), at);
    put(v.at(second, third), scratch.v.data(), at);
  }
  fetch_levels(fetch, vectors, f.narrow, [&](int coarser, StripColours to) SOFT9_LAMBDA {
    fetch_anywhere(fetch, fetch.level + coarser, scratch, vectors, to, 0);
  });
}

// A block that hangs over the target's edge goes through a copy.
HWY_NOINLINE void blend_at_edge(const NarrowDraw& draw, const Blending& what, Fragments& f) {
  const Image& target = f.attachments.targets[0];
  const Plane staged{reinterpret_cast<uint8_t*>(f.narrow.staged.data()), kVector};
  static constexpr std::array<CoveredBlock, kStripVectors> kAtCorner{};
  for (int i = 0; i < what.vectors.end; ++i) {
    const Region inside{target, intersection(Rect::of({kBlockWidth, 2}, f.position_of(what.blocks[i].place)),
                                             target.bounds())};
    const size_t bytes = inside.rect.width() * draw.target.bytes;
    for (int y = 0; y < inside.rect.height(); ++y) copy_short(inside.pixels().row(y), staged.row(y), bytes);
    blend(draw, {what.colours, {i, i + 1}, what.mask, staged, kAtCorner.data()});
    for (int y = 0; y < inside.rect.height(); ++y) copy_short(staged.row(y), inside.pixels().row(y), bytes);
  }
}

void draw_strip(const NarrowDraw& draw, std::span<const CoveredBlock> blocks, Fragments& f) {
  const size_t vectors = blocks.size();
  if (draw.fetch_count || draw.is_shaded()) weigh_corners(blocks, f);
  for (size_t i = 0; i < draw.fetch_count; ++i) fetch_blocks(draw.fetches[i], vectors, f);
  const uint16_t untested = combine(draw, StripOf::Blocks, vectors, f) ? 0 : UINT16_MAX;

  StripMask mask;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (size_t i = 0; i < vectors; ++i) mask[i] = blocks[i].pixels & (f.narrow.passes_alpha[i] | untested);
  if (tests_depth_late(draw, f)) {
    with_tester(f, [&](const auto& tester, const DepthPlane& depths) SOFT9_LAMBDA {
      for (size_t i = 0; i < vectors; ++i)
        mask[i] =
            tester(&f.depths.samples[0][size_t{4} * blocks[i].place], mask[i], depths.at(blocks[i].place));
    });
  }
  const Image& target = f.attachments.targets[0];
  const Blending what{
      draw.colours,
      {0, static_cast<int>(vectors)},
      &mask,
      {target.data + f.corner.y * target.pitch + f.corner.x * draw.target.bytes, target.pitch},
      blocks.data()};
  const auto hangs_over = [&](CoveredBlock block) {
    const Point at = f.position_of(block.place);
    return at.x + kBlockWidth > target.size.width || at.y + 2 > target.size.height;
  };
  const bool has_ragged_edge = target.size.width % kBlockWidth || target.size.height % 2;
  if (has_ragged_edge && std::ranges::any_of(blocks, hangs_over)) return blend_at_edge(draw, what, f);
  blend(draw, what);
}

}  // namespace

void draw_narrow_blocks(const NarrowDraw& draw, const Rect& area, Fragments& f) {
  if (f.state->timing != DepthTiming::Never) {
    prepare_depths(area, f);
    if (!tests_depth_late(draw, f)) {
      with_tester(f, [&](const auto& tester, const DepthPlane& depths) SOFT9_LAMBDA {
        keep_passing_blocks(f, [&](QuadPlace place, uint32_t pixels) SOFT9_LAMBDA {
          return tester(&f.depths.samples[0][size_t{4} * place], pixels, depths.at(place));
        });
      });
    }
  }
  if (f.block_count > 0) prepare_combining(draw, f.machine);
  for (auto left = std::span(f.blocks).first(f.block_count); !left.empty();) {
    const size_t count = std::min(left.size(), kWaveVectors);
    draw_strip(draw, left.first(count), f);
    left = left.subspan(count);
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
