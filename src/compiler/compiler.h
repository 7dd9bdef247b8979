// Turns runs of arithmetic into machine code, which keeps values in registers where the interpreter would
// store each one. Only for AVX2 and AVX-512; the results are the interpreter's, bit for bit.
#pragma once

#include <memory>
#include <span>

#include "kernels/kernels.h"
#include "shader/program.h"

namespace soft9::compiler {

class MachineCode {
 public:
  virtual ~MachineCode() = default;
  [[nodiscard]] virtual size_t bytes() const = 0;
};

// Puts one Compiled instruction in the place of each run, and may add uniforms and slots. The result must
// outlive the programs' use. It is null if there is nothing to compile, or the system allows no new code.
std::unique_ptr<MachineCode> compile(std::span<shader::Program* const> programs, SimdLevel level);

}  // namespace soft9::compiler
