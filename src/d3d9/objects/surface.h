#pragma once

#include "d3d9/objects/resource_shell.h"
#include "d3d9/translate.h"
#include "runtime/resource.h"

namespace soft9::d3d9 {

class SurfaceObject final : public ResourceShell<IDirect3DSurface9, D3DRTYPE_SURFACE> {
 public:
  // Stand-alone. `usage` and `multisampling` are what GetDesc reports.
  SurfaceObject(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage,
                Multisampling multisampling = {});
  // A level of a texture.
  SurfaceObject(Child& texture, Surface& level, DWORD usage);

  [[nodiscard]] Surface& surface() const { return surface_; }
  void set_container(Object& container) { container_ = &container; }

  // The bodies of the methods that a texture has too.
  void describe(D3DSURFACE_DESC* out) const;
  Answer lock_area(D3DLOCKED_RECT* out, const RECT* rect, DWORD flags);

  HRESULT WINAPI GetContainer(REFIID iid, void** out) noexcept override;
  HRESULT WINAPI GetDesc(D3DSURFACE_DESC* out) noexcept override;
  HRESULT WINAPI LockRect(D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) noexcept override;
  HRESULT WINAPI UnlockRect() noexcept override;
  HRESULT WINAPI GetDC(HDC* out) noexcept override;
  HRESULT WINAPI ReleaseDC(HDC dc) noexcept override;

 private:
  std::unique_ptr<Resource> own_resource_;
  Surface& surface_;
  Object* container_;
  DWORD usage_;
  Multisampling multisampling_;
};

// The surface behind an argument that must not be NULL.
inline Surface& surface_of(const Parent& parent, IDirect3DSurface9* passed) {
  return required(own<SurfaceObject>(parent, passed)).surface();
}

}  // namespace soft9::d3d9
