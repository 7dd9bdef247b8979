#include <windows.h>

#include <bit>
#include <memory>

#include "base/process.h"

extern "C" NTSYSAPI BOOLEAN NTAPI RtlDllShutdownInProgress();

namespace soft9 {
namespace {

std::wstring to_wide(const std::string& text) {
  std::wstring wide(text.size(), 0);
  const auto size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string from_wide(std::wstring_view wide) {
  std::string text(wide.size() * 3, 0);
  const auto length = static_cast<int>(wide.size());
  text.resize(
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), length, text.data(), 3 * length, nullptr, nullptr));
  return text;
}

}  // namespace

// Not the C library's copy, which is in the local code page, and misses SetEnvironmentVariable.
std::vector<std::string> environment() {
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> block(GetEnvironmentStringsW(),
                                                                           FreeEnvironmentStringsW);
  std::vector<std::string> variables;
  for (const wchar_t* each = block.get(); each && *each; each += wcslen(each) + 1)
    variables.push_back(from_wide(each));
  return variables;
}

std::string program_path() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, 0);
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return from_wide(path);
}

std::string beside_program(std::string_view name) {
  if (name.starts_with('\\') || name.starts_with('/') || name.find(':') == 1) return std::string(name);
  const std::string program = program_path();
  return program.substr(0, program.find_last_of('\\') + 1).append(name);
}

std::string from_utf16(std::u16string_view text) { return from_wide(std::wstring(text.begin(), text.end())); }

bool has_stderr() { return GetFileType(GetStdHandle(STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN; }

std::FILE* open_for_reading(const std::string& name) { return _wfopen(to_wide(name).c_str(), L"rbN"); }

std::FILE* open_for_appending(const std::string& name) { return _wfopen(to_wide(name).c_str(), L"aN"); }

bool runs_under_wine() {
  return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
}

int usable_cores() {
  DWORD_PTR process = 1;
  DWORD_PTR system = 1;
  GetProcessAffinityMask(GetCurrentProcess(), &process, &system);
  return std::popcount(process);
}

bool other_threads_are_gone() { return RtlDllShutdownInProgress(); }

// Windows has no fork.
void ForkWatch::enlist() {}
void ForkWatch::withdraw() {}

}  // namespace soft9
