// The edge of the API, where refusals become HRESULTs.
#pragma once

#include <d3d9.h>

#include <optional>
#include <type_traits>

#include "base/float_mode.h"
#include "base/log.h"
#include "runtime/refusal.h"

namespace soft9::d3d9 {

// Records a refusal, and gives its HRESULT.
HRESULT report(const char* method, const Reason& why, const Text& values = {},
               Severity severity = Severity::Mistake);
HRESULT report_current_exception(const char* method);

// What a probe gives: a result, or an ordinary no. That is recorded as a refusal is, but not thrown, and only
// the fullest log shows it.
struct Answer {
  Answer(HRESULT given = D3D_OK) : result(given) {}

  HRESULT result;
  const Reason* why = nullptr;
  std::optional<Text> values;
};

template <class... Values>
Answer no(const Reason& why, const Values&... values) {
  Answer answer;
  answer.why = &why;
  (void)(answer.values.emplace() << ... << values);
  return answer;
}

// For a call that needs a yes.
inline void insist(const Answer& answer) {
  if (answer.why) throw Refusal(*answer.why, *answer.values);
}

void log_call(const char* method);

// Runs a method's body, which returns an Answer, an HRESULT or, for D3D_OK, nothing.
template <class Body>
HRESULT guarded(const Body& body, const char* method = __builtin_FUNCTION()) noexcept {
  const DefaultFloatMode mode;
  try {
    if (logs(LogLevel::Calls)) log_call(method);
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return D3D_OK;
    } else if constexpr (std::is_same_v<decltype(body()), Answer>) {
      const Answer answer = body();
      return answer.why ? report(method, *answer.why, *answer.values, Severity::Probe) : answer.result;
    } else {
      return body();
    }
  } catch (...) {
    return report_current_exception(method);
  }
}

// An output pointer, which is NULL unless the call succeeds.
template <class T>
T*& cleared(T** out) {
  return required(out) = nullptr;
}

}  // namespace soft9::d3d9
