#pragma once

#include "d3d9/state/selection.h"

namespace soft9::d3d9 {

// The device's own state, and the block that is being recorded in its place.
class LiveState {
 public:
  class Block;

  [[nodiscard]] const State& current() const { return current_; }
  [[nodiscard]] bool is_recording() const { return static_cast<bool>(recording_); }

  // Where a Set call writes: the block being recorded, or else the device.
  State& target_for(Part part, size_t index = 0);
  State::Light& target_light(DWORD index, LightPart part);
  // The same for member(state) = value, which costs nothing if it changes nothing.
  template <class Value, class Member>
  void set(Part part, size_t index, const Value& value, const Member& member) {
    if (recording_ || member(current_) != value) member(target_for(part, index)) = value;
  }
  template <ConstantType kType>
  void set_constants(shader::Kind kind, size_t first, size_t count, const void* values) {
    State& target = recording_ ? record_constants(kind, kType, first, count) : current_;
    // Code is specialised for integers and booleans.
    if (constants_of<kType>(target.stage_of(kind)).write(first, count, values) &&
        kType != ConstantType::Float)
      touch(Changes::kPipeline);
  }

  // The device's, even while recording.
  State& edit(uint8_t changes = Changes::kAll) {
    touch(changes);
    return current_;
  }
  void touch(uint8_t changes) { changes_ |= changes; }
  [[nodiscard]] uint8_t take_changes() { return std::exchange(changes_, 0); }

  // Windows does not tell the driver of a NULL buffer, so until the scene ends draws use the one before it.
  struct {
    std::array<Pin<VertexBuffer>, kStreams> streams;
    Pin<IndexBuffer> indices;
  } unbound;
  void keep_unbound_buffers(bool keeps) {
    keeps_unbound_ = keeps;
    unbound = {};
  }
  void before_unbinding();

  IDirect3DStateBlock9* create_block(Parent& parent, D3DSTATEBLOCKTYPE type);
  Answer begin_recording(Parent& parent);
  IDirect3DStateBlock9* end_recording();
  void abandon_recording() { recording_ = {}; }

 private:
  State& record_constants(shader::Kind kind, ConstantType type, size_t first, size_t count);

  State current_;
  uint8_t changes_ = Changes::kAll;
  bool keeps_unbound_ = false;
  Pin<Block> recording_;
};

}  // namespace soft9::d3d9
