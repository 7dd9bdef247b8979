/* What the inline functions of the Win32 headers need from the library. Programs call those instead. */
#include <windows.h>

#ifndef SOFT9_WIN32_SUPPORT_H
#define SOFT9_WIN32_SUPPORT_H

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of a clock that never goes back: the one that GetPresentStats reads. */
int64_t soft9_nanoseconds(void);
void soft9_sleep(DWORD milliseconds);

/* Without a window, the desktop's. */
HRESULT soft9_get_client_size(HWND window, SIZE* size);

/* NULL for anything but d3d9.dll and the functions of <d3d9.h>. */
HMODULE soft9_find_module(LPCSTR path);
HMODULE soft9_find_module_wide(LPCWSTR path);
void (*soft9_find_function(HMODULE library, LPCSTR name))(void);

/* As vsnprintf, but the format is read as on Windows. The wide one too gives the length that the whole text
 * has. */
int soft9_format(char* out, size_t room, const char* format, va_list arguments);
int soft9_format_wide(WCHAR* out, size_t room, const WCHAR* format, va_list arguments);

#ifdef __cplusplus
}
#endif

#endif
