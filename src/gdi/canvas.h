// A surface's pixels as 0x00RRGGBB words, which both GDI's raster operations and Cairo can work on.
#pragma once

#include <cairo.h>
#include <soft9/soft9.h>

#include <memory>
#include <vector>

#include "format/image.h"

namespace soft9::gdi {

using Cairo = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

// A channel as 8 bits, by repeating its bits as GDI does.
uint32_t widened(uint32_t value, int bits);

// Cairo has no 555 or packed 24-bit format, so formats under 32 bits are drawn on a shadow.
class Canvas {
 public:
  explicit Canvas(const soft9_dc_pixels& pixels);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();  // writes the shadow back

  [[nodiscard]] Rect bounds() const { return surface_.bounds(); }
  [[nodiscard]] uint32_t& at(int x, int y) const {
    return words_[static_cast<size_t>(y) * surface_.size.width + x];
  }

  // What a word becomes in the surface's format. GDI drops low bits; it does not round.
  [[nodiscard]] uint32_t as_stored(uint32_t word) const {
    return shadow_.empty() ? word : unpacked(packed(word));
  }

  [[nodiscard]] Cairo new_cairo() const { return {cairo_create(cairo_surface_), cairo_destroy}; }
  // Before and after at() is used.
  void flush() const { cairo_surface_flush(cairo_surface_); }
  void mark_dirty() const { cairo_surface_mark_dirty(cairo_surface_); }

 private:
  [[nodiscard]] uint32_t packed(uint32_t word) const;
  [[nodiscard]] uint32_t unpacked(uint32_t pixel) const;
  [[nodiscard]] uint32_t surface_word(int x, int y) const;

  Image surface_;
  std::vector<uint32_t> shadow_;
  uint32_t* words_;
  cairo_surface_t* cairo_surface_;
};

}  // namespace soft9::gdi
