// A file's frames before they are decoded.
#pragma once

#include <optional>

#include "cli/source.h"

namespace soft9::cli {

class Packets {
 public:
  Packets() = default;
  Packets(const Packets&) = delete;
  Packets& operator=(const Packets&) = delete;
  virtual ~Packets() = default;

  // False at the end; an error if the file breaks off.
  virtual bool read(AVPacket& packet) = 0;

  Av<AVCodecContext> codec = owned(avcodec_alloc_context3(nullptr));  // named and set up, but not opened
  AVRational rate = kDefaultRate;
  int64_t expected_frames = 0;
  AVRational pixel_aspect{0, 1};  // unknown, and so the codec's
  Orientation orientation;
  bool grey_is_luma = false;
  std::optional<AVPixFmtDescriptor> true_layout;  // of the last packet, where the decoder names a wrong one
};

// Null unless the file is a BMP, a TGA, a TIFF or a camera's JPEG, which libavformat would not find or split
// rightly.
std::unique_ptr<Packets> open_picture_file(Input& input);
std::unique_ptr<Packets> open_container(Input& input);

inline constexpr std::string_view kJpegSignature = "\xFF\xD8";

// The decoder makes up the last blocks of one that is not.
bool is_whole_jpeg(std::string_view file);

std::unique_ptr<Source> open_decoder(const std::string& name, std::unique_ptr<Packets> packets);

// From the nine numbers that <libavutil/display.h> describes, to the nearest quarter turn.
Orientation orientation_of(const uint8_t* display_matrix);

}  // namespace soft9::cli
