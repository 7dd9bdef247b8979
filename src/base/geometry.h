#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace soft9 {

// The longest side of any surface. Sampling arithmetic relies on it to stay within 32 bits.
inline constexpr int kMaxSide = 16384;

inline constexpr size_t kCacheLine = 64;

template <std::integral T>
constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return divide_up(value, multiple) * multiple;
}

struct Point {
  int x = 0;
  int y = 0;
  friend constexpr bool operator==(Point, Point) = default;
};

struct Size {
  int width = 0;
  int height = 0;
  [[nodiscard]] constexpr int64_t area() const { return int64_t{width} * height; }
  friend constexpr bool operator==(Size, Size) = default;
};

// The half-open interval [begin, end).
struct Range {
  int begin = 0;
  int end = 0;
  [[nodiscard]] constexpr int size() const { return end - begin; }
};

// Right and bottom are exclusive. Callers' rects hold any values: test them before asking for a size.
struct Rect {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  static constexpr Rect of(Size size, Point at = {}) {
    return {at.x, at.y, at.x + size.width, at.y + size.height};
  }

  [[nodiscard]] constexpr int width() const { return right - left; }
  [[nodiscard]] constexpr int height() const { return bottom - top; }
  [[nodiscard]] constexpr Size size() const { return {width(), height()}; }
  [[nodiscard]] constexpr Point origin() const { return {left, top}; }
  [[nodiscard]] constexpr bool inverted() const { return left > right || top > bottom; }
  [[nodiscard]] constexpr bool empty() const { return left >= right || top >= bottom; }
  [[nodiscard]] constexpr bool inside(Size bounds) const {
    return left >= 0 && top >= 0 && right <= bounds.width && bottom <= bounds.height;
  }
  [[nodiscard]] constexpr Rect moved(int dx, int dy) const {
    return {left + dx, top + dy, right + dx, bottom + dy};
  }
  friend constexpr bool operator==(const Rect&, const Rect&) = default;
};

constexpr Rect intersection(const Rect& a, const Rect& b) {
  const Rect both{std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
                  std::min(a.bottom, b.bottom)};
  return both.empty() ? Rect{} : both;
}

constexpr Rect bounding_box(const Rect& a, const Rect& b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

}  // namespace soft9
