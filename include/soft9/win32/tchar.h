/* Text that is wide with _UNICODE, and otherwise narrow. */
#ifndef SOFT9_TCHAR_H
#define SOFT9_TCHAR_H

#include <soft9/win32/api/all.h>

#include <stdio.h>
#include <strings.h>
#include <wchar.h>

#ifdef _UNICODE
#if !defined(__cplusplus) && defined(__STRICT_ANSI__) /* which hides them */
int wcscasecmp(const wchar_t* a, const wchar_t* b);
int wcsncasecmp(const wchar_t* a, const wchar_t* b, size_t most);
#endif
typedef wchar_t _TCHAR;
#define __T(text) L##text
#define _tcslen wcslen
#define _tcscpy wcscpy
#define _tcsncpy wcsncpy
#define _tcscat wcscat
#define _tcsncat wcsncat
#define _tcscmp wcscmp
#define _tcsncmp wcsncmp
#define _tcsicmp wcscasecmp
#define _tcsnicmp wcsncasecmp
#define _tcschr wcschr
#define _tcsrchr wcsrchr
#define _tcsstr wcsstr
#define _tcstol wcstol
#define _tcstoul wcstoul
#define _tcstod wcstod
#else
typedef char _TCHAR;
#define __T(text) text
#define _tcslen strlen
#define _tcscpy strcpy
#define _tcsncpy strncpy
#define _tcscat strcat
#define _tcsncat strncat
#define _tcscmp strcmp
#define _tcsncmp strncmp
#define _tcsicmp strcasecmp
#define _tcsnicmp strncasecmp
#define _tcschr strchr
#define _tcsrchr strrchr
#define _tcsstr strstr
#define _tcstol strtol
#define _tcstoul strtoul
#define _tcstod strtod
/* Linux has no wide forms of these, or reads their formats in another way. */
#define _tmain main
#define _tfopen fopen
#define _ttoi atoi
#define _tprintf printf
#define _ftprintf fprintf
#define _stprintf sprintf
#define _sntprintf snprintf
#endif

#define _T(text) __T(text)
#define _TEXT(text) __T(text)

#endif
