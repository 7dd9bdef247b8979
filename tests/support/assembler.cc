#include "support/assembler.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>

namespace {

using Names = std::map<std::string_view, DWORD>;

// clang-format off
// The first operand of these is a destination.
const Names kWritingOpcodes = {
    {"abs", D3DSIO_ABS}, {"add", D3DSIO_ADD}, {"bem", D3DSIO_BEM}, {"cmp", D3DSIO_CMP}, {"cnd", D3DSIO_CND},
    {"crs", D3DSIO_CRS}, {"dcl", D3DSIO_DCL}, {"def", D3DSIO_DEF}, {"defb", D3DSIO_DEFB},
    {"defi", D3DSIO_DEFI}, {"dp2add", D3DSIO_DP2ADD}, {"dp3", D3DSIO_DP3}, {"dp4", D3DSIO_DP4},
    {"dst", D3DSIO_DST}, {"dsx", D3DSIO_DSX}, {"dsy", D3DSIO_DSY}, {"exp", D3DSIO_EXP}, {"expp", D3DSIO_EXPP},
    {"frc", D3DSIO_FRC}, {"lit", D3DSIO_LIT}, {"log", D3DSIO_LOG}, {"logp", D3DSIO_LOGP}, {"lrp", D3DSIO_LRP},
    {"m3x2", D3DSIO_M3x2}, {"m3x3", D3DSIO_M3x3}, {"m3x4", D3DSIO_M3x4}, {"m4x3", D3DSIO_M4x3},
    {"m4x4", D3DSIO_M4x4}, {"mad", D3DSIO_MAD}, {"max", D3DSIO_MAX}, {"min", D3DSIO_MIN}, {"mov", D3DSIO_MOV},
    {"mova", D3DSIO_MOVA}, {"mul", D3DSIO_MUL}, {"nrm", D3DSIO_NRM}, {"pow", D3DSIO_POW}, {"rcp", D3DSIO_RCP},
    {"rsq", D3DSIO_RSQ}, {"setp", D3DSIO_SETP}, {"sge", D3DSIO_SGE}, {"sgn", D3DSIO_SGN},
    {"sincos", D3DSIO_SINCOS}, {"slt", D3DSIO_SLT}, {"sub", D3DSIO_SUB}, {"tex", D3DSIO_TEX},
    {"texbem", D3DSIO_TEXBEM}, {"texbeml", D3DSIO_TEXBEML}, {"texcoord", D3DSIO_TEXCOORD},
    {"texcrd", D3DSIO_TEXCOORD}, {"texdepth", D3DSIO_TEXDEPTH}, {"texdp3", D3DSIO_TEXDP3},
    {"texdp3tex", D3DSIO_TEXDP3TEX}, {"texkill", D3DSIO_TEXKILL}, {"texld", D3DSIO_TEX},
    {"texldb", D3DSIO_TEX | D3DSI_TEXLD_BIAS}, {"texldd", D3DSIO_TEXLDD}, {"texldl", D3DSIO_TEXLDL},
    {"texldp", D3DSIO_TEX | D3DSI_TEXLD_PROJECT}, {"texm3x2depth", D3DSIO_TEXM3x2DEPTH},
    {"texm3x2pad", D3DSIO_TEXM3x2PAD}, {"texm3x2tex", D3DSIO_TEXM3x2TEX}, {"texm3x3", D3DSIO_TEXM3x3},
    {"texm3x3pad", D3DSIO_TEXM3x3PAD}, {"texm3x3spec", D3DSIO_TEXM3x3SPEC}, {"texm3x3tex", D3DSIO_TEXM3x3TEX},
    {"texm3x3vspec", D3DSIO_TEXM3x3VSPEC}, {"texreg2ar", D3DSIO_TEXREG2AR}, {"texreg2gb", D3DSIO_TEXREG2GB},
    {"texreg2rgb", D3DSIO_TEXREG2RGB}};

const Names kOtherOpcodes = {
    {"break", D3DSIO_BREAK}, {"breakp", D3DSIO_BREAKP}, {"call", D3DSIO_CALL}, {"callnz", D3DSIO_CALLNZ},
    {"else", D3DSIO_ELSE}, {"endif", D3DSIO_ENDIF}, {"endloop", D3DSIO_ENDLOOP}, {"endrep", D3DSIO_ENDREP},
    {"if", D3DSIO_IF}, {"label", D3DSIO_LABEL}, {"loop", D3DSIO_LOOP}, {"nop", D3DSIO_NOP},
    {"phase", D3DSIO_PHASE}, {"rep", D3DSIO_REP}, {"ret", D3DSIO_RET}};

const Names kComparisons = {
    {"gt", D3DSPC_GT}, {"eq", D3DSPC_EQ}, {"ge", D3DSPC_GE}, {"lt", D3DSPC_LT}, {"ne", D3DSPC_NE},
    {"le", D3DSPC_LE}};

// A shift is a signed power of two, in four bits.
constexpr DWORD shift_by(int power) { return static_cast<DWORD>(power & 15) << D3DSP_DSTSHIFT_SHIFT; }

const Names kResultModifiers = {
    {"sat", D3DSPDM_SATURATE}, {"pp", D3DSPDM_PARTIALPRECISION}, {"centroid", D3DSPDM_MSAMPCENTROID},
    {"x2", shift_by(1)}, {"x4", shift_by(2)}, {"x8", shift_by(3)}, {"d2", shift_by(-1)}, {"d4", shift_by(-2)},
    {"d8", shift_by(-3)}};

// By what stands before and after the register.
const Names kSourceModifiers = {
    {"", D3DSPSM_NONE}, {"-", D3DSPSM_NEG}, {"_bias", D3DSPSM_BIAS}, {"-_bias", D3DSPSM_BIASNEG},
    {"_bx2", D3DSPSM_SIGN}, {"-_bx2", D3DSPSM_SIGNNEG}, {"1-", D3DSPSM_COMP}, {"_x2", D3DSPSM_X2},
    {"-_x2", D3DSPSM_X2NEG}, {"_dz", D3DSPSM_DZ}, {"_db", D3DSPSM_DZ}, {"_dw", D3DSPSM_DW},
    {"_da", D3DSPSM_DW}, {"_abs", D3DSPSM_ABS}, {"-_abs", D3DSPSM_ABSNEG}, {"!", D3DSPSM_NOT}};

const Names kSamplerTypes = {
    {"2d", D3DSTT_2D}, {"cube", D3DSTT_CUBE}, {"volume", D3DSTT_VOLUME}};

const Names kUsages = {
    {"position", D3DDECLUSAGE_POSITION}, {"blendweight", D3DDECLUSAGE_BLENDWEIGHT},
    {"blendindices", D3DDECLUSAGE_BLENDINDICES}, {"normal", D3DDECLUSAGE_NORMAL},
    {"psize", D3DDECLUSAGE_PSIZE}, {"texcoord", D3DDECLUSAGE_TEXCOORD}, {"tangent", D3DDECLUSAGE_TANGENT},
    {"binormal", D3DDECLUSAGE_BINORMAL}, {"tessfactor", D3DDECLUSAGE_TESSFACTOR},
    {"positiont", D3DDECLUSAGE_POSITIONT}, {"color", D3DDECLUSAGE_COLOR}, {"fog", D3DDECLUSAGE_FOG},
    {"depth", D3DDECLUSAGE_DEPTH}, {"sample", D3DDECLUSAGE_SAMPLE}};

constexpr DWORD kParameter = 0x80000000;  // set in every token after the opcode's, but not in a def's values

constexpr DWORD register_token(DWORD type, DWORD number = 0) {
  return kParameter | (type & 7) << D3DSP_REGTYPE_SHIFT | (type & 24) << D3DSP_REGTYPE_SHIFT2 | number;
}

const Names kRegisters = {
    {"r", register_token(D3DSPR_TEMP)}, {"v", register_token(D3DSPR_INPUT)},
    {"c", register_token(D3DSPR_CONST)}, {"a", register_token(D3DSPR_ADDR)},
    {"t", register_token(D3DSPR_TEXTURE)}, {"opos", register_token(D3DSPR_RASTOUT, D3DSRO_POSITION)},
    {"ofog", register_token(D3DSPR_RASTOUT, D3DSRO_FOG)},
    {"opts", register_token(D3DSPR_RASTOUT, D3DSRO_POINT_SIZE)}, {"od", register_token(D3DSPR_ATTROUT)},
    {"ot", register_token(D3DSPR_TEXCRDOUT)}, {"o", register_token(D3DSPR_OUTPUT)},
    {"i", register_token(D3DSPR_CONSTINT)}, {"oc", register_token(D3DSPR_COLOROUT)},
    {"odepth", register_token(D3DSPR_DEPTHOUT)}, {"s", register_token(D3DSPR_SAMPLER)},
    {"b", register_token(D3DSPR_CONSTBOOL)}, {"al", register_token(D3DSPR_LOOP)},
    {"vpos", register_token(D3DSPR_MISCTYPE, D3DSMO_POSITION)},
    {"vface", register_token(D3DSPR_MISCTYPE, D3DSMO_FACE)}, {"l", register_token(D3DSPR_LABEL)},
    {"p", register_token(D3DSPR_PREDICATE)}};

const Names kVersions = {
    {"vs_1_1", D3DVS_VERSION(1, 1)}, {"vs_2_0", D3DVS_VERSION(2, 0)}, {"vs_2_x", D3DVS_VERSION(2, 1)},
    {"vs_2_sw", D3DVS_VERSION(2, 255)}, {"vs_3_0", D3DVS_VERSION(3, 0)}, {"vs_3_sw", D3DVS_VERSION(3, 255)},
    {"ps_1_1", D3DPS_VERSION(1, 1)}, {"ps_1_2", D3DPS_VERSION(1, 2)}, {"ps_1_3", D3DPS_VERSION(1, 3)},
    {"ps_1_4", D3DPS_VERSION(1, 4)}, {"ps_2_0", D3DPS_VERSION(2, 0)}, {"ps_2_x", D3DPS_VERSION(2, 1)},
    {"ps_2_sw", D3DPS_VERSION(2, 255)}, {"ps_3_0", D3DPS_VERSION(3, 0)}, {"ps_3_sw", D3DPS_VERSION(3, 255)}};
// clang-format on

constexpr std::string_view kDigits = "0123456789", kLetters = "abcdefghijklmnopqrstuvwxyz", kBlanks = " \t\r";

[[noreturn]] void cannot_read(std::string_view text) {
  throw std::invalid_argument("cannot read \"" + std::string(text) + "\"");
}

DWORD look_up(const Names& names, std::string_view name) {
  if (!names.contains(name)) cannot_read(name);
  return names.at(name);
}

// Each of these removes what it finds from the front of the text.
bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_all(std::string_view& text, std::string_view characters) {
  const std::string_view found = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(found.size());
  return found;
}

// Also removes the delimiter.
std::string_view take_until(std::string_view& text, std::string_view delimiters) {
  const std::string_view found = text.substr(0, text.find_first_of(delimiters));
  text.remove_prefix(std::min(found.size() + 1, text.size()));
  return found;
}

DWORD integer(std::string_view text) {
  const std::string copy(text);
  char* end = nullptr;
  const long long value = std::strtoll(copy.c_str(), &end, text.starts_with("0x") ? 16 : 10);
  if (text.empty() || *end) cannot_read(text);
  return static_cast<DWORD>(value);
}

DWORD float_bits(std::string_view text) {
  const std::string copy(text);
  char* end = nullptr;
  const float value = std::strtof(copy.c_str(), &end);
  if (end == copy.c_str() || (*end && std::string_view(end) != "f")) cannot_read(text);
  return std::bit_cast<DWORD>(value);
}

DWORD take_number(std::string_view& text) {
  const std::string_view digits = take_all(text, kDigits);
  return digits.empty() ? 0 : integer(digits);
}

DWORD component(char letter) {
  const size_t place = std::string_view("xyzwrgba").find(letter);
  if (place == std::string_view::npos) cannot_read({&letter, 1});
  return static_cast<DWORD>(place % 4);
}

struct Operand {
  DWORD token = 0;
  std::string modifier;
  std::string_view components = "xyzw";
  std::string_view index;  // the register of relative addressing
};

// Such as "-c3[a0.x+2]_abs.yx", without blanks.
Operand parse_operand(const std::string_view whole) {
  std::string_view text = whole;
  Operand operand;
  for (const char* prefix : {"1-", "-", "!"})
    if (take(text, prefix)) operand.modifier += prefix;
  const std::string_view name = take_all(text, kLetters);
  DWORD number = take_number(text);
  while (!text.empty()) {
    if (take(text, ".")) {
      operand.components = take_all(text, kLetters);
    } else if (take(text, "_")) {
      operand.modifier.append("_").append(take_all(text, "abdisxwz2"));
    } else if (take(text, "[") && text.find(']') != std::string_view::npos) {
      for (std::string_view sum = take_until(text, "]"); !sum.empty();) {
        const std::string_view term = take_until(sum, "+");
        if (term.starts_with('a'))
          operand.index = term;
        else
          number += integer(term);
      }
    } else {
      cannot_read(whole);
    }
  }
  // Float constants past 2047 are three more register types.
  const DWORD bank = number / (D3DSP_REGNUM_MASK + 1);
  if (bank > (name == "c" ? 3U : 0U) || operand.components.empty() || operand.components.size() > 4)
    cannot_read(whole);
  operand.token = (bank ? register_token(D3DSPR_CONST2 + bank - 1) : look_up(kRegisters, name)) |
                  (number & D3DSP_REGNUM_MASK);
  if (!operand.index.empty()) operand.token |= D3DSHADER_ADDRMODE_RELATIVE;
  return operand;
}

std::vector<std::string> split_operands(std::string_view text) {
  std::vector<std::string> operands;
  for (take_all(text, kBlanks); !text.empty(); take_all(text, kBlanks)) {
    std::string& operand = operands.emplace_back(take_until(text, ","));
    std::erase_if(operand, [](char c) { return kBlanks.find(c) != std::string_view::npos; });
  }
  return operands;
}

struct Mnemonic {
  DWORD token = 0;
  DWORD result_modifiers = 0;
  DWORD declaration = kParameter;
  bool writes = false;
};

// Such as "mad_x2_sat", "if_gt" or "dcl_texcoord1_centroid".
Mnemonic parse_mnemonic(std::string_view text) {
  const std::string_view name = take_until(text, "_");
  Mnemonic mnemonic;
  mnemonic.writes = kWritingOpcodes.contains(name);
  mnemonic.token = look_up(mnemonic.writes ? kWritingOpcodes : kOtherOpcodes, name);
  while (!text.empty()) {
    std::string_view suffix = take_until(text, "_");
    if (kComparisons.contains(suffix)) {
      if (name == "if") mnemonic.token = D3DSIO_IFC;
      if (name == "break") mnemonic.token = D3DSIO_BREAKC;
      mnemonic.token |= kComparisons.at(suffix) << D3DSP_OPCODESPECIFICCONTROL_SHIFT;
    } else if (kResultModifiers.contains(suffix) || name != "dcl") {
      mnemonic.result_modifiers |= look_up(kResultModifiers, suffix);
    } else if (kSamplerTypes.contains(suffix)) {
      mnemonic.declaration |= kSamplerTypes.at(suffix);
    } else {
      mnemonic.declaration |= look_up(kUsages, take_all(suffix, kLetters));
      mnemonic.declaration |= take_number(suffix) << D3DSP_DCL_USAGEINDEX_SHIFT;
      if (!suffix.empty()) cannot_read(suffix);
    }
  }
  return mnemonic;
}

class Assembler {
 public:
  void add_line(std::string_view line) {
    take_all(line, kBlanks);
    if (line.empty()) return;
    if (line.starts_with("0x")) {
      for (const std::string& token : split_operands(line)) tokens_.push_back(integer(token));
    } else if (tokens_.empty()) {
      std::string version = split_operands(line).at(0);
      std::ranges::replace(version, '.', '_');
      tokens_.push_back(look_up(kVersions, version));
    } else {
      add_instruction(line);
    }
  }

  std::vector<DWORD> finish() {
    tokens_.push_back(D3DSIO_END);
    return std::move(tokens_);
  }

 private:
  // Model 1 has no instruction lengths, and no token for the register of relative addressing.
  bool is_model_1() const { return D3DSHADER_VERSION_MAJOR(tokens_[0]) < 2; }

  void add_instruction(std::string_view line) {
    const bool co_issued = take(line, "+");
    const std::string predicate = take(line, "(") ? split_operands(take_until(line, ")")).at(0) : "";
    take_all(line, kBlanks);
    Mnemonic mnemonic = parse_mnemonic(take_until(line, kBlanks));
    const std::vector<std::string> operands = split_operands(line);
    if (mnemonic.token == D3DSIO_BREAK && !operands.empty()) mnemonic.token = D3DSIO_BREAKP;

    const size_t start = tokens_.size();
    tokens_.push_back(mnemonic.token | (co_issued ? D3DSI_COISSUE : 0) |
                      (predicate.empty() ? 0 : D3DSHADER_INSTRUCTION_PREDICATED));
    if (mnemonic.token == D3DSIO_DCL) tokens_.push_back(mnemonic.declaration);
    auto operand = operands.begin();
    if (mnemonic.writes && !operands.empty()) add_destination(*operand++, mnemonic.result_modifiers);
    if (!predicate.empty()) add_source(predicate);
    for (; operand != operands.end(); ++operand) {
      switch (mnemonic.token) {
        case D3DSIO_DEF: tokens_.push_back(float_bits(*operand)); break;
        case D3DSIO_DEFI: tokens_.push_back(integer(*operand)); break;
        case D3DSIO_DEFB: tokens_.push_back(look_up({{"false", 0}, {"true", 1}}, *operand)); break;
        default: add_source(*operand);
      }
    }
    if (!is_model_1())
      tokens_[start] |= static_cast<DWORD>(tokens_.size() - start - 1) << D3DSI_INSTLENGTH_SHIFT;
  }

  void add_destination(std::string_view text, DWORD modifiers) {
    Operand operand = parse_operand(text);
    if (!operand.modifier.empty()) cannot_read(text);
    for (const char letter : operand.components) operand.token |= D3DSP_WRITEMASK_0 << component(letter);
    operand.token |= modifiers;
    add(operand);
  }

  void add_source(std::string_view text) {
    Operand operand = parse_operand(text);
    for (size_t i = 0; i < 4; ++i) {
      const char letter = operand.components[std::min(i, operand.components.size() - 1)];
      operand.token |= component(letter) << (D3DSP_SWIZZLE_SHIFT + 2 * i);
    }
    operand.token |= look_up(kSourceModifiers, operand.modifier);
    add(operand);
  }

  void add(const Operand& operand) {
    tokens_.push_back(operand.token);
    if (!operand.index.empty() && !is_model_1()) add_source(operand.index);
  }

  std::vector<DWORD> tokens_;
};

}  // namespace

std::vector<DWORD> assemble(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  Assembler assembler;
  for (std::string_view lines = lower; !lines.empty();) {
    std::string_view line = take_until(lines, "\n");
    line = line.substr(0, std::min(line.find("//"), line.find(';')));
    while (!line.empty()) assembler.add_line(take_until(line, "|"));
  }
  return assembler.finish();
}
