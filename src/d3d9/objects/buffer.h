// Vertex and index buffers. A draw copies what it needs of one that changes often, so that no lock has to
// wait.
#pragma once

#include <span>

#include "d3d9/objects/resource_shell.h"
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
  [[nodiscard]] std::span<const uint8_t> bytes() const { return {storage_->data(), desc_.Size}; }
  [[nodiscard]] uint8_t* bytes_to_write() {
    Engine& engine = this->parent().engine;
    if (was_steady_ && engine.delays(*storage_, Access::Write)) {
      ++waits_;
      engine.await(storage_);
      engine.finish(*storage_);
    }
    was_steady_ = false;
    return storage_->data();
  }

  // Null if it may change at any time, or often has while draws were reading it.
  [[nodiscard]] const SharedStorage* steady_storage() {
    constexpr int kMostWaits = 4;
    if (desc_.Usage & D3DUSAGE_DYNAMIC || desc_.Pool == D3DPOOL_SYSTEMMEM || locks_ > 0 ||
        waits_ >= kMostWaits)
      return nullptr;
    was_steady_ = true;
    return &storage_;
  }

  bool is_clippable = false;  // ProcessVertices has written it, with vertices that may lie behind the eye

  // Programs often lock more than there is and then write less, which Windows allows.
  HRESULT WINAPI Lock(UINT offset, UINT /*size*/, void** out, DWORD flags) noexcept override {
    return this->call([&] {
      cleared(out);
      require(offset <= desc_.Size, reason::kPastBuffer, "offset ", offset, " of ", desc_.Size);
      if (!(flags & D3DLOCK_READONLY)) is_clippable = false;
      *out = bytes_to_write() + offset;
      ++locks_;
    });
  }
  HRESULT WINAPI Unlock() noexcept override {
    return this->call([&] { locks_ -= locks_ > 0; });
  }
  HRESULT WINAPI GetDesc(Desc* out) noexcept override {
    return this->call([&] { required(out) = desc_; });
  }

 private:
  Desc desc_;
  SharedStorage storage_;
  uint64_t locks_ = 0;
  int waits_ = 0;
  bool was_steady_ = false;  // for a draw since it was last written
};

using VertexBuffer = Buffer<IDirect3DVertexBuffer9, D3DRTYPE_VERTEXBUFFER, D3DVERTEXBUFFER_DESC>;
using IndexBuffer = Buffer<IDirect3DIndexBuffer9, D3DRTYPE_INDEXBUFFER, D3DINDEXBUFFER_DESC>;

}  // namespace soft9::d3d9
