#include "blit/float_rows.h"

namespace soft9 {
namespace {

constexpr auto kOnes = [] {
  Row<float, kFloatStrip> row{};
  std::ranges::fill(row.values, 1.0F);
  return row;
}();

double full_scale(const Format& format, int channel) {
  return format.is_float() ? 1 : format.channels[channel].largest();
}

}  // namespace

ChannelMap::ChannelMap(const Format& from, const Format& to, int sum_of) {
  for (int c = 0; c < 4; ++c) {
    if (!from.channels[c].present() || !to.channels[c].present()) {
      source_[c] = kConstant;
      scales_[c] = from.missing_reads_one(c) ? static_cast<float>(full_scale(to, c)) : 0;
      continue;
    }
    source_[c] = from.channels[c] == from.channels[kRed] ? kRed : c;
    scales_[c] = static_cast<float>(full_scale(to, c) / (full_scale(from, c) * sum_of));
  }
}

ConstFloatRows ChannelMap::packable(const FloatRows& working) const {
  ConstFloatRows rows{};
  for (int c = 0; c < 4; ++c) rows[c] = source_[c] == kConstant ? kOnes.values : working[source_[c]];
  return rows;
}

}  // namespace soft9
