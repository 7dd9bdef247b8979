// For JPEG and Y4M files: StretchRect converts only the other way.
#pragma once

#include "format/image.h"
#include "format/yuv_matrix.h"

namespace soft9::cli {

enum class Chroma { Whole, Halved };  // 4:4:4, or 4:2:0 with MPEG-2's siting

// The image is X8R8G8B8.
void rgb_to_yuv(const Image& image, YuvMatrix matrix, Chroma chroma, const std::array<Plane, 3>& out);

}  // namespace soft9::cli
