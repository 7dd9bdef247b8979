// What users type. Letter case never matters.
#pragma once

#include <d3d9.h>

#include <optional>
#include <string>

#include "format/format.h"

namespace soft9::cli {

std::string lower_case(std::string_view text);

// The pattern is a regular expression. <regex> is slow to compile, so only this file has it.
std::string replaced(const std::string& text, const char* pattern, const char* replacement);

// A file's name with "%d" or "%03d" in it.
struct NumberedName {
  std::string before;
  size_t digits;
  std::string after;
};
std::optional<NumberedName> as_numbered_name(const std::string& name);

// "1280x720". Nothing if the text has another shape; an error if the numbers are out of range.
std::optional<Size> as_size(const std::string& text);
Size parse_size(const std::string& text);

// "LEFT,TOP,RIGHT,BOTTOM" or "WxH+X+Y". Nothing for an empty text.
std::optional<RECT> parse_rect(const std::string& text);

// Direct3D's name, with or without "D3DFMT_", or FFmpeg's.
const Format* as_format(const std::string& text);
const Format& parse_format(const std::string& text);

D3DTEXTUREFILTERTYPE parse_filter(const std::string& text);

// "BT.709" and "709" are "bt709" to the library.
std::string matrix_setting(const std::string& text);

// In a form that can be pasted into a shell.
std::string shell_quoted(const std::string& text);

}  // namespace soft9::cli
