#include "raster/fragments.h"

namespace soft9 {
namespace {

constexpr int kSrgbSteps = 4080;  // 16 to each 8-bit code
using SrgbTable = std::array<float, kSrgbSteps + 1>;

template <float (*kFunction)(float)>
const float* srgb_table() {
  static const struct Table {
    SrgbTable values;
    Table() {
      for (int i = 0; i <= kSrgbSteps; ++i) values[i] = kFunction(static_cast<float>(i) / kSrgbSteps);
    }
  } table;
  return table.values.data();
}

uint8_t* pixel_of(const Image& image, Point p) {
  return image.data + p.y * image.pitch + static_cast<size_t>(p.x) * image.format->bytes;
}

// Most spans are a few pixels, for which a call costs more than the copy.
void copy_span(const uint8_t* from, uint8_t* to, size_t bytes) {
  if (bytes >= 16 && bytes <= 64) {
#pragma GCC unroll 4
    for (size_t at = 0; at < 64; at += 16)
      std::memcpy(to + std::min(at, bytes - 16), from + std::min(at, bytes - 16), 16);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

Fragments::Fragments(const Kernels& kernels) : kernels_(kernels) {
  registers_[static_cast<size_t>(Register::Zeros)] = {};
}

void Fragments::begin(const Primitive& primitive, const Gradient* gradients, const Image& target,
                      const Image& depth, float z_offset) {
  primitive_ = &primitive;
  gradients_ = gradients;
  target_ = target;
  depth_ = depth;
  z_offset_ = z_offset;
}

void Fragments::add(int y, Range columns) {
  while (columns.size() > 0) {
    const int count = std::min(columns.size(), kMost - count_);
    spans_[span_count_++] = {{columns.begin, y}, count};
    __builtin_prefetch(pixel_of(target_, {columns.begin, y}));
    // Sixteen at a time, into the rows' padding: a short span then takes no branch that depends on its
    // length.
    const auto across = static_cast<float>(columns.begin - primitive_->bounds.left);
    const auto down = static_cast<float>(y - primitive_->bounds.top);
    using Four = float __attribute__((vector_size(16)));
    Four xs = Four{0, 1, 2, 3} + across;
    const Four ys = Four{} + down;
    for (int i = 0; i < count; i += 16) {
#pragma GCC unroll 4
      for (int at = 0; at < 16; at += 4) {
        std::memcpy(&x_.values[count_ + i + at], &xs, sizeof xs);
        std::memcpy(&y_.values[count_ + i + at], &ys, sizeof ys);
        xs += 4;
      }
    }
    count_ += count;
    columns.begin += count;
    if (count_ == kMost) flush();
  }
}

void Fragments::gather(const Image& image) {
  uint8_t* to = pixels_.data();
  for (const Span& span : std::span(spans_).first(span_count_)) {
    const size_t bytes = static_cast<size_t>(span.count) * image.format->bytes;
    if (bytes <= 64 && static_cast<size_t>(span.at.x) * image.format->bytes + 64 <= image.pitch) {
      std::memcpy(to, pixel_of(image, span.at), 64);  // more than is needed, but still of this thread's row
    } else {
      std::memcpy(to, pixel_of(image, span.at), bytes);
    }
    to += bytes;
  }
}

void Fragments::scatter(const Image& image) {
  const uint8_t* from = pixels_.data();
  for (const Span& span : std::span(spans_).first(span_count_)) {
    const size_t bytes = static_cast<size_t>(span.count) * image.format->bytes;
    copy_span(from, pixel_of(image, span.at), bytes);
    from += bytes;
  }
}

FloatRows Fragments::four_rows(Register first) {
  Floats* const rows = &registers_[static_cast<size_t>(first)];
  return {rows[0].data(), rows[1].data(), rows[2].data(), rows[3].data()};
}

void Fragments::cover(const Instruction& instruction) {
  const PixelState& state = primitive_->program->state;
  float* const mask = row(instruction.out);
  kernels_.shading.test_alpha(state.alpha_test, state.alpha_reference, row(instruction.in[0].reg), mask,
                              count_);
  if (!state.depth_stencil) return;
  gather(depth_);
  kernels_.shading.test_depth(*state.depth_stencil, primitive_->counter_clockwise, row(instruction.in[1].reg),
                              pixels_.data(), mask, count_);
  scatter(depth_);
}

void Fragments::execute(const Instruction& instruction, const FragmentPositions& where, const float* w) {
  const Program& program = *primitive_->program;
  const ShadingKernels& shading = kernels_.shading;
  const Values& in = instruction.in;
  float* const out = row(instruction.out);
  switch (instruction.kind) {
    using enum Instruction::Kind;
    case Interpolate: {
      Gradient gradient = gradients_[program.gradient_of(instruction.index)];
      const bool is_depth = instruction.index == kZ;
      if (is_depth) gradient.at_origin += z_offset_;
      shading.interpolate(gradient, where, is_depth ? nullptr : w, out);
      // Here a pixel's centre may lie outside the primitive, where colours run past 0 and 1.
      if (!is_depth && (primitive_->antialiased || std::holds_alternative<Line>(primitive_->shape))) {
        const Term colour = term({instruction.out});
        shading.evaluate(Formula::Copy, {colour, colour, colour, colour}, true, out, where.count);
      }
      return;
    }
    case Sample:
      if (const auto& sampler = program.state.stages[instruction.index].sampler)
        shading.sample(*sampler,
                       &gradients_[program.gradient_of(kTextureCoordinates + 3 * instruction.index)], where,
                       four_rows(instruction.out));
      return;
    case ReadTarget:
      gather(target_);
      return kernels_.floats.unpack(*target_.format, pixels_.data(), four_rows(instruction.out),
                                    round_up(where.count, 8), {});
    case Evaluate:
      return shading.evaluate(instruction.formula, {term(in[0]), term(in[1]), term(in[2]), term(in[3])},
                              instruction.saturate, out, where.count);
    case ToLinear:
      return shading.look_up(srgb_table<srgb_to_linear>(), kSrgbSteps, row(in[0].reg), out, where.count);
    case ToSrgb:
      return shading.look_up(srgb_table<linear_to_srgb>(), kSrgbSteps, row(in[0].reg), out, where.count);
    case Cover: return cover(instruction);
    case Select: return shading.select(row(in[0].reg), term(in[1]), term(in[2]), out, where.count);
  }
}

void Fragments::flush() {
  if (count_ == 0) return;
  const Program& program = *primitive_->program;
  const FragmentPositions where{x_.data(), y_.data(), static_cast<size_t>(count_)};
  const Gradient& inverse_w = gradients_[program.gradient_of(kInverseW)];
  const bool perspective = !inverse_w.constant() || inverse_w.at_origin != 1;
  if (perspective) kernels_.shading.reciprocal(inverse_w, where, w_.data());
  for (const Instruction& instruction : program.instructions)
    execute(instruction, where, perspective ? w_.data() : nullptr);

  if (program.writes_target) {
    const Format& format = *target_.format;
    ConstFloatRows rows{};
    ChannelScales scales{};
    for (int c = 0; c < 4; ++c) {
      rows[c] = row(program.result[c].reg);
      scales[c] = program.result[c].scale *
                  (format.is_float() ? 1 : static_cast<float>(format.channels[c].largest()));
    }
    kernels_.floats.pack(format, rows, scales, pixels_.data(), round_up(where.count, 8), {});
    scatter(target_);
  }
  count_ = span_count_ = 0;
}

}  // namespace soft9
