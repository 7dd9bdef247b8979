// A horizontal filter wants source bytes from anywhere in a row, but a shuffle reaches only a window of 16,
// 64 or 128. So each table starts as a plain list of the source byte that each output byte wants, and
// ShuffleTable turns that into windows: where to load, and which of the loaded bytes to pick. A vector whose
// bytes do not fit one window takes further passes, each of which picks zeros for the bytes that another has.
//
// POINT from 12 pixels of four bytes to 4 reads pixels 1, 4, 7 and 10: bytes 4-7, 16-19, 28-31 and 40-43.
// With windows of 16, the first pass loads at 4 and picks its bytes 0-3 and 12-15; the second does the same
// at 28.
#include "blit/tables.h"

#include <bit>
#include <cassert>
#include <climits>
#include <functional>

namespace soft9 {
namespace {

constexpr int kBlock = Shuffle::kBlock;
constexpr int kWindowedVector = 64;

template <class Visit>
void for_each_set_bit(uint64_t bits, const Visit& visit) {
  for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

template <int kCount>
Range span_of(const int* sources) {
  int lowest = INT_MAX, highest = 0;
  for (int i = 0; i < kCount; ++i) {
    lowest = std::min(lowest, sources[i]);
    highest = std::max(highest, sources[i]);
  }
  return {lowest, highest + 1};
}

// Where a window starts that has the lowest of the wanted bytes. With none left, it is one that is in the
// cache.
template <int kCount>
int window_start(const int* sources, uint64_t wanted, int readable, int window) {
  int lowest = INT_MAX;
  if (wanted == 0 || wanted == ~uint64_t{0} >> (64 - kCount)) {
    lowest = span_of<kCount>(sources).begin;
  } else {
    for_each_set_bit(wanted, [&](int i) { lowest = std::min(lowest, sources[i]); });
  }
  return std::max(std::min(lowest, readable - window), 0);
}

// Kernels work on whole steps, so tables repeat the last pixel.
Tap tap_at(const Columns& columns, int index) {
  return columns.axis.tap(std::min(columns.pixels.begin + index, columns.pixels.end - 1));
}

// Where a pixel's two bytes are, if each half of a block has those of the same four pixels.
int place_in_halves(int pixel) { return pixel / 4 * kBlock + pixel % 4 * 2; }

// Two offsets in a source row, and the second's weight in 256ths.
struct ByteTap {
  int first, second, second_weight;
};

ByteTap byte_tap_at(const Columns& columns, int index) {
  const Tap tap = tap_at(columns, index).in_bytes();
  return {columns.layout.offset(tap.first), columns.layout.offset(tap.second), static_cast<int>(tap.part)};
}

ShuffleTable taps_sharing_blocks(std::span<const int> sources, const Columns& columns) {
  ShuffleTable taps(sources, columns.layout.row_bytes(), columns.shape);
  taps.share_between_blocks(columns.shape);
  return taps;
}

FilterTable<int16_t> yuv_word_table(const Columns& columns) {
  const int count = round_up(columns.pixels.size(), kRowPadding);
  std::vector<int> sources(size_t{4} * count);
  FilterTable<int16_t> table;
  table.weights.resize(count);
  for (int i = 0; i < count; ++i) {
    const int pixel = interleaved_pixel(i, columns.shape);
    const Tap tap = tap_at(columns, pixel);
    table.weights.data()[i] = tap.weight();
    for (const int byte : {0, 1}) {
      sources[place_in_halves(pixel) + byte] = columns.layout.offset(tap.first) + byte;
      sources[place_in_halves(pixel) + kBlock / 2 + byte] = columns.layout.offset(tap.second) + byte;
    }
  }
  table.taps = taps_sharing_blocks(sources, columns);
  return table;
}

}  // namespace

ShuffleTable::ShuffleTable(std::span<const int> sources, int readable, VectorShape shape)
    : vectors_(sources.size() / shape.bytes) {
  assert(sources.size() % shape.bytes == 0);
  const auto vector = [&](size_t index) { return sources.subspan(index * shape.bytes, shape.bytes); };
  if (shape.style != ShuffleStyle::Blocks)
    for (size_t v = 0; v < vectors_; ++v)
      double_window_ |= span_of<kWindowedVector>(vector(v).data()).size() > kWindowedVector;

  std::vector<uint64_t> wanted(vectors_, ~uint64_t{0} >> (64 - shape.bytes));
  while (std::ranges::any_of(wanted, std::identity())) {
    picks_.resize(++passes_ * sources.size());
    std::fill_n(picks_.data() + (passes_ - 1) * sources.size(), sources.size(), Shuffle::kZero);
    if (shape.style == ShuffleStyle::Words) words_.resize(passes_ * sources.size() / 4);
    for (size_t v = 0; v < vectors_; ++v) {
      if (shape.style == ShuffleStyle::Words) {
        add_words(vector(v).data(), readable, wanted[v]);
      } else if (shape.style == ShuffleStyle::Bytes) {
        wanted[v] &= ~add_window<kWindowedVector>(vector(v).data(), wanted[v], readable, window());
      } else {
        for (int at = 0; at < shape.bytes; at += kBlock)
          wanted[v] &=
              ~(add_window<kBlock>(&vector(v)[at], wanted[v] >> at & 0xFFFF, readable, kBlock) << at);
      }
    }
  }
}

template <int kCount>
uint64_t ShuffleTable::add_window(const int* sources, uint64_t wanted, int readable, int window) {
  const int start = window_start<kCount>(sources, wanted, readable, window);
  uint8_t* const picks = picks_.data() + offsets_.size() * kCount;
  offsets_.push_back(start);
  if (passes_ == 1 && span_of<kCount>(sources).end <= start + window) {  // as is usual
    std::array<uint8_t, kCount> all;
    for (int i = 0; i < kCount; ++i) all[i] = static_cast<uint8_t>(sources[i] - start);
    std::ranges::copy(all, picks);
    return wanted;
  }
  uint64_t picked = 0;
  for_each_set_bit(wanted, [&](int i) {
    if (sources[i] >= start + window) return;
    picks[i] = static_cast<uint8_t>(sources[i] - start);
    picked |= uint64_t{1} << i;
  });
  return picked;
}

void ShuffleTable::add_words(const int* sources, int readable, uint64_t& wanted) {
  const int start = window_start<kWindowedVector>(sources, wanted, readable, window());
  uint8_t* const picks = picks_.data() + offsets_.size() * kWindowedVector;
  uint32_t* words = words_.data() + offsets_.size() * kWindowedVector / 4;
  uint64_t picked = 0;
  for (int first = 0; first < kWindowedVector; first += kBlock, words += 4) {
    std::array<uint8_t, Shuffle::kWidestWindow / 4> places{};  // of the window's words in this block, from 1
    uint8_t taken = 0;
    for_each_set_bit(wanted & uint64_t{0xFFFF} << first, [&](int i) {
      const auto byte = static_cast<unsigned>(sources[i] - start);
      if (std::cmp_greater_equal(byte, window())) return;
      uint8_t& place = places[byte / 4];
      if (!place) {
        if (taken == 4) return;
        words[taken] = byte / 4;
        place = ++taken;
      }
      picks[i] = static_cast<uint8_t>((place - 1) * 4 + byte % 4);
      picked |= uint64_t{1} << i;
    });
  }
  wanted &= ~picked;
  offsets_.push_back(start);
}

void ShuffleTable::move_window(size_t index, size_t bytes, uint32_t offset) {
  const uint32_t back = std::exchange(offsets_[index], offset) - offset;
  for (uint8_t& pick : picks_of(index, bytes)) pick = static_cast<uint8_t>(pick + back);
}

bool ShuffleTable::share_windows(size_t bytes, size_t apart) {
  if (passes_ > 1 || double_window_) return false;
  assert(offsets_.size() % (2 * apart) == 0);
  const auto shared_offset = [&](size_t i) { return std::min(offsets_[i], offsets_[i ^ apart]); };
  for (size_t i = 0; i < offsets_.size(); ++i)
    if (offsets_[i] + std::ranges::max(picks_of(i, bytes)) >= shared_offset(i) + bytes) return false;

  for (size_t i = 0; i < offsets_.size(); ++i) move_window(i, bytes, shared_offset(i));
  return true;
}

void ShuffleTable::adjoin_blocks(VectorShape shape) {
  if (shape.bytes != 2 * kBlock || passes_ > 1 || pairs_share_) return;
  const auto adjoin = [&](int vector) {
    const size_t i = size_t{2} * vector;
    const int lower = static_cast<int>(offsets_[i]), upper = static_cast<int>(offsets_[i + 1]) - kBlock;
    const int start = std::min(lower, upper);
    const int last = std::max(lower + std::ranges::max(picks_of(i, kBlock)),
                              upper + std::ranges::max(picks_of(i + 1, kBlock)));
    if (start < 0 || last >= start + kBlock) return false;
    move_window(i, kBlock, start);
    move_window(i + 1, kBlock, start + kBlock);
    return true;
  };
  const int vectors = static_cast<int>(vectors_);
  adjoining_ = {vectors / 2, vectors / 2};
  while (adjoining_.begin > 0 && adjoin(adjoining_.begin - 1)) --adjoining_.begin;
  while (adjoining_.end < vectors && adjoin(adjoining_.end)) ++adjoining_.end;
}

void ShuffleTable::share_between_vectors(VectorShape shape) {
  const int bytes = shape.style == ShuffleStyle::Blocks ? kBlock : shape.bytes;
  pairs_share_ = shape.style != ShuffleStyle::Words && share_windows(bytes, shape.bytes / bytes);
}

void ShuffleTable::swap_quarters_if_shorter(std::vector<int> sources, int readable, VectorShape shape) {
  if (shape.bytes != 2 * kBlock || passes_ != 2) return;
  for (auto vector = sources.begin(); vector != sources.end(); vector += shape.bytes)
    std::swap_ranges(vector + kBlock / 2, vector + kBlock, vector + kBlock);
  ShuffleTable swapped(sources, readable, shape);
  swapped.swaps_quarters_ = true;
  if (swapped.passes_ == 1) *this = std::move(swapped);
}

void ShuffleTable::share_between_blocks(VectorShape shape) {
  blocks_share_ =
      shape.style == ShuffleStyle::Blocks && shape.bytes == 2 * kBlock && share_windows(kBlock, 1);
}

ShuffleTable point_table(const Columns& columns) {
  const int bytes = columns.layout.bytes;
  const int used = columns.pixels.size() * bytes;
  std::vector<int> sources(round_up(used, 2 * columns.shape.bytes));
  for (int i = 0; i < columns.pixels.size(); ++i) {
    const int offset = columns.layout.offset(tap_at(columns, i).first);
    for (int byte = 0; byte < bytes; ++byte) sources[i * bytes + byte] = offset + byte;
  }
  std::fill(sources.begin() + used, sources.end(), sources[used - 1]);
  return {sources, columns.layout.row_bytes(), columns.shape};
}

FilterTable<uint8_t> linear_8888_table(const Columns& columns, const std::array<int, 4>& channels,
                                       ChannelOrder order) {
  const int count = round_up(columns.pixels.size(), kRowPadding), lanes = columns.shape.bytes / 2;
  std::vector<int> sources(size_t{8} * count);
  FilterTable<uint8_t> table;
  table.weights.resize(sources.size());
  const bool by_pixel = order == ChannelOrder::ByPixel;
  for (int i = 0; i < count; ++i) {
    const auto [first, second, second_weight] =
        byte_tap_at(columns, by_pixel ? packed_pixel(i, columns.shape) : i);
    // Without alpha, blocks of eight lanes are B0 R0 B1 R1 B2 R2 B3 R3, and a vector later G0 G1 G2 G3 and
    // four that go unused.
    const int blue = 2 * i + 2 * i / lanes * lanes, green = blue / 8 * 8 + lanes + i % 4;
    const std::array own_lanes = by_pixel ? std::array{4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3}
                                          : std::array{blue, green, blue + 1, green + 4};
    for (size_t c = 0; c < 4; ++c) {
      const bool present = channels[c] != kAbsent;
      const size_t at = size_t{2} * own_lanes[c];
      sources[at] = first + (present ? channels[c] : 0);
      sources[at + 1] = second + (present ? channels[c] : 0);
      table.weights.data()[at] = static_cast<uint8_t>(present ? 256 - second_weight : 0);
      table.weights.data()[at + 1] = static_cast<uint8_t>(present ? second_weight : 0);
    }
  }
  table.taps = {sources, columns.layout.row_bytes(), columns.shape};
  table.taps.share_between_vectors(columns.shape);
  table.taps.adjoin_blocks(columns.shape);
  [[maybe_unused]] const Shuffle taps = table.taps.view();
  assert(by_pixel || (taps.passes == 1 && !taps.double_window &&
                      (taps.pairs_share || columns.shape.style == ShuffleStyle::Words)));
  return table;
}

SparseTable sparse_table(const Columns& columns, const std::array<int, 4>& channels) {
  const int count = columns.pixels.size() + kRowPadding, last_pair = columns.layout.row_bytes() - 8;
  assert(last_pair >= 0);
  SparseTable table{.pairs = std::vector<uint16_t>(count), .lone_in_step = std::vector<uint8_t>(count)};
  table.weights.resize(size_t{4} * count);
  table.shifts.resize(size_t{4} * count);
  for (int i = count - 1, next_lone = INT_MAX; i >= 0; --i) {
    const auto [first, second, second_weight] = byte_tap_at(columns, i);
    const int pair = std::min(first, last_pair);
    table.pairs[i] = static_cast<uint16_t>(pair / 4);
    for (const int at : {4 * i, 4 * i + 2}) {
      table.weights.data()[at] = static_cast<uint8_t>(256 - second_weight);
      table.weights.data()[at + 1] = static_cast<uint8_t>(second_weight);
      table.shifts.data()[at] = static_cast<uint8_t>(first - pair);
      table.shifts.data()[at + 1] = static_cast<uint8_t>(second - pair - 4);
    }
    if (first == second) next_lone = i;
    table.lone_in_step[i] = std::cmp_less(next_lone - i, SparseFilter::kStep);
  }
  for (int at = 0; at < kBlock; ++at) {
    const int tap = at % 2, pixel = at / 4 % 2, channel = channels[at / 8 + (at & 2)];
    table.order[at] =
        static_cast<uint8_t>(8 * pixel + 4 * tap + (channel == kAbsent ? Shuffle::kZero : channel));
  }
  return table;
}

FilterTable<uint8_t> five_bit_table(const Columns& columns) {
  const int count = round_up(columns.pixels.size(), kRowPadding);
  std::vector<int> sources(size_t{4} * count);
  FilterTable<uint8_t> table;
  table.weights.resize(size_t{2} * count);
  uint8_t* weights = table.weights.data();
  for (int i = 0; i < count; ++i) {
    const int pixel = interleaved_pixel(i, columns.shape);
    const ByteTap tap = byte_tap_at(columns, pixel);
    *weights++ = static_cast<uint8_t>(256 - tap.second_weight);
    *weights++ = static_cast<uint8_t>(tap.second_weight);
    for (const int byte : {0, 1}) {
      const int at = place_in_halves(pixel) + byte * kBlock / 2;
      sources[at] = tap.first + byte;
      sources[at + 1] = tap.second + byte;
    }
  }
  table.taps = taps_sharing_blocks(sources, columns);
  return table;
}

FilterTable<int16_t> yuv_table(const Columns& columns, int byte_unit) {
  if (columns.layout.bytes == 2) return yuv_word_table(columns);

  const int count = round_up(columns.pixels.size(), kRowPadding);
  std::vector<int> sources(size_t{2} * count);
  FilterTable<int16_t> table;
  table.weights.resize(count);
  table.coarse_weights.resize(count);
  bool is_coarse = true;
  for (int i = 0, *source = sources.data(); i < count; ++i) {
    const Tap tap = tap_at(columns, interleaved_pixel(i, columns.shape));
    is_coarse = is_coarse && tap.part * byte_unit % tap.whole == 0;
    if (is_coarse) {
      const int second = tap.part ? tap.weight_in(byte_unit) : byte_unit / 2;  // a lone sample is both taps
      table.coarse_weights.data()[i] = static_cast<int16_t>(second << 8 | (byte_unit - second));
    }
    table.weights.data()[i] = tap.centred_weight();
    *source++ = columns.layout.offset(tap.first);
    *source++ = columns.layout.offset(tap.second);
  }
  if (!is_coarse) table.coarse_weights = {};
  table.taps = taps_sharing_blocks(sources, columns);
  table.taps.swap_quarters_if_shorter(std::move(sources), columns.layout.row_bytes(), columns.shape);
  return table;
}

FilterTable<float> float_table(const Columns& columns) {
  constexpr int kBytes = sizeof(float);
  const int lanes = columns.shape.bytes / kBytes, count = round_up(columns.pixels.size(), kRowPadding);
  std::vector<int> sources(size_t{2} * kBytes * count);
  FilterTable<float> table;
  table.weights.resize(count);
  for (int i = 0; i < count; ++i) {
    const Tap tap = tap_at(columns, i);
    table.weights.data()[i] = tap.fraction();
    const int place = (i + i / lanes * lanes) * kBytes;
    for (int byte = 0; byte < kBytes; ++byte) {
      sources[place + byte] = columns.layout.offset(tap.first) + byte;
      sources[place + columns.shape.bytes + byte] = columns.layout.offset(tap.second) + byte;
    }
  }
  table.taps = {sources, columns.layout.row_bytes(), columns.shape};
  return table;
}

}  // namespace soft9
