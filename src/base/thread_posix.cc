#include <pthread.h>

#include <csignal>
#include <system_error>
#include <thread>

#include "base/cores_posix.h"
#include "base/thread.h"

namespace soft9 {
namespace {

// The program's signals are for its own threads. Faults stay open, or no handler of its would see them.
sigset_t signals_for_others() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&signals, fault);
  return signals;
}

}  // namespace

struct Thread::State {
  std::function<void()> body;
  pthread_t thread{};
  bool exists = true;

  static void* run(void* state) {
    static_cast<State*>(state)->body();
    return nullptr;
  }
};

Thread::Thread(std::function<void()> body) : state_(new State{std::move(body)}) {
  const sigset_t blocked = signals_for_others();
  sigset_t callers;
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  const int error = pthread_create(&state_->thread, nullptr, State::run, state_.get());
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  if (error) throw std::system_error(error, std::generic_category());

  const cpu_set_t cores = process_cores();
  pthread_setaffinity_np(state_->thread, sizeof cores, &cores);
  pthread_setname_np(state_->thread, "soft9 worker");
}

Thread::~Thread() {
  if (state_->exists) pthread_join(state_->thread, nullptr);
}

void Thread::forget() { state_->exists = false; }

ThreadId this_thread_id() { return ThreadId{pthread_self()}; }

void sleep_until(Clock::time_point time) { std::this_thread::sleep_until(time); }

int64_t performance_counter_at(Clock::time_point time) {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

}  // namespace soft9
