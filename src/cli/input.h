#pragma once

#include <istream>
#include <span>
#include <string>

namespace soft9::cli {

// A stream of bytes that may be a pipe, so that looking ahead cannot rely on seeking.
class Input {
 public:
  Input(std::istream& stream, std::string name) : stream_(stream), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  // These give fewer bytes only at the end.
  std::string_view peek(size_t count);
  size_t read(std::span<uint8_t> out);

  bool at_end() { return peek(1).empty(); }

 private:
  size_t read_stream(char* out, size_t count);

  std::istream& stream_;
  std::string name_;
  std::string peeked_;
};

}  // namespace soft9::cli
