// DirectDraw Surface files. The top level of the first face is read, in the file's own format.
#include <bit>
#include <map>
#include <utility>

#include "cli/encode.h"
#include "cli/error.h"
#include "cli/source.h"

namespace soft9::cli {
namespace {

struct Header {
  uint32_t magic = static_cast<uint32_t>(four_cc("DDS "));
  uint32_t size = 124;
  uint32_t flags = 0x1007;  // caps, height, width and pixel format are set
  uint32_t height = 0, width = 0, pitch = 0, depth = 0, levels = 0;
  std::array<uint32_t, 11> reserved{};
  uint32_t format_size = 32;
  uint32_t format_flags = 0;
  uint32_t code = 0;
  uint32_t bits = 0;
  std::array<uint32_t, 4> masks{};
  std::array<uint32_t, 5> caps{0x1000};  // a texture
};
static_assert(sizeof(Header) == 128);

enum FormatFlag : uint32_t {
  kHasAlpha = 0x1,
  kOnlyAlpha = 0x2,
  kCoded = 0x4,
  kRgb = 0x40,
  kLuminance = 0x20000
};

bool has_masks(const Format& format) { return format.family == Family::Unorm && format.bytes <= 4; }

Header header_for(const Format& format) {
  Header header;
  if (!has_masks(format)) {
    header.format_flags = kCoded;
    header.code = static_cast<uint32_t>(format.id);
    return header;
  }
  header.bits = 8 * format.bytes;
  std::ranges::transform(format.channels, header.masks.begin(), &Channel::mask);
  if (header.masks[kRed] == 0) {
    header.format_flags = kOnlyAlpha;
    return header;
  }
  const bool luminance = format.is_luminance();
  header.format_flags = (luminance ? kLuminance : kRgb) | (header.masks[kAlpha] ? uint32_t{kHasAlpha} : 0);
  if (luminance) header.masks[kGreen] = header.masks[kBlue] = 0;
  return header;
}

template <class T>
T read_struct(Input& input) {
  std::array<uint8_t, sizeof(T)> bytes{};
  if (input.read(bytes) < bytes.size()) fail(input.name(), " is truncated: it ends inside its header");
  return std::bit_cast<T>(bytes);
}

// Newer tools write a second header with a DXGI_FORMAT, even for formats that Direct3D 9 has.
const Format& dxgi_format(Input& input) {
  static const std::map<uint32_t, std::string_view> kNames{{2, "A32B32G32R32F"}, {10, "A16B16G16R16F"},
                                                           {11, "A16B16G16R16"}, {16, "G32R32F"},
                                                           {24, "A2B10G10R10"},  {28, "A8B8G8R8"},
                                                           {29, "A8B8G8R8"},     {34, "G16R16F"},
                                                           {35, "G16R16"},       {41, "R32F"},
                                                           {54, "R16F"},         {56, "L16"},
                                                           {61, "L8"},           {65, "A8"},
                                                           {71, "DXT1"},         {72, "DXT1"},
                                                           {74, "DXT3"},         {75, "DXT3"},
                                                           {77, "DXT5"},         {78, "DXT5"},
                                                           {85, "R5G6B5"},       {86, "A1R5G5B5"},
                                                           {87, "A8R8G8B8"},     {88, "X8R8G8B8"},
                                                           {91, "A8R8G8B8"},     {93, "X8R8G8B8"},
                                                           {115, "A4R4G4B4"}};
  const uint32_t number = read_struct<std::array<uint32_t, 5>>(input)[0];
  if (!kNames.contains(number))
    fail(input.name(), " has DXGI format ", number,
         ", which Direct3D 9 lacks; save it as DXT1, DXT5 or uncompressed");
  return *find_format(kNames.at(number));
}

const Format& format_of(Header header, Input& input) {
  if (header.format_flags & kCoded) {
    if (FormatId{header.code} == four_cc("DX10")) return dxgi_format(input);
    const Format* const format = find_format(FormatId{header.code});
    if (format && format->is_colour()) return *format;
  } else {
    // Writers leave masks set that their flags say to ignore.
    if (!(header.format_flags & (kHasAlpha | kOnlyAlpha))) header.masks[kAlpha] = 0;
    if (!(header.format_flags & kRgb)) header.masks[kGreen] = header.masks[kBlue] = 0;
    if (!(header.format_flags & (kRgb | kLuminance))) header.masks[kRed] = 0;
    for (const Format& format : kFormats)
      if (has_masks(format) && header_for(format).masks == header.masks && header.bits == 8U * format.bytes)
        return format;
  }
  fail(input.name(), " has a pixel format that soft9 does not convert (code 0x", std::hex, header.code,
       ", red mask 0x", header.masks[kRed], "); save it as DXT1, DXT5 or A8R8G8B8");
}

class DdsSource final : public Source {
 public:
  explicit DdsSource(Input& input) : input_(input) {
    const auto header = read_struct<Header>(input);
    check_size(header.width, header.height, "the size in the header of " + input.name());
    info = {.format = &format_of(header, input),
            .size = {static_cast<int>(header.width), static_cast<int>(header.height)},
            .keeps_format = true};
  }

  bool read(const Image& frame) override { return !std::exchange(done_, true) && read_level(frame); }

 private:
  bool read_level(const Image& frame) {
    for_each_stored_row(frame, info.size, [&](std::span<uint8_t> row) { read_frame_part(input_, row, 1); });
    return true;
  }

  Input& input_;
  bool done_ = false;
};

}  // namespace

std::unique_ptr<Source> open_dds(Input& input) { return std::make_unique<DdsSource>(input); }

std::string encode_raw(const Image& image) {
  std::string bytes;
  bytes.reserve(image_bytes(*image.format, image.pitch, image.size.height));
  for_each_stored_row(image, image.size, [&](std::span<uint8_t> row) {
    bytes.append(reinterpret_cast<const char*>(row.data()), row.size());
  });
  return bytes;
}

std::string encode_dds(const Image& image) {
  constexpr uint32_t kHasPitch = 0x8;
  constexpr uint32_t kHasLinearSize = 0x80000;
  const std::string pixels = encode_raw(image);
  Header header = header_for(*image.format);
  header.width = image.size.width;
  header.height = image.size.height;
  header.flags |= image.format->is_dxt() ? kHasLinearSize : kHasPitch;
  header.pitch = static_cast<uint32_t>(image.format->is_dxt() ? pixels.size()
                                                              : row_bytes(*image.format, image.size.width));
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + pixels;
}

}  // namespace soft9::cli
