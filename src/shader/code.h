// The operations of a program, and the form in which the interpreter runs them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace soft9::shader {

// A program runs on this many lanes at once: 32 quads of pixels, or 128 vertices.
inline constexpr int kWave = 128;

// Each value of each lane is a float. A condition is one whose bits are all set, or all clear. For the
// narrow path a value may also be a pair: two signed channels of 16 bits, which Channels makes from floats.
// Sums of pairs saturate. That path's stages stand in for Fetched and Shaded, which begin its code, and for
// Combined, which ends it. Shaded gives two varyings, and then both as a pair, clamped.
// clang-format off
#define SOFT9_OPS(X)                                                                                    \
  /* Only in the graph. */                                                                              \
  X(Constant) X(Uniform) X(Input) X(Part) X(Phi) X(Move) X(EndIf)                                       \
  /* Arithmetic: of two, three and one values. Only operands after the first may be uniform. */         \
  X(Add) X(Sub) X(Mul) X(Div) X(Min) X(Max)                                                             \
  X(Less) X(LessEqual) X(Greater) X(GreaterEqual) X(Equal) X(NotEqual) X(And) X(AndNot) X(Or)           \
  X(LowChannel) X(HighChannel) X(Channels)                                                              \
  X(PairAdd) X(PairSub) X(PairScale) X(PairMin) X(PairMax) X(PairJoin)                                  \
  X(Mad) X(Lerp) X(Select)                                                                              \
  X(PairFactor) X(LowTwice) X(HighTwice)                                                                \
  X(Copy) X(Not) X(Abs) X(Saturate) X(Floor) X(Rcp) X(Rsq) X(Sqrt) X(Exp2) X(Log2) X(Sin) X(Cos)        \
  X(Ddx) X(Ddy)                                                                                         \
  /* Between uniforms and slots. */                                                                     \
  X(Broadcast) X(Keep)                                                                                  \
  /* Reads, most with four results. */                                                                  \
  X(Element) X(Lookup) X(Interpolate) X(Builtin) X(Sample) X(SampleBiased) X(SampleLevel)               \
  X(Fetched) X(Shaded) X(LoadTarget)                                                                    \
  /* Control. */                                                                                        \
  X(If) X(Loop) X(EndLoop) X(EachSample) X(NextSample) X(Compiled)                                      \
  /* Effects. */                                                                                        \
  X(Position) X(Output) X(Kill) X(Cover) X(TestDepth) X(Combined) X(StoreTarget)
// clang-format on

enum class Op : uint8_t {
#define SOFT9_NAME(name) name,
  SOFT9_OPS(SOFT9_NAME)
#undef SOFT9_NAME
};

constexpr bool is_arithmetic(Op op) { return op >= Op::Add && op <= Op::Ddy; }
constexpr bool is_effect(Op op) { return op >= Op::Position; }

// The `which` of Op::Shaded.
struct ShadedPlaces {
  uint16_t low, high;
};

enum class Builtin : uint8_t { X, Y, Depth, W, Face };

// One wave stops looping once it has been through this many of a shader's instructions.
inline constexpr uint32_t kMostExecuted = 1 << 17;
inline constexpr int kDeepestLoop = 4;

// An operand is a slot's offset in floats, or the index of a uniform.
inline constexpr uint32_t kNoOperand = UINT32_MAX;

// Its arguments are in the same registers on every system, and it need save no vector.
#if defined(__x86_64__)
using CompiledRun = void(__attribute__((sysv_abi)) *)(float* slots, const float* uniforms, size_t lanes);
#elif defined(__i386__)
using CompiledRun = void(__attribute__((regparm(3))) *)(float* slots, const float* uniforms, size_t lanes);
#else
using CompiledRun = void (*)(float* slots, const float* uniforms, size_t lanes);
#endif

struct Instruction {
  Op op;
  uint8_t uniform_operands = 0;  // a bit for each
  uint8_t last_reads = 0;        // the same, for slots whose values are not needed again
  // Which element, group of varyings, builtin, sampler or target. For a loop its count, and for its end the
  // number of instructions that one iteration is charged. An If is charged so many only when it is entered.
  uint32_t which = 0;
  uint32_t jump = 0;  // how many instructions If skips, or how many the end of a loop goes back
  std::array<uint32_t, 4> in{kNoOperand, kNoOperand, kNoOperand, kNoOperand};
  std::array<uint32_t, 4> out{kNoOperand, kNoOperand, kNoOperand, kNoOperand};
  CompiledRun compiled = nullptr;  // only of Compiled
};

// Marks an Interpolate whose values are taken inside the covered part of a pixel.
inline constexpr uint32_t kCentroid = 1 << 8;

}  // namespace soft9::shader
