// Sampling is a sum of probes, each of one or four texels of one slice of one level. Each step of a probe is
// a short loop over the batch, whose turns the processor can overlap.
#include "kernels/texture/address.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

using shader::Op;

// Within 0.01, and exact for powers of two.
HWY_INLINE F32 rough_log2(F32 v) {
  const U32 bits = as_words(v);
  const F32 m = to_float(bits & words(0x7FFFFF)) * all(0x1p-23F);
  return to_float(hn::ShiftRight<23>(bits)) - all(127) + m + all(0.3466F) * m * (all(1) - m);
}

struct Direction {
  F32 x, y, z;
};

// On the cube of side 1.
HWY_INLINE Direction onto_cube(const Direction& d) {
  const F32 shrink = all(0.5F) / greater(greater(hn::Abs(d.x), hn::Abs(d.y)), hn::Abs(d.z));
  return {d.x * shrink, d.y * shrink, d.z * shrink};
}

class Sampling {
 public:
  Sampling(const Instruction& instruction, Machine& machine)
      : sampler_(machine.samplers[instruction.which]),
        scratch_(machine.sampling),
        op_(sampler_.fetch4 ? Op::Sample : instruction.op),
        lanes_(machine.lanes),
        u_(machine.slot(instruction.in[0])),
        v_(machine.slot(instruction.in[1])),
        w_(machine.slot(instruction.in[2])),
        level_(sampler_.fetch4 ? nullptr : machine.slot(instruction.in[3])),
        filtering_{.out = {machine.slot(instruction.out[0]), machine.slot(instruction.out[1]),
                           machine.slot(instruction.out[2]), machine.slot(instruction.out[3])},
                   .reference = w_,
                   .taps = sampler_.magnifies_linearly || sampler_.fetch4 ? 4U : 1U,
                   .lanes = lanes_,
                   .adds = false,
                   .has_border = !sampler_.is_of_bytes && sampler_.has_border()} {}

  void run() {
    if (sampler_.is_of_bytes && sampler_.anisotropy == 1) return run_on_bytes();
    if (!sampler_.needs_lod() && is(Sampler::Shape::Flat) && !filtering_.has_border && !sampler_.fetch4) {
      with_constant<1, 4>(filtering_.taps,
                          [&](auto taps) SOFT9_LAMBDA { locate<taps, Varies::Nothing>(u_, v_, 0); });
      return finish_probe();
    }
    find_lods();
    if (is(Sampler::Shape::Cube)) find_faces();
    const bool has_second_level = choose_levels();
    for (int pass = 0; pass <= has_second_level; ++pass) {
      if (pass) move_to_next_level();
      for (int probe = 0; probe < most_probes_; ++probe) run_probe(probe);
    }
  }

 private:
  // From lane to lane, besides the coordinates.
  enum class Varies { Nothing, Level, Anything };

  [[nodiscard]] bool is(Sampler::Shape shape) const { return sampler_.shape == shape; }
  [[nodiscard]] HWY_INLINE F32 side(size_t axis) const {
    return all(static_cast<float>(sampler_.size[axis]));
  }

  void run_on_bytes() {
    ByteProbe probe{.u = u_, .v = v_, .lanes = lanes_, .by_level = sampler_.needs_lod()};
    if (probe.by_level) find_lods();
    const bool has_second_level = probe.by_level && choose_levels();
    sample_bytes(sampler_, scratch_, probe);
    if (has_second_level) {
      move_to_next_level();
      probe.is_second_level = true;
      sample_bytes(sampler_, scratch_, probe);
    }
    bytes_to_floats(sampler_, scratch_, filtering_.out, lanes_);
  }

  // Those of a quad are its top left pixel's.
  HWY_INLINE F32 lod_from_derivatives(size_t at) {
    Direction here{get(u_, at), get(v_, at), is(Sampler::Shape::Flat) ? hn::Zero(df32) : get(w_, at)};
    if (is(Sampler::Shape::Cube)) here = onto_cube(here);
    const F32 depth = side(is(Sampler::Shape::Cube) ? 0 : 2);
    const auto step_to = [&](auto lane) SOFT9_LAMBDA -> Direction {
      const auto step = [](F32 v) SOFT9_LAMBDA {
        return hn::Broadcast<decltype(lane)::value>(v) - hn::Broadcast<0>(v);
      };
      return {step(here.x), step(here.y), step(here.z)};
    };
    const auto squared_texels = [&](const Direction& d) SOFT9_LAMBDA {
      const F32 x = d.x * side(0), y = d.y * side(1), z = d.z * depth;
      return clamp_to(x * x + y * y + z * z, all(1e30F));
    };
    const Direction ddx = step_to(std::integral_constant<int, 1>()),
                    ddy = step_to(std::integral_constant<int, 2>());
    const F32 ddx_squared = squared_texels(ddx), ddy_squared = squared_texels(ddy);
    const F32 longer = hn::Max(ddx_squared, ddy_squared);
    if (sampler_.anisotropy == 1) return rough_log2(longer) * all(0.5F);

    // Probes are no nearer each other than a texel, or than the footprint is wide.
    const F32 ratio = hn::Sqrt(longer / hn::Max(hn::Min(ddx_squared, ddy_squared), all(1)));
    const F32 probes =
        hn::Min(hn::Max(hn::Ceil(ratio - all(0.05F)), all(1)), all(static_cast<float>(sampler_.anisotropy)));
    put(probes, scratch_.probes.data(), at);
    put(hn::IfThenElse(ddx_squared > ddy_squared, ddx.x, ddy.x) / probes, scratch_.probe_u.data(), at);
    put(hn::IfThenElse(ddx_squared > ddy_squared, ddx.y, ddy.y) / probes, scratch_.probe_v.data(), at);
    most_probes_ = std::max(most_probes_, static_cast<int>(hn::GetLane(hn::MaxOfLanes(df32, probes))));
    const F32 shrunk = hn::Min(hn::Max(ratio, all(1)), probes);
    return rough_log2(longer / (shrunk * shrunk)) * all(0.5F);
  }

  void find_lods() {
    const F32 bias = all(sampler_.lod_bias - static_cast<float>(sampler_.top_level));
    for (size_t at = 0; at < lanes_; at += kLanes32) {
      F32 lod = op_ == Op::SampleLevel || !sampler_.needs_lod() ? bias : lod_from_derivatives(at) + bias;
      if (level_) lod = lod + get(level_, at);
      put(lod, scratch_.lod.data(), at);
    }
  }

  void find_faces() {
    for (size_t at = 0; at < lanes_; at += kLanes32) {
      const Direction raw{get(u_, at), get(v_, at), get(w_, at)}, d = onto_cube(raw);
      const auto on_x = hn::And(hn::Abs(raw.x) >= hn::Abs(raw.y), hn::Abs(raw.x) > hn::Abs(raw.z));
      const auto on_y = hn::AndNot(on_x, hn::Abs(raw.y) > hn::Abs(raw.z));
      const auto pick = [&](F32 x, F32 y, F32 z)
                            SOFT9_LAMBDA { return hn::IfThenElse(on_x, x, hn::IfThenElse(on_y, y, z)); };
      const auto negative = pick(raw.x, raw.y, raw.z) < hn::Zero(df32);
      const F32 sign = hn::IfThenElse(negative, all(-1), all(1));
      put(pick(hn::Neg(d.z * sign), d.x, d.x * sign) + all(0.5F), scratch_.u.data(), at);
      put(pick(hn::Neg(d.y), d.z * sign, hn::Neg(d.y)) + all(0.5F), scratch_.v.data(), at);
      const I32 face = truncate(pick(all(0), all(2), all(4)) + hn::IfThenElseZero(negative, all(1)));
      put(as_words(face) * words(sampler_.face_pitch), scratch_.face_offset.data(), at);
    }
    u_ = scratch_.u.data();
    v_ = scratch_.v.data();
  }

  // Sets each lane's filter, and its finer level with that one's share. Says whether any has a share left.
  bool choose_levels() {
    const bool blends = sampler_.mip_filter == MipFilter::Linear;
    const F32 coarsest = all(static_cast<float>(sampler_.levels.size() - 1));
    const F32 skipped = all(static_cast<float>(sampler_.levels.begin - sampler_.top_level));
    uint32_t filtered = 0, between = 0;
    for (size_t at = 0; at < lanes_; at += kLanes32) {
      const F32 lod = get(scratch_.lod.data(), at);
      const auto minifies = lod > all(kLodTolerance);
      const I32 linear = hn::IfThenElse(hn::RebindMask(di32, minifies), ints(-sampler_.minifies_linearly),
                                        ints(-sampler_.magnifies_linearly));
      const F32 level =
          clamp_to(hn::IfThenElseZero(minifies, blends ? lod : lod + all(0.5F)) - skipped, coarsest);
      const F32 rest = blends ? level - hn::Floor(level) : hn::Zero(df32);
      put(linear, scratch_.linear.data(), at);
      put(truncate(level) + ints(sampler_.levels.begin), scratch_.level.data(), at);
      put(all(1) - rest, scratch_.level_share.data(), at);
      filtered |= bits_of(linear < ints(0));
      between |= bits_of(rest > hn::Zero(df32));
    }
    filtering_.taps = filtered || sampler_.fetch4 ? 4 : 1;
    return between != 0;
  }

  void move_to_next_level() {
    for (size_t at = 0; at < lanes_; at += kLanes32) {
      put(hn::Min(get(scratch_.level.data(), at) + ints(1), ints(sampler_.levels.end - 1)),
          scratch_.level.data(), at);
      put(all(1) - get(scratch_.level_share.data(), at), scratch_.level_share.data(), at);
    }
  }

  void run_probe(int probe) {
    const bool moves = most_probes_ > 1;
    shares_ = moves ? scratch_.share.data() : scratch_.level_share.data();
    for (size_t at = 0; at < lanes_ && moves; at += kLanes32) {
      const F32 probes = get(scratch_.probes.data(), at), number = all(static_cast<float>(probe));
      const F32 along = number + all(0.5F) - probes * all(0.5F);
      put(get(u_, at) + along * get(scratch_.probe_u.data(), at), scratch_.moved_u.data(), at);
      put(get(v_, at) + along * get(scratch_.probe_v.data(), at), scratch_.moved_v.data(), at);
      put(hn::IfThenElseZero(number < probes, get(scratch_.level_share.data(), at) / probes),
          scratch_.share.data(), at);
    }
    const float* const u = moves ? scratch_.moved_u.data() : u_;
    const float* const v = moves ? scratch_.moved_v.data() : v_;
    const int slices = is(Sampler::Shape::Volume) && filtering_.taps == 4 ? 2 : 1;
    for (int slice = 0; slice < slices; ++slice) {
      with_constant<1, 4>(filtering_.taps, [&](auto taps) SOFT9_LAMBDA {
        if (is(Sampler::Shape::Flat) && !filtering_.has_border && !sampler_.fetch4)
          return locate<taps, Varies::Level>(u, v, 0);
        locate<taps, Varies::Anything>(u, v, slice);
      });
      finish_probe();
    }
  }

  void finish_probe() {
    fetch_texels(sampler_, scratch_, filtering_.taps, lanes_);
    filter_texels(sampler_, scratch_, filtering_);
    filtering_.adds = true;
  }

  // The two weights along one direction. A border's texels have none.
  static HWY_INLINE Two<F32> weights_of(const Taps& taps, I32 size, bool has_border) {
    const F32 second = to_float(taps.fraction) * all(1.0F / 256), first = all(1) - second;
    if (!has_border) return {first, second};
    return {hn::IfThenZeroElse(hn::RebindMask(df32, is_outside(taps.unbounded, size)), first),
            hn::IfThenZeroElse(hn::RebindMask(df32, is_outside(taps.unbounded + ints(1), size)), second)};
  }

  // Finds each tap's offset and weight.
  template <size_t kTaps, Varies kVaries>
  HWY_NOINLINE void locate(const float* u, const float* v, int slice) {
    constexpr bool kAny = kVaries == Varies::Anything;
    const Sampler& sampler = sampler_;
    SampleScratch& out = scratch_;
    const Format& format = *sampler.format;
    const std::array<Addressing, 3> modes = sampler.addressing;
    const bool has_blocks = format.block.width > 1, fetch4 = kAny && sampler.fetch4;
    const Shift32 block_width(format.block.width / 2), block_height(format.block.height / 2);
    const U32 bytes = words(format.bytes);
    const int top = sampler.levels.begin;
    const auto top_side = [&](size_t axis)
                              SOFT9_LAMBDA { return ints(std::max(sampler.size[axis] >> top, 1)); };
    I32 width = top_side(0), height = top_side(1), linear = ints(kTaps == 4 ? -1 : 0), level = ints(top);
    U32 base = words(sampler.level_offsets[top]), pitch = words(sampler.row_pitches[top]);

    for (size_t at = 0, lanes = lanes_; at < lanes; at += kLanes32) {
      F32 share = all(1);
      const auto side_of_level = [&](size_t axis) SOFT9_LAMBDA {
        return hn::Max(as_ints(words(sampler.size[axis]) >> as_words(level)), ints(1));
      };
      if constexpr (kVaries != Varies::Nothing) {
        level = get(out.level.data(), at);
        width = side_of_level(0);
        height = side_of_level(1);
        linear = fetch4 ? ints(0) : get(out.linear.data(), at);
        base = as_words(by_level(sampler.level_offsets, level));
        pitch = as_words(by_level(sampler.row_pitches, level));
        share = get(shares_, at);
      }
      const F32 whole_share = share;
      if (kAny && is(Sampler::Shape::Cube)) base = base + get(out.face_offset.data(), at);
      F32 slice_share = whole_share;
      if (kAny && is(Sampler::Shape::Volume)) {
        const Taps z = address(modes[2], get(w_, at), side_of_level(2), linear);
        const auto of_slice = [&](const Two<F32>& both)
                                  SOFT9_LAMBDA { return whole_share * (slice ? both.second : both.first); };
        base = base + as_words((slice ? z.second : z.first) * by_level(sampler.slice_pitches, level));
        slice_share = of_slice(weights_of(z, side_of_level(2), false));
        share = of_slice(weights_of(z, side_of_level(2), modes[2] == Addressing::Border));
      }

      const Taps x = address(modes[0], get(u, at), width, linear),
                 y = address(modes[1], get(v, at), height, linear);
      const Two<F32> across = weights_of(x, width, kAny && modes[0] == Addressing::Border);
      const Two<F32> down = weights_of(y, height, kAny && modes[1] == Addressing::Border);
      F32 total = hn::Zero(df32);
      unrolled<kTaps>([&](auto tap) SOFT9_LAMBDA {
        const U32 column = as_words(tap % 2 ? x.second : x.first),
                  row = as_words(tap / 2 ? y.second : y.first);
        if (has_blocks) {
          put(base + block_height.right(row) * pitch + block_width.right(column) * bytes,
              out.offsets[tap].data(), at);
          put(hn::ShiftLeft<2>(row & words(3)) | (column & words(3)), out.places[tap].data(), at);
        } else {
          put(base + row * pitch + column * bytes, out.offsets[tap].data(), at);
        }
        const F32 row_weight = tap / 2 ? down.second : down.first;
        const F32 weight = kTaps == 1 && !kAny
                               ? share
                               : (tap % 2 ? across.second : across.first) *
                                     (kVaries == Varies::Nothing ? row_weight : row_weight * share);
        put(weight, out.weights[tap].data(), at);
        total = total + weight;
      });
      if (kAny) put(slice_share - total, out.border_weight.data(), at);
      out.neighbours[at / kLanes32] = kTaps == 4 && !fetch4 && are_neighbours(x);
    }
  }

  const Sampler& sampler_;
  SampleScratch& scratch_;
  Op op_;
  size_t lanes_;
  const float *u_, *v_, *w_, *level_;
  Filtering filtering_;
  int most_probes_ = 1;
  const float* shares_ = nullptr;
};

}  // namespace

void sample_texture(const Instruction& instruction, Machine& machine) {
  Sampling(instruction, machine).run();
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
