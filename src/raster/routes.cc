#include "raster/routes.h"

#include <bit>
#include <cassert>
#include <utility>

namespace soft9 {
namespace {

// As the kernels round what is not negative.
int rounded(float value) { return static_cast<int>(value + 0.5F); }  // NOLINT(bugprone-incorrect-roundings)

// `ones` has a bit for each channel that must read as 1.
Fetch fetch_of(const Sampler& sampler, const NarrowProgram::Read& read, uint8_t ones) {
  const Format& format = sampler.fetched_format();
  Fetch fetch{.sampler = &sampler,
              .u = read.u,
              .v = read.v,
              .full = sampler.is_wide ? kFullWideChannel : kFullChannel};
  fetch.least = channel_words([&](size_t c) {
    const bool is_missing = !format.channels[c].present() && format.missing_reads_one(static_cast<int>(c));
    return ones >> c & 1 || is_missing ? fetch.full : 0;
  });
  for (size_t c = 0; c < 4; ++c)
    fetch.byte_order |= format.channels[c].shift / 8 << kA8R8G8B8.channels[c].shift;
  if (format.bytes <= 2)
    fetch.widening =
        sampler.is_wide ? Widening::of<kFullWideChannel>(format) : Widening::of<kFullChannel>(format);
  return fetch;
}

NarrowTarget target_of(const Format& format, uint8_t written) {
  NarrowTarget target{.bytes = format.bytes, .unused = unused_bits(format), .written = unused_bits(format)};
  for (size_t c = 0; c < 4; ++c)
    if (written >> c & 1) target.written |= format.channels[c].mask();
  assert(format.is_argb() || format.bytes == 2);
  if (format.bytes == 4) return target;
  target.widening = Widening::of<kFullChannel>(format);
  target.to_codes = channel_words(
      [&](size_t c) { return ((format.channels[c].largest() << 24) + kFullChannel / 2) / kFullChannel; });
  target.places = channel_words([&](size_t c) { return 1 << format.channels[c].shift; });
  return target;
}

}  // namespace

void RouteChooser::begin(const Piece& piece) {
  const Pipeline& pipeline = *piece.pipeline;
  obstacle_ = pipeline.raster.obstacle;
  if (obstacle_ != Obstacle::None) return;
  piece_ = &piece;
  program_ = &pipeline.program->narrow;
  is_taken_up_ = needs_lod_ = has_border_ = false;
  for (const NarrowProgram::Read& read : program_->reads) {
    needs_lod_ |= pipeline.pixel_samplers[read.sampler].needs_lod();
    has_border_ |= pipeline.pixel_samplers[read.sampler].has_border();
  }
}

bool RouteChooser::add_factor(const NarrowProgram::Factor& factor) {
  using From = NarrowProgram::Factor::From;
  if (factor.from == From::Varying)
    return std::exchange(shaded_[factor.channel], factor.place) == shader::kNoOperand;
  const float value = factor.from == From::Uniform ? piece_->pixel.uniforms[factor.place]
                                                   : std::bit_cast<float>(factor.place);
  tint_[factor.channel] *= value;
  return value >= 0 && value <= 1;
}

// Texels are fetched straight into the slots that the code reads, and blended from those that it writes.
void RouteChooser::take_up_code(const shader::Program& combine) {
  const Machine& machine = fragments_.machine;
  combine_ = &combine;
  draw_.combine_once = combine.uniform_code;
  draw_.uniforms = uniforms_.data();
  assert(combine.uniforms.size() <= uniforms_.size());
  std::ranges::copy(combine.uniforms, uniforms_.begin());

  for (Fetch& fetch : draw_.fetches)
    fetch.texels.fill(fragments_.narrow.coarser[0].data());  // unless it is needed
  const uint32_t spare = combine.slots * kStripSlot;
  assert(spare + 2 * kStripSlot <= Machine::kOwnSlots * shader::kWave);
  draw_.fetches[0].texels = draw_.colours = {machine.slot(spare), machine.slot(spare + kStripSlot)};
  draw_.combine = combine.code;
  draw_.combine_samples = !combine.samplers.empty();
  draw_.shaded_reads = {};
  if (combine.code.empty()) return;
  for (; draw_.combine[0].op == shader::Op::Fetched; draw_.combine = draw_.combine.subspan(1)) {
    const shader::Instruction& read = draw_.combine[0];
    for (size_t half = 0; half < 2; ++half) {
      const bool is_read = read.out[half] != shader::kNoOperand;
      draw_.fetches[read.which].texels[half] = machine.slot(is_read ? read.out[half] : spare);
    }
  }
  draw_.shaded_reads =
      draw_.combine.first(std::ranges::count(draw_.combine, shader::Op::Shaded, &shader::Instruction::op));
  assert(std::ranges::all_of(draw_.shaded_reads,
                             [](const auto& read) { return read.op == shader::Op::Shaded; }));
  const shader::Instruction& write = combine.code.back();
  draw_.combine = draw_.combine.first(draw_.combine.size() - 1).subspan(draw_.shaded_reads.size());
  assert(!draw_.combine.empty());  // or it would have been a product
  draw_.colours = {machine.slot(write.in[0]), machine.slot(write.in[1])};
  draw_.alpha = machine.slot(write.in[2]);
}

void RouteChooser::take_up_pipeline() {
  const NarrowProgram& program = *program_;
  pipeline_ = piece_->pipeline;
  draw_.fetches[0].full = kFullChannel;  // of white, where there is no texture
  assert(program.reads.size() <= kMostFetches);
  draw_.fetch_count = 0;
  for (const NarrowProgram::Read& read : program.reads)
    draw_.fetches[draw_.fetch_count++] =
        fetch_of(pipeline_->pixel_samplers[read.sampler], read, program.untextured);
  take_up_code(program.combine);
  draw_.target = target_of(*fragments_.attachments.targets[0].format, program.written);
}

void RouteChooser::take_up_piece() {
  if (piece_->pipeline != pipeline_) take_up_pipeline();
  const NarrowProgram& program = *program_;
  const std::span<const float> given = piece_->pixel.uniforms;
  is_taken_up_ = true;
  tint_.fill(1);
  shaded_ = NarrowDraw::kUnshaded;
  if (!std::ranges::all_of(program.factors, [&](const auto& factor) { return add_factor(factor); }))
    obstacle_ = Obstacle::Colours;

  draw_.alpha_reference = program.alpha_reference == shader::kNoOperand ? 0 : given[program.alpha_reference];
  draw_.blend = program.blend;
  for (const bool is_dest : {false, true})
    for (size_t c = 0; c < 4; ++c)
      if (const uint32_t place = program.blend_constants[is_dest][c]; place != shader::kNoOperand)
        flip((is_dest ? draw_.blend.dest : draw_.blend.source).flipped, c,
             static_cast<uint32_t>(given[place] * 32767));
}

// Those that are the same at every corner become uniforms, or part of the tint.
bool RouteChooser::add_varyings(const Interpolants& primitive) {
  const auto& [first, second, third] = primitive.corners;
  const bool are_flat = std::ranges::all_of(program_->combine.sources, [&](shader::UniformSource source) {
    const auto& corners = primitive.corners;
    return source.bank != shader::Bank::Varyings || (corners[0][source.index] == corners[1][source.index] &&
                                                     corners[0][source.index] == corners[2][source.index]);
  });
  const shader::Program& combine = are_flat ? program_->combine : program_->shaded_combine;
  // A lit mesh's small triangles are quicker on the general route, which shades many at once.
  if (!are_flat && (combine.code.empty() || !primitive.is_affine())) return false;
  if (&combine != combine_) take_up_code(combine);
  const std::vector<shader::UniformSource>& sources = combine.sources;
  for (size_t i = 0; i < sources.size(); ++i) {
    const auto [bank, place] = sources[i];
    if (bank == shader::Bank::Uniforms) uniforms_[i] = piece_->pixel.uniforms[place];
    if (bank == shader::Bank::Scales) uniforms_[i] = 1 / static_cast<float>(draw_.fetches[place].full);
    if (bank == shader::Bank::Varyings) uniforms_[i] = first[place];
  }

  bool varies = false, are_within_one = true;
  Colour tint = tint_;
  for (size_t c = 0; c < 4; ++c) {
    const uint32_t place = shaded_[c];
    if (place == shader::kNoOperand) continue;
    const float least = std::min({first[place], second[place], third[place]}),
                most = std::max({first[place], second[place], third[place]});
    varies |= least != most;
    are_within_one &= least >= 0 && most <= 1;
    tint[c] *= least;
  }
  if (!are_within_one) return false;
  draw_.shaded = varies ? shaded_ : NarrowDraw::kUnshaded;
  if (varies) tint = tint_;
  const float one = draw_.combine.empty() && draw_.fetches[0].full == kFullWideChannel ? 16384 : 32768;
  draw_.tint = channel_words([&](size_t c) { return std::min(rounded(tint[c] * one), 32767); });
  draw_.tint_alpha = tint[kAlpha];
  return true;
}

// A test that no pixel can fail is no test. Nor is one that fails only those which would leave no trace.
void RouteChooser::simplify_alpha_test() {
  draw_.alpha_test = program_->alpha_test;
  if (!draw_.tests_alpha()) return;
  const bool is_opaque = draw_.fetch_count == 0 || draw_.fetches[0].least[1] >> 16 != 0;
  const bool is_even = draw_.combine.empty() && draw_.shaded[kAlpha] == shader::kNoOperand && is_opaque;
  const bool need_not_drop_clear = program_->clear_pixels_vanish && !pipeline_->pixel.test.writes();
  const int most = rounded(draw_.tint_alpha * 255);
  const int least = is_even ? most : std::min(need_not_drop_clear ? 1 : 0, most);
  const auto reference = static_cast<int>(draw_.alpha_reference);
  // Less 1, a comparison has a bit each for less, equal and greater.
  const int possible =
      (least < reference) | (least <= reference && reference <= most) << 1 | (most > reference) << 2;
  if (!(possible & ~(static_cast<int>(draw_.alpha_test) - 1))) draw_.alpha_test = shader::Comparison::Always;
}

Obstacle RouteChooser::prepare(const Interpolants& primitive) {
  if (!is_taken_up_) take_up_piece();
  if (obstacle_ != Obstacle::None) return obstacle_;
  if (!add_varyings(primitive)) return Obstacle::Colours;
  if (draw_.fetch_count > 0 && !kernels_.choose_levels(draw_, primitive, fragments_.machine))
    return Obstacle::LevelOfDetail;
  simplify_alpha_test();
  // The general route filters such a texture in floats, and the last bit can decide a comparison.
  return has_border_ && (draw_.tests_alpha() || program_->is_discontinuous) ? Obstacle::Border
                                                                            : Obstacle::None;
}

bool RouteChooser::can_go_by_rows(const Interpolants& rectangle) const {
  const auto is_upright = [&](const Fetch& fetch) {
    const auto& [first, beside, below] = rectangle.corners;
    return first[fetch.u] == below[fetch.u] && first[fetch.v] == beside[fetch.v];
  };
  // With samples, a pixel's centre may lie outside. Fixed function clamps its colours there, as a strip does.
  const auto is_colour = [&](uint32_t place) {
    return place == shader::kNoOperand ||
           pipeline_->program->pixel.varyings[place].semantic.usage == shader::Usage::Colour;
  };
  const bool shades_alike = pipeline_->pixel.samples == 1 || (!pipeline_->pixel.needs.centroids &&
                                                              std::ranges::all_of(draw_.shaded, is_colour));
  return (!draw_.is_shaded() || shades_alike) &&
         std::ranges::all_of(std::span(draw_.fetches).first(draw_.fetch_count), is_upright);
}

}  // namespace soft9
