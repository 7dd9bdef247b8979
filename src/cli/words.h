// What users type. Letter case never matters.
#pragma once

#include <d3d9.h>

#include <optional>
#include <string>

#include "cli/source.h"

namespace soft9::cli {

std::string lower_case(std::string_view text);
// In lower case, without the blanks and quotes that scripts leave around it.
std::string plain_word(const std::string& text);

// The pattern is a regular expression. <regex> is slow to compile, so only this file has it.
bool matches(const std::string& text, const char* pattern);
std::string replaced(const std::string& text, const char* pattern, const char* replacement);

// A file's name with "%d" or "%03d" in it.
struct NumberedName {
  std::string before;
  size_t digits;
  std::string after;

  [[nodiscard]] std::string with(int64_t number) const;
};
std::optional<NumberedName> as_numbered_name(const std::string& name);

// "1280x720". Nothing if the text has another shape; an error if the numbers are out of range.
std::optional<Size> as_size(const std::string& text);
Size parse_size(const std::string& text);
// "640x", "x360" or "50%", in the shape of `original`; an empty text is 100%.
Size parse_relative_size(const std::string& text, Size original);

// "60", "29.97" or "30000/1001".
Rate parse_rate(const std::string& text);

// "LEFT,TOP,RIGHT,BOTTOM" or "WxH+X+Y". Nothing for an empty text.
std::optional<RECT> parse_rect(const std::string& text);

// Direct3D's name, with or without "D3DFMT_", or FFmpeg's.
const Format* as_format(const std::string& text);
const Format& parse_format(const std::string& text);

// `others` are further names for an error to offer.
D3DTEXTUREFILTERTYPE parse_filter(const std::string& text, std::string_view others = "");

// "BT.709" and "709" are "bt709" to the library.
std::string parse_matrix(const std::string& text);
bool is_matrix(const std::string& setting);

// In a form that can be pasted into a shell.
std::string shell_quoted(const std::string& text);

}  // namespace soft9::cli
