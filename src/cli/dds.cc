// DirectDraw Surface files. The top level of the first face is read, in the file's own format.
#include <bit>
#include <utility>

#include "cli/dds_header.h"
#include "cli/error.h"
#include "cli/source.h"

namespace soft9::cli {
namespace {

template <class T>
T read_struct(Input& input) {
  std::array<uint8_t, sizeof(T)> bytes{};
  if (input.read(bytes) < bytes.size()) fail(input.name(), " is truncated: it ends inside its header");
  return std::bit_cast<T>(bytes);
}

// Such as "9 mip levels and 6 faces"; empty for a single picture.
std::string further_pictures(const DdsHeader& header, const Dx10Header& dx10) {
  constexpr uint32_t kFaceFlags = 0xFC00;
  constexpr uint32_t kVolumeFlag = 0x200000;
  constexpr uint32_t kDx10CubeFlag = 0x4;
  const std::pair<uint32_t, const char*> counts[] = {
      {header.levels, " mip levels"},
      {dx10.flags & kDx10CubeFlag ? 6 : std::popcount(header.shape & kFaceFlags), " faces"},
      {header.shape & kVolumeFlag ? header.depth : 1, " slices"},
      {dx10.array_size, " array elements"}};
  std::string list;
  for (const auto& [count, what] : counts)
    if (count > 1) list.append(list.empty() ? "" : " and ").append(std::to_string(count)).append(what);
  return list;
}

class DdsSource final : public Source {
 public:
  explicit DdsSource(Input& input) : input_(input) {
    enum AlphaMode : uint32_t { kPremultiplied = 2, kOpaque = 3, kModeMask = 7 };
    const auto header = read_struct<DdsHeader>(input);
    check_size(header.width, header.height, "the size in the header of " + input.name());
    const auto dx10 = header.has_dx10_header() ? read_struct<Dx10Header>(input) : Dx10Header{};
    const DdsFormat found =
        header.has_dx10_header() ? format_of(dx10, input.name()) : format_of(header, input.name());
    const uint32_t alpha_mode = dx10.alpha_mode & kModeMask;
    red_first_ = found.red_first;
    info = {.format = found.format,
            .size = {static_cast<int>(header.width), static_cast<int>(header.height)},
            .opaque = alpha_mode == kOpaque,
            .premultiplied = alpha_mode == kPremultiplied || is_premultiplied(*found.format),
            // The header that is written cannot say these.
            .keeps_format = !red_first_ && alpha_mode != kPremultiplied};
    if (const std::string others = further_pictures(header, dx10); !others.empty())
      warning = input.name() + " has " + others + "; only the first picture is read";
  }

  bool advance() override { return !std::exchange(done_, true); }

  void copy_to(const Image& frame) override {
    for_each_stored_row(frame, info.size, [&](std::span<uint8_t> row) {
      input_.read_frame_part(row, 1);
      if (!red_first_) return;
      const int half = info.format->bytes / 2;
      for (auto block = row.begin(); block != row.end(); block += info.format->bytes)
        std::swap_ranges(block, block + half, block + half);
    });
  }

 private:
  Input& input_;
  bool red_first_ = false;
  bool done_ = false;
};

}  // namespace

std::unique_ptr<Source> open_dds(Input& input) { return std::make_unique<DdsSource>(input); }

std::string encode_dds(const Image& image) {
  const std::string pixels = encode_raw(image);
  const bool in_blocks = image.format->is_compressed();
  DdsHeader header = header_for(*image.format);
  header.width = image.size.width;
  header.height = image.size.height;
  header.flags |= in_blocks ? DdsHeader::kHasLinearSize : DdsHeader::kHasPitch;
  header.pitch =
      static_cast<uint32_t>(in_blocks ? pixels.size() : row_bytes(*image.format, image.size.width));
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + pixels;
}

}  // namespace soft9::cli
