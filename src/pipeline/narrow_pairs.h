// The narrow path's code without floats, where a colour can do without them.
#pragma once

#include "shader/builder.h"

namespace soft9 {

// Builds `colour` again, as its two ChannelWords, clamped to 0..1. It must be made of fetched channels,
// clamped gradients and uniforms; a channel that is not needed is null, and gets any value. Gives nothing if
// it has an operation that pairs lack, or if some value might overflow them or come out too coarse.
std::optional<std::array<shader::Value, 2>> build_in_pairs(shader::Builder& b, const shader::Vec4& colour);

}  // namespace soft9
