/* Types, results, arithmetic, and the keywords of Microsoft's compiler. */
#ifndef SOFT9_API_BASICS_H
#define SOFT9_API_BASICS_H

typedef int8_t INT8;
typedef unsigned char byte;
typedef int32_t LONG32, *PINT, *LPINT, *PLONG, *PBOOL, *LPBOOL;
typedef uint32_t ULONG32, DWORD32, *PUINT, *PULONG;
typedef int64_t LONG64;
typedef uint64_t ULONG64, DWORDLONG;
typedef intptr_t SSIZE_T, LPARAM, LRESULT;
typedef uintptr_t WPARAM;
typedef double DOUBLE;
typedef char *PCHAR, *PSTR;
typedef const char* PCSTR;
typedef WCHAR* PWSTR;
typedef const WCHAR* PCWSTR;
typedef UCHAR* PUCHAR;
typedef WORD* PWORD;
typedef FLOAT* PFLOAT;
typedef LARGE_INTEGER* PLARGE_INTEGER;
typedef PALETTEENTRY* LPPALETTEENTRY;

#ifdef UNICODE
typedef WCHAR TCHAR;
#define SOFT9_A_OR_W(name) name##W
#else
typedef CHAR TCHAR;
#define SOFT9_A_OR_W(name) name##A
#endif
typedef TCHAR *LPTSTR, *PTSTR;
typedef const TCHAR *LPCTSTR, *PCTSTR;

#define NOERROR 0
#define E_ABORT ((HRESULT)0x80004004)
#define E_PENDING ((HRESULT)0x8000000A)
#define E_ACCESSDENIED ((HRESULT)0x80070005)
#define E_HANDLE ((HRESULT)0x80070006)
#define HRESULT_FACILITY(result) (((result) >> 16) & 0x1FFF)
#define HRESULT_FROM_WIN32(error) \
  ((HRESULT)(error) <= 0 ? (HRESULT)(error) : MAKE_HRESULT(1, 7, HRESULT_CODE(error)))

#define MAKEWORD(low, high) ((WORD)(LOBYTE(low) | LOBYTE(high) << 8))
#ifndef _countof
#define _countof ARRAYSIZE
#endif

/* Rounds halves away from zero. -1 if there is no result that fits. */
static inline int MulDiv(int number, int numerator, int denominator) {
  const long long product = (long long)number * numerator;
  const long long half = llabs(denominator) / 2;
  const long long result = denominator ? (product < 0 ? product - half : product + half) / denominator : -1;
  return result < INT32_MIN || result > INT32_MAX ? -1 : (int)result;
}

#if !defined(NOMINMAX) && !defined(min) && !defined(max)
#ifdef __cplusplus
/* Macros would break the C++ library's headers. */
extern "C++" {
template <class A, class B>
constexpr auto min(A a, B b) -> decltype(true ? A() : B()) {
  return a < b ? a : b;
}
template <class A, class B>
constexpr auto max(A a, B b) -> decltype(true ? A() : B()) {
  return a > b ? a : b;
}
}
#else
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif
#endif

#ifndef __int64
#define __int64 long long
#endif
#ifndef __forceinline
#ifdef __cplusplus
#define __forceinline inline
#else /* where a call that is not inlined would find no function to link to */
#define __forceinline inline __attribute__((always_inline))
#endif
#endif
#define FORCEINLINE __forceinline
#define DECLSPEC_UUID(text)

/* Any other specifier is an error, since to drop it could change the program. */
#ifndef __declspec
#define __declspec(specifier) SOFT9_DECLSPEC_##specifier
#define SOFT9_DECLSPEC_align(bytes) __attribute__((aligned(bytes)))
#define SOFT9_DECLSPEC_dllexport __attribute__((visibility("default")))
#define SOFT9_DECLSPEC_dllimport
#define SOFT9_DECLSPEC_noinline __attribute__((noinline))
#define SOFT9_DECLSPEC_novtable
#define SOFT9_DECLSPEC_uuid(text) /* __uuidof needs __CRT_UUID_DECL, as with MinGW */
#endif

#endif
