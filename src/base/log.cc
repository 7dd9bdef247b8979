#include "base/log.h"

#include <cstdio>

namespace soft9 {

void log_line(const Text& line) {
  std::fprintf(stderr, "soft9: %s\n", line.c_str());
  std::fflush(stderr);  // Windows buffers a redirected stderr
}

}  // namespace soft9
