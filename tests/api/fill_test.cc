// ColorFill and Clear.
#include "support/api.h"

namespace {

class Fills : public Api {
 protected:
  ptrdiff_t cleared(DWORD count, const D3DRECT* rects) {
    EXPECT_OK(device->ColorFill(back_buffer(), nullptr, 0));
    EXPECT_OK(device->Clear(count, rects, D3DCLEAR_TARGET, 0x11223344, 0, 0));
    return read(back_buffer()).count(0x11223344);
  }
};

TEST_F(Fills, ColorFillRules) {
  for (const Surface& s : {back_buffer(), target(8, 8), target(8, 8, kArgb, 4),
                           level_of(texture(8, 8, 1, D3DUSAGE_RENDERTARGET)), plain(8, 8)}) {
    EXPECT_OK(device->ColorFill(s, Area(1, 2, 4, 8), 0xDEADBEEF));
    EXPECT_EQ(read(s).count(0xDEADBEEF), 18);
    EXPECT_EQ(read(s)(3, 7), 0xDEADBEEF);
  }
  EXPECT_REFUSED(device->ColorFill(nullptr, nullptr, 0), "null-argument");
  EXPECT_REFUSED(device->ColorFill(plain(8, 8, kArgb, D3DPOOL_SYSTEMMEM), nullptr, 0), "not-default-pool");
  for (const Surface& s :
       {depth(8, 8), level_of(texture(8, 8)), level_of(texture(8, 8, 1, D3DUSAGE_DYNAMIC))})
    EXPECT_REFUSED(device->ColorFill(s, nullptr, 0), "not-fillable");
  EXPECT_REFUSED(device->ColorFill(plain(8, 8), Area(4, 4, 2, 8), 0), "rect-inverted");
  EXPECT_REFUSED(device->ColorFill(plain(8, 8), Area(4, 4, 9, 8), 0), "rect-outside");
  EXPECT_REFUSED(device->ColorFill(plain(8, 8, D3DFMT_DXT1), Area(5, 5, 7, 7), 0), "rect-off-grid");
}

TEST_F(Fills, ColorFillTakesTheBytesForYuvAsDriversDo) {
  for (const char* const name : {"YUY2", "UYVY", "NV12", "YV12", "I420", "AYUV", "P010", "P016"}) {
    const Surface s = plain(8, 8, four_cc(name));
    ASSERT_OK(device->ColorFill(s, nullptr, D3DCOLOR_XYUV(0, 128, 128)));
    EXPECT_EQ(read(s).count(0xFF000000), 64) << name;
    ASSERT_OK(device->ColorFill(s, nullptr, D3DCOLOR_XYUV(0x51, 0x5A, 0xF0)));  // BT.601's red
    EXPECT_COLOUR(read(s)(7, 7), 0xFFFF0000, 1) << name;
  }
  const Surface deep = plain(2, 2, four_cc("P010"));
  ASSERT_OK(device->ColorFill(deep, nullptr, D3DCOLOR_XYUV(16, 128, 240)));
  const Locked samples(deep);
  EXPECT_EQ(samples.row<WORD>(0)[1], 0x1000);
  EXPECT_EQ(samples.row<DWORD>(2)[0], 0xF0008000);
}

TEST_F(Fills, WinesColorFillConvertsByTheSurfacesOwnMatrix) {
  open("wine");
  const Surface s = plain(1280, 8, four_cc("NV12"));
  ASSERT_OK(device->ColorFill(s, nullptr, 0xFF20C040));
  EXPECT_COLOUR(read(s)(3, 3), 0xFF20C040, 1);
}

TEST_F(Fills, ColorFillStoresTheColourInEveryFormat) {
  open("wine");
  const Surface colour = plain(1, 1);
  paint(colour, 0xDEADBEEF);
  for (const model::Spec& spec : model::colour_formats()) {
    SCOPED_TRACE(spec.name);
    const Surface s = plain(132, 8, static_cast<D3DFORMAT>(spec.id));
    const D3DCOLOR untouched = read(s)(0, 0);
    ASSERT_OK(device->ColorFill(s, Area(4, 4, 128, 8), 0xDEADBEEF));
    const Pixels pixels = read(s);
    EXPECT_EQ(pixels.count(untouched), 132 * 8 - 124 * 4);
    if (spec.kind == model::Kind::Yuv || spec.kind == model::Kind::Dxt) {
      EXPECT_COLOUR(pixels(127, 7) & 0xFFFFFF, 0xADBEEFU, spec.kind == model::Kind::Yuv ? 1 : 4);
    } else if (spec.kind != model::Kind::Luminance) {
      EXPECT_EQ(blit_fault(colour, nullptr, s, Area(4, 4, 128, 8), D3DTEXF_POINT), "");
    }
  }
}

TEST_F(Fills, ColorFillValuesThatWindowsPins) {
  const std::pair<D3DFORMAT, std::vector<int>> cases[] = {
      {D3DFMT_R5G6B5, {0xADFD}},
      {D3DFMT_A16B16G16R16, {0xADAD, 0xBEBE, 0xEFEF, 0xDEDE}},
      {D3DFMT_A16B16G16R16F, {0x396D, 0x39F5, 0x3B7F, 0x3AF6}}};
  for (const auto& [format, words] : cases) {
    const Surface s = target(1, 1, format);
    ASSERT_OK(device->ColorFill(s, nullptr, 0xDEADBEEF));
    // Windows truncates to half floats, where soft9 rounds.
    const int tolerance = format == D3DFMT_A16B16G16R16F ? 1 : 0;
    for (size_t i = 0; i < words.size(); ++i) EXPECT_NEAR(Locked(s).row<WORD>()[i], words[i], tolerance);
  }
}

TEST_F(Fills, AnOddLastRowLeavesTheChromaAboveAlone) {
  const Surface s = plain(4, 5, four_cc("NV12"));
  ASSERT_OK(device->ColorFill(s, nullptr, D3DCOLOR_XYUV(0x51, 0x5A, 0xF0)));
  ASSERT_OK(device->ColorFill(s, Area(0, 4, 4, 5), 0xFF0000FF));
  ASSERT_OK(device->StretchRect(plain(4, 1, four_cc("NV12")), nullptr, s, Area(0, 4, 4, 5), D3DTEXF_NONE));
  EXPECT_COLOUR(read(s)(0, 3), 0xFFFF0000, 1);
}

TEST_F(Fills, TheAreaThatClearCovers) {
  const D3DRECT rects[] = {{-5, -5, 10, 10}, {40, 40, 30, 50}, {60, 0, 90, 2}};
  EXPECT_EQ(cleared(0, nullptr), 64 * 64);
  EXPECT_EQ(cleared(0, rects), 0);
  EXPECT_EQ(cleared(3, rects), 108);
  const D3DVIEWPORT9 viewport{4, 4, 20, 30, 0, 1};
  device->SetViewport(&viewport);
  device->SetScissorRect(Area(0, 8, 9, 64));
  device->SetRenderState(D3DRS_COLORWRITEENABLE, 0);
  EXPECT_EQ(cleared(1, nullptr), 600);
  EXPECT_EQ(cleared(3, rects), 36);
  device->SetRenderState(D3DRS_SCISSORTESTENABLE, TRUE);
  EXPECT_EQ(cleared(3, rects), 10);
}

TEST_F(Fills, ClearCoversEveryBoundSurface) {
  const Surface small = target(8, 8), large = target(100, 100), z = depth(90, 90, D3DFMT_D16_LOCKABLE);
  device->SetRenderTarget(0, small);
  device->SetRenderTarget(1, large);
  device->SetDepthStencilSurface(z);
  const D3DVIEWPORT9 viewport{0, 0, 0xFFFFFFFF, 500, 0, 1};
  ASSERT_OK(device->SetViewport(&viewport));
  ASSERT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0x7F7F7F7F, 0.5F, 0));
  EXPECT_EQ(read(small).count(0x7F7F7F7F) + read(large).count(0x7F7F7F7F), 10064);
  EXPECT_NEAR(Locked(z).row<WORD>(89)[89], 0x7FFF, 2);

  device->SetRenderState(D3DRS_SRGBWRITEENABLE, TRUE);
  ASSERT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET, 0x7F7F7F7F, 0, 0));
  EXPECT_COLOUR(read(small)(0, 0), 0x7FBBBBBBU, 1);
}

TEST_F(Fills, ClearNeedsTheBuffersThatItNames) {
  EXPECT_REFUSED(device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 1, 0, 0), "no-depth-buffer");
  EXPECT_REFUSED(device->Clear(0, nullptr, D3DCLEAR_STENCIL, 0, 0, 0), "no-depth-buffer");
  EXPECT_EQ(read(back_buffer()).count(0), 64 * 64);
  const Surface z = depth(64, 64, D3DFMT_D32F_LOCKABLE);
  device->SetDepthStencilSurface(z);
  ASSERT_OK(device->Clear(0, nullptr, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 0.3F, 0));
  EXPECT_EQ(Locked(z).row<float>(63)[63], 0.3F);
}

}  // namespace
