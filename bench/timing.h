#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Contender {
  std::string name;
  std::function<void(size_t frame)> run;
  double seconds = 0;  // the median, once raced
};

inline double seconds_for(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// A cache takes in only part of a ring of frames each time round. With too few laps, a contender would gain
// from one before it that used the same frames. Slow laps gain little from a cache, so they may be fewer.
inline void settle(const Contender& contender, size_t frames, size_t least_laps) {
  double spent = 0;
  for (size_t lap = 0; lap < least_laps || (lap < 10 && spent < 0.015); ++lap)
    for (size_t frame = 0; frame < frames; ++frame) spent += seconds_for([&] { contender.run(frame); });
}

// Takes turns, so that a busy spell hurts all alike. A turn settles the caches, and is then timed on each
// frame. With one frame, the caches are warm. The first turn is longer, so that a contender that tries
// several ways has chosen one.
inline void race(const std::vector<Contender*>& contenders, size_t frames, int rounds) {
  const size_t runs = std::max<size_t>(frames, 3);
  std::vector<std::vector<double>> times(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      Contender& contender = *contenders[i];
      settle(contender, frames, round == 0 ? 10 + 12 / frames : 3);
      for (size_t run = 0; run < runs; ++run)
        times[i].push_back(seconds_for([&] { contender.run(run % frames); }));
      contender.seconds = median(times[i]);
    }
  }
}

}  // namespace bench
