#include "kernels/rows_f32.h"

#include "kernels/vector_floats.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

template <class Codec>
HWY_NOINLINE void unpack_with(const Codec codec, const uint8_t* src, const FloatRows out, size_t count,
                              size_t ahead) {
  for_each_step<kLanes32, Codec::kBytes, 0>(
      src, nullptr, count, [&](size_t x, const uint8_t* in, uint8_t*) SOFT9_LAMBDA {
        prefetch(in, ahead);
        const auto pixels = load_words<Codec::kBytes>(in);
        F32 channels[4];
        unrolled<Codec::kChannels>([&](auto c)
                                       SOFT9_LAMBDA { channels[c] = codec.template channel<c>(pixels); });
        unrolled<Codec::kChannels>([&](auto c) SOFT9_LAMBDA {
          if (out[c]) hn::StoreU(channels[c], df32, out[c] + x);
        });
      });
}

void unpack(const Format& format, const uint8_t* src, const FloatRows& out, size_t count, Ahead ahead) {
  const auto wanted =
      std::ranges::find_if(out, [](const float* row) { return row != nullptr; }) - out.begin();
  with_codec(format, format.channels[wanted].stride,
             [&](const auto& codec) SOFT9_LAMBDA { unpack_with(codec, src, out, count, ahead.src); });
}

// Stores value(channel, x) times the channel's scale.
template <class Codec, class Value>
HWY_NOINLINE void pack_with(const Codec codec, const ChannelScales& scales, uint8_t* dst, size_t count,
                            size_t ahead, const Value value) {
  F32 scale[4];
  for (size_t c = 0; c < 4; ++c) scale[c] = hn::Set(df32, scales[c]);
  write_steps<kLanes32, Codec::kBytes>(dst, count, ahead, [&](size_t x, uint8_t* out) SOFT9_LAMBDA {
    store_words(codec.pixels([&](size_t c) SOFT9_LAMBDA { return value(c, x) * scale[c]; }), out);
  });
}

void pack(const Format& format, const ConstFloatRows& in, const ChannelScales& scales, uint8_t* dst,
          size_t count, Ahead ahead) {
  const auto value = [in](size_t c, size_t x) SOFT9_LAMBDA { return at(in[c], x); };
  with_codec(format, format.bytes,
             [&](const auto& codec) SOFT9_LAMBDA { pack_with(codec, scales, dst, count, ahead.dst, value); });
}

void blend_pack(const Format& format, const ConstFloatRows& first, const ConstFloatRows& second, float weight,
                const ChannelScales& scales, uint8_t* dst, size_t count, Ahead ahead) {
  const auto value = [first, second, weight](size_t c, size_t x) SOFT9_LAMBDA {
    return lerp(at(first[c], x), at(second[c], x), hn::Set(df32, weight));
  };
  with_codec(format, format.bytes,
             [&](const auto& codec) SOFT9_LAMBDA { pack_with(codec, scales, dst, count, ahead.dst, value); });
}

void blend(const float* first, const float* second, float weight, float* out, size_t count) {
  const F32 weights = hn::Set(df32, weight);
  generate(out, count,
           [&](size_t x) SOFT9_LAMBDA { return lerp_any_magnitude(at(first, x), at(second, x), weights); });
}

void accumulate(float* sum, float keep, const float* addend, float weight, size_t count) {
  generate(sum, count, [&](size_t x) SOFT9_LAMBDA {
    return at(sum, x) * hn::Set(df32, keep) + at(addend, x) * hn::Set(df32, weight);
  });
}

void limit_to_half(float* row, size_t count) {
  const F32 most = hn::Set(df32, 65504.0F);
  generate(row, count, [&](size_t x) SOFT9_LAMBDA {
    const F32 v = at(row, x);
    return hn::IfThenElse(hn::IsFinite(v), hn::Min(hn::Max(v, hn::Neg(most)), most), v);
  });
}

void limit_to_unit(float* row, size_t count) {
  generate(row, count, [&](size_t x) SOFT9_LAMBDA { return clamp_to(at(row, x), hn::Set(df32, 1)); });
}

void blend_yuv(const YuvCoefficients<float>& shared_matrix, const ConstFloatRows& first_rows,
               const ConstFloatRows& second_rows, float luma_weight, float chroma_weight,
               const FloatRows& out_rows, size_t count) {
  const YuvCoefficients<float> m = shared_matrix;
  const ConstFloatRows first = first_rows;
  const ConstFloatRows second = second_rows;
  const FloatRows out = out_rows;

  for (size_t x = 0; x < count; x += kLanes32) {
    const auto blended = [&](int c, float weight, float zero) SOFT9_LAMBDA {
      return lerp(at(first[c], x), at(second[c], x), all(weight)) - all(zero);
    };
    const F32 y = blended(kLuma, luma_weight, m.black) * all(m.luma);
    const F32 u = blended(kChromaU, chroma_weight, m.neutral);
    const F32 v = blended(kChromaV, chroma_weight, m.neutral);
    hn::StoreU(y + v * all(m.red_v), df32, out[kRed] + x);
    hn::StoreU(y + u * all(m.green_u) + v * all(m.green_v), df32, out[kGreen] + x);
    hn::StoreU(y + u * all(m.blue_u), df32, out[kBlue] + x);
  }
}

}  // namespace

FloatKernels float_kernels() {
  return {unpack, pack, blend_pack, blend, accumulate, limit_to_half, blend_yuv, limit_to_unit};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
