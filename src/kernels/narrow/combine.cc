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
      : f_(f),
        of_columns_(kStrip == StripOf::Rows ? get(f.narrow.column_weights.data(), f.narrow.first_column)
                                            : all(0)) {}

  HWY_INLINE Two<F32> operator[](size_t vector) const {
    if (kStrip == StripOf::Rows) return {of_columns_, all(f_.narrow.row_weights[vector])};
    const auto& [second, third] = f_.barycentrics[0];
    return {get(second.data(), vector * kLanes32), get(third.data(), vector * kLanes32)};
  }

 private:
  const Fragments& f_;
  F32 of_columns_;
};

// Two varyings, clamped, as a pair of channels.
class Gradient {
 public:
  // Code has one for each of its reads, and a product one for each half of its colour.
  static size_t count_in(const NarrowDraw& draw) {
    return draw.shaded_reads.empty() ? 2 : draw.shaded_reads.size();
  }

  static HWY_INLINE Gradient of(const NarrowDraw& draw, size_t index, const Interpolants& p) {
    if (draw.shaded_reads.empty())
      return {p, draw.shaded[index ? kGreen : kBlue], draw.shaded[index ? kAlpha : kRed],
              draw.fetch_count ? INT16_MAX : kFullChannel};
    const auto [low, high] = std::bit_cast<shader::ShadedPlaces>(draw.shaded_reads[index].which);
    return {p, low, high, kFullChannel};
  }

  [[nodiscard]] HWY_INLINE I16 at(const Two<F32>& weights) const {
    const auto channel = [&](const Interpolator& varying) SOFT9_LAMBDA {
      return truncate(clamp_to(varying.at(weights.first, weights.second), all(1)) * full_);
    };
    return hn::BitCast(di16, low_halves(channel(low_), channel(high_)));
  }

 private:
  HWY_INLINE Gradient(const Interpolants& p, uint32_t low, uint32_t high, int full)
      : low_(p, low), high_(p, high), full_(to_float(ints(full))) {}

  Interpolator low_, high_;
  F32 full_;
};

// Gives a function from a vector's number to its part of a Gradient.
template <StripOf kStrip>
HWY_INLINE auto strip_of_gradient(const NarrowDraw& draw, size_t index, Fragments& f) {
  if constexpr (kStrip == StripOf::Rows) {
    const UprightGradient& upright = f.narrow.gradients[index];
    const I16 change = hn::BitCast(di16, get(upright.by_column.data(), f.narrow.first_column));
    return [&upright, change](size_t row) SOFT9_LAMBDA { return repeated(upright.of_row[row]) + change; };
  } else {
    return [gradient = Gradient::of(draw, index, f.interpolants()), weights = StripWeights<kStrip>(f)](
               size_t block) SOFT9_LAMBDA { return gradient.at(weights[block]); };
  }
}

template <StripOf kStrip>
void shade_slots(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  const StripWeights<kStrip> weights(f);
  for (size_t index = 0; index < draw.shaded_reads.size(); ++index) {
    const shader::Instruction& read = draw.shaded_reads[index];
    const auto fill = [&](size_t result, const auto& value) SOFT9_LAMBDA {
      float* const slot = f.machine.slot(read.out[result]);
      for (size_t i = 0; i < vectors; ++i) put(value(i), slot, i * kLanes32);
    };
    const auto [low, high] = std::bit_cast<shader::ShadedPlaces>(read.which);
    for (const size_t half : {0, 1}) {
      if (read.out[half] == shader::kNoOperand) continue;
      const Interpolator varying(f.interpolants(), half ? high : low);
      fill(half, [&](size_t i) SOFT9_LAMBDA { return varying.at(weights[i].first, weights[i].second); });
    }
    if (read.out[2] == shader::kNoOperand) continue;
    const auto pair = strip_of_gradient<kStrip>(draw, index, f);
    fill(2, [&](size_t i) SOFT9_LAMBDA { return as_floats(pair(i)); });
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
  const Interpolator shading(f.interpolants(), draw.shaded[kAlpha]);
  const StripWeights<kStrip> weights(f);
  const StripColours texels = draw.colours;
  const bool is_textured = draw.fetch_count > 0;
  const F32 per_full = all(1 / static_cast<float>(draw.fetches[0].full));
  const auto alpha = [&](size_t i) SOFT9_LAMBDA {
    return (is_textured ? alpha_of(colour_at(texels, i), per_full) : all(1)) *
           clamp_to(shading.at(weights[i].first, weights[i].second), all(1)) * all(draw.tint_alpha);
  };
  const auto least = []() SOFT9_LAMBDA { return all(0); };  // a closer bound would cost as much as the test
  const bool drops = test_alpha(draw, vectors, f.narrow, least, alpha);
  const auto first = strip_of_gradient<kStrip>(draw, 0, f), second = strip_of_gradient<kStrip>(draw, 1, f);
  for (size_t i = 0; i < vectors; ++i) {
    const Channels16 own{first(i), second(i)};
    put_colour(is_textured ? times(colour_at(texels, i), own) : own, texels, i);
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

void prepare_gradients(const NarrowDraw& draw, size_t rows, size_t columns, Fragments& f) {
  NarrowScratch& scratch = f.narrow;
  for (size_t index = 0; index < Gradient::count_in(draw); ++index) {
    const Gradient gradient = Gradient::of(draw, index, f.interpolants());
    UprightGradient& upright = scratch.gradients[index];
    const I16 corner = gradient.at({all(0), all(0)});
    for (size_t at = 0; at < rows; at += kLanes32)
      put(as_words(gradient.at({all(0), get(scratch.row_weights.data(), at)})), upright.of_row.data(), at);
    for (size_t at = 0; at < columns; at += kLanes32)
      put(as_words(gradient.at({get(scratch.column_weights.data(), at), all(0)}) - corner),
          upright.by_column.data(), at);
  }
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
