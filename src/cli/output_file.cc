#include "cli/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

#include "cli/error.h"

namespace soft9::cli {

namespace fs = std::filesystem;

namespace {

std::mutex g_files;                   // held while the files are not fit to be left
const fs::path* g_partial = nullptr;  // empty once it has been renamed or kept

void stop_on(sigset_t signals) {
  int number = 0;
  sigwait(&signals, &number);
  g_files.lock();
  if (g_partial) unlink(g_partial->c_str());
  // Dying of the signal tells a shell to stop its loop too.
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  raise(number);
}

}  // namespace

void tidy_up_on_interrupt() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);  // as under nohup
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(stop_on, signals).detach();
}

OutputFile::OutputFile(const fs::path& name, bool stream) : name_(name) {
  std::error_code ignored;  // open() reports the cause
  if (name == "-") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (fs::exists(name, ignored) && !fs::is_regular_file(name, ignored)) {
    descriptor_ = open(name.c_str(), O_WRONLY);
  } else if (!fs::exists(name, ignored) || access(name.c_str(), W_OK) == 0) {
    fs::create_directories(name.parent_path(), ignored);
    if (fs::is_symlink(name, ignored)) name_ = fs::weakly_canonical(name);
    temporary_ = name_.string() + (stream ? "" : ".partial");
    while (fs::exists(fs::symlink_status(temporary_, ignored))) temporary_ += ".partial";
    const std::lock_guard lock(g_files);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (descriptor_ >= 0 && temporary_ != name_) g_partial = &temporary_;
  }
  if (descriptor_ < 0) fail("cannot write ", name.string(), ": ", std::strerror(errno));
  struct stat status {};
  is_regular_ = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  if (!temporary_.empty() && fs::exists(name_, ignored))
    fs::permissions(temporary_, fs::status(name_).permissions(), ignored);
}

OutputFile::~OutputFile() {
  const std::lock_guard lock(g_files);
  g_partial = nullptr;
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view piece) {
  std::unique_lock lock(g_files, std::defer_lock);
  if (is_regular_) lock.lock();  // a pipe may never take the rest
  for (std::string_view rest = piece; !rest.empty();) {
    const ssize_t count = ::write(descriptor_, rest.data(), rest.size());
    if (count >= 0) {
      rest.remove_prefix(count);
    } else if (errno == EPIPE) {
      throw ClosedPipe();
    } else if (errno != EINTR) {
      const int cause = errno;
      if (!temporary_.empty() && ftruncate(descriptor_, written_) != 0) written_ = 0;
      fail("cannot write ", name_.string(), ": ", std::strerror(cause));
    }
  }
  written_ += static_cast<off_t>(piece.size());
}

void OutputFile::commit() {
  const std::lock_guard lock(g_files);
  if (temporary_.empty()) return;
  if (rename(temporary_.c_str(), name_.c_str()) != 0)
    fail("cannot write ", name_.string(), ": ", std::strerror(errno));
  temporary_.clear();
}

fs::path OutputFile::salvage() {
  const std::lock_guard lock(g_files);
  return written_ > 0 ? std::exchange(temporary_, {}) : fs::path();
}

}  // namespace soft9::cli
