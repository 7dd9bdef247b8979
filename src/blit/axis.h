// Which source samples each destination pixel reads along one direction, in exact integer arithmetic.
#pragma once

#include "blit/plan.h"

namespace soft9 {

// A blend of two samples, with `part` / `whole` of the second. Indices count from the source rectangle.
struct Tap {
  int first = 0;
  int second = 0;
  uint32_t part = 0;
  uint32_t whole = 1;

  // The second's weight, rounded to so many steps.
  [[nodiscard]] int weight_in(uint32_t steps) const {
    return static_cast<int>((uint64_t{part} * steps + whole / 2) / whole);
  }
  [[nodiscard]] int16_t weight(uint32_t steps = 32768) const {
    return static_cast<int16_t>(std::min(weight_in(steps), 32767));
  }
  [[nodiscard]] int16_t centred_weight() const {
    return static_cast<int16_t>(std::min(weight_in(65536), 65535) - 32768);
  }
  // In 256ths, so that each weight fits a byte. One of 256 would not, so then that sample is both taps.
  [[nodiscard]] Tap in_bytes() const {
    const auto steps = static_cast<uint32_t>(weight_in(256));
    if (steps % 256) return {first, second, steps, 256};
    const int only = steps ? second : first;
    return {only, only, 128, 256};
  }
  // The same blend, from the other end. A lone sample stays as it is.
  [[nodiscard]] Tap reversed() const { return {second, first, part ? whole - part : 0, whole}; }
  [[nodiscard]] float fraction() const { return static_cast<float>(part) / static_cast<float>(whole); }
};

class Axis {
 public:
  static Axis columns(const BlitKey& k) {
    return {k.src_size.width, k.placement.whole.width, k.placement.corner.x, k.filter};
  }
  static Axis rows(const BlitKey& k) {
    return {k.src_size.height, k.placement.whole.height, k.placement.corner.y, k.filter};
  }

  // Chroma sits on even luma columns, and midway between two luma rows.
  static Axis chroma_columns(const BlitKey& k) {
    return columns(k).subsampled(k.from->chroma.width, k.chroma_phase.x, 0, k.chroma_size.width);
  }
  static Axis chroma_rows(const BlitKey& k) {
    return rows(k).subsampled(k.from->chroma.height, k.chroma_phase.y, 1, k.chroma_size.height);
  }

  [[nodiscard]] int samples() const { return samples_; }

  [[nodiscard]] Tap tap(int index) const {
    const int position = std::max(index * 2 * from_ + start_, 0);
    const int first = position / whole_;
    const int part = filter_ == Filter::Linear ? position % whole_ : 0;
    if (first >= samples_ - 1) return {samples_ - 1, samples_ - 1};
    return {first, first + (part ? 1 : 0), static_cast<uint32_t>(part), static_cast<uint32_t>(whole_)};
  }

  // The samples that some destination pixels read.
  [[nodiscard]] Range span(Range pixels) const {
    return {tap(pixels.begin).first, tap(pixels.end - 1).second + 1};
  }

 private:
  // Positions are in units of 1 / (2 * to) of a pixel. Pixel i's centre is at (2i + 1) * from, and a linear
  // filter measures from the centre of sample 0.
  Axis(int from, int to, int first, Filter filter)
      : from_(from),
        start_((2 * first + 1) * from - (filter == Filter::Linear ? to : 0)),
        whole_(2 * to),
        samples_(from),
        filter_(filter) {}

  [[nodiscard]] Axis subsampled(int step, int phase, int half_pixels_in, int samples) const {
    Axis axis = *this;
    axis.start_ +=
        phase * whole_ - (filter_ == Filter::Linear && step == 2 ? half_pixels_in * whole_ / 2 : 0);
    axis.whole_ *= step;
    axis.samples_ = samples;
    return axis;
  }

  int from_;
  int start_;
  int whole_;
  int samples_;
  Filter filter_;
};

}  // namespace soft9
