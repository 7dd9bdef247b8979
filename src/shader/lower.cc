// Turns a graph of values into instructions. Graph marks the values that some effect needs, and fuses
// products with sums. Emitter then runs twice: for the values that are the same in every lane, whose code
// runs once for a draw, and for the others, whose code runs for each wave. A value takes a slot when it is
// made, and gives it up after its last reader, so that a long program needs few.
//
// Take `a * (c0 + c1) + b`, with constants c0 and c1 and varyings a and b. The uniform code adds c0 to c1,
// and keeps the sum as a further uniform. The other code interpolates a and b into two slots, and has one
// Mad, whose result takes one of those slots again, since nothing else reads a or b.
#include <algorithm>
#include <bit>
#include <cassert>

#include "shader/program.h"

namespace soft9::shader {
namespace {

size_t at(NodeId id) { return static_cast<size_t>(id); }

bool opens_scope(Op op) { return op == Op::If || op == Op::Loop || op == Op::EachSample; }
bool closes_scope(Op op) { return op == Op::EndIf || op == Op::EndLoop || op == Op::NextSample; }
bool has_parts(Op op) { return op >= Op::Element && op <= Op::LoadTarget && op != Op::Builtin; }

template <class Visit>
void for_each_operand(const Node& node, const Visit& visit) {
  for (const NodeId in : node.in)
    if (in != NodeId::None) visit(at(in));
}

template <class T>
uint32_t index_in(std::vector<T>& list, const T& item) {
  const auto index = static_cast<uint32_t>(std::ranges::find(list, item) - list.begin());
  if (index == list.size()) list.push_back(item);
  return index;
}

// The nodes, and which of them matter.
class Graph {
 public:
  explicit Graph(const Builder& builder)
      : nodes(builder.nodes()),
        live(nodes.size()),
        partner(nodes.size()),
        variable(nodes.size(), NodeId::None) {
    std::vector<size_t> open;
    for (size_t id = 0; id < nodes.size(); ++id) {
      if (opens_scope(nodes[id].op)) open.push_back(id);
      if (!closes_scope(nodes[id].op)) continue;
      partner[id] = open.back();
      partner[open.back()] = id;
      open.pop_back();
    }
    while (mark_live()) {
    }
    fuse_products();
    assign_in_place();
  }

  std::vector<Node> nodes;
  std::vector<bool> live;
  std::vector<size_t> partner;   // the other end of a scope
  std::vector<NodeId> variable;  // whose slot a value is computed into

 private:
  // Says whether a variable came to life, whose assignments have been passed by then.
  bool mark_live() {
    bool again = false;
    const auto need = [&](size_t id) {
      again |= !live[id] && nodes[id].op == Op::Phi;
      live[id] = true;
    };
    size_t first_live = nodes.size();
    for (size_t id = nodes.size(); id-- > 0;) {
      const Node& node = nodes[id];
      if (is_effect(node.op) || (node.op == Op::Move && live[at(node.in[1])])) live[id] = true;
      if (opens_scope(node.op) && first_live < partner[id]) {
        live[id] = live[partner[id]] = true;
        for_each_operand(nodes[partner[id]], need);
      }
      if (!live[id]) continue;
      for_each_operand(node, need);
      if (!node.uniform && node.op != Op::Input) first_live = id;
    }
    return again;
  }

  // Mad rounds twice, so the result is the same.
  void fuse_products() {
    std::vector<uint32_t> uses(nodes.size());
    for (size_t id = 0; id < nodes.size(); ++id)
      if (live[id]) for_each_operand(nodes[id], [&](size_t in) { ++uses[in]; });
    size_t stretch = 0;  // since the last change of scope
    for (size_t id = 0; id < nodes.size(); ++id) {
      Node& sum = nodes[id];
      if (opens_scope(sum.op) || closes_scope(sum.op)) stretch = id;
      for (size_t side = 0; side < 2 && live[id] && sum.op == Op::Add; ++side) {
        const size_t product = at(sum.in[side]);
        if (nodes[product].op != Op::Mul || uses[product] > 1 || nodes[product].uniform != sum.uniform ||
            product < stretch)
          continue;
        sum.op = Op::Mad;
        sum.in = {nodes[product].in[0], nodes[product].in[1], sum.in[1 - side], NodeId::None};
        live[product] = false;
      }
    }
  }

  // A loop's variable can take its next value as soon as that is computed, unless it is still to be read or
  // the computing is in an inner scope.
  void assign_in_place() {
    std::vector<size_t> last_read(nodes.size()), scope(nodes.size()), open{0};
    for (size_t id = 0; id < nodes.size(); ++id) {
      const Node& node = nodes[id];
      if (closes_scope(node.op)) open.pop_back();
      scope[id] = open.back();
      if (opens_scope(node.op)) open.push_back(id + 1);  // 0 is the outermost
      if (!live[id]) continue;
      if (node.op != Op::Move) {
        for_each_operand(node, [&](size_t in) { last_read[in] = id; });
        continue;
      }
      const size_t value = at(node.in[0]);
      if (is_arithmetic(nodes[value].op) && !nodes[value].uniform && scope[value] == scope[id] &&
          variable[value] == NodeId::None && last_read[at(node.in[1])] <= value)
        variable[value] = node.in[1];
    }
  }
};

// Writes either the uniform nodes' code or the others'.
class Emitter {
 public:
  Emitter(const Graph& graph, Lowered& out, bool uniform_part)
      : graph_(graph),
        program_(out.program),
        places_(out.places),
        uniform_part_(uniform_part),
        code_(uniform_part ? program_.uniform_code : program_.code),
        slots_(graph.nodes.size(), kNoOperand),
        dying_(graph.nodes.size()),
        unused_(graph.nodes.size()) {}

  void emit() {
    find_last_uses();
    if (!uniform_part_) emit_interpolation();
    for (size_t id = 0; id < graph_.nodes.size(); ++id) {
      if (!belongs(id)) continue;
      emit_node(id);
      release_dying(id);
      if (unused_[id]) release(id);
    }
    program_.slots = std::max(program_.slots, slot_count_);
    code_.shrink_to_fit();
  }

 private:
  [[nodiscard]] const Node& node(size_t id) const { return graph_.nodes[id]; }
  [[nodiscard]] bool belongs(size_t id) const {
    const Op op = node(id).op;
    return graph_.live[id] && node(id).uniform == uniform_part_ && op != Op::Constant && op != Op::Uniform;
  }

  // A value that comes from outside a loop must last until the loop ends.
  void find_last_uses() {
    std::vector<size_t> last(graph_.nodes.size()), loops;
    for (size_t id = 0; id < graph_.nodes.size(); ++id) {
      if (!belongs(id)) continue;
      const Op op = node(id).op;
      if (op == Op::Loop || op == Op::EachSample) loops.push_back(id);
      last[id] = id;
      for_each_operand(node(id), [&](size_t in) {
        const size_t made = node(in).op == Op::Input ? 0 : in;
        const auto outermost = std::ranges::find_if(loops, [&](size_t loop) { return loop >= made; });
        last[in] = std::max(last[in], outermost == loops.end() ? id : graph_.partner[*outermost]);
      });
      if (op == Op::EndLoop || op == Op::NextSample) loops.pop_back();
    }
    for (size_t id = 0; id < last.size(); ++id) {
      unused_[id] = last[id] == id;
      if (belongs(id) && !unused_[id]) dying_[last[id]].push_back(id);
    }
  }

  uint32_t take_slot() {
    if (free_.empty()) return static_cast<uint32_t>(slot_count_++) * program_.slot_size;
    const uint32_t slot = free_.back();
    free_.pop_back();
    return slot;
  }

  void release(size_t value) {
    if (slots_[value] != kNoOperand && graph_.variable[value] == NodeId::None) free_.push_back(slots_[value]);
  }

  void release_dying(size_t id) {
    for (const size_t value : dying_[id]) release(value);
    dying_[id].clear();
  }

  void emit_interpolation() {
    for (const bool centroid : {false, true}) {
      for (size_t id = 0; id < graph_.nodes.size(); ++id) {
        if (!belongs(id) || node(id).op != Op::Input) continue;
        const auto varying = std::bit_cast<Varying>(node(id).which);
        if (varying.centroid != centroid) continue;
        const auto place = static_cast<uint32_t>(program_.varyings.size());
        places_[id] = place;
        const uint32_t which = place / 4 | (centroid ? kCentroid : 0);
        if (code_.empty() || code_.back().which != which)
          code_.push_back({.op = Op::Interpolate, .which = which});
        code_.back().out[place % 4] = slots_[id] = take_slot();
        program_.varyings.push_back(varying);
      }
    }
  }

  // The uniform that holds a value which has no slot here.
  uint32_t uniform_of(size_t id) {
    assert(places_[id] != kNoOperand);
    return places_[id];
  }

  void emit_node(size_t id) {
    const Node& n = node(id);
    if (n.op == Op::Input || n.op == Op::Part) return;
    if (n.op == Op::EndIf) return close_if();
    if (n.op == Op::Move && graph_.variable[at(n.in[0])] == n.in[1]) return;

    const bool copies = n.op == Op::Phi || n.op == Op::Move;
    Instruction instruction{.op = copies ? Op::Copy : n.op, .which = which_of(n)};
    std::vector<uint32_t> borrowed;
    for (size_t i = 0; i < (copies ? 1 : 4); ++i) {
      if (n.in[i] == NodeId::None) continue;
      const size_t in = at(n.in[i]);
      if (slots_[in] != kNoOperand) {
        instruction.in[i] = slots_[in];
        if (graph_.variable[in] == NodeId::None && std::ranges::count(dying_[id], in))
          instruction.last_reads |= 1 << i;
      } else if (copies || (is_arithmetic(n.op) && i > 0)) {
        instruction.in[i] = uniform_of(in);
        instruction.uniform_operands |= 1 << i;
        if (copies) instruction.op = Op::Broadcast;
      } else {
        instruction.in[i] = borrowed.emplace_back(take_slot());
        instruction.last_reads |= 1 << i;
        code_.push_back({.op = Op::Broadcast,
                         .uniform_operands = 1,
                         .in = only(uniform_of(in)),
                         .out = only(instruction.in[i])});
      }
    }
    add_results(id, instruction);
    free_.insert(free_.end(), borrowed.begin(), borrowed.end());

    if (closes_scope(n.op)) instruction.jump = static_cast<uint32_t>(code_.size() - pop_scope());
    if (opens_scope(n.op)) scopes_.push_back(code_.size());
    code_.push_back(instruction);
    if (uniform_part_ && places_[id] != kNoOperand)
      code_.push_back({.op = Op::Keep, .which = places_[id], .in = only(slots_[id])});
  }

  void add_results(size_t id, Instruction& instruction) {
    const Node& n = node(id);
    if (n.op == Op::Move) {
      instruction.out[0] = slots_[at(n.in[1])];
    } else if (has_parts(n.op)) {  // which follow it
      for (size_t c = 0; c < 4; ++c)
        if (graph_.live[id + 1 + c]) instruction.out[c] = slots_[id + 1 + c] = take_slot();
    } else if (is_arithmetic(n.op) || n.op == Op::Phi || n.op == Op::Builtin) {
      release_dying(id);  // these work lane by lane, and so may overwrite an operand
      instruction.out[0] = slots_[id] =
          graph_.variable[id] == NodeId::None ? take_slot() : slots_[at(graph_.variable[id])];
    }
  }

  uint32_t which_of(const Node& n) {
    if (n.op == Op::Element) return index_in(program_.elements, unpacked_semantic(n.which));
    if (n.op >= Op::Sample && n.op <= Op::SampleLevel) return index_in(program_.samplers, n.which);
    return n.which;
  }

  static std::array<uint32_t, 4> only(uint32_t operand) {
    return {operand, kNoOperand, kNoOperand, kNoOperand};
  }

  size_t pop_scope() {
    const size_t start = scopes_.back();
    scopes_.pop_back();
    return start;
  }

  void close_if() {
    const size_t start = pop_scope();
    code_[start].jump = static_cast<uint32_t>(code_.size() - start - 1);
  }

  const Graph& graph_;
  Program& program_;
  std::vector<uint32_t>& places_;
  bool uniform_part_;
  std::vector<Instruction>& code_;
  std::vector<uint32_t> slots_, free_;
  std::vector<std::vector<size_t>> dying_;  // the values that each node is the last to use
  std::vector<bool> unused_;                // by this part of the code
  std::vector<size_t> scopes_;
  int slot_count_ = 0;
};

// Those that a draw supplies come first, then the constants and what is computed from both.
void place_uniforms(const Graph& graph, Lowered& out) {
  Program& program = out.program;
  const auto place = [&](size_t id) {
    if (out.places[id] != kNoOperand) return;
    const Node& node = graph.nodes[id];
    out.places[id] = static_cast<uint32_t>(program.uniforms.size());
    program.uniforms.push_back(node.op == Op::Constant ? std::bit_cast<float>(node.which) : 0);
    if (node.op == Op::Uniform) program.sources.push_back(unpacked_source(node.which));
  };
  for (const Op op : {Op::Uniform, Op::Constant})
    for (size_t id = 0; id < graph.nodes.size(); ++id)
      if (graph.live[id] && graph.nodes[id].op == op) place(id);
  for (size_t id = 0; id < graph.nodes.size(); ++id)
    if (graph.live[id] && !graph.nodes[id].uniform)
      for_each_operand(graph.nodes[id], [&](size_t in) {
        if (graph.nodes[in].uniform) place(in);
      });
}

}  // namespace

bool Program::has(Op op) const { return std::ranges::find(code, op, &Instruction::op) != code.end(); }

Lowered lower(const Builder& builder, uint32_t slot_size) {
  const Graph graph(builder);
  Lowered out{.program = {.slot_size = slot_size},
              .places = std::vector<uint32_t>(graph.nodes.size(), kNoOperand)};
  place_uniforms(graph, out);
  for (const bool uniform_part : {true, false}) Emitter(graph, out, uniform_part).emit();
  return out;
}

}  // namespace soft9::shader
