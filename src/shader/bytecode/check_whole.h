// The parts of decode() that look at several instructions together. Each throws Malformed.
#pragma once

#include "shader/bytecode/shader.h"

namespace soft9::shader {

// Matches blocks, and checks calls and depths of nesting.
void check_flow(Shader& shader);

// The instructions of ps_1_x that must come in an order.
void check_sequences(const Shader& shader);

// Declares the inputs of vs_1_1 that it uses without saying what they are, and refuses such registers in
// later versions.
void resolve_undeclared(Shader& shader);

}  // namespace soft9::shader
