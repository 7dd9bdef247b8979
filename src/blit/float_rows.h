// The two ends of a trip through floats: which channels to unpack, and how to pack them again.
#pragma once

#include "blit/strips.h"

namespace soft9 {

inline constexpr int kFloatStrip = 512;

template <size_t kCount = kFloatStrip>
using FloatPlanes = std::array<Row<float, kCount>, 4>;

// Carries the channels of one RGB format to those of another. Only those that both have are worked on,
// and luminance only once.
class ChannelMap {
 public:
  // `sum_of` samples are added up in each integer value.
  ChannelMap(const Format& from, const Format& to, int sum_of = 1);

  [[nodiscard]] bool reads(int channel) const { return source_[channel] == channel; }
  [[nodiscard]] bool reads_any() const { return reads(kRed) || reads(kAlpha); }
  [[nodiscard]] const ChannelScales& scales() const { return scales_; }

  // The rows of `planes` that are worked on; the others are null.
  template <size_t kCount>
  [[nodiscard]] FloatRows working(FloatPlanes<kCount>& planes) const {
    FloatRows rows{};
    for (int c = 0; c < 4; ++c) rows[c] = reads(c) ? planes[c].data() : nullptr;
    return rows;
  }

  // A row for each destination channel, of at most kFloatStrip values.
  [[nodiscard]] ConstFloatRows packable(const FloatRows& working) const;

 private:
  static constexpr int kConstant = -1;
  std::array<int, 4> source_{};
  ChannelScales scales_{};
};

// A 32-bit float may be beyond the largest half, where a store must clamp.
inline void limit_for(const Format& from, const Format& to, const FloatRows& rows, size_t count,
                      const Kernels& kernels) {
  if (from.family != Family::Float || to.family != Family::Half) return;
  for (float* const row : rows)
    if (row) kernels.floats.limit_to_half(row, count);
}

}  // namespace soft9
