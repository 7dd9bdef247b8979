// A panel with the frame rate and more, which the window shows over each frame.
#pragma once

#include <vector>

#include "base/tally.h"
#include "runtime/settings.h"

namespace soft9 {

class Hud {
 public:
  explicit Hud(const Settings& settings);
  Hud(const Hud&) = delete;
  Hud& operator=(const Hud&) = delete;
  ~Hud();

  [[nodiscard]] Size size() const { return size_; }

  void note_frame(Clock::duration since_last);

  // Gives an X8R8G8B8 image in `room`.
  Image draw(std::vector<uint32_t>& room) const;

 private:
  // What the words are worked out from.
  struct Reading {
    Moment moment;
    uint64_t frames, draws, primitives;
    Ticks in_calls, sleeping;
  };

  [[nodiscard]] Reading read() const;
  void write_words();
  void write_line(int number, const Text& words);

  bool is_full_;
  Text about_;
  Size size_;
  std::vector<uint32_t> words_;  // the panel without its graph
  std::vector<float> times_;     // a ring, in ms
  uint64_t frames_ = 0;
  Reading last_;
};

}  // namespace soft9
