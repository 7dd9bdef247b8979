// A sample is a mean of probes: along an anisotropic footprint, and in two levels. A probe is made only for
// the vectors that need it.
#include "kernels/texture/steps.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

HWY_INLINE void move_along(const Footprints& footprints, int number, SampleScratch& scratch) {
  const F32 middle = all(static_cast<float>(number) + 0.5F);
  for_each_vector(footprints.with_probe[number], [&](size_t at) SOFT9_LAMBDA {
    const F32 along = middle - get(scratch.probes.data(), at) * all(0.5F);
    put(get(footprints.u, at) + along * get(scratch.probe_u.data(), at), scratch.moved_u.data(), at);
    put(get(footprints.v, at) + along * get(scratch.probe_v.data(), at), scratch.moved_v.data(), at);
  });
}

// Floats are summed. Bytes keep a running mean, which leaves an even colour exactly as it is; so their
// weights are of the probes so far.
HWY_INLINE const float* probe_weights(const Probe& probe, int number, bool moves, bool is_running,
                                      SampleScratch& scratch) {
  if (!moves && probe.is_coarser) return scratch.rest.data();
  if (is_running && probe.is_first) return nullptr;
  const F32 before = all(static_cast<float>(number));
  for_each_vector(probe.vectors, [&](size_t at) SOFT9_LAMBDA {
    const F32 rest = get(scratch.rest.data(), at), own = probe.is_coarser ? rest : all(1) - rest;
    if (!moves) return put(own, scratch.weight.data(), at);
    const F32 probes = get(scratch.probes.data(), at);
    const F32 whole = is_running ? before + (probe.is_coarser ? all(1) : own) : probes;
    put(hn::IfThenElseZero(before < probes, own / whole), scratch.weight.data(), at);
  });
  return scratch.weight.data();
}

}  // namespace

void sample_texture(const Instruction& instruction, Machine& machine) {
  const Sampler& sampler = machine.samplers[instruction.which];
  SampleScratch& scratch = machine.sampling;
  FloatResults results{.w = machine.slot(instruction.in[2])};
  unrolled<4>([&](auto c) SOFT9_LAMBDA { results.out[c] = machine.slot(instruction.out[c]); });
  const auto take = [&](const Probe& probe) SOFT9_LAMBDA {
    if (sampler.is_of_bytes) return sample_bytes(sampler, scratch, probe);
    sample_floats(sampler, scratch, probe, results);
  };

  if (!sampler.needs_lod() && sampler.shape != Sampler::Shape::Cube) {
    take({machine.slot(instruction.in[0]), machine.slot(instruction.in[1]), vectors_in(machine.lanes),
          sampler.magnifies_linearly || sampler.fetch4, sampler.levels.begin});
  } else {
    const Footprints footprints = find_footprints(instruction, machine);
    const bool moves = footprints.with_probe[1] != 0;
    Probe probe{.u = moves ? scratch.moved_u.data() : footprints.u,
                .v = moves ? scratch.moved_v.data() : footprints.v,
                .filters = footprints.filters || sampler.fetch4,
                .level = sampler.levels.begin,
                .by_level = true};
    for (int number = 0; number < sampler.anisotropy && footprints.with_probe[number]; ++number) {
      if (moves) move_along(footprints, number, scratch);
      for (const bool is_coarser : {false, true}) {
        probe.vectors =
            footprints.with_probe[number] & (is_coarser ? footprints.between_levels : ~VectorSet{0});
        if (!probe.vectors) break;
        probe.is_coarser = is_coarser;
        probe.weights = probe_weights(probe, number, moves, sampler.is_of_bytes, scratch);
        take(probe);
        probe.is_first = false;
      }
    }
  }
  if (sampler.is_of_bytes) bytes_to_floats(sampler, scratch, results.out, machine.lanes);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
