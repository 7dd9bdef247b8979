#include <windows.h>

#include <bit>
#include <system_error>

#include "base/thread.h"

extern "C" NTSYSAPI BOOLEAN NTAPI RtlDllShutdownInProgress();

namespace soft9 {

static_assert(sizeof(SRWLOCK) == sizeof(void*) && sizeof(CONDITION_VARIABLE) == sizeof(void*));

void Mutex::lock() {
  // At exit the holder may have been killed, and nobody is left to race with.
  auto* const lock = reinterpret_cast<SRWLOCK*>(&srw_lock_);
  if (!TryAcquireSRWLockExclusive(lock) && !other_threads_are_gone()) AcquireSRWLockExclusive(lock);
}

void Mutex::unlock() { ReleaseSRWLockExclusive(reinterpret_cast<SRWLOCK*>(&srw_lock_)); }

void Condition::wait(std::unique_lock<Mutex>& lock) {
  SleepConditionVariableSRW(reinterpret_cast<CONDITION_VARIABLE*>(&variable_),
                            reinterpret_cast<SRWLOCK*>(&lock.mutex()->srw_lock_), INFINITE, 0);
}

void Condition::notify_all() {
  if (!other_threads_are_gone()) WakeAllConditionVariable(reinterpret_cast<CONDITION_VARIABLE*>(&variable_));
}

// The thread holds a reference to this module, so FreeLibrary cannot pull the code from under it. Its owner
// waits for `returned`, not for the thread's end, which needs the loader lock that the owner may hold.
struct Thread::State {
  std::function<void()> body;
  HANDLE returned = nullptr;
  HMODULE module = nullptr;

  __attribute__((force_align_arg_pointer)) static DWORD WINAPI run(void* argument) {
    const State& state = *static_cast<State*>(argument);
    const HMODULE module = state.module;
    state.body();
    SetEvent(state.returned);
    FreeLibraryAndExitThread(module, 0);
  }

  ~State() {
    if (returned) CloseHandle(returned);
  }
};

Thread::Thread(std::function<void()> body) : state_(std::make_unique<State>()) {
  state_->body = std::move(body);
  state_->returned = CreateEventW(nullptr, TRUE, FALSE, nullptr);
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
  if (!other_threads_are_gone()) WaitForSingleObject(state_->returned, INFINITE);
}

bool other_threads_are_gone() { return RtlDllShutdownInProgress(); }

int usable_cores() {
  DWORD_PTR process = 1;
  DWORD_PTR system = 1;
  GetProcessAffinityMask(GetCurrentProcess(), &process, &system);
  return std::popcount(process);
}

ThreadId this_thread_id() { return ThreadId{GetCurrentThreadId()}; }

void sleep_until(Clock::time_point time) {
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(time - Clock::now());
  if (wait.count() <= 0) return;
  timeBeginPeriod(1);  // Sleep otherwise rounds up to about a whole frame
  Sleep(static_cast<DWORD>(wait.count()));
  timeEndPeriod(1);
}

}  // namespace soft9
