// The table of pixel formats. Pitches, caps, conversions and the command's names all derive from it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/geometry.h"

namespace soft9 {

// D3DFORMAT's value: a small number or four letters.
enum class FormatId : uint32_t {};

constexpr FormatId four_cc(std::string_view s) {
  return FormatId{static_cast<uint32_t>(s[0] | s[1] << 8 | s[2] << 16 | s[3] << 24)};
}

enum class Family : uint8_t {
  Unorm,          // an n-bit channel v means v / (2^n - 1)
  Half,           // 16-bit floats
  Float,          // 32-bit floats
  Yuv,            // channels are Y, U, V, A
  Dxt,            // 4x4 blocks
  Ati,            // 4x4 blocks of one or two channels, which only a draw reads
  Signed,         // for bump maps; only a draw reads it
  Palette,        // the red channel is an index; only a draw reads it
  SharedRedBlue,  // each two pixels have a green each, the first of them given; only a draw reads it
  Depth,          // channels are depth, stencil
  FloatDepth,     // the same, with a 32-bit float for depth
  Opaque,         // stored and copied, never interpreted
};

enum ChannelIndex : uint8_t { kRed, kGreen, kBlue, kAlpha };
enum YuvIndex : uint8_t { kLuma, kChromaU, kChromaV };
enum DepthIndex : uint8_t { kDepth, kStencil };

// Where a channel lives: `bits` bits at `shift` within little-endian elements `stride` bytes apart.
struct Channel {
  uint8_t shift = 0;
  uint8_t bits = 0;  // 0: the format lacks the channel
  uint8_t stride = 0;
  uint8_t plane = 0;
  bool is_signed = false;

  [[nodiscard]] constexpr bool present() const { return bits != 0; }
  [[nodiscard]] constexpr uint32_t largest() const {
    return static_cast<uint32_t>((uint64_t{1} << bits) - 1);
  }
  [[nodiscard]] constexpr uint32_t mask() const { return largest() << shift; }
  friend constexpr bool operator==(Channel, Channel) = default;
};
using Channels = std::array<Channel, 4>;

enum class Use : uint8_t {
  Source,
  RenderTarget,
  NullTarget,  // can be bound, but is never drawn to
  LockableDepth,
  DepthAsRed,  // a texture gives the depth itself, not the result of comparing with it
  DepthAsGrey,
};

enum class Compression : uint8_t { None, Dxt1, Dxt3, Dxt5, Ati1, Ati2 };

// What no layout tells of a format: a bit for each.
enum Trait : uint16_t {
  kDisplays = 1 << 0,
  kBackBuffer = 1 << 1,
  kGdi = 1 << 2,
  kFetches4 = 1 << 3,
  kVendors = 1 << 4,     // Windows' runtime does not know it, and so lets any texture of it be locked
  kRare = 1 << 5,        // today's drivers do not offer it for sampling or for depth
  kLaterDepth = 1 << 6,  // lockable, but unknown to the reference pages
  kExOnly = 1 << 7,
  kHasModes = 1 << 8,        // of those that kDisplays
  kFullScreenOnly = 1 << 9,  // likewise
  kMatchesNoTarget = 1 << 10,
  kPremultiplied = 1 << 11,
  kDerivesBlue = 1 << 12,          // from red and green, to make a normal of length 1
  kLeastCodeIsMinusOne = 1 << 13,  // in other signed formats, so is the next
};

struct Format {
  FormatId id;
  std::string_view name;
  Family family;
  uint8_t bytes;  // of one block of the first plane
  Channels channels{};
  Use use = Use::Source;
  Size block{1, 1};   // pixels that share `bytes`
  Size chroma{1, 1};  // pixels that share a chroma sample
  Compression compression = Compression::None;
  uint16_t traits = 0;

  [[nodiscard]] constexpr bool has(Trait trait) const { return traits & trait; }

  [[nodiscard]] constexpr bool renderable() const { return use == Use::RenderTarget; }
  [[nodiscard]] constexpr bool is_float() const { return family == Family::Half || family == Family::Float; }
  [[nodiscard]] constexpr bool is_rgb() const { return family == Family::Unorm || is_float(); }
  [[nodiscard]] constexpr bool is_luminance() const {
    return channels[kRed].present() && channels[kRed] == channels[kBlue];
  }
  [[nodiscard]] constexpr bool takes_conversions() const { return renderable() && !is_luminance(); }
  [[nodiscard]] constexpr bool is_yuv() const { return family == Family::Yuv; }
  [[nodiscard]] constexpr bool is_dxt() const { return family == Family::Dxt; }
  [[nodiscard]] constexpr bool is_depth() const {
    return family == Family::Depth || family == Family::FloatDepth;
  }
  [[nodiscard]] constexpr bool is_palette() const { return family == Family::Palette; }
  [[nodiscard]] constexpr bool is_compressed() const { return compression != Compression::None; }
  [[nodiscard]] constexpr bool is_raw_depth() const {
    return use == Use::DepthAsRed || use == Use::DepthAsGrey;
  }
  [[nodiscard]] constexpr bool is_colour() const { return is_rgb() || is_yuv() || is_dxt(); }
  [[nodiscard]] constexpr bool can_be_sampled() const {
    return is_yuv() ? chroma == Size{2, 1} : use != Use::NullTarget;
  }
  [[nodiscard]] constexpr bool has_stencil() const { return is_depth() && channels[kStencil].present(); }
  [[nodiscard]] constexpr int planes() const {
    return std::ranges::max(channels, {}, &Channel::plane).plane + 1;
  }
  [[nodiscard]] constexpr int widest_channel() const {
    return std::ranges::max(channels, {}, &Channel::bits).bits;
  }

  // The grid on which a raw copy must start and end.
  [[nodiscard]] constexpr Size grid() const {
    return {std::max(block.width, chroma.width), std::max(block.height, chroma.height)};
  }

  // A missing channel reads as 1, except that a format with only alpha is black.
  [[nodiscard]] constexpr bool missing_reads_one(int channel) const {
    return channel == kAlpha || channels[kRed].present();
  }

  // Whether 8 bits a channel lose nothing of it, and whether it is stored just so.
  [[nodiscard]] constexpr bool fits_bytes() const { return family == Family::Unorm && widest_channel() <= 8; }
  [[nodiscard]] constexpr bool is_8888() const { return fits_bytes() && bytes == 4; }
  // R5G6B5 or X1R5G5B5.
  [[nodiscard]] constexpr bool is_five_bits() const {
    return is_rgb() && bytes == 2 && channels[kBlue].bits == 5 && !channels[kAlpha].present();
  }
  // In the order of A8R8G8B8, with or without its alpha.
  [[nodiscard]] constexpr bool is_argb() const { return is_8888() && channels[kRed].shift == 16; }

  friend constexpr bool operator==(const Format& a, const Format& b) { return a.id == b.id; }
};

namespace format_rows {

// Reads the layout off a Direct3D name, which lists channels from the highest bit down: "A2R10G10B10".
constexpr Format packed(uint32_t id, std::string_view name, Family family, Use use = Use::Source) {
  Format format{FormatId{id}, name, family, 0, {}, use};
  const std::string_view layout = name.substr(0, name.find('_'));
  int total = 0;
  int bits = 0;
  int place = 1;
  for (auto letter = layout.rbegin(); letter != layout.rend(); ++letter) {
    if (*letter >= '0' && *letter <= '9') {
      bits += (*letter - '0') * place;
      place *= 10;
      continue;
    }
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(*letter) != std::string_view::npos;
    };
    const Channel channel{.shift = static_cast<uint8_t>(total),
                          .bits = static_cast<uint8_t>(bits),
                          .is_signed = is_one_of("UVWQ")};
    const bool is_grey = *letter == 'L' && family == Family::Unorm;
    if (is_one_of("RDUP") || is_grey) format.channels[0] = channel;
    if (is_one_of("GSV") || is_grey) format.channels[1] = channel;
    if (is_one_of("BLW")) format.channels[2] = channel;
    if (is_one_of("AQ")) format.channels[3] = channel;
    total += bits;
    bits = 0;
    place = 1;
  }
  format.bytes = static_cast<uint8_t>(total / 8);
  for (Channel& channel : format.channels) channel.stride = format.bytes;
  return format;
}

constexpr Format target(uint32_t id, std::string_view name, Family family = Family::Unorm) {
  return packed(id, name, family, Use::RenderTarget);
}
constexpr Format source(uint32_t id, std::string_view name) { return packed(id, name, Family::Unorm); }
constexpr Format depth(uint32_t id, std::string_view name, Family family = Family::Depth) {
  return packed(id, name, family, name.ends_with("LOCKABLE") ? Use::LockableDepth : Use::Source);
}
constexpr Format renamed(Format format, std::string_view name) {
  format.name = name;
  return format;
}
constexpr Format operator|(Format format, Trait trait) {
  format.traits |= trait;
  return format;
}
// A format with four letters for its name and number.
constexpr Format vendors(std::string_view name, std::string_view layout, Family family, Use use) {
  return renamed(packed(static_cast<uint32_t>(four_cc(name)), layout, family, use), name) | kVendors;
}
constexpr Format bump(uint32_t id, std::string_view name) { return packed(id, name, Family::Signed); }
constexpr Format shared_red_blue(std::string_view id, std::string_view name, Channels channels) {
  return {four_cc(id), name, Family::SharedRedBlue, 4, channels, Use::Source, {2, 1}};
}
constexpr Format blocks(std::string_view name, Compression compression) {
  const bool is_short = compression == Compression::Dxt1 || compression == Compression::Ati1;
  const bool is_ati = compression == Compression::Ati1 || compression == Compression::Ati2;
  return {.id = four_cc(name),
          .name = name,
          .family = is_ati ? Family::Ati : Family::Dxt,
          .bytes = static_cast<uint8_t>(is_short ? 8 : 16),
          .block = {4, 4},
          .compression = compression};
}
constexpr Format yuv(std::string_view name, uint8_t bytes, Size chroma, Channels channels) {
  return {four_cc(name), name, Family::Yuv, bytes, channels, Use::Source, {chroma.width, 1}, chroma};
}

inline constexpr std::array kFormats{
    target(21, "A8R8G8B8") | kBackBuffer | kGdi,
    target(22, "X8R8G8B8") | kBackBuffer | kGdi | kDisplays | kHasModes,
    target(32, "A8B8G8R8"),
    target(33, "X8B8G8R8"),
    target(20, "R8G8B8") | kGdi | kRare,
    target(23, "R5G6B5") | kBackBuffer | kGdi | kDisplays | kHasModes,
    target(24, "X1R5G5B5") | kBackBuffer | kGdi | kDisplays,
    target(25, "A1R5G5B5") | kBackBuffer | kGdi,
    target(26, "A4R4G4B4"),
    target(35, "A2R10G10B10") | kBackBuffer | kDisplays | kHasModes | kFullScreenOnly,
    target(31, "A2B10G10R10"),
    target(34, "G16R16"),
    target(36, "A16B16G16R16"),
    target(111, "R16F", Family::Half) | kFetches4,
    target(112, "G16R16F", Family::Half),
    target(113, "A16B16G16R16F", Family::Half),
    target(114, "R32F", Family::Float) | kFetches4,
    target(115, "G32R32F", Family::Float),
    target(116, "A32B32G32R32F", Family::Float),
    target(50, "L8") | kFetches4,

    source(27, "R3G3B2"),
    source(28, "A8") | kFetches4,
    source(29, "A8R3G3B2"),
    source(30, "X4R4G4B4"),
    source(51, "A8L8"),
    source(52, "A4L4"),
    source(81, "L16") | kFetches4,

    blocks("DXT1", Compression::Dxt1),
    blocks("DXT2", Compression::Dxt3) | kPremultiplied,
    blocks("DXT3", Compression::Dxt3),
    blocks("DXT4", Compression::Dxt5) | kPremultiplied,
    blocks("DXT5", Compression::Dxt5),
    blocks("ATI1", Compression::Ati1) | kVendors,
    blocks("ATI2", Compression::Ati2) | kVendors,

    // Channels are {shift, bits, stride, plane}.
    yuv("YUY2", 4, {2, 1}, {{{0, 8, 2, 0}, {8, 8, 4, 0}, {24, 8, 4, 0}}}),
    yuv("UYVY", 4, {2, 1}, {{{8, 8, 2, 0}, {0, 8, 4, 0}, {16, 8, 4, 0}}}),
    yuv("NV12", 2, {2, 2}, {{{0, 8, 1, 0}, {0, 8, 2, 1}, {8, 8, 2, 1}}}),
    yuv("YV12", 2, {2, 2}, {{{0, 8, 1, 0}, {0, 8, 1, 2}, {0, 8, 1, 1}}}),
    yuv("I420", 2, {2, 2}, {{{0, 8, 1, 0}, {0, 8, 1, 1}, {0, 8, 1, 2}}}),
    yuv("IYUV", 2, {2, 2}, {{{0, 8, 1, 0}, {0, 8, 1, 1}, {0, 8, 1, 2}}}),
    yuv("AYUV", 4, {1, 1}, {{{16, 8, 4, 0}, {8, 8, 4, 0}, {0, 8, 4, 0}, {24, 8, 4, 0}}}),
    yuv("P010", 4, {2, 2}, {{{6, 10, 2, 0}, {6, 10, 4, 1}, {22, 10, 4, 1}}}),
    yuv("P016", 4, {2, 2}, {{{0, 16, 2, 0}, {0, 16, 4, 1}, {16, 16, 4, 1}}}),

    depth(80, "D16"),
    depth(73, "D15S1") | kRare,
    depth(75, "D24S8"),
    depth(77, "D24X8"),
    depth(79, "D24X4S4") | kRare,
    depth(83, "D24FS8"),  // never lockable, so its depth is kept as D24S8's is
    depth(71, "D32") | kRare | kMatchesNoTarget,
    depth(70, "D16_LOCKABLE"),
    depth(82, "D32F_LOCKABLE", Family::FloatDepth) | kLaterDepth,
    depth(84, "D32_LOCKABLE") | kLaterDepth | kExOnly,
    depth(85, "S8_LOCKABLE") | kLaterDepth | kExOnly,
    vendors("INTZ", "D24S8", Family::Depth, Use::DepthAsGrey) | kFetches4,
    vendors("DF16", "D16", Family::Depth, Use::DepthAsRed) | kFetches4,
    vendors("DF24", "D24X8", Family::Depth, Use::DepthAsRed) | kFetches4,

    packed(41, "P8", Family::Palette),
    packed(40, "A8P8", Family::Palette),
    bump(60, "V8U8"),
    bump(61, "L6V5U5") | kLeastCodeIsMinusOne,
    renamed(bump(117, "V8U8"), "CxV8U8") | kDerivesBlue,
    bump(62, "X8L8V8U8"),
    bump(63, "Q8W8V8U8"),
    bump(64, "V16U16"),
    bump(67, "A2W10V10U10"),
    bump(110, "Q16W16V16U16"),
    shared_red_blue("RGBG", "R8G8_B8G8", {{{8, 8}, {0, 8}, {24, 8}}}),
    shared_red_blue("GRGB", "G8R8_G8B8", {{{0, 8}, {8, 8}, {16, 8}}}),
    vendors("NULL", "X32", Family::Opaque, Use::NullTarget),
};

// What the kernels assume of a row: floats and pixels over 4 bytes are arrays of R, G, B, A, and 3- and
// 4-byte pixels of small channels are whole bytes.
constexpr bool kernels_can_read(const Format& f) {
  if (!f.is_rgb()) return true;
  const bool array = f.is_float() || f.bytes > 4;
  const bool whole_bytes = f.fits_bytes() && f.bytes >= 3;
  for (int c = 0; c < 4; ++c) {
    const Channel channel = f.channels[c];
    if (!channel.present()) continue;
    if (array && channel.shift != c * f.widest_channel()) return false;
    if (whole_bytes && (channel.bits != 8 || channel.shift % 8 != 0)) return false;
  }
  return f.bytes > 0 && (f.is_float() || f.widest_channel() <= 16);
}
static_assert(std::ranges::all_of(kFormats, kernels_can_read));

}  // namespace format_rows

using format_rows::kFormats;

template <class Key, class Member>
constexpr const Format* find_format_by(const Key& key, Member member) {
  const auto found = std::ranges::find(kFormats, key, member);
  return found == kFormats.end() ? nullptr : &*found;
}
constexpr const Format* find_format(FormatId id) { return find_format_by(id, &Format::id); }
constexpr const Format* find_format(std::string_view name) { return find_format_by(name, &Format::name); }

inline constexpr const Format& kA8R8G8B8 = *find_format("A8R8G8B8");
inline constexpr const Format& kX8R8G8B8 = *find_format("X8R8G8B8");
inline constexpr const Format& kA32B32G32R32F = *find_format("A32B32G32R32F");

// A luminance target keeps the red channel of what is drawn on it.
inline constexpr Format kRedTarget = format_rows::target(0, "R8");
constexpr const Format& drawn_as(const Format& target) { return target.is_luminance() ? kRedTarget : target; }

}  // namespace soft9
