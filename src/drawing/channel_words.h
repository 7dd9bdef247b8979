// Numbers for the four channels of a pixel, as kernels that work in 16-bit lanes load them.
#pragma once

#include "format/format.h"

namespace soft9 {

// What stands for 1: a byte's code times 64, and twice that where a byte would be too coarse.
inline constexpr int16_t kFullChannel = 255 * 64, kFullWideChannel = 2 * kFullChannel;

// Blue and red, and then green and alpha: the even and the odd bytes of A8R8G8B8.
using ChannelWords = std::array<uint32_t, 2>;

// Of value(channel), which fits 16 bits.
template <class Value>
constexpr ChannelWords channel_words(const Value& value) {
  const auto word = [&](size_t low, size_t high) {
    return static_cast<uint32_t>(value(low)) | static_cast<uint32_t>(value(high)) << 16;
  };
  return {word(kBlue, kRed), word(kGreen, kAlpha)};
}

// How pixels of one or two bytes become such lanes. Each channel is lifted to the top of its own, masked, and
// scaled from there; a missing one becomes 0.
struct Widening {
  ChannelWords lifts{}, masks{}, scales{};

  template <int kFull>
  static constexpr Widening of(const Format& format) {
    const Channels& channels = format.channels;
    return {channel_words([&](size_t c) {
              return channels[c].present() ? 1 << (16 - channels[c].bits - channels[c].shift) : 0;
            }),
            channel_words([&](size_t c) { return kOnTop[channels[c].bits]; }),
            channel_words([&](size_t c) { return kScales<kFull>[channels[c].bits]; })};
  }

 private:
  // By a channel's width.
  static constexpr std::array<int, 9> kOnTop{0,      0x8000, 0xC000, 0xE000, 0xF000,
                                             0xF800, 0xFC00, 0xFE00, 0xFF00};
  template <int kFull>
  static constexpr auto kScales = [] {
    std::array<int, kOnTop.size()> by_width{};
    for (size_t bits = 1; bits < by_width.size(); ++bits)
      by_width[bits] = ((kFull << 16) - 1) / kOnTop[bits] + 1;
    return by_width;
  }();
};

}  // namespace soft9
