// From a primitive to quads: coverage and early depth on blocks of 4x4 pixels, then batches that fill across
// primitives.
#include <bit>

#include "kernels/output/depth.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Between a block's bits row by row and quad by quad; it is its own inverse.
constexpr uint32_t other_order(uint32_t bits) { return (bits & 0xC3C3) | (bits & 0x3030) >> 2 | (bits & 0x0C0C) << 2; }

constexpr uint32_t kEverySample = 0x11111111;

// Exact: a sample is inside if a * x + b * y + (c >> 8) >= 0 in whole pixels, and near a block's corner that
// fits 32 bits or has an obvious sign.
class EdgeTester {
 public:
  HWY_INLINE explicit EdgeTester(const std::array<Edge, 3>& edges) : edges_(edges) {
    unrolled<3>([&](auto i) SOFT9_LAMBDA { offsets_[i] = block_columns() * ints(edges[i].a) + block_rows(0) * ints(edges[i].b); });
  }

  [[nodiscard]] HWY_INLINE uint32_t inside(Point block, Point sample) const {
    int32_t at_corner[3];
    unrolled<3>([&](auto i) SOFT9_LAMBDA {
      const Edge& e = edges_[i];
      const int64_t value = (e.c + int64_t{e.a} * (block.x * kSubpixels + sample.x * (kSubpixels / 16)) +
                             int64_t{e.b} * (block.y * kSubpixels + sample.y * (kSubpixels / 16))) >> kSubpixelBits;
      at_corner[i] = static_cast<int32_t>(std::clamp<int64_t>(value, -(1 << 30), 1 << 30));
    });
    uint32_t outside = 0;
    unrolled<kBlockVectors>([&](auto v) SOFT9_LAMBDA {
      const auto value = [&](size_t i) SOFT9_LAMBDA { return offsets_[i] + ints(at_corner[i] + static_cast<int32_t>(v * kBlocks) * edges_[i].b); };
      outside |= bits_of((value(0) | value(1) | value(2)) < ints(0)) << v * kLanes32;
    });
    return ~outside;
  }

  // Narrows `columns` to those where a row of blocks may be touched, and to those that are wholly inside.
  struct Extent {
    Range touched, inside;
  };
  [[nodiscard]] HWY_INLINE Extent extent(int top, Range columns) const {
    Extent result{columns, columns};
    for (const Edge& e : edges_) {
      // The edge's value along the rows' middle, and how far from it any of their samples can be.
      const double middle = static_cast<double>(e.c) / kSubpixels + e.b * (top + 1.5);
      const double spread = 2.0 * std::abs(e.b) + 0.5 * std::abs(e.a) + 1;
      if (e.a == 0) {
        if (e.b != 0 && middle < spread) result.inside.end = columns.begin;
        continue;
      }
      const auto crossing = [&](double margin) {
        return static_cast<int>(std::clamp(-(middle + margin) / e.a, columns.begin - 1.0, columns.end + 1.0) + 2) - 2;
      };
      if (e.a > 0) {
        result.touched.begin = std::max(result.touched.begin, crossing(spread));
        result.inside.begin = std::max(result.inside.begin, crossing(-spread) + 1);
      } else {
        result.touched.end = std::min(result.touched.end, crossing(spread) + 1);
        result.inside.end = std::min(result.inside.end, crossing(-spread));
      }
    }
    return result;
  }

 private:
  I32 offsets_[3];
  const std::array<Edge, 3> edges_;
};

// The bits of the four places from `first` on that are within `range`.
HWY_INLINE uint32_t places_within(int first, Range range) {
  return 15U << std::max(range.begin - first, 0) & 15U >> std::max(first + 4 - range.end, 0);
}

HWY_INLINE uint32_t rows_within(int top, Range rows) {
  return 0xFFFFU << 4 * std::max(rows.begin - top, 0) & 0xFFFFU >> 4 * std::max(top + 4 - rows.end, 0);
}

HWY_INLINE uint32_t& waiting_at(Fragments& f, int x, int y) {
  return f.waiting[(y & (kTile.height - 1)) / 2 * (kTile.width / 2) + (x & (kTile.width - 1)) / 2];
}

// Shades up to a batch of quads.
void shade(Fragments& f) {
  const PixelState& state = *f.state;
  const size_t count = std::min(f.count, Fragments::kQuads), padded = round_up(count, 4);
  for (size_t i = 0; i < count && state.reads_targets; ++i) waiting_at(f, f.quads[i].x, f.quads[i].y) &= ~f.quads[i].mask;
  for (size_t i = count; i < padded; ++i) (f.quads[i] = f.quads[count - 1]).mask = 0;
  f.machine.lanes = 4 * padded;
  f.samples = {0, state.samples};
  if (state.needs_barycentrics) find_barycentrics(f);
  run_code(state.code, f.machine);
  for (size_t i = 0; i < count && f.counts; ++i) f.visible += std::popcount(f.quads[i].mask);
  f.count -= count;
  std::copy_n(&f.quads[Fragments::kQuads], 4, f.quads.begin());
}

HWY_INLINE void queue_block(Fragments& f, Point block, const std::array<uint32_t, 4>& masks) {
  const auto place = [&](size_t q) { return Point{block.x + 2 * static_cast<int>(q % 2), block.y + 2 * static_cast<int>(q / 2)}; };
  if (f.state->reads_targets) {
    // A sample that is blended twice must be stored before it is read again.
    uint32_t* const waiting = &waiting_at(f, block.x, block.y);
    const auto of_quad = [&](size_t q) -> uint32_t& { return waiting[q / 2 * (kTile.width / 2) + q % 2]; };
    if ((of_quad(0) & masks[0]) | (of_quad(1) & masks[1]) | (of_quad(2) & masks[2]) | (of_quad(3) & masks[3])) flush(f);
    unrolled<4>([&](auto q) SOFT9_LAMBDA { of_quad(q) |= masks[q]; });
  }
  size_t count = f.count;
  unrolled<4>([&](auto q) SOFT9_LAMBDA {
    f.quads[count] = {place(q).x, place(q).y, masks[q], f.next_primitive};
    count += masks[q] != 0;
  });
  f.count = count;
  if (count >= Fragments::kQuads) shade(f);
}

template <bool kMultisampled, bool kTestsDepth>
void cover_as(const Coverage& coverage, Fragments& f) {
  const PixelState& state = *f.state;
  const Rect area = coverage.area;
  const EdgeTester edges(coverage.edges);
  const DepthPlane depths(f.interpolants());
  const bool is_back = f.interpolants().depth.extra < 0;
  std::optional<DepthTester> tester;
  if constexpr (kTestsDepth) tester.emplace(state.test, f.attachments.depth, state.timing == DepthTiming::Early);
  bool queued = false;

  for (int top = area.top & ~3; top < area.bottom; top += 4) {
    const uint32_t rows = rows_within(top, {area.top, area.bottom});
    EdgeTester::Extent extent{{area.left, area.right}, {}};
    if (area.width() > 20) extent = edges.extent(top, extent.touched);
    for (int left = extent.touched.begin & ~3; left < extent.touched.end; left += 4) {
      const Point block{left, top};
      const bool is_inside = left >= extent.inside.begin && left + 4 <= extent.inside.end;
      const uint32_t within = is_inside ? rows : rows & places_within(left, {area.left, area.right}) * 0x1111;
      std::array<uint32_t, 4> masks{};
      uint32_t any = 0;
      for (int s = 0; s < (kMultisampled ? state.samples : 1); ++s) {
        if (kMultisampled && !(state.sample_mask >> s & 1)) continue;
        const Point sample = kMultisampled && f.interpolants().by_sample ? sample_position(state.samples, s) : Point{};
        uint32_t bits = is_inside ? within : within & edges.inside(block, sample);
        if (kTestsDepth && bits) bits = tester->run(block, s, bits, is_back, [&](size_t v) SOFT9_LAMBDA { return depths.at(block, sample, v); });
        any |= bits;
        bits = other_order(bits);
        unrolled<4>([&](auto q) SOFT9_LAMBDA { masks[q] |= (bits >> 4 * q & 15) << 4 * s; });
      }
      if (!any) continue;
      if (state.code.empty()) {
        for (size_t q = 0; q < 4 && f.counts; ++q) f.visible += std::popcount(masks[q]);
      } else {
        queue_block(f, block, masks);
        queued = true;
      }
    }
  }
  if (queued) f.next_primitive = (f.next_primitive + 1) % Fragments::kPrimitives;
}

// Clears the samples of each quad that lost(quad) gives. Says whether any are left.
template <class Lost>
HWY_INLINE bool drop(Machine& machine, const Lost& lost) {
  uint32_t left = 0;
  for (size_t q = 0; q < machine.lanes / 4; ++q) left |= machine.fragments->quads[q].mask &= ~lost(q);
  return left != 0;
}

}  // namespace

void cover(const Coverage& coverage, Fragments& fragments) {
  constexpr std::array kByKind{cover_as<false, false>, cover_as<false, true>, cover_as<true, false>, cover_as<true, true>};
  const PixelState& state = *fragments.state;
  const bool tests_depth = state.timing == DepthTiming::Early || state.timing == DepthTiming::Both;
  kByKind[(state.samples > 1 ? 2 : 0) + tests_depth](coverage, fragments);
}

void flush(Fragments& fragments) {
  if (fragments.count) shade(fragments);
}

bool kill(const Instruction& instruction, Machine& machine) {
  uint64_t killed = 0;
  for (size_t at = 0; at < machine.lanes; at += kLanes32)
    killed |= uint64_t{bits_of(as_ints(get(machine.slot(instruction.in[0]), at)) < ints(0))} << at;
  return drop(machine, [&](size_t q) { return static_cast<uint32_t>(killed >> 4 * q & 15) * kEverySample; });
}

bool cover_by_alpha(const Instruction& instruction, Machine& machine) {
  const float* const alpha = machine.slot(instruction.in[0]);
  const auto samples = static_cast<float>(machine.fragments->state->samples);
  return drop(machine, [&](size_t q) {
    uint32_t lost = 0;
    for (size_t lane = 0; lane < 4; ++lane) {
      const int kept = static_cast<int>(2 * alpha[4 * q + lane] * samples + 1) / 2;
      lost |= static_cast<uint32_t>(uint64_t{kEverySample} << 4 * kept) << lane;
    }
    return lost;
  });
}

// Quads are tested in order, those of one block together.
bool test_depth_late(const Instruction& instruction, Machine& machine) {
  Fragments& f = *machine.fragments;
  const PixelState& state = *f.state;
  if (state.timing != DepthTiming::Late && state.timing != DepthTiming::Both) return true;
  const DepthTester tester(state.test, f.attachments.depth, true);
  const float* const shaded = machine.slot(instruction.in[0]);
  const auto block_of = [](const Quad& quad) { return Point{quad.x & ~3, quad.y & ~3}; };
  const auto place_of = [](const Quad& quad) { return (quad.x & 2) * 2 + (quad.y & 2) * 4; };
  const size_t count = std::min(f.count, Fragments::kQuads);
  uint32_t left = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    const Point block = block_of(f.quads[first]);
    const Interpolants& primitive = f.primitives[f.quads[first].primitive];
    alignas(kVector) float written[16] = {};
    for (; end < count && block_of(f.quads[end]) == block && f.quads[end].primitive == f.quads[first].primitive; ++end)
      for (size_t lane = 0; lane < 4 && shaded; ++lane)
        written[(f.quads[end].y % 4 + lane / 2) * 4 + f.quads[end].x % 4 + lane % 2] = shaded[4 * end + lane];

    const std::span<Quad> quads(&f.quads[first], end - first);
    const DepthPlane depths(primitive);
    for (int s = 0; s < state.samples; ++s) {
      uint32_t bits = 0;
      for (const Quad& quad : quads) bits |= (quad.mask >> 4 * s & 15) << place_of(quad);
      if (!bits) continue;
      const Point sample = primitive.by_sample ? sample_position(state.samples, s) : Point{};
      bits = other_order(tester.run(block, s, other_order(bits), primitive.depth.extra < 0, [&](size_t v) SOFT9_LAMBDA {
        return shaded ? get(written, v * kLanes32) : depths.at(block, sample, v);
      }));
      left |= bits;
      for (Quad& quad : quads) quad.mask &= ~((~bits >> place_of(quad) & 15) << 4 * s);
    }
  }
  return left != 0;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
