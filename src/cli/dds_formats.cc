#include <bit>
#include <map>

#include "cli/dds_header.h"
#include "cli/error.h"

namespace soft9::cli {
namespace {

enum FormatFlag : uint32_t {
  kHasAlpha = 0x1,
  kOnlyAlpha = 0x2,
  kCoded = 0x4,
  kRgb = 0x40,
  kLuminance = 0x20000,
  kSigned = 0x80000
};

// DXGI_FORMAT's values come in runs that share a layout. Each letter is a value's type.
struct DxgiRun {
  uint32_t first;
  std::string_view layout;
  std::string_view types;
  std::string_view unorm = {};     // Direct3D 9's name for the UNORM and sRGB values, and a typeless one
  std::string_view floating = {};  // and for the FLOAT value
};
constexpr DxgiRun kDxgiRuns[] = {
    {1, "R32G32B32A32", "TFUI", "", "A32B32G32R32F"},
    {5, "R32G32B32", "TFUI"},
    {9, "R16G16B16A16", "TFNUSI", "A16B16G16R16", "A16B16G16R16F"},
    {15, "R32G32", "TFUI", "", "G32R32F"},
    {23, "R10G10B10A2", "TNU", "A2B10G10R10"},
    {26, "R11G11B10", "F"},
    {27, "R8G8B8A8", "TNGUSI", "A8B8G8R8"},
    {33, "R16G16", "TFNUSI", "G16R16", "G16R16F"},
    {39, "R32", "T"},
    {40, "D32", "F"},
    {41, "R32", "FUI", "", "R32F"},
    {48, "R8G8", "TNUSI"},
    {53, "R16", "TF", "", "R16F"},
    {55, "D16", "N"},
    {56, "R16", "NUSI", "L16"},
    {60, "R8", "TNUSI", "L8"},
    {65, "A8", "N", "A8"},
    {67, "R9G9B9E5", "E"},
    {68, "R8G8_B8G8", "N"},
    {69, "G8R8_G8B8", "N"},
    {70, "BC1", "TNG", "DXT1"},
    {73, "BC2", "TNG", "DXT3"},
    {76, "BC3", "TNG", "DXT5"},
    {79, "BC4", "TNS", "ATI1"},
    {82, "BC5", "TNS", "ATI2"},
    {85, "B5G6R5", "N", "R5G6B5"},
    {86, "B5G5R5A1", "N", "A1R5G5B5"},
    {87, "B8G8R8A8", "N", "A8R8G8B8"},
    {88, "B8G8R8X8", "N", "X8R8G8B8"},
    {90, "B8G8R8A8", "TG", "A8R8G8B8"},
    {92, "B8G8R8X8", "TG", "X8R8G8B8"},
    {94, "BC6H", "THJ"},
    {97, "BC7", "TNG"},
    {115, "B4G4R4A4", "N", "A4R4G4B4"},
};

std::string_view dxgi_type_name(char type) {
  const std::map<char, std::string_view> names{
      {'T', "TYPELESS"}, {'F', "FLOAT"}, {'N', "UNORM"}, {'G', "UNORM_SRGB"}, {'S', "SNORM"},
      {'U', "UINT"},     {'I', "SINT"},  {'H', "UF16"},  {'J', "SF16"},       {'E', "SHAREDEXP"}};
  return names.at(type);
}

template <class... Parts>
[[noreturn]] void refuse_format(const std::string& file, const Parts&... format) {
  fail(file, " has the format ", format...,
       ", which soft9 does not convert; save it as DXT1, DXT5 or A8R8G8B8");
}

bool has_masks(const Format& format) { return format.family == Family::Unorm && format.bytes <= 4; }

// D3DX exchanges the red and blue masks of 10-bit formats, and other tools expect that.
void exchange_ten_bit_masks(DdsHeader& header) {
  if (std::popcount(header.masks[kRed]) == 10) std::swap(header.masks[kRed], header.masks[kBlue]);
}

// NVIDIA's tools sign their files. soft9 1.0 gave a pitch, which D3DX never does, and no count of levels.
bool has_true_ten_bit_masks(const DdsHeader& header) {
  const bool is_soft9_1 = header.flags == (DdsHeader().flags | DdsHeader::kHasPitch) &&
                          header.pitch == 4 * header.width && header.levels == 0 &&
                          header.writer == FormatId{};
  return is_soft9_1 || header.writer == four_cc("NVTT");
}

// In Direct3D's manner, from the highest bit down.
std::string name_from_masks(const DdsHeader& header) {
  const std::string_view letters = header.format_flags & kSigned ? "UVWQ" : "RGBA";
  std::map<uint32_t, char, std::greater<>> channels;
  for (int c = 0; c < 4; ++c)
    if (header.masks[c]) channels[header.masks[c]] = letters[c];
  std::string name;
  for (const auto& [mask, letter] : channels) name += letter + std::to_string(std::popcount(mask));
  return (name.empty() ? "without masks" : name) + " of " + std::to_string(header.bits) + " bits";
}

DdsFormat format_by_code(const DdsHeader& header, const std::string& name) {
  if (header.code == four_cc("BC4U")) return {find_format("ATI1")};
  if (header.code == four_cc("BC5U") ||
      (header.code == four_cc("ATI2") && FormatId{header.bits} == four_cc("A2XY")))
    return {.format = find_format("ATI2"), .red_first = true};
  if (const Format* const format = find_format(header.code)) {
    if (!format->is_colour() && !format->is_compressed()) refuse_format(name, format->name);
    return {format};
  }
  const auto letters = std::bit_cast<std::array<char, 4>>(header.code);
  if (std::ranges::all_of(letters, [](char c) { return c >= ' ' && c <= '~'; }))
    refuse_format(name, std::string_view(letters.data(), letters.size()));
  refuse_format(name, "number ", static_cast<uint32_t>(header.code));
}

DdsFormat format_by_masks(const DdsHeader& header, const std::string& name) {
  DdsHeader meant = header;
  // Writers leave masks set that their flags say to ignore.
  if (!(header.format_flags & (kHasAlpha | kOnlyAlpha))) meant.masks[kAlpha] = 0;
  if (!(header.format_flags & kRgb)) meant.masks[kGreen] = meant.masks[kBlue] = 0;
  if (!(header.format_flags & (kRgb | kLuminance))) meant.masks[kRed] = 0;
  if (has_true_ten_bit_masks(header)) exchange_ten_bit_masks(meant);
  for (const Format& format : kFormats)
    if (has_masks(format) && header_for(format).masks == meant.masks && header.bits == 8U * format.bytes)
      return {&format};
  refuse_format(name, name_from_masks(header));
}

}  // namespace

bool DdsHeader::has_dx10_header() const { return (format_flags & kCoded) && code == four_cc("DX10"); }

DdsFormat format_of(const DdsHeader& header, const std::string& name) {
  return header.format_flags & kCoded ? format_by_code(header, name) : format_by_masks(header, name);
}

DdsFormat format_of(const Dx10Header& header, const std::string& name) {
  for (const DxgiRun& run : kDxgiRuns) {
    if (header.format < run.first || header.format - run.first >= run.types.size()) continue;
    const char type = run.types[header.format - run.first];
    const bool is_unorm = type == 'N' || type == 'G' || (type == 'T' && run.floating.empty());
    const Format* format = nullptr;
    if (is_unorm) format = find_format(run.unorm);
    if (type == 'F') format = find_format(run.floating);
    if (!format) refuse_format(name, run.layout, "_", dxgi_type_name(type));
    return {.format = format, .red_first = run.layout == "BC5"};
  }
  refuse_format(name, "that DXGI numbers ", header.format);
}

DdsHeader header_for(const Format& format) {
  DdsHeader header;
  if (!has_masks(format)) {
    header.format_flags = kCoded;
    header.code = format.id;
    return header;
  }
  header.bits = 8 * format.bytes;
  std::ranges::transform(format.channels, header.masks.begin(), &Channel::mask);
  exchange_ten_bit_masks(header);
  if (format.widest_channel() == 10) {
    header.flags |= DdsHeader::kHasLevels;
    header.levels = 1;
  }
  if (header.masks[kRed] == 0) {
    header.format_flags = kOnlyAlpha;
    return header;
  }
  const bool luminance = format.is_luminance();
  header.format_flags = (luminance ? kLuminance : kRgb) | (header.masks[kAlpha] ? uint32_t{kHasAlpha} : 0);
  if (luminance) header.masks[kGreen] = header.masks[kBlue] = 0;
  return header;
}

}  // namespace soft9::cli
