#include "d3d9/objects/surface.h"

namespace soft9::d3d9 {

SurfaceObject::SurfaceObject(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage,
                             Multisampling multisampling)
    : ResourceShell(parent, BlocksReset{resource->description().pool == Pool::Default}),
      own_resource_(std::move(resource)),
      surface_(own_resource_->surface()),
      container_(&parent.device),
      usage_(usage),
      multisampling_(multisampling) {}

SurfaceObject::SurfaceObject(Child& texture, Surface& level, DWORD usage)
    : ResourceShell(&texture), surface_(level), container_(&texture), usage_(usage) {}

void SurfaceObject::describe(D3DSURFACE_DESC* out) const {
  required(out) = {.Format = to_d3d(surface_.format()),
                   .Type = D3DRTYPE_SURFACE,
                   .Usage = usage_,
                   .Pool = static_cast<D3DPOOL>(surface_.description().pool),
                   .MultiSampleType = multisampling_.type,
                   .MultiSampleQuality = multisampling_.quality,
                   .Width = static_cast<UINT>(surface_.size.width),
                   .Height = static_cast<UINT>(surface_.size.height)};
}

Answer SurfaceObject::lock_area(D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) {
  D3DLOCKED_RECT& locked = required(out);
  if (surface_.description().pool == Pool::Default) locked = {};
  const std::optional<Locked> pixels = lock(parent().engine, surface_, to_box(rect), to_lock_flags(flags));
  if (!pixels) return no(reason::kStillDrawing);
  locked = {static_cast<INT>(pixels->pitch), pixels->data};
  return D3D_OK;
}

HRESULT SurfaceObject::GetContainer(REFIID iid, void** out) noexcept {
  return call([&]() -> Answer {
    if (SUCCEEDED(container_->query(iid, &cleared(out)))) return D3D_OK;
    return no(parent().engine.support().profile.container_gives_no_interface
                  ? reason::kContainerLacksInterface
                  : reason::kContainerInvalid);
  });
}

HRESULT SurfaceObject::GetDesc(D3DSURFACE_DESC* out) noexcept {
  return call([&] { describe(out); });
}

HRESULT SurfaceObject::LockRect(D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) noexcept {
  return call([&] { return lock_area(out, rect, flags); });
}

HRESULT SurfaceObject::UnlockRect() noexcept {
  return call([&] { unlock(surface_, Through::Surface); });
}

HRESULT SurfaceObject::GetDC(HDC* out) noexcept {
  return call([&] {
    HDC& dc = required(out);
    dc = reinterpret_cast<HDC>(acquire_dc(parent().engine, surface_));
  });
}

HRESULT SurfaceObject::ReleaseDC(HDC dc) noexcept {
  return call([&] { release_dc(surface_, DcHandle{reinterpret_cast<uintptr_t>(dc)}); });
}

}  // namespace soft9::d3d9
