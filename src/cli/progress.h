#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "format/format.h"

namespace soft9::cli {

// A line that a terminal keeps up to date. A pipe gets nothing.
class Progress {
 public:
  Progress(Size size, const Format& format) : size_(size), format_(format) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { print(0, '\n'); }

  // `expected` is the number of frames in all, or 0.
  void count_frame(int64_t expected) {
    ++frames_;
    if (Clock::now() - shown_ > std::chrono::milliseconds(200)) print(expected - frames_, '\r');
  }

 private:
  using Clock = std::chrono::steady_clock;

  void print(int64_t frames_left, char end) {
    shown_ = Clock::now();
    if (frames_ < 2 || !isatty(STDERR_FILENO)) return;
    const double rate = static_cast<double>(frames_) / std::chrono::duration<double>(shown_ - start_).count();
    std::fprintf(stderr, "%lld frames of %dx%d %s, %.1f fps", frames_, size_.width, size_.height,
                 format_.name.data(), rate);
    if (frames_left > 0) {
      const auto seconds = static_cast<long long>(static_cast<double>(frames_left) / rate) + 1;
      std::fprintf(stderr, ", %lld:%02lld left", seconds / 60, seconds % 60);
    }
    std::fprintf(stderr, "\033[K%c", end);  // erases the rest of the line
  }

  Size size_;
  const Format& format_;
  long long frames_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

}  // namespace soft9::cli
