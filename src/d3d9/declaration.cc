#include "d3d9/declaration.h"

namespace soft9::d3d9 {
namespace {
constexpr D3DVERTEXELEMENT9 kEnd = D3DDECL_END();
}  // namespace

VertexDeclaration::VertexDeclaration(Parent& parent, const D3DVERTEXELEMENT9* elements)
    : ChildShell(parent, false) {
  for (const D3DVERTEXELEMENT9* e = &required(elements); e->Stream != kEnd.Stream; ++e) {
    require(elements_.size() < MAXD3DDECLLENGTH, rule::kBadDeclaration, "it has no end");
    require(e->Stream < kStreams && e->Offset % 4 == 0 && e->Type < D3DDECLTYPE_UNUSED, rule::kBadDeclaration,
            "element ", e - elements);
    elements_.push_back(*e);
  }
}

VertexDeclaration::VertexDeclaration(Parent& parent, DWORD fvf) : ChildShell(parent, false), fvf_(fvf) {
  WORD offset = 0;
  const auto add = [&](DWORD type, D3DDECLUSAGE usage, DWORD index = 0) {
    elements_.push_back({0, offset, static_cast<BYTE>(type), D3DDECLMETHOD_DEFAULT, static_cast<BYTE>(usage),
                         static_cast<BYTE>(index)});
    offset += type <= D3DDECLTYPE_FLOAT4 ? 4 * (type + 1) : 4;
  };

  const DWORD position = fvf & D3DFVF_POSITION_MASK;
  if (position == D3DFVF_XYZRHW) {
    add(D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT);
  } else if (position != 0) {
    add(position == D3DFVF_XYZW ? D3DDECLTYPE_FLOAT4 : D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION);
  }
  if (position >= D3DFVF_XYZB1 && position <= D3DFVF_XYZB5) {
    const bool indexed =
        position == D3DFVF_XYZB5 || (fvf & (D3DFVF_LASTBETA_UBYTE4 | D3DFVF_LASTBETA_D3DCOLOR));
    const DWORD weights = (position - D3DFVF_XYZB1) / 2 + (indexed ? 0 : 1);
    if (weights > 0) add(D3DDECLTYPE_FLOAT1 + weights - 1, D3DDECLUSAGE_BLENDWEIGHT);
    if (indexed)
      add(fvf & D3DFVF_LASTBETA_D3DCOLOR ? D3DDECLTYPE_D3DCOLOR : D3DDECLTYPE_UBYTE4,
          D3DDECLUSAGE_BLENDINDICES);
  }
  if (fvf & D3DFVF_NORMAL) add(D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_NORMAL);
  if (fvf & D3DFVF_PSIZE) add(D3DDECLTYPE_FLOAT1, D3DDECLUSAGE_PSIZE);
  if (fvf & D3DFVF_DIFFUSE) add(D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0);
  if (fvf & D3DFVF_SPECULAR) add(D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 1);

  const DWORD sets = (fvf & D3DFVF_TEXCOUNT_MASK) >> D3DFVF_TEXCOUNT_SHIFT;
  require(sets <= 8, rule::kBadDeclaration, sets, " sets of texture coordinates");
  for (DWORD set = 0; set < sets; ++set)  // size codes 0 to 3 stand for 2, 3, 4 and 1 floats
    add(D3DDECLTYPE_FLOAT1 + ((fvf >> (16 + 2 * set)) + 1) % 4, D3DDECLUSAGE_TEXCOORD, set);
}

const D3DVERTEXELEMENT9* VertexDeclaration::find(D3DDECLUSAGE usage, DWORD index) const {
  for (const D3DVERTEXELEMENT9& element : elements_)
    if (element.Usage == usage && element.UsageIndex == index) return &element;
  return nullptr;
}

HRESULT VertexDeclaration::GetDeclaration(D3DVERTEXELEMENT9* out, UINT* count) noexcept {
  return call([&] {
    required(count) = static_cast<UINT>(elements_.size()) + 1;
    if (out) *std::ranges::copy(elements_, out).out = kEnd;
  });
}

}  // namespace soft9::d3d9
