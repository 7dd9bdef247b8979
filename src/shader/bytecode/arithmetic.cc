#include "shader/bytecode/arithmetic.h"

#include "shader/bytecode/opcodes.h"
#include "shader/fixed/texture_stages.h"

namespace soft9::shader {
namespace {

Vec4 lit(Builder& b, const Vec4& v) {
  constexpr float kLargestPower = 127.9961F;
  const Value shine = pow(v[1], min(max(v[3], -kLargestPower), kLargestPower));
  return {b.constant(1), max(v[0], 0.0F), select(both(v[0] > 0.0F, v[1] > 0.0F), shine, 0.0F), b.constant(1)};
}

Vec4 matrix_product(const Statement& s, const Registers& registers, const Vec4& v) {
  const bool of_four = s.opcode == Opcode::M4x4 || s.opcode == Opcode::M4x3;
  Vec4 result{};
  for (int row = 0; row < matrix_rows(s.opcode); ++row)
    result[row] =
        of_four ? dot<4>(v, registers.read(s.from[1], row)) : dot<3>(v, registers.read(s.from[1], row));
  return result;
}

// A shader numbers its comparisons in another order than the render states do.
Comparison comparison_of(const Statement& s) {
  using enum Comparison;
  constexpr Comparison kByControl[] = {Never, Greater, Equal, GreaterEqual, Less, NotEqual, LessEqual};
  static_assert(std::size(kByControl) == kLastComparison + 1);
  return kByControl[s.control];
}

// Those that work on each component by itself.
Value evaluate_component(const Shader& shader, const Statement& s, Value x, Value y, Value z) {
  using enum Opcode;
  switch (s.opcode) {
    case Add: return x + y;
    case Sub: return x - y;
    case Mul: return x * y;
    case Mad: return mad(x, y, z);
    case Min: return min(x, y);
    case Max: return max(x, y);
    case Slt: return select(x < y, 1.0F, 0.0F);
    case Sge: return select(x >= y, 1.0F, 0.0F);
    case Sgn: return select(x < 0.0F, -1.0F, select(x > 0.0F, 1.0F, 0.0F));
    case Abs: return abs(x);
    case Frc: return x - floor(x);
    case Lrp: return lerp(x, z, y);
    case Cmp: return select(x >= 0.0F, y, z);
    case Dsx: return apply(Op::Ddx, Operand(x));
    case Dsy: return apply(Op::Ddy, Operand(x));
    case MovA: return floor(x + 0.5F);
    case SetP:
    case IfC:
    case BreakC: return compare(comparison_of(s), x, y);
    case Cnd: {
      // Before ps_1_4, drivers skip the comparison of a co-issued one that writes colour.
      const bool skips = s.co_issued && shader.version < Version::V1_4 && s.to.mask != kAlphaOnly;
      return skips ? y : select(x > 0.5F, y, z);
    }
    default: return s.to.file == File::Address ? floor(x) : x;  // mov
  }
}

}  // namespace

Vec4 evaluate(Builder& b, const Shader& shader, const Statement& s, const Registers& registers) {
  const Vec4 x = registers.read(s.from[0]), y = registers.read(s.from[1]), z = registers.read(s.from[2]);
  const Value one = b.constant(1);
  using enum Opcode;
  switch (s.opcode) {
    // A scalar source is its last component, which is the one that a swizzle of one letter names too.
    case Rcp: return splat(rcp(x[3]));
    case Rsq: return splat(rsq(x[3]));
    case Log:
    case LogP: return splat(log2(x[3]));
    case Pow: return splat(pow(x[3], y[3]));
    case ExpP:
      if (shader.version < Version::V2_0) return {exp2(floor(x[3])), x[3] - floor(x[3]), exp2(x[3]), one};
      [[fallthrough]];
    case Exp: return splat(exp2(x[3]));
    case SinCos: return {apply(Op::Cos, Operand(x[3])), apply(Op::Sin, Operand(x[3]))};
    case Dp3: return splat(dot<3>(x, y));
    case Dp4: return splat(dot<4>(x, y));
    case Dp2Add: return splat(dot<2>(x, y) + z[3]);
    case Dst: return {one, x[1] * y[1], x[2], y[3]};
    case Lit: return lit(b, x);
    case Crs: return {x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]};
    case Nrm: return components<4>([&](size_t c) { return x[c] * rsq(dot<3>(x, x)); });
    case M4x4:
    case M4x3:
    case M3x4:
    case M3x3:
    case M3x2: return matrix_product(s, registers, x);
    case Bem: {
      const Vec3 moved = bumped(b, s.to.index, xyz(x), y);
      return {moved[0], moved[1]};
    }
    default: return components<4>([&](size_t c) { return evaluate_component(shader, s, x[c], y[c], z[c]); });
  }
}

}  // namespace soft9::shader
