// A draw's vertices are read before it returns; its pixels are made by the queue.
#pragma once

#include "raster/assembler.h"
#include "runtime/engine.h"

namespace soft9 {

// A texture as a stage reads it: the texture itself, or a copy in a format that the sampler knows.
struct BoundTexture {
  Resource* texture = nullptr;
  Resource* texels = nullptr;
};

// Fills in the sampler's layout. A texture that is being drawn to is read from a copy, as it was before the
// draw.
BoundTexture bind_texture(Resource& texture, const Surface& target, Sampler& sampler);

// All that a draw needs of the device's state, but for its vertices.
struct Pipeline {
  const Surface* target = nullptr;
  const Surface* depth = nullptr;  // if it is tested
  std::array<BoundTexture, kTextureStages> textures;
  RasterState raster;
  std::shared_ptr<const Program> program;
};

// Which vertices a draw takes: first + 0, 1, 2..., or first + each index.
struct VertexOrder {
  Topology topology;
  uint32_t primitives;
  int64_t first = 0;
  std::span<const uint8_t> indices;
  size_t index_bytes = 0;  // 0 without indices
};

// Refuses a draw that would read a vertex outside 0..available, or past its indices.
void draw(Engine& engine, const Pipeline& pipeline, const VertexStage& vertices, uint64_t available,
          const VertexOrder& order);

}  // namespace soft9
