#pragma once

#include <span>
#include <vector>

#include "d3d9/child.h"

namespace soft9::d3d9 {

inline constexpr UINT kStreams = 16;

class VertexDeclaration final : public ChildShell<IDirect3DVertexDeclaration9> {
 public:
  // The list ends with D3DDECL_END().
  VertexDeclaration(Parent& parent, const D3DVERTEXELEMENT9* elements);
  VertexDeclaration(Parent& parent, DWORD fvf);

  [[nodiscard]] DWORD fvf() const { return fvf_; }  // 0 unless it was made from one
  [[nodiscard]] const D3DVERTEXELEMENT9* find(D3DDECLUSAGE usage, DWORD index = 0) const;

  HRESULT WINAPI GetDeclaration(D3DVERTEXELEMENT9* out, UINT* count) noexcept override;

 private:
  std::vector<D3DVERTEXELEMENT9> elements_;
  DWORD fvf_ = 0;
};

}  // namespace soft9::d3d9
