// The results of instructions that compute from their sources alone.
#pragma once

#include "shader/bytecode/registers.h"

namespace soft9::shader {

Vec4 evaluate(Builder& b, const Shader& shader, const Statement& statement, const Registers& registers);

}  // namespace soft9::shader
