// The edge of the API, where exceptions become HRESULTs.
#pragma once

#include <d3d9.h>

#include <type_traits>

#include "base/log.h"
#include "runtime/refusal.h"

namespace soft9::d3d9 {

// Records a refusal, and gives its HRESULT.
HRESULT report(const char* method, const Rule& rule, const Text& values = {});
HRESULT report_current_exception(const char* method);

void log_call(const char* method);

// Runs a method's body, which returns an HRESULT or, for D3D_OK, nothing.
template <class Body>
HRESULT guarded(const Body& body, const char* method = __builtin_FUNCTION()) noexcept {
  try {
    if (logs(LogLevel::Calls)) log_call(method);
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return D3D_OK;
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

template <class Interface>
Interface* referenced(Interface* object) {
  if (object) object->AddRef();
  return object;
}

// QueryInterface for an object whose interfaces form one chain. Asking is not a mistake, so nothing is
// logged.
inline HRESULT answer_query(IUnknown* object, bool has_interface, REFIID iid, void** out) {
  if (!out) return E_POINTER;
  *out = has_interface || iid == IID_IUnknown ? referenced(object) : nullptr;
  return *out ? S_OK : E_NOINTERFACE;
}

}  // namespace soft9::d3d9
