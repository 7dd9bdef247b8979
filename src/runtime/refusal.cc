#include "runtime/refusal.h"

#include "base/log.h"

namespace soft9 {
namespace {
thread_local RefusalRecord t_last;
}  // namespace

void record_refusal(const char* method, const Rule& rule, const Text& values) {
  t_last = {rule.id, Text() << method << ": " << rule.sentence};
  if (!values.empty()) t_last.message << " (" << values.c_str() << ")";
  if (logs(LogLevel::Refusals)) log_line(Text() << "[" << rule.id << "] " << t_last.message.c_str());
}

const RefusalRecord& last_refusal() { return t_last; }

void forget_refusal() { t_last = {}; }

}  // namespace soft9
