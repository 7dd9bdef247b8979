#include "shader/builder.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

namespace soft9::shader {
namespace {

constexpr uint32_t kHolds = UINT32_MAX;

// The operation that gives the same with its first two operands exchanged.
std::optional<Op> mirrored(Op op) {
  switch (op) {
    case Op::Less: return Op::Greater;
    case Op::Greater: return Op::Less;
    case Op::LessEqual: return Op::GreaterEqual;
    case Op::GreaterEqual: return Op::LessEqual;
    case Op::Add:
    case Op::Mul:
    case Op::Mad:
    case Op::Equal:
    case Op::NotEqual:
    case Op::PairAdd:
    case Op::PairScale:
    case Op::PairMin:
    case Op::PairMax:
    case Op::And:
    case Op::Or: return op;
    default: return std::nullopt;
  }
}

}  // namespace

size_t Builder::Hash::operator()(const Node& node) const {
  uint64_t hash = static_cast<uint64_t>(node.op) << 32 | node.which;
  for (const NodeId in : node.in) hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 + static_cast<uint32_t>(in);
  return static_cast<size_t>(hash ^ hash >> 32);
}

Node Builder::node_of(Op op, uint32_t which, const Vec4& in) {
  return {op, which, {in[0].id, in[1].id, in[2].id, in[3].id}};
}

std::optional<float> Builder::known(Value value) const {
  if (!value || node(value.id).op != Op::Constant) return std::nullopt;
  return std::bit_cast<float>(node(value.id).which);
}

std::optional<bool> Builder::decided(Value condition) const {
  return known(condition) ? std::optional(node(condition.id).which != 0) : std::nullopt;
}

Value Builder::added(const Node& node) {
  nodes_.push_back(node);
  return {this, NodeId{static_cast<uint32_t>(nodes_.size() - 1)}};
}

Value Builder::shared(const Node& node) {
  // A value holds a slot until its last use, so one that was made long ago is made again.
  constexpr size_t kLongAgo = 256;
  const auto [found, is_new] = made_.try_emplace(node);
  if (is_new || (is_arithmetic(node.op) && nodes_.size() - static_cast<size_t>(found->second) > kLongAgo))
    found->second = added(node).id;
  return {this, found->second};
}

Value Builder::constant(float value) {
  return shared({.op = Op::Constant,
                 .which = std::bit_cast<uint32_t>(value),
                 .uniform = true,
                 .unit = value >= 0 && value <= 1});
}

Value Builder::condition(bool holds) {
  return shared({.op = Op::Constant, .which = holds ? kHolds : 0, .uniform = true, .unit = !holds});
}

Value Builder::uniform(Bank bank, size_t index) {
  assert(index <= UINT16_MAX);
  return shared(
      {.op = Op::Uniform, .which = packed_source({bank, static_cast<uint16_t>(index)}), .uniform = true});
}

Vec4 Builder::input(Semantic semantic, bool centroid) {
  Vec4 parts;
  for (uint8_t c = 0; c < 4; ++c)
    parts[c] = shared({Op::Input, std::bit_cast<uint32_t>(Varying{semantic, c, centroid})});
  return parts;
}

Vec4 Builder::read(Op op, uint32_t which, const Vec4& in, bool unit) {
  const Value whole = shared(node_of(op, which, in));
  Vec4 parts;
  for (uint32_t c = 0; c < 4; ++c) {
    Node part = node_of(Op::Part, c, {whole});
    part.unit = unit;
    parts[c] = shared(part);
  }
  return parts;
}

void Builder::effect(Op op, uint32_t which, const Vec4& in) { added(node_of(op, which, in)); }

std::optional<Value> Builder::folded(Op op, Value a, Value b, Value c) {
  if (!known(a) || (b && !known(b)) || c) return std::nullopt;
  const float x = known(a).value_or(0), y = known(b).value_or(0);
  switch (op) {
    case Op::Add: return constant(x + y);
    case Op::Sub: return constant(x - y);
    case Op::Min: return constant(x < y ? x : y);
    case Op::Max: return constant(x > y ? x : y);
    case Op::Mul: return constant(x == 0 || y == 0 ? 0 : x * y);
    case Op::Less: return condition(x < y);
    case Op::LessEqual: return condition(x <= y);
    case Op::Greater: return condition(x > y);
    case Op::GreaterEqual: return condition(x >= y);
    case Op::Equal: return condition(x == y);
    case Op::NotEqual: return condition(x != y);
    case Op::Not: return condition(decided(a) == false);
    case Op::Abs: return constant(std::abs(x));
    case Op::Floor: return constant(std::floor(x));
    case Op::Saturate: return constant(x > 0 ? std::min(x, 1.0F) : 0);
    default: return std::nullopt;
  }
}

std::optional<Value> Builder::simplified(Op op, Value a, Value b, Value c) {
  switch (op) {
    case Op::Add:
      if (is(a, 0)) return b;
      for (const auto& [kept, other] : {std::pair(a, b), std::pair(b, a)})
        if (const Node product = node(other.id);
            product.op == Op::Mul && is({this, product.in[1]}, -1) && !is_uniform(kept))
          return arithmetic(Op::Sub, kept, {this, product.in[0]});
      [[fallthrough]];
    case Op::Sub:
      if (is(b, 0)) return a;
      // With the uniform last, it needs no slot.
      if (op == Op::Sub && is_uniform(a) && !is_uniform(b)) return arithmetic(Op::Mad, b, constant(-1), a);
      break;
    case Op::Mul:
      if (is(a, 0) || is(b, 0)) return constant(0);
      if (is(a, 1)) return b;
      [[fallthrough]];
    case Op::Div:
      if (is(b, 1)) return a;
      break;
    case Op::Mad: {
      const auto trivial = [&](Value v) { return is(v, 0) || is(v, 1); };
      if (trivial(a) || trivial(b) || is(c, 0) || (is_uniform(a) && is_uniform(b)))
        return arithmetic(Op::Add, arithmetic(Op::Mul, a, b), c);
      if (is(b, -1) && !is_uniform(c)) return arithmetic(Op::Sub, c, a);
      break;
    }
    case Op::Lerp:
      if (is(a, 0) || b == c) return b;
      if (is(a, 1)) return c;
      break;
    case Op::Select:
      if (b == c) return b;
      if (const std::optional<bool> holds = decided(a)) return *holds ? b : c;
      if (node(a.id).op == Op::Not) return arithmetic(op, {this, node(a.id).in[0]}, c, b);
      break;
    case Op::And:
    case Op::Or:
      if (const std::optional<bool> holds = decided(a)) return *holds == (op == Op::And) ? b : a;
      if (const std::optional<bool> holds = decided(b)) return *holds == (op == Op::And) ? a : b;
      if (op == Op::And && node(b.id).op == Op::Not)
        return arithmetic(Op::AndNot, a, {this, node(b.id).in[0]});
      break;
    case Op::Saturate:
    case Op::Abs:
      if (is_unit(a)) return a;
      break;
    case Op::Ddx:
    case Op::Ddy:
      if (is_uniform(a)) return constant(0);
      break;
    default: break;
  }
  return std::nullopt;
}

Value Builder::arithmetic(Op op, Value a, Value b, Value c) {
  assert(is_arithmetic(op) && a);
  if (const std::optional<Value> value = folded(op, a, b, c)) return *value;
  if (const std::optional<Value> value = simplified(op, a, b, c)) return *value;
  if (const std::optional<Op> other = mirrored(op); other && is_uniform(a) && !is_uniform(b)) {
    op = *other;
    std::swap(a, b);
  }
  Node result = node_of(op, 0, {a, b, c});
  result.uniform = is_uniform(a) && is_uniform(b) && is_uniform(c);
  const bool complements = op == Op::Mad && is(b, -1) && is(c, 1);
  result.unit = op == Op::Saturate || op == Op::LowChannel || op == Op::HighChannel ||
                (complements && is_unit(a)) ||
                ((op == Op::Mul || op == Op::Min || op == Op::Max) && is_unit(a) && is_unit(b)) ||
                (op == Op::Select && is_unit(b) && is_unit(c));
  return shared(result);
}

void Builder::open(Op op, uint32_t which, Value in) {
  scopes_.push_back(nodes_.size());
  added(node_of(op, which, {in}));
}

// Uniforms and inputs are made before all else, and so outlive any scope.
void Builder::close(Op op, uint32_t which, Value in) {
  for (size_t id = scopes_.back(); id < nodes_.size(); ++id) {
    const auto found = made_.find(nodes_[id]);
    if (found != made_.end() && static_cast<size_t>(found->second) == id && !nodes_[id].uniform &&
        nodes_[id].op != Op::Input)
      made_.erase(found);
  }
  scopes_.pop_back();
  added(node_of(op, which, {in}));
}

void Builder::end_if(uint32_t cost) {
  nodes_[scopes_.back()].which = cost;
  close(Op::EndIf, 0, {});
}

void Builder::end_loop(const std::vector<std::pair<Value, Value>>& assignments, Value running,
                       uint32_t cost) {
  std::vector<Node> moves;
  for (auto [variable, value] : assignments) {
    if (variable == value) continue;
    // Another variable may be assigned first.
    if (node(value.id).op == Op::Phi) value = added(node_of(Op::Copy, 0, {value}));
    moves.push_back(node_of(Op::Move, 0, {value, variable}));
  }
  for (const Node& move : moves) added(move);
  close(Op::EndLoop, cost, running);
}

}  // namespace soft9::shader
