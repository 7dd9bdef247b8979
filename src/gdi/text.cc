#include <cmath>

#include "gdi/context.h"

using namespace soft9;
using namespace soft9::gdi;

namespace {

// Measures and draws lines in a context's font.
class Typesetter {
 public:
  explicit Typesetter(const Context& context)
      : context_(context), font_(context.font.object), cairo_(context.canvas.new_cairo()) {
    cairo_t* const cairo = cairo_.get();
    cairo_select_font_face(cairo, font_.face.c_str(),
                           font_.italic ? CAIRO_FONT_SLANT_ITALIC : CAIRO_FONT_SLANT_NORMAL,
                           font_.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_font_options_t* const options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, font_.smooth ? CAIRO_ANTIALIAS_GRAY : CAIRO_ANTIALIAS_NONE);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);

    const auto extents_at = [&](double em) {
      cairo_font_extents_t extents{};
      cairo_set_font_size(cairo, em);
      cairo_font_extents(cairo, &extents);
      require(cairo_status(cairo) == CAIRO_STATUS_SUCCESS && extents.ascent > 0);
      return extents;
    };
    const cairo_font_extents_t large = extents_at(1000);
    const cairo_font_extents_t real =
        extents_at(font_.height < 0 ? -font_.height : font_.height * 1000 / (large.ascent + large.descent));
    line_height = font_.height < 0 ? static_cast<int>(std::lround(real.ascent + real.descent)) : font_.height;
    ascent_ = line_height - static_cast<int>(std::lround(real.descent));
  }

  // Fails for text that is not UTF-8.
  [[nodiscard]] int width_of(const std::string& line) const {
    cairo_text_extents_t extents{};
    cairo_text_extents(cairo_.get(), line.c_str(), &extents);
    require(cairo_status(cairo_.get()) == CAIRO_STATUS_SUCCESS && extents.x_advance < kCoordinateLimit);
    return static_cast<int>(std::lround(extents.x_advance));
  }

  void clip_to(const RECT& r) const {
    cairo_rectangle(cairo_.get(), r.left, r.top, r.right - r.left, r.bottom - r.top);
    cairo_clip(cairo_.get());
  }

  void show(const std::string& line, int x, int y) const {
    const int width = width_of(line);
    if (intersection(Rect::of({width + 2 * line_height, line_height}, {x - line_height, y}),
                     context_.canvas.bounds())
            .empty())
      return;
    const auto bar = [&](int top, int height) {
      cairo_rectangle(cairo_.get(), x, top, width, height);
      cairo_fill(cairo_.get());
    };
    context_.set_source(cairo_.get(), context_.background);
    if (context_.background_mode == OPAQUE) bar(y, line_height);
    context_.set_source(cairo_.get(), context_.text_colour);
    const int thickness = 1 + line_height / 24;
    if (font_.underline) bar(y + ascent_ + 1, thickness);
    if (font_.strike_out) bar(y + ascent_ * 2 / 3, thickness);
    cairo_move_to(cairo_.get(), x, y + ascent_);
    cairo_show_text(cairo_.get(), line.c_str());
    cairo_new_path(cairo_.get());
  }

  int line_height = 0;

 private:
  const Context& context_;
  const Font& font_;
  Cairo cairo_;
  int ascent_ = 0;
};

// "&&" is an ampersand; a single one marks a menu's shortcut, and is dropped.
std::string without_prefixes(const std::string& text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '&') ++i;
    if (i < text.size()) result += text[i];
  }
  return result;
}

std::vector<std::string> break_lines(const Typesetter& type, std::string text, int room, UINT format) {
  if (!(format & DT_NOPREFIX)) text = without_prefixes(text);
  if (format & DT_SINGLELINE) return {text};
  std::erase(text, '\r');
  std::vector<std::string> lines{""};
  for (size_t at = 0; at < text.size();) {
    if (text[at] == '\n') {
      if (++at < text.size()) lines.emplace_back();
      continue;
    }
    // A word, with the space before it.
    const std::string word = text.substr(
        at, (format & DT_WORDBREAK ? text.find_first_of(" \n", at + 1) : text.find('\n', at)) - at);
    at += word.size();
    if (!lines.back().empty() && type.width_of(lines.back() + word) > room) {
      lines.push_back(word.substr(1));
    } else {
      lines.back() += word;
    }
  }
  return lines;
}

int draw_text(const Context& context, const std::string& text, RECT* rect, UINT format) {
  require(rect != nullptr);
  require_coordinates({rect->left, rect->top, rect->right, rect->bottom});
  const Typesetter type(context);
  const int room = rect->right - rect->left;
  const std::vector<std::string> lines = break_lines(type, text, room, format);
  require(std::ssize(lines) * type.line_height < kCoordinateLimit);
  const int height = static_cast<int>(lines.size()) * type.line_height;
  int widest = 0;
  for (const std::string& line : lines) widest = std::max(widest, type.width_of(line));
  if (format & DT_CALCRECT) {
    *rect = {rect->left, rect->top, rect->left + widest, rect->top + height};
    return height;
  }

  const auto margin = [&](int spare, UINT centre_flag, UINT end_flag) {
    if (format & centre_flag) return spare / 2;
    return format & end_flag ? spare : 0;
  };
  int y = rect->top;
  if (format & DT_SINGLELINE) y += margin(rect->bottom - rect->top - height, DT_VCENTER, DT_BOTTOM);
  if (!(format & DT_NOCLIP)) type.clip_to(*rect);
  for (const std::string& line : lines) {
    type.show(line, rect->left + margin(room - type.width_of(line), DT_CENTER, DT_RIGHT), y);
    y += type.line_height;
  }
  return y - rect->top;
}

// A length of -1 means up to the NUL.
template <class Char>
std::string utf8_of(const Char* text, int length) {
  require(length >= -1 && (text || length == 0));
  const auto view =
      length < 0 ? std::basic_string_view<Char>(text) : std::basic_string_view<Char>(text, length);
  if constexpr (std::is_same_v<Char, char>) {
    return std::string(view);
  } else {
    return to_utf8(view);
  }
}

template <class Char>
BOOL text_out(HDC dc, int x, int y, const Char* text, int length) {
  return draw(dc, [&](const Context& context) {
    require_coordinates({x, y});
    Typesetter(context).show(utf8_of(text, length), x, y);
  });
}

template <class Char>
BOOL measure(HDC dc, const Char* text, int length, SIZE* size) {
  return draw(dc, [&](const Context& context) {
    require(size != nullptr);
    const Typesetter type(context);
    *size = {type.width_of(utf8_of(text, length)), type.line_height};
  });
}

}  // namespace

BOOL TextOutA(HDC dc, int x, int y, LPCSTR text, int length) { return text_out(dc, x, y, text, length); }
BOOL TextOutW(HDC dc, int x, int y, LPCWSTR text, int length) { return text_out(dc, x, y, text, length); }
BOOL GetTextExtentPoint32A(HDC dc, LPCSTR text, int length, SIZE* size) {
  return measure(dc, text, length, size);
}
BOOL GetTextExtentPoint32W(HDC dc, LPCWSTR text, int length, SIZE* size) {
  return measure(dc, text, length, size);
}

int DrawTextA(HDC dc, LPCSTR text, int length, RECT* rect, UINT format) {
  return with_context(
      dc, 0, [&](const Context& context) { return draw_text(context, utf8_of(text, length), rect, format); });
}

int DrawTextW(HDC dc, LPCWSTR text, int length, RECT* rect, UINT format) {
  return with_context(
      dc, 0, [&](const Context& context) { return draw_text(context, utf8_of(text, length), rect, format); });
}
