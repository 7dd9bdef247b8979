/* Sleep and the timers, which all read one clock. */
#ifndef SOFT9_API_TIMERS_H
#define SOFT9_API_TIMERS_H

#include <soft9/win32_support.h>

#define INFINITE 0xFFFFFFFF

static inline void Sleep(DWORD milliseconds) { soft9_sleep(milliseconds); }

static inline BOOL QueryPerformanceFrequency(LARGE_INTEGER* frequency) {
  frequency->QuadPart = 1000000000;
  return TRUE;
}

static inline BOOL QueryPerformanceCounter(LARGE_INTEGER* count) {
  count->QuadPart = soft9_nanoseconds();
  return TRUE;
}

static inline ULONGLONG GetTickCount64(void) { return (ULONGLONG)soft9_nanoseconds() / 1000000; }
static inline DWORD GetTickCount(void) { return (DWORD)GetTickCount64(); }
static inline DWORD timeGetTime(void) { return GetTickCount(); }

/* Linux's timers are finer than any period that can be asked for. */
#define TIMERR_NOERROR 0
#define TIMERR_NOCANDO 97
static inline UINT timeBeginPeriod(UINT milliseconds) {
  return milliseconds ? TIMERR_NOERROR : TIMERR_NOCANDO;
}
static inline UINT timeEndPeriod(UINT milliseconds) { return timeBeginPeriod(milliseconds); }

#endif
