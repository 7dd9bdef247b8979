// What StretchRect writes.
#include <cmath>

#include "support/api.h"

namespace {

using StretchPixels = Api;

TEST_F(StretchPixels, EveryPairOfFormatsDoesWhatTheChecksSay) {
  std::mt19937 random(1);
  for (const std::string profile : {"windows", "documented"}) {
    open(profile.c_str());
    for (const model::Spec& from : model::colour_formats()) {
      const auto from_id = static_cast<D3DFORMAT>(from.id);
      ASSERT_OK(d3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, 0, D3DRTYPE_SURFACE, from_id))
          << from.name;
      const Surface src = plain(20, 8, from_id);
      Locked(src).picture().randomise(random);
      for (const model::Spec& to : model::colour_formats()) {
        SCOPED_TRACE(from.name + " to " + to.name);
        const auto to_id = static_cast<D3DFORMAT>(to.id);
        const bool excepted =
            (from.name == "R32F" && to.name == "R16F") ||
            (profile != "windows" && from.kind == model::Kind::Yuv && to.fields[0].bits < 8);
        const bool converts = from.id == to.id || (to.renderable && !excepted);
        EXPECT_RESULT(d3d->CheckDeviceFormatConversion(0, D3DDEVTYPE_HAL, from_id, to_id),
                      converts ? D3D_OK : D3DERR_NOTAVAILABLE);

        const Surface same_size = plain(20, 8, to_id);
        EXPECT_FAILS(copy(src, same_size), converts ? D3D_OK : D3DERR_INVALIDCALL,
                     converts ? "" : "no-conversion");
        if (from.id == to.id) {
          const Locked a(src), b(same_size);
          EXPECT_EQ(std::memcmp(a.row(), b.row(), from.total_bytes(a.pitch(), 8)), 0);
        }
        if (!converts || !to.renderable) continue;
        EXPECT_EQ(blit_fault(src, nullptr, same_size, nullptr, D3DTEXF_POINT), "");
        if (from.kind == model::Kind::Dxt) continue;
        const Surface dst = target(33, 13, to_id);
        ASSERT_OK(device->StretchRect(src, Area(1, 1, 19, 8), dst, Area(2, 1, 33, 12), D3DTEXF_LINEAR));
        EXPECT_EQ(blit_fault(src, Area(1, 1, 19, 8), dst, Area(2, 1, 33, 12), D3DTEXF_LINEAR), "");
      }
    }
  }
}

TEST_F(StretchPixels, PaletteAndSignedFormatsOnlyCopy) {
  for (const D3DFORMAT format :
       {D3DFMT_P8, D3DFMT_A8P8, D3DFMT_V8U8, D3DFMT_L6V5U5, D3DFMT_CxV8U8, D3DFMT_X8L8V8U8, D3DFMT_Q8W8V8U8,
        D3DFMT_V16U16, D3DFMT_A2W10V10U10, D3DFMT_Q16W16V16U16, D3DFMT_R8G8_B8G8, D3DFMT_G8R8_G8B8}) {
    const Surface a = plain(4, 2, format), b = plain(4, 2, format);
    Locked(a).row<DWORD>(1)[0] = 0x80FF0102;
    EXPECT_OK(copy(a, b));
    EXPECT_EQ(Locked(b).row<DWORD>(1)[0], 0x80FF0102);
    EXPECT_RESULT(d3d->CheckDeviceFormatConversion(0, D3DDEVTYPE_HAL, format, kArgb), D3DERR_NOTAVAILABLE);
    EXPECT_REFUSED(copy(a, target(4, 2)), "no-conversion");
  }
}

TEST_F(StretchPixels, LargeBlitsAreRightOnEveryInstructionSetAndThreadCount) {
  std::vector<D3DCOLOR> first;
  for (const auto& [simd, threads] : kMachines) {
    open_on(simd, threads);
    const Surface src = plain(720, 480, four_cc("NV12")), dst = target(853, 480);
    std::mt19937 random(2);
    Locked(src).picture().randomise(random);
    ASSERT_OK(device->StretchRect(src, nullptr, dst, nullptr, D3DTEXF_LINEAR));
    if (first.empty()) {
      EXPECT_EQ(blit_fault(src, nullptr, dst, nullptr, D3DTEXF_LINEAR), "");
      first = read(dst).values;
    }
    EXPECT_TRUE(read(dst).values == first) << simd;
  }
}

// The 32-bit DLL takes other steps along a row, and only the tests of the API run there.
TEST_F(StretchPixels, EachRouteIsRightAtManyWidthsOnEveryInstructionSet) {
  for (const auto& [simd, threads] : kMachines) {
    open_on(simd, threads);
    std::mt19937 random(6);
    for (const D3DFORMAT format :
         {D3DFMT_X8R8G8B8, D3DFMT_R5G6B5, four_cc("NV12"), four_cc("YV12"), D3DFMT_YUY2}) {
      for (UINT width = 2; width < 300; width += 34) {
        const Surface src = plain(width, 12, format);
        Locked(src).picture().randomise(random);
        for (const auto& [w, h] : {std::pair{width, 12U},
                                   {width, 9},
                                   {width / 2, 6},
                                   {width / 3 + 1, 7},
                                   {width / 3 + 1, 15},
                                   {width * 9 / 8, 10},
                                   {width * 2 - 1, 25}}) {
          const Surface dst = target(w, h);
          for (const D3DTEXTUREFILTERTYPE filter : {D3DTEXF_POINT, D3DTEXF_LINEAR}) {
            ASSERT_OK(device->StretchRect(src, nullptr, dst, nullptr, filter));
            ASSERT_EQ(blit_fault(src, nullptr, dst, nullptr, filter), "")
                << simd << ", format " << format << ", width " << width << " to " << w << "x" << h;
          }
        }
      }
    }
  }
}

// Once a ring of frames outgrows the caches, they are written past them.
TEST_F(StretchPixels, ColdDestinationsGetTheSamePixels) {
  const Surface src = plain(700, 500), flood = target(4096, 4096), warm = target(1001, 777),
                cold = target(1001, 777);
  std::mt19937 random(3);
  Locked(src).picture().randomise(random);
  ASSERT_OK(device->StretchRect(src, nullptr, warm, nullptr, D3DTEXF_LINEAR));
  for (int i = 0; i < 4; ++i) ASSERT_OK(copy(src, flood));
  ASSERT_OK(device->StretchRect(src, nullptr, cold, nullptr, D3DTEXF_LINEAR));
  EXPECT_TRUE(read(cold).values == read(warm).values);
}

TEST_F(StretchPixels, TheMatrixGoesByTheSurfacesSizeUnlessItIsSet) {
  constexpr model::Matrix kBt601{0.299, 0.114}, kBt709{0.2126, 0.0722};
  std::mt19937 random(4);
  const auto fault = [&](UINT width, UINT height, model::Matrix matrix) {
    const Surface src = plain(width, height, four_cc("NV12")), dst = target(16, 8);
    Locked(src).picture().randomise(random);
    EXPECT_OK(device->StretchRect(src, Area(0, 0, 16, 8), dst, nullptr, D3DTEXF_NONE));
    return blit_fault(src, Area(0, 0, 16, 8), dst, nullptr, D3DTEXF_POINT, matrix);
  };
  EXPECT_EQ(fault(1278, 576, kBt601), "");
  EXPECT_EQ(fault(16, 577, kBt709), "");
  EXPECT_EQ(fault(1280, 536, kBt709), "");
  ASSERT_OK(soft9_set_setting("yuv", "bt601"));
  open();
  EXPECT_EQ(fault(1280, 720, kBt601), "");
}

TEST_F(StretchPixels, ConversionsThatWindowsPins) {
  const Surface argb = plain(1, 1), small = target(1, 1, D3DFMT_R5G6B5),
                wide = target(1, 1, D3DFMT_A32B32G32R32F);
  paint(argb, 0x12345678);
  ASSERT_OK(copy(argb, small));
  EXPECT_EQ(Locked(small).row<WORD>()[0], 0x32AF);
  ASSERT_OK(copy(argb, wide));
  for (int c = 0; const float code : {0x34, 0x56, 0x78, 0x12}) {
    const float got = Locked(wide).row<float>()[c++];
    EXPECT_TRUE(got >= std::nextafter(code / 255, 0.0F) && got <= std::nextafter(code / 255, 1.0F)) << got;
  }
  EXPECT_EQ(read(wide)(0, 0), 0x12345678U);
  Locked(small).row<WORD>()[0] = 0xF81F;
  EXPECT_EQ(read(small)(0, 0), 0xFFFF00FF);

  device->SetRenderState(D3DRS_SRGBWRITEENABLE, TRUE);
  EXPECT_EQ(read(argb)(0, 0), 0x12345678U);
}

TEST_F(StretchPixels, YuvValuesThatWindowsPins) {
  const std::pair<DWORD, D3DCOLOR> values[] = {
      {0x108080, 0x000000}, {0xEB8080, 0xFFFFFF}, {0x515AF0, 0xFF0000}, {0x913622, 0x00FF01},
      {0x29F06E, 0x0000FF}, {0x7E8080, 0x808080}, {0x008080, 0x000000}, {0xFF8080, 0xFFFFFF},
      {0x404040, 0x008400}, {0x000000, 0x008800}, {0xFF0000, 0x4AFF14}, {0x00FF00, 0x0024EE},
      {0x0000FF, 0xB80000}, {0xFFFF00, 0x4AFFFF}, {0xFF00FF, 0xFFE114}, {0x00FFFF, 0xB800EE},
      {0xFFFFFF, 0xFF7DFF}};
  // Each string is a 2x2 surface's bytes, with a dot for padding.
  for (const auto& [name, layout] : {std::pair{"YUY2", "yuyvyuyv"},
                                     {"UYVY", "uyvyuyvy"},
                                     {"NV12", "yy..yy..uv"},
                                     {"YV12", "yy..yy..v.u"}}) {
    for (const auto& [yuv, rgb] : values) {
      const Surface src = plain(2, 2, four_cc(name)), dst = target(9, 7);
      for (int i = 0; layout[i]; ++i)
        Locked(src).row()[i] = static_cast<BYTE>(yuv >> (layout[i] == 'y' ? 16 : layout[i] == 'u' ? 8 : 0));
      ASSERT_OK(device->StretchRect(src, nullptr, dst, nullptr, D3DTEXF_POINT));
      EXPECT_COLOUR(read(dst)(8, 6), 0xFF000000 | rgb, 1) << name;
    }
  }
  const Surface pair = plain(2, 1, D3DFMT_YUY2);
  Locked(pair).row<DWORD>()[0] = 0x000000FF;
  EXPECT_COLOUR(read(pair)(0, 0), 0xFF4BFF1C, 18);
  EXPECT_COLOUR(read(pair)(1, 0), 0xFF008700, 18);
}

TEST_F(StretchPixels, TheMatrixIsASetting) {
  std::mt19937 random(3);
  for (const auto& [name, matrix] : {std::pair{"bt709", model::Matrix{0.2126, 0.0722}},
                                     {"BT2020", {0.2627, 0.0593}},
                                     {"bt601-full", {0.299, 0.114, true}},
                                     {"bt709-full", {0.2126, 0.0722, true}},
                                     {"bt2020-full", {0.2627, 0.0593, true}}}) {
    ASSERT_OK(soft9_set_setting("SOFT9_YUV", name));
    open();
    const Surface src = plain(15, 7, four_cc("P010")), dst = target(15, 7, D3DFMT_A2R10G10B10);
    Locked(src).picture().randomise(random);
    ASSERT_OK(copy(src, dst));
    EXPECT_EQ(blit_fault(src, nullptr, dst, nullptr, D3DTEXF_POINT, matrix), "") << name;
  }
}

TEST_F(StretchPixels, NoneMeansLinearOnlyForVideo) {
  std::mt19937 random(4);
  for (const auto& [profile, format, filter] : {std::tuple{"windows", D3DFMT_YUY2, D3DTEXF_LINEAR},
                                                {"windows", kArgb, D3DTEXF_POINT},
                                                {"dx8", D3DFMT_YUY2, D3DTEXF_POINT}}) {
    open(profile);
    const Surface src = plain(8, 8, format), dst = target(21, 13);
    Locked(src).picture().randomise(random);
    ASSERT_OK(copy(src, dst));
    EXPECT_EQ(blit_fault(src, nullptr, dst, nullptr, filter), "");
  }
}

TEST_F(StretchPixels, HalfBlackAndHalfWhiteIs128AndACropHidesItsSurroundings) {
  const Surface src = plain(4, 1), dst = target(8, 1);
  paint(src, [](int x, int) { return x == 1 ? 0 : x == 2 ? 0xFFFFFFFF : 0x55555555; });
  ASSERT_OK(device->StretchRect(src, Area(1, 0, 3, 1), dst, Area(1, 0, 4, 1), D3DTEXF_LINEAR));
  EXPECT_EQ(read(dst).values, (std::vector<D3DCOLOR>{0, 0, 0x80808080, 0xFFFFFFFF, 0, 0, 0, 0}));
}

TEST_F(StretchPixels, OverlappingCopiesActAsIfThroughATemporary) {
  const Surface s = target(250, 250);
  for (const auto& [dx, dy] : {std::pair{3, 0}, {-3, 0}, {0, 5}, {0, -5}, {7, -2}, {0, 0}}) {
    paint(s, position_colour);
    ASSERT_OK(device->StretchRect(s, Area(10, 10, 240, 240), s, Area(10 + dx, 10 + dy, 240 + dx, 240 + dy),
                                  D3DTEXF_LINEAR));
    const Pixels pixels = read(s);
    for (int i = 10; i < 240; ++i) ASSERT_EQ(pixels(i + dx, 249 - i + dy), position_colour(i, 249 - i));
  }
}

TEST_F(StretchPixels, RawCopiesOfPlanesAndBlocks) {
  std::mt19937 random(5);
  for (const char* name : {"NV12", "YV12", "P010", "UYVY", "DXT1", "DXT5"}) {
    const Surface src = plain(16, 16, four_cc(name)), dst = plain(12, 20, four_cc(name));
    Locked(src).picture().randomise(random);
    const Pixels before = read(dst);
    ASSERT_OK(device->StretchRect(src, Area(8, 4, 16, 12), dst, Area(4, 8, 12, 16), D3DTEXF_NONE));
    const Pixels from = read(src), to = read(dst);
    for (int y = 0; y < 20; ++y)
      for (int x = 0; x < 12; ++x)
        ASSERT_EQ(to(x, y), x >= 4 && y >= 8 && y < 16 ? from(x + 4, y - 4) : before(x, y)) << name;
  }
}

TEST_F(StretchPixels, ThroughMultisampledSurfacesWithEveryFilter) {
  for (const D3DTEXTUREFILTERTYPE filter : {D3DTEXF_NONE, D3DTEXF_POINT, D3DTEXF_LINEAR}) {
    const Surface src = plain(8, 8), four = target(16, 16, kArgb, 4), two = target(10, 10, kArgb, 2),
                  small = target(6, 6, D3DFMT_R5G6B5);
    paint(src, 0x7FFF00FF);
    EXPECT_EQ(read(four).count(0), 256);
    ASSERT_OK(device->StretchRect(src, nullptr, four, nullptr, filter));
    ASSERT_OK(device->StretchRect(four, Area(2, 2, 7, 7), two, nullptr, filter));
    EXPECT_EQ(read(two).count(0x7FFF00FF), 100);
    ASSERT_OK(device->StretchRect(two, nullptr, small, Area(0, 0, 3, 3), filter));
    EXPECT_EQ(read(small).count(0xFFFF00FF), 9);
  }
}

TEST_F(StretchPixels, DepthIsCopied) {
  const Surface a = depth(4, 4, D3DFMT_D16_LOCKABLE), b = depth(4, 4, D3DFMT_D16_LOCKABLE);
  Locked(a).row<WORD>(3)[2] = 0x1234;
  ASSERT_OK(copy(a, b));
  EXPECT_EQ(Locked(b).row<WORD>(3)[2], 0x1234);
}

}  // namespace
