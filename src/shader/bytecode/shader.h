// A shader's bytecode, decoded and checked. Enumerations have Direct3D's values.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/text.h"
#include "shader/fixed/values.h"

namespace soft9::shader {

enum class Kind : uint8_t { Vertex, Pixel };

// As 0x14 for 1_4; 2_x is 0x21.
enum class Version : uint8_t { V1_1 = 0x11, V1_2, V1_3, V1_4, V2_0 = 0x20, V2_x, V3_0 = 0x30, None = 0xFF };

enum class Opcode : uint16_t {
  Nop,
  Mov,
  Add,
  Sub,
  Mad,
  Mul,
  Rcp,
  Rsq,
  Dp3,
  Dp4,
  Min,
  Max,
  Slt,
  Sge,
  Exp,
  Log,
  Lit,
  Dst,
  Lrp,
  Frc,
  M4x4,
  M4x3,
  M3x4,
  M3x3,
  M3x2,
  Call,
  CallNz,
  Loop,
  Ret,
  EndLoop,
  Label,
  Dcl,
  Pow,
  Crs,
  Sgn,
  Abs,
  Nrm,
  SinCos,
  Rep,
  EndRep,
  If,
  IfC,
  Else,
  EndIf,
  Break,
  BreakC,
  MovA,
  DefB,
  DefI,
  TexCoord = 64,
  TexKill,
  Tex,
  TexBem,
  TexBemL,
  TexReg2Ar,
  TexReg2Gb,
  TexM3x2Pad,
  TexM3x2Tex,
  TexM3x3Pad,
  TexM3x3Tex,
  TexM3x3Spec = 76,
  TexM3x3VSpec,
  ExpP,
  LogP,
  Cnd,
  Def,
  TexReg2Rgb,
  TexDp3Tex,
  TexM3x2Depth,
  TexDp3,
  TexM3x3,
  TexDepth,
  Cmp,
  Bem,
  Dp2Add,
  Dsx,
  Dsy,
  TexLdd,
  SetP,
  TexLdl,
  BreakP,
  Phase = 0xFFFD,
  Comment,
  End,
};

enum class File : uint8_t {
  Temp,
  Input,
  Const,
  Address,
  RastOut,
  AttrOut,
  Output,
  ConstInt,
  ColourOut,
  DepthOut,
  Sampler,
  Const2,
  Const3,
  Const4,
  ConstBool,
  Loop,
  TempFloat16,
  Misc,
  Label,
  Predicate,
  Texture,  // Address's number in a pixel shader
};

struct Register {
  File file{};
  uint16_t index = 0;
  friend constexpr auto operator<=>(Register, Register) = default;  // NOLINT(modernize-use-nullptr)
};

enum class Modifier : uint8_t {
  None,
  Neg,
  Bias,
  BiasNeg,
  Sign,
  SignNeg,
  Comp,
  X2,
  X2Neg,
  Dz,
  Dw,
  Abs,
  AbsNeg,
  Not
};

// A register, perhaps moved on by one component of another.
struct Place : Register {
  std::optional<Register> relative;
  uint8_t relative_component = 0;
};

struct Source : Place {
  std::array<uint8_t, 4> swizzle{0, 1, 2, 3};
  Modifier modifier{};
};

// Write masks.
inline constexpr uint8_t kAllComponents = 0b1111, kAlphaOnly = 0b1000;

struct Destination : Place {
  uint8_t mask = 0;  // 0 if the instruction has none
  bool saturates = false;
  bool centroid = false;
  int8_t shift = 0;
};

// The controls that are comparisons run from 1 to this.
inline constexpr uint8_t kLastComparison = 6;

struct Statement {
  Opcode opcode{};
  uint8_t control = 0;  // a comparison, or how texld samples
  bool co_issued = false;
  Destination to;
  std::array<Source, 4> from;
  std::optional<Source> predicate;
  uint32_t token = 0;
  uint32_t end = 0;  // of a block, the statement that ends it: for an if, its else if it has one
};

struct Declaration {
  Register name;
  Semantic semantic;
  uint8_t mask = kAllComponents;
  bool centroid = false;
};

using Int4 = std::array<int32_t, 4>;

struct Shader {
  Kind kind{};
  Version version{};
  size_t tokens = 0;
  std::vector<Statement> statements;
  std::vector<Declaration> declarations;  // of inputs and outputs
  std::map<uint16_t, size_t> labels;      // the first statement of each subroutine
  std::map<uint16_t, Float4> floats;      // that it defines itself
  std::map<uint16_t, Int4> ints;
  std::map<uint16_t, bool> bools;

  // What it takes from the device. The code depends on the values of those integers and booleans.
  std::vector<uint16_t> device_ints, device_bools;
  uint16_t samplers = 0;        // a bit for each
  bool needs_software = false;  // it names more constants than hardware vertex processing has
};

inline constexpr int kHardwareVertexConstants = 256, kSoftwareVertexConstants = 8192, kPixelConstants = 224;
inline constexpr int kFlowConstants = 16, kSoftwareFlowConstants = 2048;  // integers, and booleans
inline constexpr int kMostInstructions = 32768, kMostExpandedInstructions = 65536, kMostTokens = 1 << 20;
inline constexpr int kDeepestIf = 24, kDeepestCall = 4;

struct Malformed {
  size_t token;
  Text why;
};

// Throws Malformed. Reads nothing past the end token. With `software`, a vertex shader has the larger limits.
Shader decode(const uint32_t* tokens, Kind kind, bool software);

template <class... Values>
void expect(bool condition, size_t token, const Values&... why) {
  if (!condition) throw Malformed{token, (Text() << ... << why)};
}

}  // namespace soft9::shader
