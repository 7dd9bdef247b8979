#pragma once

#include <atomic>

#include "base/text.h"

namespace soft9 {

enum class LogLevel { Off, Refusals, Calls };

inline std::atomic<LogLevel> g_log_level = LogLevel::Off;

inline bool logs(LogLevel level) { return g_log_level.load(std::memory_order_relaxed) >= level; }

// Writes "soft9: <line>" to stderr.
void log_line(const Text& line);

}  // namespace soft9
