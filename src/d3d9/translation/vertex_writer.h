// Stores the vertices that ProcessVertices has shaded, in the layout that the program asks for.
#pragma once

#include "d3d9/objects/declaration.h"
#include "d3d9/state/state.h"
#include "kernels/vm/machine.h"

namespace soft9::d3d9 {

class VertexWriter {
 public:
  // Without `copies`, only what fixed function computes is written. Refuses a layout that it cannot write.
  VertexWriter(const VertexDeclaration& layout, const State& state, bool copies);

  [[nodiscard]] size_t stride() const { return stride_; }
  // The varyings that write() needs, four components of each.
  [[nodiscard]] std::span<const shader::Semantic> semantics() const { return semantics_; }

  void write(const VertexHead& vertex, const Projection& projection, uint8_t* to) const;

 private:
  std::vector<D3DVERTEXELEMENT9> elements_;
  std::vector<shader::Semantic> semantics_;  // theirs, and then the fog
  size_t stride_ = 0;
  bool with_fog_;
};

}  // namespace soft9::d3d9
