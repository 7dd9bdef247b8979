#include <pthread.h>
#include <sched.h>

#include <thread>

#include "base/thread.h"

namespace soft9 {

struct Thread::State {
  std::thread thread;
};

Thread::Thread(std::function<void()> body) : state_(std::make_unique<State>()) {
  state_->thread = std::thread(std::move(body));
  pthread_setname_np(state_->thread.native_handle(), "soft9 worker");
}

Thread::~Thread() { state_->thread.join(); }

bool other_threads_are_gone() { return false; }

int usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

ThreadId this_thread_id() { return ThreadId{pthread_self()}; }

void sleep_until(Clock::time_point time) { std::this_thread::sleep_until(time); }

}  // namespace soft9
