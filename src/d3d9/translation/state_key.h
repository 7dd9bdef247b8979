// From the device's state to the key of a draw's program. What the program cannot depend on stays at its
// default, so that few keys differ.
#pragma once

#include "d3d9/state/state.h"

namespace soft9::d3d9 {

// Programs may set a state to anything. A value that means nothing acts as `otherwise`.
template <class Enum>
Enum up_to(Enum last, DWORD value, Enum otherwise) {
  return value >= 1 && value <= static_cast<DWORD>(last) ? static_cast<Enum>(value) : otherwise;
}

inline shader::Comparison to_comparison(DWORD value) {
  return up_to(shader::Comparison::Always, value, shader::Comparison::Never);
}

// Lists what is asked for although the caps deny it.
inline void note_ignored(Text& ignored, bool is_asked_for, std::string_view what) {
  if (is_asked_for) ignored << (ignored.empty() ? "" : ", ") << what;
}

struct KeyInputs {
  const VertexDeclaration& declaration;
  const shader::Shader *vertex_shader, *pixel_shader;  // those that will run
  std::array<const Format*, shader::kTargets> targets;
  bool multisampled, draws_points, processes_vertices, in_software;
};

StateKey to_state_key(const State& state, const KeyInputs& inputs, Text& ignored);

}  // namespace soft9::d3d9
