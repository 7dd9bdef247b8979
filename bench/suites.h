// Each prints Markdown; docs/performance.md says how to read it.
#pragma once

#include <soft9/soft9.h>

#include "peers.h"
#include "rig.h"
#include "timing.h"

namespace bench {

struct Options {
  int rounds = 7;
  size_t frames = 8;
  uint32_t seed = 9;
  std::string match;
  bool verbose = false;
};

inline Com<IDirect3DDevice9> device_with_threads(const char* threads) {
  soft9_set_setting("threads", threads);
  return make_device();
}

// The peers work on the very memory that soft9 does.
Task task_for(const Ring& ring, size_t turn);

void against_peers(const std::vector<Workload>& workloads, const Options& options);
void format_pairs(const Options& options);
void small_copy(const Options& options);
void growth(const Options& options);
void player(const Options& options);

}  // namespace bench
