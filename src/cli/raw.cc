// Frames with no header and no padding.
#include "cli/error.h"
#include "cli/packets.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

// In a format of Direct3D's, and so read straight onto the surface.
class RawSource final : public Source {
 public:
  RawSource(Input& input, const Format& format, Size size) : input_(input) {
    if (!format.is_colour() && !format.is_compressed()) fail(format.name, " is not a colour format");
    info = {.format = &format, .size = size, .premultiplied = is_premultiplied(format)};
    const uint64_t bytes = image_bytes(format, row_bytes(format, size.width), size.height);
    expected_frames = input.size().value_or(0) / static_cast<int64_t>(bytes);
  }

  bool advance() override {
    ++frames_;
    return !input_.at_end();
  }

  void copy_to(const Image& frame) override {
    for_each_stored_row(frame, info.size,
                        [&](std::span<uint8_t> row) { input_.read_frame_part(row, frames_); });
  }

 private:
  Input& input_;
  int64_t frames_ = 0;
};

// Not libavformat's reader of raw video, which skips pixels that look like an ID3 tag.
class RawPackets final : public Packets {
 public:
  RawPackets(Input& input, AVPixelFormat format, Size size)
      : input_(input), bytes_(av_image_get_buffer_size(format, size.width, size.height, 1)) {
    if (bytes_ <= 0) fail("cannot read ", av_get_pix_fmt_name(format), " frames of ", size);
    expected_frames = input.size().value_or(0) / bytes_;
    codec->codec_id = AV_CODEC_ID_RAWVIDEO;
    codec->pix_fmt = format;
    codec->width = size.width;
    codec->height = size.height;
  }

  bool read(AVPacket& packet) override {
    if (input_.at_end()) return false;
    if (av_new_packet(&packet, bytes_) < 0) throw std::bad_alloc();
    input_.read_frame_part({packet.data, static_cast<size_t>(bytes_)}, ++frames_);
    return true;
  }

 private:
  Input& input_;
  int bytes_;
  int64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_raw(Input& input, const std::string& format, Size size) {
  if (const Format* const own = as_format(format)) return std::make_unique<RawSource>(input, *own, size);
  capture_av_log();
  const AVPixelFormat other = av_get_pix_fmt(plain_word(format).c_str());
  if (other == AV_PIX_FMT_NONE)
    fail("'", format, "' is not a format; 'soft9 caps' and 'ffmpeg -pix_fmts' list them");
  return open_decoder(input.name(), std::make_unique<RawPackets>(input, other, size));
}

std::string encode_raw(const Image& image) {
  std::string bytes;
  bytes.reserve(image_bytes(*image.format, image.pitch, image.size.height));
  for_each_stored_row(image, image.size, [&](std::span<uint8_t> row) {
    bytes.append(reinterpret_cast<const char*>(row.data()), row.size());
  });
  return bytes;
}

}  // namespace soft9::cli
