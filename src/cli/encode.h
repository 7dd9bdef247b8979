// An image as the bytes of a file.
#pragma once

#include <string>

#include "format/image.h"

namespace soft9::cli {

std::string encode_raw(const Image& image);
std::string encode_dds(const Image& image);

// The image is A8B8G8R8, or X8B8G8R8 for a file without alpha. `extension` is ".png", ".jpg", ".bmp" or
// ".tga".
std::string encode_picture(const Image& image, std::string_view extension);

}  // namespace soft9::cli
