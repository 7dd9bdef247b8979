// Lines that start with "soft9: ", on stderr or in a file. For a program that has no stderr, soft9.log beside
// it stands in.
#pragma once

#include <atomic>
#include <string>

#include "base/text.h"

namespace soft9 {

enum class LogLevel { Off, Refusals, Summary, Calls, Programs };

inline std::atomic<LogLevel> g_log_level = LogLevel::Off;

inline bool logs(LogLevel level) { return g_log_level.load(std::memory_order_relaxed) >= level; }

// An empty name is stderr. A change ends the log so far, as unloading or exiting does; `epilogue`, if there
// is one, has the last word then. Says whether a new log has begun.
bool configure_log(LogLevel level, const std::string& file, void (*epilogue)());

void log_line(const Text& line);

// Writes only the first of the lines that differ in nothing but numbers. The log ends with their counts. A
// summary has only the commonest, at its end.
void log_cause(const Text& line);

// For a user's mistake: on stderr whatever the level, and in the file too.
void complain(const Text& line);

}  // namespace soft9
