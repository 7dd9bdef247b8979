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

// Takes turns, so that a busy spell hurts all alike. A turn goes round a ring of frames three times to settle
// the caches, and is then timed on each. With one frame, the caches are warm. The first turn is longer, so
// that a contender that tries several ways has chosen one.
inline void race(const std::vector<Contender*>& contenders, size_t frames, int rounds) {
  const size_t runs = std::max<size_t>(frames, 3);
  std::vector<std::vector<double>> times(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      Contender& contender = *contenders[i];
      for (size_t run = 0; run < (round == 0 ? 9 * frames + 12 : 3 * frames); ++run)
        contender.run(run % frames);
      for (size_t run = 0; run < runs; ++run)
        times[i].push_back(seconds_for([&] { contender.run(run % frames); }));
      contender.seconds = median(times[i]);
    }
  }
}

}  // namespace bench
