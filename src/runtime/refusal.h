#pragma once

#include <exception>

#include "base/text.h"
#include "runtime/reasons.h"

namespace soft9 {

// Thrown before a call has changed anything; the API's edge turns it into an HRESULT.
struct Refusal : std::exception {
  Refusal(const Reason& broken, const Text& offending) : why(&broken), values(offending) {}
  [[nodiscard]] const char* what() const noexcept override { return why->sentence; }

  const Reason* why;
  Text values;
};

template <class... Values>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const Reason& why, const Values&... values) {
  Text text;
  (void)(text << ... << values);
  throw Refusal(why, text);
}

// Refuses for this reason unless the condition holds. The values say what was wrong.
template <class... Values>
[[gnu::always_inline]] inline void require(bool condition, const Reason& why, const Values&... values) {
  if (!condition) [[unlikely]]
    refuse(why, values...);
}

template <class T>
T& required(T* pointer) {
  if (!pointer) refuse(reason::kNullArgument);
  return *pointer;
}

inline void require_inside(const Rect& rect, Size surface) {
  require(!rect.inverted(), reason::kRectInverted, rect);
  require(rect.inside(surface), reason::kRectOutside, rect, " in ", surface);
}

struct RefusalRecord {
  const char* id = nullptr;
  Text message;
};

// A probe is a question whose ordinary answer may be no: whether something is supported, or is there.
enum class Severity { Probe, Mistake };

// Keeps the refusal as the thread's last, and logs it.
void record_refusal(const char* method, const Reason& why, const Text& values,
                    Severity severity = Severity::Mistake);
const RefusalRecord& last_refusal();
void forget_refusal();

}  // namespace soft9
