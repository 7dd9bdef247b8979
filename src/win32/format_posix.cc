// The formatting functions of <soft9/win32_support.h>.
#include <langinfo.h>
#include <soft9/win32_support.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <string>
#include <string_view>

namespace soft9::d3d9 {
namespace {

// Rewrites a format of Windows' for the C library. There %s and %c are as wide as the format, %S and %C are
// of the other width, and a long has 32 bits.
template <class Char>
std::basic_string<Char> native_format(std::basic_string_view<Char> rest) {
  const auto take = [&](std::string_view word) {
    if (rest.size() < word.size() || !std::equal(word.begin(), word.end(), rest.begin())) return false;
    rest.remove_prefix(word.size());
    return true;
  };
  const auto next_is = [&](std::string_view letters) {
    return !rest.empty() && std::ranges::find(letters, rest.front()) != letters.end();
  };
  std::basic_string<Char> out;
  const auto keep = [&] {
    if (rest.empty()) return;
    out += rest.front();
    rest.remove_prefix(1);
  };

  while (!rest.empty()) {
    const bool converts = next_is("%");
    keep();
    if (!converts) continue;
    while (next_is("-+ #0123456789.*")) keep();

    std::string_view size;
    for (const std::string_view known : {"I64", "I32", "I", "ll", "l", "w", "hh", "h"})
      if (size.empty() && take(known)) size = known;
    if (next_is("scSC")) {
      const bool as_format = next_is("sc");
      const bool wide = size.empty() ? as_format == (sizeof(Char) > 1) : size != "h";
      if (wide) out += 'l';
      out += next_is("sS") ? 's' : 'c';
      rest.remove_prefix(1);
      continue;
    }
    if (size == "I64") size = "ll";
    if (size == "I") size = "z";
    if (size != "I32" && size != "l") out.append(size.begin(), size.end());
    keep();
  }
  return out;
}

// The C locale, in which a program starts, can neither widen nor narrow a letter beyond ASCII, and the whole
// call fails. While this lives, the thread has UTF-8 in its place.
class Utf8ForAscii {
 public:
  Utf8ForAscii() {
    if (std::string_view(nl_langinfo(CODESET)) != "ANSI_X3.4-1968") return;
    const locale_t copy = duplocale(callers_);
    if (!copy) return;
    own_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", copy);
    if (own_) {
      uselocale(own_);
    } else {
      freelocale(copy);
    }
  }
  Utf8ForAscii(const Utf8ForAscii&) = delete;
  Utf8ForAscii& operator=(const Utf8ForAscii&) = delete;
  ~Utf8ForAscii() {
    if (!own_) return;
    uselocale(callers_);
    freelocale(own_);
  }

 private:
  locale_t callers_ = uselocale(nullptr);
  locale_t own_ = nullptr;
};

template <class Char, class Print>
int print_as_windows(Print print, Char* out, size_t room, const Char* format, va_list arguments) {
  if (room > 0) out[0] = 0;
  std::basic_string<Char> native;
  try {
    native = native_format<Char>(format);
  } catch (const std::bad_alloc&) {
    return -1;
  }
  va_list first;
  va_copy(first, arguments);
  const int result = print(out, room, native.c_str(), first);
  va_end(first);
  if (result >= 0) return result;
  const Utf8ForAscii locale;  // only now, since it is slow
  return print(out, room, native.c_str(), arguments);
}

// Through a stream, since vswprintf does not say what it leaves in a buffer that is too small.
int print_wide(WCHAR* out, size_t room, const WCHAR* format, va_list arguments) {
  WCHAR* text = nullptr;
  size_t length = 0;
  std::FILE* const stream = open_wmemstream(&text, &length);
  if (!stream) return -1;
  int result = std::vfwprintf(stream, format, arguments);
  if (std::fclose(stream) != 0) result = -1;
  if (result >= 0 && room > 0) *std::copy_n(text, std::min(length, room - 1), out) = 0;
  std::free(text);
  return result;
}

int print_narrow(char* out, size_t room, const char* format, va_list arguments) {
  return std::vsnprintf(out, room, format, arguments);
}

}  // namespace
}  // namespace soft9::d3d9

int soft9_format(char* out, size_t room, const char* format, va_list arguments) {
  return soft9::d3d9::print_as_windows(soft9::d3d9::print_narrow, out, room, format, arguments);
}

int soft9_format_wide(WCHAR* out, size_t room, const WCHAR* format, va_list arguments) {
  return soft9::d3d9::print_as_windows(soft9::d3d9::print_wide, out, room, format, arguments);
}
