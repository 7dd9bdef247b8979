// Frames with no header and no padding.
#include <vector>

#include "cli/frame_source.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

// In a format of Direct3D's, and so read straight onto the surface.
class RawSource final : public Source {
 public:
  RawSource(Input& input, const Format& format, Size size) : input_(input) {
    if (!format.is_colour() && !format.is_compressed()) fail(format.name, " is not a colour format");
    info = {.format = &format, .size = size, .premultiplied = is_premultiplied(format)};
    expected_frames = input.size.value_or(0) /
                      static_cast<int64_t>(image_bytes(format, row_bytes(format, size.width), size.height));
  }

  bool advance() override { return !input_.peek(1).empty(); }

  void copy_to(const Image& frame) override {
    const std::string name = "frame " + std::to_string(++frames_);
    for_each_stored_row(frame, info.size, [&](std::span<uint8_t> row, int, int) { input_.read(row, name); });
  }

 private:
  Input& input_;
  int64_t frames_ = 0;
};

// Not by libavformat, which skips pixels that look like an ID3 tag.
class RawFrames final : public FrameSource {
 public:
  RawFrames(Input& input, AVPixelFormat format, Size size) : input_(input) {
    std::tie(frame_->format, frame_->width, frame_->height) = std::tuple(format, size.width, size.height);
    const int bytes = av_image_get_buffer_size(format, size.width, size.height, 1);
    if (bytes <= 0) fail("cannot hold a frame of ", size);
    bytes_.resize(bytes + size_t{AV_INPUT_BUFFER_PADDING_SIZE});
    av_image_fill_arrays(frame_->data, frame_->linesize, bytes_.data(), format, size.width, size.height, 1);
    expected_frames = input.size.value_or(0) / bytes;
  }

  bool advance() override {
    if (input_.peek(1).empty()) return false;
    input_.read({bytes_.begin(), bytes_.end() - AV_INPUT_BUFFER_PADDING_SIZE},
                "frame " + std::to_string(++frames_));
    describe_frame(/*grey_is_luma=*/false, /*is_photograph=*/false);
    return true;
  }

 private:
  Input& input_;
  std::vector<uint8_t> bytes_;
  int64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_raw(Input& input, const std::string& format, Size size) {
  if (const Format* const own = as_format(format)) return std::make_unique<RawSource>(input, *own, size);
  const AVPixelFormat other = av_get_pix_fmt(plain_word(format).c_str());
  if (other == AV_PIX_FMT_NONE || !sws_isSupportedInput(other))
    fail("'", format, "' is not a format that can be read; 'soft9 caps' and 'ffmpeg -pix_fmts' list them");
  return std::make_unique<RawFrames>(input, other, size);
}

std::string encode_raw(const Image& image) {
  std::string bytes;
  bytes.reserve(image_bytes(*image.format, image.pitch, image.size.height));
  for_each_stored_row(image, image.size, [&](std::span<uint8_t> row, int, int) {
    bytes.append(reinterpret_cast<const char*>(row.data()), row.size());
  });
  return bytes;
}

}  // namespace soft9::cli
