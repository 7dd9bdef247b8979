// Vertex and index buffers. A draw copies what it needs of them before it returns, so no lock ever has to
// wait.
#pragma once

#include <span>

#include "d3d9/resource_shell.h"
#include "d3d9/translate.h"
#include "runtime/engine.h"

namespace soft9::d3d9 {

template <class Interface, D3DRESOURCETYPE kType, class Desc>
class Buffer final : public ResourceShell<Interface, kType> {
 public:
  Buffer(Parent& parent, const Desc& desc)
      : ResourceShell<Interface, kType>(parent, BlocksReset{desc.Pool == D3DPOOL_DEFAULT}), desc_(desc) {
    const Pool pool = to_pool(desc.Pool);
    const Usage usage = to_usage(desc.Usage);
    require(desc.Size > 0, reason::kBadArgument, "a length of 0");
    require(pool != Pool::Scratch && (pool != Pool::Managed || !parent.engine.support().extended),
            reason::kBadPool);
    require(!usage.render_target && !usage.depth_stencil && !usage.automatic_mips &&
                (!usage.dynamic || pool != Pool::Managed),
            reason::kBadUsage, desc.Usage);
    this->managed_ = pool == Pool::Managed;
    storage_ = parent.engine.allocator().allocate(desc.Size, pool);
  }

  [[nodiscard]] const Desc& desc() const { return desc_; }
  [[nodiscard]] std::span<uint8_t> bytes() const { return {storage_->data(), desc_.Size}; }

  bool is_clippable = false;  // ProcessVertices has written it, with vertices that may lie behind the eye

  // Programs often lock more than there is and then write less, which Windows allows.
  HRESULT WINAPI Lock(UINT offset, UINT /*size*/, void** out, DWORD flags) noexcept override {
    return this->call([&] {
      cleared(out);
      require(offset <= desc_.Size, reason::kPastBuffer, "offset ", offset, " of ", desc_.Size);
      if (!(flags & D3DLOCK_READONLY)) is_clippable = false;
      *out = storage_->data() + offset;
    });
  }
  HRESULT WINAPI Unlock() noexcept override { return D3D_OK; }
  HRESULT WINAPI GetDesc(Desc* out) noexcept override {
    return this->call([&] { required(out) = desc_; });
  }

 private:
  Desc desc_;
  SharedStorage storage_;
};

using VertexBuffer = Buffer<IDirect3DVertexBuffer9, D3DRTYPE_VERTEXBUFFER, D3DVERTEXBUFFER_DESC>;
using IndexBuffer = Buffer<IDirect3DIndexBuffer9, D3DRTYPE_INDEXBUFFER, D3DINDEXBUFFER_DESC>;

}  // namespace soft9::d3d9
