// A texture as it is stored, and how to read it.
#pragma once

#include "format/colour.h"
#include "format/format.h"
#include "format/yuv_matrix.h"
#include "shader/code.h"

namespace soft9 {

enum class Addressing : uint8_t { Wrap = 1, Mirror, Clamp, Border, MirrorOnce };
enum class MipFilter : uint8_t { None, Point, Linear };

inline constexpr int kMostLevels = 16;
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

  [[nodiscard]] bool compares() const { return format->is_depth() && !format->is_raw_depth(); }
  [[nodiscard]] bool has_border() const {
    const auto is_border = [&](size_t axis) { return addressing[axis] == Addressing::Border; };
    return is_border(0) || is_border(1) || (shape == Shape::Volume && is_border(2));
  }

  // Compressed, palette, YUV and shared formats are decoded as they are fetched.
  [[nodiscard]] bool is_decoded() const { return format->block.width > 1 || format->is_palette(); }
  [[nodiscard]] const Format& fetched_format() const { return is_decoded() ? kA8R8G8B8 : *format; }

  // Sets `is_of_bytes`, once all else is set.
  void choose_filtering() {
    const Format& fetched = fetched_format();
    const auto is_a_byte = [](Channel c) { return c.bits % 8 == 0 && c.shift % 8 == 0; };
    is_of_bytes = shape == Shape::Flat && fetched.fits_bytes() && fetched.bytes != 3 &&
                  std::ranges::all_of(fetched.channels, is_a_byte) && !has_border() && !srgb && !fetch4;
  }

  [[nodiscard]] bool needs_lod() const {
    return levels.size() > 1 || magnifies_linearly != minifies_linearly || anisotropy > 1;
  }
};

template <class T>
struct alignas(kCacheLine) Lanes : std::array<T, shader::kBatch> {};

// What the steps of sampling hand each other.
struct SampleScratch {
  static constexpr int kTaps = 4;  // left and right above, then below

  Lanes<float> u, v, lod;
  Lanes<uint32_t> face_offset;
  Lanes<int32_t> linear;                  // all ones where it is filtered
  Lanes<float> probes, probe_u, probe_v;  // along the longer side of an anisotropic footprint
  Lanes<int32_t> level;
  Lanes<float> level_share, share, moved_u, moved_v;
  std::array<Lanes<uint32_t>, kTaps> offsets, places;  // of a texel or its block, and of the texel in that
  std::array<Lanes<float>, kTaps> weights;
  Lanes<float> border_weight;
  Lanes<int32_t> fractions;
  std::array<Lanes<uint32_t>, 2> channels;  // as Channels16
  // For each vector, whether each right tap follows its left one.
  std::array<bool, shader::kBatch> neighbours;
  std::array<std::array<Lanes<uint32_t>, kTaps>, 4> words;
};

}  // namespace soft9
