#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace soft9::cli {

// The bytes of a file, or of standard input for "-". It may be a pipe, so looking ahead does not seek.
class Input {
 public:
  explicit Input(const std::string& name);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  [[nodiscard]] const std::string& name() const { return name_; }
  // Only a regular file has one, and can seek.
  [[nodiscard]] std::optional<int64_t> size() const { return size_; }

  // These give fewer bytes only at the end.
  std::string_view peek(size_t count);
  size_t read(std::span<uint8_t> out);
  // Waits for one byte at most.
  size_t read_some(std::span<uint8_t> out);
  // Fills `out`, or reports frame `number` as cut short.
  void read_frame_part(std::span<uint8_t> out, int64_t number);

  bool at_end() { return peek(1).empty(); }
  bool seek(int64_t position);

  // The next `count` bytes will read as `text`. Positions are then off, so there must be no seek.
  void replace_next(size_t count, std::string_view text);

 private:
  size_t read_file(void* out, size_t count);

  std::string name_;
  int descriptor_;
  int64_t origin_ = 0;  // standard input need not be at its file's start
  std::optional<int64_t> size_;
  std::string buffer_;
  size_t used_ = 0;  // of the buffer
};

}  // namespace soft9::cli
