// Upright rectangles, which most 2D drawing is made of, and the blit-like routes that they can take.
#pragma once

#include "raster/assembler.h"

namespace soft9 {

// Whether a triangle is half of an upright rectangle, seen without perspective.
bool is_half_quad(const std::array<Corner, 3>& triangle);

// Whether `second` is the other half, with the same winding and the same gradients for the set of
// `attributes`.
bool completes_quad(const std::array<Corner, 3>& first, const std::array<Corner, 3>& second,
                    uint32_t attributes);

// A large quad that only copies its texture is a StretchRect.
struct QuadBlit {
  Rect texels;
  Filter filter;
  Rect exact;  // outside it, the sampler would read texels that StretchRect does not
};
std::optional<QuadBlit> as_blit(const Program& program, std::span<const Gradient> gradients,
                                const Rect& pixels);

// A quad that takes its texels one for one needs no sampler.
std::optional<Sprite> as_sprite(const Program& program, std::span<const Gradient> gradients, Size size);

}  // namespace soft9
