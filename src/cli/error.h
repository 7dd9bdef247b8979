#pragma once

#include <array>
#include <cstring>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "base/geometry.h"

namespace soft9::cli {

inline std::ostream& operator<<(std::ostream& out, Size size) {
  return out << size.width << 'x' << size.height;
}

// The reader of a pipe has gone, which ends the command quietly.
struct ClosedPipe : std::exception {};

// Ends the command with a message made of the parts.
template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw std::runtime_error(message.str());
}

// A library's message may quote the file, whose control characters are not for a terminal.
inline std::string printable(std::string message) {
  std::erase_if(message, [](unsigned char c) { return c < ' '; });
  return message;
}

inline Size checked_size(int64_t width, int64_t height, std::string_view what) {
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide)
    fail(what, " is ", width, "x", height, ", but each side must be from 1 to ", kMaxSide);
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace soft9::cli
