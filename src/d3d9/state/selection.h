#pragma once

#include <bitset>
#include <set>

#include "d3d9/state/state.h"

namespace soft9::d3d9 {

enum class LightPart : uint8_t { Parameters, Enabled };

// The state that a state block covers.
class Selection {
 public:
  Selection() = default;
  explicit Selection(D3DSTATEBLOCKTYPE type);

  void add(Part part, size_t index = 0) { selected_[static_cast<size_t>(part)].set(index); }
  [[nodiscard]] bool has(Part part, size_t index = 0) const {
    return selected_[static_cast<size_t>(part)][index];
  }

  void add_constants(shader::Kind kind, ConstantType type, size_t first, size_t count);

  // A recorded block holds a light's parameters and its switch apart, where Part::Lights stands for both.
  void add_light(DWORD index, LightPart part) { lights_.emplace(index, part); }

  // Between the device's state and a block's.
  void create(const State& device, State& block) const { copy(device, block, device); }
  void capture(const State& device, State& block) const;
  void apply(const State& block, State& device) const;

 private:
  // With Part::Lights, the lights that `block` has.
  void copy(const State& from, State& to, const State& block) const;

  struct SelectedConstants {
    bool all = false;
    std::array<std::vector<bool>, 3> by_type;
  };

  static constexpr size_t kMostElements =
      std::max({kRenderStates, kStages* kStageStates, kSamplers* kSamplerStates, kTransforms});

  bool is_all_ = false;
  std::set<std::pair<DWORD, LightPart>> lights_;
  std::array<SelectedConstants, 2> constants_;  // by shader::Kind
  std::array<std::bitset<kMostElements>, static_cast<size_t>(Part::Material) + 1> selected_;
};

}  // namespace soft9::d3d9
