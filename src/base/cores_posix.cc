#include "base/cores_posix.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <fstream>

#include "base/geometry.h"

namespace soft9 {
namespace {

// If the system will not say, the first few.
cpu_set_t cores_of(pid_t thread) {
  constexpr int kAssumedCores = 64;
  cpu_set_t cores{};
  if (sched_getaffinity(thread, sizeof cores, &cores) == 0) return cores;
  for (int core = 0; core < kAssumedCores; ++core) CPU_SET(core, &cores);
  return cores;
}

// Of the main thread and the calling one together.
cpu_set_t cores_now() {
  cpu_set_t both{};
  for (const pid_t thread : {getpid(), pid_t{0}}) {
    const cpu_set_t cores = cores_of(thread);
    CPU_OR(&both, &both, &cores);
  }
  return both;
}

const cpu_set_t g_cores_at_start = cores_now();

// Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No limit is "max", or -1.
int quota_of_group(const std::string& folder) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return INT_MAX;
  return static_cast<int>(std::min<int64_t>(divide_up(quota, period), INT_MAX));
}

}  // namespace

cpu_set_t process_cores() {
  cpu_set_t cores = cores_now();
  CPU_OR(&cores, &cores, &g_cores_at_start);
  return cores;
}

std::optional<int> cpu_quota(const std::string& root) {
  int tightest = INT_MAX;
  std::ifstream groups(root + "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may see its own group at the top of the hierarchy, whatever the path says.
    const std::string top = root + (controllers.empty() ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    for (size_t end = 0; end <= path.size(); ++end)
      if (end == path.size() || path[end] == '/')
        tightest = std::min(tightest, quota_of_group(top + path.substr(0, end)));
  }
  return tightest == INT_MAX ? std::nullopt : std::optional(tightest);
}

}  // namespace soft9
