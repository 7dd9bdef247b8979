// The pixel program is built first, so that the vertex program makes only what that one reads.
#include "pipeline/link.h"

#include <cassert>

#include "base/log.h"
#include "shader/bytecode/translate.h"

namespace soft9 {
namespace {

using shader::Builder;
using shader::Op;
using shader::Value;

// Gives translate(binding), with every integer and boolean constant there to be read.
template <class Translate>
auto with_binding(const BoundShader& bound, std::span<const shader::SamplerKey> samplers,
                  const Translate& translate) {
  const size_t count = bound.code->needs_software ? shader::kSoftwareFlowConstants : shader::kFlowConstants;
  std::vector ints(bound.ints.begin(), bound.ints.end());
  std::vector bools(bound.bools.begin(), bound.bools.end());
  ints.resize(count);
  bools.resize(count);
  return translate(shader::Binding{*bound.code, ints, bools, samplers});
}

void link_pixels(const ProgramKey& key, LinkedProgram& out) {
  const StateKey& state = key.state;
  Builder b;
  const auto translate = [&](const shader::Binding& binding) {
    return translate_pixel_shader(b, binding, state.output.multisampled);
  };
  shader::PixelResult result = key.pixel.code ? with_binding(key.pixel, state.samplers, translate)
                                              : build_texture_stages(b, state.stages, state.samplers);
  build_output(b, state.output, result);
  shader::Lowered lowered = lower(b);
  out.narrow = cut_for_narrow_path(b, result, state.output, lowered);
  out.pixel = std::move(lowered.program);

  out.pixel_looks_up = out.pixel.has(Op::Lookup);
  out.writes_depth = static_cast<bool>(result.depth);
  for (const shader::Instruction& instruction : out.pixel.code)
    if (instruction.op == Op::StoreTarget)
      for (size_t c = 0; c < 4; ++c)
        if (instruction.in[c] != shader::kNoOperand) out.written_channels[instruction.which] |= 1 << c;
  out.needs = {.branches = out.pixel.has(Op::If) || out.pixel.has(Op::Loop),
               .drops_pixels = out.pixel.has(Op::TestDepth),
               .reads_targets = out.pixel.has(Op::LoadTarget),
               .writes_targets = out.pixel.has(Op::StoreTarget),
               .barycentrics = out.varyings() > 0 || out.pixel.has(Op::Builtin),
               .centroids = std::ranges::any_of(out.pixel.varyings, &shader::Varying::centroid)};
}

shader::VertexResult build_vertices(Builder& b, const ProgramKey& key) {
  const StateKey& state = key.state;
  if (state.pretransformed) return build_pretransformed_vertex(b, state.vertex, state.elements);
  if (!key.vertex.code) return build_fixed_vertex(b, state.vertex, state.elements);
  return with_binding(
      key.vertex, std::span(state.samplers).subspan(shader::kPixelSamplers),
      [&](const shader::Binding& binding) { return translate_vertex_shader(b, binding, state.elements); });
}

void link_vertices(const ProgramKey& key, LinkedProgram& out) {
  Builder b;
  const shader::VertexResult result = build_vertices(b, key);
  const auto output = [&](shader::Semantic semantic, size_t component) {
    const auto found = result.outputs.find(semantic);
    return found == result.outputs.end() ? b.constant(semantic == shader::kDiffuse ? 1 : 0)
                                         : found->second[component];
  };

  std::vector<Value> values;
  for (const shader::Varying& varying : out.pixel.varyings)
    values.push_back(output(varying.semantic, varying.component));
  for (size_t plane = 0; plane < shader::kClipPlanes; ++plane)
    if (key.state.clip_planes >> plane & 1)
      values.push_back(
          shader::dot<4>(result.clipped_position, uniform(b, shader::kFixed.clip_planes[plane])));
  out.clip_planes = values.size() - out.varyings();
  if (key.state.draws_points) values.push_back(output(shader::Usage::PointSize, 0));
  assert(values.size() <= kMostVaryings || !key.processed.empty());
  values.resize(round_up(values.size(), 4));

  b.effect(Op::Position, 0, result.outputs.at(shader::Usage::Position));
  for (uint32_t at = 0; at < values.size(); at += 4)
    b.effect(Op::Output, at / 4, {values[at], values[at + 1], values[at + 2], values[at + 3]});
  out.vertex = lower(b).program;
  out.vertex_bytes = sizeof(VertexHead) + values.size() * sizeof(float);
  out.vertex_looks_up = out.vertex.has(Op::Lookup);
}

void log_program(std::string_view stage, const shader::Program& program) {
  log_line(Text() << stage << " program, in " << program.slots << " slots:");
  for (const std::string& line : listing(program)) log_line(Text() << "  " << line);
}

}  // namespace

LinkedProgram link(const ProgramKey& key, SimdLevel level) {
  LinkedProgram program;
  if (key.processed.empty()) link_pixels(key, program);
  for (const shader::Semantic semantic : key.processed)
    for (uint8_t c = 0; c < 4; ++c) program.pixel.varyings.push_back({semantic, c});
  link_vertices(key, program);
  if (logs(LogLevel::Programs)) {
    log_program("vertex", program.vertex);
    log_program("pixel", program.pixel);
    if (!program.narrow.combine.code.empty()) log_program("narrow", program.narrow.combine);
    if (!program.narrow.shaded_combine.code.empty())
      log_program("shaded narrow", program.narrow.shaded_combine);
  }
  program.machine_code = compiler::compile(
      std::array{&program.vertex, &program.pixel, &program.narrow.combine, &program.narrow.shaded_combine},
      level);
  if (program.slots() > Machine::kOwnSlots)
    program.spare_slots = std::make_unique<SpareSlots>(program.slots());
  return program;
}

}  // namespace soft9
