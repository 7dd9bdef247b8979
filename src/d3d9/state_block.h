#pragma once

#include "d3d9/state.h"

namespace soft9::d3d9 {

// The device's own state, and the block that is being recorded in its place.
class LiveState {
 public:
  class Block;

  [[nodiscard]] const State& current() const { return current_; }
  // Counts up whenever current() may have changed.
  [[nodiscard]] uint64_t version() const { return version_; }

  // Where a Set call writes: the block being recorded, or else the device.
  State& target_for(Part part, size_t index = 0);
  // The device's, even while recording.
  State& edit() {
    ++version_;
    return current_;
  }

  IDirect3DStateBlock9* create_block(Parent& parent, D3DSTATEBLOCKTYPE type);
  void begin_recording(Parent& parent);
  IDirect3DStateBlock9* end_recording();
  void abandon_recording() { recording_ = {}; }

 private:
  State current_;
  uint64_t version_ = 1;
  Pin<Block> recording_;
};

}  // namespace soft9::d3d9
