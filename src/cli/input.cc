#include "cli/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "cli/error.h"

namespace soft9::cli {

constexpr size_t kReadBytes = 1 << 16;

Input::Input(const std::string& name)
    : name_(name == "-" ? "standard input" : name),
      descriptor_(name == "-" ? dup(STDIN_FILENO) : open(name.c_str(), O_RDONLY)) {
  if (descriptor_ < 0) fail("cannot read ", name_, ": ", std::strerror(errno));
  struct stat status {};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    origin_ = lseek(descriptor_, 0, SEEK_CUR);
    size_ = status.st_size - origin_;
  }
}

Input::~Input() { close(descriptor_); }

size_t Input::read_file(void* out, size_t count) {
  for (;;) {
    if (const ssize_t got = ::read(descriptor_, out, count); got >= 0) return got;
    if (errno != EINTR) fail("cannot read ", name_, ": ", std::strerror(errno));
  }
}

std::string_view Input::peek(size_t count) {
  while (buffer_.size() - used_ < count) {
    buffer_.erase(0, used_);
    used_ = 0;
    char piece[kReadBytes];
    const size_t got = read_file(piece, sizeof piece);
    if (got == 0) break;
    buffer_.append(piece, got);
  }
  return std::string_view(buffer_).substr(used_, count);
}

size_t Input::read_some(std::span<uint8_t> out) {
  if (used_ == buffer_.size() && out.size() >= kReadBytes) return read_file(out.data(), out.size());
  if (at_end()) return 0;
  const size_t count = buffer_.copy(reinterpret_cast<char*>(out.data()), out.size(), used_);
  used_ += count;
  return count;
}

size_t Input::read(std::span<uint8_t> out) {
  size_t count = 0;
  while (count < out.size()) {
    const size_t got = read_some(out.subspan(count));
    if (got == 0) break;
    count += got;
  }
  return count;
}

void Input::read_frame_part(std::span<uint8_t> out, int64_t number) {
  if (read(out) < out.size()) fail(name_, " is truncated: it ends inside frame ", number);
}

bool Input::seek(int64_t position) {
  if (position < 0 || position > INT64_MAX - origin_) return false;
  if (lseek(descriptor_, origin_ + position, SEEK_SET) < 0) return false;
  used_ = buffer_.size();
  return true;
}

void Input::replace_next(size_t count, std::string_view text) {
  peek(count);
  buffer_.replace(used_, count, text);
}

}  // namespace soft9::cli
