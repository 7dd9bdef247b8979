// Vertices, before and after they are shaded.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace soft9 {

using Float4 = std::array<float, 4>;

// Has Direct3D's values.
enum class ElementType : uint8_t {
  OneFloat,
  TwoFloats,
  ThreeFloats,
  FourFloats,
  PackedColour,
  UByte4,
  Short2,
  Short4,
  UByte4N,
  Short2N,
  Short4N,
  UShort2N,
  UShort4N,
  UDec3,
  Dec3N,
  Half2,
  Half4,
};

// A vertex's data is at start + its number * stride. A Float4 can be read from anywhere in that.
struct VertexStream {
  const uint8_t* start;
  size_t stride;
  const uint32_t* numbers;  // null if they are in order
};

struct VertexElement {
  uint32_t stream = 0;
  uint32_t offset = 0;
  ElementType type{};
};

// Positions on the target are snapped to this fraction of a pixel, with pixel centres on whole coordinates.
inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;
inline constexpr float kGuardBand = 32768;
inline constexpr float kSmallestW = 1e-30F;

// A shaded vertex starts with this. Its varyings follow.
struct VertexHead {
  static constexpr int32_t kNeedsClipping = INT32_MIN;  // in x; the rest of its half means nothing then

  Float4 position;  // as the program gave it
  int32_t x, y;
  float z, inverse_w;

  [[nodiscard]] const float* varyings() const { return reinterpret_cast<const float*>(this + 1); }
};

// From a program's position to the target.
struct Projection {
  bool pretransformed = false;  // then nothing is scaled, and w is 1 / w already
  bool is_clippable = false;    // even so, a w that is not positive means behind the eye
  bool clips_depth = true;
  std::array<float, 3> scale{1, 1, 1}, offset{};
};

}  // namespace soft9
