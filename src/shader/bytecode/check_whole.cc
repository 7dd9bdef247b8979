#include "shader/bytecode/check_whole.h"

#include <algorithm>

namespace soft9::shader {
namespace {

// The instruction that gives a matrix its earlier rows, and how many there must be.
struct Pads {
  Opcode opcode = Opcode::Nop;
  size_t count = 0;
};

Pads pads_before(Opcode opcode) {
  switch (opcode) {
    case Opcode::TexM3x2Tex:
    case Opcode::TexM3x2Depth: return {Opcode::TexM3x2Pad, 1};
    case Opcode::TexM3x3:
    case Opcode::TexM3x3Tex:
    case Opcode::TexM3x3Spec:
    case Opcode::TexM3x3VSpec: return {Opcode::TexM3x3Pad, 2};
    default: return {};
  }
}

// Direct3D 8 had no declarations in shaders, and a customary meaning for each input.
Semantic direct3d8_semantic(int input) {
  constexpr Usage kFirstUsages[] = {Usage::Position, Usage::BlendWeight, Usage::BlendIndices, Usage::Normal,
                                    Usage::PointSize};
  constexpr int kFirstColour = 5, kFirstTexCoord = 7, kSecondPosition = 15;
  if (input < kFirstColour) return {kFirstUsages[input], 0};
  if (input < kFirstTexCoord) return {Usage::Colour, input - kFirstColour};
  if (input < kSecondPosition) return {Usage::TexCoord, input - kFirstTexCoord};
  return {Usage::Position, 1};
}

// A register whose number says what it holds needs no declaration, and some tools write none.
bool needs_declaration(const Shader& shader, File file) {
  if (shader.version >= Version::V3_0) return file == File::Input || file == File::Output;
  return shader.kind == Kind::Vertex && file == File::Input;
}

}  // namespace

void check_sequences(const Shader& shader) {
  constexpr Register kDepthSource{File::Temp, 5};
  std::vector<Opcode> earlier;  // but for nop
  for (const Statement& s : shader.statements) {
    expect(!s.co_issued || &s != shader.statements.data(), s.token, "there is nothing to co-issue it with");
    expect(s.opcode != Opcode::Phase || std::ranges::count(earlier, Opcode::Phase) == 0, s.token,
           "a second phase");
    expect(s.opcode != Opcode::TexDepth || Register(s.to) == kDepthSource, s.token, "texdepth takes only r5");
    const Pads pads = pads_before(s.opcode);
    for (size_t back = 1; back <= pads.count; ++back)
      expect(back <= earlier.size() && earlier[earlier.size() - back] == pads.opcode, s.token,
             "it must follow ", pads.count, " of its pad instructions");
    if (s.opcode != Opcode::Nop) earlier.push_back(s.opcode);
  }
}

void resolve_undeclared(Shader& shader) {
  const auto resolve = [&](const Place& place, uint32_t token) {
    const Register name = place;
    if (place.relative || !needs_declaration(shader, name.file)) return;
    if (std::ranges::find(shader.declarations, name, &Declaration::name) != shader.declarations.end()) return;
    expect(shader.version == Version::V1_1, token, name.file == File::Input ? "v" : "o", name.index,
           " is not declared");
    shader.declarations.push_back({name, direct3d8_semantic(name.index)});
  };
  for (const Statement& s : shader.statements) {
    resolve(s.to, s.token);
    for (const Source& source : s.from) resolve(source, s.token);
  }
}

}  // namespace soft9::shader
