// Shader tokens, taken apart. They are assumed to be valid.
#pragma once

#include <d3d9.h>

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "renderer/real.h"

namespace renderer {

struct Semantic {
  int usage;
  int index = 0;
  bool operator==(const Semantic&) const = default;
};

struct Operand {
  DWORD token = 0;
  std::optional<DWORD> address;  // the token of the register that indexes it

  [[nodiscard]] int type() const {
    return static_cast<int>((token & D3DSP_REGTYPE_MASK) >> D3DSP_REGTYPE_SHIFT |
                            (token & D3DSP_REGTYPE_MASK2) >> D3DSP_REGTYPE_SHIFT2);
  }
  [[nodiscard]] int number() const { return static_cast<int>(token & D3DSP_REGNUM_MASK); }
  [[nodiscard]] int swizzle(int c) const {
    return static_cast<int>(token >> (D3DSP_SWIZZLE_SHIFT + 2 * c) & 3);
  }
  [[nodiscard]] DWORD source_modifier() const { return token & D3DSP_SRCMOD_MASK; }
  [[nodiscard]] bool writes(int c) const { return token & D3DSP_WRITEMASK_0 << c; }
  // The power of two that scales a result.
  [[nodiscard]] int shift() const {
    const auto four_bits = static_cast<int>((token & D3DSP_DSTSHIFT_MASK) >> D3DSP_DSTSHIFT_SHIFT);
    return four_bits < 8 ? four_bits : four_bits - 16;
  }
};

struct Instruction {
  DWORD opcode;
  DWORD controls;  // a comparison, or the kind of texld
  bool is_coissued;
  Operand destination;
  std::optional<Operand> predicate;
  std::vector<Operand> sources;
  size_t block_end = 0;  // for if, else, loop and rep: where its else or end is
};

struct Declaration {
  Semantic semantic;
  Operand operand;
};

struct Program {
  bool is_pixel_shader = false;
  int version = 0;  // 0x104 for 1_4
  std::vector<Instruction> instructions;
  std::vector<Declaration> declarations;
  std::map<int, size_t> labels;

  // The device's, until the shader defines its own.
  std::vector<Vec> floats;
  std::array<std::array<int, 4>, 16> integers{};
  std::array<BOOL, 16> booleans{};
};

void decode(std::span<const DWORD> tokens, Program& program);

}  // namespace renderer
