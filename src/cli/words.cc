#include "cli/words.h"

#include <cctype>
#include <cmath>
#include <map>
#include <numeric>
#include <regex>

#include "cli/error.h"

namespace soft9::cli {
namespace {

constexpr size_t kLongestWord = 100;  // <regex> recurses for each character

// The numbers that the pattern's groups match, if the whole text has its shape.
std::vector<int> numbers_in(const std::string& text, const char* pattern) {
  std::smatch match;
  std::vector<int> numbers;
  if (text.size() < kLongestWord && std::regex_match(text, match, std::regex(pattern, std::regex::icase)))
    for (size_t i = 1; i < match.size(); ++i) numbers.push_back(std::stoi(match[i]));
  return numbers;
}

std::string without_prefix(const std::string& text, std::string_view prefix) {
  const std::string lower = plain_word(text);
  return lower.substr(lower.starts_with(prefix) ? prefix.size() : 0);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string plain_word(const std::string& text) {
  constexpr const char* kPadding = " \t\r\n\"";
  const std::string start = text.substr(0, text.find_last_not_of(kPadding) + 1);
  return lower_case(start.substr(std::min(start.find_first_not_of(kPadding), start.size())));
}

bool matches(const std::string& text, const char* pattern) {
  return text.size() < kLongestWord && std::regex_match(text, std::regex(pattern));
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

Size parse_relative_size(const std::string& text, Size original) {
  if (text.empty()) return original;
  const std::string word = plain_word(text);
  double scale = 0;
  if (const std::vector<int> width = numbers_in(word, R"((\d{1,9})\s*(?:x|×))"); !width.empty()) {
    scale = static_cast<double>(width[0]) / original.width;
  } else if (const std::vector<int> height = numbers_in(word, R"((?:x|×)\s*(\d{1,9}))"); !height.empty()) {
    scale = static_cast<double>(height[0]) / original.height;
  } else if (matches(word, R"(\d{1,9}(\.\d+)?\s*%)")) {
    scale = std::stod(word) / 100;
  } else {
    fail("'", text, "' is not a size such as 1280x720, 640x, x360 or 50%");
  }
  const auto scaled = [&](int side) { return scale > 0 ? std::max(std::llround(side * scale), 1LL) : 0; };
  check_size(scaled(original.width), scaled(original.height), "the size");
  return {static_cast<int>(scaled(original.width)), static_cast<int>(scaled(original.height))};
}

Rate parse_rate(const std::string& text) {
  const std::string word = plain_word(text);
  Rate rate{0, 0};
  if (const std::vector<int> n = numbers_in(word, R"((\d{1,9})[/:](\d{1,9}))"); !n.empty())
    rate = {n[0], n[1]};
  if (matches(word, R"(\d{1,5}(\.\d{1,4})?)"))
    rate = {static_cast<int>(std::lround(std::stod(word) * 10000)), 10000};
  if (rate.frames == 0 || rate.seconds == 0)
    fail("'", text, "' is not a rate such as 60, 29.97 or 30000/1001");
  const int common = std::gcd(rate.frames, rate.seconds);
  return {rate.frames / common, rate.seconds / common};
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
      {"bgra", "a8r8g8b8"},         {"bgr0", "x8r8g8b8"}, {"rgba", "a8b8g8r8"},   {"rgb0", "x8b8g8r8"},
      {"bgr24", "r8g8b8"},          {"rgb565", "r5g6b5"}, {"rgb565le", "r5g6b5"}, {"rgb555le", "x1r5g5b5"},
      {"rgba64le", "a16b16g16r16"}, {"gray", "l8"},       {"gray16le", "l16"},    {"yuv420p", "i420"},
      {"yuyv422", "yuy2"},          {"yuyv", "yuy2"},     {"uyvy422", "uyvy"},    {"p010le", "p010"},
      {"p016le", "p016"},           {"rgb8", "r3g3b2"}};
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

D3DTEXTUREFILTERTYPE parse_filter(const std::string& text, std::string_view others) {
  const std::string name = without_prefix(text, "d3dtexf_");
  if (name == "none") return D3DTEXF_NONE;
  if (name == "point" || name == "nearest") return D3DTEXF_POINT;
  if (name == "linear" || name == "bilinear") return D3DTEXF_LINEAR;
  fail("'", text, "' is not a filter: choose ", others, "linear, point or none");
}

std::string replaced(const std::string& text, const char* pattern, const char* replacement) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

std::optional<NumberedName> as_numbered_name(const std::string& name) {
  std::smatch number;
  if (!std::regex_search(name, number, std::regex(R"(%(\d{1,2})?d(?=[^/]*$))"))) return std::nullopt;
  return NumberedName{number.prefix(), number[1].matched ? std::stoul(number[1]) : 0, number.suffix()};
}

std::string NumberedName::with(int64_t number) const {
  const std::string text = std::to_string(number);
  return before + std::string(digits - std::min(digits, text.size()), '0') + text + after;
}

std::string parse_matrix(const std::string& text) {
  std::string setting = replaced(plain_word(text), R"(^(?:bt|rec)?[. -]?(?=\d))", "bt");
  if (!is_matrix(setting))
    fail("'", text,
         "' is not a value for --yuv: choose bt601, bt709 or bt2020, with -full for full range, or auto");
  return setting;
}

bool is_matrix(const std::string& setting) { return matches(setting, "bt(601|709|2020)(-full)?|auto"); }

std::string shell_quoted(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + "'";
}

}  // namespace soft9::cli
