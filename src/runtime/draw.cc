#include "runtime/draw.h"

#include <cstring>

#include "runtime/access.h"

namespace soft9 {
namespace {

class QueueSink final : public PrimitiveSink {
 public:
  QueueSink(Engine& engine, const Pipeline& pipeline) : engine_(engine), pipeline_(pipeline) {}

  void add(const Primitive& primitive, std::span<const Gradient> gradients) override {
    if (list_ && list_->primitives.size() >= Engine::kPrimitivesAtOnce) list_ = nullptr;
    if (!list_) open_list();
    const auto first = static_cast<uint32_t>(list_->gradients.size());
    list_->gradients.insert(list_->gradients.end(), gradients.begin(), gradients.end());
    list_->primitives.emplace_back(primitive).first_gradient = first;
    list_->touched = bounding_box(list_->touched, primitive.bounds);
    list_->area += primitive.bounds.size().area();
  }

  void blit(const Rect& texels, const Rect& pixels, Filter filter) override {
    list_ = nullptr;
    engine_.blit({pipeline_.textures[0].texels->surface(), texels}, {*pipeline_.target, pixels}, filter);
  }

 private:
  void open_list() {
    list_ = &engine_.draw_list(*pipeline_.target, pipeline_.depth);
    for (const BoundTexture& bound : pipeline_.textures)
      if (bound.texels) engine_.draw_list_reads(bound.texels->storage);
    if (list_->programs.empty() || list_->programs.back() != pipeline_.program)
      list_->programs.push_back(pipeline_.program);
  }

  Engine& engine_;
  const Pipeline& pipeline_;
  DrawList* list_ = nullptr;
};

bool exposed(const Resource* resource) {
  return resource && (resource->storage->exposed() || resource->locks > 0);
}

void bring_up_to_date(Engine& engine, const BoundTexture& bound) {
  Resource& texture = *bound.texture;
  engine.refresh_mips(texture);
  if (bound.texels == &texture || !texture.copy_stale) return;
  for (int face = 0; face < texture.description().faces(); ++face) {
    for (int level = 0; level < texture.stored_levels(); ++level) {
      const Surface& from = texture.surface(face, level);
      engine.blit({from, from.bounds()}, {bound.texels->surface(face, level), from.bounds()}, Filter::Point);
    }
  }
  texture.copy_stale = exposed(&texture);
}

int64_t vertex_at(const VertexOrder& order, uint64_t position) {
  if (order.index_bytes == 0) return order.first + static_cast<int64_t>(position);
  uint32_t index = 0;
  const uint8_t* const stored = &order.indices[static_cast<size_t>(position) * order.index_bytes];
  order.index_bytes == 2 ? std::memcpy(&index, stored, 2) : std::memcpy(&index, stored, 4);
  return order.first + index;
}

}  // namespace

BoundTexture bind_texture(Resource& texture, const Surface& target, Sampler& sampler) {
  const Format& format = *texture.description().format;
  const bool has_border = std::ranges::count(sampler.addressing, Addressing::Border) > 0;
  const bool readable = format == kA8R8G8B8 || (format == kX8R8G8B8 && !has_border);
  Resource* texels = &texture;
  if (!readable || texture.storage == target.resource->storage) {
    if (!texture.sampled_copy) {
      Description copy = texture.description();
      copy.format = format.fits_bytes() || format.is_dxt() ? &kA8R8G8B8 : &kA32B32G32R32F;
      copy.levels = texture.stored_levels();
      copy.usage = {};
      texture.sampled_copy = std::make_unique<Resource>(copy);
    }
    texels = texture.sampled_copy.get();
  }
  require(texels->bytes() <= INT32_MAX, rule::kUnsupported, "sampling a texture of ", texels->bytes(),
          " bytes");
  if (!texels->storage) texels->storage = std::make_shared<Storage>(texels->bytes());

  const Description& layout = texels->description();
  const auto offset_of = [&](int face, int level) {
    return static_cast<int32_t>(texels->surface(face, level).offset / layout.format->bytes);
  };
  sampler.texels = texels->storage->data();
  sampler.floats = layout.format->is_float();
  sampler.size = layout.size;
  sampler.levels = {std::min(sampler.levels.begin, texels->stored_levels() - 1), texels->stored_levels()};
  for (int level = 0; level < texels->stored_levels(); ++level)
    sampler.level_offsets[level] = offset_of(0, level);
  if (layout.shape == Shape::Cube) {
    sampler.cube = true;
    sampler.face_stride = offset_of(1, 0);
    sampler.addressing.fill(Addressing::Clamp);
  }
  return {&texture, texels};
}

void draw(Engine& engine, const Pipeline& pipeline, const VertexStage& vertices, uint64_t available,
          const VertexOrder& order) {
  const uint64_t count = vertices_for(order.topology, order.primitives);
  require(count * order.index_bytes <= order.indices.size(), rule::kPastBuffer, count, " indices");
  for (uint64_t i = 0; i < count; ++i) {
    const int64_t vertex = vertex_at(order, i);
    require(vertex >= 0 && static_cast<uint64_t>(vertex) < available, rule::kPastBuffer, "vertex ", vertex,
            " of ", available);
  }
  if (engine.lost || pipeline.raster.area.empty()) return;

  for (const BoundTexture& bound : pipeline.textures)
    if (bound.texture) bring_up_to_date(engine, bound);
  note_written(*pipeline.target, pipeline.raster.area);

  QueueSink sink(engine, pipeline);
  Assembler assembler(pipeline.raster, *pipeline.program, sink);
  for (uint64_t i = 0; i < count; ++i)
    assembler.add(order.topology,
                  vertices.process(static_cast<size_t>(vertex_at(order, i)), pipeline.program->attributes),
                  i + 1 == count);
  assembler.finish();

  const std::array<const Resource*, 4> used{pipeline.target->resource,
                                            pipeline.depth ? pipeline.depth->resource : nullptr,
                                            pipeline.textures[0].texels, pipeline.textures[1].texels};
  if (std::ranges::any_of(used, exposed)) engine.finish(*pipeline.target->resource->storage);
}

}  // namespace soft9
