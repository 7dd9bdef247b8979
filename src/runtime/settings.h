#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/log.h"
#include "format/yuv_matrix.h"
#include "kernels/kernels.h"
#include "platform/scaling.h"
#include "runtime/profile.h"

namespace soft9 {

inline constexpr int kMaxThreads = 64;

enum class DrawRoutes { All, General };
enum class Vsync { AsAsked, On, Off };
enum class HudLevel { Off, Fps, Full };

struct Settings {
  ProfileId profile = ProfileId::Windows;
  int threads = 1;
  SimdLevel simd = SimdLevel::Avx512;
  YuvMatrix yuv = YuvMatrix::Auto;
  int memory_mb = sizeof(void*) == 4 ? 1024 : 2048;
  int texel_cache_mb = sizeof(void*) == 4 ? 64 : 256;
  int shader_model = 3;
  DrawRoutes routes = DrawRoutes::All;
  int max_samples = kMostSamples;
  int max_anisotropy = kMostAnisotropy;
  int max_fps = 0;  // none
  Vsync vsync = Vsync::AsAsked;
  bool lose_device = false;
  int adapter_vendor = 0, adapter_device = 0;
  std::string adapter_description = "soft9 software adapter";
  ScalingStyle scaling = ScalingStyle::Shape;
  HudLevel hud = HudLevel::Off;
  LogLevel log = LogLevel::Off;
  std::string log_file;
};

// The defaults, then soft9.conf, then the environment, then what override_setting() was told. It sends the
// log where they say, and complains of what is wrong in the file and the environment, which is ignored.
Settings adopt_settings();

// Only the first of those.
void apply_log_settings();

// `name` is a variable's, with or without "SOFT9_". No value removes the override. False if either is bad.
bool override_setting(std::string_view name, std::optional<std::string_view> value);

// The value that adopt_settings() would use, spelled as a user would.
std::optional<std::string> describe_setting(std::string_view name);

}  // namespace soft9
