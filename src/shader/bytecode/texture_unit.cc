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

Value TextureUnit::level_from_gradients(const Statement& s, const Vec4& at) const {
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
  const Value ddx = squared_length(s.from[2]), ddy = squared_length(s.from[3]);
  return log2(max(ddx, ddy)) * 0.5F;
}

Vec4 TextureUnit::evaluate_texld(const Statement& s) {
  constexpr uint8_t kProjected = 1, kBiased = 2;
  Vec4 at = registers_.read(s.from[0]);
  Op how = Op::SampleLevel;
  Value level = s.opcode == Opcode::TexLdd ? level_from_gradients(s, at) : at[3];
  if (s.opcode == Opcode::Tex) {
    if (s.control == kProjected) at = components<4>([&](size_t c) { return at[c] * rcp(at[3]); });
    how = s.control == kBiased ? Op::SampleBiased : Op::Sample;
    if (s.control != kBiased) level = {};
  }
  const Source& sampler = s.from[1];
  const Vec4 texel = sample(b_, sampler.index, binding_.samplers[sampler.index], xyz(at), how, level);
  return components<4>([&](size_t c) { return texel[sampler.swizzle[c]]; });
}

}  // namespace soft9::shader
