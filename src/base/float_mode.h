#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(__i386__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace soft9 {

#ifdef __i386__
// The x87 unit's precision, rounding and exception masks. The 32-bit C library computes on that unit.
enum class X87Control : uint16_t { Extended = 0x037F, Single = 0x007F };

inline X87Control x87_control() {
  X87Control word{};
  __asm__ volatile("fnstcw %0" : "=m"(word));
  return word;
}

// Pending exceptions are dropped first, since the new word may unmask them.
inline void set_x87_control(X87Control word) {
  __asm__ volatile("fnclex; fldcw %0" : : "m"(word) : "memory");
}
#endif

// While this lives, float arithmetic rounds to nearest, keeps denormals and never traps, whatever the
// calling program chose.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#if defined(__x86_64__) || defined(__i386__)
  DefaultFloatMode() {
    if (differs()) _mm_setcsr(kDefault);
#ifdef __i386__
    if (saved_x87_ != X87Control::Extended) set_x87_control(X87Control::Extended);
#endif
  }
  ~DefaultFloatMode() {
    if (differs()) _mm_setcsr(saved_);
#ifdef __i386__
    if (saved_x87_ != X87Control::Extended) set_x87_control(saved_x87_);
#endif
  }

 private:
  static constexpr unsigned kDefault = 0x1F80;
  static constexpr unsigned kStickyFlags = 0x3F;
  [[nodiscard]] bool differs() const { return (saved_ & ~kStickyFlags) != kDefault; }
  unsigned saved_ = _mm_getcsr();
#ifdef __i386__
  X87Control saved_x87_ = x87_control();
#endif
#else
  DefaultFloatMode() {
    fegetmode(&saved_);
    fesetmode(FE_DFL_MODE);
  }
  ~DefaultFloatMode() { fesetmode(&saved_); }

 private:
  femode_t saved_{};
#endif
};

}  // namespace soft9
