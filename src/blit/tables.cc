#include "blit/tables.h"

#include <climits>

namespace soft9 {
namespace {

constexpr int kBlock = Shuffle::kBlock;
constexpr size_t kTablePadding = kRowPadding * sizeof(float);

// Covers a block's sources with the fewest windows: each starts at the lowest byte not yet covered.
// Calls visit(window, start) for each, and returns how many there are.
template <class Visit>
size_t cover(std::span<const int> block, std::span<const int> companions, int readable, const Visit& visit) {
  int covered = 0;
  for (size_t window = 0;; ++window) {
    int lowest = INT_MAX;
    for (const std::span<const int> sources : {block, companions})
      for (const int source : sources) lowest = std::min(lowest, source >= covered ? source : INT_MAX);
    if (lowest == INT_MAX) return window;
    const int start = std::max(std::min(lowest, readable - kBlock), 0);
    visit(window, start);
    covered = start + kBlock;
  }
}

std::span<const int> block_of(std::span<const int> sources, size_t index) {
  sources = sources.subspan(std::min(index * kBlock, sources.size()));
  return sources.first(std::min<size_t>(kBlock, sources.size()));
}

std::vector<int> sample_bytes(const Axis& axis, Range pixels, const SampleLayout& layout, int Tap::*which) {
  std::vector<int> sources;
  sources.reserve(static_cast<size_t>(pixels.size()) * layout.bytes);
  for (int x = pixels.begin; x < pixels.end; ++x) {
    const int offset = layout.offset(axis.tap(x).*which);
    for (int byte = 0; byte < layout.bytes; ++byte) sources.push_back(offset + byte);
  }
  return sources;
}

}  // namespace

ShuffleTable::ShuffleTable(std::span<const int> sources, int readable, std::span<const int> companions)
    : blocks_(round_up(sources.size(), kTablePadding) / kBlock) {
  const size_t used_blocks = divide_up(sources.size(), kBlock);

  for (size_t b = 0; b < used_blocks; ++b)
    windows_ = std::max(windows_,
                        cover(block_of(sources, b), block_of(companions, b), readable, [](size_t, int) {}));

  picks_ = AlignedVector<uint8_t>(windows_ * blocks_ * kBlock, Shuffle::kZero);
  offsets_.resize(windows_ * blocks_);
  for (size_t b = 0; b < used_blocks; ++b) {
    const std::span<const int> wanted = block_of(sources, b);
    cover(wanted, block_of(companions, b), readable, [&](size_t window, int start) {
      // Windows that this block does not need repeat its last, which is in the cache already.
      for (size_t later = window; later < windows_; ++later) offsets_[later * blocks_ + b] = start;
      uint8_t* const picks = picks_.data() + (window * blocks_ + b) * kBlock;
      for (size_t i = 0; i < wanted.size(); ++i)
        if (wanted[i] >= start && wanted[i] < start + kBlock)
          picks[i] = static_cast<uint8_t>(wanted[i] - start);
    });
  }
}

ShuffleTable point_table(const Axis& axis, Range pixels, const SampleLayout& layout) {
  return {sample_bytes(axis, pixels, layout, &Tap::first), layout.row_bytes()};
}

ByteFilterTable::ByteFilterTable(const Axis& axis, Range pixels, const SampleLayout& layout,
                                 std::span<const int> channels)
    : weights_(round_up(pixels.size(), kRowPadding) * channels.size(), 0) {
  for (int x = pixels.begin; x < pixels.end && in_64ths_; ++x) {
    const Tap tap = axis.tap(x);
    in_64ths_ = tap.part * 64 % tap.whole == 0;
  }
  std::vector<int> sources;
  const bool reordered = channels.size() == 4;
  const int count = reordered ? round_up(pixels.size(), 8) : pixels.size();
  sources.reserve(2 * channels.size() * count);
  for (int i = 0; i < count; ++i) {
    const Tap tap = axis.tap(std::min(pixels.begin + (reordered ? packing_order(i) : i), pixels.end - 1));
    const int weight = static_cast<int>(tap.weight());
    for (const int channel : channels) {
      weights_.data()[sources.size() / 2] =
          static_cast<int16_t>(in_64ths_ ? weight / 512 << 8 | (64 - weight / 512) : weight);
      sources.push_back(layout.offset(tap.first) + channel);
      sources.push_back(layout.offset(tap.second) + channel);
    }
  }
  pairs_ = ShuffleTable(sources, layout.row_bytes());
}

template <class T>
TapTable<T>::TapTable(const Axis& axis, Range pixels, const SampleLayout& layout)
    : weights_(round_up(pixels.size(), kRowPadding), 0) {
  for (int x = pixels.begin; x < pixels.end; ++x) {
    const Tap tap = axis.tap(x);
    if constexpr (std::is_floating_point_v<T>) {
      weights_.data()[x - pixels.begin] = tap.fraction();
    } else {
      weights_.data()[x - pixels.begin] = static_cast<T>(tap.weight());
    }
  }
  const std::vector<int> firsts = sample_bytes(axis, pixels, layout, &Tap::first);
  const std::vector<int> seconds = sample_bytes(axis, pixels, layout, &Tap::second);
  first_ = ShuffleTable(firsts, layout.row_bytes(), seconds);
  second_ = ShuffleTable(seconds, layout.row_bytes(), firsts);
}

template class TapTable<int16_t>;
template class TapTable<float>;

}  // namespace soft9
