#include "cli/sink.h"

#include <unistd.h>

#include <iostream>
#include <map>

#include "cli/error.h"
#include "cli/rgb_to_yuv.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

std::string encode_y4m(const Image& image, AVRational rate, bool with_header) {
  const auto [width, height] = image.size;
  std::ostringstream text;
  if (with_header)
    text << "YUV4MPEG2 W" << width << " H" << height << " F" << rate.num << ':' << rate.den
         << " Ip A1:1 C420mpeg2 XCOLORRANGE=LIMITED\n";
  std::string bytes = text.str() + "FRAME\n";
  const size_t start = bytes.size();
  const size_t chroma_width = divide_up(width, 2);
  const size_t chroma_bytes = chroma_width * divide_up(height, 2);
  bytes.resize(start + image.size.area() + 2 * chroma_bytes);
  uint8_t* const luma = reinterpret_cast<uint8_t*>(bytes.data()) + start;
  uint8_t* const chroma = luma + image.size.area();
  // Y4M has no tag for the matrix.
  rgb_to_yuv(
      image, matrix_for(YuvMatrix::Auto, image.size), Chroma::Halved,
      {{{luma, static_cast<size_t>(width)}, {chroma, chroma_width}, {chroma + chroma_bytes, chroma_width}}});
  return bytes;
}

}  // namespace

Sink::Sink(const std::string& name, bool y4m) : name_(name), numbered_(numbered_name(name, 1).has_value()) {
  const std::map<std::string, AVCodecID> pictures{{".png", AV_CODEC_ID_PNG},
                                                  {".jpg", AV_CODEC_ID_MJPEG},
                                                  {".jpeg", AV_CODEC_ID_MJPEG},
                                                  {".bmp", AV_CODEC_ID_BMP},
                                                  {".tga", AV_CODEC_ID_TARGA}};
  const std::string extension = lower_case(std::filesystem::path(name).extension().string());
  const bool is_pipe = name == "-" || (extension.empty() && std::filesystem::is_other(name));
  if (y4m || extension == ".y4m") {
    kind_ = Kind::Y4m;
  } else if (extension == ".dds") {
    kind_ = Kind::Dds;
  } else if (pictures.contains(extension)) {
    kind_ = Kind::Picture;
    codec_ = pictures.at(extension);
  } else if (extension != ".raw" && extension != ".bin" && !is_pipe) {
    fail("cannot tell what to write to ", name,
         ": name it .png, .jpg, .bmp, .tga, .dds, .y4m or .raw. For other video, pipe to FFmpeg:\n",
         "  soft9 stretch IN - --y4m | ffmpeg -i - '", replaced(name, "'", R"('\'')"), "'");
  }
  if (name == "-" && isatty(STDOUT_FILENO)) fail("frames are not for a terminal: pipe or redirect them");
}

const Format& Sink::format_for(const Format& made) const {
  if (holds_any_format()) return made;
  const bool holds_alpha = codec_ != AV_CODEC_ID_MJPEG && kind_ != Kind::Y4m;
  return holds_alpha && made.channels[kAlpha].present() ? kA8R8G8B8 : kX8R8G8B8;
}

void Sink::write(const Image& frame, AVRational rate) {
  if (++frames_ == 2 && !numbered_ && !is_stream())
    fail(
        "the input has more than one frame: put %03d in the output's name to number them, or add --frames 1");
  switch (kind_) {
    case Kind::Raw: store(encode_raw(frame)); break;
    case Kind::Y4m: store(encode_y4m(frame, rate, frames_ == 1 || numbered_)); break;
    case Kind::Dds: store(encode_dds(frame)); break;
    case Kind::Picture:
      if (!encoder_)
        encoder_.emplace(codec_, frame, numbered_, [this](std::string_view file) { store(file); });
      encoder_->encode(frame);
  }
}

void Sink::store(std::string_view bytes) {
  storing_ = true;
  if (numbered_) {
    OutputFile file(numbered_name(name_, ++stored_).value_or(name_));
    file.write(bytes);
    file.commit();
  } else {
    if (!file_) file_.emplace(name_, is_stream());
    file_->write(bytes);
  }
  storing_ = false;
}

void Sink::finish() {
  if (encoder_) encoder_->finish();
  if (file_) file_->commit();
}

void Sink::salvage() {
  if (encoder_ && numbered_ && !storing_) encoder_->finish();
  const std::filesystem::path kept = file_ && is_stream() ? file_->salvage() : "";
  if (!kept.empty()) std::cerr << "soft9: the whole frames so far are in " << kept.string() << '\n';
}

}  // namespace soft9::cli
