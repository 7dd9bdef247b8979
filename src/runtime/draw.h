// A draw's rules, and its way into the queue. Whatever the program may change has been copied when it
// returns.
#pragma once

#include "runtime/engine.h"

namespace soft9 {

// Fills in where the sampler's texels lie. A texture that is also an attachment is read from a snapshot of
// what earlier draws left in it.
SampledTexture bind_texture(Resource& texture, const DrawSetup& setup, Sampler& sampler, shader::Kind stage);

// Of those that are asked for.
uint32_t primitives_with_indices(const VertexOrder& order, const FormatSupport& support);

void draw(Engine& engine, DrawSetup& setup, const DrawCall& call);

// Runs only the vertex stage, at once, and calls take(vertex) for each in order. The call is a list of
// points.
void process_vertices(Engine& engine, DrawSetup& setup, const DrawCall& call,
                      const std::function<void(const VertexHead&)>& take);

}  // namespace soft9
