// The tables that horizontal kernels read, built once for each plan.
#pragma once

#include <span>
#include <vector>

#include "base/memory.h"
#include "blit/axis.h"

namespace soft9 {

// A vector that starts on a cache line, so that no load from a table straddles two.
template <class T>
class AlignedVector {
 public:
  // New values are 0. Until there are some, data() is null.
  void resize(size_t count) { lines_.resize(divide_up(count * sizeof(T), sizeof(Line))); }
  [[nodiscard]] T* data() { return reinterpret_cast<T*>(lines_.data()); }
  [[nodiscard]] const T* data() const { return reinterpret_cast<const T*>(lines_.data()); }

 private:
  struct alignas(kCacheLine) Line {
    std::array<T, kCacheLine / sizeof(T)> values;
  };
  std::vector<Line> lines_;
};

// Where samples lie in a source row: sample i has `bytes` bytes at (i - first) * stride.
struct SampleLayout {
  int stride = 0;
  int bytes = 0;
  Range present;  // the samples that may be read

  [[nodiscard]] int offset(int sample) const { return (sample - present.begin) * stride; }
  [[nodiscard]] int row_bytes() const { return offset(present.end - 1) + bytes; }
};

class ShuffleTable {
 public:
  ShuffleTable() = default;
  // Output byte i is source byte sources[i], for a whole number of vectors. Only `readable` bytes are read,
  // or Shuffle::kWidestWindow if that is more.
  ShuffleTable(std::span<const int> sources, int readable, VectorShape shape);

  [[nodiscard]] Shuffle view() const {
    return {offsets_.data(), words_.data(), picks_.data(), vectors_,        passes_,
            double_window_,  pairs_share_,  blocks_share_, swaps_quarters_, adjoining_};
  }

  // These let each two vectors, or each vector's two blocks, pick from the same source, if all can. Those of
  // an enlarged row can.
  void share_between_vectors(VectorShape shape);
  void share_between_blocks(VectorShape shape);
  // Moves the windows of each vector's two blocks side by side, from the middle of the row for as far as they
  // can be. For linear_8888 that is almost to its ends, if the source is 3/4 to 6/5 as wide.
  void adjoin_blocks(VectorShape shape);
  // In the order of interleaved_pixel(), a block's two halves lie apart. This picks neighbours together, if
  // that spares a pass. The arguments are the constructor's.
  void swap_quarters_if_shorter(std::vector<int> sources, int readable, VectorShape shape);

 private:
  std::span<uint8_t> picks_of(size_t index, size_t bytes) { return {picks_.data() + index * bytes, bytes}; }
  void move_window(size_t index, size_t bytes, uint32_t offset);
  // Gives windows i and i ^ apart one offset, if all picks then still fit in `bytes`.
  bool share_windows(size_t bytes, size_t apart);
  // Adds a pass for kCount output bytes, from one window. Says which of the `wanted` ones it picks.
  template <int kCount>
  uint64_t add_window(const int* sources, uint64_t wanted, int readable, int window);
  // The same in ShuffleStyle::Words, taking them out of `wanted`.
  void add_words(const int* sources, int readable, uint64_t& wanted);
  [[nodiscard]] int window() const {
    return double_window_ ? Shuffle::kWidestWindow : Shuffle::kWidestWindow / 2;
  }

  size_t vectors_ = 0;
  size_t passes_ = 0;
  bool double_window_ = false, pairs_share_ = false, blocks_share_ = false, swaps_quarters_ = false;
  Range adjoining_;
  std::vector<uint32_t> offsets_;
  AlignedVector<uint32_t> words_;
  AlignedVector<uint8_t> picks_;
};

template <class T>
struct FilterTable {
  ShuffleTable taps;
  AlignedVector<T> weights, coarse_weights;

  [[nodiscard]] RowFilter<T> view() const { return {taps.view(), weights.data(), coarse_weights.data()}; }
};

// Some destination columns, and the source row that they read.
struct Columns {
  Axis axis;
  Range pixels;
  SampleLayout layout;
  VectorShape shape;
};

struct SparseTable {
  std::vector<uint16_t> pairs;
  AlignedVector<uint8_t> weights, shifts;
  std::vector<uint8_t> lone_in_step;
  std::array<uint8_t, Shuffle::kBlock> order;
};

// For the kernels of the same names.
ShuffleTable point_table(const Columns& columns);
// Each pixel yields the bytes at `channels`. A channel at kAbsent filters to 0.
inline constexpr int kAbsent = -1;
FilterTable<uint8_t> linear_8888_table(const Columns& columns, const std::array<int, 4>& channels,
                                       ChannelOrder order);
SparseTable sparse_table(const Columns& columns, const std::array<int, 4>& channels);
FilterTable<uint8_t> five_bit_table(const Columns& columns);
FilterTable<int16_t> yuv_table(const Columns& columns, int byte_unit);
FilterTable<float> float_table(const Columns& columns);

}  // namespace soft9
