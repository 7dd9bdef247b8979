// StretchRect and the other copies and fills.
#include "d3d9/device/device.h"
#include "runtime/stretch.h"
#include "runtime/transfers.h"

namespace soft9::d3d9 {

static_assert(kMirrors<StretchFilter::None, D3DTEXF_NONE> && kMirrors<StretchFilter::Point, D3DTEXF_POINT> &&
              kMirrors<StretchFilter::Linear, D3DTEXF_LINEAR>);

HRESULT Device::StretchRect(IDirect3DSurface9* src, const RECT* src_rect, IDirect3DSurface9* dst,
                            const RECT* dst_rect, D3DTEXTUREFILTERTYPE filter) noexcept {
  return call([&] {
    stretch(engine_, {surface_of(parent_, src), to_rect(src_rect), surface_of(parent_, dst),
                      to_rect(dst_rect), static_cast<StretchFilter>(filter), bindings_.in_scene});
  });
}

HRESULT Device::UpdateSurface(IDirect3DSurface9* src, const RECT* src_rect, IDirect3DSurface9* dst,
                              const POINT* at) noexcept {
  return call([&] {
    update_surface(engine_, surface_of(parent_, src), to_rect(src_rect), surface_of(parent_, dst),
                   at ? Point{at->x, at->y} : Point{});
  });
}

HRESULT Device::UpdateTexture(IDirect3DBaseTexture9* src, IDirect3DBaseTexture9* dst) noexcept {
  return call([&] {
    update_texture(engine_, required(TextureObject::from(parent_, src)).resource(),
                   required(TextureObject::from(parent_, dst)).resource());
  });
}

HRESULT Device::GetRenderTargetData(IDirect3DSurface9* target, IDirect3DSurface9* dst) noexcept {
  return call([&] { read_render_target(engine_, surface_of(parent_, target), surface_of(parent_, dst)); });
}

HRESULT Device::ColorFill(IDirect3DSurface9* surface, const RECT* rect, D3DCOLOR colour) noexcept {
  return call([&] { colour_fill(engine_, surface_of(parent_, surface), to_rect(rect), colour); });
}

}  // namespace soft9::d3d9
