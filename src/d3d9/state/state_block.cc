#include "d3d9/state/state_block.h"

namespace soft9::d3d9 {

class LiveState::Block final : public ChildShell<IDirect3DStateBlock9> {
 public:
  Block(Parent& parent, LiveState& live, Selection covered)
      : ChildShell(parent, BlocksReset::Yes), selection(std::move(covered)), live_(live) {}

  HRESULT WINAPI Capture() noexcept override {
    return call([&] {
      require(!live_.recording_, reason::kRecording);
      selection.capture(live_.current(), state);
    });
  }

  HRESULT WINAPI Apply() noexcept override {
    return call([&] {
      require(!live_.recording_, reason::kRecording);
      live_.before_unbinding();
      selection.apply(state, live_.edit());
    });
  }

  Selection selection;
  State state;

 private:
  LiveState& live_;
};

State& LiveState::target_for(Part part, size_t index) {
  if (!recording_) return edit(Changes::of(part, index));
  recording_->selection.add(part, index);
  return recording_->state;
}

State::Light& LiveState::target_light(DWORD index, LightPart part) {
  if (!recording_) return edit(Changes::of(Part::Lights)).lights[index];
  recording_->selection.add_light(index, part);
  return recording_->state.lights[index];
}

State& LiveState::record_constants(shader::Kind kind, ConstantType type, size_t first, size_t count) {
  recording_->selection.add_constants(kind, type, first, count);
  return recording_->state;
}

void LiveState::before_unbinding() {
  if (!keeps_unbound_ || recording_) return;
  if (current_.indices) unbound.indices = current_.indices;
  for (size_t i = 0; i < kStreams; ++i)
    if (current_.streams[i].buffer) unbound.streams[i] = current_.streams[i].buffer;
}

IDirect3DStateBlock9* LiveState::create_block(Parent& parent, D3DSTATEBLOCKTYPE type) {
  require(!recording_, reason::kRecording);
  const auto block = make_child<Block>(parent, *this, Selection(type));
  block->selection.create(current_, block->state);
  return referenced(block.get());
}

// D3DX's effects begin a block before each state that they save, and count on all but the first to fail.
Answer LiveState::begin_recording(Parent& parent) {
  if (recording_) return no(reason::kRecording);
  recording_ = make_child<Block>(parent, *this, Selection());
  return D3D_OK;
}

IDirect3DStateBlock9* LiveState::end_recording() {
  require(static_cast<bool>(recording_), reason::kNotRecording);
  return referenced(std::exchange(recording_, {}).get());
}

}  // namespace soft9::d3d9
