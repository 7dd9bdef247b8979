// Finds the source rows for each band that a scaling kernel makes.
#pragma once

#include "blit/row_converter.h"
#include "blit/tables.h"

namespace soft9 {

// How many destination rows a band has. A tall one wastes less on the two source rows that it shares with the
// next. But where reading is most of the work, the processor can follow only so many rows at once, and the
// longer they are the fewer.
inline int band_height(const BlitKey& key) {
  constexpr int kMostCovered = kBandSourceRows - 2;
  const auto bytes = static_cast<int>(row_bytes(*key.from, key.src_size.width));
  const int followed = bytes > 8192 ? 8 : std::clamp(65536 / bytes, 12, kMostCovered);
  const int covered = key.enlarges_rows() ? kMostCovered : followed;
  const int fewest = key.filter == Filter::Linear ? covered / 2 : covered;
  return std::clamp(covered * key.placement.whole.height / key.src_size.height, fewest, kBandRows);
}

using RowTaps = std::vector<RowTap>;

inline RowTaps row_taps(const Axis& axis, int rows, uint32_t steps = 32768) {
  RowTaps taps(rows);
  for (int y = 0; y < rows; ++y) {
    const Tap tap = axis.tap(y);
    taps[y] = {tap.first, tap.second, tap.reversed().weight(steps)};
  }
  return taps;
}

// Follows a kernel down a band, knowing which source rows it holds.
class RowCursor {
 public:
  explicit RowCursor(const RowTaps& taps) : taps_(taps) {}

  // Gives the weight of the older row.
  int16_t move_to(int y) {
    tap_ = taps_[y];
    next_ = std::max(next_, tap_.first);
    return tap_.first_weight;
  }

  [[nodiscard]] bool lacks_rows() const { return next_ <= tap_.second; }

  // The address of the next row that it lacks, by source(row); or null.
  template <class Source>
  const uint8_t* read(const Source& source) {
    return lacks_rows() ? source(next_++) : nullptr;
  }

 private:
  const RowTaps& taps_;
  RowTap tap_;
  int next_ = 0;
};

inline BandRow::Weight twice(int weight) {
  return {static_cast<int16_t>(weight), static_cast<int16_t>(weight)};
}

// `plane` starts at the first of the bytes that are read of each row.
inline void add_upcoming(const RowTaps& taps, Range band, const Plane& plane, size_t bytes,
                         Upcoming& upcoming) {
  RowCursor cursor(taps);
  for (int y = band.begin; y < band.end; ++y)
    for (cursor.move_to(y); cursor.lacks_rows();)
      upcoming.add(cursor.read([&](int row) { return plane.row(row); }), bytes);
}

// What a kernel is given for each band.
struct BandMemory {
  RowSchedule schedule;
  Upcoming upcoming;
  BandScratch scratch;

  // Calls body(band) down some rows, with an empty schedule. look_ahead(band) adds to `upcoming`.
  template <class LookAhead, class Body>
  void for_each_band(const BlitKey& key, Range rows, const LookAhead& look_ahead, const Body& body) {
    const int height = band_height(key);
    const auto band_at = [&](int y) { return Range{y, std::min(y + height, rows.end)}; };
    const auto expect = [&](Range band) {
      upcoming.count = upcoming.bytes = 0;
      look_ahead(band);
    };
    schedule.enlarges = key.enlarges_rows();
    expect(band_at(rows.begin));
    upcoming.prefetch_all();
    for (Range band = band_at(rows.begin); band.size() > 0; band = band_at(band.end)) {
      schedule.count = 0;
      expect(band_at(band.end));
      body(band);
    }
  }

  BandOutput lent_to(const RowOutput& dst, size_t row_bytes) { return {dst, row_bytes, &upcoming, &scratch}; }
};

inline constexpr int kWideRow = 16384;

// Converted copies of the latest source rows. A band often starts with the two that the last one ended with.
template <size_t kLongest>
class RecentRows {
 public:
  // They lie as close as they can, an odd number of lines apart, so that they spread over a cache's sets.
  explicit RecentRows(size_t bytes) : pitch_(round_up(bytes + kRowPadding, kCacheLine) | kCacheLine) {}

  // Calls convert(copy) if the row is not here.
  template <class Convert>
  const uint8_t* get(int row, const Convert& convert) {
    for (size_t back = 1; back <= std::min<size_t>(count_, 2); ++back)
      if (numbers_[(count_ - back) % kRows] == row) return copy_in((count_ - back) % kRows);
    const size_t slot = count_++ % kRows;
    numbers_[slot] = row;
    convert(copy_in(slot));
    return copy_in(slot);
  }

 private:
  static constexpr size_t kRows = kBandSourceRows, kWidestPitch = kLongest + kCacheLine;

  uint8_t* copy_in(size_t slot) {
    assert(pitch_ <= kWidestPitch);
    return copies_.data() + slot * pitch_;
  }

  Row<uint8_t, kRows * kWidestPitch> copies_;
  size_t pitch_;
  std::array<int, kRows> numbers_;
  size_t count_ = 0;
};

// Gives a kernel the rows of an RGB source in the format that it reads: in place, unless they must be
// converted, are too short to shuffle, or would crowd each other out of the cache.
class RgbReader {
 public:
  // The weights of two rows add up to `steps`.
  RgbReader(const BlitKey& key, const Format& read, const Kernels& kernels, int steps = 32768)
      : key_(key),
        read_(read),
        shape_(kernels.scale.shape),
        converter_(*key.from, read, kernels),
        steps_(steps),
        rows_(row_taps(Axis::rows(key), key.dst_size.height, steps)) {}

  [[nodiscard]] const Format& format() const { return read_; }

  // The destination's strips, each with the layout of the rows that it will be given.
  [[nodiscard]] std::vector<Columns> strips(int widest) const {
    const Axis axis = Axis::columns(key_);
    std::vector<Columns> result;
    for (const Range pixels : cut_strips(key_, widest, converts() ? kWideRow / read_.bytes : kMaxSide))
      result.push_back({axis, pixels, {read_.bytes, read_.bytes, axis.span(pixels)}, shape_});
    return result;
  }

  // Calls produce(schedule, output) for each band of a strip.
  template <class Produce>
  void run(const BlitRows& job, const Columns& strip, const PixelSink& sink, Scratch scratch,
           const Produce& produce) const {
    const Range span = strip.layout.present;
    const Plane whole = job.src.pixels();
    const Plane from{whole.data + static_cast<size_t>(span.begin) * key_.from->bytes, whole.pitch};
    const size_t bytes = strip.layout.row_bytes();
    const bool copies = converts() || bytes < Shuffle::kWidestWindow || crowd(whole.pitch, bytes);
    auto& recent = scratch.take<RecentRows<kWideRow>>(std::max<size_t>(bytes, Shuffle::kWidestWindow));
    auto& band = scratch.take<BandMemory>();
    const auto source = [&](int row) -> const uint8_t* {
      if (!copies) return from.row(row);
      return recent.get(row,
                        [&](uint8_t* copy) { converter_.convert({from.row(row)}, {copy}, span.size()); });
    };

    const auto look_ahead = [&](Range rows) {
      add_upcoming(rows_, rows, from, static_cast<size_t>(span.size()) * key_.from->bytes, band.upcoming);
    };

    band.for_each_band(key_, job.rows, look_ahead, [&](Range rows) {
      RowCursor cursor(rows_);
      for (int y = rows.begin; y < rows.end; ++y) {
        const int older = cursor.move_to(y);
        for (bool writes = false; !writes;) {
          const uint8_t* const row = cursor.read(source);
          writes = !cursor.lacks_rows();
          band.schedule.rows[band.schedule.count++] = {
              row, nullptr, {twice(older), twice(steps_ - older)}, writes};
        }
      }
      sink.write(job, strip.pixels, rows, scratch, [&](const RowOutput& out) {
        produce(band.schedule, band.lent_to(out, row_bytes(sink.made(), strip.pixels.size())));
      });
    });
  }

 private:
  [[nodiscard]] bool converts() const { return read_ != *key_.from; }

  // Rows that are whole pages apart share one set of the nearest cache, and narrow vectors come back to each
  // line several times. Copies of longer rows cost more than that.
  [[nodiscard]] bool crowd(size_t pitch, size_t bytes) const {
    return pitch % 4096 == 0 && bytes <= kWideRow / 2 && shape_.bytes < static_cast<int>(kCacheLine);
  }

  BlitKey key_;
  const Format& read_;
  VectorShape shape_;
  RowConverter converter_;
  int steps_;
  RowTaps rows_;
};

}  // namespace soft9
