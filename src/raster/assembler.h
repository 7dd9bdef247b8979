// Clips, culls and sets up a draw's primitives.
#pragma once

#include <span>

#include "blit/plan.h"
#include "raster/primitive.h"
#include "raster/vertices.h"

namespace soft9 {

// These have Direct3D's values.
enum class Topology : uint8_t { Points = 1, Lines, LineStrip, Triangles, TriangleStrip, TriangleFan };
enum class Culling : uint8_t { None = 1, Clockwise, CounterClockwise };
enum class FillMode : uint8_t { Points = 1, Wireframe, Solid };

constexpr uint64_t vertices_for(Topology topology, uint64_t primitives) {
  constexpr std::pair<int, int> kEachAndExtra[] = {{1, 0}, {2, 0}, {1, 1}, {3, 0}, {1, 2}, {1, 2}};
  const auto [each, extra] = kEachAndExtra[static_cast<size_t>(topology) - 1];
  return primitives ? primitives * each + extra : 0;
}

struct RasterState {
  Rect area;  // inside the target
  Culling culling = Culling::None;
  FillMode fill = FillMode::Solid;
  bool flat = false;
  bool clips_depth = false;
  bool last_pixel = false;
  bool point_sprites = false;
  bool antialiased = false;
  uint8_t sample_mask = 0xFF;
  float nearest = 0, farthest = 1;  // what depths of 0 and 1 become
  float depth_bias = 0, slope_bias = 0;
  float smallest_point = 1, largest_point = 1;
};

// A vertex on the target.
struct Corner {
  Point at;  // in subpixels
  double inverse_w;
  std::array<float, kAttributes> attributes;
};

class PrimitiveSink {
 public:
  virtual void add(const Primitive& primitive, std::span<const Gradient> gradients) = 0;
  // Stretches part of the first texture's top level onto the target.
  virtual void blit(const Rect& texels, const Rect& pixels, Filter filter) = 0;

 protected:
  ~PrimitiveSink() = default;
};

class Assembler {
 public:
  Assembler(const RasterState& state, const Program& program, PrimitiveSink& sink)
      : state_(state), program_(program), sink_(sink) {}

  // Takes a draw's vertices in order, then finish().
  void add(Topology topology, const Vertex& vertex, bool last);
  void finish();

 private:
  using Corners = std::array<Corner, 3>;
  using Gradients = std::array<Gradient, kAttributes>;

  void point(const Vertex& v);
  void line(const Vertex& from, const Vertex& to, const Vertex& provoking, bool last_pixel);
  void triangle(const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& provoking);
  void clipped_triangle(const Corners& corners);
  void emit_triangle(const Corners& corners);
  void emit_quad(const Corners& half, const Rect& subpixels);

  [[nodiscard]] Corner project(const Vertex& v, const Vertex& provoking) const;
  [[nodiscard]] Primitive primitive_over(const Rect& pixels) const;
  [[nodiscard]] std::span<const Gradient> fit(const Corners& corners, Point origin, Gradients& out) const;

  const RasterState& state_;
  const Program& program_;
  PrimitiveSink& sink_;
  uint64_t seen_ = 0;
  std::array<Vertex, 2> held_{};
  std::optional<Corners> half_quad_;  // a triangle that the next may make a rectangle of
};

}  // namespace soft9
