#include "cli/words.h"

#include <cctype>
#include <map>
#include <regex>

#include "cli/error.h"

namespace soft9::cli {
namespace {

// The numbers that the pattern's groups match, if the whole text has its shape.
std::vector<int> numbers_in(const std::string& text, const char* pattern) {
  std::smatch match;
  std::vector<int> numbers;
  if (text.size() < 100 && std::regex_match(text, match, std::regex(pattern, std::regex::icase)))
    for (size_t i = 1; i < match.size(); ++i) numbers.push_back(std::stoi(match[i]));
  return numbers;
}

std::string without_prefix(const std::string& text, std::string_view prefix) {
  const std::string lower = lower_case(text);
  return lower.substr(lower.starts_with(prefix) ? prefix.size() : 0);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::optional<Size> as_size(const std::string& text) {
  const std::vector<int> n = numbers_in(text, R"(\s*(\d{1,9})\s*(?:[x*:,]|×)\s*(\d{1,9})\s*)");
  if (n.empty()) return std::nullopt;
  check_size(n[0], n[1], "the size");
  return Size{n[0], n[1]};
}

Size parse_size(const std::string& text) {
  if (const std::optional<Size> size = as_size(text)) return *size;
  fail("'", text, "' is not a size such as 1280x720");
}

std::optional<RECT> parse_rect(const std::string& text) {
  if (text.empty()) return std::nullopt;
  std::vector<int> n =
      numbers_in(text, R"([\s{(]*(-?\d{1,9})[\s,:]+(-?\d{1,9})[\s,:]+(-?\d{1,9})[\s,:]+(-?\d{1,9})[\s})]*)");
  if (!n.empty()) return RECT{n[0], n[1], n[2], n[3]};
  n = numbers_in(text, R"((\d{1,9})x(\d{1,9})\+(\d{1,9})\+(\d{1,9}))");
  if (!n.empty()) return RECT{n[2], n[3], n[2] + n[0], n[3] + n[1]};
  fail("'", text, "' is not a rectangle: write LEFT,TOP,RIGHT,BOTTOM or WxH+X+Y");
}

const Format* as_format(const std::string& text) {
  static const std::map<std::string, std::string> kFfmpegNames{
      {"bgra", "a8r8g8b8"},   {"bgr0", "x8r8g8b8"},     {"rgba", "a8b8g8r8"},
      {"rgb0", "x8b8g8r8"},   {"bgr24", "r8g8b8"},      {"rgb565", "r5g6b5"},
      {"rgb565le", "r5g6b5"}, {"rgb555le", "x1r5g5b5"}, {"rgba64le", "a16b16g16r16"},
      {"gray", "l8"},         {"gray16le", "l16"},      {"yuv420p", "i420"},
      {"yuyv422", "yuy2"},    {"yuyv", "yuy2"},         {"uyvy422", "uyvy"},
      {"p010le", "p010"},     {"p016le", "p016"}};
  std::string name = without_prefix(text, "d3dfmt_");
  if (kFfmpegNames.contains(name)) name = kFfmpegNames.at(name);
  for (const Format& format : kFormats)
    if (lower_case(format.name) == name) return &format;
  return nullptr;
}

const Format& parse_format(const std::string& text) {
  if (const Format* const format = as_format(text)) return *format;
  fail("'", text, "' is not a format; 'soft9 caps' lists them");
}

D3DTEXTUREFILTERTYPE parse_filter(const std::string& text) {
  const std::string name = without_prefix(text, "d3dtexf_");
  if (name == "none") return D3DTEXF_NONE;
  if (name == "point" || name == "nearest") return D3DTEXF_POINT;
  if (name == "linear" || name == "bilinear") return D3DTEXF_LINEAR;
  fail("'", text, "' is not a filter: choose point, linear or none");
}

std::string replaced(const std::string& text, const char* pattern, const char* replacement) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

std::optional<NumberedName> as_numbered_name(const std::string& name) {
  std::smatch number;
  if (!std::regex_search(name, number, std::regex(R"(%(\d{1,2})?d(?=[^/]*$))"))) return std::nullopt;
  return NumberedName{number.prefix(), number[1].matched ? std::stoul(number[1]) : 0, number.suffix()};
}

std::string matrix_setting(const std::string& text) {
  return replaced(lower_case(text), R"(^(?:bt|rec)?[.-]?(?=\d))", "bt");
}

std::string shell_quoted(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + "'";
}

}  // namespace soft9::cli
