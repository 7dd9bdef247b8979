// Reads tokens, and checks each instruction by itself.
#include <bit>

#include "shader/bytecode/check_whole.h"
#include "shader/bytecode/opcodes.h"

namespace soft9::shader {
namespace {

struct TokenField {
  int first, bits;
  [[nodiscard]] constexpr uint32_t of(uint32_t token) const { return token >> first & ((1U << bits) - 1); }
};

// Of a version token, and a comment's.
constexpr TokenField kMinorVersion{0, 8}, kMajorVersion{8, 8}, kShaderType{16, 16}, kCommentLength{16, 15};
// Of an instruction's.
constexpr TokenField kOpcodeNumber{0, 16}, kControl{16, 8}, kInstructionLength{24, 4}, kPredicated{28, 1},
    kCoIssued{30, 1};
// Of any parameter's. The top bit tells it from the end token.
constexpr TokenField kRegisterNumber{0, 11}, kRegisterTypeHigh{11, 2}, kRelative{13, 1},
    kRegisterTypeLow{28, 3}, kIsParameter{31, 1};
// Of a destination's, and a source's.
constexpr TokenField kWriteMask{16, 4}, kSaturates{20, 1}, kAtCentroid{22, 1}, kResultShift{24, 4};
constexpr TokenField kSwizzle[] = {{16, 2}, {18, 2}, {20, 2}, {22, 2}}, kSourceModifier{24, 4};
// Of the one that follows dcl.
constexpr TokenField kDeclaredUsage{0, 5}, kDeclaredIndex{16, 4}, kSamplerType{27, 4};

constexpr uint32_t kVertexShaderType = 0xFFFE, kPixelShaderType = 0xFFFF, kSoftwareMinorVersion = 0xFF;
constexpr int kRegisterNumbers = 1 << kRegisterNumber.bits;

class Decoder {
 public:
  Decoder(const uint32_t* tokens, Kind kind, bool software) : tokens_(tokens), software_(software) {
    shader_.kind = kind;
  }

  Shader run() {
    read_version();
    for (int count = 0;;) {
      start_ = next_;
      const uint32_t token = take();
      const auto opcode = static_cast<Opcode>(kOpcodeNumber.of(token));
      if (opcode == Opcode::End) break;
      if (opcode == Opcode::Comment) {
        next_ += kCommentLength.of(token);
        continue;
      }
      expect(++count <= kMostInstructions, start_, "more than ", kMostInstructions, " instructions");
      read_instruction(token);
    }
    shader_.tokens = next_;
    check_flow(shader_);
    check_sequences(shader_);
    resolve_undeclared(shader_);
    list_device_constants();
    return std::move(shader_);
  }

 private:
  [[nodiscard]] bool is_vertex() const { return shader_.kind == Kind::Vertex; }
  [[nodiscard]] bool from(Version version) const { return shader_.version >= version; }

  uint32_t take() {
    expect(next_ < kMostTokens, next_, "no end within ", kMostTokens, " tokens");
    return tokens_[next_++];
  }

  uint32_t take_parameter() {
    const uint32_t token = take();
    check(kIsParameter.of(token), "a parameter is missing");
    return token;
  }

  template <class... Values>
  void check(bool condition, const Values&... why) const {
    expect(condition, next_ - 1, why...);
  }

  void read_version() {
    const uint32_t token = take();
    check(kShaderType.of(token) == (is_vertex() ? kVertexShaderType : kPixelShaderType),
          is_vertex() ? "not a vertex shader" : "not a pixel shader");
    const uint32_t major = kMajorVersion.of(token);
    uint32_t minor = kMinorVersion.of(token);
    if (major == 1 && minor == 0) minor = 1;
    is_sw_version_ = minor == kSoftwareMinorVersion && major >= 2 && is_vertex() && software_;
    if (is_sw_version_) minor = major == 2 ? 1 : 0;
    shader_.needs_software = is_sw_version_;
    uint32_t highest = major < 3 ? 1 : 0;
    if (major == 1 && !is_vertex()) highest = 4;
    check(major >= 1 && major <= 3 && minor <= highest, "there is no version ", major, ".", minor);
    shader_.version = static_cast<Version>(major << 4 | minor);
  }

  [[nodiscard]] int registers_in(File file) const {
    const bool two = from(Version::V2_0);
    const int flow = software_ && is_vertex() ? kSoftwareFlowConstants : kFlowConstants;
    switch (file) {
      case File::ConstInt:
      case File::ConstBool: return two ? flow : 0;
      case File::Label: return two ? kRegisterNumbers : 0;
      case File::Loop: return two ? 1 : 0;
      case File::Predicate: return from(Version::V2_x) ? 1 : 0;
      default: return is_vertex() ? vertex_registers_in(file) : pixel_registers_in(file);
    }
  }

  [[nodiscard]] int vertex_registers_in(File file) const {
    const bool three = from(Version::V3_0);
    switch (file) {
      case File::Temp: return from(Version::V2_x) ? 32 : 12;
      case File::Input: return 16;
      case File::Const: return software_ ? kSoftwareVertexConstants : kHardwareVertexConstants;
      case File::Address: return 1;
      case File::RastOut: return three ? 0 : 3;
      case File::AttrOut: return three ? 0 : 2;
      case File::Output: return !three ? kStages : is_sw_version_ ? 16 : 12;
      case File::Sampler: return three ? kVertexSamplers : 0;
      default: return 0;
    }
  }

  [[nodiscard]] int pixel_registers_in(File file) const {
    const bool three = from(Version::V3_0), two = from(Version::V2_0);
    const bool one_four = shader_.version == Version::V1_4;
    switch (file) {
      case File::Temp: return two ? 32 : one_four ? 6 : 2;
      case File::Input: return three ? 10 : 2;
      case File::Const: return three ? kPixelConstants : two ? 32 : 8;
      case File::Texture: return three ? 0 : two ? kStages : one_four ? 6 : 4;
      case File::ColourOut: return two ? kTargets : 0;
      case File::DepthOut: return two ? 1 : 0;
      case File::Sampler: return two ? kPixelSamplers : 0;
      case File::Misc: return three ? 2 : 0;
      default: return 0;
    }
  }

  Register register_of(uint32_t token, int count = 1) {
    const uint32_t type = kRegisterTypeHigh.of(token) << kRegisterTypeLow.bits | kRegisterTypeLow.of(token);
    check(type <= static_cast<uint32_t>(File::Predicate), "there is no register type ", type);
    Register r{static_cast<File>(type), static_cast<uint16_t>(kRegisterNumber.of(token))};
    if (r.file == File::Address && !is_vertex()) r.file = File::Texture;
    if (r.file >= File::Const2 && r.file <= File::Const4)
      r = {File::Const, static_cast<uint16_t>(
                            r.index + kRegisterNumbers * (type - static_cast<uint32_t>(File::Const2) + 1))};
    const int end = r.index + count;
    check(end <= registers_in(r.file), "this version has no register ", end - 1, " of type ", type);
    if (r.file == File::Const) shader_.needs_software |= end > kHardwareVertexConstants;
    if (r.file == File::ConstInt || r.file == File::ConstBool) shader_.needs_software |= end > kFlowConstants;
    return r;
  }

  void read_place(uint32_t token, Place& place, int count = 1) {
    static_cast<Register&>(place) = register_of(token, count);
    if (!kRelative.of(token)) return;
    const bool by_loop = from(Version::V3_0) && (place.file == File::Input || place.file == File::Output);
    check((place.file == File::Const && (is_vertex() || from(Version::V3_0))) || by_loop,
          "this register cannot be indexed");
    place.relative = {File::Address};
    if (!from(Version::V2_0)) return;
    const uint32_t index = take_parameter();
    place.relative = register_of(index);
    place.relative_component = static_cast<uint8_t>(kSwizzle[0].of(index));
    check(place.relative->file == File::Loop || place.relative->file == File::Address,
          "only a0 and aL can index");
  }

  Destination read_destination() {
    const uint32_t token = take_parameter();
    Destination to;
    to.mask = static_cast<uint8_t>(kWriteMask.of(token));
    to.saturates = kSaturates.of(token);
    to.centroid = kAtCentroid.of(token);
    const auto shift = static_cast<int>(kResultShift.of(token));  // signed, in four bits
    to.shift = static_cast<int8_t>(shift < 8 ? shift : shift - 16);
    check(to.shift == 0 || (!is_vertex() && !from(Version::V2_0) && std::abs(to.shift) <= 3),
          "this result cannot be scaled");
    read_place(token, to);
    return to;
  }

  [[nodiscard]] bool is_writable(File file, Opcode opcode) const {
    switch (file) {
      case File::Temp:
      case File::RastOut:
      case File::AttrOut:
      case File::Output:
      case File::ColourOut:
      case File::DepthOut:
        return opcode != Opcode::SetP && opcode != Opcode::MovA &&
               (opcode != Opcode::TexKill || file == File::Temp);
      case File::Address: return opcode == Opcode::MovA || opcode == Opcode::Mov;
      case File::Predicate: return opcode == Opcode::SetP;
      case File::Texture: return !from(Version::V1_4) || opcode == Opcode::TexKill;
      case File::Input: return opcode == Opcode::TexKill;
      default: return false;
    }
  }

  static bool fits(char letter, File file) {
    switch (letter) {
      case 's': return file == File::Sampler;
      case 'i': return file == File::ConstInt;
      case 'b': return file == File::ConstBool || file == File::Predicate;
      case 'p': return file == File::Predicate;
      case 'l': return file == File::Label;
      case 'a': return file == File::Loop;
      default:
        return file == File::Temp || file == File::Input || file == File::Const || file == File::Texture ||
               file == File::Misc || file == File::Loop;
    }
  }

  [[nodiscard]] bool allows(Modifier modifier, char letter) const {
    if (modifier == Modifier::None) return true;
    if (letter != 'v') return modifier == Modifier::Not && (letter == 'b' || letter == 'p');
    if (modifier == Modifier::Abs || modifier == Modifier::AbsNeg) return from(Version::V2_0);
    if (is_vertex() || from(Version::V2_0)) return modifier == Modifier::Neg;
    return modifier <= (from(Version::V1_4) ? Modifier::Dw : Modifier::Comp);
  }

  Source read_source(char letter, int count = 1) {
    const uint32_t token = take_parameter();
    Source source;
    for (int c = 0; c < 4; ++c) source.swizzle[c] = static_cast<uint8_t>(kSwizzle[c].of(token));
    source.modifier = static_cast<Modifier>(kSourceModifier.of(token));
    check(allows(source.modifier, letter), "this source cannot have modifier ", kSourceModifier.of(token));
    check(fits(letter, register_of(token).file), "this type of register cannot be a source here");
    read_place(token, source, count);
    if (source.file == File::Sampler) shader_.samplers |= 1 << source.index;
    return source;
  }

  void read_declaration() {
    const uint32_t token = take_parameter();
    const Destination to = read_destination();
    constexpr uint32_t kVolumeSampler = 4;
    expect(to.file != File::Sampler || kSamplerType.of(token) <= kVolumeSampler, start_ + 1,
           "there is no sampler type ", kSamplerType.of(token));
    if (to.file == File::Sampler || to.file == File::Misc) return;  // a texture is sampled as what it is
    Semantic semantic(static_cast<Usage>(kDeclaredUsage.of(token)),
                      static_cast<int>(kDeclaredIndex.of(token)));
    if (!is_vertex() && !from(Version::V3_0))
      semantic = {to.file == File::Texture ? Usage::TexCoord : Usage::Colour, to.index};
    const bool declarable = to.file == File::Input || to.file == File::Texture ||
                            (to.file == File::Output && from(Version::V3_0));
    check(declarable && !to.relative, "this register cannot be declared");
    expect(semantic.usage <= Usage::Sample, start_ + 1, "there is no usage ", kDeclaredUsage.of(token));
    expect(is_vertex() || semantic != Semantic(Usage::Position), start_ + 1,
           "a pixel shader cannot read the position");
    shader_.declarations.push_back({to, semantic, to.mask, to.centroid});
  }

  template <class Values>
  void read_definition(File file, std::map<uint16_t, Values>& definitions) {
    const Destination to = read_destination();
    check(to.file == file && !to.relative, "this register cannot be defined so");
    if constexpr (std::is_same_v<Values, bool>) {
      definitions[to.index] = take() != 0;
    } else {
      definitions[to.index] = std::bit_cast<Values>(std::array{take(), take(), take(), take()});
    }
  }

  void read_statement(uint32_t token, const OpcodeInfo& info) {
    Statement s{.opcode = info.opcode,
                .control = static_cast<uint8_t>(kControl.of(token)),
                .token = static_cast<uint32_t>(start_)};
    s.co_issued = kCoIssued.of(token);
    check(!s.co_issued || (!is_vertex() && !from(Version::V2_0)), info.name, " cannot be co-issued");
    const bool compares = s.opcode == Opcode::IfC || s.opcode == Opcode::BreakC || s.opcode == Opcode::SetP;
    check(!compares || (s.control >= 1 && s.control <= kLastComparison), "there is no comparison ",
          s.control);

    std::string_view operands = info.operands;
    const bool predicated = kPredicated.of(token);
    check(!predicated || (from(Version::V2_x) && operands.starts_with('d')), info.name,
          " cannot be predicated");
    if (operands.starts_with('d')) {
      s.to = read_destination();
      check(s.to.mask != 0 && is_writable(s.to.file, s.opcode), info.name, " cannot write this register");
      operands.remove_prefix(1);
    }
    if (addresses_stage(s.opcode, shader_.version)) {
      check(s.to.file == (from(Version::V1_4) ? File::Temp : File::Texture), info.name,
            " cannot write this register");
      shader_.samplers |= 1 << s.to.index;
    }
    if (predicated) s.predicate = read_source('p');
    for (size_t i = 0; i < operands.size(); ++i)
      s.from[i] = read_source(operands[i], i == 1 ? std::max(matrix_rows(s.opcode), 1) : 1);
    shader_.statements.push_back(s);
  }

  void read_instruction(uint32_t token) {
    const OpcodeInfo* const info =
        find_opcode(static_cast<Opcode>(kOpcodeNumber.of(token)), shader_.kind, shader_.version);
    check(info && !kIsParameter.of(token), "this version has no instruction ", kOpcodeNumber.of(token));
    switch (info->opcode) {
      case Opcode::Dcl: read_declaration(); break;
      case Opcode::Def: read_definition(File::Const, shader_.floats); break;
      case Opcode::DefI: read_definition(File::ConstInt, shader_.ints); break;
      case Opcode::DefB: read_definition(File::ConstBool, shader_.bools); break;
      default: read_statement(token, *info);
    }
    expect(!from(Version::V2_0) || kInstructionLength.of(token) == next_ - start_ - 1, start_, info->name,
           " has the wrong length");
  }

  void list_device_constants() {
    const auto add = [](std::vector<uint16_t>& list, uint16_t index) {
      if (std::ranges::find(list, index) == list.end()) list.push_back(index);
    };
    for (const Statement& statement : shader_.statements) {
      for (const Source& source : statement.from) {
        if (source.file == File::ConstInt && !shader_.ints.contains(source.index))
          add(shader_.device_ints, source.index);
        if (source.file == File::ConstBool && !shader_.bools.contains(source.index))
          add(shader_.device_bools, source.index);
      }
    }
  }

  const uint32_t* tokens_;
  bool software_;
  bool is_sw_version_ = false;  // vs_2_sw or vs_3_sw
  size_t start_ = 0;            // of the instruction
  size_t next_ = 0;
  Shader shader_;
};

}  // namespace

Shader decode(const uint32_t* tokens, Kind kind, bool software) {
  return Decoder(tokens, kind, software).run();
}

}  // namespace soft9::shader
