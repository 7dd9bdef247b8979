// Between quads in a render target and one lane each. Only the pixels that are covered are ever written.
#include <bit>

#include "kernels/output/blocks.h"
#include "kernels/vector_floats.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Where a batch's quads are in one sample of an image.
template <size_t kBytes>
class QuadRows {
 public:
  HWY_INLINE QuadRows(const Fragments& f, const Image& image, int sample)
      : quads_(f.quads),
        data_(image.data + sample * image.sample_stride),
        pitch_(image.pitch),
        last_row_(image.size.height - 1),
        in_blocks_(f.in_blocks && kBytes == 4) {}

  [[nodiscard]] HWY_INLINE Words<kBytes> load(size_t at) const {
    const Quad* const quads = quads_ + at / 4;
    if constexpr (kBytes == 4) {
      if (in_blocks_) return {load_block(top(quads[0]), top(quads[0]) + pitch_)};
      const hn::Half<decltype(dblock)> half;
      return {as_words(from_blocks([&](size_t q) SOFT9_LAMBDA {
        return hn::Combine(dblock, hn::LoadU(half, bottom(quads[q])), hn::LoadU(half, top(quads[q])));
      }))};
    } else {
      uint8_t packed[kLanes32 * kBytes];
      for (size_t q = 0; q < kBlocks; ++q) {
        std::memcpy(packed + 4 * q * kBytes, top(quads[q]), 2 * kBytes);
        std::memcpy(packed + (4 * q + 2) * kBytes, bottom(quads[q]), 2 * kBytes);
      }
      return load_words<kBytes>(packed);
    }
  }

  HWY_INLINE void store(const Words<kBytes>& pixels, size_t at, int sample) const {
    const Quad* const quads = quads_ + at / 4;
    if constexpr (kBytes == 4) {
      if (in_blocks_) return store_block(pixels.word[0], top(quads[0]), top(quads[0]) + pitch_);
#if SOFT9_VECTOR_BYTES == 64
      // GCC may make one of these a masked extraction, which faults even on the lanes that it leaves alone.
      const Quad copies[] = {quads[0], quads[1], quads[2], quads[3]};
      return for_each_block(as_bytes(pixels.word[0]), [&](size_t q, auto bytes) SOFT9_LAMBDA {
        const uint32_t mask = copies[q].mask >> 4 * sample;
        _mm_mask_storeu_epi32(top(copies[q]), static_cast<__mmask8>(mask & 3), bytes.raw);
        _mm_mask_storeu_epi32(bottom(copies[q]), static_cast<__mmask8>(mask >> 2 & 3),
                              _mm_unpackhi_epi64(bytes.raw, bytes.raw));
      });
#endif
    }
    uint8_t packed[kLanes32 * kBytes], discarded[kBytes];
    store_words(pixels, packed);
    for (size_t q = 0; q < kBlocks; ++q) {
      const uint32_t mask = quads[q].mask >> 4 * sample;
      uint8_t* const first = top(quads[q]);
      unrolled<4>([&](auto lane) SOFT9_LAMBDA {
        std::memcpy(mask >> lane & 1 ? first + lane / 2 * pitch_ + lane % 2 * kBytes : discarded,
                    packed + (4 * q + lane) * kBytes, kBytes);
      });
    }
  }

 private:
  [[nodiscard]] HWY_INLINE uint8_t* top(const Quad& quad) const {
    return data_ + quad.y * pitch_ + quad.x * kBytes;
  }
  // A quad may hang over the surface's last row. Over its last column it only reads the next row, or the
  // slack.
  [[nodiscard]] HWY_INLINE uint8_t* bottom(const Quad& quad) const {
    return data_ + std::min(quad.y + 1, last_row_) * pitch_ + quad.x * kBytes;
  }

  const Quad* quads_;
  uint8_t* data_;
  size_t pitch_;
  int last_row_;
  bool in_blocks_;
};

// A8R8G8B8 and X8R8G8B8, with less work than any other format.
class ArgbCodec {
 public:
  static constexpr size_t kBytes = 4, kChannels = 4;

  explicit ArgbCodec(const Format& format) : unused_(words(unused_bits(format))) {}

  template <size_t kChannel>
  [[nodiscard]] HWY_INLINE F32 channel(const Words<4>& pixels) const {
    constexpr int kShift = kA8R8G8B8.channels[kChannel].shift;
    return to_float(hn::ShiftRight<kShift>(pixels.word[0]) & words(255));
  }

  template <class Value>
  [[nodiscard]] HWY_INLINE Words<4> pixels(const Value& value) const {
    const auto code = [&](size_t c) SOFT9_LAMBDA {
      return as_words(truncate(clamp_to(value(c) + all(0.5F), all(255))));
    };
    return {code(kBlue) | hn::ShiftLeft<8>(code(kGreen)) | hn::ShiftLeft<16>(code(kRed)) |
            hn::ShiftLeft<24>(code(kAlpha)) | unused_};
  }

 private:
  U32 unused_;
};

template <class Body>
HWY_INLINE void with_target_codec(const Format& format, const Body& body) {
  if (format == kA8R8G8B8 || format == kX8R8G8B8) return body(ArgbCodec(format));
  with_codec(format, format.bytes, body);
}

HWY_INLINE float full_scale(const Format& format, size_t c) {
  return format.is_float() ? 1 : static_cast<float>(format.channels[c].largest());
}

template <class Codec>
HWY_NOINLINE void load_with(const Codec codec, const Instruction& instruction, Machine& machine,
                            const Image& image) {
  const Fragments& f = *machine.fragments;
  const QuadRows<Codec::kBytes> rows(f, image, f.samples.begin);
  float* out[4];
  float scales[4];
  for (size_t c = 0; c < 4; ++c) {
    out[c] = machine.slot(instruction.out[c]);
    scales[c] = 1 / std::max(full_scale(*image.format, c), 1.0F);
  }
  for (size_t at = 0, lanes = machine.lanes; at < lanes; at += kLanes32) {
    const Words<Codec::kBytes> pixels = rows.load(at);
    unrolled<Codec::kChannels>([&](auto c) SOFT9_LAMBDA {
      if (out[c]) put(codec.template channel<c>(pixels) * all(scales[c]), out[c], at);
    });
  }
}

template <class Codec>
HWY_NOINLINE void store_with(const Codec codec, const Instruction& instruction, Machine& machine,
                             const Image& image) {
  constexpr size_t kBytes = Codec::kBytes, kWords = (kBytes + 3) / 4;
  const Fragments& f = *machine.fragments;
  const Format& format = *image.format;
  const float* in[4];
  float scales[4];
  uint32_t kept[4] = {};  // of each word, the bits of channels that are not written
  bool any_kept = false;
  unrolled<4>([&](auto c) SOFT9_LAMBDA {
    const Channel channel = format.channels[c];
    const bool is_written = instruction.in[c] != shader::kNoOperand;
    in[c] = machine.slot(is_written ? instruction.in[c] : 0);
    scales[c] = full_scale(format, c);
    if (is_written || !channel.present()) return;
    kept[channel.shift / 32] |= channel.largest() << channel.shift % 32;
    any_kept = true;
  });

  // Pixels are made once, for all their samples.
  Words<kBytes> made[shader::kBatch / kLanes32];  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const size_t lanes = machine.lanes;
  for (size_t at = 0; at < lanes; at += kLanes32)
    made[at / kLanes32] =
        codec.pixels([&](size_t c) SOFT9_LAMBDA { return get(in[c], at) * all(scales[c]); });
  for (int sample = f.samples.begin; sample < f.samples.end; ++sample) {
    const QuadRows<kBytes> rows(f, image, sample);
    for (size_t at = 0; at < lanes; at += kLanes32) {
      Words<kBytes> pixels = made[at / kLanes32];
      if (HWY_UNLIKELY(any_kept)) {
        const Words<kBytes> old = rows.load(at);
        for (size_t w = 0; w < kWords; ++w)
          pixels.word[w] = (old.word[w] & words(kept[w])) | (pixels.word[w] & words(~kept[w]));
      }
      rows.store(pixels, at, sample);
    }
  }
}

}  // namespace

void load_target(const Instruction& instruction, Machine& machine) {
  const Image& image = machine.fragments->attachments.targets[instruction.which];
  with_target_codec(*image.format,
                    [&](const auto& codec) SOFT9_LAMBDA { load_with(codec, instruction, machine, image); });
}

void store_target(const Instruction& instruction, Machine& machine) {
  const Image& image = machine.fragments->attachments.targets[instruction.which];
  with_target_codec(*image.format,
                    [&](const auto& codec) SOFT9_LAMBDA { store_with(codec, instruction, machine, image); });
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
