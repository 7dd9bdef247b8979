// Interpolation, arithmetic and tests on rows of fragments.
#include "kernels/shading.h"

#include "kernels/vector_fragments.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

template <class Value>
HWY_INLINE void generate_from(const Gradient& gradient, const FragmentPositions where, float* out,
                              const Value& value) {
  const GradientLanes lanes(gradient);
  generate(out, where.count,
           [&](size_t i) SOFT9_LAMBDA { return value(lanes.at(at(where.x, i), at(where.y, i)), i); });
}

void interpolate(const Gradient& gradient, const FragmentPositions& where, const float* w, float* out) {
  if (w)
    return generate_from(gradient, where, out, [&](F32 v, size_t i) SOFT9_LAMBDA { return v * at(w, i); });
  if (!gradient.constant())
    return generate_from(gradient, where, out, [](F32 v, size_t) SOFT9_LAMBDA { return v; });
  const F32 value = all(gradient.at_origin);
  generate(out, where.count, [&](size_t) SOFT9_LAMBDA { return value; });
}

void reciprocal(const Gradient& gradient, const FragmentPositions& where, float* out) {
  generate_from(gradient, where, out, [](F32 v, size_t) SOFT9_LAMBDA { return all(1) / v; });
}

class TermLanes {
 public:
  explicit TermLanes(const Term& term) : scale_(all(term.scale)), bias_(all(term.bias)), row_(term.row) {}
  [[nodiscard]] HWY_INLINE F32 operator[](size_t i) const { return at(row_, i) * scale_ + bias_; }

 private:
  F32 scale_, bias_;
  const float* row_;
};

void evaluate(Formula formula, const std::array<Term, 4>& terms, bool saturate, float* out, size_t count) {
  const TermLanes a(terms[0]), b(terms[1]), c(terms[2]), d(terms[3]);
  const auto run = [&](const auto& value) SOFT9_LAMBDA {
    if (!saturate) return generate(out, count, value);
    generate(out, count, [&](size_t i) SOFT9_LAMBDA { return clamp_to(value(i), all(1)); });
  };
  switch (formula) {
    case Formula::Copy: return run([&](size_t i) SOFT9_LAMBDA { return a[i]; });
    case Formula::Product: return run([&](size_t i) SOFT9_LAMBDA { return a[i] * b[i]; });
    case Formula::SumOfProducts: return run([&](size_t i) SOFT9_LAMBDA { return a[i] * b[i] + c[i] * d[i]; });
    case Formula::Minimum: return run([&](size_t i) SOFT9_LAMBDA { return hn::Min(a[i], b[i]); });
    case Formula::Maximum: return run([&](size_t i) SOFT9_LAMBDA { return hn::Max(a[i], b[i]); });
  }
}

HWY_INLINE I32 nearest_code(F32 unit, float largest) {
  return truncate(clamp_to(unit * all(largest) + all(0.5F), all(largest)));
}

void look_up(const float* table, int steps, const float* in, float* out, size_t count) {
  generate(out, count, [&](size_t i) SOFT9_LAMBDA {
    return hn::GatherIndex(df32, table, nearest_code(at(in, i), static_cast<float>(steps)));
  });
}

// Less 1, a comparison's value has a bit each for less, equal and greater.
class Comparer {
 public:
  explicit Comparer(Comparison comparison)
      : less_(bit(comparison, 0)), equal_(bit(comparison, 1)), greater_(bit(comparison, 2)) {}
  [[nodiscard]] HWY_INLINE I32 operator()(I32 a, I32 b) const {
    return hn::IfThenElse(a < b, less_, hn::IfThenElse(a == b, equal_, greater_));
  }

 private:
  static I32 bit(Comparison comparison, int index) {
    return hn::Set(di32, -((static_cast<int>(comparison) - 1) >> index & 1));
  }
  I32 less_, equal_, greater_;
};

void test_alpha(Comparison comparison, int reference, const float* alpha, float* mask, size_t count) {
  const Comparer passes(comparison);
  generate(mask, count, [&](size_t i) SOFT9_LAMBDA {
    return hn::BitCast(df32, passes(nearest_code(at(alpha, i), 255), hn::Set(di32, reference)));
  });
}

HWY_INLINE I32 after(StencilOp op, I32 value, I32 reference, I32 largest) {
  const I32 one = hn::Set(di32, 1);
  switch (op) {
    case StencilOp::Keep: break;
    case StencilOp::Zero: return hn::Zero(di32);
    case StencilOp::Replace: return reference;
    case StencilOp::IncrementToLimit: return hn::Min(value + one, largest);
    case StencilOp::DecrementToLimit: return hn::Max(value, one) - one;
    case StencilOp::Invert: return hn::Not(value);
    case StencilOp::Increment: return value + one;
    case StencilOp::Decrement: return value - one;
  }
  return value;
}

HWY_INLINE I32 choose(I32 mask, I32 set, I32 clear) { return (mask & set) | hn::AndNot(mask, clear); }

template <size_t kBytes>
void test_depth_as(const DepthStencilTest test, const StencilFace face, const float* z, uint8_t* buffer,
                   float* mask, size_t count) {
  const bool floats = test.format->family == Family::FloatDepth;
  const Channel depth_bits = tested_depth_bits(*test.format);
  const Channel stencil_bits = test.format->channels[kStencil];
  const Field depth(depth_bits), stencil(stencil_bits);
  const DepthScale scale = depth_scale(depth_bits);
  const Comparer depth_passes(test.depth_test), stencil_passes(face.test);
  const auto ints = [](auto v) SOFT9_LAMBDA { return hn::BitCast(di32, v); };
  const auto constant = [&](uint32_t value) SOFT9_LAMBDA { return ints(hn::Set(du32, value)); };
  const I32 largest = constant(stencil_bits.largest());
  const I32 reference = constant(test.reference) & largest;
  const I32 read_mask = constant(test.read_mask);
  const I32 depth_written = constant(test.writes_depth ? depth_bits.mask() : 0);
  const I32 stencil_written = constant(test.write_mask << stencil_bits.shift & stencil_bits.mask());

  for (size_t i = 0; i < count; i += kLanes32) {
    const U32 word = load_words<kBytes>(buffer + i * kBytes).word[0];
    const F32 unit = clamp_to(at(z, i), all(1));
    const I32 code =
        floats ? ints(unit)
               : truncate(hn::Min(unit * all(scale.factor) + all(scale.rounding), all(scale.largest)));
    const I32 old_stencil = ints(stencil.from(word));
    const I32 stencil_ok = stencil_passes(reference & read_mask, old_stencil & read_mask);
    const I32 depth_ok = depth_passes(code, ints(depth.from(word)));
    const I32 live = ints(at(mask, i));
    const I32 passed = live & stencil_ok & depth_ok;

    const auto result_of = [&](StencilOp op)
                               SOFT9_LAMBDA { return after(op, old_stencil, reference, largest); };
    const I32 new_stencil =
        choose(stencil_ok, choose(depth_ok, result_of(face.on_pass), result_of(face.on_depth_fail)),
               result_of(face.on_fail));
    I32 updated = choose(passed & depth_written, ints(depth.placed(hn::BitCast(du32, code))), ints(word));
    updated = choose(live & stencil_written, ints(stencil.placed(hn::BitCast(du32, new_stencil))), updated);
    store_words<kBytes>({hn::BitCast(du32, updated)}, buffer + i * kBytes);
    hn::StoreU(hn::BitCast(df32, passed), df32, mask + i);
  }
}

void test_depth(const DepthStencilTest& test, int face, const float* z, uint8_t* buffer, float* mask,
                size_t count) {
  with_constant<1, 2, 4>(test.format->bytes, [&](auto bytes) SOFT9_LAMBDA {
    test_depth_as<bytes>(test, test.faces[face], z, buffer, mask, count);
  });
}

void select(const float* mask, const Term& set, const Term& clear, float* out, size_t count) {
  const TermLanes a(set), b(clear);
  generate(out, count,
           [&](size_t i) SOFT9_LAMBDA { return hn::IfThenElse(hn::MaskFromVec(at(mask, i)), a[i], b[i]); });
}

// Blue and red share one vector of 16-bit lanes, green and alpha another. Values are codes times 64.
void blend_sprite(const SpriteBlend& blend, const uint8_t* texels, size_t texel_pitch, uint8_t* dst,
                  size_t pitch, Size size) {
  const auto pair = [&](int shift) SOFT9_LAMBDA {
    const auto factor = [](uint32_t code) { return ((code & 255) * 32767 + 127) / 255; };
    return hn::BitCast(
        di16, hn::Set(du32, factor(blend.colour >> shift) | factor(blend.colour >> (shift + 16)) << 16));
  };
  const I16 tint[2] = {pair(0), pair(8)};
  const I16 picker[2] = {hn::Set(di16, 0x0040), hn::Set(di16, 0x4000)};
  const U8 ones = hn::BitCast(du8, hn::Set(du32, blend.texel_ones));
  const I16 by_alpha = hn::Set(di16, blend.times_alpha ? 0 : 32767);
  const I16 by_cover = hn::Set(di16, blend.keep == SpriteBlend::Keep::Uncovered ? -1 : 0);
  const I16 kept = hn::Set(di16, blend.keep == SpriteBlend::Keep::Nothing ? 0 : 32767);
  alignas(16) static constexpr uint8_t kHighHalves[16] = {2,  3,  2,  3,  6,  7,  6,  7,
                                                          10, 11, 10, 11, 14, 15, 14, 15};
  alignas(16) static constexpr uint8_t kInterleave[16] = {0, 8,  1, 9,  2, 10, 3, 11,
                                                          4, 12, 5, 13, 6, 14, 7, 15};

  for (int y = 0; y < size.height; ++y, texels += texel_pitch, dst += pitch) {
    for_each_step<kLanes32, 4, 4>(
        dst, dst, size.width, [&](size_t x, const uint8_t* in, uint8_t* out) SOFT9_LAMBDA {
          uint8_t tail[kVector];
          prefetch(in, 2 * pitch);
          const U8 texel = load(du8, readable(texels + 4 * x, 4 * (size.width - x), tail)) | ones;
          const I16 source[2] = {hn::MulFixedPoint15(multiply_pairs(texel, picker[0]), tint[0]),
                                 hn::MulFixedPoint15(multiply_pairs(texel, picker[1]), tint[1])};
          const I16 narrow_alpha = hn::BitCast(
              di16, hn::TableLookupBytes(hn::BitCast(du8, source[1]), hn::LoadDup128(du8, kHighHalves)));
          const I16 alpha =
              narrow_alpha + narrow_alpha + hn::ShiftRight<7>(narrow_alpha);  // 16320 becomes 32767
          const auto blended = [&](size_t i) SOFT9_LAMBDA {
            const I16 sum =
                hn::MulFixedPoint15(source[i], alpha | by_alpha) +
                hn::MulFixedPoint15(multiply_pairs(load(du8, in), picker[i]), kept - (alpha & by_cover));
            return hn::ShiftRight<6>(sum + hn::Set(di16, 32));
          };
          store(hn::TableLookupBytes(pack_blocks(blended(0), blended(1)), hn::LoadDup128(du8, kInterleave)),
                out);
        });
  }
}

}  // namespace

void sample(const Sampler& sampler, const Gradient* coordinates, const FragmentPositions& where,
            const std::array<float*, 4>& out);

ShadingKernels shading_kernels() {
  return {interpolate, reciprocal, evaluate, look_up, test_alpha, test_depth, select, sample, blend_sprite};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
