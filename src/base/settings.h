#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/log.h"

namespace soft9 {

enum class ProfileId { Windows, Documented, Dx9, Dx8 };

// In rising order: a limit allows everything up to itself. NEON stands beside SSE4.
enum class SimdLevel { Portable, Vector128, Avx2, Avx512 };

enum class YuvMatrix : uint8_t { Bt601, Bt709, Bt2020, Bt601Full, Bt709Full, Bt2020Full };

inline constexpr int kMaxThreads = 64;

struct Settings {
  ProfileId profile = ProfileId::Windows;
  int threads = 1;
  SimdLevel simd = SimdLevel::Avx512;
  YuvMatrix yuv = YuvMatrix::Bt601;
  int memory_mb = sizeof(void*) == 4 ? 1024 : 2048;
  LogLevel log = LogLevel::Off;
};

// The defaults, then the environment, then what override_setting() was told. Bad values in the environment
// are reported on stderr and ignored.
Settings current_settings();
LogLevel current_log_level();

// `name` is a variable's, with or without "SOFT9_". No value removes the override. False if either is bad.
bool override_setting(std::string_view name, std::optional<std::string_view> value);

// The value that current_settings() would use, spelled as the environment spells it.
std::optional<Text> describe_setting(std::string_view name);

}  // namespace soft9
