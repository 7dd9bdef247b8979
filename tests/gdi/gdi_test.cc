// Runs through Wine's GDI and through soft9-gdi. Both must give the pixels that are written out here.
#include <algorithm>

#include "support/api.h"

#ifndef _WIN32
#include <cairo.h>
#include <soft9/gdi.h>
#endif

namespace {

class Dc {
 public:
  explicit Dc(IDirect3DSurface9* surface) : surface_(surface) { EXPECT_OK(surface->GetDC(&dc_)); }
  Dc(const Dc&) = delete;
  Dc& operator=(const Dc&) = delete;
  ~Dc() { EXPECT_OK(surface_->ReleaseDC(dc_)); }
  operator HDC() const { return dc_; }

 private:
  IDirect3DSurface9* surface_;
  HDC dc_ = nullptr;
};

using Picture = std::vector<std::string>;
constexpr COLORREF kRed = RGB(255, 0, 0), kGreen = RGB(0, 255, 0), kBlue = RGB(0, 0, 255),
                   kWhite = RGB(255, 255, 255);

class Gdi : public Api, public testing::WithParamInterface<D3DFORMAT> {
 protected:
  ~Gdi() override { std::ranges::for_each(objects_, DeleteObject); }

  template <class Handle>
  Handle kept(Handle object) {
    objects_.push_back(object);
    return object;
  }
  void fill(HDC dc, const Area& area, COLORREF colour) {
    EXPECT_TRUE(FillRect(dc, area, kept(CreateSolidBrush(colour))));
  }

  Picture picture(IDirect3DSurface9* surface) {
    const Pixels pixels = read(surface);
    Picture rows(pixels.values.size() / pixels.width);
    for (size_t i = 0; i < pixels.values.size(); ++i) {
      const D3DCOLOR c = pixels.values[i];
      const bool pure = (c & 0xFFFFFF) == (c & 0x010101) * 255;
      rows[i / pixels.width] += pure ? ".BGCRMYW"[(c >> 14 & 4) | (c >> 7 & 2) | (c & 1)] : '?';
    }
    return rows;
  }

  Picture drawn(UINT width, UINT height, const std::function<void(HDC)>& draw) {
    const Surface surface = plain(width, height, GetParam());
    draw(Dc(surface));
    return picture(surface);
  }

 private:
  std::vector<HGDIOBJ> objects_;
};

INSTANTIATE_TEST_SUITE_P(Documented, Gdi,
                         testing::Values(D3DFMT_R5G6B5, D3DFMT_X1R5G5B5, D3DFMT_R8G8B8, D3DFMT_X8R8G8B8));

TEST_P(Gdi, Fills) {
  EXPECT_EQ(drawn(7, 4,
                  [&](HDC dc) {
                    fill(dc, {-3, -3, 2, 2}, kRed);
                    fill(dc, {6, 3, 4, 2}, kGreen);
                    SelectObject(dc, kept(CreateSolidBrush(kBlue)));
                    PatBlt(dc, 4, 0, -2, 1, PATCOPY);
                    PatBlt(dc, 1, 1, 2, 2, PATINVERT);
                    PatBlt(dc, 6, 0, 9, 2, WHITENESS);
                    PatBlt(dc, 5, 1, 2, 1, DSTINVERT);
                    SetPixel(dc, 0, 3, kWhite);
                    FillRect(dc, Area(0, 0, 7, 4), static_cast<HBRUSH>(GetStockObject(NULL_BRUSH)));
                  }),
            (Picture{"RR.BB.W", "RMB..W.", ".BB....", "W....GG"}));
}

TEST_P(Gdi, LinesLeaveOutTheirLastPixel) {
  EXPECT_EQ(drawn(7, 6,
                  [&](HDC dc) {
                    SelectObject(dc, kept(CreatePen(PS_SOLID, 1, kRed)));
                    MoveToEx(dc, -9, 0, nullptr);
                    LineTo(dc, 3, 0);
                    LineTo(dc, 3, 2);
                    SelectObject(dc, GetStockObject(DC_PEN));
                    SetDCPenColor(dc, kGreen);
                    const POINT points[] = {{6, 0}, {6, 5}, {0, 5}, {0, 2}};
                    Polyline(dc, points, 4);
                    MoveToEx(dc, 1, 2, nullptr);
                    LineTo(dc, 4, 5);
                  }),
            (Picture{"RRRR..G", "...R..G", ".G....G", "G.G...G", "G..G..G", "GGGGGGG"}));
}

TEST_P(Gdi, Rectangles) {
  EXPECT_EQ(drawn(11, 5,
                  [&](HDC dc) {
                    SelectObject(dc, kept(CreatePen(PS_SOLID, 0, kBlue)));
                    Rectangle(dc, 0, 0, 4, 4);
                    SelectObject(dc, GetStockObject(NULL_BRUSH));
                    Rectangle(dc, 8, 4, 5, 1);
                    SelectObject(dc, GetStockObject(WHITE_BRUSH));
                    SelectObject(dc, GetStockObject(NULL_PEN));
                    Rectangle(dc, 8, 0, 11, 3);
                  }),
            (Picture{"BBBB....WW.", "BWWB.BBBWW.", "BWWB.B.B...", "BBBB.BBB...", "..........."}));
}

TEST_P(Gdi, BlitsBetweenContexts) {
  const Surface other = plain(3, 2, D3DFMT_X8R8G8B8);
  paint(other, [](int x, int y) { return y ? 0xFFFFFF : 0xFF0000 >> 8 * x; });
  EXPECT_EQ(drawn(8, 5,
                  [&](HDC dc) {
                    const Dc source(other);
                    BitBlt(dc, 0, 0, 3, 2, source, 0, 0, SRCCOPY);
                    BitBlt(dc, 1, 0, 3, 1, dc, 0, 0, SRCCOPY);
                    BitBlt(dc, 6, 0, 9, 9, source, 1, 0, NOTSRCCOPY);
                    BitBlt(dc, 0, 1, 3, 1, source, 0, 0, SRCINVERT);
                    StretchBlt(dc, 0, 3, 6, 2, source, 0, 0, 3, 1, SRCCOPY);
                    StretchBlt(dc, 7, 2, -3, 1, source, 0, 0, 3, 1, SRCCOPY);
                  }),
            (Picture{"RRGB..MY", "CMY.....", ".....BGR", "RRGGBB..", "RRGGBB.."}));
}

TEST_P(Gdi, BitmapsInMemory) {
  struct {
    BITMAPINFOHEADER header{sizeof(BITMAPINFOHEADER), 2, 2, 1, 24};
    DWORD colours[3]{0xF800, 0x07E0, 0x001F};
  } info;
  const auto show = [&](HDC dc, int x, const void* bits, int top = 0, int rows = 2) {
    EXPECT_GT(StretchDIBits(dc, x, 0, 2, rows, 0, top, 2, rows, bits, reinterpret_cast<BITMAPINFO*>(&info),
                            DIB_RGB_COLORS, SRCCOPY),
              0);
  };
  EXPECT_EQ(drawn(10, 2,
                  [&](HDC dc) {
                    const BYTE bottom_up[] = {255, 0, 0, 0, 255, 0, 9, 9, 0, 0, 255, 255, 255, 255, 9, 9};
                    show(dc, 0, bottom_up);
                    show(dc, 2, bottom_up, 0, 1);
                    info.header = {sizeof(BITMAPINFOHEADER), 2, -2, 1, 16, BI_BITFIELDS};
                    const WORD top_down[] = {0xF800, 0x07E0, 0x001F, 0xFFFF};
                    show(dc, 4, top_down);
                    show(dc, 8, top_down, 0, 1);
                    FillRect(dc, Area(9, 1, 10, 2), reinterpret_cast<HBRUSH>(COLOR_WINDOW + 1));
                    info = {{sizeof(BITMAPINFOHEADER), 2, -2, 1, 1}, {0x00FFFF, 0xFF00FF}};
                    const DWORD mono[] = {0x80, 0x40};
                    show(dc, 6, mono);
                  }),
            (Picture{"RWBGRGMCRG", "BG..BWCM.W"}));
}

TEST_P(Gdi, ColoursLoseTheirLowBits) {
  const Surface surface = plain(33, 4, GetParam());
  const auto [stored, seen] = GetParam() == D3DFMT_R5G6B5     ? std::pair(0x0C1FU, RGB(0x08, 0x82, 0xFF))
                              : GetParam() == D3DFMT_X1R5G5B5 ? std::pair(0x061FU, RGB(0x08, 0x84, 0xFF))
                                                              : std::pair(0x0F83F9U, RGB(0x0F, 0x83, 0xF9));
  {
    const Dc dc(surface);
    fill(dc, {32, 0, 33, 4}, RGB(0x0F, 0x83, 0xF9));
    EXPECT_EQ(GetPixel(dc, 32, 3), seen);
    EXPECT_EQ(GetPixel(dc, 33, 3), CLR_INVALID);
  }
  // An odd width is not skewed.
  const Locked locked(surface);
  const int bytes = locked.picture().format->bits / 8;
  for (int y = 0; y < 4; ++y) {
    DWORD pixel = 0;
    std::memcpy(&pixel, &locked.row(y)[size_t{32} * bytes], bytes);
    EXPECT_EQ(pixel, stored);
    EXPECT_EQ(std::count(locked.row(y), &locked.row(y)[size_t{32} * bytes], 0), 32 * bytes);
  }
}

TEST_P(Gdi, EllipsesAndWideLines) {
  const Picture p = drawn(40, 21, [&](HDC dc) {
    SelectObject(dc, kept(CreatePen(PS_SOLID, 1, kRed)));
    Ellipse(dc, 0, 0, 21, 21);
    SelectObject(dc, kept(CreatePen(PS_SOLID, 5, kGreen)));
    MoveToEx(dc, 30, 3, nullptr);
    LineTo(dc, 30, 17);
  });
  EXPECT_EQ(p[10], "R" + std::string(19, 'W') + "R.......GGGGG.......");
  EXPECT_TRUE(p[0][10] == 'R' && p[20][10] == 'R' && p[1][1] == '.');
}

TEST_P(Gdi, TextStaysInTheBoxThatIsMeasured) {
  SIZE size{};
  RECT wrapped{0, 0, 75, 0};
  const Picture p = drawn(200, 60, [&](HDC dc) {
    SelectObject(dc, kept(CreateFontA(24, 0, 0, 0, FW_BOLD, 0, 0, 0, DEFAULT_CHARSET, 0, 0,
                                      NONANTIALIASED_QUALITY, 0, "DejaVu Sans")));
    EXPECT_EQ(SetTextColor(dc, kRed), 0U);
    EXPECT_EQ(SetBkColor(dc, kBlue), kWhite);
    EXPECT_TRUE(GetTextExtentPoint32W(dc, L"Hé Ho", 5, &size));
    EXPECT_TRUE(TextOutW(dc, 3, 2, L"Hé Ho", 5));
    EXPECT_EQ(DrawTextA(dc, "one two\nthree", -1, &wrapped, DT_WORDBREAK | DT_CALCRECT), 3 * size.cy);
    SetBkMode(dc, TRANSPARENT);
    SetTextColor(dc, kGreen);
    RECT corner{0, 0, 200, 60};
    EXPECT_EQ(DrawTextA(dc, "H", -1, &corner, DT_SINGLELINE | DT_RIGHT | DT_BOTTOM), 60);
  });
  EXPECT_NEAR(size.cy, 24, 1);
  const auto count = [&](char colour, const Area& in) {
    ptrdiff_t total = 0;
    for (int y = in.top; y < in.bottom; ++y) total += std::count(&p[y][in.left], &p[y][in.right], colour);
    return total;
  };
  const Area box(3, 2, 3 + size.cx, 2 + size.cy), all(0, 0, 200, 60);
  EXPECT_GT(count('R', box), 150);
  EXPECT_EQ(count('R', all) + count('B', all), size.cx * size.cy);
  EXPECT_EQ(count('.', box), 0);
  EXPECT_GT(count('G', {175, 36, 200, 60}), 40);
  EXPECT_EQ(count('G', {175, 36, 200, 60}), count('G', all));
}

TEST_F(Gdi, LevelsFacesAndTheCallersMemory) {
  const Cube faces = cube(4, 0);
  PatBlt(Dc(face_of(faces, 2, 1)), 0, 0, 9, 9, WHITENESS);
  EXPECT_EQ(read(face_of(faces, 2, 1)).count(0xFFFFFFFF), 4);
  EXPECT_EQ(read(face_of(faces, 2, 2)).count(0) + read(face_of(faces, 3)).count(0), 17);

  open_ex();
  for (const auto& [format, bytes] : {std::pair{kArgb, 4}, {D3DFMT_R8G8B8, 3}}) {
    std::vector<BYTE> memory(size_t{33} * 3 * bytes);
    HANDLE shared = memory.data();
    Surface s;
    ASSERT_OK(device->CreateOffscreenPlainSurface(33, 3, format, D3DPOOL_SYSTEMMEM, s.out(), &shared));
    PatBlt(Dc(s), 32, 2, 1, 1, WHITENESS);
    EXPECT_EQ(std::ranges::find(memory, 255) - memory.begin(), 98 * bytes);
    EXPECT_EQ(std::ranges::count(memory, 255), bytes);
  }
}

#ifdef _WIN32
TEST_P(Gdi, TheContextHoldsADibSectionOnTheSurface) {
  const Surface surface = plain(33, 4, GetParam());
  const model::Picture memory = Locked(surface).picture();
  const Dc dc(surface);
  DIBSECTION dib{};
  ASSERT_EQ(GetObjectW(GetCurrentObject(dc, OBJ_BITMAP), sizeof dib, &dib), static_cast<int>(sizeof dib));
  EXPECT_EQ(GetObjectType(dc), DWORD{OBJ_MEMDC});
  EXPECT_EQ(dib.dsBm.bmBits, memory.data);
  EXPECT_EQ(std::tuple(dib.dsBm.bmWidthBytes, dib.dsBmih.biHeight, dib.dsBmih.biSizeImage, dib.dshSection),
            std::tuple(static_cast<LONG>(memory.pitch), 4, 0U, nullptr));
  EXPECT_EQ(dib.dsBmih.biCompression, DWORD(memory.format->bits == 16 ? BI_BITFIELDS : BI_RGB));
  EXPECT_EQ(dib.dsBitfields[1], GetParam() == D3DFMT_R5G6B5     ? 0x07E0U
                                : GetParam() == D3DFMT_X1R5G5B5 ? 0x03E0U
                                                                : 0);
}
#else
TEST_P(Gdi, CairoDrawsOnTheSamePixels) {
  EXPECT_EQ(drawn(4, 1,
                  [&](HDC dc) {
                    SetPixel(dc, 0, 0, kRed);
                    cairo_t* const cairo = soft9_gdi_cairo(dc);
                    cairo_set_source_rgb(cairo, 0, 1, 0);
                    cairo_rectangle(cairo, 1, 0, 2, 1);
                    cairo_fill(cairo);
                    EXPECT_EQ(GetPixel(dc, 2, 0), kGreen);
                  }),
            Picture{"RGG."});
}

TEST_F(Gdi, TextIsUtf8AndBadHandlesFail) {
  const Surface surface = plain(8, 8);
  HDC stale = Dc(surface);
  const Dc dc(surface);
  SIZE narrow{}, wide{};
  EXPECT_TRUE(GetTextExtentPoint32A(dc, "\xC3\xA9\xE2\x82\xAC", 5, &narrow) &&
              GetTextExtentPoint32W(dc, L"é€", 2, &wide));
  EXPECT_TRUE(narrow.cx == wide.cx && narrow.cx > 0);
  EXPECT_FALSE(TextOutA(dc, 0, 0, "\xE9t\xE9", 3));

  HPEN pen = CreatePen(PS_SOLID, 1, 0);
  EXPECT_FALSE(FillRect(dc, Area(0, 0, 1, 1), reinterpret_cast<HBRUSH>(pen)));
  EXPECT_TRUE(DeleteObject(pen));
  EXPECT_FALSE(DeleteObject(pen) || SelectObject(dc, pen) || SelectObject(dc, &narrow));
  for (HDC bad : {stale, HDC{}, marker<HDC__>()}) {
    EXPECT_EQ(SetPixel(bad, 0, 0, kRed), CLR_INVALID);
    EXPECT_FALSE(Rectangle(bad, 0, 0, 4, 4) || BitBlt(dc, 0, 0, 1, 1, bad, 0, 0, SRCCOPY) ||
                 soft9_gdi_cairo(bad));
  }
  EXPECT_FALSE(LineTo(dc, INT32_MIN, INT32_MAX) || PatBlt(dc, INT32_MAX, 0, INT32_MAX, 1, WHITENESS));
  EXPECT_TRUE(LineTo(dc, 100'000'000, 3));
  EXPECT_EQ(GetPixel(dc, 7, 7), 0U);
}
#endif

}  // namespace
