// A lane holds two channels in 16 bits each, so one operation on pairs does the work of two on floats, and
// nothing needs converting. The graphs of two channels are walked together. For MODULATE2X,
//
//   blue = saturate(texel.b * colour.b * 2)        red = saturate(texel.r * colour.r * 2)
//
// become p = PairScale(texel.br, colour.br), PairAdd(p, p) and a clamp. Where two graphs differ, each is
// built with no care for the other half, and PairJoin takes a half of each.
#include "pipeline/narrow_pairs.h"

#include <bit>
#include <cassert>
#include <cmath>
#include <map>

#include "drawing/channel_words.h"
#include "shader/math.h"

namespace soft9 {
namespace {

using shader::Node;
using shader::NodeId;
using shader::Op;
using shader::Value;

// Where a value stays, however its error falls.
enum class Stays { Anywhere, Positive, WithinOne };

// What is known of a value. Its error is in steps of 1 / kFullChannel.
struct Bounds {
  float least = -INFINITY, most = INFINITY, error = INFINITY;
  Stays stays = Stays::Anywhere;

  [[nodiscard]] float reach() const { return std::max(-least, most); }
  [[nodiscard]] bool fits() const { return reach() <= 2; }
  // Sums saturate, which is right only if a clamp comes next. So only a clamp may take one that does not fit.
  [[nodiscard]] float error_as_operand() const { return fits() ? error : INFINITY; }
};

Bounds sum_bounds(const Bounds& a, const Bounds& b) {
  return {a.least + b.least, a.most + b.most, a.error_as_operand() + b.error_as_operand() + 0.5F,
          std::min({a.stays, b.stays, Stays::Positive})};
}

Bounds negated(const Bounds& a) { return {-a.most, -a.least, a.error}; }

Bounds product_bounds(const Bounds& a, const Bounds& b) {
  if (!std::isfinite(a.reach() * b.reach())) return {};
  const auto [least, most] =
      std::minmax({a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
  return {least, most, a.error * b.reach() + b.error * a.reach() + std::max(1.0F, b.reach()),
          std::min(a.stays, b.stays)};
}

class PairBuilder {
 public:
  explicit PairBuilder(shader::Builder& b) : b_(b) {
    for (const Node& node : b.nodes()) {
      Bounds own = bounds_of(node);
      if (node.uniform) own.error = node.op == Op::Constant ? 0.5F : 1;
      if (node.uniform && own.least >= 0) own.stays = own.most <= 1 ? Stays::WithinOne : Stays::Positive;
      bounds_.push_back(own);
    }
  }

  std::optional<Value> clamped_pair(Value low, Value high) {
    // Three eighths of a code. Each operation adds some, so this also limits the depth of the recursion.
    constexpr float kMostError = 24;
    if (!low && !high) return b_.constant(0);
    const Pair both{{without_clamp(low ? low.id : high.id), without_clamp(high ? high.id : low.id)},
                    !high ? Halves::Low
                    : low ? Halves::Both
                          : Halves::High};
    for (const NodeId id : both)
      if (!(bounds(id).error <= kMostError) || (node(id).uniform && !bounds(id).fits())) return std::nullopt;
    const Value pair = clamped(both);
    return has_failed_ ? std::nullopt : std::optional(pair);
  }

 private:
  enum class Halves { Both, Low, High };

  // Where only one half is used, both name its node.
  struct Pair : std::array<NodeId, 2> {
    Halves used = Halves::Both;
    auto operator<=>(const Pair&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  [[nodiscard]] Node node(NodeId id) const { return b_.node(id); }
  [[nodiscard]] Bounds bounds(NodeId id) const {
    return id == NodeId::None ? Bounds{} : bounds_[static_cast<size_t>(id)];
  }
  // A clamped varying.
  [[nodiscard]] bool is_shade(const Node& n) const {
    return n.op == Op::Saturate && node(n.in[0]).op == Op::Part && node(node(n.in[0]).in[0]).op == Op::Shaded;
  }
  [[nodiscard]] NodeId without_clamp(NodeId id) const {
    return node(id).op == Op::Saturate && !node(id).uniform && !is_shade(node(id)) ? node(id).in[0] : id;
  }
  [[nodiscard]] Pair operands(Pair pair, size_t i) const {
    return {{node(pair[0]).in[i], node(pair[1]).in[i]}, pair.used};
  }
  [[nodiscard]] float reach(Pair pair) const {
    return std::max(bounds(pair[0]).reach(), bounds(pair[1]).reach());
  }
  [[nodiscard]] bool is_uniform(Pair pair) const { return node(pair[0]).uniform && node(pair[1]).uniform; }

  [[nodiscard]] Bounds bounds_of(const Node& n) const {
    const Bounds a = bounds(n.in[0]), b = bounds(n.in[1]), c = bounds(n.in[2]);
    const float larger_error = std::max(a.error_as_operand(), b.error_as_operand()) + 0.5F;
    switch (n.op) {
      case Op::Constant: return {std::bit_cast<float>(n.which), std::bit_cast<float>(n.which)};
      case Op::LowChannel:
      case Op::HighChannel: return {0, 1, 1, Stays::WithinOne};
      case Op::Add: return sum_bounds(a, b);
      case Op::Sub: return sum_bounds(a, negated(b));
      case Op::Mul: return product_bounds(a, b);
      case Op::Mad: return sum_bounds(product_bounds(a, b), c);
      case Op::Min: return {std::min(a.least, b.least), std::min(a.most, b.most), larger_error};
      case Op::Max: return {std::max(a.least, b.least), std::max(a.most, b.most), larger_error};
      case Op::Saturate: return {0, 1, is_shade(n) ? 1 : a.error, Stays::WithinOne};
      case Op::Lerp: {
        const Bounds way = sum_bounds(c, negated(b));
        if (a.least < 0 || a.most > 1 || !way.fits()) return {};
        return {std::min(b.least, c.least), std::max(b.most, c.most),
                std::max(b.error_as_operand(), c.error_as_operand()) + a.error * way.reach() + 1};
      }
      default: return {};
    }
  }

  Value constant(float both) { return b_.arithmetic(Op::Channels, b_.constant(both), b_.constant(both)); }
  Value uniform_pair(Pair pair, float scale) {
    const Value low = Value{&b_, pair[0]} * scale;
    return b_.arithmetic(Op::Channels, low, Value{&b_, pair[1]} * scale);
  }

  // In 32768ths, for PairScale.
  static constexpr float kAsFactor = 32767.4F / kFullChannel;

  Value product(Value a, Pair factor) {
    if (!is_uniform(factor)) {
      has_failed_ |= reach(factor) > 1;
      return b_.arithmetic(Op::PairScale, a, b_.arithmetic(Op::PairFactor, built(factor)));
    }
    // A larger factor is halved until it fits, and the product doubled as often.
    int doublings = 0;
    while (reach(factor) > std::ldexp(1.0F, doublings)) ++doublings;
    const auto is_one_then = [&](NodeId id) { return b_.known({&b_, id}) == std::ldexp(1.0F, doublings); };
    if (!std::ranges::all_of(factor, is_one_then))
      a = b_.arithmetic(Op::PairScale, a, uniform_pair(factor, std::ldexp(kAsFactor, -doublings)));
    for (; doublings > 0; --doublings) a = b_.arithmetic(Op::PairAdd, a, a);
    return a;
  }

  Value product_of_operands(Pair pair) {
    Pair a = operands(pair, 0), factor = operands(pair, 1);
    if (!is_uniform(factor) && reach(factor) > 1) std::swap(a, factor);
    has_failed_ |= reach(a) > 2;
    return product(built(a), factor);
  }

  // A channel that is given as half of a pair: of a texel, or of a gradient.
  struct Given {
    Value pair;
    bool is_high = false;
  };

  [[nodiscard]] bool is_given(const Node& n) const {
    return n.op == Op::LowChannel || n.op == Op::HighChannel || is_shade(n);
  }

  Given given(const Node& n) {
    if (is_shade(n)) {
      const Node part = node(n.in[0]);
      return {b_.read(Op::Shaded, node(part.in[0]).which)[2], part.which == 1};
    }
    const NodeId per_full = n.in[1];
    return {b_.arithmetic(Op::PairScale, {&b_, n.in[0]},
                          uniform_pair({{per_full, per_full}}, kFullChannel * kAsFactor)),
            n.op == Op::HighChannel};
  }

  Value built(Pair pair) {
    // What has been worked out for both halves serves for one.
    if (!is_given(node(pair[0])) && built_.contains({{pair[0], pair[1]}})) pair.used = Halves::Both;
    if (!built_.contains(pair)) built_.emplace(pair, build(pair));
    return built_.at(pair);
  }

  Value clamped(Pair pair) {
    const Stays stays = std::min(bounds(pair[0]).stays, bounds(pair[1]).stays);
    Value value = built(pair);
    if (stays < Stays::Positive) value = b_.arithmetic(Op::PairMax, value, constant(0));
    return stays < Stays::WithinOne ? b_.arithmetic(Op::PairMin, value, constant(1)) : value;
  }

  Value joined(Pair pair) {
    const Value low = built({{pair[0], pair[0]}, Halves::Low}),
                high = built({{pair[1], pair[1]}, Halves::High});
    return low.id == high.id ? low : b_.arithmetic(Op::PairJoin, low, high);
  }

  Value build(Pair pair) {
    if (is_uniform(pair)) return uniform_pair(pair, 1);
    const Node low = node(pair[0]), high = node(pair[1]);
    if (pair[0] != pair[1] &&
        (is_given(low) || is_given(high) || low.op != high.op || low.uniform != high.uniform))
      return joined(pair);
    if (is_given(low)) {
      const auto [both, is_high] = given(low);
      if (pair.used == (is_high ? Halves::High : Halves::Low)) return both;
      return b_.arithmetic(is_high ? Op::HighTwice : Op::LowTwice, both);
    }
    const auto operand = [&](size_t i) { return built(operands(pair, i)); };
    const auto with_operands = [&](Op op, Value first, size_t second) {
      return b_.arithmetic(op, first, operand(second));
    };
    switch (low.op) {
      case Op::Add: return with_operands(Op::PairAdd, operand(0), 1);
      case Op::Sub: return with_operands(Op::PairSub, operand(0), 1);
      case Op::Min: return with_operands(Op::PairMin, operand(0), 1);
      case Op::Max: return with_operands(Op::PairMax, operand(0), 1);
      case Op::Mul: return product_of_operands(pair);
      case Op::Mad: return with_operands(Op::PairAdd, product_of_operands(pair), 2);
      case Op::Lerp:
        return with_operands(Op::PairAdd,
                             product(with_operands(Op::PairSub, operand(2), 1), operands(pair, 0)), 1);
      default: assert(low.op == Op::Saturate); return clamped(operands(pair, 0));
    }
  }

  shader::Builder& b_;
  std::vector<Bounds> bounds_;  // of the nodes that were there at first
  std::map<Pair, Value> built_;
  bool has_failed_ = false;
};

}  // namespace

std::optional<std::array<Value, 2>> build_in_pairs(shader::Builder& b, const shader::Vec4& colour) {
  PairBuilder pairs(b);
  const std::optional<Value> first = pairs.clamped_pair(colour[kBlue], colour[kRed]),
                             second = pairs.clamped_pair(colour[kGreen], colour[kAlpha]);
  if (!first || !second) return std::nullopt;
  return std::array{*first, *second};
}

}  // namespace soft9
