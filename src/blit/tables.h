// The tables that horizontal kernels read, built once for each plan.
#pragma once

#include <span>
#include <vector>

#include "blit/axis.h"

namespace soft9 {

// A vector that starts on a cache line, so that no load from a table straddles two.
template <class T>
class AlignedVector {
 public:
  AlignedVector() = default;
  AlignedVector(size_t count, T value) : lines_(divide_up(count * sizeof(T), sizeof(Line))) {
    for (Line& line : lines_) line.values.fill(value);
  }
  [[nodiscard]] T* data() { return reinterpret_cast<T*>(lines_.data()); }
  [[nodiscard]] const T* data() const { return reinterpret_cast<const T*>(lines_.data()); }

 private:
  struct alignas(64) Line {
    std::array<T, 64 / sizeof(T)> values;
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
  // Output byte i is source byte sources[i]. Only `readable` bytes are read, or one window if that is more.
  // The windows also cover `companions`, so that a table of those, made the other way round, has the same.
  ShuffleTable(std::span<const int> sources, int readable, std::span<const int> companions = {});

  [[nodiscard]] Shuffle view() const { return {picks_.data(), offsets_.data(), blocks_, windows_}; }

 private:
  size_t blocks_ = 0;
  size_t windows_ = 0;
  AlignedVector<uint8_t> picks_;
  std::vector<uint32_t> offsets_;
};

// Picks whole samples.
ShuffleTable point_table(const Axis& axis, Range pixels, const SampleLayout& layout);

class ByteFilterTable {
 public:
  // Each pixel yields one value for each of `channels`, the offsets of their bytes within a sample.
  ByteFilterTable(const Axis& axis, Range pixels, const SampleLayout& layout, std::span<const int> channels);

  [[nodiscard]] ByteFilter view() const { return {pairs_.view(), weights_.data(), in_64ths_}; }

 private:
  ShuffleTable pairs_;
  AlignedVector<int16_t> weights_;
  bool in_64ths_ = true;
};

// For samples as wide as their weights: int16_t for words, or float.
template <class T>
class TapTable {
 public:
  TapTable(const Axis& axis, Range pixels, const SampleLayout& layout);

  [[nodiscard]] TapFilter<T> view() const { return {first_.view(), second_.view().picks, weights_.data()}; }

 private:
  ShuffleTable first_, second_;
  AlignedVector<T> weights_;
};

}  // namespace soft9
