#include "platform/subclass_win32.h"

#include <atomic>

namespace soft9 {
namespace {

constexpr const WCHAR* kNextProcedure = L"soft9.procedure";

std::atomic<SizeFilter*> g_size_filter = nullptr;

WNDPROC next_procedure(HWND window) { return reinterpret_cast<WNDPROC>(GetPropW(window, kNextProcedure)); }

// The A and the W functions, used on the other kind of window, would turn it into their own.
WNDPROC procedure_of(HWND window) {
  return reinterpret_cast<WNDPROC>(
      (IsWindowUnicode(window) ? GetWindowLongPtrW : GetWindowLongPtrA)(window, GWLP_WNDPROC));
}
void set_procedure(HWND window, WNDPROC procedure) {
  (IsWindowUnicode(window) ? SetWindowLongPtrW : SetWindowLongPtrA)(window, GWLP_WNDPROC,
                                                                    reinterpret_cast<LONG_PTR>(procedure));
}

LRESULT CALLBACK filtering_procedure(HWND window, UINT message, WPARAM w, LPARAM l) {
  if (message == WM_SIZE) {
    const std::optional<LPARAM> size = g_size_filter.load()(window, w, l);
    if (!size) return 0;
    l = *size;
  }
  const bool is_unicode = IsWindowUnicode(window);
  const WNDPROC next = next_procedure(window);
  // Another thread may have just taken the filter away.
  return (is_unicode ? CallWindowProcW : CallWindowProcA)(next ? next : procedure_of(window), window, message,
                                                          w, l);
}

}  // namespace

void filter_sizes(HWND window, SizeFilter& filter) {
  g_size_filter = filter;
  const WNDPROC own = procedure_of(window), earlier = next_procedure(window);
  const bool is_in_chain = earlier && earlier != own;
  if (own && !is_in_chain && SetPropW(window, kNextProcedure, reinterpret_cast<HANDLE>(own)))
    set_procedure(window, filtering_procedure);
}

void stop_filtering_sizes(HWND window) {
  const WNDPROC next = next_procedure(window);
  if (!next) return;
  if (procedure_of(window) == filtering_procedure) {
    set_procedure(window, next);
    RemovePropW(window, kNextProcedure);
    return;
  }
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, kNextProcedure,
                     &self);
}

}  // namespace soft9
