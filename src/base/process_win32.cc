#include <windows.h>

#include <bit>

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

}  // namespace

// Not getenv: the C library's copy is in the local code page, and misses SetEnvironmentVariable.
std::string environment_variable(const char* name) {
  const std::wstring wide_name = to_wide(name);
  std::wstring wide(GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), 0);
  const auto length = static_cast<int>(
      std::min<size_t>(GetEnvironmentVariableW(wide_name.c_str(), wide.data(), wide.size()), wide.size()));
  std::string text(wide.size() * 3, 0);
  text.resize(
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), length, text.data(), 3 * length, nullptr, nullptr));
  return text;
}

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
