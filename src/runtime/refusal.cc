#include "runtime/refusal.h"

#include "base/log.h"

namespace soft9 {
namespace {
thread_local RefusalRecord t_last;
}  // namespace

void record_refusal(const char* method, const Reason& why, const Text& values, Severity severity) {
  t_last = {why.id, Text() << method << ": " << why.sentence};
  if (!values.empty()) t_last.message << " (" << values << ")";
  if (!logs(severity == Severity::Probe ? LogLevel::Calls : LogLevel::Refusals)) return;
  const Text line = Text() << "[" << why.id << "] " << t_last.message;
  if (logs(LogLevel::Calls)) {
    log_line(line);
  } else {
    log_cause(line);
  }
}

const RefusalRecord& last_refusal() { return t_last; }

void forget_refusal() { t_last = {}; }

}  // namespace soft9
