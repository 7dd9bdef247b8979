#include "pipeline/tinted_texture.h"

namespace soft9 {
namespace {

class ProductMatcher {
 public:
  ProductMatcher(const shader::Builder& b, const shader::Lowered& lowered, TintedTexture& out)
      : b_(b), places_(lowered.places), out_(out) {}

  // A route takes only factors within 0..1, so saturating changes nothing.
  bool matches(shader::NodeId id, uint8_t channel) {
    using shader::Op;
    using From = TintedTexture::Factor::From;
    constexpr int kMostNodes = 64;
    const shader::Node& node = b_.node(id);
    if (++visited_ > kMostNodes) return false;
    if (node.op == Op::Constant) {
      out_.factors.push_back({From::Number, channel, node.which});
      return true;
    }
    if (node.uniform || node.op == Op::Input) {
      out_.factors.push_back({node.uniform ? From::Uniform : From::Varying, channel, place_of(id)});
      return place_of(id) != shader::kNoOperand;
    }
    if (node.op == Op::Saturate) return matches(node.in[0], channel);
    if (node.op == Op::Mul) return matches(node.in[0], channel) && matches(node.in[1], channel);
    return node.op == Op::Part && node.which == channel && matches_texture(node.in[0], channel);
  }

 private:
  [[nodiscard]] uint32_t place_of(shader::NodeId id) const { return places_[static_cast<size_t>(id)]; }

  bool matches_texture(shader::NodeId id, uint8_t channel) {
    const shader::Node& node = b_.node(id);
    if (node.op != shader::Op::Sample || node.in[2] != shader::NodeId::None || texture_.value_or(id) != id ||
        out_.textured[channel])
      return false;
    const auto is_varying = [&](size_t i) {
      return b_.node(node.in[i]).op == shader::Op::Input && place_of(node.in[i]) != shader::kNoOperand;
    };
    texture_ = id;
    out_.textured[channel] = true;
    out_.coordinates = {place_of(node.in[0]), place_of(node.in[1])};
    return is_varying(0) && is_varying(1);
  }

  const shader::Builder& b_;
  const std::vector<uint32_t>& places_;
  TintedTexture& out_;
  std::optional<shader::NodeId> texture_;
  int visited_ = 0;
};

bool matches_blend(const shader::Blend& blend, TintedDraw::Factor& source, TintedDraw::Factor& dest) {
  using enum shader::BlendFactor;
  source = {.by_alpha = blend.source == SrcAlpha, .one = blend.source == One};
  dest = {.by_alpha = blend.dest == InvSrcAlpha, .one = blend.dest == One};
  return blend.op == shader::BlendOp::Add && (source.by_alpha || source.one || blend.source == Zero) &&
         (dest.by_alpha || dest.one || blend.dest == Zero);
}

}  // namespace

std::optional<TintedTexture> as_tinted_texture(const shader::Builder& b, const shader::PixelResult& result,
                                               const shader::OutputKey& output,
                                               const shader::Lowered& lowered) {
  constexpr uint8_t kRgb = 0b0111, kRgba = 0b1111;
  const shader::OutputKey::Target& target = output.targets[0];
  const auto is_written = [](const shader::OutputKey::Target& other) { return other.channels != 0; };
  if (!result.colours[0][0] || std::ranges::count_if(output.targets, is_written) != 1) return std::nullopt;
  if (target.channels != (target.has_alpha ? kRgba : kRgb) || target.srgb || output.multisampled ||
      lowered.program.has(shader::Op::TestDepth))
    return std::nullopt;

  TintedTexture out;
  if (!matches_blend(output.colour_blend, out.source[0], out.dest[0]) ||
      !matches_blend(target.has_alpha ? output.alpha_blend : output.colour_blend, out.source[1], out.dest[1]))
    return std::nullopt;
  const bool needs_alpha = target.has_alpha || out.source[0].by_alpha || out.dest[0].by_alpha;
  ProductMatcher matcher(b, lowered, out);
  const uint8_t channels = needs_alpha ? 4 : 3;
  for (uint8_t c = 0; c < channels; ++c)
    if (!matcher.matches(result.colours[0][c].id, c)) return std::nullopt;
  if (lowered.program.samplers.size() != (out.coordinates ? 1 : 0)) return std::nullopt;
  return out;
}

}  // namespace soft9
