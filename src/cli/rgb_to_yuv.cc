#include "cli/rgb_to_yuv.h"

#include <vector>

namespace soft9::cli {
namespace {

// One of Y, U and V as a sum over a pixel's bytes.
struct Mix {
  float blue, green, red, offset;

  [[nodiscard]] float of(const uint8_t* pixel) const {
    return blue * static_cast<float>(pixel[0]) + green * static_cast<float>(pixel[1]) +
           red * static_cast<float>(pixel[2]) + offset;
  }
};

// The inverse of the library's conversion.
std::array<Mix, 3> mixes_for(YuvMatrix matrix) {
  const auto k = yuv_coefficients<float>(matrix, 8);
  const float green = 1 / (1 - k.green_v / k.red_v - k.green_u / k.blue_u);
  const float red = -green * k.green_v / k.red_v;
  const float blue = -green * k.green_u / k.blue_u;
  const float y = 255 * k.luma;
  const float u = 255 * k.blue_u;
  const float v = 255 * k.red_v;
  return {{{blue / y, green / y, red / y, k.black},
           {(1 - blue) / u, -green / u, -red / u, k.neutral},
           {-blue / v, -green / v, (1 - red) / v, k.neutral}}};
}

// No code is negative, so adding a half rounds.
uint8_t to_code(float value) {
  const float raised = value + 0.5F;
  return static_cast<uint8_t>(std::min(static_cast<int>(raised), 255));
}

void write_whole(const Image& image, Mix mix, Plane out) {
  const int width = image.size.width;
  for (int y = 0; y < image.size.height; ++y) {
    const uint8_t* const pixels = image.plane(0).row(y);
    uint8_t* const row = out.row(y);
    for (int x = 0; x < width; ++x) row[x] = to_code(mix.of(pixels + 4 * x));
  }
}

// A sample lies on an even column, between two rows.
void write_halved(const Image& image, Mix mix, Plane out) {
  const auto [width, height] = image.size;
  std::vector<float> sums(width + 2);  // of two rows, with each end once more
  for (int y = 0; y < height; y += 2) {
    const uint8_t* const above = image.plane(0).row(y);
    const uint8_t* const below = image.plane(0).row(std::min(y + 1, height - 1));
    for (int x = 0; x < width; ++x) sums[x + 1] = mix.of(above + 4 * x) + mix.of(below + 4 * x);
    sums.front() = sums[1];
    sums.back() = sums[width];
    uint8_t* const row = out.row(y / 2);
    for (int x = 0; x < width; x += 2) row[x / 2] = to_code((sums[x] + 2 * sums[x + 1] + sums[x + 2]) / 8);
  }
}

}  // namespace

void rgb_to_yuv(const Image& image, YuvMatrix matrix, Chroma chroma, const std::array<Plane, 3>& out) {
  const std::array<Mix, 3> mixes = mixes_for(matrix);
  write_whole(image, mixes[kLuma], out[kLuma]);
  const auto write_chroma = chroma == Chroma::Whole ? write_whole : write_halved;
  for (const int c : {kChromaU, kChromaV}) write_chroma(image, mixes[c], out[c]);
}

}  // namespace soft9::cli
