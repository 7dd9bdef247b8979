#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "base/cores_posix.h"
#include "base/process.h"

namespace soft9 {
namespace {

constinit Mutex g_watches_mutex;
ForkWatch* g_newest_watch = nullptr;

template <class Visit>
void for_each_process_mutex(const Visit& visit) {
  for (int table = 0; table < static_cast<int>(ProcessTable::Count); ++table)
    visit(process_mutex(ProcessTable{table}));
}

// A child has only the thread that forked, so no other may be in the middle of anything.
void pause_for_fork() {
  g_watches_mutex.lock();
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(3);
  for (ForkWatch* watch = g_newest_watch; watch; watch = watch->older)
    watch->paused = watch->on_pause(deadline);
  for_each_process_mutex([](Mutex& mutex) { mutex.lock(); });
}

template <ForkSide kSide>
void resume_after_fork() {
  for_each_process_mutex([](Mutex& mutex) { mutex.unlock(); });
  for (const ForkWatch* watch = g_newest_watch; watch; watch = watch->older)
    if (watch->paused) watch->on_resume(kSide);
  g_watches_mutex.unlock();
}

[[gnu::constructor]] void watch_for_forks() {
  pthread_atfork(pause_for_fork, resume_after_fork<ForkSide::Parent>, resume_after_fork<ForkSide::Child>);
}

}  // namespace

// A set-user-ID program must not write a log wherever its user says.
std::vector<std::string> environment() {
  std::vector<std::string> variables;
  for (char** each = environ; each && *each && !getauxval(AT_SECURE); ++each) variables.emplace_back(*each);
  return variables;
}

std::string program_path() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

std::string beside_program(std::string_view name) {
  const std::filesystem::path program = program_path();
  return (program.empty() ? "/" : program.parent_path()) / name;
}

std::string from_utf16(std::u16string_view text) try {
  return std::filesystem::path(text);
} catch (const std::filesystem::filesystem_error&) {
  return "\xFF";  // which is not UTF-8 either
}

bool has_stderr() { return true; }

std::FILE* open_for_reading(const std::string& name) { return std::fopen(name.c_str(), "re"); }

std::FILE* open_for_appending(const std::string& name) { return std::fopen(name.c_str(), "ae"); }

bool runs_under_wine() { return false; }

int usable_cores() {
  const cpu_set_t cores = process_cores();
  return std::min(CPU_COUNT(&cores), cpu_quota("/").value_or(CPU_SETSIZE));
}

bool other_threads_are_gone() { return false; }

void ForkWatch::enlist() {
  const std::lock_guard lock(g_watches_mutex);
  older = std::exchange(g_newest_watch, this);
}

void ForkWatch::withdraw() {
  const std::lock_guard lock(g_watches_mutex);
  ForkWatch** link = &g_newest_watch;
  while (*link != this) link = &(*link)->older;
  *link = older;
}

}  // namespace soft9
