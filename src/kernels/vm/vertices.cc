// Between vertices as they lie in memory and one lane each.
#include "kernels/vector_lanes.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

HWY_INLINE void put_results(const Four& results, const Instruction& instruction, Machine& machine,
                            size_t at) {
  unrolled<4>([&](auto c) SOFT9_LAMBDA {
    if (float* const out = machine.slot(instruction.out[c])) put(results.at[c], out, at);
  });
}

HWY_INLINE Four get_operands(const Instruction& instruction, Machine& machine, size_t at) {
  Four operands;
  unrolled<4>([&](auto c) SOFT9_LAMBDA {
    const float* const in = machine.slot(instruction.in[c]);
    operands.at[c] = in ? get(in, at) : hn::Zero(df32);
  });
  return operands;
}

struct IntegerFields {
  int bits;
  bool is_signed;
  float full_scale;
};

constexpr IntegerFields fields_of(ElementType type) {
  using enum ElementType;
  switch (type) {
    case UByte4: return {.bits = 8, .is_signed = false, .full_scale = 1};
    case Short2:
    case Short4: return {.bits = 16, .is_signed = true, .full_scale = 1};
    case Short2N:
    case Short4N: return {.bits = 16, .is_signed = true, .full_scale = 32767};
    case UShort2N:
    case UShort4N: return {.bits = 16, .is_signed = false, .full_scale = 65535};
    case UDec3: return {.bits = 10, .is_signed = false, .full_scale = 1};
    case Dec3N: return {.bits = 10, .is_signed = true, .full_scale = 511};
    default: return {.bits = 8, .is_signed = false, .full_scale = 255};
  }
}

HWY_NOINLINE Four decoded(ElementType type, const Four& raw) {
  if (type == ElementType::Half2 || type == ElementType::Half4) {
    const Two<F32> low = halves_to_floats(as_words(raw.at[0])), high = halves_to_floats(as_words(raw.at[1]));
    return {low.first, low.second, high.first, high.second};
  }
  const auto [bits, is_signed, full_scale] = fields_of(type);
  Four result = raw;
  for (int c = 0; c < (bits == 10 ? 3 : 4); ++c) {
    const int shift = (type == ElementType::PackedColour && c < 3 ? 2 - c : c) * bits;
    const U32 on_top = hn::ShiftLeftSame(as_words(raw.at[shift / 32]), 32 - bits - shift % 32);
    const I32 field = is_signed ? hn::ShiftRightSame(as_ints(on_top), 32 - bits)
                                : as_ints(hn::ShiftRightSame(on_top, 32 - bits));
    result.at[c] = full_scale == 1 ? to_float(field) : greater(to_float(field) / all(full_scale), all(-1));
  }
  return result;
}

HWY_INLINE void store_fours(const Four& values, const VertexWave& wave, size_t at, size_t offset) {
  const Four rows = transposed(values);
  uint8_t* const first = wave.vertices + at * wave.vertex_bytes + offset;
  unrolled<4>([&](auto k) SOFT9_LAMBDA {
    for_each_block(as_bytes(rows.at[k]), [&](size_t block, auto bytes) SOFT9_LAMBDA {
      hn::StoreU(bytes, dblock, first + (4 * block + k) * wave.vertex_bytes);
    });
  });
}

}  // namespace

void read_element(const Instruction& instruction, Machine& machine) {
  const VertexWave wave = *machine.vertices;
  const VertexElement element = wave.elements[instruction.which];
  const VertexStream stream = wave.streams[element.stream];
  const uint8_t* const start = stream.start + element.offset;
  for (size_t at = 0; at < machine.lanes; at += kLanes32) {
    // Spare lanes repeat the last vertex, so that they keep no loop running.
    const auto place = [&](size_t lane)
                           SOFT9_LAMBDA { return wave.first + std::min(at + lane, wave.count - 1); };
    const Four raw =
        stream.numbers
            ? load_fours([&](size_t lane)
                             SOFT9_LAMBDA { return start + stream.numbers[place(lane)] * stream.stride; })
            : load_fours([&](size_t lane) SOFT9_LAMBDA { return start + place(lane) * stream.stride; });
    put_results(element.type <= ElementType::FourFloats ? raw : decoded(element.type, raw), instruction,
                machine, at);
  }
}

// Outside the table there are zeros.
void look_up(const Instruction& instruction, Machine& machine) {
  static constexpr Float4 kZeros{};
  const std::span<const Float4> table = machine.table;
  for (size_t at = 0; at < machine.lanes; at += kLanes32) {
    alignas(kVector) int32_t indices[kLanes32];
    put(truncate(clamp_to(get(machine.slot(instruction.in[0]), at) + all(1), all(1e6F))) - ints(1), indices,
        0);
    const auto entry = [&](size_t lane) SOFT9_LAMBDA {
      const auto index = static_cast<uint32_t>(indices[lane]);
      return index < table.size() ? &table[index] : &kZeros;
    };
    put_results(load_fours(entry), instruction, machine, at);
  }
}

void write_position(const Instruction& instruction, Machine& machine) {
  const VertexWave wave = *machine.vertices;
  const Projection projection = *wave.projection;
  for (size_t at = 0; at < machine.lanes; at += kLanes32) {
    const Four position = get_operands(instruction, machine, at);
    const F32 z = position.at[2], w = position.at[3];
    const auto is_normal = hn::And(w >= all(kSmallestW), w <= all(1 / kSmallestW));
    Four projected = position;
    auto inside = hn::Abs(z) <= all(FLT_MAX);
    if (projection.is_clippable) {
      inside = hn::And(inside, is_normal);
    } else if (projection.pretransformed) {
      projected.at[3] = hn::IfThenElse(is_normal, w, all(1));  // 2D programs often leave it at 0
    } else {
      projected.at[3] = all(1) / w;
      for (size_t c = 0; c < 3; ++c)
        projected.at[c] = position.at[c] / w * all(projection.scale[c]) + all(projection.offset[c]);
      inside = hn::And(inside, is_normal);
    }
    if (projection.clips_depth)
      inside = hn::And(inside, hn::And(z >= hn::Zero(df32), z <= (projection.pretransformed ? all(1) : w)));
    for (size_t c = 0; c < 2; ++c) {
      const auto within = hn::Abs(projected.at[c]) < all(kGuardBand);
      inside = hn::And(inside, within);
      projected.at[c] = as_floats(
          truncate(hn::Floor(hn::IfThenElseZero(within, projected.at[c]) * all(kSubpixels) + all(0.5F))));
    }
    projected.at[0] = hn::IfThenElse(inside, projected.at[0], as_floats(ints(VertexHead::kNeedsClipping)));
    store_fours(position, wave, at, 0);
    store_fours(projected, wave, at, sizeof(Float4));
  }
}

void write_output(const Instruction& instruction, Machine& machine) {
  const VertexWave wave = *machine.vertices;
  for (size_t at = 0; at < machine.lanes; at += kLanes32)
    store_fours(get_operands(instruction, machine, at), wave, at,
                sizeof(VertexHead) + instruction.which * sizeof(Float4));
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
