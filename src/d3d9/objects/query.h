#pragma once

#include "d3d9/state/state_block.h"
#include "pipeline/pipeline.h"

namespace soft9::d3d9 {

// Those of the occlusion queries that have begun and not ended. Each draw adds to all of them.
class SampleCounts {
 public:
  explicit SampleCounts(LiveState& state) : state_(state) {}

  [[nodiscard]] std::span<const std::shared_ptr<SampleCount>> running() const { return running_; }

  std::shared_ptr<SampleCount> begin() {
    state_.touch(Changes::kPipeline);
    return running_.emplace_back(std::make_shared<SampleCount>(0));
  }
  // Says whether it was running.
  bool end(const std::shared_ptr<SampleCount>& count) {
    state_.touch(Changes::kPipeline);
    return std::erase(running_, count) > 0;
  }

 private:
  LiveState& state_;
  std::vector<std::shared_ptr<SampleCount>> running_;
};

bool offers_query(D3DQUERYTYPE type);
IDirect3DQuery9* make_query(Parent& parent, D3DQUERYTYPE type, SampleCounts& counts);

}  // namespace soft9::d3d9
