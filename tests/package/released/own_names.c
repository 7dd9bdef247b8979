/* A port to version 1.0, which made up for what that lacked. Each definition differs from today's. */
#include <windows.h>

#include <d3d9.h>
#include <soft9/soft9.h>

/* Its own too. They come after ours on the include path. */
#include <Windows.h>
#include <mmsystem.h>
#include <strsafe.h>
#include <tchar.h>
#include <wrl/client.h>

#if !defined(OWN_Windows) || !defined(OWN_mmsystem) || !defined(OWN_strsafe) || !defined(OWN_tchar) || \
    !defined(OWN_client)
#error one of the headers of the program is hidden
#endif

typedef int CRITICAL_SECTION;
typedef short TCHAR;
typedef unsigned WPARAM, LPARAM, ComPtr;
enum { INFINITE = -1, E_ABORT, min, max };

#define RGB(r, g, b) ((r) << 16 | (g) << 8 | (b))
#define TEXT(text) (text)
#define _In_ const
#define _countof(array) (int)ARRAYSIZE(array)
#define OutputDebugString (void)

int Sleep(int seconds) { return seconds; }
long timeGetTime(void) { return 1; }
long GetTickCount(void) { return 1; }
long QueryPerformanceCounter(void) { return 1; }
int EnterCriticalSection(CRITICAL_SECTION* section) { return ++*section; }
int InterlockedIncrement(int* value) { return ++*value; }
int IntersectRect(RECT a, RECT b) { return a.right > b.left; }
int MulDiv(int a, int b, int c) { return a * b / c; }
void GetClientRect(HWND window, RECT* rect) { SetRect(rect, 0, 0, window ? 0 : 640, 480); }

int main(void) {
  RECT rect;
  GetClientRect(NULL, &rect);
  return Direct3DCreate9(D3D_SDK_VERSION) && rect.right == 640 && RGB(1, 2, 3) == 0x010203 && Sleep(9) == 9
             ? 0
             : 1;
}
