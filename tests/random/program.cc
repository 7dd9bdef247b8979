#include "random/program.h"

#include "support/assembler.h"

namespace {

// Registers beyond the random ones.
constexpr const char* kScratch = "r5";
constexpr const char* kMoreScratch = "r6";
constexpr int kLoops = 4, kBooleans = 4;

}  // namespace

std::string numbered(const char* prefix, int number) { return prefix + std::to_string(number); }

ProgramWriter::ProgramWriter(Scene& scene, ShaderKind kind, int version)
    : s_(scene), is_pixel_shader_(kind == ShaderKind::Pixel), version_(version) {
  line(numbered(is_pixel_shader_ ? "ps_" : "vs_", version >> 8) +
       (version == 0x201 ? "_x" : numbered("_", version & 15)));
}

void ProgramWriter::line(const std::string& operation, std::initializer_list<std::string> operands) {
  text_ += std::string(2 * static_cast<size_t>(depth_) + 2, ' ') + operation;
  for (const std::string& operand : operands) text_ += (&operand == operands.begin() ? " " : ", ") + operand;
  text_ += "\n";
}

void ProgramWriter::step(const std::string& operation, std::initializer_list<std::string> operands) {
  if (s_.keep()) line(operation, operands);
}

void ProgramWriter::bind() {
  if (!subroutines_.empty()) text_ += "  ret\n" + subroutines_;
  s_.note(text_);
  const std::vector<DWORD> tokens = assemble(text_);
  IDirect3DDevice9* const device = s_.device;
  if (is_pixel_shader_) {
    Com<IDirect3DPixelShader9> shader;
    Scene::require(device->CreatePixelShader(tokens.data(), shader.out()));
    device->SetPixelShader(shader);
  } else {
    Com<IDirect3DVertexShader9> shader;
    Scene::require(device->CreateVertexShader(tokens.data(), shader.out()));
    device->SetVertexShader(shader);
  }

  for (int i = is_pixel_shader_ ? 0 : kFirstConstant; i < kConstants; ++i) {
    Floats value = s_.floats(-1.2F, 1.2F);
    // Values that an optimiser may fold, and that make comparisons tie.
    if (s_.chance(30)) value[s_.below(4)] = 0;
    if (s_.chance(30)) value[s_.below(4)] = 1;
    const std::string name = numbered("c", i);
    if (text_.find(name) != std::string::npos) s_.note(name + " = " + text_of(value));
    Scene::require(is_pixel_shader_ ? device->SetPixelShaderConstantF(i, value.data(), 1)
                                    : device->SetVertexShaderConstantF(i, value.data(), 1));
  }
  for (int i = 0; i < kLoops && has_static_flow(); ++i) {
    const int loop[] = {s_.below(4), s_.from_to(2, 3), s_.from_to(-1, 1), 0};
    const BOOL flag = s_.chance(50);
    s_.note(numbered("i", i) + numbered(" = ", loop[0]) + numbered(", ", loop[1]) + numbered(", ", loop[2]) +
            numbered("; b", i) + numbered(" = ", flag));
    Scene::require(is_pixel_shader_ ? device->SetPixelShaderConstantI(i, loop, 1)
                                    : device->SetVertexShaderConstantI(i, loop, 1));
    Scene::require(is_pixel_shader_ ? device->SetPixelShaderConstantB(i, &flag, 1)
                                    : device->SetVertexShaderConstantB(i, &flag, 1));
  }
}

bool ProgramWriter::has_static_flow() const { return version_ >= (is_pixel_shader_ ? 0x201 : 0x200); }

void ProgramWriter::define_constants() {
  line("def c24, 0.5, 0.25, 3, 0.125");
  if (version_ >> 8 == 2) {
    line("def c25, -1.5500992e-06, -2.1701389e-05, 0.0026041667, 0.00026041668");  // what sincos needs
    line("def c26, -0.020833334, -0.125, 1, 0.5");
  }
  for (int i = kFirstConstant; i < kConstants; ++i)
    if (s_.chance(12)) step("def", {numbered("c", i), text_of(s_.floats(-1, 1))});
  if (has_static_flow() && s_.chance(40)) step("defi", {"i0", numbered("", s_.below(4)), "2, 1, 0"});
  if (has_static_flow() && s_.chance(40)) step("defb", {"b0", s_.pick({"true", "false"})});
}

void ProgramWriter::declare_sampler(int number) {
  const D3DRESOURCETYPE type = random_texture_type(s_);
  const D3DFORMAT format = random_texture_format(s_);
  random_texture(s_, is_pixel_shader_ ? number : D3DVERTEXTEXTURESAMPLER0 + number, type, format);
  const char* const flat_or_not = type == D3DRTYPE_TEXTURE ? "dcl_2d" : "dcl_volume";
  line(type == D3DRTYPE_CUBETEXTURE ? "dcl_cube" : flat_or_not, {numbered("s", number)});
  samplers_.push_back(number);
}

void ProgramWriter::fill_temporaries() {
  for (int i = 0; i < kTemporaries; ++i)
    line("mov", {numbered("r", i),
                 s_.chance(85) ? inputs[(i + 1) % inputs.size()] : numbered("c", kFirstConstant + i)});
  if (!is_pixel_shader_) {
    line(version_ < 0x200 ? "mov a0.x, c24.z" : "mova a0, c24.z");
    has_address_ = true;
  }
  if (has_dynamic_flow()) {
    line("setp_" + comparison(), {"p0", "r0", "r1"});
    has_predicate_ = true;
  }
}

void ProgramWriter::gather(const std::string& into) {
  line("mov", {into, "c24.x"});
  for (int i = 0; i < kTemporaries; ++i)
    step("mad", {into, numbered("r", i), s_.pick({"c24.w", "-c24.w", "c24.y"}), into});
}

std::string ProgramWriter::temporary(const std::string& except) {
  const int number = s_.below(kTemporaries);
  return numbered("r", numbered("r", number) == except ? (number + 1) % kTemporaries : number);
}

std::string ProgramWriter::component() { return s_.pick({".x", ".y", ".z", ".w"}); }
std::string ProgramWriter::comparison() { return s_.pick({"gt", "lt", "ge", "le", "gt", "lt", "eq", "ne"}); }

std::string ProgramWriter::mask() {
  const int written = s_.chance(50) ? 15 : s_.from_to(1, 15);
  std::string text = written == 15 ? "" : ".";
  for (int c = 0; c < 4 && written != 15; ++c)
    if (written >> c & 1) text += "xyzw"[c];
  return text;
}

std::string ProgramWriter::register_to_read(Ports& ports) {
  if (s_.chance(20) && !std::exchange(ports.input, true)) {
    if (has_counter_ && indexable_inputs > 5 && s_.chance(50)) return "v0[aL]";
    return inputs[s_.below(static_cast<int>(inputs.size()))];
  }
  if (s_.chance(30) && !std::exchange(ports.constant, true)) {
    std::string name = numbered("c", s_.from_to(kFirstConstant + 4, kConstants - 6));
    if (has_counter_ && !is_pixel_shader_ && s_.chance(50)) return name + "[aL]";
    if (has_address_ && s_.chance(40)) return name + "[a0" + (version_ < 0x200 ? ".x" : component()) + "]";
    return name;
  }
  return temporary(ports.destination);
}

std::string ProgramWriter::scalar(Ports& ports) {
  std::string text = s_.chance(25) ? "-" : "";
  text += register_to_read(ports);
  if (version_ >= 0x300 && s_.chance(12)) text += "_abs";
  return text + component();
}

std::string ProgramWriter::source(Ports& ports) {
  std::string text = scalar(ports);
  if (s_.chance(15)) return text;
  text.resize(text.size() - 2);
  if (s_.chance(50)) return text;
  if (is_pixel_shader_ && version_ == 0x200) return text + s_.pick({".yzxw", ".zxyw", ".wzyx"});
  text += ".";
  for (int c = 0; c < 4; ++c) text += "xyzw"[s_.below(4)];
  return text;
}

std::string ProgramWriter::decorated(const std::string& operation) {
  std::string text = operation;
  if ((is_pixel_shader_ || version_ >= 0x300) && operation != "frc" && s_.chance(15)) text += "_sat";
  if (is_pixel_shader_ && s_.chance(3)) text += "_pp";
  if (!has_predicate_ || !s_.chance(15)) return text;
  const std::string predicate = s_.pick({"(p0", "(!p0"});
  return predicate + (s_.chance(50) ? component() : "") + ") " + text;
}

void ProgramWriter::arithmetic() {
  std::vector<std::pair<const char*, int>> operations{{"mov", 1}, {"add", 2}, {"sub", 2},
                                                      {"mul", 2}, {"mad", 3}, {"dp3", 2},
                                                      {"dp4", 2}, {"min", 2}, {"max", 2}};
  if (version_ >= 0x200) operations.insert(operations.end(), {{"abs", 1}, {"lrp", 3}, {"frc", 1}});
  if (is_pixel_shader_) {
    operations.insert(operations.end(), {{"cmp", 3}, {"cmp", 3}, {"dp2add", 3}});
  } else {
    operations.insert(operations.end(), {{"slt", 2}, {"sge", 2}, {"dst", 2}, {"lit", 1}});
  }
  const auto [name, count] = operations[s_.below(static_cast<int>(operations.size()))];
  const std::string operation = name, to = temporary();
  Ports ports{operation == "lrp" ? to : ""};
  std::string sources = source(ports);
  for (int i = 1; i < count; ++i)
    sources += ", " + (operation == "dp2add" && i == 2 ? scalar(ports) : source(ports));
  step(decorated(operation), {to + mask(), sources});
}

// The operand is first moved to where the function is tame.
void ProgramWriter::scalar_function() {
  const std::string to = temporary(), from = temporary(), lane = component(),
                    operand = kScratch + component();
  const std::string operation =
      s_.pick({"rcp", "rsq", "log", "exp", version_ >= 0x200 ? "pow" : "frc",
               is_pixel_shader_ ? "rcp" : "expp", is_pixel_shader_ ? "exp" : "logp"});
  if (operation.starts_with("exp")) {
    line("min", {operand, from + lane, "c24.x"});
  } else {
    line("mad", {operand, from + lane, from + lane, "c24.x"});
  }
  const std::string signed_operand = (!operation.starts_with("exp") && s_.chance(25) ? "-" : "") + operand;
  if (operation == "pow")
    return step(decorated(operation),
                {to + mask(), signed_operand, numbered("c", s_.from_to(4, 9)) + component()});
  if (operation == "frc") return step(operation, {to + s_.pick({".y", ".xy"}), from});
  step(decorated(operation), {to + mask(), signed_operand});
}

void ProgramWriter::vector_function() {
  const std::string to = temporary();
  Ports ports{to};
  const std::string matrix = numbered("c", s_.from_to(kFirstConstant, kConstants - 4));
  switch (version_ < 0x200 ? 0 : s_.below(is_pixel_shader_ ? 4 : 5)) {
    case 0: {
      const std::string shape = s_.pick({"m4x4", "m4x3", "m3x4", "m3x3", "m3x2"});
      return step(shape, {to + std::string(".xyzw").substr(0, shape[3] - '0' + 1), temporary(to), matrix});
    }
    case 1: return step("nrm", {to + s_.pick({"", ".xyz"}), register_to_read(ports)});
    case 2:
      return step("crs",
                  {to + s_.pick({".xyz", ".xy", ".z"}), register_to_read(ports), register_to_read(ports)});
    case 3: {
      line("min", {kScratch, temporary(), "c24.z"});
      line("max", {kScratch, kScratch, "-c24.z"});
      // Before model 3, the rest of x, y and z is left undefined.
      const std::string written = s_.pick({".x", ".y", ".xy"}), angle = kScratch + component();
      if (version_ >= 0x300) return step("sincos", {to + written, angle});
      line("sincos", {kMoreScratch + written, angle, "c25", "c26"});
      return step("mov", {to + written, kMoreScratch + (written == ".xy" ? "" : written)});
    }
    default: return step("sgn", {to + mask(), source(ports), kScratch, kMoreScratch});
  }
}

void ProgramWriter::address() {
  if (version_ >= 0x200) {
    line("mul", {kScratch, temporary(), "c24.z"});
    return step("mova", {"a0" + mask(), kScratch});
  }
  // Whole numbers, on which rounding and the floor agree.
  line("slt", {kScratch, temporary(), temporary()});
  line("mad", {kScratch, kScratch, "c24.z", "-" + std::string(kScratch) + ".yzwx"});
  step("mov", {"a0.x", kScratch + component()});
}

void ProgramWriter::texture_read() {
  constexpr int kDependentReads = 3;
  if (samplers_.empty() || texture_reads_++ >= kDependentReads) return;
  const std::string to = temporary();
  std::string sampler = numbered("s", samplers_[s_.below(static_cast<int>(samplers_.size()))]);
  if (version_ >= 0x300 && s_.chance(25)) sampler += s_.pick({".wzyx", ".yyxz"});
  const std::string written = to + (version_ >= 0x300 ? mask() : "");
  if (!is_pixel_shader_ || (version_ >= 0x300 && s_.chance(25)))
    return step("texldl", {written, temporary(), sampler});

  const std::string varying = varyings[s_.below(static_cast<int>(varyings.size()))];
  const std::string at = may_diverge_ || s_.chance(60) ? varying : temporary();
  if (version_ > 0x200 && s_.chance(25)) {
    line("mul", {kScratch, temporary(), "c24.w"});
    line("mul", {kMoreScratch, temporary(), "c24.w"});
    return step("texldd", {written, at, sampler, kScratch, kMoreScratch});
  }
  step(s_.pick({"texld", "texld", "texldp", "texldb"}), {written, at, sampler});
}

void ProgramWriter::derivative() {
  const std::string to = temporary();
  step(s_.pick({"dsx", "dsy"}), {to + mask(), may_diverge_ ? varyings[0] : temporary()});
}

std::string ProgramWriter::condition() {
  const std::string predicate = s_.pick({"p0", "!p0"});
  return predicate + component();
}

void ProgramWriter::branch() {
  const int kind = has_dynamic_flow() ? s_.below(4) : 0;
  const bool diverged = may_diverge_;
  may_diverge_ |= kind != 0;
  Ports ports;
  if (kind == 0) {
    line("if", {numbered("b", s_.below(kBooleans))});
  } else if (kind == 1) {
    line("if", {condition()});
  } else {
    line("if_" + comparison(), {scalar(ports), scalar(ports)});
  }
  for (const bool is_else : {false, true}) {
    if (is_else && s_.chance(40)) break;
    if (is_else) line("else");
    ++depth_;
    statements(s_.from_to(1, 3));
    --depth_;
  }
  line("endif");
  may_diverge_ = diverged;
}

void ProgramWriter::loop() {
  const bool counts = (!is_pixel_shader_ || version_ >= 0x300) && s_.chance(50);
  const bool breaks = has_dynamic_flow() && s_.chance(60);
  const bool diverged = may_diverge_, had_counter = has_counter_;
  may_diverge_ |= breaks;
  has_counter_ |= counts;
  line(counts ? "loop aL," : "rep", {numbered("i", s_.below(kLoops))});
  ++depth_;
  statements(s_.from_to(1, 2));
  Ports ports;
  if (breaks && s_.chance(50)) {
    step("break_" + comparison(), {scalar(ports), scalar(ports)});
  } else if (breaks && s_.chance(50)) {
    step("breakp", {condition()});
  } else if (breaks) {
    line("if_" + comparison(), {scalar(ports), scalar(ports)});
    arithmetic();
    step("break");
    line("endif");
  }
  statements(s_.from_to(0, 2));
  --depth_;
  line(counts ? "endloop" : "endrep");
  may_diverge_ = diverged;
  has_counter_ = had_counter;
}

void ProgramWriter::call() {
  const std::string label = numbered("l", labels_++);
  const int kind = s_.below(has_dynamic_flow() ? 3 : 2);
  if (kind == 0) line("call", {label});
  if (kind == 1) line("callnz", {label, numbered("b", s_.below(kBooleans))});
  if (kind == 2) line("callnz", {label, condition()});

  const std::string caller = std::exchange(text_, "");
  const bool diverged = std::exchange(may_diverge_, true), had_counter = std::exchange(has_counter_, false);
  is_subroutine_ = true;
  line("label", {label});
  ++depth_;
  statements(s_.from_to(1, 3));
  --depth_;
  line("ret");
  subroutines_ += std::exchange(text_, caller);
  is_subroutine_ = false;
  may_diverge_ = diverged;
  has_counter_ = had_counter;
}

void ProgramWriter::statements(int count) {
  const bool may_nest = has_static_flow() && depth_ < (has_dynamic_flow() ? 3 : 1);
  for (int i = 0; i < count; ++i) {
    const int roll = s_.below(100);
    Ports ports;
    if (roll < 10) {
      scalar_function();
    } else if (roll < 19) {
      vector_function();
    } else if (roll < 29 && !samplers_.empty()) {
      texture_read();
    } else if (roll >= 29 && roll < 34 && !is_pixel_shader_) {
      address();
    } else if (roll >= 29 && roll < 33 && has_dynamic_flow()) {
      derivative();
    } else if (roll >= 34 && roll < 38 && has_predicate_) {
      step("setp_" + comparison(), {"p0" + mask(), source(ports), source(ports)});
    } else if (roll >= 38 && roll < 46 && may_nest) {
      branch();
    } else if (roll >= 46 && roll < 52 && may_nest) {
      loop();
    } else if (roll >= 52 && roll < 55 && may_nest && !is_subroutine_) {
      call();
    } else if (roll >= 55 && roll < 60 && may_kill) {
      line("add", {kScratch, temporary(), "c24.x"});
      step("texkill", {kScratch});
    } else {
      arithmetic();
    }
  }
}
