// The narrow path for any primitive: a strip is as many of its blocks as the sampler takes at once.
#include "kernels/narrow/stages.h"
#include "kernels/output/depth.h"
#include "kernels/texture/steps.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

HWY_INLINE void find_shares(std::span<const CoveredBlock> blocks, Fragments& f) {
  const PlaneBlocks planes = planes_of(f.interpolants());
  const F32 left = to_float(ints(f.corner.x)), top = to_float(quad_row() + ints(f.corner.y));
  with_constant<0, 1>(f.interpolants().is_affine(), [&](auto is_affine) SOFT9_LAMBDA {
    size_t at = 0;
    for (const CoveredBlock block : blocks) {
      const Barycentrics b =
          barycentrics_at<is_affine != 0>(planes, columns_at(block.place) + left, row_at(block.place) + top);
      put(b.second, f.shares[0][0].data(), at);
      put(b.third, f.shares[0][1].data(), at);
      at += kLanes32;
    }
  });
}

HWY_INLINE void fetch_blocks(const Fetch& fetch, size_t vectors, StripColours& out, Fragments& f) {
  SampleScratch& scratch = f.machine.sampling;
  const Interpolator u(f.interpolants(), fetch.u), v(f.interpolants(), fetch.v);
  for (size_t at = 0; at < vectors * kLanes32; at += kLanes32) {
    const F32 second = get(f.shares[0][0].data(), at), third = get(f.shares[0][1].data(), at);
    put(u.at(second, third), scratch.u.data(), at);
    put(v.at(second, third), scratch.v.data(), at);
  }
  fetch_levels(fetch, vectors, out, f.narrow, [&](int coarser, StripColours& to) SOFT9_LAMBDA {
    fetch_anywhere(fetch, fetch.level + coarser, scratch, vectors, to, 0);
  });
}

// Calls move(top, bottom, staged) for each block. One that hangs over the target's edge goes through a copy.
template <size_t kBytes, bool kWrites, class Move>
HWY_INLINE void for_each_staged(std::span<const CoveredBlock> blocks, Fragments& f, const Move& move) {
  const Image target = f.attachments.targets[0];  // a copy, which no store can change
  const Point corner = f.corner;
  const bool has_edge =
      corner.x + kTile.width > target.size.width || corner.y + kTile.height > target.size.height;
  auto* staged = reinterpret_cast<uint8_t*>(f.narrow.staged.data());
  for (const CoveredBlock block : blocks) {
    const Point at{corner.x + block.place % kQuadsAcross * 2, corner.y + block.place / kQuadsAcross * 2};
    uint8_t* const top = target.data + at.y * target.pitch + kBytes * at.x;
    if (HWY_LIKELY(!has_edge) ||
        (at.x + kBlockWidth <= target.size.width && at.y + 2 <= target.size.height)) {
      move(top, top + target.pitch, staged);
    } else {
      uint8_t rows[2][kBytes * kBlockWidth] = {};
      const int count = std::min(target.size.height - at.y, 2);
      const size_t bytes = kBytes * std::min(target.size.width - at.x, kBlockWidth);
      for (int y = 0; y < count && !kWrites; ++y) copy_short(top + y * target.pitch, rows[y], bytes);
      move(rows[0], rows[1], staged);
      for (int y = 0; y < count && kWrites; ++y) copy_short(rows[y], top + y * target.pitch, bytes);
    }
    staged += kVector;
  }
}

template <size_t kBytes>
HWY_NOINLINE void blend_blocks(const NarrowDraw& draw, const Combined& source,
                               std::span<const CoveredBlock> blocks, const StripMask& mask, Fragments& f) {
  constexpr hn::Half<decltype(du16)> kShorts;
  for_each_staged<kBytes, false>(
      blocks, f, [&](const uint8_t* top, const uint8_t* bottom, uint8_t* staged) SOFT9_LAMBDA {
        if constexpr (kBytes == 4) return store(load_block(top, bottom), staged);
        store_words<2>({rows_to_quads(hn::PromoteTo(du32, load_rows(kShorts, top, bottom)))}, staged);
      });
  blend(draw.blend, source, {0, static_cast<int>(blocks.size())}, &mask, *f.attachments.targets[0].format,
        {reinterpret_cast<uint8_t*>(f.narrow.staged.data()), kVector});
  for_each_staged<kBytes, true>(
      blocks, f, [&](uint8_t* top, uint8_t* bottom, const uint8_t* staged) SOFT9_LAMBDA {
        if constexpr (kBytes == 4) return store_block(load(du32, staged), top, bottom);
        store_rows(hn::DemoteTo(kShorts, as_ints(quads_to_rows(load_words<2>(staged).word[0]))), top, bottom);
      });
}

void draw_strip(const NarrowDraw& draw, std::span<const CoveredBlock> blocks, Fragments& f) {
  const size_t vectors = blocks.size();
  if (draw.fetch_count || draw.is_shaded()) find_shares(blocks, f);
  for (size_t i = 0; i < draw.fetch_count; ++i) fetch_blocks(draw.fetches[i], vectors, f.narrow.texels[i], f);
  const Combined source = combine(draw, vectors, f);

  StripMask mask;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const uint16_t untested = draw.tests_alpha() ? 0 : UINT16_MAX;
  for (size_t i = 0; i < vectors; ++i) mask[i] = blocks[i].pixels & (f.narrow.passes_alpha[i] | untested);
  if (tests_depth_late(draw, f)) {
    with_tester(f, [&](const auto& tester, const DepthPlane& depths) SOFT9_LAMBDA {
      for (size_t i = 0; i < vectors; ++i)
        mask[i] =
            tester(&f.depths.samples[0][size_t{4} * blocks[i].place], mask[i], depths.at(blocks[i].place));
    });
  }
  if (f.attachments.targets[0].format->bytes == 4) return blend_blocks<4>(draw, source, blocks, mask, f);
  blend_blocks<2>(draw, source, blocks, mask, f);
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
    const size_t count = std::min(left.size(), kBatchVectors);
    draw_strip(draw, left.first(count), f);
    left = left.subspan(count);
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
