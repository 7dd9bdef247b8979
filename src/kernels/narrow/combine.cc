// From a strip's texels to its colours. The alpha test is made on the floats that the general route would
// have, so that both drop the same pixels.
#include "kernels/narrow/stages.h"
#include "kernels/output/depth.h"
#include "kernels/texture/steps.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// alpha(i) is of the vector first + i.
template <class Alpha>
HWY_INLINE void test_alpha(const NarrowDraw& draw, size_t first, size_t vectors, NarrowScratch& scratch,
                           const Alpha& alpha) {
  if (!draw.tests_alpha()) return;
  const Comparer comparer(draw.alpha_test);
  const I32 reference = truncate(all(draw.alpha_reference));
  for (size_t i = 0; i < vectors; ++i)
    scratch.passes_alpha[first + i] = static_cast<uint16_t>(
        ~bits_of(comparer.failing(truncate(alpha(i) * all(255) + all(0.5F)), reference)));
}

HWY_INLINE F32 alpha_of(const Channels16& colour, F32 per_full) {
  return to_float(hn::ShiftRight<16>(as_words(colour.second))) * per_full;
}

void run_combining_code(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  Machine& machine = f.machine;
  float* const own_uniforms = std::exchange(machine.uniforms, draw.uniforms);
  f.narrow.draw = &draw;
  for (size_t first = 0; first < vectors; first += kBatchVectors) {
    f.narrow.first_vector = first;
    machine.lanes = round_up(std::min(vectors - first, kBatchVectors) * kLanes32, kLaneMultiple);
    run_code(draw.combine, machine);
  }
  machine.uniforms = own_uniforms;
}

void shade_strip(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  const Interpolants& p = f.interpolants();
  const Interpolator shadings[] = {
      {p, draw.shaded[0]}, {p, draw.shaded[1]}, {p, draw.shaded[2]}, {p, draw.shaded[3]}};
  const auto shading = [&](size_t c, size_t i) SOFT9_LAMBDA {
    return clamp_to(
        shadings[c].at(get(f.shares[0][0].data(), i * kLanes32), get(f.shares[0][1].data(), i * kLanes32)),
        all(1));
  };
  NarrowScratch& scratch = f.narrow;
  const StripColours& texels = scratch.texels[0];
  const bool is_textured = draw.fetch_count > 0;
  const F32 per_full = all(1 / static_cast<float>(draw.fetches[0].full));
  test_alpha(draw, 0, vectors, scratch, [&](size_t i) SOFT9_LAMBDA {
    return (is_textured ? alpha_of(colour_at(texels, i), per_full) : all(1)) * shading(kAlpha, i) *
           all(draw.tint_alpha);
  });
  const F32 full = all(is_textured ? 32767 : kFullChannel);
  for (size_t i = 0; i < vectors; ++i) {
    const auto both = [&](size_t low, size_t high) SOFT9_LAMBDA {
      return hn::BitCast(di16,
                         low_halves(truncate(shading(low, i) * full), truncate(shading(high, i) * full)));
    };
    const Channels16 own{both(kBlue, kRed), both(kGreen, kAlpha)};
    put_colour(is_textured ? times(colour_at(texels, i), own) : own, scratch.colours, i);
  }
}

}  // namespace

const StripColours& combine(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  NarrowScratch& scratch = f.narrow;
  if (!draw.combine.empty() || draw.is_shaded()) {
    draw.combine.empty() ? shade_strip(draw, vectors, f) : run_combining_code(draw, vectors, f);
    return scratch.colours;
  }
  StripColours& colours = scratch.texels[0];
  for (size_t i = 0; i < vectors && !draw.fetch_count; ++i) put_colour(split(words(~0U)), colours, i);
  const F32 per_full = all(1) / to_float(ints(draw.fetches[0].full)), tint = all(draw.tint_alpha);
  test_alpha(draw, 0, vectors, scratch,
             [&](size_t i) SOFT9_LAMBDA { return alpha_of(colour_at(colours, i), per_full) * tint; });
  return colours;
}

void prepare_combining(const NarrowDraw& draw, Machine& machine) {
  if (draw.combine_once.empty()) return;
  float* const own_uniforms = std::exchange(machine.uniforms, draw.uniforms);
  machine.lanes = 1;
  run_code(draw.combine_once, machine);
  machine.uniforms = own_uniforms;
}

// The code takes every texture's channels as wide ones.
void read_fetched(const Instruction& instruction, Machine& machine) {
  const NarrowScratch& scratch = machine.fragments->narrow;
  const uint32_t* const texels = &scratch.texels[instruction.which][2 * scratch.first_vector * kLanes32];
  const Shift32 widening(scratch.draw->fetches[instruction.which].full == kFullChannel);
  for (size_t half = 0; half < 2; ++half) {
    float* const out = machine.slot(instruction.out[half]);
    for_each_lane_multiple(out ? machine.lanes : 0, [&](size_t at) SOFT9_LAMBDA {
      put(as_floats(widening.left(get(texels, 2 * at + half * kLanes32))), out, at);
    });
  }
}

void write_combined(const Instruction& instruction, Machine& machine) {
  NarrowScratch& scratch = machine.fragments->narrow;
  const size_t first = scratch.first_vector, vectors = machine.lanes / kLanes32;
  const float *const even = machine.slot(instruction.in[0]), *const odd = machine.slot(instruction.in[1]),
                     *const alpha = machine.slot(instruction.in[2]);
  for (size_t i = 0; i < vectors; ++i)
    put_colour({hn::BitCast(di16, get(even, i * kLanes32)), hn::BitCast(di16, get(odd, i * kLanes32))},
               scratch.colours, first + i);
  test_alpha(*scratch.draw, first, vectors, scratch,
             [&](size_t i) SOFT9_LAMBDA { return get(alpha, i * kLanes32); });
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
