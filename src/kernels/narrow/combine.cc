// From a strip's texels to its colours. The alpha test is made on the floats that the general route would
// have, so that both drop the same pixels.
#include <cassert>

#include "kernels/narrow/stages.h"
#include "kernels/output/depth.h"
#include "kernels/texture/steps.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

class AlphaTester {
 public:
  HWY_INLINE explicit AlphaTester(const NarrowDraw& draw)
      : comparer_(draw.alpha_test), reference_(truncate(all(draw.alpha_reference))) {}
  [[nodiscard]] HWY_INLINE uint32_t failing(F32 alpha) const {
    return bits_of(comparer_.failing(truncate(alpha * all(255) + all(0.5F)), reference_));
  }

 private:
  Comparer comparer_;
  I32 reference_;
};

// Says whether any pixel fails. Most tests pass a whole strip, and then they pass each column's least alpha.
template <class LeastAlpha, class Alpha>
HWY_INLINE bool test_alpha(const NarrowDraw& draw, size_t vectors, NarrowScratch& scratch,
                           const LeastAlpha& least, const Alpha& alpha) {
  using enum shader::Comparison;
  if (!draw.tests_alpha()) return false;
  const AlphaTester tester(draw);
  if ((draw.alpha_test == Greater || draw.alpha_test == GreaterEqual) && !tester.failing(least()))
    return false;
  uint32_t any_failing = 0;
  for (size_t i = 0; i < vectors; ++i) {
    const uint32_t failing = tester.failing(alpha(i));
    scratch.passes_alpha[i] = static_cast<uint16_t>(~failing);
    any_failing |= failing;
  }
  return any_failing != 0;
}

HWY_INLINE F32 alpha_of(const Channels16& colour, F32 per_full) {
  return to_float(hn::ShiftRight<16>(as_words(colour.second))) * per_full;
}

// The second and the third corner's barycentrics, for each vector.
template <StripOf kStrip>
class StripWeights {
 public:
  HWY_INLINE explicit StripWeights(const Fragments& f)
      : f_(f), of_columns_(kStrip == StripOf::Rows ? get(f.narrow.column_weights.data(), 0) : all(0)) {}

  HWY_INLINE Two<F32> operator[](size_t vector) const {
    if (kStrip == StripOf::Rows) return {of_columns_, all(f_.narrow.row_weights[vector])};
    const auto& [second, third] = f_.barycentrics[0];
    return {get(second.data(), vector * kLanes32), get(third.data(), vector * kLanes32)};
  }

 private:
  const Fragments& f_;
  F32 of_columns_;
};

template <StripOf kStrip>
void shade_slots(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  const StripWeights<kStrip> weights(f);
  for (const shader::Instruction& read : draw.shaded_reads) {
    const Interpolator varying(f.interpolants(), read.which);
    float* const slot = f.machine.slot(read.out[0]);
    for (size_t i = 0; i < vectors; ++i)
      put(varying.at(weights[i].first, weights[i].second), slot, i * kLanes32);
  }
}

bool run_combining_code(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  Machine& machine = f.machine;
  float* const own_uniforms = std::exchange(machine.uniforms, draw.uniforms);
  float* const slots = machine.slots;
  const size_t lanes = round_up(vectors * kLanes32, kLaneMultiple),
               at_once = draw.combine_samples ? shader::kWave : lanes;
  for (size_t first = 0; first < lanes; first += at_once) {
    machine.slots = slots + first;
    machine.lanes = std::min(lanes - first, at_once);
    run_code(draw.combine, machine);
  }
  machine.slots = slots;
  machine.uniforms = own_uniforms;
  const float* const alpha = draw.alpha;
  const auto least = [&]() SOFT9_LAMBDA {
    I32 bits = as_ints(get(alpha, 0));  // which are in the order of the floats
    for (size_t i = 1; i < vectors; ++i) bits = hn::Min(bits, as_ints(get(alpha, i * kLanes32)));
    return as_floats(bits);
  };
  return test_alpha(draw, vectors, f.narrow, least,
                    [&](size_t i) SOFT9_LAMBDA { return get(alpha, i * kLanes32); });
}

template <StripOf kStrip>
bool shade_strip(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  const Interpolants& p = f.interpolants();
  const Interpolator shadings[] = {
      {p, draw.shaded[0]}, {p, draw.shaded[1]}, {p, draw.shaded[2]}, {p, draw.shaded[3]}};
  const StripWeights<kStrip> weights(f);
  const auto shading = [&](size_t c, const Two<F32>& at)
                           SOFT9_LAMBDA { return clamp_to(shadings[c].at(at.first, at.second), all(1)); };
  const StripColours texels = draw.colours;
  const bool is_textured = draw.fetch_count > 0;
  const F32 per_full = all(1 / static_cast<float>(draw.fetches[0].full));
  const auto alpha = [&](size_t i) SOFT9_LAMBDA {
    return (is_textured ? alpha_of(colour_at(texels, i), per_full) : all(1)) * shading(kAlpha, weights[i]) *
           all(draw.tint_alpha);
  };
  const auto least = []() SOFT9_LAMBDA { return all(0); };  // a closer bound would cost as much as the test
  const bool drops = test_alpha(draw, vectors, f.narrow, least, alpha);
  const F32 full = all(is_textured ? 32767 : kFullChannel);
  const auto shade = [&](const Two<F32>& at) SOFT9_LAMBDA -> Channels16 {
    const auto both = [&](size_t low, size_t high) SOFT9_LAMBDA {
      return hn::BitCast(di16,
                         low_halves(truncate(shading(low, at) * full), truncate(shading(high, at) * full)));
    };
    return {both(kBlue, kRed), both(kGreen, kAlpha)};
  };
  const auto tint = [&](size_t i, const Channels16& own) SOFT9_LAMBDA {
    put_colour(is_textured ? times(colour_at(texels, i), own) : own, texels, i);
  };
  if constexpr (kStrip == StripOf::Blocks) {
    for (size_t i = 0; i < vectors; ++i) tint(i, shade(weights[i]));
  } else {
    // A rectangle's varyings change along one side at most, so a pixel's is its row's plus its column's
    // change.
    alignas(kVector) float of_rows[2][kStripVectors];
    for (size_t at = 0; at < vectors; at += kLanes32)
      put_colour(shade({all(0), get(f.narrow.row_weights.data(), at)}), {of_rows[0], of_rows[1]},
                 at / kLanes32);
    const Channels16 corner = shade({all(0), all(0)}), columns = shade({weights[0].first, all(0)});
    const Channels16 change{columns.first - corner.first, columns.second - corner.second};
    const auto spread = [](const float& pair)
                            SOFT9_LAMBDA { return hn::BitCast(di16, words(std::bit_cast<uint32_t>(pair))); };
    for (size_t i = 0; i < vectors; ++i)
      tint(i, {spread(of_rows[0][i]) + change.first, spread(of_rows[1][i]) + change.second});
  }
  return drops;
}

// The tint is left for blending.
bool take_texels(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  const StripColours colours = draw.colours;
  if (!draw.fetch_count)
    for (size_t i = 0; i < vectors; ++i) put_colour(split(words(~0U)), colours, i);
  const F32 per_full = all(1) / to_float(ints(draw.fetches[0].full)), tint = all(draw.tint_alpha);
  const auto least = [&]() SOFT9_LAMBDA {
    Channels16 colour = colour_at(colours, 0);
    for (size_t i = 1; i < vectors; ++i) colour.second = hn::Min(colour.second, colour_at(colours, i).second);
    return alpha_of(colour, per_full) * tint;
  };
  return test_alpha(draw, vectors, f.narrow, least,
                    [&](size_t i) SOFT9_LAMBDA { return alpha_of(colour_at(colours, i), per_full) * tint; });
}

template <StripOf kStrip>
HWY_INLINE bool combine_as(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  if (!draw.shaded_reads.empty()) shade_slots<kStrip>(draw, vectors, f);
  if (!draw.combine.empty()) return run_combining_code(draw, vectors, f);
  return draw.is_shaded() ? shade_strip<kStrip>(draw, vectors, f) : take_texels(draw, vectors, f);
}

}  // namespace

bool combine(const NarrowDraw& draw, StripOf strip, size_t vectors, Fragments& f) {
  assert(vectors > 0 && vectors <= kStripVectors);
  return strip == StripOf::Rows ? combine_as<StripOf::Rows>(draw, vectors, f)
                                : combine_as<StripOf::Blocks>(draw, vectors, f);
}

void prepare_combining(const NarrowDraw& draw, Machine& machine) {
  if (draw.combine_once.empty()) return;
  float* const own_uniforms = std::exchange(machine.uniforms, draw.uniforms);
  machine.lanes = 1;
  run_code(draw.combine_once, machine);
  machine.uniforms = own_uniforms;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
