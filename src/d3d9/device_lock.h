#pragma once

#include <atomic>
#include <utility>

#include "base/thread.h"

namespace soft9::d3d9 {

// What D3DCREATE_MULTITHREADED asks for. Recursive, since releasing private data may call back in.
class DeviceLock {
 public:
  explicit DeviceLock(bool enabled) : enabled_(enabled) {}

  [[nodiscard]] bool enabled() const { return enabled_; }

  void lock() {
    if (!enabled_) return;
    if (owner_.load(std::memory_order_relaxed) != this_thread_id()) {
      mutex_.lock();
      owner_.store(this_thread_id(), std::memory_order_relaxed);
    }
    ++depth_;
  }

  void unlock() {
    if (!enabled_ || --depth_ > 0) return;
    owner_.store(ThreadId{}, std::memory_order_relaxed);
    mutex_.unlock();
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
  bool enabled_;
  int depth_ = 0;
  std::atomic<ThreadId> owner_{};
  Mutex mutex_;
};

}  // namespace soft9::d3d9
