// Pictures that go to their decoders whole.
#include <bit>
#include <cstring>

#include "cli/error.h"
#include "cli/packets.h"

namespace soft9::cli {
namespace {

constexpr size_t kLargestPicture = 1 << 30;

// Little-endian; bytes past the end are zeros.
uint32_t number_at(std::string_view bytes, size_t offset, size_t length) {
  uint32_t value = 0;
  if (offset < bytes.size()) bytes.copy(reinterpret_cast<char*>(&value), length, offset);
  return value;
}

namespace tga {

constexpr size_t kHeaderBytes = 18;
enum Offset : size_t {
  kIdLength = 0,
  kPalettes = 1,
  kKind = 2,
  kPaletteLength = 5,
  kPaletteBits = 7,
  kWidth = 12,
  kHeight = 14,
  kBits = 16
};
enum Kind : uint32_t { kPalette = 1, kColour = 2, kGrey = 3, kRunLengthFlag = 8 };

uint32_t kind(std::string_view header) { return number_at(header, kKind, 1) & ~kRunLengthFlag; }
uint32_t bits(std::string_view header) { return number_at(header, kBits, 1); }

// There is no signature.
bool is_plausible(std::string_view header) {
  const auto is_depth = [](uint32_t n) { return n == 8 || n == 15 || n == 16 || n == 24 || n == 32; };
  const uint32_t palettes = number_at(header, kPalettes, 1);
  const bool fits_kind = kind(header) == kPalette
                             ? palettes == 1 && is_depth(number_at(header, kPaletteBits, 1))
                             : palettes == 0 && (kind(header) == kColour || kind(header) == kGrey);
  return fits_kind && is_depth(bits(header)) && number_at(header, kWidth, 2) && number_at(header, kHeight, 2);
}

// Where the pixels end, which is past the input's end if it is cut short.
size_t end_of_pixels(Input& input) {
  constexpr uint32_t kRepeats = 0x80;
  const std::string header(input.peek(kHeaderBytes));
  const size_t pixel_bytes = divide_up(bits(header), 8);
  const size_t palette_bytes =
      size_t{number_at(header, kPaletteLength, 2)} * divide_up(number_at(header, kPaletteBits, 1), 8);
  size_t at = kHeaderBytes + number_at(header, kIdLength, 1) + palette_bytes;
  int64_t left = int64_t{number_at(header, kWidth, 2)} * number_at(header, kHeight, 2);
  if (!(number_at(header, kKind, 1) & kRunLengthFlag)) return at + left * pixel_bytes;
  while (left > 0 && at < kLargestPicture && input.peek(at).size() == at) {
    const uint32_t run = number_at(input.peek(at + 1), at, 1);
    const uint32_t pixels = (run & ~kRepeats) + 1;
    at += 1 + (run & kRepeats ? 1 : pixels) * pixel_bytes;
    left -= pixels;
  }
  return at;
}

// Nothing unless another file follows the pixels, which reach to `end`, or their footer.
std::optional<size_t> length_in_series(Input& input, size_t end) {
  using namespace std::string_view_literals;
  constexpr size_t kFooterBytes = 26;
  if (input.peek(end + kFooterBytes).ends_with("TRUEVISION-XFILE.\0"sv)) end += kFooterBytes;
  const std::string_view both = input.peek(end + kHeaderBytes);
  if (both.size() < end + kHeaderBytes || !is_plausible(both.substr(end))) return std::nullopt;
  return end;
}

}  // namespace tga

namespace bmp {

enum Offset : size_t {
  kFileSize = 2,
  kPixels = 10,
  kHeaderSize = 14,
  kWidth = 18,
  kHeight = 22,
  kBits = 28,
  kCompression = 30,
  kMasks = 54
};
constexpr uint32_t kBitFields = 3;
constexpr uint32_t kFirstHeaderWithAlpha = 56;

// The decoder knows few sets of masks, and drops the alpha of some.
std::optional<AVPixFmtDescriptor> layout_from_masks(std::string_view file) {
  const uint32_t header = number_at(file, kHeaderSize, 4);
  const int bits = static_cast<int>(number_at(file, kBits, 2));
  if (header < 40 || number_at(file, kCompression, 4) != kBitFields || (bits != 16 && bits != 32))
    return std::nullopt;
  const bool has_alpha = header >= kFirstHeaderWithAlpha && number_at(file, kMasks + 12, 4) != 0;
  AVPixFmtDescriptor layout{.name = "bit fields",
                            .nb_components = static_cast<uint8_t>(has_alpha ? 4 : 3),
                            .flags = AV_PIX_FMT_FLAG_RGB | (has_alpha ? AV_PIX_FMT_FLAG_ALPHA : 0U)};
  for (int c = 0; c < layout.nb_components; ++c) {
    const uint32_t mask = number_at(file, kMasks + 4 * c, 4);
    const int shift = std::countr_zero(mask);
    const int depth = std::popcount(mask);
    if (depth < 1 || depth > 16 || std::countl_zero(mask) != 32 - shift - depth || shift + depth > bits)
      return std::nullopt;
    layout.comp[c] = {.step = bits / 8, .shift = shift, .depth = depth};
  }
  return layout;
}

// The decoder takes a file that is a little short for one without padding, and shears it.
bool is_whole(std::string_view file) {
  constexpr uint32_t kOs2Header = 12;  // of 16-bit fields
  const bool is_os2 = number_at(file, kHeaderSize, 4) == kOs2Header;
  const uint32_t compression = is_os2 ? 0 : number_at(file, kCompression, 4);
  if (compression != 0 && compression != kBitFields) return file.size() >= number_at(file, kFileSize, 4);
  const int64_t width = number_at(file, kWidth, is_os2 ? 2 : 4);
  const int64_t height = std::abs(
      int64_t{static_cast<int32_t>(is_os2 ? number_at(file, kWidth + 2, 2) : number_at(file, kHeight, 4))});
  const int64_t bits = number_at(file, is_os2 ? kWidth + 6 : kBits, 2);
  if (width > kMaxSide || height > kMaxSide) return true;  // refused later
  const int64_t last_row = divide_up(width * bits, 8);
  return std::ssize(file) >= number_at(file, kPixels, 4) + round_up(last_row, 4) * (height - 1) + last_row;
}

// A file ends where it says only if another starts there, for writers get the size wrong.
std::optional<size_t> length_in_series(Input& input) {
  const size_t stated = number_at(input.peek(kPixels), kFileSize, 4);
  if (stated <= kHeaderSize || stated >= kLargestPicture) return std::nullopt;
  const std::string_view both = input.peek(stated + 2);
  if (both.size() < stated + 2 || !both.ends_with("BM")) return std::nullopt;
  return stated;
}

}  // namespace bmp

namespace jpeg {

constexpr size_t kFirstSegment = 2;

// Markers FFE0 to FFEF.
bool is_for_applications(std::string_view file, size_t at) {
  return (number_at(file, at, 2) & 0xF0FF) == 0xE0FF;
}

size_t next_segment(std::string_view file, size_t at) {
  return at + 2 + (number_at(file, at + 2, 1) << 8 | number_at(file, at + 3, 1));
}

// Cameras append previews, gain maps and clips, which are not further frames.
bool is_photograph(Input& input) {
  using namespace std::string_view_literals;
  for (size_t at = kFirstSegment;;) {
    const std::string_view start = input.peek(at + 9);
    if (start.size() < at + 9 || !is_for_applications(start, at)) return false;
    const std::string_view name = start.substr(at + 4);
    // A pipe of photographs with only Exif is a time lapse.
    if (name.starts_with("MPF\0"sv) || (name == "Exif\0"sv && input.size())) return true;
    at = next_segment(start, at);
  }
}

}  // namespace jpeg

namespace tiff {

bool has_signature(Input& input) {
  using namespace std::string_view_literals;
  return input.peek(4) == "II*\0"sv || input.peek(4) == "MM\0*"sv;
}

// The decoder leaves a page in tiles or in JPEG form black, unless it is a camera's DNG.
bool is_undecodable(Input& input) {
  enum Tag : uint32_t { kCompression = 259, kTileWidth = 322, kDngVersion = 50706 };
  constexpr uint32_t kOldJpeg = 6, kJpeg = 7;
  constexpr size_t kEntryBytes = 12, kValueInEntry = 8;
  const bool is_big_endian = input.peek(2) == "MM";
  const auto number = [&](size_t at, size_t length) {
    const uint32_t value = number_at(input.peek(std::min(at + length, kLargestPicture)), at, length);
    return is_big_endian ? __builtin_bswap32(value) >> (32 - 8 * length) : value;
  };
  const size_t directory = number(4, 4);
  uint32_t compression = 0;
  bool tiled = false;
  for (size_t left = number(directory, 2), at = directory + 2; left > 0; --left, at += kEntryBytes) {
    if (number(at, 2) == kDngVersion) return false;
    if (number(at, 2) == kCompression) compression = number(at + kValueInEntry, 2);
    tiled |= number(at, 2) == kTileWidth;
  }
  return tiled || compression == kOldJpeg || compression == kJpeg;
}

}  // namespace tiff

class PictureFile final : public Packets {
 public:
  PictureFile(Input& input, AVCodecID id) : input_(input) {
    codec->codec_id = id;
    pixel_aspect = {1, 1};
  }

  bool read(AVPacket& packet) override {
    if (input_.at_end()) return false;
    const std::string_view file = next_file();
    true_layout = layout_of(file);
    const size_t padding = holds(AV_CODEC_ID_BMP) ? 3 : 0;  // which the last row may lack
    if (av_new_packet(&packet, static_cast<int>(file.size() + padding)) < 0) throw std::bad_alloc();
    const std::span bytes(packet.data, packet.size);
    std::ranges::fill(bytes.last(padding), 0);
    input_.read(bytes.first(file.size()));
    if (holds(AV_CODEC_ID_BMP)) mend_bmp(bytes);
    return true;
  }

 private:
  [[nodiscard]] bool holds(AVCodecID id) const { return codec->codec_id == id; }

  // The decoders would make up what a file that is cut short lacks.
  std::string_view next_file() {
    size_t least = 0;
    size_t length = kLargestPicture;
    if (holds(AV_CODEC_ID_BMP)) length = bmp::length_in_series(input_).value_or(length);
    if (holds(AV_CODEC_ID_TARGA)) {
      least = std::min(tga::end_of_pixels(input_), kLargestPicture);
      length = tga::length_in_series(input_, least).value_or(length);
    }
    const std::string_view file = input_.peek(length);
    if (file.size() >= kLargestPicture)
      fail(input_.name(), " is over 1 GiB, which is too large for a picture");
    if (file.size() < least || (holds(AV_CODEC_ID_BMP) && !bmp::is_whole(file)) ||
        (holds(AV_CODEC_ID_MJPEG) && !is_whole_jpeg(file)))
      fail(input_.name(), " is truncated");
    return file;
  }

  [[nodiscard]] std::optional<AVPixFmtDescriptor> layout_of(std::string_view file) const {
    if (holds(AV_CODEC_ID_BMP)) return bmp::layout_from_masks(file);
    if (holds(AV_CODEC_ID_TARGA) && tga::kind(file) == tga::kGrey && tga::bits(file) == 16)
      return *av_pix_fmt_desc_get(AV_PIX_FMT_YA8);
    return std::nullopt;
  }

  void mend_bmp(std::span<uint8_t> file) const {
    const auto size = static_cast<uint32_t>(file.size());
    if (size >= bmp::kHeaderSize) std::memcpy(&file[bmp::kFileSize], &size, sizeof size);
    if (true_layout) file[bmp::kCompression] = 0;  // the pixels then come as they are stored
  }

  Input& input_;
};

}  // namespace

bool is_whole_jpeg(std::string_view file) {
  size_t at = jpeg::kFirstSegment;
  // Segments for applications may hold whole thumbnails.
  while (jpeg::is_for_applications(file, at)) at = jpeg::next_segment(file, at);
  return file.find("\xFF\xD9", at) != std::string_view::npos;
}

std::unique_ptr<Packets> open_picture_file(Input& input) {
  if (tiff::has_signature(input)) {
    if (tiff::is_undecodable(input))
      fail(input.name(), " is a tiled or JPEG-compressed TIFF, which FFmpeg cannot decode; save it as PNG");
    return std::make_unique<PictureFile>(input, AV_CODEC_ID_TIFF);
  }
  if (input.peek(2) == "BM") return std::make_unique<PictureFile>(input, AV_CODEC_ID_BMP);
  if (input.peek(2) == kJpegSignature && jpeg::is_photograph(input))
    return std::make_unique<PictureFile>(input, AV_CODEC_ID_MJPEG);
  if (tga::is_plausible(input.peek(tga::kHeaderBytes)))
    return std::make_unique<PictureFile>(input, AV_CODEC_ID_TARGA);
  return nullptr;
}

}  // namespace soft9::cli
