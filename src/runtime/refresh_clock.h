#pragma once

#include "base/thread.h"

namespace soft9 {

// A steady refresh for Present to wait for, since neither GDI nor an SDL window surface reports the real one.
class RefreshClock {
 public:
  // Refreshes are numbered from when the clock was made.
  enum class Refresh : int64_t {};

  explicit RefreshClock(int hertz) : period_(period_of(hertz)) {}

  // The count goes on.
  void set_rate(int hertz) {
    if (period_of(hertz) == period_) return;
    last_frame_ = static_cast<int64_t>(latest());
    const Clock::time_point since = time_of(latest());
    period_ = period_of(hertz);
    start_ = since - std::chrono::ceil<Clock::duration>(period_ * static_cast<double>(last_frame_));
  }

  [[nodiscard]] Refresh latest() const { return Refresh{static_cast<int64_t>(refreshes())}; }
  [[nodiscard]] Refresh next() const { return Refresh{static_cast<int64_t>(refreshes()) + 1}; }
  [[nodiscard]] double fraction_scanned() const {
    const double now = refreshes();
    return now - static_cast<double>(static_cast<int64_t>(now));
  }
  [[nodiscard]] Clock::time_point time_of(Refresh refresh) const {
    return start_ + std::chrono::ceil<Clock::duration>(period_ * static_cast<double>(refresh));
  }

  // Of a frame that follows the last by `interval` refreshes. If it is late, that is the latest one.
  [[nodiscard]] Refresh due(int interval) const {
    return std::max(Refresh{last_frame_ + interval}, latest());
  }
  void book(Refresh frame) { last_frame_ = static_cast<int64_t>(frame); }

 private:
  using Seconds = std::chrono::duration<double>;

  // Displays report television's rates, which are whole ones over 1.001, rounded down: 23, 29, 59, 119.
  static Seconds period_of(int hertz) {
    const int whole = hertz + 1;
    return Seconds(whole % 24 == 0 || whole % 30 == 0 ? 1.001 / whole : 1.0 / hertz);
  }

  [[nodiscard]] double refreshes() const { return (Clock::now() - start_) / period_; }

  Clock::time_point start_ = Clock::now();
  Seconds period_;
  int64_t last_frame_ = 0;
};

}  // namespace soft9
