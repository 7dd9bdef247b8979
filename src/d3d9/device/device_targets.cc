// Scenes, render target bindings, and Clear.
#include "d3d9/device/device.h"
#include "runtime/transfers.h"

namespace soft9::d3d9 {
namespace {

const Surface* surface_or_null(const Pin<SurfaceObject>& bound) {
  return bound ? &bound->surface() : nullptr;
}

Answer give_bound(const Pin<SurfaceObject>& bound, IDirect3DSurface9** out) {
  cleared(out);
  if (!bound) return no(reason::kNothingThere);
  *out = referenced(bound.get());
  return D3D_OK;
}

}  // namespace

HRESULT Device::BeginScene() noexcept {
  return call([&] {
    require(!bindings_.in_scene, reason::kInsideScene);
    bindings_.in_scene = true;
    state_.keep_unbound_buffers(engine_.support().profile.forgives_mistakes);
  });
}

HRESULT Device::EndScene() noexcept {
  return call([&] {
    require(bindings_.in_scene, reason::kOutsideScene);
    engine_.recorder().flush();
    state_.keep_unbound_buffers(false);
    bindings_.in_scene = false;
  });
}

void Device::cover_render_target() {
  const Size size = bindings_.targets[0]->surface().size;
  State& state = state_.edit(Changes::of(Part::Viewport));
  state.viewport = {0, 0, static_cast<DWORD>(size.width), static_cast<DWORD>(size.height), 0, 1};
  state.scissor = {0, 0, size.width, size.height};
}

HRESULT Device::SetRenderTarget(DWORD index, IDirect3DSurface9* surface) noexcept {
  return call([&] {
    require(index < bindings_.targets.size(), reason::kBadArgument, "render target ", index);
    require(surface || index > 0, reason::kNullArgument, "render target 0");
    SurfaceObject* const target = own<SurfaceObject>(parent_, surface);
    require(!target || target->surface().description().usage.render_target, reason::kNotRenderTarget);
    bindings_.targets[index] = Pin(target);
    state_.touch(Changes::kPipeline);
    if (index == 0) cover_render_target();
  });
}

HRESULT Device::GetRenderTarget(DWORD index, IDirect3DSurface9** out) noexcept {
  return call([&] {
    if (index >= bindings_.targets.size()) return no(reason::kBadArgument, "render target ", index);
    return give_bound(bindings_.targets[index], out);
  });
}

HRESULT Device::SetDepthStencilSurface(IDirect3DSurface9* surface) noexcept {
  return call([&] {
    SurfaceObject* const depth = own<SurfaceObject>(parent_, surface);
    require(!depth || depth->surface().description().usage.depth_stencil, reason::kNotDepthStencil);
    bindings_.depth_stencil = Pin(depth);
    state_.touch(Changes::kPipeline);
  });
}

HRESULT Device::GetDepthStencilSurface(IDirect3DSurface9** out) noexcept {
  return call([&] { return give_bound(bindings_.depth_stencil, out); });
}

HRESULT Device::Clear(DWORD count, const D3DRECT* rects, DWORD flags, D3DCOLOR colour, float depth,
                      DWORD stencil) noexcept {
  return call([&] {
    const State& state = state_.current();
    ClearValues values{.encode_srgb = state.render[D3DRS_SRGBWRITEENABLE] != FALSE};
    if (flags & D3DCLEAR_TARGET) values.argb = colour;
    if (flags & D3DCLEAR_ZBUFFER) values.depth = depth;
    if (flags & D3DCLEAR_STENCIL) values.stencil = stencil;
    const Surface* const depth_stencil = surface_or_null(bindings_.depth_stencil);
    if (depth_stencil && !tolerate(!values.stencil || depth_stencil->format().has_stencil(),
                                   reason::kNoDepthBuffer, "stencil"))
      values.stencil.reset();
    check_clear(depth_stencil, values);

    std::array<const Surface*, shader::kTargets> targets{};
    std::ranges::transform(bindings_.targets, targets.begin(), surface_or_null);
    const Rect limit = state.writable_area();
    if (!rects) return clear(engine_, targets, depth_stencil, limit, values);
    for (const D3DRECT& r : std::span(rects, count))
      clear(engine_, targets, depth_stencil, intersection({r.x1, r.y1, r.x2, r.y2}, limit), values);
  });
}

}  // namespace soft9::d3d9
