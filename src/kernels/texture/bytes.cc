// Sampling of the commonest textures, flat ones whose channels are bytes, with filters in 16-bit lanes.
#include "kernels/texture/address.h"
#include "kernels/vector_channels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Left and right above, then below.
using FourTexels = std::array<U32, 4>;

// The fractions across and down, as the two halves of a lane.
HWY_INLINE I32 fractions_of(const Taps& x, const Taps& y) {
  return hn::ShiftLeft<7>(x.fraction) | hn::ShiftLeft<23>(y.fraction);
}

// kBytes is 0 for texels that are decoded.
template <size_t kBytes, bool kFiltered, bool kByLevel>
class ByteSampling {
 public:
  HWY_INLINE ByteSampling(const Sampler& sampler, SampleScratch& scratch, const ByteProbe& probe)
      : sampler_(sampler),
        scratch_(scratch),
        probe_(probe),
        modes_{sampler.addressing[0], sampler.addressing[1]} {}

  HWY_INLINE void run() {
    // A picture at its own size is often asked to be filtered, and need not be.
    if (!locate() && kFiltered)
      return ByteSampling<kBytes, false, kByLevel>(sampler_, scratch_, probe_).read();
    read();
  }

  HWY_INLINE void read() {
    if constexpr (kBytes == 0) fetch_texels(sampler_, scratch_, kFiltered ? 4 : 1, probe_.lanes);
    const uint8_t* const texels = sampler_.texels;
    size_t at = 0;
    if constexpr (kBytes > 0 && !kByLevel) at = sample_windows(texels);
    for (; at < probe_.lanes; at += kLanes32) put_filtered(fetched(texels, at), at);
  }

 private:
  struct Level {
    I32 width, height, linear;
    U32 base, pitch;
  };

  [[nodiscard]] HWY_INLINE Level first_level() const {
    const int level = sampler_.levels.begin;
    return {ints(std::max(sampler_.size[0] >> level, 1)), ints(std::max(sampler_.size[1] >> level, 1)),
            ints(kFiltered ? -1 : 0), words(sampler_.level_offsets[level]),
            words(sampler_.row_pitches[level])};
  }

  [[nodiscard]] HWY_INLINE Level level_at(size_t at) const {
    const I32 level = get(scratch_.level.data(), at);
    const auto side = [&](size_t axis) SOFT9_LAMBDA {
      return hn::Max(as_ints(words(sampler_.size[axis]) >> as_words(level)), ints(1));
    };
    return {side(0), side(1), get(scratch_.linear.data(), at),
            as_words(by_level(sampler_.level_offsets, level)),
            as_words(by_level(sampler_.row_pitches, level))};
  }

  HWY_INLINE void put_filtered(const FourTexels& texels, size_t at) const {
    Channels16 c = split(texels[0]);
    if constexpr (kFiltered) {
      const I32 fractions = get(scratch_.fractions.data(), at);
      const I16 across = both_from_half<0>(fractions);
      c = lerp(lerp(c, split(texels[1]), across), lerp(split(texels[2]), split(texels[3]), across),
               both_from_half<1>(fractions));
    }
    const auto put_one = [&](I16 value, Lanes<uint32_t>& to) SOFT9_LAMBDA {
      if (kByLevel && probe_.is_second_level)
        value = lerp(hn::BitCast(di16, get(to.data(), at)), value,
                     both_from_half<0>(truncate(get(scratch_.level_share.data(), at) * all(32767))));
      put(as_words(value), to.data(), at);
    };
    put_one(c.first, scratch_.channels[0]);
    if constexpr (kBytes != 1) put_one(c.second, scratch_.channels[1]);
  }

  // Where an upright picture is not shrunk much, a vector's texels are in a few loads of three rows. Goes on
  // for as long as that is so, and gives the lane where it ends.
  HWY_INLINE size_t sample_windows(const uint8_t* texels) const {
    const int level = sampler_.levels.begin;
    const uint32_t pitch = sampler_.row_pitches[level];
    const uint32_t last_row =
        sampler_.level_offsets[level] + (std::max(sampler_.size[1] >> level, 1) - 1) * pitch;
    size_t at = 0;
    for (; at < probe_.lanes; at += kLanes32) {
      const uint32_t* const offsets = &scratch_.offsets[0][at];
      const uint32_t corner =
          std::min({offsets[0], offsets[2], offsets[kLanes32 - 3], offsets[kLanes32 - 1]});
      const U32 from_corner = get(offsets, 0) - words(corner);
      const auto is_lower = hn::RebindMask(du32, as_ints(from_corner) > as_ints(words(pitch - 1)));
      const U32 column = hn::ShiftRight<kBytes / 2>(from_corner - hn::IfThenElseZero(is_lower, words(pitch)));
      U32 beyond = hn::AndNot(words(kLanes32 - 1), kFiltered ? column | (column + words(1)) : column);
      if constexpr (kFiltered)
        beyond = beyond | (get(scratch_.offsets[2].data(), at) - get(offsets, 0) - words(pitch));
      if (!hn::AllTrue(du32, beyond == words(0)) || (kFiltered && !scratch_.neighbours[at / kLanes32])) break;

      const auto row_after = [&](uint32_t offset) { return offset < last_row ? offset + pitch : offset; };
      const auto load_row = [&](uint32_t offset)
                                SOFT9_LAMBDA { return load_words<kBytes>(texels + offset).word[0]; };
      const U32 rows[] = {load_row(corner), load_row(row_after(corner)),
                          load_row(row_after(row_after(corner)))};
      prefetch(texels + corner, size_t{4} * pitch);
      prefetch(texels + corner, size_t{5} * pitch);
      const auto pick = [&](size_t row, uint32_t right) SOFT9_LAMBDA {
        const auto lanes = hn::IndicesFromVec(du32, kFiltered ? column + words(right) : column);
        return hn::IfThenElse(is_lower, hn::TableLookupLanes(rows[row + 1], lanes),
                              hn::TableLookupLanes(rows[row], lanes));
      };
      put_filtered({pick(0, 0), pick(0, 1), pick(1, 0), pick(1, 1)}, at);
    }
    return at;
  }

  // Says whether any lane lies between texels.
  HWY_INLINE bool locate() const {
    const Format& format = *sampler_.format;
    const Shift32 block_width(format.block.width / 2), block_height(format.block.height / 2),
        to_bytes(std::countr_zero(format.bytes));
    Level level = first_level();
    I32 any_fraction = ints(0);
    for (size_t at = 0; at < probe_.lanes; at += kLanes32) {
      if constexpr (kByLevel) level = level_at(at);
      const Taps x = address(modes_[0], get(probe_.u, at), level.width, level.linear);
      const Taps y = address(modes_[1], get(probe_.v, at), level.height, level.linear);
      const auto row_start = [&](I32 row) SOFT9_LAMBDA {
        return level.base + (kBytes ? as_words(row) : block_height.right(as_words(row))) * level.pitch;
      };
      const U32 rows[] = {row_start(y.first), row_start(y.second)};
      const auto put_column = [&](size_t side, I32 column) SOFT9_LAMBDA {
        const U32 offset = kBytes ? hn::ShiftLeft<kBytes / 2>(as_words(column))
                                  : to_bytes.left(block_width.right(as_words(column)));
        unrolled<kFiltered ? 2 : 1>([&](auto below) SOFT9_LAMBDA {
          put(rows[below] + offset, scratch_.offsets[2 * below + side].data(), at);
          if constexpr (kBytes == 0)
            put(as_words(hn::ShiftLeft<2>((below ? y.second : y.first) & ints(3)) | (column & ints(3))),
                scratch_.places[2 * below + side].data(), at);
        });
      };
      put_column(0, x.first);
      if constexpr (kFiltered) {
        const bool neighbours = are_neighbours(x);
        scratch_.neighbours[at / kLanes32] = neighbours;
        if (kBytes == 0 || !neighbours) put_column(1, x.second);
        put(fractions_of(x, y), scratch_.fractions.data(), at);
        any_fraction = any_fraction | x.fraction | y.fraction;
      }
    }
    return !hn::AllTrue(di32, any_fraction == ints(0));
  }

  [[nodiscard]] HWY_INLINE FourTexels fetched(const uint8_t* texels, size_t at) const {
    const auto word = [&](size_t tap)
                          SOFT9_LAMBDA { return get(scratch_.words[0][kFiltered ? tap : 0].data(), at); };
    if constexpr (kBytes == 0) return {word(0), word(1), word(2), word(3)};
    const auto pair = [&](size_t left) SOFT9_LAMBDA {
      return load_neighbours(texels, kBytes, scratch_, left, at, kFiltered);
    };
    const Two<U32> upper = pair(0), lower = kFiltered ? pair(2) : upper;
    return {upper.first, upper.second, lower.first, lower.second};
  }

  const Sampler& sampler_;
  SampleScratch& scratch_;
  const ByteProbe probe_;
  const std::array<Addressing, 2> modes_;
};

template <size_t kBytes, bool kFiltered, bool kByLevel>
HWY_NOINLINE void sample_as(const Sampler& sampler, SampleScratch& scratch, const ByteProbe& probe) {
  ByteSampling<kBytes, kFiltered, kByLevel>(sampler, scratch, probe).run();
}

}  // namespace

void sample_bytes(const Sampler& sampler, SampleScratch& scratch, const ByteProbe& probe) {
  with_constant<4, 1, 2, 0>(sampler.is_decoded() ? 0 : sampler.format->bytes, [&](auto bytes) SOFT9_LAMBDA {
    if (probe.by_level) return sample_as<bytes, true, true>(sampler, scratch, probe);
    if (sampler.magnifies_linearly) return sample_as<bytes, true, false>(sampler, scratch, probe);
    sample_as<bytes, false, false>(sampler, scratch, probe);
  });
}

void bytes_to_floats(const Sampler& sampler, const SampleScratch& scratch, const std::array<float*, 4>& out,
                     size_t lanes) {
  const Format& format = sampler.fetched_format();
  for (int c = 0; c < 4; ++c) {
    float* const to = out[c];
    if (!to) continue;
    const Channel channel = format.channels[c];
    const uint32_t* const from = scratch.channels[channel.shift / 8 % 2].data();
    // A channel is masked where it lies, and one that is missing altogether.
    const bool is_high = channel.shift >= 16;
    const U32 mask = words(!channel.present() ? 0 : is_high ? 0xFFFF0000 : 0xFFFF);
    const U32 missing = words(!channel.present() && format.missing_reads_one(c) ? kFullChannel : 0);
    const F32 scale = all((is_high ? 0x1p-16F : 1) * (1.0F / kFullChannel));
    for (size_t at = 0; at < lanes; at += kLanes32)
      put(to_float((get(from, at) & mask) | missing) * scale, to, at);
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
