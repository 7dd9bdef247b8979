#include "pipeline/narrow_program.h"

#include <bit>
#include <utility>

#include "pipeline/narrow_pairs.h"
#include "shader/fixed/values.h"

namespace soft9 {
namespace {

using shader::Node;
using shader::NodeId;
using shader::Op;

// A pixel program's graph, and where lowering has put its values.
struct PixelGraph {
  shader::Builder& b;
  const shader::Lowered& lowered;

  [[nodiscard]] uint32_t place_of(NodeId id) const {
    return static_cast<size_t>(id) < lowered.places.size() ? lowered.places[static_cast<size_t>(id)]
                                                           : shader::kNoOperand;
  }
  [[nodiscard]] uint32_t sampler_of(const Node& sample) const {
    const std::vector<uint32_t>& samplers = lowered.program.samplers;
    return static_cast<uint32_t>(std::ranges::find(samplers, sample.which) - samplers.begin());
  }

  [[nodiscard]] bool is_varying(NodeId id) const {
    return b.node(id).op == Op::Input && place_of(id) != shader::kNoOperand;
  }

  [[nodiscard]] std::optional<NarrowProgram::Read> as_read(const Node& node) const {
    if (node.op != Op::Sample || node.in[2] != NodeId::None || !is_varying(node.in[0]) ||
        !is_varying(node.in[1]) || sampler_of(node) == lowered.program.samplers.size())
      return std::nullopt;
    return NarrowProgram::Read{sampler_of(node), place_of(node.in[0]), place_of(node.in[1])};
  }
};

// The narrow path takes only factors within 0..1, so saturating changes nothing.
bool find_product(const PixelGraph& graph, NodeId result, uint8_t channel, NarrowProgram& out) {
  using From = NarrowProgram::Factor::From;
  constexpr int kMostNodes = 16;
  bool is_textured = false;
  std::vector<NodeId> open{result};
  for (int visited = 0; !open.empty() && visited < kMostNodes; ++visited) {
    const NodeId id = open.back();
    const Node& node = graph.b.node(id);
    open.pop_back();
    if (node.op == Op::Constant && node.unit) {
      out.factors.push_back({From::Number, channel, node.which});
    } else if ((node.op == Op::Input || (node.uniform && node.op != Op::Constant)) &&
               graph.place_of(id) != shader::kNoOperand) {
      out.factors.push_back({node.uniform ? From::Uniform : From::Varying, channel, graph.place_of(id)});
    } else if (node.op == Op::Saturate || node.op == Op::Mul) {
      open.push_back(node.in[0]);
      if (node.op == Op::Mul) open.push_back(node.in[1]);
    } else if (node.op == Op::Part && node.which == channel && !std::exchange(is_textured, true)) {
      const std::optional<NarrowProgram::Read> read = graph.as_read(graph.b.node(node.in[0]));
      if (!read || (!out.reads.empty() && out.reads[0] != *read)) return false;
      out.reads = {*read};
    } else {
      return false;
    }
  }
  if (!is_textured) out.untextured |= 1 << channel;
  return open.empty();
}

enum class Varyings { Flat, Shaded };

// Builds the colour again, from what the stages before the code give it.
class CombineCutter {
 public:
  CombineCutter(const PixelGraph& graph, Varyings varyings, NarrowProgram& out)
      : graph_(graph), varyings_(varyings), out_(out) {}

  // Empty if the narrow path cannot run it. With `kills`, the alpha to test is 0 where any of them holds, and
  // else 1.
  shader::Program cut(const shader::Vec4& colour, bool tests_alpha, const std::vector<NodeId>& kills) {
    std::vector<NodeId> results = kills;
    for (const shader::Value channel : colour) results.push_back(channel.id);
    if (!find_needed(results)) return {};
    // The code starts with what is fetched, and then what is shaded. Both of its forms have the same reads.
    out_.reads.clear();
    for (const auto& [id, copy] : copies_) {
      const std::optional<NarrowProgram::Read> read = graph_.as_read(graph_.b.node(id));
      if (!read) continue;
      const auto number = static_cast<uint32_t>(out_.reads.size());
      fetched_[id] = {number, b_.read(Op::Fetched, number)};
      out_.reads.push_back(*read);
    }
    for (auto& [id, copy] : copies_)
      if (varyings_ == Varyings::Shaded && graph_.is_varying(id)) copy = {shaded(id)};
    for (auto& [id, copy] : copies_)
      if (!copy[0]) copy = copied(id);
    const shader::Vec4 own = shader::components<4>(
        [&](size_t c) { return colour[c] ? saturate(copies_.at(colour[c].id)[0]) : shader::Value{}; });
    const auto in_floats = [&](size_t low, size_t high) {
      const shader::Value one = b_.constant(1);
      return b_.arithmetic(Op::Channels, own[low] ? own[low] : one, own[high] ? own[high] : one);
    };
    shader::Value tested = tests_alpha ? own[kAlpha] : shader::Value{};
    shader::Value is_killed = b_.condition(false);
    for (const NodeId kill : kills) is_killed = either(is_killed, copies_.at(kill)[0]);
    if (!kills.empty()) tested = select(is_killed, 0.0F, 1.0F);
    const auto pairs = build_in_pairs(b_, own);
    b_.effect(Op::Combined, 0,
              {pairs ? (*pairs)[0] : in_floats(kBlue, kRed), pairs ? (*pairs)[1] : in_floats(kGreen, kAlpha),
               tested});
    shader::Program program = lower(b_, kStripSlot).program;
    for (shader::Instruction& instruction : program.code)
      if (instruction.op == Op::Sample) instruction.which = program.samplers[instruction.which];
    constexpr size_t kCompilersConstants = 16;
    constexpr int kMostSlots = 32;  // the compiler may need one more for each node
    const bool fits =
        program.slots <= kMostSlots && out_.reads.size() <= kMostFetches &&
        std::cmp_less_equal(std::ranges::count(program.code, Op::Shaded, &shader::Instruction::op),
                            kMostGradients) &&
        program.uniforms.size() + kCompilersConstants <= NarrowProgram::kMostUniforms;
    return fits ? program : shader::Program{};
  }

 private:
  struct Fetched {
    uint32_t number;
    shader::Vec4 halves;
  };

  [[nodiscard]] bool is_given(NodeId id) const {
    const Node& node = graph_.b.node(id);
    const bool is_clamp =
        node.op == Op::Saturate || node.op == Op::Min || node.op == Op::Max;  // which shows a range
    return node.op == Op::Constant || node.op == Op::Uniform || node.op == Op::Input ||
           (node.uniform && !is_clamp && graph_.place_of(id) != shader::kNoOperand) || graph_.as_read(node);
  }

  [[nodiscard]] bool can_be_copied(const Node& node) const {
    if (node.op == Op::Sample) return graph_.sampler_of(node) < graph_.lowered.program.samplers.size();
    if (node.op != Op::Input)
      return node.uniform || node.op == Op::Part || (is_arithmetic(node.op) && node.op < Op::Ddx);
    const shader::Usage usage = std::bit_cast<shader::Varying>(node.which).semantic.usage;
    return usage == shader::Usage::Colour || usage == shader::Usage::Fog;
  }

  bool find_needed(std::vector<NodeId> open) {
    constexpr size_t kMostNodes = 192;
    while (!open.empty()) {
      const NodeId id = open.back();
      open.pop_back();
      if (id == NodeId::None || !copies_.try_emplace(id).second) continue;
      const Node& node = graph_.b.node(id);
      if (!can_be_copied(node) || copies_.size() > kMostNodes) return false;
      if (!is_given(id)) open.insert(open.end(), node.in.begin(), node.in.end());
    }
    return true;
  }

  // A varying is read with the one that shares its ChannelWord, if that is needed too.
  shader::Value shaded(NodeId id) {
    auto varying = std::bit_cast<shader::Varying>(graph_.b.node(id).which);
    const bool is_high = varying.component == kRed || varying.component == kAlpha;
    varying.component ^= 2;
    const auto own = static_cast<uint16_t>(graph_.place_of(id));
    uint16_t other = own;
    for (const auto& [needed, copy] : copies_)
      if (graph_.is_varying(needed) && graph_.b.node(needed).which == std::bit_cast<uint32_t>(varying))
        other = static_cast<uint16_t>(graph_.place_of(needed));
    const shader::ShadedPlaces places{is_high ? other : own, is_high ? own : other};
    return b_.read(Op::Shaded, std::bit_cast<uint32_t>(places))[is_high];
  }

  // Any operands have been copied by now.
  shader::Vec4 copied(NodeId id) {
    const Node& node = graph_.b.node(id);
    if (node.op == Op::Constant) return {b_.constant(std::bit_cast<float>(node.which))};
    if (graph_.as_read(node)) return fetched_.at(id).halves;
    if (const uint32_t place = graph_.place_of(id); is_given(id)) {
      if (place == shader::kNoOperand) return {b_.constant(0)};  // nothing that is stored depends on it
      return {b_.uniform(node.uniform ? shader::Bank::Uniforms : shader::Bank::Varyings, place)};
    }
    if (node.op == Op::Part) {
      const shader::Vec4& whole = copies_.at(node.in[0]);
      if (!fetched_.contains(node.in[0])) return {whole[node.which]};
      const int byte = kA8R8G8B8.channels[node.which].shift / 8;
      return {b_.arithmetic(byte < 2 ? Op::LowChannel : Op::HighChannel, whole[byte % 2],
                            b_.uniform(shader::Bank::Scales, fetched_.at(node.in[0]).number))};
    }
    const shader::Vec4 in = shader::components<4>(
        [&](size_t i) { return node.in[i] == NodeId::None ? shader::Value{} : copies_.at(node.in[i])[0]; });
    out_.is_discontinuous |= !node.uniform && ((node.op >= Op::Less && node.op <= Op::NotEqual) ||
                                               node.op == Op::Floor || node.op == Op::Sample);
    if (node.op == Op::Sample) return b_.read(Op::Sample, graph_.sampler_of(node), in);
    return {b_.arithmetic(node.op, in[0], in[1], in[2])};
  }

  const PixelGraph& graph_;
  Varyings varyings_;
  NarrowProgram& out_;
  shader::Builder b_;
  std::map<NodeId, shader::Vec4> copies_;
  std::map<NodeId, Fetched> fetched_;
};

// One channel of one factor. False if there is no such thing in 16 bits.
bool set_factor(shader::BlendFactor which, size_t c, bool has_dest_alpha, NarrowBlend::Factor& out) {
  using enum shader::BlendFactor;
  constexpr uint32_t kAll = 0xFFFF, kOne = 0x7FFF;
  if (which == SrcAlpha || which == InvSrcAlpha) flip(out.source_alpha, c, kAll);
  if (which == SrcColour || which == InvSrcColour) flip(out.source, c, kAll);
  if (which == DestColour || which == InvDestColour) flip(out.dest, c, kAll);
  if (which == DestAlpha || which == InvDestAlpha)
    flip(has_dest_alpha ? out.dest_alpha : out.flipped, c, has_dest_alpha ? kAll : kOne);
  if (which == One || which == InvSrcAlpha || which == InvSrcColour || which == InvDestColour ||
      which == InvDestAlpha || which == InvConstant)
    flip(out.flipped, c, kOne);
  return which != SrcAlphaSat;
}

// Gathers all the terms that have the destination in them. INVDESTCOLOR and ONE, for example, give
// source * (1 - dest) + dest, which is source + dest * (1 - source).
NarrowBlend::Multiplier multiplier_of(const NarrowBlend& blend) {
  const auto slope = [](const NarrowBlend::Factor& factor, const ChannelWords& selected, size_t c) {
    if (!channel_of(selected, c)) return 0;
    // Both 1 - x and -x invert every bit of x; the two together invert only the sign.
    return channel_of(factor.flipped, c) & 1 ? -1 : 1;
  };
  const auto words = [](const auto& value) {
    return channel_words([&](size_t c) { return static_cast<uint16_t>(value(c)); });
  };
  const NarrowBlend::Factor &source = blend.source, &dest = blend.dest;
  // Where all that a factor selects is 0, it is `flipped`: about 0, 1 or -1.
  return {words([&](size_t c) {
            return static_cast<int16_t>(channel_of(dest.flipped, c)) / 32767 * kFullChannel;
          }),
          words([&](size_t c) { return slope(source, source.dest, c) + slope(dest, dest.source, c); }),
          words([&](size_t c) { return slope(dest, dest.source_alpha, c); })};
}

bool set_blend(const PixelGraph& graph, const shader::OutputKey& output, NarrowProgram& out) {
  using shader::BlendFactor;
  using shader::BlendOp;
  const shader::OutputKey::Target& target = output.targets[0];
  const shader::Blend colour = output.colour_blend,
                      alpha = target.channels >> kAlpha & 1 ? output.alpha_blend : colour;
  NarrowBlend& blend = out.blend;
  for (auto& constants : out.blend_constants) constants.fill(shader::kNoOperand);
  for (size_t c = 0; c < 4; ++c) {
    const shader::Blend own = c == kAlpha ? alpha : colour;
    if (own.op == BlendOp::Min || own.op == BlendOp::Max) {
      flip(own.op == BlendOp::Min ? blend.takes_min : blend.takes_max, c, 0xFFFF);
      continue;
    }
    for (const bool is_dest : {false, true}) {
      const BlendFactor which = is_dest ? own.dest : own.source;
      NarrowBlend::Factor& factor = is_dest ? blend.dest : blend.source;
      if (!set_factor(which, c, target.has_alpha, factor)) return false;
      if (own.op == (is_dest ? BlendOp::Subtract : BlendOp::RevSubtract)) flip(factor.flipped, c, 0xFFFF);
      if (which >= BlendFactor::Constant)
        out.blend_constants[is_dest][c] = graph.place_of(uniform(graph.b, shader::kFixed.blend_factor[c]).id);
    }
  }

  const auto keeps_dest = [](const shader::Blend& own, bool is_of_alpha) {
    return (own.op == BlendOp::Add || own.op == BlendOp::RevSubtract) &&
           (own.source == BlendFactor::SrcAlpha || own.source == BlendFactor::Zero || is_of_alpha) &&
           (own.dest == BlendFactor::InvSrcAlpha || own.dest == BlendFactor::One);
  };
  out.clear_pixels_vanish = keeps_dest(colour, false) && keeps_dest(alpha, true);

  const auto both_are = [&](const shader::Blend& wanted) { return colour == wanted && alpha == wanted; };
  const bool needs_more =
      std::ranges::any_of(std::array{blend.source.source, blend.source.dest_alpha, blend.dest.dest,
                                     blend.dest.dest_alpha, blend.takes_min, blend.takes_max},
                          [](const ChannelWords& words) { return words != ChannelWords{}; });
  blend.multiplier = multiplier_of(blend);
  const bool multiplies = blend.multiplier.by_source != ChannelWords{};
  const bool fits_multiplier = blend.source.source_alpha == ChannelWords{} &&
                               std::max(colour.dest, alpha.dest) < BlendFactor::Constant;
  using enum NarrowBlend::Kind;
  blend.kind = both_are({})                                                  ? Replace
               : both_are({BlendFactor::SrcAlpha, BlendFactor::InvSrcAlpha}) ? Over
               : needs_more || (multiplies && !fits_multiplier)              ? Any
               : multiplies                                                  ? Multiplying
                                                                             : ByAlpha;
  return true;
}

// The conditions on which a pixel is dropped, unless that is by the alpha test alone, which is one Kill.
std::vector<NodeId> kills_in(const shader::Builder& b, bool tests_alpha) {
  std::vector<NodeId> kills;
  for (const Node& node : b.nodes())
    if (node.op == Op::Kill) kills.push_back(node.in[0]);
  if (tests_alpha && kills.size() == 1) kills.clear();
  return kills;
}

Obstacle cut(const PixelGraph& graph, const shader::PixelResult& result, const shader::OutputKey& output,
             NarrowProgram& out) {
  const shader::OutputKey::Target& target = output.targets[0];
  const auto is_written = [](const shader::OutputKey::Target& other) { return other.channels != 0; };
  if (!result.colours[0][0] || !is_written(target) || std::ranges::count_if(output.targets, is_written) != 1)
    return Obstacle::Targets;
  if (target.srgb || target.is_float) return Obstacle::TargetFormat;
  if (output.alpha_to_coverage) return Obstacle::Multisampling;
  const bool tests_alpha = output.alpha_test != shader::Comparison::Always;
  const std::vector<NodeId> kills = kills_in(graph.b, tests_alpha);
  const auto is_scope = [](const Node& node) { return node.op == Op::If || node.op == Op::Loop; };
  if (result.depth || (!kills.empty() && std::ranges::any_of(graph.b.nodes(), is_scope)))
    return Obstacle::Program;
  if (!set_blend(graph, output, out)) return Obstacle::Blending;
  out.written = target.channels;
  out.alpha_test = output.alpha_test;
  out.alpha_reference = graph.place_of(uniform(graph.b, shader::kFixed.alpha_reference).id);

  if (!kills.empty()) {
    out.alpha_test = shader::Comparison::Greater;
    out.alpha_reference = shader::kNoOperand;
    out.clear_pixels_vanish = false;
  }

  // Only the channels that matter have been lowered.
  shader::Vec4 colour = result.colours[0];
  const bool needs_alpha = tests_alpha || out.blend.source.source_alpha != ChannelWords{} ||
                           out.blend.dest.source_alpha != ChannelWords{};
  bool is_product = kills.empty();
  for (uint8_t c = 0; c < 4; ++c) {
    if (!(target.channels >> c & 1) && !(c == kAlpha && needs_alpha)) colour[c] = {};
    is_product = is_product && (!colour[c] || find_product(graph, colour[c].id, c, out));
  }
  // A tint multiplies its factors in its own order, and the last bit can decide an alpha test.
  const auto alpha_factors = std::ranges::count(out.factors, kAlpha, &NarrowProgram::Factor::channel);
  if (is_product && !(tests_alpha && alpha_factors > 1)) return Obstacle::None;
  out.factors.clear();
  out.untextured = 0;
  out.combine = CombineCutter(graph, Varyings::Flat, out).cut(colour, tests_alpha, kills);
  if (out.combine.code.empty()) return Obstacle::Program;
  if (std::ranges::count(out.combine.sources, shader::Bank::Varyings, &shader::UniformSource::bank) > 0)
    out.shaded_combine = CombineCutter(graph, Varyings::Shaded, out).cut(colour, tests_alpha, kills);
  return Obstacle::None;
}

}  // namespace

NarrowProgram cut_for_narrow_path(shader::Builder& b, const shader::PixelResult& result,
                                  const shader::OutputKey& output, const shader::Lowered& lowered) {
  NarrowProgram program;
  const Obstacle obstacle = cut({b, lowered}, result, output, program);
  return obstacle == Obstacle::None ? program : NarrowProgram{.obstacle = obstacle};
}

}  // namespace soft9
