// Raster operations between a context and a brush, another context or a bitmap in memory.
#include <bit>
#include <cstring>

#include "gdi/context.h"

using namespace soft9;
using namespace soft9::gdi;

namespace {

// A truth table: bit 4P + 2S + D is the result for those bits of pattern, source and destination.
class RasterOperation {
 public:
  explicit RasterOperation(DWORD code) : table_(code >> 16 & 255) {}

  // Whether two rows that differ only in that input have different results.
  [[nodiscard]] bool uses_source() const { return ((table_ >> 2 ^ table_) & 0x33) != 0; }
  [[nodiscard]] bool uses_pattern() const { return ((table_ >> 4 ^ table_) & 0x0F) != 0; }

  uint32_t operator()(uint32_t p, uint32_t s, uint32_t d) const {
    if (table_ == SRCCOPY >> 16) return s;
    uint32_t result = 0;
    for (uint32_t row = 0; row < 8; ++row)
      if (table_ >> row & 1) result |= (row & 4 ? p : ~p) & (row & 2 ? s : ~s) & (row & 1 ? d : ~d);
    return result;
  }

 private:
  uint32_t table_;
};

// One side of a blit along one direction. A negative length mirrors.
struct Extent {
  Extent(int at, int extent) : start(at), length(extent) { require_coordinates({at, extent}); }

  [[nodiscard]] Range covered() const {
    return length < 0 ? Range{start + length + 1, start + 1} : Range{start, start + length};
  }

  // The pixel of `source` that one of ours shows.
  [[nodiscard]] int source_of(int pixel, const Extent& source) const {
    const auto step = static_cast<int>((2 * int64_t{std::abs(pixel - start)} + 1) * std::abs(source.length) /
                                       (2 * int64_t{std::abs(length)}));
    return source.start + (source.length < 0 ? -step : step);
  }

  int start;
  int length;
};

struct Box {
  Extent x, y;
};

// read(x, y) gives a source word. The result is built apart, since the source may be this very context.
template <class Read>
void transfer(const Context& context, const Box& to, const Box& from, Size source_size,
              RasterOperation operation, const Read& read) {
  const Ink ink = context.brush_ink();
  if (from.x.length == 0 || from.y.length == 0 || (operation.uses_pattern() && !ink)) return;
  const Canvas& canvas = context.canvas;
  const Rect area = intersection(
      {to.x.covered().begin, to.y.covered().begin, to.x.covered().end, to.y.covered().end}, canvas.bounds());
  std::vector<int> columns;
  for (int x = area.left; x < area.right; ++x) columns.push_back(to.x.source_of(x, from.x));

  const uint32_t pattern = swap_red_blue(ink.value_or(0));
  std::vector<uint32_t> result;
  result.reserve(area.size().area());
  for (int y = area.top; y < area.bottom; ++y) {
    const int row = to.y.source_of(y, from.y);
    for (int x = area.left; x < area.right; ++x) {
      const int column = columns[x - area.left];
      const bool inside = Rect::of({1, 1}, {column, row}).inside(source_size);
      result.push_back(inside ? canvas.as_stored(operation(pattern, read(column, row), canvas.at(x, y)))
                              : canvas.at(x, y));
    }
  }
  for (int y = 0; y < area.height(); ++y)
    std::copy_n(&result[static_cast<size_t>(y) * area.width()], area.width(),
                &canvas.at(area.left, area.top + y));
}

// An uncompressed device-independent bitmap.
class Dib {
 public:
  Dib(const BITMAPINFO& info, const void* bits)
      : header_(info.bmiHeader), bits_(static_cast<const uint8_t*>(bits)) {
    const int depth = header_.biBitCount;
    require_coordinates({header_.biWidth, header_.biHeight});
    require(header_.biSize >= sizeof header_ && header_.biWidth > 0 &&
            (depth == 24 || (std::has_single_bit<unsigned>(depth) && depth <= 32)));
    const auto* const start = reinterpret_cast<const uint8_t*>(&info);
    palette_ = start + header_.biSize;
    if (header_.biCompression == BI_BITFIELDS && (depth == 16 || depth == 32)) {
      std::memcpy(masks_.data(), start + sizeof header_, sizeof masks_);
    } else {
      require(header_.biCompression == BI_RGB);
      if (depth == 16) masks_ = {0x7C00, 0x03E0, 0x001F};
    }
  }

  [[nodiscard]] Size size() const { return {header_.biWidth, std::abs(header_.biHeight)}; }

  // Rows count from the top, however they are stored.
  [[nodiscard]] uint32_t at(int x, int y) const {
    const size_t depth = header_.biBitCount;
    const size_t row = header_.biHeight < 0 ? y : header_.biHeight - 1 - y;
    const uint8_t* const pixel = bits_ + row * round_up(header_.biWidth * depth, 32) / 8 + x * depth / 8;
    uint32_t value = 0;
    if (depth <= 8) {
      const size_t index = *pixel >> (8 - depth - x * depth % 8) & ((1U << depth) - 1);
      if (header_.biClrUsed == 0 || index < header_.biClrUsed) std::memcpy(&value, palette_ + 4 * index, 3);
      return value;
    }
    std::memcpy(&value, pixel, depth / 8);
    if (masks_[0] == 0xFF0000 && masks_[2] == 0xFF) return value;
    uint32_t word = 0;
    for (const uint32_t mask : masks_)
      word = word << 8 |
             (mask ? widened((value & mask) >> std::countr_zero(mask), std::popcount(mask)) & 255 : 0);
    return word;
  }

 private:
  BITMAPINFOHEADER header_;
  const uint8_t* bits_;
  const uint8_t* palette_;
  std::array<uint32_t, 3> masks_{0xFF0000, 0xFF00, 0xFF};
};

}  // namespace

BOOL PatBlt(HDC dc, int x, int y, int width, int height, DWORD operation) {
  return draw(dc, [&](const Context& context) {
    require(!RasterOperation(operation).uses_source());
    transfer(context, {{x, width}, {y, height}}, {{0, 1}, {0, 1}}, {1, 1}, RasterOperation(operation),
             [](int, int) { return 0U; });
  });
}

BOOL BitBlt(HDC dc, int x, int y, int width, int height, HDC source, int source_x, int source_y,
            DWORD operation) {
  return StretchBlt(dc, x, y, width, height, source, source_x, source_y, width, height, operation);
}

BOOL StretchBlt(HDC dc, int x, int y, int width, int height, HDC source, int source_x, int source_y,
                int source_width, int source_height, DWORD operation) {
  if (!RasterOperation(operation).uses_source()) return PatBlt(dc, x, y, width, height, operation);
  return draw(dc, [&](const Context& context) {
    const Canvas& from = context_of(source).canvas;
    from.flush();
    transfer(context, {{x, width}, {y, height}}, {{source_x, source_width}, {source_y, source_height}},
             from.bounds().size(), RasterOperation(operation),
             [&](int column, int row) { return from.as_stored(from.at(column, row)); });
  });
}

int StretchDIBits(HDC dc, int x, int y, int width, int height, int source_x, int source_y, int source_width,
                  int source_height, const void* bits, const BITMAPINFO* info, UINT usage, DWORD operation) {
  return with_context(dc, 0, [&](const Context& context) {
    require(bits && info && usage == DIB_RGB_COLORS);
    require_coordinates({source_y, source_height});
    const Dib dib(*info, bits);
    // GDI counts source_y from the bottom even in a top-down bitmap, if it stretches or crops a plain copy.
    const bool from_corner =
        source_x == 0 && source_y == 0 && width == source_width && height == source_height;
    const bool from_top = info->bmiHeader.biHeight < 0 && (from_corner || operation != SRCCOPY);
    const int top = from_top ? source_y : dib.size().height - source_y - source_height;
    transfer(context, {{x, width}, {y, height}}, {{source_x, source_width}, {top, source_height}}, dib.size(),
             RasterOperation(operation), [&](int column, int row) { return dib.at(column, row); });
    return std::abs(source_height);
  });
}
