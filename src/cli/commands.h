// Options are as the user typed them, and empty where not given.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace soft9::cli {

inline constexpr const char* kProfileNames[] = {"windows", "wine", "documented", "dx9.0", "dx8"};
inline constexpr const char* kProfileHelp = "windows, wine, documented, dx9.0 or dx8";

struct InputOptions {
  std::string name, raw_format, raw_size, rect, filter, matrix, profile, rate;
  std::optional<int64_t> frames;
};

struct StretchOptions {
  std::string output, size, rect, format;
  bool letterbox = false;
  bool y4m = false;
};
void stretch(const InputOptions& input, const StretchOptions& options);

void play(const InputOptions& input);

struct ExplainOptions {
  std::string source, destination, src_rect, dst_rect;
  std::string filter = "none";
  bool in_scene = false;
  bool extended = false;
};
void explain(const ExplainOptions& options);

// "" if StretchRect accepts the call under the current profile, else why not.
std::string objection_to(const ExplainOptions& options);

void print_caps(const std::string& profile);

}  // namespace soft9::cli
