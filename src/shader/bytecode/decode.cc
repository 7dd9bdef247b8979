// Reads tokens, and checks each instruction by itself.
#include <bit>

#include "shader/bytecode/check_whole.h"
#include "shader/bytecode/opcodes.h"

namespace soft9::shader {
namespace {

constexpr uint32_t bits_of(uint32_t token, int first, int count) {
  return token >> first & ((1U << count) - 1);
}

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
      const auto opcode = static_cast<Opcode>(token);
      if (opcode == Opcode::End) break;
      if (opcode == Opcode::Comment) {
        next_ += bits_of(token, 16, 15);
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

  // The top bit tells a parameter from the end token.
  uint32_t take_parameter() {
    const uint32_t token = take();
    check(token >> 31, "a parameter is missing");
    return token;
  }

  template <class... Values>
  void check(bool condition, const Values&... why) const {
    expect(condition, next_ - 1, why...);
  }

  void read_version() {
    const uint32_t token = take();
    check(token >> 16 == (is_vertex() ? 0xFFFEU : 0xFFFFU),
          is_vertex() ? "not a vertex shader" : "not a pixel shader");
    const uint32_t major = bits_of(token, 8, 8);
    uint32_t minor = bits_of(token, 0, 8);
    if (major == 1 && minor == 0) minor = 1;
    is_sw_version_ = minor == 0xFF && major >= 2 && is_vertex() && software_;
    if (is_sw_version_) minor = major == 2 ? 1 : 0;
    shader_.needs_software = is_sw_version_;
    const uint32_t highest = major == 1 && !is_vertex() ? 4 : major < 3;
    check(major >= 1 && major <= 3 && minor <= highest, "there is no version ", major, ".", minor);
    shader_.version = static_cast<Version>(major << 4 | minor);
  }

  [[nodiscard]] int registers_in(File file) const {
    const bool three = from(Version::V3_0), two = from(Version::V2_0), extended = from(Version::V2_x);
    const int flow = software_ && is_vertex() ? kSoftwareFlowConstants : kFlowConstants;
    switch (file) {
      case File::ConstInt:
      case File::ConstBool: return two ? flow : 0;
      case File::Label: return two ? 2048 : 0;
      case File::Loop: return two;
      case File::Predicate: return extended;
      default:
        return is_vertex() ? vertex_registers_in(file, three, extended)
                           : pixel_registers_in(file, three, two);
    }
  }

  [[nodiscard]] int vertex_registers_in(File file, bool three, bool extended) const {
    switch (file) {
      case File::Temp: return extended ? 32 : 12;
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

  [[nodiscard]] int pixel_registers_in(File file, bool three, bool two) const {
    const bool one_four = shader_.version == Version::V1_4;
    switch (file) {
      case File::Temp: return two ? 32 : one_four ? 6 : 2;
      case File::Input: return three ? 10 : 2;
      case File::Const: return three ? kPixelConstants : two ? 32 : 8;
      case File::Texture: return three ? 0 : two ? kStages : one_four ? 6 : 4;
      case File::ColourOut: return two ? kTargets : 0;
      case File::DepthOut: return two;
      case File::Sampler: return two ? kPixelSamplers : 0;
      case File::Misc: return three ? 2 : 0;
      default: return 0;
    }
  }

  Register register_of(uint32_t token, int count = 1) {
    const uint32_t type = bits_of(token, 28, 3) | bits_of(token, 11, 2) << 3;
    check(type <= static_cast<uint32_t>(File::Predicate), "there is no register type ", type);
    Register r{static_cast<File>(type), static_cast<uint16_t>(bits_of(token, 0, 11))};
    if (r.file == File::Address && !is_vertex()) r.file = File::Texture;
    if (r.file >= File::Const2 && r.file <= File::Const4)
      r = {File::Const,
           static_cast<uint16_t>(r.index + 2048 * (type - static_cast<uint32_t>(File::Const2) + 1))};
    const int end = r.index + count;
    check(end <= registers_in(r.file), "this version has no register ", end - 1, " of type ", type);
    if (r.file == File::Const) shader_.needs_software |= end > kHardwareVertexConstants;
    if (r.file == File::ConstInt || r.file == File::ConstBool) shader_.needs_software |= end > kFlowConstants;
    return r;
  }

  void read_place(uint32_t token, Place& place, int count = 1) {
    static_cast<Register&>(place) = register_of(token, count);
    if (!bits_of(token, 13, 1)) return;
    const bool by_loop = from(Version::V3_0) && (place.file == File::Input || place.file == File::Output);
    check((place.file == File::Const && (is_vertex() || from(Version::V3_0))) || by_loop,
          "this register cannot be indexed");
    place.relative = {File::Address};
    if (!from(Version::V2_0)) return;
    const uint32_t index = take_parameter();
    place.relative = register_of(index);
    place.relative_component = static_cast<uint8_t>(bits_of(index, 16, 2));
    check(place.relative->file == File::Loop || place.relative->file == File::Address,
          "only a0 and aL can index");
  }

  Destination read_destination() {
    const uint32_t token = take_parameter();
    Destination to;
    to.mask = static_cast<uint8_t>(bits_of(token, 16, 4));
    to.saturates = bits_of(token, 20, 1);
    to.centroid = bits_of(token, 22, 1);
    to.shift = static_cast<int8_t>(static_cast<int>(bits_of(token, 24, 4) ^ 8) - 8);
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
    for (int c = 0; c < 4; ++c) source.swizzle[c] = static_cast<uint8_t>(bits_of(token, 16 + 2 * c, 2));
    source.modifier = static_cast<Modifier>(bits_of(token, 24, 4));
    check(allows(source.modifier, letter), "this source cannot have modifier ", bits_of(token, 24, 4));
    check(fits(letter, register_of(token).file), "this type of register cannot be a source here");
    read_place(token, source, count);
    if (source.file == File::Sampler) shader_.samplers |= 1 << source.index;
    return source;
  }

  void read_declaration() {
    const uint32_t token = take_parameter();
    const Destination to = read_destination();
    constexpr uint32_t kVolumeSampler = 4;
    expect(to.file != File::Sampler || bits_of(token, 27, 4) <= kVolumeSampler, start_ + 1,
           "there is no sampler type ", bits_of(token, 27, 4));
    if (to.file == File::Sampler || to.file == File::Misc) return;  // a texture is sampled as what it is
    Semantic semantic(static_cast<Usage>(bits_of(token, 0, 5)), static_cast<int>(bits_of(token, 16, 4)));
    if (!is_vertex() && !from(Version::V3_0))
      semantic = {to.file == File::Texture ? Usage::TexCoord : Usage::Colour, to.index};
    const bool declarable = to.file == File::Input || to.file == File::Texture ||
                            (to.file == File::Output && from(Version::V3_0));
    check(declarable && !to.relative, "this register cannot be declared");
    expect(semantic.usage <= Usage::Sample, start_ + 1, "there is no usage ", bits_of(token, 0, 5));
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
                .control = static_cast<uint8_t>(bits_of(token, 16, 8)),
                .token = static_cast<uint32_t>(start_)};
    s.co_issued = bits_of(token, 30, 1);
    check(!s.co_issued || (!is_vertex() && !from(Version::V2_0)), info.name, " cannot be co-issued");
    const bool compares = s.opcode == Opcode::IfC || s.opcode == Opcode::BreakC || s.opcode == Opcode::SetP;
    check(!compares || (s.control >= 1 && s.control <= 6), "there is no comparison ", s.control);

    std::string_view operands = info.operands;
    const bool predicated = bits_of(token, 28, 1);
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
    const OpcodeInfo* const info = find_opcode(static_cast<Opcode>(token), shader_.kind, shader_.version);
    check(info && !(token >> 31), "this version has no instruction ", bits_of(token, 0, 16));
    switch (info->opcode) {
      case Opcode::Dcl: read_declaration(); break;
      case Opcode::Def: read_definition(File::Const, shader_.floats); break;
      case Opcode::DefI: read_definition(File::ConstInt, shader_.ints); break;
      case Opcode::DefB: read_definition(File::ConstBool, shader_.bools); break;
      default: read_statement(token, *info);
    }
    expect(!from(Version::V2_0) || bits_of(token, 24, 4) == next_ - start_ - 1, start_, info->name,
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
