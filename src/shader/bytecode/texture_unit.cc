#include "shader/bytecode/texture_unit.h"

#include "shader/fixed/texture_stages.h"

namespace soft9::shader {

Vec4 TextureUnit::sample_stage(int stage, const Vec3& at) const {
  return sample(b_, stage, binding_.samplers[stage], at);
}

void TextureUnit::write_depth(Value z, Value w) {
  registers_.values[{File::DepthOut}] = splat(select(equal(w, 0.0F), 1.0F, z / w));
}

std::optional<Vec4> TextureUnit::evaluate_matrix_row(const Statement& s, const Vec4& source) {
  const int stage = s.to.index;
  const Value zero = b_.constant(0), last = dot<3>(coordinates(stage), source);
  const Vec3 v{rows_[0] ? rows_[0] : zero, rows_[1] ? rows_[1] : zero, last};
  rows_ = {v[1], last};
  const auto reflected = [&](const Vec3& eye) {
    const Value along = dot<3>(v, eye) * rcp(dot<3>(v, v)) * 2.0F;
    return sample_stage(stage, components<3>([&](size_t c) { return v[c] * along - eye[c]; }));
  };
  switch (s.opcode) {
    case Opcode::TexDp3: return splat(last);
    case Opcode::TexDp3Tex: return sample_stage(stage, {last, zero, zero});
    case Opcode::TexM3x2Tex: return sample_stage(stage, {v[1], last, zero});
    case Opcode::TexM3x2Depth: write_depth(v[1], last); return std::nullopt;
    case Opcode::TexM3x3: return Vec4{v[0], v[1], v[2], b_.constant(1)};
    case Opcode::TexM3x3Tex: return sample_stage(stage, v);
    case Opcode::TexM3x3Spec: return reflected(xyz(registers_.read(s.from[1])));
    case Opcode::TexM3x3VSpec:
      return reflected(components<3>(
          [&](size_t c) { return coordinates(std::max(stage - 2 + static_cast<int>(c), 0))[3]; }));
    default: return std::nullopt;
  }
}

std::optional<Vec4> TextureUnit::evaluate_for_stage(const Statement& s) {
  const int stage = s.to.index;
  const Vec4 source = registers_.read(s.from[0]);
  const bool has_source = binding_.shader.version == Version::V1_4;
  const Vec3 own = stage_coordinates(binding_.samplers[stage], coordinates(stage));
  const Value zero = b_.constant(0);
  switch (s.opcode) {
    case Opcode::Tex: return sample_stage(stage, has_source ? xyz(source) : own);
    case Opcode::TexCoord: {
      const Vec4 clamped = saturate(coordinates(stage));
      return has_source ? source : Vec4{clamped[0], clamped[1], clamped[2], b_.constant(1)};
    }
    case Opcode::TexBem: return sample_stage(stage, bumped(b_, stage, own, source));
    case Opcode::TexBemL:
      return with_luminance(b_, stage, sample_stage(stage, bumped(b_, stage, own, source)), source);
    case Opcode::TexReg2Ar: return sample_stage(stage, {source[3], source[0], zero});
    case Opcode::TexReg2Gb: return sample_stage(stage, {source[1], source[2], zero});
    case Opcode::TexReg2Rgb: return sample_stage(stage, xyz(source));
    case Opcode::TexDepth: write_depth(registers_.at(s.to)[0], registers_.at(s.to)[1]); return std::nullopt;
    default: return evaluate_matrix_row(s, source);
  }
}

// In texels.
std::array<Value, 2> TextureUnit::squared_gradients(const Statement& s, const Vec4& at) const {
  const uint16_t index = s.from[1].index;
  const bool is_cube = binding_.samplers[index].shape == SamplerKey::Shape::Cube;
  const Vec4 size = uniform(b_, kFixed.texture_sizes[index]);
  const auto along_major_axis = [&](const Vec4& v) {
    return select(abs(at[2]) >= max(abs(at[0]), abs(at[1])), v[2],
                  select(abs(at[0]) >= abs(at[1]), v[0], v[1]));
  };
  const auto squared_length = [&](const Source& source) {
    const Vec4 gradient = registers_.read(source);
    const Vec3 texels = components<3>([&](size_t c) {
      if (!is_cube) return gradient[c] * size[c];
      // On the face, where a step along the direction itself is none.
      const Value per_major = rcp(along_major_axis(at)), along = along_major_axis(gradient) * per_major;
      const Value step = (gradient[c] - at[c] * along) * per_major;
      return step * (size[0] * 0.5F);
    });
    return dot<3>(texels, texels);
  };
  return {squared_length(s.from[2]), squared_length(s.from[3])};
}

// An anisotropic filter's probes lie where the sampler puts them for computed gradients.
Vec4 TextureUnit::sample_by_gradients(const Statement& s, const Vec4& at) const {
  const uint16_t index = s.from[1].index;
  const SamplerKey& key = binding_.samplers[index];
  const auto [ddx, ddy] = squared_gradients(s, at);
  const Value longer = max(ddx, ddy);
  if (key.anisotropy == 1) return sample(b_, index, key, xyz(at), Op::SampleLevel, log2(longer) * 0.5F);

  const Value ratio = max(sqrt(longer / max(min(ddx, ddy), 1.0F)), 1.0F);
  const Value probes = min(-floor(0.05F - ratio), static_cast<float>(key.anisotropy));
  const Value level = log2(longer) * 0.5F - log2(min(ratio, probes));
  const Value is_along_x = ddx > ddy;
  const Vec4 along_x = registers_.read(s.from[2]), along_y = registers_.read(s.from[3]);
  const auto step =
      components<2>([&](size_t c) { return select(is_along_x, along_x[c], along_y[c]) / probes; });

  const Value running = b_.variable(b_.condition(true)), taken = b_.variable(b_.constant(0));
  const Vec4 sum = components<4>([&](size_t) { return b_.variable(b_.constant(0)); });
  b_.begin_loop(key.anisotropy);
  const Value steps = mad(probes, -0.5F, taken + 0.5F);
  const Vec3 place{mad(steps, step[0], at[0]), mad(steps, step[1], at[1]), at[2]};
  const Vec4 texel = sample(b_, index, key, place, Op::SampleLevel, level);
  std::vector<std::pair<Value, Value>> assignments;
  for (size_t c = 0; c < 4; ++c) assignments.emplace_back(sum[c], select(running, sum[c] + texel[c], sum[c]));
  const Value next = select(running, taken + 1.0F, taken);
  assignments.emplace_back(taken, next);
  assignments.emplace_back(running, next < probes);
  b_.end_loop(assignments, running, /*cost=*/0);
  return components<4>([&](size_t c) { return sum[c] / taken; });
}

Vec4 TextureUnit::evaluate_texld(const Statement& s) {
  constexpr uint8_t kProjected = 1, kBiased = 2;
  Vec4 at = registers_.read(s.from[0]);
  Op how = Op::SampleLevel;
  Value level = at[3];
  if (s.opcode == Opcode::Tex) {
    if (s.control == kProjected) at = components<4>([&](size_t c) { return at[c] * rcp(at[3]); });
    how = s.control == kBiased ? Op::SampleBiased : Op::Sample;
    if (s.control != kBiased) level = {};
  }
  const Source& sampler = s.from[1];
  const Vec4 texel = s.opcode == Opcode::TexLdd
                         ? sample_by_gradients(s, at)
                         : sample(b_, sampler.index, binding_.samplers[sampler.index], xyz(at), how, level);
  return components<4>([&](size_t c) { return texel[sampler.swizzle[c]]; });
}

}  // namespace soft9::shader
