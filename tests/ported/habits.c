/* What Windows code takes for granted, as C and as C++, with and without UNICODE. */
#include <SDKDDKVer.h>
#include <Windows.h>
#include <d3d9.h>
#include <mmsystem.h>
#include <sal.h>
#include <strsafe.h>
#include <tchar.h>

#ifdef __cplusplus
#include <wrl.h>
#include <algorithm> /* which macros for min, max and __in would break */
using namespace std;
#endif

#define FORMAT "%s %ld"

typedef struct __declspec(align(16)) Aligned {
  __int64 value;
} Aligned;

__forceinline int twice(int value) { return 2 * value; }
FORCEINLINE int thrice(int value) { return 3 * value; }

_Success_(return != 0) static BOOL
    describe(_In_z_ LPCTSTR name, _Out_writes_(room) LPTSTR out, __in_opt size_t room) {
  return SUCCEEDED(StringCchPrintf(out, room, TEXT(FORMAT), name, (LONG)max(-1, -7)));
}

int main(void) {
  TCHAR text[16];
  if (sizeof(Aligned) != 16 || twice(3) != thrice(2) || timeBeginPeriod(1) != TIMERR_NOERROR) return 1;
  if (!describe(_T("Frame"), text, _countof(text))) return 2;
  OutputDebugString(text);
  return _tcslen(text) == 8 && _tcsicmp(text, _T("frame -1")) == 0 ? 0 : 3;
}
