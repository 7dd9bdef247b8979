#include "d3d9/objects/declaration.h"

#include "runtime/engine.h"

namespace soft9::d3d9 {
namespace {

constexpr D3DVERTEXELEMENT9 kEnd = D3DDECL_END();

// By D3DDECLTYPE.
constexpr uint8_t kTypeBytes[] = {4, 8, 12, 16, 4, 4, 4, 8, 4, 4, 8, 4, 8, 4, 4, 4, 8};
constexpr uint8_t kTypeComponents[] = {1, 2, 3, 4, 4, 4, 2, 4, 4, 2, 4, 2, 4, 3, 3, 2, 4};
static_assert(std::size(kTypeBytes) == D3DDECLTYPE_UNUSED &&
              std::size(kTypeComponents) == D3DDECLTYPE_UNUSED);

}  // namespace

UINT bytes_of(const D3DVERTEXELEMENT9& element) { return kTypeBytes[element.Type]; }

// Of two elements for one purpose, the first counts.
void VertexDeclaration::append(const D3DVERTEXELEMENT9& element) {
  elements_.push_back(element);
  if (element.Usage >= key_.components.size() || element.UsageIndex >= key_.components[0].size()) return;
  uint8_t& components = key_.components[element.Usage][element.UsageIndex];
  if (components == 0) components = kTypeComponents[element.Type];
}

VertexDeclaration::VertexDeclaration(Parent& parent, const D3DVERTEXELEMENT9* elements)
    : ChildShell(parent, BlocksReset::No) {
  for (const D3DVERTEXELEMENT9* e = &required(elements); e->Stream != kEnd.Stream; ++e) {
    require(elements_.size() < MAXD3DDECLLENGTH, reason::kBadDeclaration, "it has no end");
    require(e->Offset % 4 == 0 && e->Type < D3DDECLTYPE_UNUSED, reason::kBadElement, "element ",
            e - elements);
    require(e->Stream < kStreams, reason::kBadDeclaration, "element ", e - elements);
    append(*e);
  }
  if (elements_.size() != 1 || elements->Stream != 0 || elements->Offset != 0 || elements->UsageIndex != 0)
    return;
  if (elements->Usage == D3DDECLUSAGE_POSITION && elements->Type == D3DDECLTYPE_FLOAT3) fvf_ = D3DFVF_XYZ;
  if (elements->Usage == D3DDECLUSAGE_POSITIONT && elements->Type == D3DDECLTYPE_FLOAT4) fvf_ = D3DFVF_XYZRHW;
}

VertexDeclaration::VertexDeclaration(Parent& parent, DWORD fvf)
    : ChildShell(parent, BlocksReset::No), fvf_(fvf) {
  WORD offset = 0;
  const auto add = [&](DWORD type, D3DDECLUSAGE usage, DWORD index = 0) {
    append({0, offset, static_cast<BYTE>(type), D3DDECLMETHOD_DEFAULT, static_cast<BYTE>(usage),
            static_cast<BYTE>(index)});
    offset += kTypeBytes[type];
  };

  const DWORD position = fvf & D3DFVF_POSITION_MASK;
  if (position == D3DFVF_XYZRHW) {
    add(D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT);
  } else if (position != 0) {
    add(position == D3DFVF_XYZW ? D3DDECLTYPE_FLOAT4 : D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION);
  }
  if (position >= D3DFVF_XYZB1 && position <= D3DFVF_XYZB5) {
    std::optional<DWORD> indices;
    if (position == D3DFVF_XYZB5) indices = D3DDECLTYPE_FLOAT1;
    if (fvf & D3DFVF_LASTBETA_D3DCOLOR) indices = D3DDECLTYPE_D3DCOLOR;
    if (fvf & D3DFVF_LASTBETA_UBYTE4) indices = D3DDECLTYPE_UBYTE4;
    const DWORD weights = (position - D3DFVF_XYZB1) / 2 + (indices ? 0 : 1);
    if (position == D3DFVF_XYZB2 && fvf & D3DFVF_LASTBETA_D3DCOLOR) {  // as Windows has it
      add(D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_BLENDWEIGHT);
      indices = D3DDECLTYPE_UBYTE4;
    } else if (weights > 0) {
      add(D3DDECLTYPE_FLOAT1 + weights - 1, D3DDECLUSAGE_BLENDWEIGHT);
    }
    if (indices) add(*indices, D3DDECLUSAGE_BLENDINDICES);
  }
  if (fvf & D3DFVF_NORMAL) add(D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_NORMAL);
  if (fvf & D3DFVF_PSIZE) add(D3DDECLTYPE_FLOAT1, D3DDECLUSAGE_PSIZE);
  if (fvf & D3DFVF_DIFFUSE) add(D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0);
  if (fvf & D3DFVF_SPECULAR) add(D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 1);

  const DWORD sets = (fvf & D3DFVF_TEXCOUNT_MASK) >> D3DFVF_TEXCOUNT_SHIFT;
  require(sets <= 8, reason::kBadDeclaration, sets, " sets of texture coordinates");
  for (DWORD set = 0; set < sets; ++set)  // size codes 0 to 3 stand for 2, 3, 4 and 1 floats
    add(D3DDECLTYPE_FLOAT1 + ((fvf >> (16 + 2 * set)) + 1) % 4, D3DDECLUSAGE_TEXCOORD, set);
}

const D3DVERTEXELEMENT9* VertexDeclaration::find(shader::Semantic semantic) const {
  for (const D3DVERTEXELEMENT9& element : elements_)
    if (element.Usage == static_cast<BYTE>(semantic.usage) && element.UsageIndex == semantic.index)
      return &element;
  return nullptr;
}

HRESULT VertexDeclaration::GetDeclaration(D3DVERTEXELEMENT9* out, UINT* count) noexcept {
  return call([&] {
    required(count) = static_cast<UINT>(elements_.size()) + 1;
    if (out) *std::ranges::copy(elements_, out).out = kEnd;
  });
}

}  // namespace soft9::d3d9
