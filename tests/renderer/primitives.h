// Which pixels a triangle or a point covers, and its attributes there.
#pragma once

#include <functional>

#include "renderer/pixel.h"

namespace renderer {

// Called for each 2x2 quad of the area of which a pixel may be covered.
using QuadSink = std::function<void(const Quad<Fragment>&)>;

// The first vertex gives flat shading its colours.
void rasterise_triangle(const State& state, const RECT& area, std::array<ShadedVertex, 3> vertices,
                        const QuadSink& sink);
void rasterise_point(const State& state, const RECT& area, const ShadedVertex& vertex, const QuadSink& sink);

}  // namespace renderer
