// A texture as it is stored, and how to read it.
#pragma once

#include "drawing/pages.h"
#include "format/colour.h"
#include "format/format.h"
#include "format/yuv_matrix.h"

namespace soft9 {

enum class Addressing : uint8_t { Wrap = 1, Mirror, Clamp, Border, MirrorOnce };
enum class MipFilter : uint8_t { None, Point, Linear };

inline constexpr int kMostAnisotropy = 16;

// A level of detail up to this counts as 0, so that float error cannot make a 1:1 quad minify.
inline constexpr float kLodTolerance = 0.01F;

struct Sampler {
  enum class Shape : uint8_t { Flat, Cube, Volume };

  // Texels may be read with 64 bytes more after them.
  const uint8_t* texels = nullptr;
  const Format* format = nullptr;
  const uint32_t* palette = nullptr;  // 256 of A8R8G8B8, and one more
  YuvMatrix matrix = YuvMatrix::Bt601;
  Shape shape = Shape::Flat;
  std::array<int32_t, 3> size{1, 1, 1};
  std::array<uint32_t, kMostLevels> level_offsets{}, row_pitches{}, slice_pitches{};
  uint32_t face_pitch = 0;
  PageTable* pages = nullptr;  // if its texels are decoded once, and kept

  int top_level = 0;  // by SetLOD: beyond its size, a picture is magnified
  Range levels;       // that may be used
  std::array<Addressing, 3> addressing{};
  Colour border{};
  bool magnifies_linearly = false;
  bool minifies_linearly = false;
  MipFilter mip_filter = MipFilter::None;
  float lod_bias = 0;
  int anisotropy = 1;
  bool srgb = false;
  bool fetch4 = false;
  bool is_of_bytes = false;  // it can be filtered in 16 bits
  bool is_wide = false;      // and then a texel needs more than a byte for each channel
  bool gains_by_pages = false;

  [[nodiscard]] bool compares() const { return format->is_depth() && !format->is_raw_depth(); }
  [[nodiscard]] bool has_border() const {
    const auto is_border = [&](size_t axis) { return addressing[axis] == Addressing::Border; };
    return is_border(0) || is_border(1) || (shape == Shape::Volume && is_border(2));
  }

  // Compressed, palette, YUV and shared formats are decoded as they are fetched.
  [[nodiscard]] bool is_decoded() const { return format->block.width > 1 || format->is_palette(); }
  [[nodiscard]] const Format& fetched_format() const { return is_decoded() ? kA8R8G8B8 : *format; }

  // Sets the last three members, once all else is set.
  void choose_filtering() {
    const Format& fetched = fetched_format();
    const auto is_a_byte = [](Channel c) { return c.bits % 8 == 0 && c.shift % 8 == 0; };
    is_wide = srgb || fetched.bytes == 3 || !std::ranges::all_of(fetched.channels, is_a_byte);
    is_of_bytes = shape != Shape::Volume && fetched.fits_bytes() && !has_border() && !fetch4 &&
                  (!is_wide || (magnifies_linearly && minifies_linearly));
    // Palettes and video change too often.
    gains_by_pages =
        is_of_bytes && (is_wide || format->is_compressed()) && !format->is_palette() && !format->is_yuv();
  }

  [[nodiscard]] bool needs_lod() const {
    return levels.size() > 1 || magnifies_linearly != minifies_linearly || anisotropy > 1;
  }
};

}  // namespace soft9
