#pragma once

#include <atomic>
#include <utility>

#include "base/process.h"
#include "base/thread.h"

namespace soft9 {

// What D3DCREATE_MULTITHREADED asks for. Recursive, since releasing private data may call back in. Fair: a
// thread that has just let go waits behind those that were waiting.
class DeviceLock {
 public:
  explicit DeviceLock(bool enabled) : enabled_(enabled) {}

  [[nodiscard]] bool enabled() const { return enabled_; }

  void lock() {
    if (!enabled_) return;
    if (!held_here()) {
      while (wanted_urgently_.load(std::memory_order_relaxed)) sleep_until(Clock::now() + kStandBack);
      if (waiting_.load(std::memory_order_relaxed) > 0 || !mutex_.try_lock()) wait_in_line();
    }
    enter();
  }

  // Other threads stand back meanwhile, or a busy one would always be first.
  bool try_lock_until(Clock::time_point deadline) {
    if (!enabled_) return true;
    wanted_urgently_ = true;
    const bool taken = held_here() || keep_trying(deadline, [&] { return mutex_.try_lock(); });
    wanted_urgently_ = false;
    if (taken) enter();
    return taken;
  }

  void unlock() {
    if (!enabled_ || --depth_ > 0) return;
    owner_.store(ThreadId{}, std::memory_order_relaxed);
    mutex_.unlock();
  }

  // For the child of a fork.
  void forget_waiters() {
    waiting_ = 0;
    std::construct_at(&turnstile_);
  }

  // Lets other threads in while its holder sleeps, or waits for a window's thread. They may change anything.
  class Lent {
   public:
    explicit Lent(DeviceLock& lock) : lock_(lock), depth_(std::exchange(lock.depth_, 1)) { lock_.unlock(); }
    Lent(const Lent&) = delete;
    Lent& operator=(const Lent&) = delete;
    ~Lent() {
      lock_.lock();
      lock_.depth_ = depth_;
    }

   private:
    DeviceLock& lock_;
    int depth_;
  };

 private:
  static constexpr std::chrono::microseconds kStandBack{100};

  // Most calls are over sooner than a thread could be woken.
  static void take(Mutex& mutex) {
    constexpr int kTries = 400;
    for (int i = 0; i < kTries; ++i, relax_cpu())
      if (mutex.try_lock()) return;
    mutex.lock();
  }

  void wait_in_line() {
    if (other_threads_are_gone()) return mutex_.lock();
    ++waiting_;
    take(turnstile_);
    take(mutex_);
    turnstile_.unlock();
    --waiting_;
  }

  [[nodiscard]] bool held_here() const { return owner_.load(std::memory_order_relaxed) == this_thread_id(); }
  void enter() {
    if (depth_++ == 0) owner_.store(this_thread_id(), std::memory_order_relaxed);
  }

  bool enabled_;
  std::atomic<bool> wanted_urgently_ = false;
  int depth_ = 0;
  std::atomic<ThreadId> owner_{};
  std::atomic<int> waiting_ = 0;
  Mutex turnstile_;  // held by the thread that is next
  Mutex mutex_;
};

}  // namespace soft9
