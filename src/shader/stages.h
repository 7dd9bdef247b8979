// What the front ends share: how vertices and textures are read, and what each stage gives.
#pragma once

#include <map>
#include <span>

#include "shader/math.h"
#include "shader/program.h"

namespace soft9::shader {

// For each Usage and index, how many components the vertex has; 0 if it lacks the element.
struct ElementsKey {
  std::array<std::array<uint8_t, kUsageIndices>, static_cast<size_t>(Usage::Sample) + 1> components{};

  [[nodiscard]] int of(Semantic semantic) const {
    return components[static_cast<size_t>(semantic.usage)][semantic.index];
  }
};

// Padded from (0, 0, 0, 1).
inline Vec4 read_element(Builder& b, const ElementsKey& elements, Semantic semantic, const Vec4& if_absent) {
  const int count = elements.of(semantic);
  if (count == 0) return if_absent;
  Vec4 parts = b.read(Op::Element, packed_semantic(semantic));
  for (int c = count; c < 4; ++c) parts[c] = b.constant(c == 3 ? 1 : 0);
  return parts;
}

// `how` is one of the Sample operations, and `level` its bias or level.
inline Vec4 sample(Builder& b, uint32_t sampler, const SamplerKey& key, const Vec3& at, Op how = Op::Sample,
                   Value level = {}) {
  if (key.shape == SamplerKey::Shape::Unbound) return b.constants(0, 0, 0, 1);
  return b.read(how, sampler, {at[0], at[1], key.shape == SamplerKey::Shape::Flat ? Value{} : at[2], level},
                key.unit);
}

// Divided by w, if the stage says so. A w of 0 gives the origin.
inline Vec3 stage_coordinates(const SamplerKey& key, const Vec4& at) {
  if (!key.projected || key.shape == SamplerKey::Shape::Cube) return xyz(at);
  const Value scale = select(equal(at[3], 0.0F), 0.0F, rcp(at[3]));
  return components<3>([&](size_t c) { return at[c] * scale; });
}

struct VertexResult {
  std::map<Semantic, Vec4> outputs;  // with the position; those that are missing have their defaults
  Vec4 clipped_position{};           // in the space of the clip planes
};

struct PixelResult {
  std::array<Vec4, kTargets> colours{};  // unset where nothing is written
  Value depth;
};

}  // namespace soft9::shader
