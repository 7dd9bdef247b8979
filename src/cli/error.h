#pragma once

#include <sstream>
#include <stdexcept>

#include "base/geometry.h"

namespace soft9::cli {

inline std::ostream& operator<<(std::ostream& out, Size size) {
  return out << size.width << 'x' << size.height;
}

// Ends the command with a message made of the parts.
template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw std::runtime_error(message.str());
}

inline void check_size(int64_t width, int64_t height, std::string_view what) {
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide)
    fail(what, " is ", width, "x", height, ", but each side must be from 1 to ", kMaxSide);
}

}  // namespace soft9::cli
