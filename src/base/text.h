#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <string_view>

#include "base/geometry.h"

namespace soft9 {

// A number that is not negative, with one decimal.
struct Tenths {
  double value;
};

// One line of diagnostics. It never allocates, so it can describe a failed allocation; what does not fit
// is cut off.
class Text {
 public:
  static constexpr size_t kMaxLength = 319;

  Text& operator<<(std::string_view words) {
    for (const char letter : words) mix(static_cast<uint8_t>(letter));
    return append(words);
  }

  template <std::integral T>
  Text& operator<<(T number) {
    std::array<char, 24> digits{};
    return append({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
  }

  Text& operator<<(const Text& other) {
    mix(other.wording_);
    return append(other.view());
  }

  Text& operator<<(Tenths number) {
    const auto tenths = static_cast<uint64_t>(std::clamp(number.value, 0.0, 1e15) * 20 + 1) / 2;
    return *this << tenths / 10 << "." << tenths % 10;
  }

  Text& operator<<(Size size) { return *this << size.width << "x" << size.height; }

  Text& operator<<(const Rect& r) {
    return *this << "{" << r.left << ", " << r.top << ", " << r.right << ", " << r.bottom << "}";
  }

  [[nodiscard]] const char* c_str() const { return chars_.data(); }
  [[nodiscard]] std::string_view view() const { return {chars_.data(), length_}; }
  [[nodiscard]] bool empty() const { return length_ == 0; }

  // Whether two lines differ in their numbers at most.
  [[nodiscard]] bool worded_as(const Text& other) const { return wording_ == other.wording_; }

 private:
  Text& append(std::string_view part) {
    length_ += part.copy(chars_.data() + length_, kMaxLength - length_);
    return *this;
  }

  void mix(uint64_t value) { wording_ = (wording_ ^ value) * 0x100000001B3; }  // FNV-1a's step

  std::array<char, kMaxLength + 1> chars_{};
  size_t length_ = 0;
  uint64_t wording_ = 0;
};

}  // namespace soft9
