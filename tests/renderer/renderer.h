// What a draw should give, in plain float64. It learns the state through the device's Get methods and locks,
// and shares no code with the engine. It draws solid triangles and points, with one sample a pixel.
#pragma once

#include <string>

#include "renderer/pixel.h"

namespace renderer {

// The arguments of DrawIndexedPrimitiveUP.
struct Geometry {
  D3DPRIMITIVETYPE type;
  std::span<const uint8_t> vertices;
  size_t stride;
  std::span<const uint16_t> indices;
};

struct Pixel {
  std::array<Vec, 4> colours;  // for each render target, before rounding to its format
  Real depth;
  uint8_t stencil = 0;
  bool is_drawn = false;
  bool is_undecided = false;  // a test or an edge could have gone either way
};

struct Target {
  const model::Spec* format;
  bool can_encode_srgb;

  [[nodiscard]] bool is_float() const { return format->kind != model::Kind::Integer; }
};

// Counts over any number of pictures, to show that the comparison was not vacuous.
struct Tally {
  double pixels = 0;
  double drawn = 0;    // or perhaps drawn
  double decided = 0;  // of those
  // The decided channels that are neither 0 nor 1, and the sum of their errors in steps.
  std::array<double, 4> midtones{};
  std::array<double, 4> errors{};
};

class Renderer {
 public:
  // Starts from the contents of the bound render targets, which must be lockable.
  explicit Renderer(IDirect3DDevice9* device);

  // These change the renderer's own picture, as the like calls change the device's.
  void clear_depth_stencil(const RECT& rect, float depth, uint8_t stencil);
  void draw(const Geometry& geometry);

  // Each describes the first decided pixel that is wrong, or is empty. Colours must be within 2 steps of 8
  // bits, or 1 of a coarser format.
  [[nodiscard]] std::string judge_colours(Tally& tally) const;
  [[nodiscard]] std::string judge_depths(std::span<const double> depths) const;
  [[nodiscard]] std::string judge_stencils(std::span<const uint8_t> stencils) const;

 private:
  // Calls the function with a locked picture of a bound render target. False if there is none.
  template <class Function>
  bool with_target(size_t index, Function function) const;

  void merge(const State& state, const Fragment& fragment, ShadedPixel shaded);
  bool test_depth_and_stencil(const State& state, bool is_front, Real depth, Pixel& pixel) const;

  IDirect3DDevice9* device_;
  int width_ = 0, height_ = 0;
  std::vector<Target> targets_;
  double depth_step_ = 0x1p-23;
  bool has_stencil_ = false;
  std::vector<Pixel> pixels_;
};

}  // namespace renderer
