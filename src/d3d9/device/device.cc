// The device's life: creation, loss and Reset.
#include "d3d9/device/device.h"

#include "d3d9/caps.h"

namespace soft9::d3d9 {

Fence Parent::last_job() const noexcept { return engine.queue().fence(); }

void Parent::run_jobs_after(Fence before) const noexcept {
  if (engine.queue().threads() > 1 || last_job() == before) return;
  const DefaultFloatMode mode;
  engine.await(last_job());
}

void Parent::follow_focus() const { static_cast<Device&>(device).follow_focus(); }

Device::Device(Object& direct3d, const Settings& settings, bool extended,
               const D3DDEVICE_CREATION_PARAMETERS& creation, const Presentation& presentation)
    : Shell(&direct3d),
      creation_(creation),
      engine_(settings, extended, (creation.BehaviorFlags & D3DCREATE_MULTITHREADED) != 0),
      parent_{*this, engine_, engine_.lock},
      translator_(engine_.settings(), kernels().level),
      shader_model_(settings.shader_model),
      software_vertices_((creation.BehaviorFlags & D3DCREATE_SOFTWARE_VERTEXPROCESSING) != 0),
      fork_watch_(
          [this](Clock::time_point deadline) {
            std::unique_lock held(parent_.lock, deadline);
            if (!held || !engine_.pause_for_fork(deadline)) return false;
            held.release();  // until the fork is over
            return true;
          },
          [this](ForkSide side) {
            engine_.resume_after_fork(side);
            if (side == ForkSide::Child) parent_.lock.forget_waiters();
            parent_.lock.unlock();
          }) {
  const std::lock_guard held(parent_.lock);
  answer_to(IID_IDirect3DDevice9);
  if (extended) answer_to(__uuidof(IDirect3DDevice9Ex));
  automatic_depth_ = make_automatic_depth(presentation);
  swap_chain_ = make_child<SwapChain>(parent_, bindings_, presentation, BlocksReset::No);
  bind_swap_chain(StateIs::Fresh);
  follow_presentation();
}

Device::~Device() {
  const std::lock_guard held(parent_.lock);
  ending_ = true;
  leave_full_screen();
}

Pin<SurfaceObject> Device::make_automatic_depth(const Presentation& presentation) {
  if (!presentation.parameters.EnableAutoDepthStencil) return {};
  return make_child<SurfaceObject>(parent_, engine_.allocator().create(presentation.automatic_depth()),
                                   D3DUSAGE_DEPTHSTENCIL, presentation.multisampling());
}

void Device::bind_swap_chain(StateIs state_is) {
  bindings_.targets = {Pin(&swap_chain_->back_buffer(0))};
  bindings_.depth_stencil = automatic_depth_;
  const D3DVIEWPORT9 before = state_.current().viewport;
  cover_render_target();
  State& state = state_.edit();
  if (state_is == StateIs::Fresh) {
    state.render[D3DRS_ZENABLE] = automatic_depth_ ? D3DZB_TRUE : D3DZB_FALSE;
  } else {
    state.viewport.MinZ = before.MinZ;
    state.viewport.MaxZ = before.MaxZ;
  }
}

// The window's procedure may call back in, from this thread or from its own, and Reset the device.
void Device::follow_presentation() {
  const uint32_t number = ++presentations_followed_;
  const std::optional<FullScreenRequest> request = swap_chain_->presentation().full_screen(creation_);
  if (request && !ending_) {
    g_scaling_style = engine_.settings().scaling;
    std::unique_ptr<FullScreen> other;
    {
      const DeviceLock::Lent lent(parent_.lock);
      other = enter_full_screen(*request);
    }
    if (number == presentations_followed_) std::swap(full_screen_, other);
    end(std::move(other));
  } else {
    leave_full_screen();
  }
  ++parent_.resets;
  swap_chain_->look_at_display();
  swap_chain_->update_cursor();
}

void Device::end(std::unique_ptr<FullScreen> full_screen) {
  if (!full_screen) return;
  const DeviceLock::Lent lent(parent_.lock);
  full_screen.reset();
}

void Device::reset(D3DPRESENT_PARAMETERS& parameters) {
  require(this_thread_id() == creator_, reason::kWrongThread);
  follow_focus();
  require(!focus_lost_ || extended(), reason::kDeviceLost);
  if (D3DPRESENT_PARAMETERS trial = parameters; extended())  // a refusal must change nothing
    (void)Presentation(trial, creation_, engine_.support());
  if (parameters.Windowed) leave_full_screen();  // first, since a size of 0 means the window's
  if (!extended()) {
    // From here on, a failure leaves the device waiting for another Reset.
    engine_.lost = true;
    bindings_.in_scene = false;
    state_.abandon_recording();
    state_.keep_unbound_buffers(false);
    state_.edit() = *std::make_unique<State>();  // too large for the stack
    require(parent_.reset_blockers == 0, reason::kResourcesHeld, parent_.reset_blockers.load(), " are held");
  }
  const Presentation presentation(parameters, creation_, engine_.support());
  if (!extended()) {  // the old buffers' memory may be needed for the new
    bindings_ = {};
    automatic_depth_ = {};
    swap_chain_->drop_buffers();
  }
  const Pin<SurfaceObject> depth = make_automatic_depth(presentation);
  swap_chain_->configure(presentation);
  automatic_depth_ = depth;
  engine_.allocator().drop_staging();  // it was as large as the old sizes needed
  engine_.lost = focus_lost_;
  bind_swap_chain(extended() ? StateIs::Kept : StateIs::Fresh);
  follow_presentation();
}

HRESULT Device::Reset(D3DPRESENT_PARAMETERS* parameters) noexcept {
  return call([&] { reset(required(parameters)); });
}

HRESULT Device::ResetEx(D3DPRESENT_PARAMETERS* parameters, D3DDISPLAYMODEEX* mode) noexcept {
  return call([&] {
    check_mode_ex(required(parameters), mode);
    reset(*parameters);
  });
}

HRESULT Device::set_focus_lost(bool lost) noexcept {
  return call([&] {
    focus_lost_ = lost;
    if (lost || extended()) engine_.lost = lost;
  });
}

// Windows never loses a Direct3D 9Ex device.
void Device::follow_focus() {
  if (!engine_.settings().lose_device || !full_screen_ || extended() || !full_screen_->has_lost_focus())
    return;
  engine_.lost = true;
  focus_lost_ = !full_screen_->has_focus();
}

HRESULT Device::hold_queue(bool held) noexcept {
  return call([&] {
    engine_.flush();
    engine_.queue().hold(held);
  });
}

HRESULT Device::TestCooperativeLevel() noexcept {
  return call([&] {
    follow_focus();
    if (!engine_.lost || extended()) return D3D_OK;
    return focus_lost_ ? D3DERR_DEVICELOST : D3DERR_DEVICENOTRESET;
  });
}

HRESULT Device::CheckDeviceState(HWND window) noexcept {
  return call([&] { return focus_lost_ ? S_PRESENT_OCCLUDED : swap_chain_->check_state(window); });
}

// Direct3D 9Ex pages its memory, and so reports the same whatever is in use.
UINT Device::GetAvailableTextureMem() noexcept {
  call([&] { engine_.await(engine_.flush()); });  // jobs may be holding released surfaces
  const VideoMemory& memory = engine_.allocator().video_memory();
  const uint64_t bytes = extended() ? memory.budget() : memory.available();
  constexpr UINT kMebibyte = 1 << 20;
  return static_cast<UINT>(std::min<uint64_t>(bytes, UINT32_MAX)) / kMebibyte * kMebibyte;
}

// There is one memory, so nothing is ever evicted or absent.
HRESULT Device::EvictManagedResources() noexcept { return D3D_OK; }
HRESULT Device::CheckResourceResidency(IDirect3DResource9** /*resources*/, UINT32 /*count*/) noexcept {
  return D3D_OK;
}

HRESULT Device::GetDirect3D(IDirect3D9** out) noexcept {
  return call([&] {
    cleared(out);
    *out = referenced(&maker())->as<IDirect3D9>();
  });
}

HRESULT Device::GetDeviceCaps(D3DCAPS9* out) noexcept {
  return call([&] {
    required(out) = device_caps(engine_.support(), creation_.DeviceType, shader_model_);
    out->MaxVertexBlendMatrixIndex = kWorldMatrices - 1;
    if (software_vertices_) add_software_vertex_processing(*out);
  });
}

HRESULT Device::GetCreationParameters(D3DDEVICE_CREATION_PARAMETERS* out) noexcept {
  return call([&] { required(out) = creation_; });
}

HRESULT Device::CreateQuery(D3DQUERYTYPE type, IDirect3DQuery9** out) noexcept {
  return call([&] {
    // Without an output, the program only asks whether the type is offered. A failure leaves the output
    // alone.
    Answer offered;
    if (!offers_query(type)) offered = no(reason::kUnsupported, "query type ", static_cast<DWORD>(type));
    if (!out) return offered;
    insist(offered);
    *out = make_query(parent_, type, sample_counts_);
    return offered;
  });
}

HRESULT Device::SetGPUThreadPriority(INT priority) noexcept {
  return call([&] {
    require(priority >= -7 && priority <= 7, reason::kBadArgument, priority);
    gpu_priority_ = priority;
  });
}

HRESULT Device::GetGPUThreadPriority(INT* out) noexcept {
  return call([&] { required(out) = gpu_priority_; });
}

}  // namespace soft9::d3d9
