#include "runtime/settings_file.h"

#include <bit>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/process.h"

namespace soft9 {
namespace {

constexpr size_t kLongestFile = 64 << 10;
constexpr std::string_view kBlanks = " \t\r\n";

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// By the byte-order mark. Notepad's "Unicode" and PowerShell's ">" write UTF-16.
std::string as_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  const bool is_little = bytes.starts_with("\xFF\xFE");
  if (!is_little && !bytes.starts_with("\xFE\xFF")) return std::string(bytes);
  std::u16string units;
  for (size_t at = 2; at + 1 < bytes.size(); at += 2)
    units += static_cast<char16_t>(static_cast<uint8_t>(bytes[at + !is_little]) |
                                   static_cast<uint8_t>(bytes[at + is_little]) << 8);
  return from_utf16(units);
}

bool is_utf8_text(std::string_view text) {
  int following = 0;
  for (const char letter : text) {
    const int ones = std::countl_one(static_cast<uint8_t>(letter));
    if (letter == 0 || ones > 4 || (ones == 1) != (following > 0)) return false;
    following = ones == 1 ? following - 1 : std::max(ones - 1, 0);
  }
  return following == 0;
}

// A comment starts with a # that begins the line or follows a blank, and is not inside a quoted value.
std::string_view without_comment(std::string_view line) {
  size_t from = 0;
  const size_t equals = line.find('='), value = line.find_first_not_of(kBlanks, equals + 1);
  if (equals < line.find('#') && value < line.size() && (line[value] == '"' || line[value] == '\''))
    from = std::min(line.find(line[value], value + 1), line.size());
  for (size_t at = line.find('#', from); at < line.size(); at = line.find('#', at + 1))
    if (at == 0 || kBlanks.find(line[at - 1]) != std::string_view::npos) return line.substr(0, at);
  return line;
}

void add_line(std::string_view whole, int number, const std::string& path, SettingsFile& out) {
  const std::string_view line = without_blanks(without_comment(whole));
  if (line.empty() || line.starts_with(';')) return;
  const std::string place = path + ", line " + std::to_string(number) + ": ";
  const size_t equals = line.find('=');
  if (!is_utf8_text(line)) {
    out.faults.push_back(place + "this is not UTF-8; save the file as that");
  } else if (equals == std::string_view::npos || equals == 0) {
    out.faults.push_back(place + "expected name = value, not \"" + std::string(line.substr(0, 60)) + '"');
  } else {
    out.lines.push_back(
        {std::string(unwrapped(line.substr(0, equals))), std::string(line.substr(equals + 1)), number});
  }
}

}  // namespace

std::string_view unwrapped(std::string_view text) {
  text = without_blanks(text);
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

SettingsFile read_settings_file(const std::string& path) {
  const File file(open_for_reading(path));
  if (!file && errno == ENOENT) {
    if (!File(open_for_reading(path + ".txt"))) return {};
    return {.faults = {path + ".txt is not read: take the .txt off its name"}};
  }
  std::string bytes(kLongestFile + 1, 0);
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get()))
    return {.faults = {path + " cannot be read: " + std::strerror(errno)}};
  if (bytes.size() > kLongestFile) return {.faults = {path + " is not read: it is longer than 64 KiB"}};

  SettingsFile out;
  std::string text = as_utf8(bytes);
  // Lines that were copied from a web page have these.
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (size_t at = text.find(kNoBreakSpace); at < text.size(); at = text.find(kNoBreakSpace, at))
    text.replace(at, kNoBreakSpace.size(), " ");
  int number = 1;
  for (size_t at = 0; at < text.size(); ++number) {
    const size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    add_line(std::string_view(text).substr(at, end - at), number, path, out);
    at = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  return out;
}

}  // namespace soft9
