// Takes a swap chain's back buffer to a window.
#pragma once

#include <optional>
#include <span>

#include "platform/window.h"
#include "runtime/engine.h"

namespace soft9 {

using GammaRamp = std::array<std::array<uint16_t, 256>, 3>;  // red, green, blue

GammaRamp identity_ramp();

struct PresentRequest {
  std::optional<Rect> src_rect;
  std::optional<Rect> dst_rect;
  std::optional<std::span<const Rect>> dirty;  // in the back buffer
  const GammaRamp* gamma = nullptr;
};

// Refuses rectangles that cannot be presented.
void check_present(const PresentRequest& request);

// Leaves the rest of the window, and the back buffer, alone.
void present(Engine& engine, const Surface& back_buffer, Window& window, const PresentRequest& request);

// A steady refresh for Present to wait for, since neither GDI nor an SDL window surface reports the real one.
class RefreshClock {
 public:
  explicit RefreshClock(int hertz) : period_(std::chrono::nanoseconds(std::chrono::seconds(1)) / hertz) {}

  [[nodiscard]] int64_t refreshes() const { return (Clock::now() - start_) / period_; }
  [[nodiscard]] double fraction_scanned() const;

  // When a frame is due that follows the last by `interval` refreshes: at once, if it is late.
  [[nodiscard]] Clock::time_point due(int interval) const { return start_ + (last_ + interval) * period_; }
  void wait_for_frame(int interval);
  void wait_for_refresh() const { sleep_until(start_ + (refreshes() + 1) * period_); }

 private:
  Clock::time_point start_ = Clock::now();
  Clock::duration period_;
  int64_t last_ = 0;
};

}  // namespace soft9
