// PNG, JPEG, BMP and TGA, through stb.
#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <cstring>

#include "cli/encode.h"
#include "cli/error.h"
#include "cli/source.h"

namespace soft9::cli {
namespace {

// stb makes up zeros past the end of a file. Reading through this notices that it did.
struct Reader {
  static constexpr int kStbBuffer = 128;  // stb asks for this much without needing all of it

  std::string_view rest;
  bool overran = false;

  void skip(size_t count) { rest.remove_prefix(std::min(count, rest.size())); }

  int read(char* out, int count) {
    const auto got = static_cast<int>(rest.copy(out, count));
    skip(got);
    overran |= got < count && (got == 0 || count != kStbBuffer);
    return got;
  }
};

constexpr stbi_io_callbacks kReaderCallbacks{
    [](void* reader, char* out, int count) { return static_cast<Reader*>(reader)->read(out, count); },
    [](void* reader, int count) { static_cast<Reader*>(reader)->skip(count); },
    [](void* reader) -> int { return static_cast<Reader*>(reader)->rest.empty(); }};

const stbi_uc* bytes_of(std::string_view file) { return reinterpret_cast<const stbi_uc*>(file.data()); }

class PictureSource final : public Source {
 public:
  explicit PictureSource(Input& input) {
    size_t wanted = 1 << 16;
    while (input.peek(wanted).size() == wanted) {
      if ((wanted *= 2) > INT_MAX) fail(input.name(), " is over 1 GiB, which is too large for a picture");
    }
    const std::string_view file = input.peek(wanted);
    const auto length = static_cast<int>(file.size());
    int channels = 0;
    if (stbi_info_from_memory(bytes_of(file), length, &info.size.width, &info.size.height, &channels))
      check_size(info.size.width, std::abs(int64_t{info.size.height}),
                 input.name());  // a top-down BMP's is negative

    Reader reader{file};
    const bool wide = stbi_is_16_bit_from_memory(bytes_of(file), length);
    const auto load = [&](auto* function) {
      pixels_.reset(function(&kReaderCallbacks, &reader, &info.size.width, &info.size.height, &channels, 4));
    };
    wide ? load(stbi_load_16_from_callbacks) : load(stbi_load_from_callbacks);
    if (reader.overran) fail(input.name(), " is truncated");
    if (!pixels_)
      fail(input.name(), " cannot be decoded: ", stbi_failure_reason(),
           "; FFmpeg may be able to save it as a PNG");
    check_size(info.size.width, info.size.height, input.name());
    info.opaque = channels % 2;
    info.format = find_format(wide ? "A16B16G16R16" : channels % 2 ? "X8B8G8R8" : "A8B8G8R8");
  }

  bool read(const Image& frame) override {
    if (!pixels_) return false;
    const auto* next = static_cast<const uint8_t*>(pixels_.get());
    for_each_stored_row(frame, info.size, [&](std::span<uint8_t> row) {
      std::memcpy(row.data(), next, row.size());
      next += row.size();
    });
    pixels_.reset();
    return true;
  }

 private:
  std::unique_ptr<void, decltype(&stbi_image_free)> pixels_{nullptr, stbi_image_free};
};

}  // namespace

std::unique_ptr<Source> open_picture(Input& input) {
  const std::string_view start = input.peek(64);
  // TGA has no signature, only a plausible header.
  const bool known =
      start.starts_with("\x89PNG") || start.starts_with("\xFF\xD8") || start.starts_with("BM") ||
      stbi_info_from_memory(bytes_of(start), static_cast<int>(start.size()), nullptr, nullptr, nullptr);
  return known ? std::make_unique<PictureSource>(input) : nullptr;
}

std::string encode_picture(const Image& image, std::string_view extension) {
  std::string pixels = encode_raw(image);
  const int channels = image.format->channels[kAlpha].present() ? 4 : 3;
  for (size_t i = 0; channels == 3 && i < pixels.size() / 4; ++i)
    std::memmove(&pixels[3 * i], &pixels[4 * i], 3);

  std::string file;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<char*>(bytes), count);
  };
  const auto write = [&](auto* function, auto... options) {
    if (!function(append, &file, image.size.width, image.size.height, channels, pixels.data(), options...))
      throw std::bad_alloc();
  };
  if (extension == ".png") write(stbi_write_png_to_func, 0);
  if (extension == ".jpg") write(stbi_write_jpg_to_func, 95);
  if (extension == ".bmp") write(stbi_write_bmp_to_func);
  if (extension == ".tga") write(stbi_write_tga_to_func);
  return file;
}

}  // namespace soft9::cli
