// Each quad of a batch may belong to another primitive. It reads its corners' varyings where they lie, so a
// triangle needs no set-up for them.
#include "kernels/output/planes.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Calls body(blocks), where blocks(at, part) has part(interpolants) for each quad from lane `at` on.
template <class Body>
HWY_INLINE void with_primitives(const Fragments& f, const Body& body) {
  if (f.quads[0].primitive == f.quads[f.machine.lanes / 4 - 1].primitive) {
    const Interpolants only = f.primitives[f.quads[0].primitive];
    return body([&](size_t, const auto& part) SOFT9_LAMBDA { return repeated_block(part(only)); });
  }
  body([&](size_t at, const auto& part) SOFT9_LAMBDA {
    return load_blocks([&](size_t block) SOFT9_LAMBDA { return part(f.primitives[f.quads[at / 4 + block].primitive]); });
  });
}

HWY_INLINE I32 quads_at(const Fragments& f, size_t at) { return load(di32, reinterpret_cast<const uint8_t*>(&f.quads[at / 4])); }
HWY_INLINE F32 columns_of(I32 quads) { return to_float(hn::Broadcast<0>(quads) + quad_column()); }
HWY_INLINE F32 rows_of(I32 quads) { return to_float(hn::Broadcast<1>(quads) + quad_row()); }

// A pixel that is partly covered is taken at its first covered sample.
HWY_INLINE Two<F32> centroid_offsets(const PixelState& state, I32 quads) {
  const U32 own = as_words(hn::Broadcast<2>(quads)) >> (hn::Iota(du32, 0) & words(3));
  Two<F32> offsets{hn::Zero(df32), hn::Zero(df32)};
  uint32_t whole = 0;
  for (int s = state.samples; s-- > 0;) {
    const auto covered = hn::RebindMask(df32, hn::TestBit(own, words(1U << 4 * s)));
    const Point position = sample_position(state.samples, s);
    offsets = {hn::IfThenElse(covered, all(static_cast<float>(position.x) / 16), offsets.first),
               hn::IfThenElse(covered, all(static_cast<float>(position.y) / 16), offsets.second)};
    whole |= (state.sample_mask >> s & 1U) << 4 * s;
  }
  const auto is_whole = hn::RebindMask(df32, (own & words(whole)) == words(whole));
  return {hn::IfThenZeroElse(is_whole, offsets.first), hn::IfThenZeroElse(is_whole, offsets.second)};
}

}  // namespace

void find_barycentrics(Fragments& f) {
  with_primitives(f, [&](const auto& blocks) SOFT9_LAMBDA {
    for (size_t at = 0; at < f.machine.lanes; at += kLanes32) {
      const PlaneBlocks planes{blocks(at, [](const Interpolants& p) { return &p.second; }), blocks(at, [](const Interpolants& p) { return &p.third; }),
                               blocks(at, [](const Interpolants& p) { return &p.sum; })};
      const I32 quads = quads_at(f, at);
      const Barycentrics centre = barycentrics_at(planes, columns_of(quads), rows_of(quads));
      put(centre.second, f.shares[0][0].data(), at);
      put(centre.third, f.shares[0][1].data(), at);
      put(centre.w, f.w.data(), at);
      if (!f.state->needs_centroids) continue;
      const auto [dx, dy] = centroid_offsets(*f.state, quads);
      const Barycentrics centroid = barycentrics_at(planes, columns_of(quads) + dx, rows_of(quads) + dy);
      put(centroid.second, f.shares[1][0].data(), at);
      put(centroid.third, f.shares[1][1].data(), at);
    }
  });
}

void interpolate(const Instruction& instruction, Machine& machine) {
  const Fragments& f = *machine.fragments;
  const size_t first = size_t{4} * (instruction.which % shader::kCentroid), lanes = machine.lanes;
  const auto& shares = f.shares[instruction.which / shader::kCentroid];
  float* out[4];
  for (size_t c = 0; c < 4; ++c) out[c] = machine.slot(instruction.out[c]);
  with_primitives(f, [&](const auto& blocks) SOFT9_LAMBDA {
    for (size_t at = 0; at < lanes; at += kLanes32) {
      const auto corner = [&](size_t which) SOFT9_LAMBDA { return blocks(at, [&](const Interpolants& p) { return p.corners[which] + first; }); };
      const F32 base = corner(0), to_second = corner(1) - base, to_third = corner(2) - base;
      const F32 second = get(shares[0].data(), at), third = get(shares[1].data(), at);
      unrolled<4>([&](auto c) SOFT9_LAMBDA {
        constexpr int kLane = decltype(c)::value;
        if (out[c]) put(between_corners(hn::Broadcast<kLane>(base), hn::Broadcast<kLane>(to_second), hn::Broadcast<kLane>(to_third), second, third), out[c], at);
      });
    }
  });
}

void read_builtin(const Instruction& instruction, Machine& machine) {
  const Fragments& f = *machine.fragments;
  const auto value = [&](size_t at) SOFT9_LAMBDA {
    const auto plane = [&](Interpolants::Plane Interpolants::*which) SOFT9_LAMBDA {
      return load_blocks([&](size_t block) SOFT9_LAMBDA { return &(f.primitives[f.quads[at / 4 + block].primitive].*which); });
    };
    const F32 x = columns_of(quads_at(f, at)), y = rows_of(quads_at(f, at));
    switch (static_cast<shader::Builtin>(instruction.which)) {
      case shader::Builtin::X: return x;
      case shader::Builtin::Y: return y;
      case shader::Builtin::W: return get(f.w.data(), at);
      case shader::Builtin::Face: return hn::Broadcast<3>(plane(&Interpolants::depth));
      case shader::Builtin::Depth: break;
    }
    return plane_at(plane(&Interpolants::depth), x - hn::Broadcast<3>(plane(&Interpolants::second)), y - hn::Broadcast<3>(plane(&Interpolants::third)));
  };
  for (size_t at = 0; at < machine.lanes; at += kLanes32) put(value(at), machine.slot(instruction.out[0]), at);
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
