#include "kernels/convert.h"

#include "kernels/vector_output.h"
#include "kernels/vector_pixels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// The bits of a `to` pixel that are 1 whatever the source pixel holds.
template <size_t kBytes>
uint32_t constant_bits(const Format& from, const Format& to, size_t word) {
  uint32_t bits = unused_bits(to);
  for (int c = 0; c < 4; ++c)
    if (!from.channels[c].present() && from.missing_reads_one(c) && word_of(kBytes, c) == word)
      bits |= to.channels[c].largest() << to.channels[c].shift % 32;
  return bits;
}

// Calls body(in, out) for every kStep pixels, of kIn bytes each in the source and kOut in the destination.
template <size_t kStep, size_t kIn, size_t kOut, class Body>
HWY_INLINE void convert_rows(const RowInput src, RowOutput dst, size_t count, const Body& body) {
  count = join_rows(src, kIn, dst, kOut, count);
  for (int y = 0; y < dst.rows; ++y) {
    if constexpr (kOut % 2 || kScalar) {
      for_each_step<kStep, kIn, kOut>(src.row(y), dst.row(y).data, count,
                                      [&](size_t, const uint8_t* in, uint8_t* out)
                                          SOFT9_LAMBDA { body(in, out); });
    } else {
      constexpr size_t kSteps = divide_up(kCacheLine, kStep * kOut), kRead = kSteps * kStep * kIn;
      using Made = Vectors<kSteps * kStep * kOut / kVector>;
      write_pixels<1, kOut>(dst.row(y), count, [&](size_t x, auto place) SOFT9_LAMBDA {
        uint8_t tail[kRead], made[Made::kBytes];
        const uint8_t* in = src.row(y) + x * kIn;
        place.prefetch(in, kRead, 2 * src.pitch);
        if constexpr (place.may_be_last) in = readable(in, src.row(dst.rows - 1) + count * kIn, tail);
        unrolled<kSteps>([&](auto i) SOFT9_LAMBDA { body(in + i * kStep * kIn, made + i * kStep * kOut); });
        return Made::from(made);
      });
    }
  }
}

// Every channel is a whole byte on both sides.
template <size_t kIn, size_t kOut>
void swizzle(const Format& from, RowInput src, const Format& to, RowOutput dst, size_t count) {
  uint32_t pattern = 0x80808080;
  for (int c = 0; c < 4; ++c) {
    if (!from.channels[c].present() || !to.channels[c].present()) continue;
    pattern ^= (Shuffle::kZero | from.channels[c].shift / 8U) << to.channels[c].shift;
  }
  const U32 picks =
      hn::Set(du32, pattern) + (hn::Iota(du32, 0) & hn::Set(du32, 3)) * hn::Set(du32, 0x04040404);
  const U32 ones = hn::Set(du32, constant_bits<4>(from, to, 0));
  convert_rows<kLanes32, kIn, kOut>(src, dst, count, [&](const uint8_t* in, uint8_t* out) SOFT9_LAMBDA {
    const U8 bytes = hn::BitCast(du8, load_words<kIn>(in).word[0]);
    store_words<kOut>({hn::BitCast(du32, hn::TableLookupBytesOr0(bytes, hn::BitCast(du8, picks))) | ones},
                      out);
  });
}

constexpr int rescaled(int value, int from_bits, int to_bits) {
  const int from = (1 << from_bits) - 1;
  return (2 * value * ((1 << to_bits) - 1) + from) / (2 * from);
}

// MulFixedPoint15 by these takes a channel, shifted to be so many bits wide, to 8 bits; and 8 bits to the
// channel.
constexpr int16_t expanding_factor(int bits, int width = 9) {
  return static_cast<int16_t>(bits ? rescaled(32768 >> (width - bits), bits, 8) : 0);
}
constexpr int16_t reducing_factor(int bits) {
  return static_cast<int16_t>(std::min(rescaled(32768, 8, bits), 32767));
}

// Both factors are exact, and so is going from any channel to any other by way of 8 bits.
constexpr bool byte_conversions_are_exact() {
  const auto times = [](int value, int factor) { return (value * factor + 0x4000) >> 15; };
  unsigned widths = 0;
  for (const Format& format : kFormats)
    for (const Channel channel : format.channels) widths |= format.fits_bytes() ? 1U << channel.bits : 0;
  for (int from = 1; from <= 8; ++from)
    for (int to = 1; to <= 8; ++to)
      if (widths >> from & widths >> to & 1)
        for (int v = 0; v < 1 << from; ++v)
          if (times(times(v << (9 - from), expanding_factor(from)), reducing_factor(to)) !=
              rescaled(v, from, to))
            return false;
  for (const int green : {5, 6})  // as expand_five_bits() takes it
    for (int v = 0; v < 1 << green; ++v)
      if (times(v << 5, expanding_factor(green, green + 5)) != rescaled(v, green, 8)) return false;
  return true;
}
static_assert(byte_conversions_are_exact());

// The channel that lives in byte `index` of an 8888 pixel; alpha's place if none does.
int channel_at_byte(const Format& format, size_t index) {
  for (int c = 0; c < 3; ++c)
    if (format.channels[c].shift == 8 * index) return c;
  return kAlpha;
}

// R5G6B5 and X1R5G5B5 become ARGB in fewer steps than the others: green is as exact from where it lies.
void expand_five_bits(const Format& from, RowInput src, RowOutput dst, size_t count) {
  const Channel green = from.channels[kGreen];
  const U16 five_bits = hn::Set(du16, 31 << 4), green_mask = hn::Set(du16, green.largest() << 5),
            red_shifter = hn::Set(du16, 65536 >> (green.bits + 1));
  const I16 factor = hn::Set(di16, expanding_factor(5)),
            green_factor = hn::Set(di16, expanding_factor(green.bits, green.bits + 5));
  convert_rows<kLanes16, 2, 4>(src, dst, count, [&](const uint8_t* in, uint8_t* out) SOFT9_LAMBDA {
    const auto byte = [](U16 field, I16 by)
                          SOFT9_LAMBDA { return hn::MulFixedPoint15(hn::BitCast(di16, field), by); };
    const U16 pixels = hn::BitCast(du16, load_for_interleaving(in));
    store(opaque_pixels(byte(hn::ShiftLeft<4>(pixels) & five_bits, factor),
                        byte(pixels & green_mask, green_factor),
                        byte(hn::MulHigh(pixels, red_shifter) & five_bits, factor)),
          out);
  });
}

template <size_t kIn, bool kHasAlpha>
void expand_as(const Format& from, RowInput src, const Format& to, RowOutput dst, size_t count) {
  U16 to_top[4], mask[4];
  I16 factor[4];
  for (size_t i = 0; i < 4; ++i) {
    const Channel channel = from.channels[channel_at_byte(to, i)];
    to_top[i] = hn::Set(du16, static_cast<uint16_t>(1U << (16 - channel.shift - channel.bits)));
    mask[i] = hn::Set(du16, static_cast<uint16_t>(channel.largest() << (9 - channel.bits)));
    factor[i] = hn::Set(di16, expanding_factor(channel.bits));
  }
  const uint32_t ones = constant_bits<4>(from, to, 0);
  assert(ones % 0x10000 == 0);  // only alpha can be missing and read as 1
  const U16 high_ones = hn::Set(du16, static_cast<uint16_t>(ones >> 16));
  convert_rows<kLanes16, kIn, 4>(src, dst, count, [&](const uint8_t* in, uint8_t* out) SOFT9_LAMBDA {
    U16 pixels;
    if constexpr (kIn == 1) {
      pixels = hn::PromoteTo(du16, hn::LoadU(hn::Half<decltype(du8)>(), in));
    } else {
      pixels = load(du16, in);
    }
    pixels = hn::BitCast(du16, for_interleaving(pixels));
    const auto byte = [&](size_t i) SOFT9_LAMBDA {
      const U16 nine_bits = hn::ShiftRight<7>(pixels * to_top[i]) & mask[i];
      return hn::BitCast(du16, hn::MulFixedPoint15(hn::BitCast(di16, nine_bits), factor[i]));
    };
    U16 high = byte(2) | high_ones;
    if constexpr (kHasAlpha) high = high | hn::ShiftLeft<8>(byte(3));
    store(interleave_words(hn::BitCast(di16, byte(0) | hn::ShiftLeft<8>(byte(1))), hn::BitCast(di16, high)),
          out);
  });
}

template <size_t kIn>
void expand(const Format& from, RowInput src, const Format& to, RowOutput dst, size_t count) {
  if (kIn == 2 && from.is_five_bits() && to.is_argb()) return expand_five_bits(from, src, dst, count);
  (from.channels[kAlpha].present() ? expand_as<kIn, true> : expand_as<kIn, false>)(from, src, to, dst, count);
}

template <size_t kOut>
void reduce(const Format& from, RowInput src, const Format& to, RowOutput dst, size_t count) {
  I16 factor[4];
  U16 to_place[4];
  for (size_t i = 0; i < 4; ++i) {
    const Channel channel = to.channels[channel_at_byte(from, i)];
    factor[i] = hn::Set(di16, reducing_factor(channel.bits));
    to_place[i] = hn::Set(du16, static_cast<uint16_t>(1U << channel.shift));
  }
  const U16 ones = hn::Set(du16, static_cast<uint16_t>(constant_bits<kOut>(from, to, 0)));
  convert_rows<kLanes16, 4, kOut>(src, dst, count, [&](const uint8_t* in, uint8_t* out) SOFT9_LAMBDA {
    const auto field = [&](size_t i, U16 bytes) SOFT9_LAMBDA {
      return hn::BitCast(du16, hn::MulFixedPoint15(hn::BitCast(di16, bytes), factor[i])) * to_place[i];
    };
    const U16 low_byte = hn::Set(du16, 0xFF);
    const Two<U16> halves = unzip(load(du16, in), load(du16, in + kVector));
    const U16 pixels = field(0, halves.first & low_byte) | field(1, hn::ShiftRight<8>(halves.first)) |
                       field(2, halves.second & low_byte) | field(3, hn::ShiftRight<8>(halves.second)) | ones;
    if constexpr (kOut == 1) {
      const hn::Half<decltype(du8)> half;
      hn::StoreU(hn::DemoteTo(half, hn::BitCast(di16, pixels)), half, out);
    } else {
      store(pixels, out);
    }
  });
}

void convert_bytes(const Format& from, RowInput src, const Format& to, RowOutput dst, size_t count) {
  constexpr std::array kTo8888{expand<1>, expand<2>, swizzle<3, 4>, swizzle<4, 4>};
  constexpr std::array kFrom8888{reduce<1>, reduce<2>, swizzle<4, 3>};
  (to.bytes == 4 ? kTo8888[from.bytes - 1] : kFrom8888[to.bytes - 1])(from, src, to, dst, count);
}

// round(v * M / N) for N = 2^n - 1, as v * (M / N) + round(v * (M % N) / N). That last product is under
// 2^2n, where t / N is (t + t / 2^n) / 2^n.
class Requantizer {
 public:
  explicit Requantizer(Channel from = {}, Channel to = {})
      : whole_(hn::Set(du32, from.present() ? to.largest() / from.largest() : 0)),
        part_(hn::Set(du32, from.present() ? to.largest() % from.largest() : 0)),
        half_(hn::Set(du32, (from.largest() + 1) / 2)),
        from_(from),
        to_(to),
        bits_(from.bits) {}

  [[nodiscard]] HWY_INLINE U32 operator()(U32 word) const {
    const U32 v = from_.from(word);
    const U32 t = v * part_ + half_;
    return to_.placed(v * whole_ + bits_.right(t + bits_.right(t)));
  }

 private:
  U32 whole_, part_, half_;
  Field from_, to_;
  Shift32 bits_;
};

template <size_t kIn, size_t kOut>
void requantize_as(const Format& from, const uint8_t* src, const Format& to, uint8_t* dst, size_t count) {
  Requantizer channels[4];
  for (int c = 0; c < 4; ++c) channels[c] = Requantizer(from.channels[c], to.channels[c]);
  Words<kOut> ones;
  for (size_t w = 0; w < std::size(ones.word); ++w)
    ones.word[w] = hn::Set(du32, constant_bits<kOut>(from, to, w));

  for_each_step<kLanes32, kIn, kOut>(src, dst, count,
                                     [&](size_t, const uint8_t* in, uint8_t* out) SOFT9_LAMBDA {
                                       const Words<kIn> source = load_words<kIn>(in);
                                       Words<kOut> result = ones;
                                       unrolled<4>([&](auto c) SOFT9_LAMBDA {
                                         U32& word = result.word[word_of(kOut, c)];
                                         word = word | channels[c](source.word[word_of(kIn, c)]);
                                       });
                                       store_words(result, out);
                                     });
}

void requantize(const Format& from, const uint8_t* src, const Format& to, uint8_t* dst, size_t count) {
  with_constant<2, 4, 8>(from.bytes, [&](auto in) SOFT9_LAMBDA {
    with_constant<2, 4, 8>(to.bytes, [&](auto out) SOFT9_LAMBDA {
      requantize_as<decltype(in)::value, out>(from, src, to, dst, count);
    });
  });
}

}  // namespace

void decode_dxt(const Format& format, const uint8_t* src, uint8_t* out, size_t out_pitch, size_t blocks);

ConvertKernels convert_kernels() { return {convert_bytes, requantize, decode_dxt}; }

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
