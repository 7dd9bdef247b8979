// Builds a program as a graph of scalar values, each assigned once. It folds what it can and shares what it
// has made before; lower() drops what is not needed.
//
// In Mul, Mad and Lerp, zero times anything is zero, even times infinity or NaN.
#pragma once

#include <initializer_list>
#include <optional>
#include <unordered_map>
#include <vector>

#include "shader/code.h"
#include "shader/terms.h"

namespace soft9::shader {

enum class NodeId : uint32_t { None = UINT32_MAX };

struct Node {
  Op op;
  uint32_t which = 0;  // as in an Instruction; also a constant's bits, or the number of a part
  std::array<NodeId, 4> in{NodeId::None, NodeId::None, NodeId::None, NodeId::None};
  bool uniform = false;  // the same for a whole draw, and so computed once
  bool unit = false;     // within 0..1

  friend bool operator==(const Node& a, const Node& b) {
    return a.op == b.op && a.which == b.which && a.in == b.in;
  }
};

// Where a draw's uniform floats come from. The last three are for the narrow path's code: the pixel program's
// own uniforms, its varyings where they are the same at every corner, and what scales each texture's channels
// to 0..1.
enum class Bank : uint8_t { Constants, Fixed, Uniforms, Varyings, Scales };
struct UniformSource {
  Bank bank;
  uint16_t index;
};

// A Uniform's `which`, and back.
constexpr uint32_t packed_source(UniformSource source) {
  return uint32_t{source.index} << 8 | static_cast<uint32_t>(source.bank);
}
constexpr UniformSource unpacked_source(uint32_t code) {
  return {static_cast<Bank>(code & 255), static_cast<uint16_t>(code >> 8)};
}

// One component of a value that is interpolated over a primitive.
struct Varying {
  Semantic semantic;
  uint8_t component = 0;
  bool centroid = false;
};

class Builder;

struct Value {
  Builder* builder = nullptr;
  NodeId id = NodeId::None;

  explicit operator bool() const { return id != NodeId::None; }
  friend bool operator==(Value, Value) = default;
};
using Vec3 = std::array<Value, 3>;
using Vec4 = std::array<Value, 4>;

class Builder {
 public:
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const Node& node(NodeId id) const { return nodes_[static_cast<size_t>(id)]; }
  [[nodiscard]] std::optional<float> known(Value value) const;

  Value constant(float value);
  Value condition(bool holds);
  Vec4 constants(float x, float y, float z, float w) {
    return {constant(x), constant(y), constant(z), constant(w)};
  }
  Value uniform(Bank bank, size_t index);
  Vec4 input(Semantic semantic, bool centroid = false);
  Value builtin(Builtin which) { return shared({Op::Builtin, static_cast<uint32_t>(which)}); }

  Value arithmetic(Op op, Value a, Value b = {}, Value c = {});

  // The four results of an Element, a Lookup, a Sample or a LoadTarget.
  Vec4 read(Op op, uint32_t which, const Vec4& in = {}, bool unit = false);
  void effect(Op op, uint32_t which, const Vec4& in = {});

  // What is built between these runs only if the condition holds in some lane. Afterwards its values may only
  // be selected by that condition.
  void begin_if(Value condition) { open(Op::If, 0, condition); }
  void end_if(uint32_t cost);

  // A variable is made before its loop, and assigned at the end of it. Afterwards it has its last value, and
  // nothing else from inside may be used. The loop ends early once `running`, a variable, holds in no lane.
  Value variable(Value initial) { return added(node_of(Op::Phi, 0, {initial})); }
  void begin_loop(uint32_t count) { open(Op::Loop, count, {}); }
  void end_loop(const std::vector<std::pair<Value, Value>>& assignments, Value running, uint32_t cost);

  void begin_each_sample() { open(Op::EachSample, 0, {}); }
  void end_each_sample() { close(Op::NextSample, 0, {}); }

 private:
  struct Hash {
    size_t operator()(const Node& node) const;
  };

  static Node node_of(Op op, uint32_t which, const Vec4& in);
  std::optional<Value> folded(Op op, Value a, Value b, Value c);
  std::optional<Value> simplified(Op op, Value a, Value b, Value c);
  [[nodiscard]] bool is(Value value, float number) const { return known(value) == number; }
  [[nodiscard]] std::optional<bool> decided(Value condition) const;
  [[nodiscard]] bool is_unit(Value value) const { return node(value.id).unit; }
  [[nodiscard]] bool is_uniform(Value value) const { return !value || node(value.id).uniform; }

  Value added(const Node& node);
  Value shared(const Node& node);
  void open(Op op, uint32_t which, Value in);
  void close(Op op, uint32_t which, Value in);

  std::vector<Node> nodes_;
  std::unordered_map<Node, NodeId, Hash> made_;
  std::vector<size_t> scopes_;  // where each open one starts
};

}  // namespace soft9::shader
