#include <algorithm>
#include <charconv>

#include "shader/program.h"

namespace soft9::shader {
namespace {

constexpr const char* kOpNames[] = {
#define SOFT9_NAME(name) #name,
    SOFT9_OPS(SOFT9_NAME)
#undef SOFT9_NAME
};

// A draw's own uniforms have the first letter of their Bank.
std::string uniform_text(const Program& program, uint32_t index) {
  if (index < program.sources.size()) {
    const auto [bank, at] = program.sources[index];
    return "cfuvs"[static_cast<size_t>(bank)] + std::to_string(at / 4) + '.' + "xyzw"[at % 4];
  }
  const auto keeps = [&](const Instruction& i) { return i.op == Op::Keep && i.which == index; };
  if (std::ranges::any_of(program.uniform_code, keeps)) return 'u' + std::to_string(index);
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), program.uniforms[index]).ptr};
}

std::string instruction_text(const Program& program, const Instruction& instruction) {
  const auto slot_text = [&](uint32_t slot) { return 's' + std::to_string(slot / program.slot_size); };
  std::string text;
  for (const uint32_t out : instruction.out)
    if (out != kNoOperand) text += slot_text(out) + ' ';
  if (!text.empty()) text += "= ";
  text += kOpNames[static_cast<size_t>(instruction.op)];
  if (!is_arithmetic(instruction.op) && instruction.op != Op::Broadcast)
    text += '[' + std::to_string(instruction.which) + ']';
  for (size_t i = 0; i < 4; ++i)
    if (const uint32_t in = instruction.in[i]; in != kNoOperand)
      text += ' ' + (instruction.uniform_operands >> i & 1 ? uniform_text(program, in) : slot_text(in));
  if (instruction.jump) text += ", over " + std::to_string(instruction.jump);
  return text;
}

}  // namespace

std::vector<std::string> listing(const Program& program) {
  std::vector<std::string> lines;
  for (const Instruction& instruction : program.uniform_code)
    lines.push_back("once: " + instruction_text(program, instruction));
  for (const Instruction& instruction : program.code) lines.push_back(instruction_text(program, instruction));
  return lines;
}

}  // namespace soft9::shader
