#include "raster/program.h"

#include <bitset>
#include <tuple>

namespace soft9 {
namespace {

using Kind = Instruction::Kind;
using Source = StageArgument::Source;

Values constants(uint32_t argb) {
  Values values;
  std::ranges::transform(colour_from_argb(argb), values.begin(), Value::constant);
  return values;
}

int outputs_of(Kind kind) { return kind == Kind::Sample || kind == Kind::ReadTarget ? 4 : 1; }

// Emits everything that a state might need. What turns out to be unused is dropped afterwards.
class Compiler {
 public:
  explicit Compiler(const PixelState& state) : state_(state) {}

  // The colour of a fragment, before it meets the target.
  Values shade() {
    for (int c = 0; c < 4; ++c) {
      diffuse_[c] = emit({.kind = Kind::Interpolate, .index = kDiffuse + c});
      specular_[c] = emit({.kind = Kind::Interpolate, .index = kSpecular + c});
    }
    current_ = diffuse_;
    for (int index = 0; index < kTextureStages && state_.stages[index].colour.op != StageOp::Disable; ++index)
      run_stage(index);
    for (int c = 0; c < 3 && state_.adds_specular; ++c)
      current_[c] = saturated(current_[c], kOne, specular_[c], kOne);
    return current_;
  }

  // What the target's channels become, in 0..1.
  Values merge(const Values& source) {
    const bool tests = state_.alpha_test != Comparison::Always || state_.depth_stencil;
    const Value alpha = state_.alpha_test != Comparison::Always ? in_register(source[kAlpha]) : Value{};
    const Value mask =
        tests
            ? emit({Kind::Cover,
                    {},
                    {alpha, state_.depth_stencil ? emit({.kind = Kind::Interpolate, .index = kZ}) : Value{}}})
            : Value{};

    const Format& format = *state_.target;
    const Values stored = four_from(emit({Kind::ReadTarget}));
    Values old, linear;
    for (int c = 0; c < 4; ++c) {
      const float unit =
          format.is_float() ? 1 : 1 / static_cast<float>(std::max(format.channels[c].largest(), 1U));
      old[c] = format.channels[c].present() ? stored[c].times(unit) : kOne;
      linear[c] =
          state_.srgb_target && c != kAlpha ? emit({Kind::ToLinear, {}, {in_register(old[c])}}) : old[c];
    }

    Values result;
    for (int c = 0; c < 4; ++c) {
      if (!format.channels[c].present()) continue;
      Value value = blended(c, source, linear);
      if (state_.srgb_target && c != kAlpha) value = emit({Kind::ToSrgb, {}, {in_register(value)}});
      if (tests) value = emit({Kind::Select, {}, {mask, value, old[c]}});
      result[c] = !state_.writes[c] ? old[c] : value.bias == 0 ? value : in_register(value);
    }
    return result;
  }

  std::vector<Instruction> instructions;

 private:
  static inline const Value kOne = Value::constant(1);

  Value emit(Instruction instruction) {
    instruction.out = Register{next_};
    next_ += outputs_of(instruction.kind);
    instructions.push_back(instruction);
    return {instruction.out};
  }

  static Values four_from(Value first) {
    Values values;
    for (int c = 0; c < 4; ++c)
      values[c].reg = Register{static_cast<uint8_t>(static_cast<int>(first.reg) + c)};
    return values;
  }

  Value evaluate(Formula formula, const Values& terms, bool saturate) {
    return emit({Kind::Evaluate, {}, terms, 0, formula, saturate});
  }
  Value in_register(Value v) { return v.scale == 1 && v.bias == 0 ? v : evaluate(Formula::Copy, {v}, false); }

  // a * b + c * d
  Value sum_of_products(Value a, Value b, Value c, Value d, bool saturate) {
    if (a.is(0) || b.is(0)) std::tie(a, b, c, d) = std::tuple(c, d, a, b);
    if (!c.is(0) && !d.is(0)) return evaluate(Formula::SumOfProducts, {a, b, c, d}, saturate);
    return b.is(1) && !saturate ? a : evaluate(Formula::Product, {a, b}, saturate);
  }
  Value saturated(Value a, Value b, Value c = {}, Value d = {}) { return sum_of_products(a, b, c, d, true); }

  void run_stage(int index) {
    const TextureStage& stage = state_.stages[index];
    texture_.fill(kOne);
    if (stage.sampler) {
      texture_ = four_from(emit({.kind = Kind::Sample, .index = index}));
      if (stage.opaque_texture) texture_[kAlpha] = kOne;
      for (int c = 0; c < 3 && stage.srgb_texture; ++c)
        texture_[c] = emit({Kind::ToLinear, {}, {texture_[c]}});
    }
    constant_ = constants(stage.constant);

    Values result;
    if (stage.colour.op == StageOp::DotProduct) {
      result.fill(dot_product(stage.colour));
    } else {
      for (int c = 0; c < 4; ++c) result[c] = combine(c == kAlpha ? stage.alpha : stage.colour, c);
    }
    (stage.to_temporary ? temporary_ : current_) = result;
  }

  [[nodiscard]] Value argument(const StageFunction& function, int index, int channel) const {
    const StageArgument& a = function.arguments[index];
    const std::array<Values, 7> sources{diffuse_,  current_,   texture_, constants(state_.texture_factor),
                                        specular_, temporary_, constant_};
    const Value value = sources[static_cast<size_t>(a.source)][a.alpha_everywhere ? kAlpha : channel];
    return a.complement ? value.complement() : value;
  }

  Value dot_product(const StageFunction& function) {
    const auto signed_value = [&](int index, int channel) {
      return argument(function, index, channel).times(2).plus(-1);
    };
    const Value partial = sum_of_products(signed_value(1, kRed), signed_value(2, kRed),
                                          signed_value(1, kGreen), signed_value(2, kGreen), false);
    return saturated(partial, kOne, signed_value(1, kBlue), signed_value(2, kBlue));
  }

  Value combine(const StageFunction& function, int channel) {
    const Value extra = argument(function, 0, channel);
    const Value a = argument(function, 1, channel);
    const Value b = argument(function, 2, channel);
    const Value a_alpha = argument(function, 1, kAlpha);
    const auto mixed = [&](Value share) { return saturated(a, share, b, share.complement()); };
    switch (function.op) {
      case StageOp::Disable: break;
      case StageOp::SelectFirst: return a;
      case StageOp::SelectSecond: return b;
      case StageOp::Modulate: return sum_of_products(b, a, {}, {}, false);
      case StageOp::Modulate2x: return saturated(a.times(2), b);
      case StageOp::Modulate4x: return saturated(a.times(4), b);
      case StageOp::Add: return saturated(a, kOne, b, kOne);
      case StageOp::AddSigned: return saturated(a.plus(-0.5F), kOne, b, kOne);
      case StageOp::AddSigned2x: return saturated(a.plus(-0.5F).times(2), kOne, b.times(2), kOne);
      case StageOp::Subtract: return saturated(a, kOne, b.times(-1), kOne);
      case StageOp::AddSmooth: return saturated(a, kOne, b, a.complement());
      case StageOp::BlendDiffuseAlpha: return mixed(diffuse_[kAlpha]);
      case StageOp::BlendTextureAlpha: return mixed(texture_[kAlpha]);
      case StageOp::BlendFactorAlpha: return mixed(constants(state_.texture_factor)[kAlpha]);
      case StageOp::BlendTextureAlphaPremultiplied:
        return saturated(a, kOne, b, texture_[kAlpha].complement());
      case StageOp::BlendCurrentAlpha: return mixed(current_[kAlpha]);
      case StageOp::ModulateAlphaAddColour: return saturated(a, kOne, a_alpha, b);
      case StageOp::ModulateColourAddAlpha: return saturated(a, b, a_alpha, kOne);
      case StageOp::ModulateInverseAlphaAddColour: return saturated(a, kOne, a_alpha.complement(), b);
      case StageOp::ModulateInverseColourAddAlpha: return saturated(a.complement(), b, a_alpha, kOne);
      case StageOp::DotProduct: return dot_product(function);
      case StageOp::MultiplyAdd: return saturated(extra, kOne, a, b);
      case StageOp::Lerp: return mixed(extra);
    }
    return current_[channel];
  }

  Value factor(BlendFactor which, int c, const Values& source, const Values& target) {
    switch (which) {
      case BlendFactor::Zero: break;
      case BlendFactor::One: return kOne;
      case BlendFactor::SourceColour: return source[c];
      case BlendFactor::InverseSourceColour: return source[c].complement();
      case BlendFactor::SourceAlpha: return source[kAlpha];
      case BlendFactor::InverseSourceAlpha: return source[kAlpha].complement();
      case BlendFactor::TargetAlpha: return target[kAlpha];
      case BlendFactor::InverseTargetAlpha: return target[kAlpha].complement();
      case BlendFactor::TargetColour: return target[c];
      case BlendFactor::InverseTargetColour: return target[c].complement();
      case BlendFactor::SourceAlphaSaturated:
        return c == kAlpha ? kOne
                           : evaluate(Formula::Minimum, {source[kAlpha], target[kAlpha].complement()}, false);
      case BlendFactor::Constant: return constants(state_.blend_constant)[c];
      case BlendFactor::InverseConstant: return constants(state_.blend_constant)[c].complement();
    }
    return {};
  }

  Value blended(int c, const Values& source, const Values& target) {
    const Blend& blend = c == kAlpha ? state_.alpha_blend : state_.colour_blend;
    if (blend.op >= BlendOp::Minimum)
      return evaluate(blend.op == BlendOp::Minimum ? Formula::Minimum : Formula::Maximum,
                      {source[c], target[c]}, false);
    return sum_of_products(source[c].times(blend.op == BlendOp::ReverseSubtract ? -1 : 1),
                           factor(blend.source, c, source, target),
                           target[c].times(blend.op == BlendOp::Subtract ? -1 : 1),
                           factor(blend.target, c, source, target), false);
  }

  const PixelState& state_;
  uint8_t next_ = 1;
  Values diffuse_, specular_, current_, texture_, temporary_, constant_;
};

// Whether a function takes the texture, and whether it takes the diffuse colour, if it does no more than
// multiply them.
std::optional<std::pair<bool, bool>> factors_of(const StageFunction& function) {
  if (function.op > StageOp::Modulate) return std::nullopt;
  int textures = 0;
  int colours = function.op == StageOp::Disable;
  for (const int index : {1, 2}) {
    const StageArgument& a = function.arguments[index];
    if (function.op != StageOp::Modulate &&
        function.op != (index == 1 ? StageOp::SelectFirst : StageOp::SelectSecond))
      continue;
    if (a.complement || a.alpha_everywhere || a.source > Source::Texture) return std::nullopt;
    ++(a.source == Source::Texture ? textures : colours);
  }
  return textures > 1 || colours > 1 ? std::nullopt : std::optional(std::pair(textures == 1, colours == 1));
}

std::optional<SimpleTexturing> simplify(const PixelState& s) {
  const TextureStage& stage = s.stages[0];
  const auto colour = factors_of(stage.colour);
  const auto alpha = factors_of(stage.alpha);
  if (!stage.sampler || !colour || !colour->first || !alpha) return std::nullopt;
  if (stage.sampler->cube || stage.srgb_texture || stage.to_temporary ||
      s.stages[1].colour.op != StageOp::Disable)
    return std::nullopt;
  if (s.adds_specular || s.alpha_test != Comparison::Always || s.depth_stencil || s.srgb_target)
    return std::nullopt;
  for (int c = 0; c < 4; ++c)
    if (s.target->channels[c].present() && !s.writes[c]) return std::nullopt;

  const Blend& blend = s.colour_blend;
  if (blend.op != BlendOp::Add || (s.target->channels[kAlpha].present() && s.alpha_blend != blend))
    return std::nullopt;
  if (blend.source != BlendFactor::One && blend.source != BlendFactor::SourceAlpha) return std::nullopt;
  if (blend.target > BlendFactor::One && blend.target != BlendFactor::InverseSourceAlpha) return std::nullopt;
  using Keep = SpriteBlend::Keep;
  return SimpleTexturing{colour->second, alpha->second, alpha->first && !stage.opaque_texture,
                         blend.source == BlendFactor::SourceAlpha,
                         blend.target == BlendFactor::Zero  ? Keep::Nothing
                         : blend.target == BlendFactor::One ? Keep::Everything
                                                            : Keep::Uncovered};
}

}  // namespace

Program::Program(const PixelState& pixel_state) : state(pixel_state), simple(simplify(state)) {
  Compiler compiler(state);
  result = compiler.merge(compiler.shade());

  // Backwards, keeping what something later reads.
  std::bitset<256> live;
  for (int c = 0; c < 4; ++c) writes_target |= state.writes[c] && state.target->channels[c].present();
  for (const Value& value : result) live[static_cast<size_t>(value.reg)] = writes_target;
  for (auto it = compiler.instructions.rbegin(); it != compiler.instructions.rend(); ++it) {
    const bool read = (live >> static_cast<size_t>(it->out) << (256 - outputs_of(it->kind))).any();
    if (!read && it->kind != Kind::Cover) continue;
    for (const Value& value : it->in) live.set(static_cast<size_t>(value.reg));
    if (it->kind == Kind::Interpolate) attributes |= 1U << it->index;
    if (it->kind == Kind::Sample) attributes |= 7U << (kTextureCoordinates + 3 * it->index);
    reads_target |= it->kind == Kind::ReadTarget;
    instructions.push_back(*it);
  }
  std::ranges::reverse(instructions);
  for (int a = 0; a < kAttributes; ++a)
    gradient_index[a] = static_cast<uint8_t>(std::popcount(attributes & ((1U << a) - 1)));
}

}  // namespace soft9
