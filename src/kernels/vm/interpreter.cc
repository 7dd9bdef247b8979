// Each instruction runs over a whole wave, which pays for finding it.
#include <cassert>

#include "kernels/vector_channels.h"
#include "kernels/vm/functions.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

using shader::Op;

template <bool kUniform>
class LaneReader {
 public:
  HWY_INLINE LaneReader(const float* slots, const float* uniforms, uint32_t place)
      : value_(kUniform ? all(uniforms[place]) : hn::Zero(df32)),
        lanes_(kUniform ? nullptr : slots + place) {}
  HWY_INLINE F32 operator[](size_t at) const { return kUniform ? value_ : get(lanes_, at); }

 private:
  F32 value_;
  const float* lanes_;
};

template <size_t kCount>
HWY_INLINE bool any_is_nan(const F32 (&v)[kCount]) {
#if SOFT9_VECTOR_BYTES == 32
  const __m256 either = _mm256_or_ps(_mm256_cmp_ps(v[0].raw, v[1].raw, _CMP_UNORD_Q),
                                     _mm256_cmp_ps(v[2].raw, v[3].raw, _CMP_UNORD_Q));
  return !_mm256_testz_ps(either, either);
#else
  // It may also say so of infinities that cancel.
  F32 sum = v[0];
  if constexpr (kCount > 1) sum = (v[0] + v[1]) + (v[2] + v[3]);
  return !hn::AllTrue(df32, sum == sum);
#endif
}

class Step {
 public:
  HWY_INLINE Step(const Instruction& instruction, float* slots, const float* uniforms, size_t lanes)
      : instruction_(instruction), slots_(slots), uniforms_(uniforms), lanes_(lanes) {}

  // Sets the result to f(first operand, ...).
  template <size_t kOperands, class F>
  HWY_INLINE void map(const F& f) const {
    with_operands<kOperands>([&](const auto... operands) SOFT9_LAMBDA {
      fill([&](size_t i) SOFT9_LAMBDA { return f(operands[i]...); });
    });
  }

  // The same for f(multiply, operands...), where zero wins any product. A plain product is only wrong where
  // it is NaN, so the careful one is for the rare vectors that have one.
  template <size_t kOperands, class F>
  HWY_INLINE void map_product(const F& f) const {
    const auto plainly = [&](auto... operands) SOFT9_LAMBDA {
      return f([](F32 a, F32 b) SOFT9_LAMBDA { return a * b; }, operands...);
    };
    const auto carefully = [&](auto... operands) SOFT9_LAMBDA {
      return f(
          [](F32 a, F32 b) SOFT9_LAMBDA {
            const F32 product = a * b, zero = hn::Zero(df32);
            return hn::IfThenZeroElse(hn::AndNot(product == product, hn::Or(a == zero, b == zero)), product);
          },
          operands...);
    };
    with_operands<kOperands>([&](const auto... operands) SOFT9_LAMBDA {
      fill([&](size_t i) SOFT9_LAMBDA { return plainly(operands[i]...); },
           [&](size_t i) SOFT9_LAMBDA { return carefully(operands[i]...); });
    });
  }

  template <class F>
  HWY_INLINE void compare(const F& f) const {
    map<2>([&](F32 a, F32 b) SOFT9_LAMBDA { return hn::VecFromMask(df32, f(a, b)); });
  }

  template <size_t kOperands, class F>
  HWY_INLINE void map_pairs(const F& f) const {
    map<kOperands>([&](auto... operands)
                       SOFT9_LAMBDA { return as_floats(f(hn::BitCast(di16, operands)...)); });
  }

  HWY_INLINE void broadcast() const {
    const LaneReader<true> value = operand<true>(0);
    fill([&](size_t i) SOFT9_LAMBDA { return value[i]; });
  }

  [[nodiscard]] HWY_INLINE bool holds_anywhere() const {
    const LaneReader<false> condition = operand<false>(0);
    for (size_t i = 0; i < lanes_; i += kLaneMultiple) {
      F32 any = hn::Zero(df32);
      unrolled<kLaneMultiple / kLanes32>(
          [&](auto k) SOFT9_LAMBDA { any = hn::Or(any, condition[i + k * kLanes32]); });
      if (bits_of(as_ints(any) < ints(0)) != 0) return true;
    }
    return false;
  }

 private:
  template <bool kUniform>
  [[nodiscard]] HWY_INLINE LaneReader<kUniform> operand(size_t which) const {
    return {slots_, uniforms_, instruction_.in[which]};
  }

  template <class Body>
  HWY_INLINE void with_operand(size_t which, const Body& body) const {
    if (instruction_.uniform_operands >> which & 1) return body(operand<true>(which));
    body(operand<false>(which));
  }

  template <size_t kOperands, class Body>
  HWY_INLINE void with_operands(const Body& body) const {
    const LaneReader<false> a = operand<false>(0);
    if constexpr (kOperands == 1) {
      body(a);
    } else {
      with_operand(1, [&](const auto b) SOFT9_LAMBDA {
        if constexpr (kOperands == 2) {
          body(a, b);
        } else {
          with_operand(2, [&](const auto c) SOFT9_LAMBDA { body(a, b, c); });
        }
      });
    }
  }

  // Four vectors are read before any is written, so that the compiler need not fear for the order.
  template <class Value, class... IfNan>
  HWY_INLINE void fill(const Value& value, const IfNan&... if_nan) const {
    constexpr size_t kAtOnce = kScalar ? 1 : 4;
    float* const out = slots_ + instruction_.out[0];
    size_t i = 0;
    do {
      F32 results[kAtOnce];
      unrolled<kAtOnce>([&](auto k) SOFT9_LAMBDA { results[k] = value(i + k * kLanes32); });
      if (sizeof...(if_nan) > 0 && HWY_UNLIKELY(any_is_nan(results))) {
        for (size_t at = i; at < i + kAtOnce * kLanes32; at += kLanes32) (put(if_nan(at), out, at), ...);
      } else {
        unrolled<kAtOnce>([&](auto k) SOFT9_LAMBDA { put(results[k], out, i + k * kLanes32); });
      }
      i += kAtOnce * kLanes32;
    } while (i < lanes_);
  }

  const Instruction& instruction_;
  float* slots_;
  const float* uniforms_;
  size_t lanes_;
};

// Between the two pixels of a lane's own row, or column.
HWY_INLINE F32 ddx(F32 v) { return hn::DupOdd(v) - hn::DupEven(v); }
HWY_INLINE F32 ddy(F32 v) {
  const hn::Repartition<uint64_t, decltype(df32)> rows;
  return as_floats(hn::DupOdd(hn::BitCast(rows, v))) - as_floats(hn::DupEven(hn::BitCast(rows, v)));
}

// Both are within -2..2.
HWY_INLINE F32 two_channels(F32 low, F32 high) {
  return as_floats(low_halves(truncate(low * all(kFullChannel)), truncate(high * all(kFullChannel))));
}

// Counts the iterations of the loops that are running.
class Loops {
 public:
  void begin(uint32_t iterations) {
    assert(iterations > 0 && depth_ < left_.size());
    left_[depth_++] = iterations;
  }

  void charge(uint32_t cost) { executed_ += cost; }

  // Says whether to go round again.
  bool repeats(bool wanted, uint32_t cost, Machine& machine) {
    charge(cost);
    if (--left_[depth_ - 1] > 0 && wanted) {
      if (executed_ < shader::kMostExecuted) return true;
      machine.exhausted = true;
    }
    --depth_;
    return false;
  }

 private:
  std::array<uint32_t, shader::kDeepestLoop + 1> left_{};  // an anisotropic texldd is a loop too
  size_t depth_ = 0;
  uint32_t executed_ = 0;
};

}  // namespace

void run_code(std::span<const Instruction> code, Machine& machine) {
  float* const slots = machine.slot(0);
  float* const uniforms = machine.uniforms;
  const size_t lanes = machine.lanes;
  Loops loops;
  const Instruction* const end = code.data() + code.size();
  for (const Instruction* next = code.data(); next != end; ++next) {
    const Instruction& instruction = *next;
    if (instruction.op == Op::Compiled) {
      instruction.compiled(slots, uniforms, lanes);
      continue;
    }
    const Step step(instruction, slots, uniforms, lanes);
    // clang-format off
    switch (instruction.op) {
      case Op::Add: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return a + b; }); break;
      case Op::Sub: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return a - b; }); break;
      case Op::Mul: step.map_product<2>([](auto times, F32 a, F32 b) SOFT9_LAMBDA { return times(a, b); }); break;
      case Op::Div: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return a / b; }); break;
      case Op::Min: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return lesser(a, b); }); break;
      case Op::Max: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return greater(a, b); }); break;
      case Op::And: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return hn::And(a, b); }); break;
      case Op::AndNot: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return hn::AndNot(b, a); }); break;
      case Op::Or: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return hn::Or(a, b); }); break;
      case Op::Less: step.compare([](F32 a, F32 b) SOFT9_LAMBDA { return a < b; }); break;
      case Op::LessEqual: step.compare([](F32 a, F32 b) SOFT9_LAMBDA { return a <= b; }); break;
      case Op::Greater: step.compare([](F32 a, F32 b) SOFT9_LAMBDA { return a > b; }); break;
      case Op::GreaterEqual: step.compare([](F32 a, F32 b) SOFT9_LAMBDA { return a >= b; }); break;
      case Op::Equal: step.compare([](F32 a, F32 b) SOFT9_LAMBDA { return a == b; }); break;
      case Op::NotEqual: step.compare([](F32 a, F32 b) SOFT9_LAMBDA { return hn::Not(a == b); }); break;
      case Op::Mad:
        step.map_product<3>([](auto times, F32 a, F32 b, F32 c) SOFT9_LAMBDA { return times(a, b) + c; });
        break;
      case Op::Lerp:
        step.map_product<3>([](auto times, F32 a, F32 b, F32 c) SOFT9_LAMBDA { return b + times(c - b, a); });
        break;
      case Op::Select:
        step.map<3>([](F32 a, F32 b, F32 c) SOFT9_LAMBDA { return hn::IfVecThenElse(a, b, c); });
        break;
      case Op::Channels: step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return two_channels(a, b); }); break;
      case Op::LowChannel:
        step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return to_float(as_words(a) & words(0xFFFF)) * b; });
        break;
      case Op::HighChannel:
        step.map<2>([](F32 a, F32 b) SOFT9_LAMBDA { return to_float(hn::ShiftRight<16>(as_words(a))) * b; });
        break;
      case Op::PairAdd: step.map_pairs<2>([](I16 a, I16 b) SOFT9_LAMBDA { return hn::SaturatedAdd(a, b); }); break;
      case Op::PairSub: step.map_pairs<2>([](I16 a, I16 b) SOFT9_LAMBDA { return hn::SaturatedSub(a, b); }); break;
      case Op::PairScale: step.map_pairs<2>([](I16 a, I16 b) SOFT9_LAMBDA { return hn::MulFixedPoint15(a, b); }); break;
      case Op::PairMin: step.map_pairs<2>([](I16 a, I16 b) SOFT9_LAMBDA { return hn::Min(a, b); }); break;
      case Op::PairMax: step.map_pairs<2>([](I16 a, I16 b) SOFT9_LAMBDA { return hn::Max(a, b); }); break;
      case Op::PairJoin: step.map_pairs<2>([](I16 a, I16 b) SOFT9_LAMBDA { return hn::OddEven(b, a); }); break;
      case Op::PairFactor: step.map_pairs<1>([](I16 a) SOFT9_LAMBDA { return as_factor(a); }); break;
      case Op::LowTwice: step.map_pairs<1>([](I16 a) SOFT9_LAMBDA { return both_from_half<0>(a); }); break;
      case Op::HighTwice: step.map_pairs<1>([](I16 a) SOFT9_LAMBDA { return both_from_half<1>(a); }); break;
      case Op::Copy: step.map<1>([](F32 a) SOFT9_LAMBDA { return a; }); break;
      case Op::Not: step.map<1>([](F32 a) SOFT9_LAMBDA { return hn::Not(a); }); break;
      case Op::Abs: step.map<1>([](F32 a) SOFT9_LAMBDA { return hn::Abs(a); }); break;
      case Op::Saturate: step.map<1>([](F32 a) SOFT9_LAMBDA { return clamp_to(a, all(1)); }); break;
      case Op::Floor: step.map<1>([](F32 a) SOFT9_LAMBDA { return signed_floor(a); }); break;
      case Op::Rcp: step.map<1>([](F32 a) SOFT9_LAMBDA { return finite_rcp(a); }); break;
      case Op::Rsq: step.map<1>([](F32 a) SOFT9_LAMBDA { return finite_rsq(a); }); break;
      case Op::Sqrt: step.map<1>([](F32 a) SOFT9_LAMBDA { return hn::Sqrt(a); }); break;
      case Op::Exp2: step.map<1>([](F32 a) SOFT9_LAMBDA { return finite_exp2(a); }); break;
      case Op::Log2: step.map<1>([](F32 a) SOFT9_LAMBDA { return finite_log2(a); }); break;
      case Op::Sin: step.map<1>([](F32 a) SOFT9_LAMBDA { return sine(a, 0); }); break;
      case Op::Cos: step.map<1>([](F32 a) SOFT9_LAMBDA { return sine(a, 0.25F); }); break;
      case Op::Ddx: step.map<1>([](F32 a) SOFT9_LAMBDA { return ddx(a); }); break;
      case Op::Ddy: step.map<1>([](F32 a) SOFT9_LAMBDA { return ddy(a); }); break;

      case Op::Broadcast: step.broadcast(); break;
      case Op::Keep: std::memcpy(uniforms + instruction.which, slots + instruction.in[0], sizeof(float)); break;

      case Op::Element: read_element(instruction, machine); break;
      case Op::Lookup: look_up(instruction, machine); break;
      case Op::Interpolate: interpolate(instruction, machine); break;
      case Op::Builtin: read_builtin(instruction, machine); break;
      case Op::Sample: case Op::SampleBiased: case Op::SampleLevel: sample_texture(instruction, machine); break;
      case Op::LoadTarget: load_target(instruction, machine); break;

      case Op::If:
        if (step.holds_anywhere()) {
          loops.charge(instruction.which);
        } else {
          next += instruction.jump;
        }
        break;
      case Op::Loop: loops.begin(instruction.which); break;
      case Op::EndLoop: {
        const bool wanted = instruction.in[0] == shader::kNoOperand || step.holds_anywhere();
        if (loops.repeats(wanted, instruction.which, machine)) next -= instruction.jump;
        break;
      }
      case Op::EachSample: machine.fragments->samples = {0, 1}; break;
      case Op::NextSample: {
        Range& samples = machine.fragments->samples;
        samples = {samples.end, samples.end + 1};
        if (samples.begin < machine.fragments->state->samples) next -= instruction.jump;
        break;
      }

      case Op::Position: write_position(instruction, machine); break;
      case Op::Output: write_output(instruction, machine); break;
      case Op::Kill: if (!kill(instruction, machine)) return; break;
      case Op::Cover: if (!cover_by_alpha(instruction, machine)) return; break;
      case Op::TestDepth: if (!test_depth_late(instruction, machine)) return; break;
      case Op::StoreTarget: store_target(instruction, machine); break;
      default: assert(!"an operation that is only in the graph");
    }
    // clang-format on
  }
}

DrawKernels draw_kernels() {
  return {run_code,        find_blocks,   test_blocks,        queue_quads,          shade,
          put_depths_back, choose_levels, draw_narrow_blocks, draw_narrow_rectangle};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
