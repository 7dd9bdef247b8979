#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <span>

#include "cli/error.h"

namespace soft9::cli {

// The bytes of a file, or of standard input for "-". It may be a pipe, so looking ahead does not seek.
class Input {
 public:
  explicit Input(const std::string& path)
      : name(path == "-" ? "standard input" : path),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
    struct stat status {};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0)
      fail("cannot read ", name, ": ", std::strerror(errno));
    origin_ = lseek(descriptor_, 0, SEEK_CUR);
    if (S_ISREG(status.st_mode)) size = status.st_size - origin_;
  }
  Input(const Input&) = delete;
  ~Input() { close(descriptor_); }

  // Gives fewer bytes only at the end.
  std::string_view peek(size_t count) {
    for (ssize_t got = 1; got > 0 && buffer_.size() - used_ < count;) {
      char piece[1 << 16];
      got = TEMP_FAILURE_RETRY(::read(descriptor_, piece, sizeof piece));
      if (got < 0) fail("cannot read ", name, ": ", std::strerror(errno));
      buffer_.erase(0, std::exchange(used_, 0)).append(piece, got);
    }
    return std::string_view(buffer_).substr(used_, count);
  }
  void skip(size_t peeked) { used_ += peeked; }

  // Waits for one byte at most.
  size_t read_some(std::span<uint8_t> out) {
    peek(1);
    const size_t count = buffer_.copy(reinterpret_cast<char*>(out.data()), out.size(), used_);
    skip(count);
    return count;
  }

  // Fills `out`, or reports the file as cut short in that part.
  void read(std::span<uint8_t> out, std::string_view part) {
    for (; !out.empty(); out = out.subspan(read_some(out)))
      if (peek(1).empty()) fail(name, " is truncated: it ends inside ", part);
  }

  bool seek(int64_t position) {
    used_ = buffer_.size();
    return position >= 0 && position <= INT64_MAX - origin_ &&
           lseek(descriptor_, origin_ + position, SEEK_SET) >= 0;
  }

  const std::string name;
  std::optional<int64_t> size;  // only a regular file has one, and can seek

 private:
  int descriptor_;
  int64_t origin_ = 0;  // standard input need not be at its file's start
  std::string buffer_;
  size_t used_ = 0;  // of the buffer
};

}  // namespace soft9::cli
