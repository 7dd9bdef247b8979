#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/log.h"
#include "format/yuv_matrix.h"
#include "kernels/kernels.h"
#include "runtime/profile.h"

namespace soft9 {

inline constexpr int kMaxThreads = 64;

enum class DrawRoutes { All, General };

struct Settings {
  ProfileId profile = ProfileId::Windows;
  int threads = 1;
  SimdLevel simd = SimdLevel::Avx512;
  YuvMatrix yuv = YuvMatrix::Auto;
  int memory_mb = sizeof(void*) == 4 ? 1024 : 2048;
  int texel_cache_mb = sizeof(void*) == 4 ? 64 : 256;
  int shader_model = 3;
  DrawRoutes routes = DrawRoutes::All;
  LogLevel log = LogLevel::Off;
  std::string log_file;
};

// The defaults, then the environment, then what override_setting() was told. Bad values in the environment
// are complained of and ignored.
Settings current_settings();

// Sends the log where the settings now say.
void apply_log_settings();

// `name` is a variable's, with or without "SOFT9_". No value removes the override. False if either is bad.
bool override_setting(std::string_view name, std::optional<std::string_view> value);

// The value that current_settings() would use, spelled as the environment spells it.
std::optional<std::string> describe_setting(std::string_view name);

}  // namespace soft9
