#include "renderer/bytecode.h"

#include <bit>

namespace renderer {
namespace {

bool has_destination(DWORD opcode) {
  constexpr DWORD kWithout[] = {D3DSIO_CALL, D3DSIO_CALLNZ, D3DSIO_LOOP,   D3DSIO_LABEL, D3DSIO_REP,
                                D3DSIO_IF,   D3DSIO_IFC,    D3DSIO_BREAKC, D3DSIO_BREAKP};
  return std::ranges::count(kWithout, opcode) == 0;
}

// Before model 2 an instruction does not state its length, but each operand has its top bit set.
size_t count_operands(std::span<const DWORD> tokens, int version) {
  const DWORD opcode = tokens[0] & D3DSI_OPCODE_MASK;
  if (opcode == D3DSIO_COMMENT) return (tokens[0] & D3DSI_COMMENTSIZE_MASK) >> D3DSI_COMMENTSIZE_SHIFT;
  if (version >= 0x200) return (tokens[0] & D3DSI_INSTLENGTH_MASK) >> D3DSI_INSTLENGTH_SHIFT;
  if (opcode == D3DSIO_DEF) return 5;
  size_t count = 0;
  while (tokens[count + 1] >> 31) ++count;
  return count;
}

Instruction read_instruction(DWORD token, std::span<const DWORD> rest, int version) {
  constexpr DWORD kAddressX = 0xB0000000;  // a0.x, which vs_1_1 does not spell out
  const auto next = [&] {
    const DWORD first = rest.front();
    rest = rest.subspan(1);
    return first;
  };
  const auto operand = [&] {
    Operand result{next()};
    if (result.token & D3DSHADER_ADDRMODE_RELATIVE) result.address = version >= 0x200 ? next() : kAddressX;
    return result;
  };
  Instruction instruction{
      .opcode = token & D3DSI_OPCODE_MASK,
      .controls = (token & D3DSP_OPCODESPECIFICCONTROL_MASK) >> D3DSP_OPCODESPECIFICCONTROL_SHIFT,
      .is_coissued = (token & D3DSI_COISSUE) != 0};
  if (!rest.empty() && has_destination(instruction.opcode)) instruction.destination = operand();
  if (token & D3DSHADER_INSTRUCTION_PREDICATED) instruction.predicate = operand();
  while (!rest.empty()) instruction.sources.push_back(operand());
  return instruction;
}

Semantic declared_semantic(DWORD token) {
  return {static_cast<int>(token & D3DSP_DCL_USAGE_MASK),
          static_cast<int>((token & D3DSP_DCL_USAGEINDEX_MASK) >> D3DSP_DCL_USAGEINDEX_SHIFT)};
}

void match_blocks(Program& program) {
  std::vector<Instruction*> open;
  for (size_t at = 0; at < program.instructions.size(); ++at) {
    Instruction& instruction = program.instructions[at];
    const DWORD op = instruction.opcode;
    if (op == D3DSIO_ELSE || op == D3DSIO_ENDIF || op == D3DSIO_ENDLOOP || op == D3DSIO_ENDREP) {
      open.back()->block_end = at;
      open.pop_back();
    }
    if (op == D3DSIO_IF || op == D3DSIO_IFC || op == D3DSIO_ELSE || op == D3DSIO_LOOP || op == D3DSIO_REP)
      open.push_back(&instruction);
    if (op == D3DSIO_LABEL) program.labels[instruction.sources[0].number()] = at;
  }
}

}  // namespace

void decode(std::span<const DWORD> tokens, Program& program) {
  program.is_pixel_shader = tokens[0] >> 16 == 0xFFFF;
  program.version = static_cast<int>(tokens[0] & 0xFFFF);
  for (size_t at = 1; (tokens[at] & D3DSI_OPCODE_MASK) != D3DSIO_END;) {
    const DWORD token = tokens[at];
    const auto rest = tokens.subspan(at + 1, count_operands(tokens.subspan(at), program.version));
    at += 1 + rest.size();
    const int number = rest.empty() ? 0 : Operand{rest[0]}.number();
    switch (token & D3DSI_OPCODE_MASK) {
      case D3DSIO_COMMENT:
      case D3DSIO_PHASE:
      case D3DSIO_NOP: break;
      case D3DSIO_DCL: program.declarations.push_back({declared_semantic(rest[0]), {rest[1]}}); break;
      case D3DSIO_DEF:
        program.floats.at(number) = each([&](int c) { return Real{std::bit_cast<float>(rest[1 + c])}; });
        break;
      case D3DSIO_DEFI:
        for (int c = 0; c < 4; ++c) program.integers.at(number)[c] = static_cast<int>(rest[1 + c]);
        break;
      case D3DSIO_DEFB: program.booleans.at(number) = rest[1] != 0; break;
      default: program.instructions.push_back(read_instruction(token, rest, program.version));
    }
  }
  match_blocks(program);
}

}  // namespace renderer
