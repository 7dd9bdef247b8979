#pragma once

#include "blit/float_rows.h"

namespace soft9 {

// Converts pixels between two RGB formats, exactly rounded where both are integers.
class RowConverter {
 public:
  RowConverter(const Format& from, const Format& to, const Kernels& kernels)
      : from_(from), to_(to), kernels_(kernels), channels_(from, to) {}

  void convert(RowInput src, RowOutput dst, size_t count) const;

 private:
  [[nodiscard]] bool is_in_bytes() const { return from_.fits_bytes() && to_.fits_bytes(); }
  // Where no one kernel will do.
  void convert_in_steps(const uint8_t* src, uint8_t* dst, size_t count) const;

  const Format& from_;
  const Format& to_;
  const Kernels& kernels_;
  ChannelMap channels_;
};

// Where a kernel should put its pixels: in the destination if that has their format, or else in rows that are
// converted afterwards.
class PixelSink {
 public:
  PixelSink(const Format& made, const Format& to, const Kernels& kernels)
      : made_(made), to_(to), converter_(made, to, kernels) {}

  // For kernels that make any format of four bytes.
  static PixelSink of_8888(const Format& to, const Kernels& kernels) {
    return {to.bytes == 4 ? to : kA8R8G8B8, to, kernels};
  }

  [[nodiscard]] const Format& made() const { return made_; }

  // The most pixels of a row that can be written at once.
  [[nodiscard]] int widest() const { return made_ == to_ ? kMaxSide : kRowBytes / made_.bytes; }

  // Calls produce(output) to make an area of the job's destination: at most kBandRows, if converted.
  template <class Produce>
  void write(const BlitRows& job, Range pixels, Range rows, Scratch scratch, const Produce& produce) const {
    const Plane whole = job.dst.pixels();
    const RowOutput dst{whole.row(rows.begin) + static_cast<size_t>(pixels.begin) * to_.bytes, whole.pitch,
                        job.stores, rows.size()};
    if (made_ == to_) return produce(dst);
    uint8_t* const made = scratch.take<Row<uint8_t, kBandRows * kPitch>>().data();
    produce(RowOutput{made, kPitch, Stores::Cached, dst.rows});
    converter_.convert({made, kPitch}, dst, pixels.size());
  }

  // Calls produce(rows, pixels, output) for pieces of the job's rows, which are small if they are converted.
  template <class Produce>
  void write_rows(const BlitRows& job, Range pixels, Scratch scratch, const Produce& produce) const {
    const int height = made_ == to_ ? kMaxSide : 4;
    for (int y = job.rows.begin; y < job.rows.end; y += height) {
      const Range rows{y, std::min(y + height, job.rows.end)};
      for (int x = pixels.begin; x < pixels.end; x += widest()) {
        const Range piece{x, std::min(x + widest(), pixels.end)};
        write(job, piece, rows, scratch, [&](const RowOutput& out) { produce(rows, piece, out); });
      }
    }
  }

 private:
  static constexpr int kRowBytes = 4096;
  static constexpr size_t kPitch = kRowBytes + kCacheLine;

  const Format& made_;
  const Format& to_;
  RowConverter converter_;
};

}  // namespace soft9
