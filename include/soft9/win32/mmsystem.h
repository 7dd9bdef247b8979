/* The multimedia timer and four-character codes. There is no sound. */
#ifndef SOFT9_MMSYSTEM_H
#define SOFT9_MMSYSTEM_H

#include <soft9/win32/api/all.h>

typedef UINT MMRESULT;
typedef DWORD FOURCC;
typedef struct timecaps_tag {
  UINT wPeriodMin, wPeriodMax;
} TIMECAPS, *LPTIMECAPS;

#define MMSYSERR_NOERROR 0

#define mmioFOURCC(a, b, c, d) \
  ((DWORD)(BYTE)(a) | (DWORD)(BYTE)(b) << 8 | (DWORD)(BYTE)(c) << 16 | (DWORD)(BYTE)(d) << 24)
#ifndef MAKEFOURCC
#define MAKEFOURCC mmioFOURCC
#endif

static inline MMRESULT timeGetDevCaps(TIMECAPS* caps, UINT size) {
  if (!caps || size < sizeof *caps) return TIMERR_NOCANDO;
  caps->wPeriodMin = 1;
  caps->wPeriodMax = 1000000;
  return TIMERR_NOERROR;
}

#endif
