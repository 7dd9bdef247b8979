// Pixel shaders of model 1, which have little in common with the later ones.
#include "random/program.h"

namespace {

using Names = std::vector<std::string>;

class Model1Writer {
 public:
  Model1Writer(Scene& scene, int version)
      : s(scene), program(scene, ShaderKind::Pixel, version), version_(version) {
    for (int i = 0; i < 8; ++i)
      if (s.chance(20)) program.step("def", {numbered("c", i), text_of(s.floats(-1.2F, 1.2F))});
  }

  std::string any_of(const Names& names) { return names[s.below(static_cast<int>(names.size()))]; }

  void texture(int stage, D3DRESOURCETYPE type) { random_texture(s, stage, type, random_texture_format(s)); }

  // One instruction or a co-issued pair, as one step.
  void arithmetic(const Names& writable) {
    const bool is_pair = s.chance(35);
    const std::string written = version_ == 0x104 ? s.pick({"", "", ".rgb", ".a", ".rg", ".gba", ".b"})
                                                  : s.pick({"", "", ".rgb", ".a"});
    std::string text = instruction(any_of(writable), is_pair ? ".rgb" : written, is_pair);
    if (is_pair) text += "\n  +" + instruction(any_of(writable), ".a", true);
    program.step(text);
  }

  Scene& s;
  ProgramWriter program;
  Names readable;

 private:
  std::string source(const std::string& written, bool& read_constant, const std::string& except) {
    std::string name = any_of(readable);
    const bool is_constant = s.chance(25) && !std::exchange(read_constant, true);
    if (name == except) name = "v0";
    if (is_constant) name = numbered("c", s.below(8));
    if (s.chance(40) && !is_constant) {
      const int kind = s.below(version_ == 0x104 ? 8 : 6);
      constexpr const char* kBefore[] = {"-", "1-", "", "-", "", "-", "", "-"};
      constexpr const char* kAfter[] = {"", "", "_bias", "_bias", "_bx2", "_bx2", "_x2", "_x2"};
      name = kBefore[kind] + name + kAfter[kind];
    }
    if (s.chance(75)) return name;
    if (version_ == 0x104) return name + s.pick({".r", ".g", ".b", ".a"});
    return name + (written == ".a" ? s.pick({".a", ".b"}) : ".a");
  }

  std::string instruction(const std::string& to, const std::string& written, bool is_paired) {
    Names operations{"mov", "add", "sub", "mul", "mad", "lrp", "cnd"};
    if (written.empty() || written == ".rgb") operations.emplace_back("dp3");
    if (version_ >= 0x102) operations.emplace_back("cmp");
    if (version_ >= 0x102 && !is_paired) operations.emplace_back("dp4");
    const std::string operation = any_of(operations);
    const bool has_three = operation == "mad" || operation == "lrp" || operation[0] == 'c';
    const int count = operation == "mov" ? 1 : 2 + has_three;

    std::string text = operation;
    if (s.chance(25))
      text += version_ == 0x104 ? s.pick({"_x2", "_x4", "_x8", "_d2", "_d4", "_d8"})
                                : s.pick({"_x2", "_x4", "_d2", "_d2"});
    if (s.chance(20)) text += "_sat";
    text += " " + to + written;
    const bool keeps_apart = version_ < 0x104 && (operation == "cmp" || operation == "dp4");
    bool read_constant = false;
    for (int i = 0; i < count; ++i) {
      const bool is_condition = i == 0 && operation == "cnd" && version_ < 0x104;
      text += ", " + (is_condition ? "r0.a" : source(written, read_constant, keeps_apart ? to : ""));
    }
    return text;
  }

  int version_;
};

void maybe_project(Scene& s, int stage) {
  if (s.chance(20))
    s.set_stage(stage, NAMED(D3DTSS_TEXTURETRANSFORMFLAGS), D3DTTFF_COUNT4 | D3DTTFF_PROJECTED);
}

// Writes one of the sequences that go on from t`from`, and gives the last register that it used.
int dependent_read(Model1Writer& w, int version, int from) {
  Scene& s = w.s;
  const std::string source = numbered("t", from), expanded = source + (s.chance(60) ? "_bx2" : "");
  Names operations{"texreg2ar", "texreg2gb", "texbem", "texbeml"};
  if (version >= 0x102) operations.insert(operations.end(), {"texreg2rgb", "texdp3", "texdp3tex"});
  if (from <= 1) operations.insert(operations.end(), 2, "texm3x2tex");
  if (from <= 1 && version == 0x103) operations.insert(operations.end(), 2, "texm3x2depth");
  if (from == 0) operations.insert(operations.end(), {"texm3x3tex", "texm3x3spec", "texm3x3vspec"});
  if (from == 0 && version >= 0x102) operations.emplace_back("texm3x3");
  const std::string operation = w.any_of(operations);

  const bool is_matrix = operation.starts_with("texm3x"), is_bump = operation.starts_with("texbem");
  const int last = from + (is_matrix ? operation[6] - '0' : 1);
  const bool is_solid = operation.starts_with("texm3x3") || operation == "texreg2rgb";
  random_texture(s, from, D3DRTYPE_TEXTURE, is_bump ? random_bump_format(s) : kArgb);
  w.texture(last, is_solid ? s.pick({D3DRTYPE_CUBETEXTURE, D3DRTYPE_VOLUMETEXTURE}) : D3DRTYPE_TEXTURE);
  if (is_bump) {
    random_bump_matrix(s, last);
    maybe_project(s, last);
  }
  w.program.line("tex", {source});
  for (int row = from + 1; row < last; ++row)
    w.program.line(operation.substr(0, 7) + "pad", {numbered("t", row), expanded});
  const std::string operand = is_matrix || operation.starts_with("texdp3") ? expanded : source;
  w.program.line(operation, {numbered("t", last), operand + (operation == "texm3x3spec" ? ", c1" : "")});
  if (!is_bump) w.readable.push_back(source);
  if (operation != "texm3x2depth") w.readable.insert(w.readable.end(), 2, numbered("t", last));
  return last;
}

}  // namespace

void bind_ps_1_1_to_1_3(Scene& s) {
  const int version = s.from_to(0x101, 0x103);
  Model1Writer w(s, version);
  for (int i = 0; i < 4; ++i) {
    const std::string name = numbered("t", i);
    if (i < 3 && s.chance(35)) {
      i = dependent_read(w, version, i);
    } else if (s.chance(40)) {
      w.texture(i, random_texture_type(s));
      maybe_project(s, i);
      w.program.line("tex", {name});
      w.readable.push_back(name);
    } else if (s.chance(40)) {
      w.program.line("texcoord", {name});
      w.readable.push_back(name);
    } else if (s.chance(10)) {
      w.program.step("texkill", {name});
    }
  }
  Names writable{"r0", "r0", "r1"};
  if (!w.readable.empty()) writable.push_back(w.readable.back());
  w.program.line("mov", {"r0", w.readable.empty() ? "v0" : w.readable.back()});
  w.program.line("mov", {"r1", w.readable.empty() ? "v1" : w.readable.front()});
  w.readable.insert(w.readable.end(), {"r0", "r0", "r1", "r1", "v0", "v1"});
  for (int i = s.from_to(1, 4); i > 0; --i) w.arithmetic(writable);
  w.program.step("lrp", {"r0", "v1", "r1", "r0"});
  w.program.bind();
}

void bind_ps_1_1_for_sprites(Scene& s) {
  Model1Writer w(s, 0x101);
  w.program.line("tex t0 | mov r0, t0 | mul r1, t0, v0");
  w.readable = {"t0", "r0", "r0", "r1", "v0"};
  for (int i = s.from_to(1, 3); i > 0; --i) w.arithmetic({"r0", "r0", "r1"});
  w.program.bind();
}

void bind_ps_1_4(Scene& s) {
  Model1Writer w(s, 0x104);
  ProgramWriter& program = w.program;
  const bool has_phases = s.chance(60);
  const Names temporaries{"r0", "r1", "r2"};
  Names lacking_alpha;
  for (int i = 0; i < 3; ++i) {
    const std::string to = numbered("r", i), from = numbered("t", 2 * i + s.below(2));
    const D3DRESOURCETYPE type = random_texture_type(s);
    w.texture(i, type);
    if (s.chance(60)) {
      program.line("texld", {to, from + (type == D3DRTYPE_TEXTURE && s.chance(30) ? "_dw.xyw" : "")});
    } else {
      program.line("texcrd", {to + ".rgb", from + s.pick({"", ".xyz", ".xyw"})});
      lacking_alpha.push_back(to);
    }
  }
  const auto arithmetic = [&](int count) {
    for (const std::string& name : lacking_alpha) program.line("mov", {name + ".a", name + ".g"});
    for (; count > 0; --count) w.arithmetic(temporaries);
  };
  w.readable = temporaries;
  if (has_phases) {
    arithmetic(s.from_to(0, 2));
    if (s.chance(30)) {
      random_bump_matrix(s, 1);
      program.step("bem", {"r1.rg", "r0", "r2"});
    }
    const bool writes_depth = s.chance(15);
    if (writes_depth) program.line("mov_sat r5.r, r0.r\n  add r5.g, 1-r1.g, r1.g");
    program.line("phase");
    lacking_alpha = temporaries;  // the phase marker loses it
    if (s.chance(80)) {
      const D3DRESOURCETYPE type = random_texture_type(s);
      w.texture(3, type);
      program.line("texld",
                   {"r3", w.any_of(temporaries) + (type == D3DRTYPE_TEXTURE && s.chance(20) ? "_dz" : "")});
      w.readable.insert(w.readable.end(), 2, "r3");
    }
    if (s.chance(10)) program.step("texkill", {s.pick({"r1", "t1"})});
    if (writes_depth) program.line("texdepth r5");
  }
  w.readable.insert(w.readable.end(), {"v0", "v1"});
  arithmetic(s.from_to(1, 3));
  program.step("lrp", {"r0", "v0", "r0", "r1"});
  program.step("lrp", {"r0", "v1", w.readable[w.readable.size() - 3], "r0"});
  program.bind();
}
