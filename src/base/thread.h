// Threads, for both platforms. Windows gets its own primitives: MinGW's std:: ones hang when a program
// releases its device during exit, after Windows has killed the workers, or while it unloads a DLL.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>

#ifndef _WIN32
#include <condition_variable>
#endif

namespace soft9 {

#ifdef _WIN32
class Mutex {
 public:
  void lock();
  bool try_lock();
  void unlock();

 private:
  friend class Condition;
  void* srw_lock_ = nullptr;
};

class Condition {
 public:
  void wait(std::unique_lock<Mutex>& lock);
  void notify_all();

 private:
  void* variable_ = nullptr;
};
#else
using Mutex = std::mutex;
using Condition = std::condition_variable;
#endif

// Runs a function on a new thread, on any of the process's cores and deaf to its signals. The destructor
// waits for the function to return; on Windows, one that has not yet begun never does.
class Thread {
 public:
  explicit Thread(std::function<void()> body);  // throws std::system_error
  ~Thread();

  // For the child of a fork, which does not have the thread.
  void forget();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

enum class ThreadId : uintptr_t {};
ThreadId this_thread_id();

using Clock = std::chrono::steady_clock;
void sleep_until(Clock::time_point time);

// Tries until it succeeds or the deadline has passed.
template <class Attempt>
bool keep_trying(Clock::time_point deadline, const Attempt& attempt) {
  while (!attempt()) {
    if (Clock::now() > deadline) return false;
    sleep_until(Clock::now() + std::chrono::microseconds(20));
  }
  return true;
}

// What QueryPerformanceCounter reads at that time; outside Windows, nanoseconds of the monotonic clock.
int64_t performance_counter_at(Clock::time_point time);

// One iteration of a short busy wait.
inline void relax_cpu() {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

}  // namespace soft9
