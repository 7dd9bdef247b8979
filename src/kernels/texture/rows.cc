// Probes of an upright picture that is not shrunk. Two vectors of quads are then two rows of pixels, which
// have the same columns of texels, all in one load. The results are those of any other way.
#include "kernels/texture/steps.h"
#include "kernels/vector_channels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// From two vectors of quads to their top and their bottom row, or back.
template <class V>
HWY_INLINE Two<V> exchanged(V a, V b) {
  const hn::Repartition<uint64_t, decltype(du32)> pairs;
  return {
      hn::BitCast(hn::DFromV<V>(), hn::InterleaveLower(pairs, hn::BitCast(pairs, a), hn::BitCast(pairs, b))),
      hn::BitCast(hn::DFromV<V>(), hn::InterleaveUpper(pairs, hn::BitCast(pairs, a), hn::BitCast(pairs, b)))};
}

// The two rows of texels of a row of pixels.
struct TexelRows {
  const uint8_t *upper, *lower;  // the same, if the lower has no weight
  int16_t weight;
};

template <size_t kBytes>
class RowSampling {
 public:
  HWY_INLINE RowSampling(const Sampler& sampler, SampleScratch& scratch, const Probe& probe)
      : sampler_(sampler), scratch_(scratch), probe_(probe), level_(probe.level) {}

  HWY_INLINE VectorSet run() const {
    const Addressing across = sampler_.addressing[0];
    const I32 width = ints(std::max(sampler_.size[0] >> level_, 1)), linear = ints(-probe_.filters);
    const I32 last_position = hn::ShiftLeft<8>(width) - ints(probe_.filters ? 256 : 1);
    const float *const u = probe_.u, *const v = probe_.v;
    std::array<TexelRows, 2> rows{};
    U32 v_of_rows = hn::Not(as_words(get(v, 0)));
    VectorSet left = probe_.vectors, both = 3;
    for (size_t at = 0; both && (left & both) == both; left ^= both, both <<= 2, at += 2 * kLanes32) {
      const Two<F32> row_u = exchanged(get(u, at), get(u, at + kLanes32));
      const U32 own_v = as_words(get(v, at));
      if (!hn::AllTrue(du32, own_v == v_of_rows)) {
        if (!find_rows(v + at, rows)) break;
        v_of_rows = own_v;
      }
      const I32 x = position_inside(across, row_u.first, width, linear), column = hn::ShiftRight<8>(x);
      const int32_t first = hn::GetLane(column);
      const I32 index = column - ints(first);
      const U32 faults = (as_words(row_u.first) ^ as_words(row_u.second)) |
                         (own_v ^ as_words(get(v, at + kLanes32))) |
                         as_words((index & ints(-int{kLanes32})) | hn::ShiftRight<31>(last_position - x));
      if (!hn::AllTrue(du32, faults == words(0))) break;
      sample(rows, first * kBytes, index, x & linear & ints(255), at);
    }
    return left;
  }

 private:
  HWY_NOINLINE bool find_rows(const float* v, std::array<TexelRows, 2>& rows) const {
    if (!hn::AllTrue(df32, get(v, 0) == hn::IfThenElse(hn::RebindMask(df32, quad_row() == ints(0)), all(v[0]),
                                                       all(v[2]))))
      return false;
    const int height = std::max(sampler_.size[1] >> level_, 1);
    alignas(kVector) int32_t y[kLanes32];
    put(position_inside(sampler_.addressing[1], get(v, 0), ints(height), ints(-probe_.filters)), y, 0);
    const auto start = [&](int row) {
      return sampler_.texels + sampler_.level_offsets[level_] +
             static_cast<size_t>(row) * sampler_.row_pitches[level_];
    };
    for (size_t i = 0; i < 2; ++i) {
      const int upper = y[2 * i] >> 8, weight = probe_.filters ? y[2 * i] & 255 : 0;
      rows[i] = {start(upper),
                 start(weight == 0          ? upper
                       : upper + 1 < height ? upper + 1
                                            : 0),
                 static_cast<int16_t>(weight << 7)};
    }
    return true;
  }

  HWY_INLINE void sample(const std::array<TexelRows, 2>& rows, size_t offset, I32 index, I32 fraction,
                         size_t at) const {
    const auto lanes = hn::IndicesFromVec(du32, index);
    const bool filters = !hn::AllTrue(di32, fraction == ints(0));
    const I16 right_weight = both_from_half<0>(hn::ShiftLeft<7>(fraction));
    const auto read = [&](const uint8_t* row) SOFT9_LAMBDA {
      const auto texels = [&](size_t step) SOFT9_LAMBDA {
        return split(hn::TableLookupLanes(load_words<kBytes>(row + offset + step).word[0], lanes));
      };
      return filters ? lerp(texels(0), texels(kBytes), right_weight) : texels(0);
    };
    const auto& [top, bottom] = rows;
    const Channels16 first = read(top.upper), second = top.weight ? read(top.lower) : first;
    const Channels16 third = bottom.upper == top.upper   ? first
                             : bottom.upper == top.lower ? second
                                                         : read(bottom.upper);
    const Channels16 fourth = !bottom.weight              ? third
                              : bottom.lower == top.lower ? second
                                                          : read(bottom.lower);
    const Channels16 above = lerp(first, second, hn::Set(di16, top.weight)),
                     below = lerp(third, fourth, hn::Set(di16, bottom.weight));
    const auto put_half = [&](size_t half, const Two<I16>& quads) SOFT9_LAMBDA {
      put(as_words(quads.first), scratch_.channels[half].data(), at);
      put(as_words(quads.second), scratch_.channels[half].data(), at + kLanes32);
    };
    put_half(0, exchanged(above.first, below.first));
    if constexpr (kBytes > 1) put_half(1, exchanged(above.second, below.second));
  }

  const Sampler& sampler_;
  SampleScratch& scratch_;
  const Probe& probe_;
  int level_;
};

}  // namespace

VectorSet sample_rows(const Sampler& sampler, SampleScratch& scratch, const Probe& probe) {
  if (probe.v[0] != probe.v[1] || probe.u[0] != probe.u[2]) return probe.vectors;
  VectorSet left = 0;
  with_constant<4, 1, 2>(sampler.format->bytes, [&](auto bytes) SOFT9_LAMBDA {
    left = RowSampling<bytes>(sampler, scratch, probe).run();
  });
  return left;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
