#include <bit>
#include <cmath>
#include <cstring>
#include <set>

#include "unit/blit_case.h"

namespace soft9::test {
namespace {

// One pair of formats for each route, and for each layout that a route treats in its own way.
const std::pair<const char*, const char*> kPairs[] = {{"X8R8G8B8", "X8R8G8B8"},
                                                      {"A8R8G8B8", "A8B8G8R8"},
                                                      {"X8R8G8B8", "A8R8G8B8"},
                                                      {"R5G6B5", "X8R8G8B8"},
                                                      {"R8G8B8", "R5G6B5"},
                                                      {"A1R5G5B5", "A8R8G8B8"},
                                                      {"X1R5G5B5", "A8R8G8B8"},
                                                      {"R5G6B5", "X8B8G8R8"},
                                                      {"R5G6B5", "R5G6B5"},
                                                      {"A4R4G4B4", "A1R5G5B5"},
                                                      {"A8R8G8B8", "R8G8B8"},
                                                      {"L8", "A8R8G8B8"},
                                                      {"YUY2", "X8R8G8B8"},
                                                      {"UYVY", "A8B8G8R8"},
                                                      {"NV12", "X8R8G8B8"},
                                                      {"YV12", "A8R8G8B8"},
                                                      {"I420", "R5G6B5"},
                                                      {"P010", "A2R10G10B10"},
                                                      {"P010", "X8B8G8R8"},
                                                      {"X8R8G8B8", "R5G6B5"},
                                                      {"P016", "A16B16G16R16"},
                                                      {"AYUV", "A8R8G8B8"},
                                                      {"YUY2", "A16B16G16R16F"},
                                                      {"P016", "G16R16F"},
                                                      {"NV12", "R16F"},
                                                      {"AYUV", "A2B10G10R10"},
                                                      {"P016", "A2B10G10R10"},
                                                      {"YV12", "G32R32F"},
                                                      {"A2B10G10R10", "G16R16"},
                                                      {"A16B16G16R16F", "R8G8B8"},
                                                      {"A32B32G32R32F", "G16R16F"}};

TEST(Blit, EveryPairOfFormatsKeepsThePromise) {
  std::set<std::string_view> routes;
  uint32_t seed = 0;
  for (const model::Spec& from : model::colour_formats()) {
    for (const model::Spec& to : model::colour_formats()) {
      if (!to.renderable) continue;
      std::vector<BlitCase> cases{{from.name, to.name, {44, 8}, {41, 6}, Filter::Point, {2, 1, 43, 7}}};
      if (from.kind != model::Kind::Dxt)
        for (const Filter filter : {Filter::Point, Filter::Linear})
          for (const Size size : {Size{50, 9}, Size{13, 3}})
            cases.push_back({from.name, to.name, {37, 5}, size, filter});
      for (BlitCase& c : cases) {
        c.seed = ++seed;
        const Outcome outcome = run_case(c);
        ASSERT_EQ(outcome.fault, "");
        routes.insert(outcome.route);
      }
    }
  }
  EXPECT_EQ(routes, (std::set<std::string_view>{"copy", "decode", "convert", "point", "linear-five-bits",
                                                "linear-bytes", "yuv-unscaled", "yuv-scaled", "general"}));
}

TEST(Blit, EveryTailLength) {
  for (const auto& [from, to] : kPairs) {
    for (int width = 1; width <= 70; ++width) {
      const auto seed = static_cast<uint32_t>(width / 2);
      ASSERT_BLITS({.from = from, .to = to, .src_size = {width, 3}, .dst_size = {width, 3}, .seed = seed});
      ASSERT_BLITS({.from = from, .to = to, .src_size = {29, 2}, .dst_size = {width, 3}, .seed = seed});
      ASSERT_BLITS({.from = from,
                    .to = to,
                    .src_size = {width, 3},
                    .dst_size = {33, 2},
                    .filter = width % 3 ? Filter::Linear : Filter::Point,
                    .seed = seed});
    }
  }
}

// Rows without gaps are copied as one, and a long one has its own loop.
TEST(Blit, LongCopiesEndAnywhere) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    const Size size{301, 295 + static_cast<int>(seed)};
    ASSERT_BLITS({.from = "R8G8B8", .to = "R8G8B8", .src_size = size, .dst_size = size, .seed = seed});
  }
}

TEST(Blit, RandomSizesAndRectangles) {
  Dice dice(2);
  for (uint32_t seed = 0; seed < 1500; ++seed) {
    const auto& [from, to] = kPairs[seed % std::size(kPairs)];
    const auto most = [&] { return dice.between(0, 7) ? 150 : 3000; };
    BlitCase c{from, to, dice.size(most()), dice.size(most()), dice.filter()};
    c.src_rect = dice.rect_in(c.src_size);
    c.dst_rect = dice.rect_in(c.dst_size);
    if (seed % 7 == 0) c.dst_rect = Rect::of(c.dst_size = c.src_rect.size());
    c.matrix = static_cast<YuvMatrix>(dice.between(0, 5));
    c.seed = seed;
    ASSERT_BLITS(c);
  }
}

TEST(Blit, ExtremeSizesAndRatios) {
  const std::pair<int, int> sides[] = {{16384, 1},  {1, 16384}, {16384, 16383}, {16383, 16384},
                                       {16384, 37}, {3, 16384}, {16384, 2049}};
  uint32_t seed = 0;
  for (const auto& [from, to] : kPairs) {
    for (const auto& [a, b] : sides) {
      const Filter filter = ++seed % 3 ? Filter::Linear : Filter::Point;
      ASSERT_BLITS(
          {.from = from, .to = to, .src_size = {a, 2}, .dst_size = {b, 1}, .filter = filter, .seed = seed});
      if (seed % 4 == 0) {
        ASSERT_BLITS({.from = from,
                      .to = to,
                      .src_size = {2, a},
                      .dst_size = {1, b},
                      .filter = filter,
                      .seed = seed / 4});
      }
    }
  }
}

// Each ratio has its own reach into the source, and tall bands have every pattern of rows.
TEST(Blit, RatiosOfEveryReachInTallBands) {
  Dice dice(7);
  uint32_t seed = 0;
  for (const auto& [from, to] : kPairs)
    for (const int width : {70, 150, 215, 290, 420, 570, 700, 1300})
      ASSERT_BLITS({.from = from,
                    .to = to,
                    .src_size = {width, dice.between(5, 90)},
                    .dst_size = {dice.between(150, 170), 37},
                    .filter = dice.filter(),
                    .seed = ++seed});
}

// There the source's rows are copied, and streamed rows lag behind each other.
TEST(Blit, PitchesOfWholePagesAndQuarters) {
  Dice dice(19);
  uint32_t seed = 0;
  for (const auto& [from, to] : kPairs)
    for (const int pitch : {1024, 4096}) {
      const Size src{4096 / find_format(from)->bytes, 30}, dst{pitch / find_format(to)->bytes, 47};
      const auto rect_in = [&](Size size) {
        const int left = std::max(dice.between(-20, 20), 0);
        return Rect{left, 0, std::min(size.width, left + dice.between(100, 300)),
                    dice.between(9, size.height)};
      };
      ASSERT_BLITS({.from = from,
                    .to = to,
                    .src_size = src,
                    .dst_size = dst,
                    .filter = dice.filter(),
                    .src_rect = rect_in(src),
                    .dst_rect = rect_in(dst),
                    .seed = ++seed});
    }
}

// From the start of a cache line, several columns are then streamed abreast, and any that are left over
// singly.
TEST(Blit, EnlargingOntoQuartersOfPages) {
  Dice dice(20);
  for (uint32_t seed = 0; seed < 4 * std::size(kPairs); ++seed) {
    const auto& [from, to] = kPairs[seed / 4];
    const int bytes = find_format(to)->bytes;
    const Size size{dice.between(seed % 4 ? 130 : 30, 330), dice.between(20, 50)};
    ASSERT_BLITS({.from = from,
                  .to = to,
                  .src_size = {dice.between(20, 400), dice.between(2, seed % 4 ? 13 : 60)},
                  .dst_size = {3072 / bytes, size.height},
                  .filter = seed % 4 == 1 ? Filter::Point : Filter::Linear,
                  .dst_rect = Rect::of(size, {dice.between(0, 3) * 64 / bytes, 0}),
                  .always_streams = true,
                  .seed = seed});
  }
}

// Rounded weights are furthest off between the extremes.
TEST(Blit, KeepsThePromiseBetweenBlackAndWhite) {
  const auto extremes = [](const model::Picture& p) {
    std::mt19937 random(8);
    for (size_t i = 0; i < p.sample_stride; ++i)
      p.data[i] = static_cast<uint8_t>(random() % 2 ? 255 - random() % 2 * 34 : random() % 2 * 34);
  };
  for (const auto& [from, to] : kPairs) {
    if (find_format(from)->is_float()) continue;
    for (const YuvMatrix matrix : matrices_for(from))
      ASSERT_BLITS({.from = from,
                    .to = to,
                    .src_size = {127, 9},
                    .dst_size = {1021, 29},
                    .matrix = matrix,
                    .paint = extremes});
  }
}

TEST(Blit, WholeRatios) {
  for (const auto& [from, to] : kPairs)
    for (const auto& [a, b] : {std::pair{2, 1}, {1, 2}, {3, 2}, {2, 3}, {4, 1}, {1, 4}, {3, 1}, {3, 8}})
      for (const int skip : {0, 1})
        for (const Filter filter : {Filter::Point, Filter::Linear})
          ASSERT_BLITS({from,
                        to,
                        {70 * a + skip, 3 * a + skip},
                        {70 * b, 3 * b},
                        filter,
                        Rect::of({70 * a, 3 * a}, {skip, skip})});
}

TEST(Blit, HalvingAtEveryTailLength) {
  for (const auto& [from, route] : {std::pair{"A8R8G8B8", "halve"},
                                    {"X8B8G8R8", "halve"},
                                    {"NV12", "yuv-halve"},
                                    {"YV12", "yuv-halve"},
                                    {"YUY2", "yuv-halve"},
                                    {"UYVY", "yuv-halve"}}) {
    for (uint32_t seed = 2; seed < 280; ++seed) {
      const int width = static_cast<int>(seed / 2);
      const Outcome outcome = run_case({.from = from,
                                        .to = seed % 3 ? "A8R8G8B8" : "A8B8G8R8",
                                        .src_size = {2 * width, 4},
                                        .dst_size = {width, 2},
                                        .seed = seed});
      ASSERT_EQ(outcome.fault, "");
      ASSERT_EQ(outcome.route, route);
    }
  }
}

TEST(Blit, OneWidthAtEveryTailLength) {
  Dice dice(10);
  for (uint32_t seed = 2; seed < 100; ++seed) {
    const int width = static_cast<int>(seed / 2), height = dice.between(1, 300);
    const Outcome outcome = run_case({.from = seed % 5 ? "A8R8G8B8" : "X8R8G8B8",
                                      .to = seed % 3 ? "A8R8G8B8" : "A8B8G8R8",
                                      .src_size = {width, height + (seed % 4 < 2 ? dice.between(1, 9) : 0)},
                                      .dst_size = {width, height + (seed % 4 < 2 ? 0 : dice.between(1, 9))},
                                      .seed = seed});
    ASSERT_EQ(outcome.fault, "");
    ASSERT_EQ(outcome.route, "linear-rows");
  }
}

TEST(Blit, FiveBitsOfOneWidthAtEveryTailLength) {
  Dice dice(12);
  for (uint32_t seed = 2; seed < 140; ++seed) {
    const int width = static_cast<int>(seed / 2), height = dice.between(20, 90);
    const Outcome outcome = run_case(
        {.from = seed % 3 ? "R5G6B5" : "X1R5G5B5",
         .to = seed % 5 ? "A8R8G8B8" : "R5G6B5",
         .src_size = {width, seed % 4 < 2 ? height + dice.between(1, 200) : height - dice.between(1, 6)},
         .dst_size = {width, height},
         .seed = seed});
    ASSERT_EQ(outcome.fault, "");
    ASSERT_EQ(outcome.route, "linear-rows");
  }
}

// Such rows are kept for the next, or repeated, or skipped. At sevenths, some pixels have only one tap.
TEST(Blit, SparseRowsAtEveryTailLength) {
  Dice dice(13);
  for (uint32_t seed = 4; seed < 300; ++seed) {
    const auto& [from, to] = kPairs[std::array{0, 1, 2, 10}[seed % 4]];
    const int width = seed % 49 ? static_cast<int>(seed / 4) : 2100, height = dice.between(2, 24);
    const int src_heights[] = {height, height * 3 / 4 + 1, height * 3 / 2, 3 * height,
                               dice.between(height, 99)};
    ASSERT_BLITS(
        {.from = from,
         .to = to,
         .src_size = {seed % 3 ? dice.between(2 * width + 1, 7 * width) : width * 7 / 3 + (width < 3),
                      src_heights[seed % 5]},
         .dst_size = {width, height},
         .seed = seed});
  }
}

// There a vector's taps come from one load, except near the ends of a row.
TEST(Blit, WidthsThatChangeLittle) {
  Dice dice(14);
  for (uint32_t seed = 0; seed < 240; ++seed) {
    const auto& [from, to] = kPairs[seed % 3];
    const int width = dice.between(33, 400);
    ASSERT_BLITS({.from = from,
                  .to = to,
                  .src_size = {width * (160 + static_cast<int>(seed) * 2 / 3) / 240, 4},
                  .dst_size = {width, seed % 2 ? 3 : 7},
                  .seed = seed});
  }
}

// Rows share work, and are streamed, according to where they start in a chroma sample and in a cache line.
TEST(Blit, UnscaledRectanglesStartAnywhere) {
  Dice dice(11);
  for (uint32_t seed = 0; seed < 20 * std::size(kPairs); ++seed) {
    const auto& [from, to] = kPairs[seed / 20];
    const Size size{dice.between(1, seed % 10 ? 200 : 2500), dice.between(1, 14)};
    const Point at{dice.between(0, 3), dice.between(0, 3)}, onto{dice.between(0, 17), 1};
    ASSERT_BLITS({.from = from,
                  .to = to,
                  .src_size = {size.width + at.x, size.height + at.y},
                  .dst_size = {round_up(size.width + onto.x, dice.between(0, 1) ? 32 : 2), size.height + 2},
                  .src_rect = Rect::of(size, at),
                  .dst_rect = Rect::of(size, onto),
                  .seed = seed});
  }
}

TEST(Blit, IsUnbiased) {
  for (const auto& [from, to] : kPairs) {
    for (const Size size : {Size{131, 97}, Size{80, 60}, Size{160, 60}, Size{160, 97}, Size{160, 240},
                            Size{240, 180}, Size{160, 120}, Size{71, 97}}) {
      const Outcome outcome = run_case({from, to, {160, 120}, size});
      ASSERT_EQ(outcome.fault, "");
      EXPECT_LT(outcome.bias, 0.1) << from << " to " << to << " at width " << size.width;
    }
  }
}

TEST(Blit, PointRoundsEverySixteenBitCodeExactly) {
  const auto every_code = [](const model::Picture& p) {
    for (size_t i = 0; i < p.sample_stride; ++i) p.data[i] = static_cast<uint8_t>(i / 2 >> (i % 2 * 8));
  };
  for (const char* from : {"L16", "R5G6B5", "X1R5G5B5", "A1R5G5B5", "A4R4G4B4", "A8R3G3B2", "A2R10G10B10"})
    for (const model::Spec& to : model::colour_formats())
      if (to.renderable && to.kind == model::Kind::Integer) {
        ASSERT_BLITS({.from = from,
                      .to = to.name,
                      .src_size = {4096, 16},
                      .dst_size = {4096, 16},
                      .paint = every_code});
      }
}

TEST(Blit, FlatColoursStayFlat) {
  std::mt19937 random(3);
  for (const model::Spec& from : model::colour_formats()) {
    if (from.kind == model::Kind::Yuv || from.kind == model::Kind::Dxt) continue;
    for (const std::string& to :
         {std::string("A8R8G8B8"), std::string("X1R5G5B5"), from.renderable ? from.name : "G16R16"}) {
      for (const bool white : {false, true}) {
        std::vector<uint8_t> pixel(from.bits / 8, from.kind == model::Kind::Integer ? 255 : 0x3B);
        if (!white) model::Picture{&from, 1, 1, pixel.size(), pixel.data()}.randomise(random);
        const auto one =
            run_case(
                {.from = from.name, .to = to, .src_size = {1, 1}, .dst_size = {1, 1}, .paint = flat(pixel)})
                .bytes;
        const auto many =
            run_case(
                {.from = from.name, .to = to, .src_size = {7, 5}, .dst_size = {23, 11}, .paint = flat(pixel)})
                .bytes;
        // Less the byte with X bits, which only a plain copy keeps.
        const size_t compared = one.size() - (to[0] == 'X' ? 1 : 0);
        for (size_t at = 0; at < many.size(); at += one.size())
          ASSERT_EQ(std::memcmp(&many[at], one.data(), compared), 0) << from.name << " to " << to;
      }
    }
  }
}

TEST(Blit, EveryFlatCodeOfFiveOrSixBitsWidensExactly) {
  for (const auto& [from, green_bits] : {std::pair{"R5G6B5", 6}, {"X1R5G5B5", 5}}) {
    const int most_green = (1 << green_bits) - 1;
    for (int green = 0; green <= most_green; ++green) {
      const int blue = green % 32, red = 31 - blue, word = blue | green << 5 | red << (5 + green_bits);
      const auto widened = [](int code, int most) {
        return static_cast<uint8_t>(std::lround(255.0 * code / most));
      };
      const std::array<uint8_t, 4> pixel{widened(blue, 31), widened(green, most_green), widened(red, 31),
                                         255};
      for (const Size size : {Size{23, 3}, {23, 11}, {7, 3}}) {
        const auto paint = flat({static_cast<uint8_t>(word), static_cast<uint8_t>(word >> 8)});
        const auto bytes =
            run_case({.from = from, .to = "A8R8G8B8", .src_size = {7, 5}, .dst_size = size, .paint = paint})
                .bytes;
        for (size_t at = 0; at < bytes.size(); ++at)
          ASSERT_EQ(bytes[at], pixel[at % 4]) << from << ' ' << green;
      }
    }
  }
}

TEST(Blit, DxtDecodesAnyRectangle) {
  Dice dice(4);
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const Size size{4 * dice.between(1, seed % 10 ? 20 : 300), 4 * dice.between(1, 3)};
    const Rect rect = dice.rect_in(size);
    BlitCase c{"DXT" + std::to_string(1 + seed % 5), "A8R8G8B8", size, rect.size(), Filter::Point, rect};
    c.seed = seed;
    ASSERT_BLITS(c);
  }
}

TEST(Blit, ResolvesSamplesThatDiffer) {
  uint32_t seed = 0;
  for (const model::Spec& from : model::colour_formats()) {
    if (!from.renderable) continue;
    for (const int samples : {2, 4, 8})
      for (const std::string& to : {from.name, std::string("A8B8G8R8"), std::string("R5G6B5")})
        for (const Size size : {Size{37, 6}, Size{50, 4}})
          ASSERT_BLITS({.from = from.name,
                        .to = to,
                        .src_size = {37, 6},
                        .dst_size = size,
                        .filter = ++seed % 3 ? Filter::Linear : Filter::Point,
                        .src_samples = samples,
                        .dst_samples = samples == 4 ? 2 : 1,
                        .seed = seed});
  }
  EXPECT_EQ(
      run_case(
          {.from = "A8R8G8B8", .to = "X8R8G8B8", .src_size = {9, 9}, .dst_size = {9, 9}, .src_samples = 4})
          .route,
      "resolve");
}

TEST(Blit, CopiesSamplesOneForOneAndDepthFromSampleZero) {
  const FencedImage src("A8R8G8B8", {9, 5}, 4, true), alike("A8R8G8B8", {9, 5}, 4, true),
      single("A8R8G8B8", {9, 5}, 1, true);
  std::mt19937 random(5);
  src.picture.randomise(random);
  Blitter blitter(runnable_kernels().back(), YuvMatrix::Bt601);
  const auto copy = [&](Image from, Image to, const char* format) {
    from.format = to.format = find_format(format);
    blitter.prepare({from, from.bounds()}, {to, to.bounds()}, Filter::Linear)
        .run({0, 5}, ScratchMemory().all());
  };
  for (const char* format : {"A8R8G8B8", "D24S8"}) {
    std::ranges::fill(alike.memory.bytes(), 0);
    copy(src.image, alike.image, format);
    EXPECT_TRUE(std::ranges::equal(src.memory.bytes(), alike.memory.bytes())) << format;
  }
  copy(src.image, single.image, "D24S8");
  EXPECT_TRUE(
      std::ranges::equal(src.memory.bytes().first(single.memory.bytes().size()), single.memory.bytes()));
}

auto floats(const std::vector<float>& values) {
  const auto* const bytes = reinterpret_cast<const uint8_t*>(values.data());
  return flat({bytes, bytes + 4 * values.size()});
}

TEST(Blit, FloatsOfAnyMagnitude) {
  for (const char* to : {"R32F", "G16R16F", "A8R8G8B8"})
    for (const Size size : {Size{7, 3}, Size{31, 8}})
      for (const auto& values :
           {std::vector{3e38F, -3e38F}, {1e-40F, 3e-41F, 0}, {70000, 65519, 6e-8F, 1e-5F, -1e9F}})
        if (to[0] != 'A' || values[0] < 1 || size.width == 7) {
          ASSERT_BLITS(
              {.from = "R32F", .to = to, .src_size = {7, 3}, .dst_size = size, .paint = floats(values)});
        }
}

TEST(Blit, NanStoresAsZeroAndInfinityClamps) {
  for (const auto& [from, paint] :
       {std::pair{"R32F", floats({NAN, INFINITY, -INFINITY})}, {"R16F", flat({0, 0x7E, 0, 0x7C, 0, 0xFC})}}) {
    const Outcome outcome =
        run_case({.from = from, .to = "R8G8B8", .src_size = {3, 1}, .dst_size = {3, 1}, .paint = paint});
    EXPECT_EQ(outcome.bytes, (std::vector<uint8_t>{255, 255, 0, 255, 255, 255, 255, 255, 0}));
  }
}

TEST(Blit, APartHasThePixelsOfTheWhole) {
  Dice dice(6);
  const ScratchMemory scratch;
  Blitter blitter(runnable_kernels().back(), YuvMatrix::Bt601);
  for (uint32_t seed = 0; seed < 400; ++seed) {
    const auto& [from, to] = kPairs[seed % std::size(kPairs)];
    if (find_format(from)->is_yuv()) continue;  // only back buffers are stretched in parts
    const auto most = [&] { return dice.between(0, 3) ? 150 : 5000; };
    const FencedImage src(from, dice.size(most()), 1, true);
    const FencedImage dst(to, seed % 3 ? dice.size(most()) : Size{src.image.size.width, dice.between(1, 12)},
                          1, true);
    std::mt19937 random(seed);
    src.picture.randomise(random);
    const Filter filter = dice.filter();
    const int cut = dice.between(0, dst.image.size.width), floor = dice.between(0, dst.image.size.height);
    const auto [width, height] = dst.image.size;
    for (const Rect part :
         {Rect{0, 0, cut, height}, Rect{cut, 0, width, floor}, Rect{cut, floor, width, height}})
      if (!part.empty())
        blitter
            .prepare({src.image, src.image.bounds()}, {dst.image, part}, filter,
                     Placement{dst.image.size, part.origin()})
            .run({0, part.height()}, scratch.all());
    ASSERT_EQ(model::judge({src.picture,
                            {0, 0, src.picture.width, src.picture.height},
                            dst.picture,
                            {0, 0, width, height},
                            filter == Filter::Linear})
                  .first_fault,
              "")
        << from << " to " << to << ", seed " << seed;
  }
}

}  // namespace
}  // namespace soft9::test
