#include <windows.h>

#include <atomic>
#include <system_error>

#include "base/process.h"
#include "base/thread.h"

namespace soft9 {

static_assert(sizeof(SRWLOCK) == sizeof(void*) && sizeof(CONDITION_VARIABLE) == sizeof(void*));

void Mutex::lock() {
  // At exit the holder may have been killed, and nobody is left to race with.
  auto* const lock = reinterpret_cast<SRWLOCK*>(&srw_lock_);
  if (!TryAcquireSRWLockExclusive(lock) && !other_threads_are_gone()) AcquireSRWLockExclusive(lock);
}

bool Mutex::try_lock() { return TryAcquireSRWLockExclusive(reinterpret_cast<SRWLOCK*>(&srw_lock_)); }
void Mutex::unlock() { ReleaseSRWLockExclusive(reinterpret_cast<SRWLOCK*>(&srw_lock_)); }

void Condition::wait(std::unique_lock<Mutex>& lock) {
  SleepConditionVariableSRW(reinterpret_cast<CONDITION_VARIABLE*>(&variable_),
                            reinterpret_cast<SRWLOCK*>(&lock.mutex()->srw_lock_), INFINITE, 0);
}

void Condition::notify_all() {
  if (!other_threads_are_gone()) WakeAllConditionVariable(reinterpret_cast<CONDITION_VARIABLE*>(&variable_));
}

// A thread can neither begin nor end without the loader lock, which its owner may hold. So the owner waits
// only for `returned`, and not at all if the body has not begun. The thread holds a reference to this module,
// so that FreeLibrary cannot pull the code from under it.
struct Thread::State {
  std::function<void()> body;
  HANDLE returned = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  HMODULE module = nullptr;
  std::atomic<bool> claimed = false;  // by the thread to run it, or by the owner to give it up

  __attribute__((force_align_arg_pointer)) static DWORD WINAPI run(void* argument) {
    auto* const state = static_cast<State*>(argument);
    const HMODULE module = state->module;
    if (state->claimed.exchange(true)) {
      delete state;
    } else {
      state->body();
      SetEvent(state->returned);
    }
    FreeLibraryAndExitThread(module, 0);
  }

  ~State() {
    if (returned) CloseHandle(returned);
  }
};

Thread::Thread(std::function<void()> body) : state_(std::make_unique<State>()) {
  state_->body = std::move(body);
  if (state_->returned && GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                                             reinterpret_cast<LPCWSTR>(&State::run), &state_->module)) {
    if (const HANDLE thread = CreateThread(nullptr, 0, State::run, state_.get(), 0, nullptr)) {
      CloseHandle(thread);
      return;
    }
    FreeLibrary(state_->module);
  }
  throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again));
}

Thread::~Thread() {
  if (!state_) return;
  if (!state_->claimed.exchange(true)) {
    forget();
  } else if (!other_threads_are_gone()) {
    WaitForSingleObject(state_->returned, INFINITE);
  }
}

void Thread::forget() { [[maybe_unused]] const State* const now_the_threads = state_.release(); }

ThreadId this_thread_id() { return ThreadId{GetCurrentThreadId()}; }

void sleep_until(Clock::time_point time) {
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(time - Clock::now());
  if (wait.count() <= 0) return;
  timeBeginPeriod(1);  // Sleep otherwise rounds up to about a whole frame
  Sleep(static_cast<DWORD>(wait.count()));
  timeEndPeriod(1);
}

int64_t performance_counter_at(Clock::time_point time) {
  LARGE_INTEGER now{};
  LARGE_INTEGER frequency{};
  QueryPerformanceFrequency(&frequency);
  QueryPerformanceCounter(&now);
  const std::chrono::duration<double> ago = Clock::now() - time;
  return now.QuadPart - static_cast<int64_t>(ago.count() * static_cast<double>(frequency.QuadPart));
}

}  // namespace soft9
