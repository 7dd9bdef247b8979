// Which cores Linux lets this process use, and how much of them.
#pragma once

#include <sched.h>

#include <optional>
#include <string>

namespace soft9 {

// What `taskset` gave the process, even if the calling thread has since pinned itself.
cpu_set_t process_cores();

// The tightest quota of the process's control group and those above it, in cores, rounded up. `root` is where
// to look for proc/ and sys/, and ends in a slash.
std::optional<int> cpu_quota(const std::string& root);

}  // namespace soft9
