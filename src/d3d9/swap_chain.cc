#include "d3d9/swap_chain.h"

#include "runtime/access.h"

namespace soft9::d3d9 {
namespace {

// D3DPRESENT_FORCEIMMEDIATE, which MinGW's header lacks.
constexpr DWORD kForceImmediate = 0x100;

std::vector<Rect> rects_of(const RGNDATA& region) {
  const auto* const rects = reinterpret_cast<const RECT*>(region.Buffer);
  std::vector<Rect> result;
  for (DWORD i = 0; i < region.rdh.nCount; ++i) result.push_back(to_rect(rects[i]));
  return result;
}

}  // namespace

SwapChain::SwapChain(Parent& parent, const Scene& scene, const Presentation& presentation, bool implicit)
    : ChildShell(parent, !implicit), scene_(scene), presentation_(presentation) {
  configure(presentation);
}

void SwapChain::configure(const Presentation& presentation) {
  const D3DPRESENT_PARAMETERS& p = presentation.parameters;
  const Description description = presentation.back_buffer();
  Engine& engine = parent().engine;

  std::vector<Pin<SurfaceObject>> buffers;
  for (UINT i = 0; i < p.BackBufferCount; ++i)
    buffers.push_back(make_child<SurfaceObject>(parent(), engine.create(description), D3DUSAGE_RENDERTARGET,
                                                presentation.multisampling()));
  const bool flips = p.SwapEffect == D3DSWAPEFFECT_FLIP || p.SwapEffect == D3DSWAPEFFECT_FLIPEX;
  SharedStorage front = flips ? engine.create(description)->storage : nullptr;
  auto frame = p.hDeviceWindow && !p.Windowed ? open_headless_window(description.size) : nullptr;
  const RefreshClock clock(static_cast<int>(presentation.display_mode().RefreshRate));
  if (!p.hDeviceWindow) {
    window_ = open_headless_window(description.size);
  } else if (!window_ || p.hDeviceWindow != presentation_.parameters.hDeviceWindow) {
    window_ = open_known_window(p.hDeviceWindow);
  }

  drop_buffers();
  buffers_ = std::move(buffers);
  for (const auto& buffer : buffers_) buffer->set_container(*this);
  flipped_front_ = std::move(front);
  full_screen_frame_ = std::move(frame);
  clock_ = clock;
  presentation_ = presentation;
}

void SwapChain::drop_buffers() {
  for (const auto& buffer : buffers_) buffer->set_container(parent().device);
  buffers_.clear();
  flipped_front_.reset();
}

SurfaceObject& SwapChain::back_buffer(UINT index) const {
  require(index < buffers_.size(), rule::kBadArgument, "back buffer ", index, " of ", buffers_.size());
  return *buffers_[index].get();
}

bool SwapChain::implements(REFIID iid) const {
  return iid == IID_IDirect3DSwapChain9 ||
         (iid == __uuidof(IDirect3DSwapChain9Ex) && parent().engine.driver().extended);
}

HRESULT SwapChain::present(const RECT* src_rect, const RECT* dst_rect, HWND window_override,
                           const RGNDATA* dirty, DWORD flags) {
  Engine& engine = parent().engine;
  if (engine.lost && engine.driver().extended) return S_PRESENT_OCCLUDED;
  require(!engine.lost, rule::kDeviceLost);
  const Surface& frame = back_buffer(0).surface();
  const bool rotates = buffers_.size() > 1 || flipped_front_;
  for (const auto& buffer : buffers_) {
    require(!buffer->surface().resource->has_dc, rule::kDcOutstanding);
    require(!rotates || !buffer->surface().locked, rule::kLocked, "its memory would go to another buffer");
  }
  require(!scene_.open || scene_.targets[0].get() != buffers_[0].get(), rule::kInsideScene);

  const std::vector<Rect> dirty_rects = dirty ? rects_of(*dirty) : std::vector<Rect>();
  PresentRequest request{to_rect(src_rect), to_rect(dst_rect)};
  if (!dirty_rects.empty()) request.dirty = dirty_rects;
  check_present(request);
  const bool overridden = window_override && window_override != presentation_.parameters.hDeviceWindow;
  const std::unique_ptr<Window> other = overridden ? open_known_window(window_override) : nullptr;

  if (const int interval = flags & kForceImmediate ? 0 : presentation_.interval()) {
    if ((flags & D3DPRESENT_DONOTWAIT) && Clock::now() < clock_.due(interval))
      return report("Present", rule::kStillDrawing);
    engine.queue().finish_all();
    clock_.wait_for_frame(interval);
  }
  if (full_screen_frame_) soft9::present(engine, frame, *full_screen_frame_, request);
  if (full_screen_frame_ && gamma != identity_ramp()) request.gamma = &gamma;
  soft9::present(engine, frame, other ? *other : *window_, request);
  rotate_buffers();
  ++presents_;
  return D3D_OK;
}

// Contents move; the objects stay where they are. A lone buffer that is not flipped keeps its contents.
void SwapChain::rotate_buffers() {
  const auto storage = [&](size_t index) -> SharedStorage& {
    return buffers_[index]->surface().resource->storage;
  };
  for (size_t i = 1; i < buffers_.size(); ++i) std::swap(storage(i - 1), storage(i));
  if (flipped_front_) std::swap(storage(buffers_.size() - 1), flipped_front_);
}

void SwapChain::read_front_buffer(IDirect3DSurface9* dst) {
  Engine& engine = parent().engine;
  const Surface& surface = surface_of(parent(), dst);
  const Pool pool = surface.description().pool;
  require(pool == Pool::SystemMemory || pool == Pool::Scratch, rule::kNotSystemPool);
  require(surface.format() == kA8R8G8B8, rule::kBadFormat, surface.format().name, " is not A8R8G8B8");
  require_unlocked(surface, "");
  require(!engine.lost, rule::kDeviceLost);

  const Operand desktop = engine.staging(kX8R8G8B8, surface.size);
  engine.fill_colour(desktop, 0);
  engine.finish(*desktop.storage);
  (full_screen_frame_ ? full_screen_frame_ : window_)->capture_desktop(desktop.region.image);
  engine.blit(desktop, {surface, surface.bounds()}, Filter::Point);
  engine.finish(*surface.resource->storage);
  note_written(surface, surface.bounds());
}

D3DRASTER_STATUS SwapChain::raster_status() const {
  const UINT lines = presentation_.display_mode().Height;
  const auto line = static_cast<UINT>(clock_.fraction_scanned() * lines * 1.04);  // the rest is blanking
  return {line >= lines, line >= lines ? 0 : line};
}

HRESULT SwapChain::Present(const RECT* src_rect, const RECT* dst_rect, HWND window_override,
                           const RGNDATA* dirty, DWORD flags) noexcept {
  return call([&] { return present(src_rect, dst_rect, window_override, dirty, flags); });
}

HRESULT SwapChain::GetFrontBufferData(IDirect3DSurface9* dst) noexcept {
  return call([&] { read_front_buffer(dst); });
}

HRESULT SwapChain::GetBackBuffer(UINT index, D3DBACKBUFFER_TYPE /*type*/, IDirect3DSurface9** out) noexcept {
  return call([&] {
    IDirect3DSurface9*& result = required(out);
    result = referenced(&back_buffer(index));
  });
}

HRESULT SwapChain::GetRasterStatus(D3DRASTER_STATUS* out) noexcept {
  return call([&] { required(out) = raster_status(); });
}

HRESULT SwapChain::GetDisplayMode(D3DDISPLAYMODE* out) noexcept {
  return call([&] { required(out) = presentation_.display_mode(); });
}

HRESULT SwapChain::GetPresentParameters(D3DPRESENT_PARAMETERS* out) noexcept {
  return call([&] { required(out) = presentation_.parameters; });
}

HRESULT SwapChain::GetLastPresentCount(UINT* out) noexcept {
  return call([&] { required(out) = presents_; });
}

HRESULT SwapChain::GetPresentStats(D3DPRESENTSTATS* out) noexcept {
  return call([&] {
    const auto refreshes = static_cast<UINT>(clock_.refreshes());
    required(out) = {
        .PresentCount = presents_, .PresentRefreshCount = refreshes, .SyncRefreshCount = refreshes};
  });
}

HRESULT SwapChain::GetDisplayModeEx(D3DDISPLAYMODEEX* out, D3DDISPLAYROTATION* rotation) noexcept {
  return call([&] { write_mode_ex(presentation_.display_mode(), out, rotation); });
}

}  // namespace soft9::d3d9
