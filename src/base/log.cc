#include "base/log.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include "base/process.h"

namespace soft9 {
namespace {

// In one write, so that the lines of several processes do not mix. fprintf would take 8 KiB of stack.
void write_line(std::FILE* file, const Text& line) {
  constexpr std::string_view kPrefix = "soft9: ";
  std::array<char, kPrefix.size() + Text::kMaxLength + 1> whole{};
  char* end = std::ranges::copy(kPrefix, whole.data()).out;
  end = std::ranges::copy(line.view(), end).out;
  *end++ = '\n';
  std::fwrite(whole.data(), 1, end - whole.data(), file);
  std::fflush(file);
}

// It has no destructor, since a program's own static destructors may still call in.
class Log {
 public:
  void write(const Text& line) {
    if (!file_ && !has_stderr() && !std::exchange(has_tried_stand_in_, true))
      file_ = open_for_appending(beside_program("soft9.log"));
    write_line(file_ ? file_ : stderr, line);
  }

  void complain(const Text& line) {
    if (file_) write_line(stderr, line);
    write(line);
  }

  void write_cause(const Text& line) {
    for (Cause& cause : causes()) {
      if (!cause.first.worded_as(line)) continue;
      ++cause.count;
      return;
    }
    if (cause_count_ == causes_.size()) {
      if (is_brief_) return;
      end_counts();
    }
    causes_[cause_count_++] = {line, 1};
    if (!is_brief_) write(line);
  }

  [[nodiscard]] bool goes_to(const std::string& name) const { return name_hash_ == hash_of(name); }

  void open(const std::string& name, bool is_brief) {
    end_counts();
    if (file_) std::fclose(file_);
    is_brief_ = is_brief;
    has_tried_stand_in_ = false;
    name_hash_ = hash_of(name);
    file_ = name.empty() ? nullptr : open_for_appending(name);
    if (!file_ && !name.empty())
      complain(Text() << "the log stays on stderr: " << std::strerror(errno) << ": " << name);
  }

 private:
  struct Cause {
    Text first;
    uint64_t count = 0;
  };

  static size_t hash_of(const std::string& name) { return name.empty() ? 0 : std::hash<std::string>()(name); }

  std::span<Cause> causes() { return std::span(causes_).first(cause_count_); }

  void end_counts() {
    constexpr size_t kMostInBrief = 5;
    if (is_brief_) {
      std::ranges::sort(causes(), std::greater(), &Cause::count);
      write(Text() << (cause_count_ ? "Refusals, by " : "No refusals")
                   << (cause_count_ ? "how often they came:" : ""));
      for (const Cause& cause : causes().first(std::min(cause_count_, kMostInBrief)))
        write(Text() << "  " << cause.count << "  " << cause.first);
      if (cause_count_ > kMostInBrief)
        write(Text() << "  and " << cause_count_ - kMostInBrief << " more, which log = refusals lists");
    }
    for (const Cause& cause : causes())
      if (cause.count > 1 && !is_brief_) write(Text() << cause.count << " times in all: " << cause.first);
    cause_count_ = 0;
  }

  std::FILE* file_ = nullptr;
  bool is_brief_ = false, has_tried_stand_in_ = false;
  size_t name_hash_ = 0;
  std::array<Cause, 256> causes_{};
  size_t cause_count_ = 0;
};

constinit Log g_log;

std::atomic<void (*)()> g_epilogue = nullptr;

void begin_log(LogLevel level, const std::string& file, void (*epilogue)()) {
  if (const auto earlier = g_epilogue.exchange(epilogue)) earlier();
  const std::lock_guard lock(process_mutex(ProcessTable::Log));
  g_log.open(file, level == LogLevel::Summary);
}

const struct LogEnd {
  ~LogEnd() { begin_log(LogLevel::Off, "", nullptr); }
} g_log_end;

}  // namespace

bool configure_log(LogLevel level, const std::string& file, void (*epilogue)()) {
  const std::string wanted = level == LogLevel::Off ? "" : file;
  {
    const std::lock_guard lock(process_mutex(ProcessTable::Log));
    if (g_log_level.exchange(level) == level && g_log.goes_to(wanted)) return false;
  }
  begin_log(level, wanted, epilogue);
  return level != LogLevel::Off;
}

void log_line(const Text& line) {
  const std::lock_guard lock(process_mutex(ProcessTable::Log));
  g_log.write(line);
}

void log_cause(const Text& line) {
  const std::lock_guard lock(process_mutex(ProcessTable::Log));
  g_log.write_cause(line);
}

void complain(const Text& line) {
  const std::lock_guard lock(process_mutex(ProcessTable::Log));
  g_log.complain(line);
}

}  // namespace soft9
