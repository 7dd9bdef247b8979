#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <mutex>
#include <thread>

#include "cli/error.h"

namespace soft9::cli {

namespace fs = std::filesystem;

// Written as NAME.partial until it is complete, so that a failure never damages a file that was there. "-",
// pipes and devices are written directly.
class OutputFile {
 public:
  // Has Ctrl-C and other requests to stop wait for a piece that is being written, and remove NAME.partial.
  // Must come before any thread starts. There may then be only one OutputFile at a time.
  static void tidy_up_on_interrupt() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction action {};
      sigaction(number, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);  // as under nohup
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([signals] {
      int number = 0;
      sigwait(&signals, &number);
      files_.lock();
      if (partial_) unlink(partial_->c_str());
      // Dying of the signal tells a shell to stop its loop too.
      pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
      raise(number);
    }).detach();
  }

  // Part of a `stream` is useful too, even after Ctrl-C, so it takes its own name if that is free.
  OutputFile(const fs::path& name, bool stream) : name_(name) {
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
      const std::lock_guard lock(files_);
      descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
      if (descriptor_ >= 0 && temporary_ != name_) partial_ = &temporary_;
    }
    if (descriptor_ < 0) fail_for(errno);
    struct stat status {};
    is_regular_ = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
    if (!temporary_.empty() && fs::exists(name_, ignored))
      fs::permissions(temporary_, fs::status(name_).permissions(), ignored);
  }
  OutputFile(const OutputFile&) = delete;
  ~OutputFile() {
    const std::lock_guard lock(files_);
    partial_ = nullptr;
    close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  // A piece that cannot be written whole is taken back.
  void write(std::string_view piece) {
    std::unique_lock lock(files_, std::defer_lock);
    if (is_regular_) lock.lock();  // a pipe may never take the rest
    for (std::string_view rest = piece; !rest.empty();) {
      const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, rest.data(), rest.size()));
      const int cause = errno;
      if (count < 0 && cause == EPIPE) throw ClosedPipe();
      if (count < 0 && !temporary_.empty() && ftruncate(descriptor_, written_) != 0) written_ = 0;
      if (count < 0) fail_for(cause);
      rest.remove_prefix(count);
    }
    written_ += static_cast<off_t>(piece.size());
  }

  void commit() {
    const std::lock_guard lock(files_);
    if (!temporary_.empty() && rename(temporary_.c_str(), name_.c_str()) != 0) fail_for(errno);
    temporary_.clear();
  }

  // After a failure: keeps the pieces so far, if there are any, and says where.
  fs::path salvage() {
    const std::lock_guard lock(files_);
    return written_ > 0 ? std::exchange(temporary_, {}) : fs::path();
  }

 private:
  [[noreturn]] void fail_for(int cause) const {
    fail("cannot write ", name_.string(), ": ", std::strerror(cause));
  }

  static inline std::mutex files_;                   // held while the files are not fit to be left
  static inline const fs::path* partial_ = nullptr;  // empty once it has been renamed or kept
  fs::path name_, temporary_;
  int descriptor_ = -1;
  bool is_regular_ = false;
  off_t written_ = 0;
};

}  // namespace soft9::cli
