#include "cli/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "cli/error.h"

namespace soft9::cli {

namespace fs = std::filesystem;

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
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  }
  if (descriptor_ < 0) fail("cannot write ", name.string(), ": ", std::strerror(errno));
  if (!temporary_.empty() && fs::exists(name_, ignored))
    fs::permissions(temporary_, fs::status(name_).permissions(), ignored);
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view piece) {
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
  if (temporary_.empty()) return;
  if (rename(temporary_.c_str(), name_.c_str()) != 0)
    fail("cannot write ", name_.string(), ": ", std::strerror(errno));
  temporary_.clear();
}

fs::path OutputFile::salvage() { return written_ > 0 ? std::exchange(temporary_, {}) : fs::path(); }

}  // namespace soft9::cli
