// Where the time goes, for the HUD and the log's summary. It is the whole process's, has a fixed size, and
// counts only while one of those two wants it.
#pragma once

#include <array>
#include <atomic>
#include <span>

#include "base/text.h"
#include "base/thread.h"

namespace soft9 {

// Of a clock that is read in a few nanoseconds, even under Wine.
using Ticks = uint64_t;

inline Ticks ticks_now() {
#if defined(__x86_64__) || defined(__i386__)
  return __builtin_ia32_rdtsc();
#else
  return Clock::now().time_since_epoch().count();
#endif
}

// Two cores' clocks may differ a little.
inline Ticks ticks_since(Ticks start) {
  const Ticks now = ticks_now();
  return now > start ? now - start : 0;
}

// Both clocks at one moment, so that a later one can turn ticks into time.
struct Moment {
  Ticks ticks = 0;
  Clock::time_point time;

  static Moment now() { return {ticks_now(), Clock::now()}; }
  [[nodiscard]] double milliseconds_a_tick(const Moment& earlier) const {
    return std::chrono::duration<double, std::milli>(time - earlier.time).count() /
           static_cast<double>(std::max<Ticks>(ticks - earlier.ticks, 1));
  }
};

enum class Stage : uint8_t { Blits, Fills, Vertices, Pixels, Linking, Showing };
inline constexpr std::array<std::string_view, 6> kStageNames{"blits",  "fills",           "vertices",
                                                             "pixels", "linking shaders", "showing frames"};

// Of the pixels of one program, or of one kind of target.
struct Account {
  uint64_t id = 0;  // 0 while it is free
  Text name;
  std::atomic<Ticks> ticks = 0;
  std::atomic<uint16_t> obstacles = 0;  // as in RoutesTaken
  std::atomic<int> samples = 0, anisotropy = 0, shader_model = 0;
};

class Accounts {
 public:
  // Null if there is no room for another. name() is called only for a new one.
  Account* find(uint64_t id, const std::function<Text()>& name);
  [[nodiscard]] std::span<Account> all() { return accounts_; }

 private:
  std::array<Account, 1024> accounts_;
};

// In one method, or for the display.
struct Wait {
  const char* reason = nullptr;
  Ticks ticks = 0;
};

struct Tally {
  std::atomic<int> listeners = 0;

  std::atomic<uint64_t> draws = 0, primitives = 0, texel_cache_restarts = 0;
  std::array<std::atomic<Ticks>, kStageNames.size()> stages{};  // on all threads together
  std::atomic<Ticks> in_calls = 0;
  // Parts of that: waiting for the queue, running a stage at once, and sleeping.
  std::atomic<Ticks> waiting = 0, working = 0, sleeping = 0;

  Accounts programs, targets;

  void note_wait(const Wait& wait);
  [[nodiscard]] std::array<Wait, 32> waits();  // each reason's sum
  Wait take_longest_wait();
  void forget_waits();

 private:
  std::array<Wait, 32> waits_;
  Wait longest_;
};

extern constinit Tally g_tally;

inline bool is_tallying() { return g_tally.listeners.load(std::memory_order_relaxed) > 0; }

// Adds its lifetime to one sum, or two.
class Stopwatch {
 public:
  explicit Stopwatch(std::atomic<Ticks>& sum, std::atomic<Ticks>* also = nullptr)
      : sum_(sum), also_(also), start_(is_tallying() ? ticks_now() : 0) {}
  explicit Stopwatch(Stage stage, std::atomic<Ticks>* also = nullptr)
      : Stopwatch(g_tally.stages[static_cast<size_t>(stage)], also) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    if (start_ == 0) [[likely]]
      return;
    const Ticks ticks = ticks_since(start_);
    sum_ += ticks;
    if (also_) *also_ += ticks;
  }

 private:
  std::atomic<Ticks>& sum_;
  std::atomic<Ticks>* also_;
  Ticks start_;
};

// For a call of the API, whose name is the reason for any wait inside it.
class CallWatch {
 public:
  explicit CallWatch(const char* method) : method_(method) {
    if (is_tallying()) [[unlikely]]
      begin();
  }
  CallWatch(const CallWatch&) = delete;
  CallWatch& operator=(const CallWatch&) = delete;
  ~CallWatch() {
    if (start_ != 0) [[unlikely]]
      end();
  }

 private:
  void begin();
  void end();

  const char* method_;
  Ticks start_ = 0, waiting_before_ = 0;
};

// Charges the time between one call and the next to the account that the first named.
class Meter {
 public:
  void charge_to(Account* account) {
    if (account == account_) [[likely]]
      return;
    const Ticks now = ticks_now();
    if (account_ && now > since_) account_->ticks += now - since_;
    account_ = account;
    since_ = now;
  }

 private:
  Account* account_ = nullptr;
  Ticks since_ = 0;
};

}  // namespace soft9
