#include "shader/fixed/vertex.h"

#include "shader/fixed/fog.h"
#include "shader/fixed/values.h"

namespace soft9::shader {
namespace {

class FixedVertex {
 public:
  FixedVertex(Builder& b, const FixedVertexKey& key, const ElementsKey& elements)
      : b_(b), key_(key), elements_(elements) {}

  VertexResult untransformed() {
    transform();
    const VertexColours own = colours();
    const VertexColours lit = key_.lighting.enabled ? light_vertex(b_, key_.lighting, eye_, own) : own;
    out_.outputs[kDiffuse] = saturate(lit.diffuse);
    out_.outputs[kSpecular] = saturate(lit.specular);
    out_.outputs[Usage::Fog] = splat(fog());
    out_.outputs[Usage::PointSize] = splat(key_.scales_points ? scaled_point_size() : point_size());
    for (int stage = 0; stage < kStages; ++stage) out_.outputs[{Usage::TexCoord, stage}] = coordinates(stage);
    return out_;
  }

  VertexResult pretransformed() {
    if (key_.by_semantic) {
      for (size_t usage = 0; usage < elements_.components.size(); ++usage)
        for (int index = 0; index < kUsageIndices; ++index)
          if (const Semantic s(static_cast<Usage>(usage), index); elements_.of(s))
            out_.outputs[s] = element(s);
      out_.outputs.try_emplace(kDiffuse, zero_);
    } else {
      out_.outputs[kDiffuse] = saturate(colours().diffuse);
      out_.outputs[kSpecular] = saturate(colours().specular);
      out_.outputs[Usage::Fog] = splat(own_fog());
      for (int stage = 0; stage < kStages; ++stage)
        out_.outputs[{Usage::TexCoord, stage}] = plain_coordinates(stage);
    }
    out_.outputs[Usage::Position] = element(Usage::PositionT);
    out_.outputs[Usage::PointSize] = splat(point_size());
    return out_;
  }

 private:
  Vec4 element(Semantic semantic) { return read_element(b_, elements_, semantic, zero_); }

  VertexColours colours() {
    return {read_element(b_, elements_, kDiffuse, b_.constants(1, 1, 1, 1)),
            read_element(b_, elements_, kSpecular, key_.by_semantic ? zero_ : b_.constants(0, 0, 0, 1))};
  }

  Vec4 tweened(Usage usage) {
    const Vec4 first = element(usage), second = element({usage, 1});
    if (!key_.tweens || !elements_.of({usage, 1})) return first;
    return components<4>([&](size_t c) { return lerp(uniform(b_, kFixed.tween), first[c], second[c]); });
  }

  // Row `row` of the FixedValues::ToEye that has the nth weight.
  Vec4 to_eye(size_t nth, size_t row) {
    constexpr float kRows = sizeof(FixedValues::ToEye) / float{sizeof(Float4)};
    if (key_.indexed)
      return b_.read(Op::Lookup, 0,
                     {mad(min(element(Usage::BlendIndices)[nth], uniform(b_, kFixed.last_matrix[0])), kRows,
                          static_cast<float>(row))});
    return uniform(b_, row < 4 ? kFixed.to_eye[nth].position[row] : kFixed.to_eye[nth].normal[row - 4]);
  }

  void transform() {
    Vec4 position = tweened(Usage::Position);
    position[3] = b_.constant(1);
    const Vec4 normal = tweened(Usage::Normal);

    Vec4 in_eye = zero_;
    Value rest = b_.constant(1);
    eye_.normal = xyz(zero_);
    const size_t count = std::max<size_t>(key_.matrices, 1);
    for (size_t nth = 0; nth < count; ++nth) {
      const Value weight = nth + 1 == count ? rest : element(Usage::BlendWeight)[nth];
      rest = rest - weight;
      for (size_t c = 0; c < 4; ++c) in_eye[c] = mad(dot<4>(position, to_eye(nth, c)), weight, in_eye[c]);
      for (size_t c = 0; c < 3; ++c)
        eye_.normal[c] = mad(dot<3>(normal, to_eye(nth, 4 + c)), weight, eye_.normal[c]);
    }
    eye_.position = xyz(in_eye);
    if (key_.normalizes) eye_.normal = normalize(eye_.normal);

    // One matrix, as a vertex shader would have: programs mix the two, and need equal depths.
    const bool blends = key_.matrices > 0;
    out_.outputs[Usage::Position] =
        blends ? transformed(b_, in_eye, kFixed.projection) : transformed(b_, position, kFixed.to_clip);
    out_.clipped_position =
        blends ? transformed(b_, in_eye, kFixed.from_eye) : transformed(b_, position, kFixed.world);
  }

  [[nodiscard]] Value distance() const { return sqrt(dot<3>(eye_.position, eye_.position)); }

  Value own_fog() { return elements_.of(Usage::Fog) ? element(Usage::Fog)[0] : colours().specular[3]; }

  Value fog() {
    if (key_.fog == FogMode::None) return own_fog();
    const Value factor = fog_factor(b_, key_.fog, key_.range_fog ? distance() : abs(eye_.position[2]));
    if (key_.fog != FogMode::Linear) return factor;
    return select(equal(uniform(b_, kFixed.fog_start), uniform(b_, kFixed.fog_end)), 0.0F, factor);
  }

  Value point_size() { return read_element(b_, elements_, Usage::PointSize, uniform(b_, kFixed.point))[0]; }

  Value scaled_point_size() {
    const Vec4 scales = uniform(b_, kFixed.point);
    const Value divisor = mad(mad(distance(), scales[3], scales[2]), distance(), scales[1]);
    return point_size() * uniform(b_, kFixed.viewport_height) * rsq(divisor);
  }

  Vec3 reflection() {
    const Vec3 incoming =
        key_.lighting.local_viewer ? normalize(eye_.position) : xyz(b_.constants(0, 0, 1, 0));
    const Value along = dot<3>(incoming, eye_.normal) * -2.0F;
    return components<3>([&](size_t c) { return mad(eye_.normal[c], along, incoming[c]); });
  }

  // Gives how many components there are too.
  std::pair<Vec4, int> generated(const FixedVertexKey::Coordinates& key) {
    const auto of_three = [&](const Vec3& v) { return std::pair(Vec4{v[0], v[1], v[2], zero_[0]}, 3); };
    switch (key.generation) {
      case Generation::Normal: return of_three(eye_.normal);
      case Generation::Position: return of_three(eye_.position);
      case Generation::Reflection: return of_three(reflection());
      case Generation::SphereMap: {
        const Vec3 r = reflection(), halfway = normalize({r[0], r[1], r[2] - 1.0F});
        return {{mad(halfway[0], 0.5F, 0.5F), mad(halfway[1], 0.5F, 0.5F), zero_[0], zero_[0]}, 2};
      }
      case Generation::PassThrough: break;
    }
    return {element({Usage::TexCoord, key.set}), elements_.of({Usage::TexCoord, key.set})};
  }

  Vec4 coordinates(int stage) {
    const FixedVertexKey::Coordinates& key = key_.coordinates[stage];
    auto [v, count] = generated(key);
    std::fill(v.begin() + count, v.end(), zero_[0]);
    if (key.count) {
      // The 1 comes straight after the coordinates, so that 2D ones are moved by the matrix's third row.
      if (count < 4) v[count ? count : 2] = b_.constant(1);
      v = transformed(b_, v, kFixed.texture_transforms[stage]);
      count = key.count;
      std::fill(v.begin() + count, v.end(), zero_[0]);
    }
    if (key.projected && count > 0) v[3] = v[count - 1];
    return v;
  }

  Vec4 plain_coordinates(int stage) {
    const FixedVertexKey::Coordinates& key = key_.coordinates[stage];
    Vec4 v = element({Usage::TexCoord, key.set});
    const int count = key.count ? key.count : elements_.of({Usage::TexCoord, key.set});
    if (key.projected && count > 0) v[3] = v[count - 1];
    return v;
  }

  Builder& b_;
  const FixedVertexKey& key_;
  const ElementsKey& elements_;
  const Vec4 zero_ = b_.constants(0, 0, 0, 0);
  EyeSpace eye_;
  VertexResult out_;
};

}  // namespace

VertexResult build_fixed_vertex(Builder& b, const FixedVertexKey& key, const ElementsKey& elements) {
  return FixedVertex(b, key, elements).untransformed();
}

VertexResult build_pretransformed_vertex(Builder& b, const FixedVertexKey& key, const ElementsKey& elements) {
  return FixedVertex(b, key, elements).pretransformed();
}

}  // namespace soft9::shader
