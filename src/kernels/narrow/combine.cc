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

// channel(c) is within 0..1.
template <class Value>
HWY_INLINE Channels16 narrowed(const Value& channel, F32 full) {
  const auto code = [&](size_t c) SOFT9_LAMBDA { return truncate(channel(c) * full); };
  return {hn::BitCast(di16, low_halves(code(kBlue), code(kRed))),
          hn::BitCast(di16, low_halves(code(kGreen), code(kAlpha)))};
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
  const F32 per_full = all(is_textured ? 1 / static_cast<float>(full_texel(*draw.fetches[0].sampler)) : 1);
  test_alpha(draw, 0, vectors, scratch, [&](size_t i) SOFT9_LAMBDA {
    return (is_textured ? alpha_of(colour_at(texels, i), per_full) : all(1)) * shading(kAlpha, i) *
           all(draw.tint[kAlpha]);
  });
  const F32 full = all(is_textured ? 32767 : kFullChannel);
  for (size_t i = 0; i < vectors; ++i) {
    const Channels16 own = narrowed([&](size_t c) SOFT9_LAMBDA { return shading(c, i); }, full);
    put_colour(is_textured ? times(colour_at(texels, i), own) : own, scratch.colours, i);
  }
}

}  // namespace

Combined combine(const NarrowDraw& draw, size_t vectors, Fragments& f) {
  NarrowScratch& scratch = f.narrow;
  Combined result{&scratch.colours, draw.tint};
  if (!draw.combine.empty()) {
    run_combining_code(draw, vectors, f);
    return result;
  }
  const int full = draw.fetch_count ? full_texel(*draw.fetches[0].sampler) : kFullChannel;
  if (full == kFullWideChannel)
    for (float& factor : result.tint) factor /= 2;
  if (draw.is_shaded()) {
    shade_strip(draw, vectors, f);
    return result;
  }
  if (draw.fetch_count) result.colours = scratch.texels.data();
  for (size_t i = 0; i < vectors && !draw.fetch_count; ++i) put_colour(split(words(~0U)), scratch.colours, i);
  const F32 per_full = all(1 / static_cast<float>(full)), tint = all(draw.tint[kAlpha]);
  test_alpha(draw, 0, vectors, scratch,
             [&](size_t i) SOFT9_LAMBDA { return alpha_of(colour_at(*result.colours, i), per_full) * tint; });
  return result;
}

void prepare_combining(const NarrowDraw& draw, Machine& machine) {
  if (draw.combine_once.empty()) return;
  float* const own_uniforms = std::exchange(machine.uniforms, draw.uniforms);
  machine.lanes = 1;
  run_code(draw.combine_once, machine);
  machine.uniforms = own_uniforms;
}

void read_fetched(const Instruction& instruction, Machine& machine) {
  const NarrowScratch& scratch = machine.fragments->narrow;
  const uint32_t* const texels = &scratch.texels[instruction.which][2 * scratch.first_vector * kLanes32];
  const float per_full =
      1 / static_cast<float>(full_texel(*scratch.draw->fetches[instruction.which].sampler));
  const size_t lanes = machine.lanes;
  unrolled<4>([&](auto c) SOFT9_LAMBDA {
    constexpr int kByte = kA8R8G8B8.channels[decltype(c)::value].shift / 8;
    float* const out = machine.slot(instruction.out[c]);
    for_each_lane_multiple(out ? lanes : 0, [&](size_t at) SOFT9_LAMBDA {
      const U32 both = get(texels, 2 * at + kByte % 2 * kLanes32);
      put(to_float(kByte < 2 ? both & words(0xFFFF) : hn::ShiftRight<16>(both)) * all(per_full), out, at);
    });
  });
}

void write_combined(const Instruction& instruction, Machine& machine) {
  NarrowScratch& scratch = machine.fragments->narrow;
  const size_t first = scratch.first_vector, vectors = machine.lanes / kLanes32;
  const float* in[4];
  unrolled<4>([&](auto c) SOFT9_LAMBDA { in[c] = machine.slot(instruction.in[c]); });
  for (size_t i = 0; i < vectors; ++i)
    put_colour(narrowed([&](size_t c) SOFT9_LAMBDA { return get(in[c], i * kLanes32); }, all(kFullChannel)),
               scratch.colours, first + i);
  test_alpha(*scratch.draw, first, vectors, scratch,
             [&](size_t i) SOFT9_LAMBDA { return get(in[kAlpha], i * kLanes32); });
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
