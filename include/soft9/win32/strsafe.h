/* String functions that cut a result to fit, and always end it. Cch counts characters, and Cb bytes. */
#ifndef SOFT9_STRSAFE_H
#define SOFT9_STRSAFE_H

#include <soft9/win32/api/all.h>

#include <stdio.h>

#define STRSAFE_MAX_CCH 2147483647
#define STRSAFE_E_INSUFFICIENT_BUFFER ((HRESULT)0x8007007A)
#define STRSAFE_E_INVALID_PARAMETER ((HRESULT)0x80070057)

#define SOFT9_STRING_FUNCTIONS(X, Char, print)                                                               \
  static inline HRESULT StringCchLength##X(const Char* text, size_t room, size_t* length) {                  \
    size_t count = 0;                                                                                        \
    if (length) *length = 0;                                                                                 \
    if (!text || room > STRSAFE_MAX_CCH) return STRSAFE_E_INVALID_PARAMETER;                                 \
    while (count < room && text[count]) ++count;                                                             \
    if (count == room) return STRSAFE_E_INVALID_PARAMETER;                                                   \
    if (length) *length = count;                                                                             \
    return S_OK;                                                                                             \
  }                                                                                                          \
  static inline HRESULT StringCchCopyN##X(Char* out, size_t room, const Char* text, size_t most) {           \
    size_t count = 0;                                                                                        \
    if (room == 0 || room > STRSAFE_MAX_CCH) return STRSAFE_E_INVALID_PARAMETER;                             \
    for (; count + 1 < room && count < most && text[count]; ++count) out[count] = text[count];               \
    out[count] = 0;                                                                                          \
    return count < most && text[count] ? STRSAFE_E_INSUFFICIENT_BUFFER : S_OK;                               \
  }                                                                                                          \
  static inline HRESULT StringCchCopy##X(Char* out, size_t room, const Char* text) {                         \
    return StringCchCopyN##X(out, room, text, STRSAFE_MAX_CCH);                                              \
  }                                                                                                          \
  static inline HRESULT StringCchCat##X(Char* out, size_t room, const Char* text) {                          \
    size_t length;                                                                                           \
    const HRESULT result = StringCchLength##X(out, room, &length);                                           \
    return FAILED(result) ? result : StringCchCopy##X(out + length, room - length, text);                    \
  }                                                                                                          \
  static inline HRESULT StringCchVPrintf##X(Char* out, size_t room, const Char* format, va_list arguments) { \
    int length;                                                                                              \
    if (room == 0 || room > STRSAFE_MAX_CCH) return STRSAFE_E_INVALID_PARAMETER;                             \
    length = print(out, room, format, arguments);                                                            \
    if (length < 0) return STRSAFE_E_INVALID_PARAMETER;                                                      \
    return (size_t)length < room ? S_OK : STRSAFE_E_INSUFFICIENT_BUFFER;                                     \
  }                                                                                                          \
  static inline HRESULT StringCchPrintf##X(Char* out, size_t room, const Char* format, ...) {                \
    HRESULT result;                                                                                          \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    result = StringCchVPrintf##X(out, room, format, arguments);                                              \
    va_end(arguments);                                                                                       \
    return result;                                                                                           \
  }                                                                                                          \
  static inline HRESULT StringCbLength##X(const Char* text, size_t bytes, size_t* length) {                  \
    const HRESULT result = StringCchLength##X(text, bytes / sizeof(Char), length);                           \
    if (length) *length *= sizeof(Char);                                                                     \
    return result;                                                                                           \
  }                                                                                                          \
  static inline HRESULT StringCbCopy##X(Char* out, size_t bytes, const Char* text) {                         \
    return StringCchCopy##X(out, bytes / sizeof(Char), text);                                                \
  }                                                                                                          \
  static inline HRESULT StringCbCat##X(Char* out, size_t bytes, const Char* text) {                          \
    return StringCchCat##X(out, bytes / sizeof(Char), text);                                                 \
  }                                                                                                          \
  static inline HRESULT StringCbVPrintf##X(Char* out, size_t bytes, const Char* format, va_list arguments) { \
    return StringCchVPrintf##X(out, bytes / sizeof(Char), format, arguments);                                \
  }                                                                                                          \
  static inline HRESULT StringCbPrintf##X(Char* out, size_t bytes, const Char* format, ...) {                \
    HRESULT result;                                                                                          \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    result = StringCbVPrintf##X(out, bytes, format, arguments);                                              \
    va_end(arguments);                                                                                       \
    return result;                                                                                           \
  }
SOFT9_STRING_FUNCTIONS(A, CHAR, soft9_format)
SOFT9_STRING_FUNCTIONS(W, WCHAR, soft9_format_wide)
#undef SOFT9_STRING_FUNCTIONS

#define StringCchLength SOFT9_A_OR_W(StringCchLength)
#define StringCchCopy SOFT9_A_OR_W(StringCchCopy)
#define StringCchCopyN SOFT9_A_OR_W(StringCchCopyN)
#define StringCchCat SOFT9_A_OR_W(StringCchCat)
#define StringCchPrintf SOFT9_A_OR_W(StringCchPrintf)
#define StringCchVPrintf SOFT9_A_OR_W(StringCchVPrintf)
#define StringCbLength SOFT9_A_OR_W(StringCbLength)
#define StringCbCopy SOFT9_A_OR_W(StringCbCopy)
#define StringCbCat SOFT9_A_OR_W(StringCbCat)
#define StringCbPrintf SOFT9_A_OR_W(StringCbPrintf)
#define StringCbVPrintf SOFT9_A_OR_W(StringCbVPrintf)

#endif
