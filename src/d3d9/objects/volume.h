#pragma once

#include "d3d9/objects/resource_shell.h"
#include "d3d9/translate.h"

namespace soft9::d3d9 {

// A level of a volume texture.
class VolumeObject final : public PrivateDataShell<IDirect3DVolume9> {
 public:
  VolumeObject(Child& texture, Surface& level, DWORD usage)
      : PrivateDataShell(&texture), texture_(texture), level_(level), usage_(usage) {}

  [[nodiscard]] Surface& surface() const { return level_; }

  // The bodies of the methods that its texture has too.
  void describe(D3DVOLUME_DESC* out) const {
    required(out) = {.Format = to_d3d(level_.format()),
                     .Type = D3DRTYPE_VOLUME,
                     .Usage = usage_,
                     .Pool = static_cast<D3DPOOL>(level_.description().pool),
                     .Width = static_cast<UINT>(level_.size.width),
                     .Height = static_cast<UINT>(level_.size.height),
                     .Depth = static_cast<UINT>(level_.slices)};
  }

  Answer lock_area(D3DLOCKED_BOX* out, const D3DBOX* box, DWORD flags) {
    required(out) = {};
    const std::optional<Locked> texels = lock(parent().engine, level_, to_box(box), to_lock_flags(flags));
    if (!texels) return no(reason::kStillDrawing);
    *out = {static_cast<INT>(texels->pitch), static_cast<INT>(texels->slice_pitch), texels->data};
    return D3D_OK;
  }

  HRESULT WINAPI GetContainer(REFIID iid, void** out) noexcept override {
    return call([&] {
      return SUCCEEDED(texture_.query(iid, &cleared(out))) ? Answer() : no(reason::kContainerLacksInterface);
    });
  }
  HRESULT WINAPI GetDesc(D3DVOLUME_DESC* out) noexcept override {
    return call([&] { describe(out); });
  }
  HRESULT WINAPI LockBox(D3DLOCKED_BOX* out, const D3DBOX* box, DWORD flags) noexcept override {
    return call([&] { return lock_area(out, box, flags); });
  }
  HRESULT WINAPI UnlockBox() noexcept override {
    return call([&] { unlock(level_, Through::Surface); });
  }

 private:
  Object& texture_;
  Surface& level_;
  DWORD usage_;
};

}  // namespace soft9::d3d9
