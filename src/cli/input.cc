#include "cli/input.h"

#include <cstring>

#include "cli/error.h"

namespace soft9::cli {

size_t Input::read_stream(char* out, size_t count) {
  stream_.read(out, static_cast<std::streamsize>(count));
  if (stream_.bad()) fail("cannot read ", name_, ": ", std::strerror(errno));
  return static_cast<size_t>(stream_.gcount());
}

std::string_view Input::peek(size_t count) {
  if (const size_t held = peeked_.size(); held < count) {
    peeked_.resize(count);
    peeked_.resize(held + read_stream(&peeked_[held], count - held));
  }
  return std::string_view(peeked_).substr(0, count);
}

size_t Input::read(std::span<uint8_t> out) {
  auto* const chars = reinterpret_cast<char*>(out.data());
  const size_t held = peeked_.copy(chars, out.size());
  peeked_.erase(0, held);
  return held + read_stream(chars + held, out.size() - held);
}

}  // namespace soft9::cli
