// Pens, brushes, fonts, and a context's settings.
#include <utility>

#include "gdi/context.h"

using namespace soft9;
using namespace soft9::gdi;

namespace {

template <class T>
T exchange_setting(HDC dc, T Context::*setting, T value, T failure) {
  return with_context(dc, failure, [&](Context& context) { return std::exchange(context.*setting, value); });
}

template <class T>
T read_setting(HDC dc, T Context::*setting, T failure) {
  return with_context(dc, failure, [&](const Context& context) { return context.*setting; });
}

const char* generic_face(DWORD pitch_and_family) {
  constexpr DWORD kFamilyBits = 0xF0;
  const DWORD family = pitch_and_family & kFamilyBits;
  if ((pitch_and_family & FIXED_PITCH) || family == FF_MODERN) return "monospace";
  return family == FF_ROMAN ? "serif" : "sans-serif";
}

}  // namespace

HPEN CreatePen(int style, int width, COLORREF colour) {
  return guarded<HPEN>(nullptr, [&] {
    require(style == PS_SOLID || style == PS_NULL);
    require_coordinates({width});
    return static_cast<HPEN>(
        add_object(Pen{style == PS_NULL ? Ink() : colour, std::max(std::abs(width), 1)}));
  });
}

HBRUSH CreateSolidBrush(COLORREF colour) {
  return guarded<HBRUSH>(nullptr, [&] { return static_cast<HBRUSH>(add_object(Brush{colour})); });
}

HFONT CreateFontA(int height, int /*width*/, int escapement, int /*orientation*/, int weight, DWORD italic,
                  DWORD underline, DWORD strike_out, DWORD /*charset*/, DWORD /*precision*/,
                  DWORD /*clipping*/, DWORD quality, DWORD pitch_and_family, LPCSTR face) {
  return guarded<HFONT>(nullptr, [&] {
    require(escapement == 0 && height >= -kMaxSide && height <= kMaxSide);
    Font font{.face = face && *face ? face : generic_face(pitch_and_family),
              .bold = weight >= FW_SEMIBOLD,
              .italic = italic != 0,
              .underline = underline != 0,
              .strike_out = strike_out != 0,
              .smooth = quality != NONANTIALIASED_QUALITY};
    if (height != 0) font.height = height;
    return static_cast<HFONT>(add_object(std::move(font)));
  });
}

HFONT CreateFontW(int height, int width, int escapement, int orientation, int weight, DWORD italic,
                  DWORD underline, DWORD strike_out, DWORD charset, DWORD precision, DWORD clipping,
                  DWORD quality, DWORD pitch_and_family, LPCWSTR face) {
  const auto name = guarded<std::string>("", [&] { return to_utf8(face ? face : L""); });
  return CreateFontA(height, width, escapement, orientation, weight, italic, underline, strike_out, charset,
                     precision, clipping, quality, pitch_and_family, name.c_str());
}

HFONT CreateFontIndirectA(const LOGFONTA* font) {
  if (!font) return nullptr;
  std::array<char, LF_FACESIZE + 1> face{};
  std::copy_n(font->lfFaceName, LF_FACESIZE, face.begin());
  return CreateFontA(font->lfHeight, font->lfWidth, font->lfEscapement, font->lfOrientation, font->lfWeight,
                     font->lfItalic, font->lfUnderline, font->lfStrikeOut, font->lfCharSet,
                     font->lfOutPrecision, font->lfClipPrecision, font->lfQuality, font->lfPitchAndFamily,
                     face.data());
}

HGDIOBJ GetStockObject(int index) {
  return guarded<HGDIOBJ>(nullptr, [&] { return stock_handle(index); });
}

HGDIOBJ SelectObject(HDC dc, HGDIOBJ object) {
  return with_context<HGDIOBJ>(dc, nullptr, [&](Context& context) {
    const auto select = [&]<class T>(const T& chosen) {
      auto& slot = std::get<Context::Selected<T>&>(std::tie(context.pen, context.brush, context.font));
      slot.object = chosen;
      return std::exchange(slot.handle, object);
    };
    return std::visit(select, object_of(object));
  });
}

BOOL DeleteObject(HGDIOBJ object) {
  return guarded<BOOL>(FALSE, [&] {
    remove_object(object);
    return TRUE;
  });
}

COLORREF SetTextColor(HDC dc, COLORREF colour) {
  return exchange_setting(dc, &Context::text_colour, colour, CLR_INVALID);
}
COLORREF GetTextColor(HDC dc) { return read_setting(dc, &Context::text_colour, CLR_INVALID); }
COLORREF SetBkColor(HDC dc, COLORREF colour) {
  return exchange_setting(dc, &Context::background, colour, CLR_INVALID);
}
COLORREF GetBkColor(HDC dc) { return read_setting(dc, &Context::background, CLR_INVALID); }
COLORREF SetDCBrushColor(HDC dc, COLORREF colour) {
  return exchange_setting(dc, &Context::dc_brush, colour, CLR_INVALID);
}
COLORREF SetDCPenColor(HDC dc, COLORREF colour) {
  return exchange_setting(dc, &Context::dc_pen, colour, CLR_INVALID);
}
int GetBkMode(HDC dc) { return read_setting(dc, &Context::background_mode, 0); }

int SetBkMode(HDC dc, int mode) {
  return mode == TRANSPARENT || mode == OPAQUE ? exchange_setting(dc, &Context::background_mode, mode, 0) : 0;
}

int SetStretchBltMode(HDC dc, int mode) {
  return mode >= BLACKONWHITE && mode <= HALFTONE ? exchange_setting(dc, &Context::stretch_mode, mode, 0) : 0;
}

BOOL GdiFlush() { return TRUE; }  // nothing is batched

cairo_t* soft9_gdi_cairo(HDC dc) {
  return with_context<cairo_t*>(dc, nullptr, [](Context& context) {
    if (!context.programs_cairo) context.programs_cairo = context.canvas.new_cairo();
    return context.programs_cairo.get();
  });
}
