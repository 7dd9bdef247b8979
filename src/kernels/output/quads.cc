// Takes queued quads through the pixel program, in waves that fill across primitives.
#include <bit>

#include "kernels/output/depth.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Of a quad's first pixel.
constexpr uint32_t kEverySample = 0x11111111;

// A sample that is blended twice must be stored before it is read again. Gives how many quads have none in
// common.
size_t quads_apart(Fragments& f, std::span<const Quad> quads) {
  if (quads.front().primitive == quads.back().primitive) return quads.size();
  const auto taken = [&](const Quad& quad) -> uint32_t& { return f.taken[quad.place]; };
  size_t count = 0;
  for (; count < quads.size() && !(taken(quads[count]) & quads[count].mask); ++count)
    taken(quads[count]) |= quads[count].mask;
  for (const Quad& quad : quads.first(count)) taken(quad) = 0;
  return count;
}

// Whether they are whole blocks of one primitive, with every sample covered.
bool are_in_blocks(std::span<const Quad> quads, int samples) {
  if (quads.front().primitive != quads.back().primitive || quads.size() % 4) return false;
  uint32_t covered = ~0U, apart = 0;
  for (size_t first = 0; first < quads.size(); first += kBlocks) {
    const Quad* const block = &quads[first];
    unrolled<kBlocks>([&](auto q) SOFT9_LAMBDA {
      covered &= block[q].mask;
      apart |= (block[q].place - block[0].place - q) | (block[q].place ^ block[0].place) / kQuadsAcross;
    });
  }
  return !apart && covered == ~0U >> (32 - 4 * samples);
}

// Shades the first of the quads, and gives how many.
size_t shade_wave(std::span<Quad> quads, Fragments& f) {
  const PixelState& state = *f.state;
  size_t count = std::min(quads.size(), Fragments::kWaveQuads);
  if (state.needs.reads_targets) count = quads_apart(f, quads.first(count));
  f.quads = quads.data();
  f.in_blocks = !state.needs.drops_pixels && are_in_blocks(quads.first(count), state.samples);
  f.machine.lanes = 4 * round_up(count, 4);
  f.samples = {0, state.samples};

  // The queue's next quads make way for empty ones, to fill the last vector.
  const std::span<Quad, 3> spare(f.quads + count, 3);
  const std::array displaced{spare[0], spare[1], spare[2]};
  if (count % 4) std::ranges::fill(spare, Quad{quads[count - 1].place, quads[count - 1].primitive, 0});
  if (state.needs.barycentrics) find_barycentrics(f);
  run_code(state.code, f.machine);
  if (count % 4) std::ranges::copy(displaced, spare.begin());
  return count;
}

}  // namespace

void shade(std::span<Quad> quads, Fragments& fragments) {
  while (!quads.empty()) quads = quads.subspan(shade_wave(quads, fragments));
}

bool kill(const Instruction& instruction, Machine& machine) {
  const float* const condition = machine.slot(instruction.in[0]);
  Quad* const quads = machine.fragments->quads;
  uint32_t left = 0;
  for (size_t at = 0; at < machine.lanes; at += kLanes32) {
    const uint32_t killed = bits_of(as_ints(get(condition, at)) < ints(0));
    unrolled<kBlocks>([&](auto q) SOFT9_LAMBDA {
      uint32_t& mask = quads[at / 4 + q].mask;
      mask &= ~((killed >> 4 * q & 15) * kEverySample);
      left |= mask;
    });
  }
  return left != 0;
}

bool cover_by_alpha(const Instruction& instruction, Machine& machine) {
  const float* const alpha = machine.slot(instruction.in[0]);
  const auto samples = static_cast<float>(machine.fragments->state->samples);
  uint32_t left = 0;
  for (size_t lane = 0; lane < machine.lanes; ++lane) {
    const int kept = static_cast<int>(2 * alpha[lane] * samples + 1) / 2;
    uint32_t& mask = machine.fragments->quads[lane / 4].mask;
    mask &= ~(static_cast<uint32_t>(uint64_t{kEverySample} << 4 * kept) << lane % 4);
    if (lane % 4 == 3) left |= mask;
  }
  return left != 0;
}

// Quads are tested in order, those of one block together.
bool test_depth_late(const Instruction& instruction, Machine& machine) {
  Fragments& f = *machine.fragments;
  const PixelState& state = *f.state;
  if (!state.tests_late()) return true;
  const PlainTester<true> plain_tester(f);
  const bool is_plain = state.test.writes_depth && is_plain_test(f);
  const float* const shaded = machine.slot(instruction.in[0]);
  const auto block_of = [](const Quad& quad) { return static_cast<QuadPlace>(quad.place & -kBlocks); };
  const auto lane_of = [](const Quad& quad) { return quad.place % kBlocks * 4; };
  uint32_t left = 0;
  for (size_t first = 0, end = 0, count = machine.lanes / 4; first < count; first = end) {
    const QuadPlace block = block_of(f.quads[first]);
    const Interpolants& primitive = f.primitives[f.quads[first].primitive];
    alignas(kVector) float written[kLanes32] = {};
    const auto is_in_block = [&](const Quad& quad) {
      return block_of(quad) == block && quad.primitive == f.quads[first].primitive;
    };
    for (; end < count && is_in_block(f.quads[end]); ++end)
      if (shaded && f.quads[end].mask) std::copy_n(shaded + 4 * end, 4, written + lane_of(f.quads[end]));

    const std::span<Quad> quads(&f.quads[first], end - first);
    const int at_once = state.shares_depth ? state.samples : 1;
    for (int s = 0; s < state.samples; s += at_once) {
      uint32_t pixels = 0;
      for (int each = s; each < s + at_once; ++each)
        for (const Quad& quad : quads) pixels |= (quad.mask >> 4 * each & 15) << lane_of(quad);
      const Point position = primitive.by_sample ? sample_position(state.samples, s) : Point{};
      const F32 depths = shaded ? scaled_depths(f.depths.scale, get(written, 0))
                                : DepthPlane(f, primitive).at(block, position);
      uint32_t* const stored = &f.depths.samples[s][size_t{4} * block];
      pixels = is_plain ? plain_tester(stored, pixels, depths)
                        : FullTester(f, primitive.is_back(), /*writes=*/true)(stored, pixels, depths);
      left |= pixels;
      for (int each = s; each < s + at_once; ++each)
        for (Quad& quad : quads) quad.mask &= ~((~pixels >> lane_of(quad) & 15) << 4 * each);
    }
  }
  return left != 0;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
