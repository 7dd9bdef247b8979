#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <string_view>

#include "base/geometry.h"

namespace soft9 {

// One line of diagnostics. It never allocates, so it can describe a failed allocation; what does not fit
// is cut off.
class Text {
 public:
  Text& operator<<(std::string_view part) {
    length_ += part.copy(chars_.data() + length_, chars_.size() - 1 - length_);
    return *this;
  }

  template <std::integral T>
  Text& operator<<(T number) {
    std::array<char, 24> digits{};
    return *this << std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  Text& operator<<(Size size) { return *this << size.width << "x" << size.height; }

  Text& operator<<(const Rect& r) {
    return *this << "{" << r.left << ", " << r.top << ", " << r.right << ", " << r.bottom << "}";
  }

  [[nodiscard]] const char* c_str() const { return chars_.data(); }
  [[nodiscard]] bool empty() const { return length_ == 0; }

 private:
  std::array<char, 320> chars_{};
  size_t length_ = 0;
};

}  // namespace soft9
