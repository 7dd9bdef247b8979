// Each instruction's operands, and the versions that have it.
#pragma once

#include "shader/bytecode/shader.h"

namespace soft9::shader {

struct Versions {
  Version first = Version::None;
  Version last = Version::V3_0;
  [[nodiscard]] constexpr bool has(Version version) const { return version >= first && version <= last; }
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that its table reads best
struct OpcodeInfo {
  Opcode opcode;
  std::string_view name;
  // "d" for a destination, then a letter for each source: v a vector, s a sampler, i an integer constant,
  // b a boolean constant or the predicate, l a label, and a the loop counter.
  std::string_view operands;
  Versions vertex, pixel;
};

namespace opcode_rows {

using enum Opcode;
using enum Version;
inline constexpr Versions kNone{}, kAll{V1_1}, kFrom12{V1_2}, kFrom2{V2_0}, kFrom2x{V2_x}, kOnly3{V3_0};
inline constexpr Versions kTo13{V1_1, V1_3}, k12And13{V1_2, V1_3}, kOnly14{V1_4, V1_4}, kBefore3{V2_0, V2_x};

// clang-format off
inline constexpr OpcodeInfo kOpcodes[] = {
    {Nop, "nop", "", kAll, kAll},                   {Mov, "mov", "dv", kAll, kAll},
    {Add, "add", "dvv", kAll, kAll},                {Sub, "sub", "dvv", kAll, kAll},
    {Mad, "mad", "dvvv", kAll, kAll},               {Mul, "mul", "dvv", kAll, kAll},
    {Rcp, "rcp", "dv", kAll, kFrom2},               {Rsq, "rsq", "dv", kAll, kFrom2},
    {Dp3, "dp3", "dvv", kAll, kAll},                {Dp4, "dp4", "dvv", kAll, kFrom12},
    {Min, "min", "dvv", kAll, kFrom2},              {Max, "max", "dvv", kAll, kFrom2},
    {Slt, "slt", "dvv", kAll, kNone},               {Sge, "sge", "dvv", kAll, kNone},
    {Exp, "exp", "dv", kAll, kFrom2},               {Log, "log", "dv", kAll, kFrom2},
    {ExpP, "expp", "dv", kAll, kNone},              {LogP, "logp", "dv", kAll, kNone},
    {Lit, "lit", "dv", kAll, kNone},                {Dst, "dst", "dvv", kAll, kNone},
    {Lrp, "lrp", "dvvv", kFrom2, kAll},             {Frc, "frc", "dv", kAll, kFrom2},
    {M4x4, "m4x4", "dvv", kAll, kFrom2},            {M4x3, "m4x3", "dvv", kAll, kFrom2},
    {M3x4, "m3x4", "dvv", kAll, kFrom2},            {M3x3, "m3x3", "dvv", kAll, kFrom2},
    {M3x2, "m3x2", "dvv", kAll, kFrom2},            {Pow, "pow", "dvv", kFrom2, kFrom2},
    {Crs, "crs", "dvv", kFrom2, kFrom2},            {Sgn, "sgn", "dvvv", kFrom2, kNone},
    {Abs, "abs", "dv", kFrom2, kFrom2},             {Nrm, "nrm", "dv", kFrom2, kFrom2},
    {SinCos, "sincos", "dvvv", kBefore3, kBefore3}, {SinCos, "sincos", "dv", kOnly3, kOnly3},
    {MovA, "mova", "dv", kFrom2, kNone},            {SetP, "setp", "dvv", kFrom2x, kFrom2x},
    {Cnd, "cnd", "dvvv", kNone, {V1_1, V1_4}},      {Cmp, "cmp", "dvvv", kNone, kFrom12},
    {Bem, "bem", "dvv", kNone, kOnly14},            {Dp2Add, "dp2add", "dvvv", kNone, kFrom2},
    {Dsx, "dsx", "dv", kNone, kFrom2x},             {Dsy, "dsy", "dv", kNone, kFrom2x},

    {Call, "call", "l", kFrom2, kFrom2x},           {CallNz, "callnz", "lb", kFrom2, kFrom2x},
    {Label, "label", "l", kFrom2, kFrom2x},         {Ret, "ret", "", kFrom2, kFrom2x},
    {Loop, "loop", "ai", kFrom2, kOnly3},           {EndLoop, "endloop", "", kFrom2, kOnly3},
    {Rep, "rep", "i", kFrom2, kFrom2x},             {EndRep, "endrep", "", kFrom2, kFrom2x},
    {If, "if", "b", kFrom2, kFrom2x},               {IfC, "if_comp", "vv", kFrom2x, kFrom2x},
    {Else, "else", "", kFrom2, kFrom2x},            {EndIf, "endif", "", kFrom2, kFrom2x},
    {Break, "break", "", kFrom2x, kFrom2x},         {BreakC, "break_comp", "vv", kFrom2x, kFrom2x},
    {BreakP, "breakp", "b", kFrom2x, kFrom2x},      {Phase, "phase", "", kNone, kOnly14},

    // These have operands of their own kinds.
    {Dcl, "dcl", "", kAll, kFrom2},                 {Def, "def", "", kAll, kAll},
    {DefI, "defi", "", kFrom2, kFrom2x},            {DefB, "defb", "", kFrom2, kFrom2x},

    {Tex, "tex", "d", kNone, kTo13},                {TexCoord, "texcoord", "d", kNone, kTo13},
    {Tex, "texld", "dv", kNone, kOnly14},           {TexCoord, "texcrd", "dv", kNone, kOnly14},
    {Tex, "texld", "dvs", kNone, kFrom2},           {TexKill, "texkill", "d", kNone, kAll},
    {TexLdl, "texldl", "dvs", kOnly3, kOnly3},      {TexLdd, "texldd", "dvsvv", kNone, kFrom2x},
    {TexDepth, "texdepth", "d", kNone, kOnly14},
    {TexBem, "texbem", "dv", kNone, kTo13},         {TexBemL, "texbeml", "dv", kNone, kTo13},
    {TexReg2Ar, "texreg2ar", "dv", kNone, kTo13},   {TexReg2Gb, "texreg2gb", "dv", kNone, kTo13},
    {TexReg2Rgb, "texreg2rgb", "dv", kNone, k12And13},
    {TexDp3, "texdp3", "dv", kNone, k12And13},      {TexDp3Tex, "texdp3tex", "dv", kNone, k12And13},
    {TexM3x2Pad, "texm3x2pad", "dv", kNone, kTo13}, {TexM3x2Tex, "texm3x2tex", "dv", kNone, kTo13},
    {TexM3x3Pad, "texm3x3pad", "dv", kNone, kTo13}, {TexM3x3Tex, "texm3x3tex", "dv", kNone, kTo13},
    {TexM3x3, "texm3x3", "dv", kNone, k12And13},    {TexM3x2Depth, "texm3x2depth", "dv", kNone, {V1_3, V1_3}},
    {TexM3x3Spec, "texm3x3spec", "dvv", kNone, kTo13},
    {TexM3x3VSpec, "texm3x3vspec", "dv", kNone, kTo13},
};
// clang-format on

}  // namespace opcode_rows

// Null if the version lacks it.
constexpr const OpcodeInfo* find_opcode(Opcode opcode, Kind kind, Version version) {
  for (const OpcodeInfo& info : opcode_rows::kOpcodes)
    if (info.opcode == opcode && (kind == Kind::Vertex ? info.vertex : info.pixel).has(version)) return &info;
  return nullptr;
}

// How many registers, from its second source on, a matrix instruction reads; 0 for any other.
constexpr int matrix_rows(Opcode opcode) {
  switch (opcode) {
    case Opcode::M4x4:
    case Opcode::M3x4: return 4;
    case Opcode::M4x3:
    case Opcode::M3x3: return 3;
    case Opcode::M3x2: return 2;
    default: return 0;
  }
}

// The texture instructions of ps_1_1 to ps_1_4, whose destination names their stage.
constexpr bool addresses_stage(Opcode opcode, Version version) {
  const bool old = (opcode >= Opcode::TexCoord && opcode <= Opcode::TexM3x3VSpec) ||
                   (opcode >= Opcode::TexReg2Rgb && opcode <= Opcode::TexDepth);
  return old && opcode != Opcode::TexKill && version < Version::V2_0;
}

}  // namespace soft9::shader
