#pragma once

#include <span>
#include <vector>

#include "d3d9/child.h"
#include "shader/stages.h"

namespace soft9::d3d9 {

inline constexpr UINT kStreams = 16;

UINT bytes_of(const D3DVERTEXELEMENT9& element);

class VertexDeclaration final : public ChildShell<IDirect3DVertexDeclaration9> {
 public:
  // The list ends with D3DDECL_END().
  VertexDeclaration(Parent& parent, const D3DVERTEXELEMENT9* elements);
  VertexDeclaration(Parent& parent, DWORD fvf);

  [[nodiscard]] DWORD fvf() const { return fvf_; }  // 0 unless it was made from one, or is only a position
  [[nodiscard]] std::span<const D3DVERTEXELEMENT9> elements() const { return elements_; }
  [[nodiscard]] const shader::ElementsKey& key() const { return key_; }
  [[nodiscard]] const D3DVERTEXELEMENT9* find(shader::Semantic semantic) const;
  [[nodiscard]] bool is_pretransformed() const { return key_.of(shader::Usage::PositionT) > 0; }
  [[nodiscard]] const D3DVERTEXELEMENT9* position() const {
    return find(is_pretransformed() ? shader::Usage::PositionT : shader::Usage::Position);
  }

  HRESULT WINAPI GetDeclaration(D3DVERTEXELEMENT9* out, UINT* count) noexcept override;

 private:
  void append(const D3DVERTEXELEMENT9& element);

  std::vector<D3DVERTEXELEMENT9> elements_;
  shader::ElementsKey key_;
  DWORD fvf_ = 0;
};

}  // namespace soft9::d3d9
