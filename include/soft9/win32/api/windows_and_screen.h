/* What a renderer asks about its window and the screen. NULL, which is no window, stands for the desktop. */
#ifndef SOFT9_API_WINDOWS_AND_SCREEN_H
#define SOFT9_API_WINDOWS_AND_SCREEN_H

#include <soft9/win32_support.h>

#define SM_CXSCREEN 0
#define SM_CYSCREEN 1
#define MONITOR_DEFAULTTONULL 0
#define MONITOR_DEFAULTTOPRIMARY 1
#define MONITOR_DEFAULTTONEAREST 2

static inline HWND GetDesktopWindow(void) { return NULL; }

/* In pixels. Empty while the window is minimised. */
static inline BOOL GetClientRect(HWND window, RECT* rect) {
  SIZE size;
  return SUCCEEDED(soft9_get_client_size(window, &size)) && SetRect(rect, 0, 0, size.cx, size.cy);
}

static inline BOOL IsIconic(HWND window) {
  RECT client;
  return GetClientRect(window, &client) && IsRectEmpty(&client);
}

static inline int GetSystemMetrics(int index) {
  SIZE size;
  if (FAILED(soft9_get_client_size(NULL, &size))) return 0;
  if (index == SM_CXSCREEN) return size.cx;
  return index == SM_CYSCREEN ? size.cy : 0;
}

/* There is one, which GetAdapterMonitor gives too. */
static inline HMONITOR MonitorFromWindow(HWND window, DWORD flags) {
  (void)window;
  (void)flags;
  return (HMONITOR)1;
}

#endif
