#include "model/model.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace model {
namespace {

// A colour, and the largest magnitude among the taps that each channel came from.
struct Expected {
  Rgba colour{};
  Rgba largest{};
};

// Blends the four samples around (x, y), where sample centres are whole numbers, keeping inside `limits`.
template <class Read>
Expected bilinear(double x, double y, const Box& limits, const Read& read) {
  const int left = static_cast<int>(std::floor(x));
  const int top = static_cast<int>(std::floor(y));
  Expected result;
  for (int corner = 0; corner < 4; ++corner) {
    const int dx = corner % 2, dy = corner / 2;
    const double weight = (dx ? x - left : 1 - (x - left)) * (dy ? y - top : 1 - (y - top));
    if (weight == 0) continue;
    const Rgba tap = read(std::clamp(left + dx, limits.left, limits.right - 1),
                          std::clamp(top + dy, limits.top, limits.bottom - 1));
    for (int c = 0; c < 4; ++c) {
      result.colour[c] += weight * tap[c];
      result.largest[c] = std::max(result.largest[c], std::abs(tap[c]));
    }
  }
  return result;
}

// Codes, as {Y, A} and {U, V}.
class YuvReader {
 public:
  explicit YuvReader(const Picture& picture) : p_(picture), name_(picture.format->name) {}

  [[nodiscard]] int depth() const { return name_ == "P010" ? 10 : name_ == "P016" ? 16 : 8; }
  [[nodiscard]] int chroma_rows() const {
    return p_.format->is_420() ? std::max(p_.height / 2, 1) : p_.height;
  }

  [[nodiscard]] Rgba luma(size_t x, size_t y) const {
    const uint8_t* const row = p_.data + y * p_.pitch;
    if (name_ == "AYUV") return {1.0 * row[4 * x + 2], 1.0 * row[4 * x + 3]};
    if (name_ == "YUY2" || name_ == "UYVY") return {1.0 * row[2 * x + (name_ == "UYVY")], 255};
    return {sample(row, x), 255};
  }

  [[nodiscard]] Rgba chroma(size_t x, size_t y) const {
    const uint8_t* const packed = p_.data + y * p_.pitch;
    if (name_ == "AYUV") return {sample(packed, 4 * x + 1), sample(packed, 4 * x)};
    if (name_ == "YUY2") return {sample(packed, 4 * x + 1), sample(packed, 4 * x + 3)};
    if (name_ == "UYVY") return {sample(packed, 4 * x), sample(packed, 4 * x + 2)};
    const uint8_t* const planes = p_.data + p_.pitch * p_.height;
    if (name_ == "NV12" || name_ == "P010" || name_ == "P016")
      return {sample(planes + y * p_.pitch, 2 * x), sample(planes + y * p_.pitch, 2 * x + 1)};
    const double first = sample(planes + y * (p_.pitch / 2), x);
    const double second = sample(planes + (chroma_rows() + y) * (p_.pitch / 2), x);
    return name_ == "YV12" ? Rgba{second, first} : Rgba{first, second};
  }

 private:
  [[nodiscard]] double sample(const uint8_t* row, size_t index) const {
    return depth() == 8 ? row[index] : (row[2 * index] | row[2 * index + 1] << 8) >> (16 - depth());
  }

  const Picture& p_;
  const std::string& name_;
};

Rgba to_rgb(const Matrix& m, int depth, double luma, double u, double v, double alpha) {
  const double step = std::ldexp(1, depth - 8);
  const double y = m.full_range ? luma / (256 * step - 1) : (luma - 16 * step) / (219 * step);
  const double chroma_range = m.full_range ? 256 * step - 1 : 224 * step;
  const double red = y + 2 * (1 - m.red) * (v - 128 * step) / chroma_range;
  const double blue = y + 2 * (1 - m.blue) * (u - 128 * step) / chroma_range;
  const double green = (y - m.red * red - m.blue * blue) / (1 - m.red - m.blue);
  return {std::clamp(red, 0.0, 1.0), std::clamp(green, 0.0, 1.0), std::clamp(blue, 0.0, 1.0), alpha / 255};
}

bool filters(const Blit& b) {
  return b.linear && (b.from.width() != b.to.width() || b.from.height() != b.to.height());
}

Expected expected(const Blit& b, int i, int j) {
  // u - 1/2, or for POINT floor(u).
  const auto position = [&](int index, int start, int from, int to) {
    if (filters(b)) return start + (index + 0.5) * from / to - 0.5;
    return start + std::floor(static_cast<double>((2 * index + 1) * int64_t{from}) / (2 * to));
  };
  const double x = position(i, b.from.left, b.from.width(), b.to.width());
  const double y = position(j, b.from.top, b.from.height(), b.to.height());
  if (b.src.format->kind != Kind::Yuv)
    return bilinear(x, y, b.from, [&](int px, int py) { return b.src.colour(px, py); });

  const YuvReader reader(b.src);
  // Of one chroma sample, in luma samples.
  const int chroma_width = b.src.format->name == "AYUV" ? 1 : 2;
  const int chroma_height = b.src.format->is_420() ? 2 : 1;
  const int last_row = reader.chroma_rows() - 1;
  const Box covering{b.from.left / chroma_width, std::min(b.from.top / chroma_height, last_row),
                     (b.from.right - 1) / chroma_width + 1,
                     std::min((b.from.bottom - 1) / chroma_height, last_row) + 1};
  const double chroma_x = filters(b) ? x / chroma_width : std::floor(x / chroma_width);
  const double chroma_y =
      filters(b) ? (y - 0.5 * (chroma_height - 1)) / chroma_height : std::floor(y / chroma_height);
  const Rgba luma = bilinear(x, y, b.from, [&](int px, int py) { return reader.luma(px, py); }).colour;
  const Rgba chroma =
      bilinear(chroma_x, chroma_y, covering, [&](int px, int py) { return reader.chroma(px, py); }).colour;
  return {to_rgb(b.matrix, reader.depth(), luma[0], chroma[0], chroma[1], luma[1]), {1, 1, 1, 1}};
}

double ulp(double magnitude, int precision, int least_exponent) {
  return std::ldexp(
      1, std::max(magnitude > 0 ? std::ilogb(magnitude) : least_exponent, least_exponent) - precision + 1);
}

}  // namespace

Errors sample_errors(const Blit& b) {
  const auto some_of = [](int side) {
    std::vector<int> chosen{side - 1};
    for (int i = 0; i < side; i += side / 61 + 1) chosen.push_back(i);
    return chosen;
  };
  Errors errors;
  int count = 0;
  for (const int j : some_of(b.to.height())) {
    for (const int i : some_of(b.to.width())) {
      const Rgba want = expected(b, i, j).colour, got = b.dst.stored(b.to.left + i, b.to.top + j);
      for (int c = 0; c < 3; ++c, ++count) {
        const double error =
            std::abs(got[c] - std::round(want[c] * (std::ldexp(1, b.dst.format->fields[c].bits) - 1)));
        errors.worst = std::max(errors.worst, error);
        errors.mean += error;
      }
    }
  }
  errors.mean /= count;
  return errors;
}

Verdict judge(const Blit& b) {
  const Spec& to = *b.dst.format;
  const Kind from = b.src.format->kind;
  const bool exact = !filters(b) && b.src.samples == 1 &&
                     (from == Kind::Integer || from == Kind::Luminance || from == Kind::Dxt);
  Verdict verdict;
  Rgba from_rounded{}, from_exact{};
  for (int j = 0; j < b.to.height(); ++j) {
    for (int i = 0; i < b.to.width(); ++i) {
      const Expected want = expected(b, i, j);
      for (int sample = 0; sample < b.dst.samples; ++sample) {
        const Rgba got = b.dst.stored(b.to.left + i, b.to.top + j, sample);
        for (int c = 0; c < 4; ++c) {
          if (to.fields[c].bits == 0) continue;
          // Samples that cancel are measured against 1, the largest that the tests use.
          const double largest = b.src.samples > 1 ? std::max(want.largest[c], 1.0) : want.largest[c];
          double value = want.colour[c];
          double allowed = exact ? 0 : 1;
          if (to.kind == Kind::Half) {
            value = std::clamp(value, -65504.0, 65504.0);
            allowed = ulp(largest, 11, -14);
          } else if (to.kind == Kind::Float) {
            allowed = 8 * ulp(largest, 24, -126);
          } else {
            // The nudge keeps an exact half from rounding down for float64's own error.
            const double code =
                (value > 0 ? std::min(value, 1.0) : 0) * (std::ldexp(1, to.fields[c].bits) - 1);
            value = std::floor(code + 0.5 + 1e-9);
            from_rounded[c] += got[c] - value;
            from_exact[c] += got[c] - code;
          }
          if (std::abs(got[c] - value) <= allowed) continue;
          std::ostringstream fault;
          fault.precision(10);
          fault << "pixel " << i << "," << j << " sample " << sample << " channel " << c << " is " << got[c]
                << ", not " << value;
          return {fault.str()};
        }
      }
    }
  }
  // The two differ only where exact halves are common, which may then round up or either way.
  for (int c = 0; c < 4; ++c)
    verdict.bias = std::max(verdict.bias, std::min(std::abs(from_rounded[c]), std::abs(from_exact[c])) /
                                              b.to.width() / b.to.height() / b.dst.samples);
  return verdict;
}

}  // namespace model
