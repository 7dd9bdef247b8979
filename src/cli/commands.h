// Options are as the user typed them, and empty where not given.
#pragma once

#include <cstdint>
#include <string>

namespace soft9::cli {

inline constexpr const char* kProfileNames[] = {"windows", "wine", "documented", "dx9.0", "dx8"};

struct InputOptions {
  std::string name, raw_format, raw_size, rect, filter, matrix, rate;
  int64_t frames = INT64_MAX;
};

struct StretchOptions {
  std::string output, size, rect, format;
  bool letterbox = false, y4m = false;
};
void stretch(const InputOptions& input, const StretchOptions& options);

void play(const InputOptions& input);

struct ExplainOptions {
  std::string source, destination, src_rect, dst_rect, filter = "none";
  bool in_scene = false, extended = false;
};
void explain(const ExplainOptions& options);
void print_caps();

}  // namespace soft9::cli
