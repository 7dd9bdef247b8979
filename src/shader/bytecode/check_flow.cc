#include <algorithm>

#include "shader/bytecode/check_whole.h"

namespace soft9::shader {
namespace {

bool opens_loop(Opcode opcode) { return opcode == Opcode::Loop || opcode == Opcode::Rep; }
bool opens_if(Opcode opcode) { return opcode == Opcode::If || opcode == Opcode::IfC; }

bool is_indexed_by_loop(const Statement& s) {
  const auto is_indexed = [](const Place& place) { return place.relative == Register{File::Loop}; };
  return is_indexed(s.to) || std::ranges::any_of(s.from, is_indexed);
}

// Sets each block's end, and finds the subroutines.
void match_blocks(Shader& shader) {
  std::vector<Statement*> open;
  bool returned = false;
  for (uint32_t at = 0; at < shader.statements.size(); ++at) {
    Statement& s = shader.statements[at];
    const Opcode innermost = open.empty() ? Opcode::Nop : open.back()->opcode;
    const auto close = [&](bool matches) {
      expect(matches, s.token, "it ends a block that is not open");
      open.back()->end = at;
      open.pop_back();
    };
    expect(returned == (s.opcode == Opcode::Label), s.token,
           "a label must come just after each ret but the last");
    returned = s.opcode == Opcode::Ret;
    switch (s.opcode) {
      case Opcode::Else: close(opens_if(innermost)); break;
      case Opcode::EndIf: close(opens_if(innermost) || innermost == Opcode::Else); break;
      case Opcode::EndLoop: close(innermost == Opcode::Loop); break;
      case Opcode::EndRep: close(innermost == Opcode::Rep); break;
      case Opcode::Ret: expect(open.empty(), s.token, "ret inside a block"); break;
      case Opcode::Label:
        expect(shader.labels.try_emplace(s.from[0].index, at + 1).second, s.token,
               "a second label of this number");
        break;
      case Opcode::Break:
      case Opcode::BreakC:
      case Opcode::BreakP:
        expect(std::ranges::any_of(open, opens_loop, &Statement::opcode), s.token, "a break outside a loop");
        break;
      default: break;
    }
    if (opens_if(s.opcode) || opens_loop(s.opcode) || s.opcode == Opcode::Else) open.push_back(&s);
    expect(open.size() <= kDeepestIf + kDeepestLoop, s.token, "blocks are nested too deeply");
  }
  expect(open.empty(), open.empty() ? 0 : open.back()->token, "this block has no end");
  expect(returned || shader.labels.empty(), shader.tokens - 1, "the last subroutine has no ret");
}

// Goes through the shader as it will be translated, with each call expanded.
class Walker {
 public:
  explicit Walker(const Shader& shader) : shader_(shader) {}

  void walk(size_t first, int calls) {
    for (size_t at = first; at < shader_.statements.size() && shader_.statements[at].opcode != Opcode::Ret;
         ++at) {
      const Statement& s = shader_.statements[at];
      expect(++expanded_ <= kMostExpandedInstructions, s.token, "with calls expanded, more than ",
             kMostExpandedInstructions, " instructions");
      expect(counted_loops_ > 0 || !is_indexed_by_loop(s), s.token, "aL is used outside a loop");
      counted_loops_ += (s.opcode == Opcode::Loop) - (s.opcode == Opcode::EndLoop);
      ifs_ += opens_if(s.opcode) - (s.opcode == Opcode::EndIf);
      loops_ += opens_loop(s.opcode) - (s.opcode == Opcode::EndLoop || s.opcode == Opcode::EndRep);
      expect(ifs_ <= kDeepestIf, s.token, "more than ", kDeepestIf, " nested ifs");
      expect(loops_ <= kDeepestLoop, s.token, "more than ", kDeepestLoop, " nested loops");
      if (s.opcode != Opcode::Call && s.opcode != Opcode::CallNz) continue;
      expect(calls < kDeepestCall, s.token, "more than ", kDeepestCall, " nested calls");
      walk(shader_.labels.at(s.from[0].index), calls + 1);
    }
  }

 private:
  const Shader& shader_;
  int expanded_ = 0, ifs_ = 0, loops_ = 0;
  int counted_loops_ = 0;  // those that set aL
};

}  // namespace

void check_flow(Shader& shader) {
  match_blocks(shader);
  for (const Statement& s : shader.statements)
    if (s.opcode == Opcode::Call || s.opcode == Opcode::CallNz)
      expect(shader.labels.contains(s.from[0].index), s.token, "there is no label ", s.from[0].index);
  Walker(shader).walk(0, 0);
}

}  // namespace soft9::shader
