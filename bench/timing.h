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
  std::function<void()> run;
  double seconds = 0;  // the median, once raced
};

inline double seconds_for(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

inline double geometric_mean(const std::vector<double>& values) {
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return std::exp(logs / static_cast<double>(values.size()));
}

// Takes turns, so that a busy spell hurts all alike. Each turn starts with runs that only warm the caches.
// A contender that is far behind after two rounds sits out the rest.
inline void race(std::vector<Contender>& contenders, int rounds) {
  std::vector<std::vector<double>> times(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    const double best = std::ranges::min(contenders, {}, &Contender::seconds).seconds;
    for (size_t i = 0; i < contenders.size(); ++i) {
      Contender& contender = contenders[i];
      if (round >= 2 && contender.seconds > 25 * best) continue;
      contender.run();
      contender.run();
      for (int run = 0; run < 3; ++run) times[i].push_back(seconds_for(contender.run));
      contender.seconds = median(times[i]);
    }
  }
}

}  // namespace bench
