// The start of a DirectDraw Surface file, and how it names a format.
#pragma once

#include <string>

#include "format/format.h"

namespace soft9::cli {

struct DdsHeader {
  static constexpr uint32_t kHasPitch = 0x8, kHasLevels = 0x20000, kHasLinearSize = 0x80000;

  uint32_t magic = static_cast<uint32_t>(four_cc("DDS "));
  uint32_t size = 124;
  uint32_t flags = 0x1007;  // caps, height, width and pixel format are set
  uint32_t height = 0, width = 0, pitch = 0, depth = 0, levels = 0;
  std::array<uint32_t, 9> reserved{};
  FormatId writer{};  // where NVIDIA's tools sign
  uint32_t writer_version = 0;
  uint32_t format_size = 32;
  uint32_t format_flags = 0;
  FormatId code{};
  uint32_t bits = 0;
  std::array<uint32_t, 4> masks{};
  uint32_t caps = 0x1000;  // a texture
  uint32_t shape = 0;
  std::array<uint32_t, 3> unused{};

  [[nodiscard]] bool has_dx10_header() const;
};
static_assert(sizeof(DdsHeader) == 128);

// Newer tools add this, even for formats that Direct3D 9 has.
struct Dx10Header {
  uint32_t format = 0, dimension = 0, flags = 0, array_size = 0, alpha_mode = 0;
};

struct DdsFormat {
  const Format* format = nullptr;
  bool red_first = false;  // BC5 is ATI2 with each block's halves exchanged
};

// An error, about the file `name`, if the format cannot be converted.
DdsFormat format_of(const DdsHeader& header, const std::string& name);
DdsFormat format_of(const Dx10Header& header, const std::string& name);

DdsHeader header_for(const Format& format);

}  // namespace soft9::cli
