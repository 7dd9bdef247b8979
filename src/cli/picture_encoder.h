#pragma once

#include <functional>

#include "cli/libav.h"
#include "format/image.h"

namespace soft9::cli {

// PNG, JPEG, BMP or TGA files, from A8R8G8B8 or X8R8G8B8 images of one format and size.
class PictureEncoder {
 public:
  using Deliver = std::function<void(std::string_view file)>;

  // If there are `many`, they are encoded on several threads, and each is delivered some calls later.
  PictureEncoder(AVCodecID codec, const Image& first, bool many, Deliver deliver);

  void encode(const Image& image);
  // Delivers the rest.
  void finish();

 private:
  void send(const AVFrame* frame);

  Av<AVCodecContext> codec_;
  Deliver deliver_;
  int64_t frames_ = 0;
};

}  // namespace soft9::cli
