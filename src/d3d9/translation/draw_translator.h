// Keeps a DrawSetup in step with the device's state, and makes each draw's call from both.
#pragma once

#include "d3d9/state/target_bindings.h"
#include "d3d9/translation/state_key.h"
#include "pipeline/cache.h"
#include "runtime/draw_setup.h"

namespace soft9::d3d9 {

struct StreamSource {
  std::span<const uint8_t> data;
  UINT stride = 0;
  UINT frequency = 1;
  bool is_clippable = false;
  const SharedStorage* steady = nullptr;  // if the workers may read it later
};

class DrawTranslator {
 public:
  // What matters besides the state and the bindings. A change of what it points to must be given as one of
  // state.
  struct Request {
    const VertexDeclaration* declaration = nullptr;
    bool is_points = false;
    bool skips_vertex_shader = false;
    bool in_software = false;
    bool is_clippable = false;
    std::span<const shader::Semantic> processed;
    const Palette* palette = nullptr;
    std::span<const std::shared_ptr<SampleCount>> counts;
  };

  // The bytes of one stream's vertices that the program reads.
  struct StreamUse {
    UINT stream, begin, end;
  };

  DrawTranslator(const Settings& settings, SimdLevel level) : settings_(settings), cache_(level) {}

  // A target is bound.
  void update(const State& state, uint8_t changes, const TargetBindings& bindings, const Request& request);

  [[nodiscard]] DrawSetup& draw_setup() { return draw_; }
  [[nodiscard]] const Text& ignored() const { return ignored_; }
  [[nodiscard]] std::span<const StreamUse> streams() const { return streams_; }

  // There is a source for each of streams(). The call is good until the next.
  DrawCall call(const State& state, VertexOrder order, std::span<const StreamSource> sources);

 private:
  void translate(const State& state, const TargetBindings& bindings, const Request& request);
  int attach(const TargetBindings& bindings);
  void add_depth_test(const State& state);
  void add_raster_state(const State& state, int samples);
  [[nodiscard]] Obstacle obstacle() const;
  [[nodiscard]] Account* account() const;
  void add_projection(const State& state);
  void add_elements(const VertexDeclaration& declaration);
  void add_samplers(const State& state, const Palette* palette);
  void update_fixed_values(const State& state);

  const Settings& settings_;
  ProgramCache cache_;
  uint8_t stale_ = Changes::kAll;
  Request last_;

  ProgramKey key_;
  DrawSetup draw_;
  Text ignored_;
  std::vector<StreamUse> streams_;
  std::vector<VertexElement> elements_;
  std::vector<SampleCount*> counts_;

  shader::FixedValues fixed_{};
  std::vector<Float4> matrix_table_, vertex_table_, pixel_table_;
  std::vector<StreamPart> parts_;
};

}  // namespace soft9::d3d9
