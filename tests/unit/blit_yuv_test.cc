// What is particular to blits from YUV.
#include "unit/blit_case.h"

namespace soft9::test {
namespace {

constexpr Size kFrame{80, 12};
constexpr Size kSizesOfEachRoute[] = {kFrame, {80, 11}, {40, 6}, {131, 29}, {61, 7}};

TEST(Blit, YuvOfOneWidthAtEveryTailLength) {
  Dice dice(12);
  constexpr std::array kSources{"NV12", "YV12", "YUY2", "UYVY"};
  for (uint32_t seed = 0; seed < 1200; ++seed) {
    const int height = dice.between(3, 40);
    const Point at{2 * dice.between(0, seed < 8 ? 0 : 2), dice.between(0, 3)};
    const Size size{seed < 8 ? kMaxSide : static_cast<int>(seed / 8), height};
    const Outcome outcome =
        run_case({.from = kSources[seed / 2 % 4],
                  .to = seed % 3 ? "A8R8G8B8" : "A8B8G8R8",
                  .src_size = {size.width + at.x, height + at.y},
                  .dst_size = {size.width, seed % 5 ? dice.between(1, height - 1) : height + 1},
                  .src_rect = Rect::of(size, at),
                  .seed = seed});
    ASSERT_EQ(outcome.fault, "");
    ASSERT_EQ(outcome.route, "yuv-rows");
  }
}

// The gain of YUV's kernels has few bits, and its error depends on both depths and on the range. In plain
// noise the errors at the two ends would cancel.
TEST(Blit, DarkAndBrightGreysAreUnbiasedWithEveryMatrix) {
  for (const char* from : {"NV12", "P010", "P016"})
    for (const char* to : {"X8R8G8B8", "A2R10G10B10"})
      for (const YuvMatrix matrix : matrices_for(from))
        for (const int darkest : {0, 16, 219, 239}) {
          const auto greys = [&](const model::Picture& p) {
            std::mt19937 random(9);
            const size_t sample_bytes = find_format(from)->channels[kLuma].stride,
                         luma_bytes = p.pitch * p.height;
            for (size_t i = 0; i < p.sample_stride; ++i) {
              const bool is_top_byte = (i + 1) % sample_bytes == 0;
              if (i >= luma_bytes) {
                p.data[i] = is_top_byte ? 128 : 0;
              } else {
                p.data[i] = static_cast<uint8_t>(is_top_byte ? darkest + random() % 16 : random());
              }
            }
          };
          for (const Size size : {Size{131, 97}, {80, 60}, {80, 53}}) {
            const Outcome outcome = run_case({.from = from,
                                              .to = to,
                                              .src_size = {80, 60},
                                              .dst_size = size,
                                              .matrix = matrix,
                                              .paint = greys});
            ASSERT_EQ(outcome.fault, "");
            EXPECT_LT(outcome.bias, 0.1) << from << " to " << to << " by matrix " << static_cast<int>(matrix);
          }
        }
}

TEST(Blit, StudioBlackAndWhiteAreExact) {
  for (const YuvMatrix matrix : {YuvMatrix::Bt601, YuvMatrix::Bt709, YuvMatrix::Bt2020}) {
    for (const auto& [luma, grey] : {std::pair<uint8_t, uint8_t>{16, 0}, {235, 255}}) {
      for (const Size size : {Size{40, 6}, Size{67, 11}}) {
        const auto bytes = run_case({.from = "YUY2",
                                     .to = "R8G8B8",
                                     .src_size = {40, 6},
                                     .dst_size = size,
                                     .matrix = matrix,
                                     .paint = flat({luma, 128})})
                               .bytes;
        EXPECT_EQ(bytes, std::vector<uint8_t>(size.area() * 3, grey));
      }
    }
  }
}

// The corners of YUV's cube lie furthest outside RGB's, so they are what would overflow a lane.
TEST(Blit, StrongestColoursClampWithEveryMatrix) {
  const auto corners = [](const model::Picture& p) {
    std::mt19937 random(5);
    for (uint8_t& byte : std::span(p.data, p.sample_stride)) byte = random() % 2 ? 255 : 0;
  };
  for (const char* from : {"NV12", "YV12", "UYVY", "P010", "P016"})
    for (const char* to : {"X8R8G8B8", "A8B8G8R8", "A2R10G10B10", "A2B10G10R10"})
      for (const YuvMatrix matrix : matrices_for(from))
        for (const Size size : kSizesOfEachRoute)
          ASSERT_BLITS({.from = from,
                        .to = to,
                        .src_size = kFrame,
                        .dst_size = size,
                        .matrix = matrix,
                        .paint = corners});
}

// An error of one code is allowed, but as stripes or as a tint it could be seen.
TEST(Blit, FlatYuvStaysFlatAndGreyStaysGrey) {
  Dice dice(6);
  for (int luma = 0; luma < 256; ++luma) {
    for (const bool is_grey : {true, false}) {
      const auto chroma = [&] { return static_cast<uint8_t>(is_grey ? 128 : dice.between(0, 255)); };
      const auto paint = flat({static_cast<uint8_t>(luma), chroma(), static_cast<uint8_t>(luma), chroma()});
      for (const Size size : kSizesOfEachRoute) {
        const auto bytes =
            run_case({.from = "YUY2", .to = "A8R8G8B8", .src_size = kFrame, .dst_size = size, .paint = paint})
                .bytes;
        ASSERT_TRUE(std::equal(bytes.begin() + 4, bytes.end(), bytes.begin()))
            << luma << " at width " << size.width;
        ASSERT_TRUE(!is_grey || (bytes[0] == bytes[1] && bytes[1] == bytes[2]))
            << luma << " at width " << size.width;
      }
    }
  }
}

}  // namespace
}  // namespace soft9::test
