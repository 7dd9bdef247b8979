// Swap chains, Present, the cursor and gamma.
#include <bit>

#include "d3d9/device/device.h"

namespace soft9::d3d9 {

Answer Device::has_chain(UINT index) {
  return index == 0 ? Answer()
                    : no(reason::kBadArgument, "swap chain ", index, "; only the implicit one has a number");
}

SwapChain& Device::chain(UINT index) const {
  if (index != 0) insist(has_chain(index));
  return *swap_chain_.get();
}

UINT Device::GetNumberOfSwapChains() noexcept { return 1; }

HRESULT Device::GetSwapChain(UINT index, IDirect3DSwapChain9** out) noexcept {
  return call([&] {
    cleared(out);
    if (index == 0) *out = referenced(swap_chain_.get());
    return has_chain(index);
  });
}

HRESULT Device::CreateAdditionalSwapChain(D3DPRESENT_PARAMETERS* parameters,
                                          IDirect3DSwapChain9** out) noexcept {
  return call([&] {
    cleared(out);
    require(required(parameters).Windowed && chain(0).presentation().parameters.Windowed,
            reason::kFullScreenChain);
    require(!engine_.lost || extended(), reason::kDeviceLost);
    const Presentation presentation(*parameters, creation_, engine_.support());
    *out = referenced(new SwapChain(parent_, bindings_, presentation, BlocksReset::Yes));
  });
}

HRESULT Device::GetBackBuffer(UINT chain_index, UINT index, D3DBACKBUFFER_TYPE /*type*/,
                              IDirect3DSurface9** out) noexcept {
  return call([&] {
    cleared(out);
    return chain_index == 0 ? swap_chain_->give_back_buffer(index, *out) : has_chain(chain_index);
  });
}

HRESULT Device::Present(const RECT* src_rect, const RECT* dst_rect, HWND window_override,
                        const RGNDATA* dirty) noexcept {
  return call([&] { return chain(0).present(src_rect, dst_rect, window_override, dirty, 0); });
}

HRESULT Device::PresentEx(const RECT* src_rect, const RECT* dst_rect, HWND window_override,
                          const RGNDATA* dirty, DWORD flags) noexcept {
  return call([&] { return chain(0).present(src_rect, dst_rect, window_override, dirty, flags); });
}

HRESULT Device::GetFrontBufferData(UINT index, IDirect3DSurface9* dst) noexcept {
  return call([&] { chain(index).read_front_buffer(dst); });
}

HRESULT Device::GetDisplayMode(UINT index, D3DDISPLAYMODE* out) noexcept {
  return call([&] { required(out) = chain(index).presentation().display_mode(); });
}

HRESULT Device::GetDisplayModeEx(UINT index, D3DDISPLAYMODEEX* out, D3DDISPLAYROTATION* rotation) noexcept {
  return call([&] { write_mode_ex(chain(index).presentation().display_mode(), out, rotation); });
}

HRESULT Device::GetRasterStatus(UINT index, D3DRASTER_STATUS* out) noexcept {
  return call([&] { required(out) = chain(index).raster_status(); });
}

HRESULT Device::WaitForVBlank(UINT index) noexcept {
  return call([&] { chain(index).wait_for_refresh(); });
}

HRESULT Device::SetMaximumFrameLatency(UINT frames) noexcept {
  return call([&] {
    require(frames <= kMostFrameLatency, reason::kBadArgument, frames, " frames");
    frame_latency_ = frames ? frames : kDefaultFrameLatency;
    parent_.frames_ahead = std::max(frames, 1U);
  });
}

HRESULT Device::GetMaximumFrameLatency(UINT* out) noexcept {
  return call([&] { required(out) = frame_latency_; });
}

// Full screen is an ordinary window, over which dialogs always show.
HRESULT Device::SetDialogBoxMode(BOOL /*enable*/) noexcept { return D3D_OK; }

void Device::SetGammaRamp(UINT index, DWORD /*flags*/, const D3DGAMMARAMP* ramp) noexcept {
  call([&] { chain(index).set_gamma(std::bit_cast<GammaRamp>(required(ramp))); });
}

void Device::GetGammaRamp(UINT index, D3DGAMMARAMP* out) noexcept {
  call([&] { required(out) = std::bit_cast<D3DGAMMARAMP>(chain(index).gamma()); });
}

HRESULT Device::SetCursorProperties(UINT hot_x, UINT hot_y, IDirect3DSurface9* bitmap) noexcept {
  return call([&] {
    const Surface& surface = surface_of(parent_, bitmap);
    require(surface.format() == kA8R8G8B8, reason::kBadFormat, surface.format().name, " is not A8R8G8B8");
    const auto fits = [](int side, int most) {
      return std::has_single_bit(static_cast<unsigned>(side)) && side <= most;
    };
    const Size desktop = current_mode().size;
    require(fits(surface.size.width, desktop.width) && fits(surface.size.height, desktop.height),
            reason::kBadArgument, "a cursor's sides are powers of two that fit the display, not ",
            surface.size);
    engine_.finish(*surface.resource->storage);
    const bool is_visible = swap_chain_->cursor && swap_chain_->cursor->is_visible;
    const Cursor& cursor =
        swap_chain_->cursor.emplace(Cursor::of(surface.image(), {to_int(hot_x), to_int(hot_y)}, is_visible));
    if (Window* const window = swap_chain_->window()) window->set_cursor(surface.image(), cursor.hot_spot);
    swap_chain_->update_cursor();
  });
}

void Device::SetCursorPosition(int x, int y, DWORD /*flags*/) noexcept {
  call([&] {
    if (!swap_chain_->cursor || !swap_chain_->window()) return;
    const auto mode =
        full_screen_ ? std::optional(swap_chain_->presentation().back_buffer().size) : std::nullopt;
    swap_chain_->window()->move_cursor({x, y}, mode);
  });
}

// Without a cursor image there is nothing to show.
BOOL Device::ShowCursor(BOOL show) noexcept {
  BOOL was_visible = FALSE;
  call([&] {
    if (!swap_chain_->cursor) return;
    was_visible = std::exchange(swap_chain_->cursor->is_visible, show != FALSE);
    if (Window* const window = swap_chain_->window(); window && !show) window->show_cursor(false);
    swap_chain_->update_cursor();
  });
  return was_visible;
}

}  // namespace soft9::d3d9
