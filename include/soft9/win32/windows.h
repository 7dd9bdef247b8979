/* The part of Win32 that <d3d9.h> needs, with Windows' sizes: LONG, DWORD and HRESULT have 32 bits. GDI's
 * functions are in <wingdi.h>, which comes with the soft9-gdi library.
 *
 * The rest is under api/, which SOFT9_NO_WIN32_API leaves out for a port that has its own. */
#ifndef SOFT9_WINDOWS_H
#define SOFT9_WINDOWS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WINAPI
#define APIENTRY
#define CALLBACK
#define STDMETHODCALLTYPE
#ifndef __stdcall
#define __stdcall
#endif
#ifndef __cdecl
#define __cdecl
#endif
#define CONST const
#define VOID void
#define __MSABI_LONG(x) x
#define DUMMYSTRUCTNAME
#define DUMMYUNIONNAME

#ifdef __cplusplus
#define EXTERN_C extern "C"
#else
#define EXTERN_C extern
#endif

#ifndef FALSE
#define FALSE 0
#endif
#ifndef TRUE
#define TRUE 1
#endif
#define MAX_PATH 260

typedef char CHAR;
typedef wchar_t WCHAR;
typedef uint8_t BYTE, UCHAR, UINT8, BOOLEAN, *PBYTE, *LPBYTE;
typedef int16_t SHORT, INT16;
typedef uint16_t WORD, USHORT, UINT16, *LPWORD;
typedef int32_t INT, LONG, BOOL, WINBOOL, HRESULT, *LPLONG;
typedef uint32_t UINT, UINT32, ULONG, DWORD, COLORREF, *PDWORD, *LPDWORD;
typedef int64_t LONGLONG, INT64;
typedef uint64_t ULONGLONG, UINT64, DWORD64;
typedef intptr_t INT_PTR, LONG_PTR;
typedef uintptr_t UINT_PTR, ULONG_PTR, DWORD_PTR;
typedef size_t SIZE_T;
typedef float FLOAT;
typedef void *PVOID, *LPVOID, *HANDLE;
typedef const void* LPCVOID;
typedef char* LPSTR;
typedef const char* LPCSTR;
typedef WCHAR* LPWSTR;
typedef const WCHAR* LPCWSTR;

/* <jpeglib.h> makes INT32 a long, unless it is told that Windows' header came first. */
#ifdef JPEGLIB_H
#define INT32 int32_t
#else
typedef int32_t INT32;
#ifndef _BASETSD_H
#define _BASETSD_H
#endif
#endif

#define DECLARE_HANDLE(name) typedef struct name##__* name
DECLARE_HANDLE(HDC);
DECLARE_HANDLE(HMONITOR);
DECLARE_HANDLE(HINSTANCE);
typedef HINSTANCE HMODULE;
/* An SDL_Window*, or NULL for no window. */
typedef void* HWND;

typedef struct tagRECT {
  LONG left, top, right, bottom;
} RECT, *PRECT, *LPRECT;
typedef const RECT* LPCRECT;

typedef struct tagPOINT {
  LONG x, y;
} POINT, *PPOINT, *LPPOINT;

typedef struct tagSIZE {
  LONG cx, cy;
} SIZE, *PSIZE, *LPSIZE;

typedef union _LARGE_INTEGER {
  __extension__ struct {
    DWORD LowPart;
    LONG HighPart;
  };
  struct {
    DWORD LowPart;
    LONG HighPart;
  } u;
  LONGLONG QuadPart;
} LARGE_INTEGER;

typedef struct _LUID {
  DWORD LowPart;
  LONG HighPart;
} LUID;

typedef struct tagPALETTEENTRY {
  BYTE peRed, peGreen, peBlue, peFlags;
} PALETTEENTRY;

#define RDH_RECTANGLES 1
typedef struct _RGNDATAHEADER {
  DWORD dwSize, iType, nCount, nRgnSize;
  RECT rcBound;
} RGNDATAHEADER;

typedef struct _RGNDATA {
  RGNDATAHEADER rdh;
  char Buffer[1];
} RGNDATA, *LPRGNDATA;

#define MAKE_HRESULT(severity, facility, code) \
  ((HRESULT)(((DWORD)(severity) << 31) | ((DWORD)(facility) << 16) | (DWORD)(code)))
#define SUCCEEDED(result) ((HRESULT)(result) >= 0)
#define FAILED(result) ((HRESULT)(result) < 0)
#define HRESULT_CODE(result) ((result)&0xFFFF)
#define S_OK ((HRESULT)0)
#define S_FALSE ((HRESULT)1)
#define E_NOTIMPL ((HRESULT)0x80004001)
#define E_NOINTERFACE ((HRESULT)0x80004002)
#define E_POINTER ((HRESULT)0x80004003)
#define E_FAIL ((HRESULT)0x80004005)
#define E_UNEXPECTED ((HRESULT)0x8000FFFF)
#define E_OUTOFMEMORY ((HRESULT)0x8007000E)
#define E_INVALIDARG ((HRESULT)0x80070057)

#define LOBYTE(value) ((BYTE)((value)&0xFF))
#define HIBYTE(value) ((BYTE)(((value) >> 8) & 0xFF))
#define LOWORD(value) ((WORD)((value)&0xFFFF))
#define HIWORD(value) ((WORD)(((value) >> 16) & 0xFFFF))
#define MAKELONG(low, high) ((LONG)(LOWORD(low) | (DWORD)LOWORD(high) << 16))
#define ARRAYSIZE(array) (sizeof(array) / sizeof((array)[0]))
#define UNREFERENCED_PARAMETER(name) ((void)(name))
#define ZeroMemory(to, size) memset((to), 0, (size))
#define FillMemory(to, size, value) memset((to), (value), (size))
#define CopyMemory(to, from, size) memcpy((to), (from), (size))
#define MoveMemory(to, from, size) memmove((to), (from), (size))

static inline BOOL SetRect(RECT* rect, int left, int top, int right, int bottom) {
  if (!rect) return FALSE;
  rect->left = left;
  rect->top = top;
  rect->right = right;
  rect->bottom = bottom;
  return TRUE;
}
static inline BOOL SetRectEmpty(RECT* rect) { return SetRect(rect, 0, 0, 0, 0); }
static inline BOOL OffsetRect(RECT* rect, int dx, int dy) {
  return rect && SetRect(rect, rect->left + dx, rect->top + dy, rect->right + dx, rect->bottom + dy);
}
static inline BOOL IsRectEmpty(const RECT* rect) {
  return !rect || rect->left >= rect->right || rect->top >= rect->bottom;
}
static inline BOOL EqualRect(const RECT* a, const RECT* b) { return a && b && !memcmp(a, b, sizeof *a); }

#include <unknwn.h>

#if __has_include(<wingdi.h>) && !defined(NOGDI)
#include <wingdi.h>
#endif

#ifndef SOFT9_NO_WIN32_API
#include "api/all.h"
#endif

#endif
