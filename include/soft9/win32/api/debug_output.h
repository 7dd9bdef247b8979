/* A debugger's window is stderr here. */
#ifndef SOFT9_API_DEBUG_OUTPUT_H
#define SOFT9_API_DEBUG_OUTPUT_H

#include <soft9/win32_support.h>
#include <stdio.h>

static inline void OutputDebugStringA(LPCSTR text) {
  if (text) fputs(text, stderr);
}

static inline int soft9_print(char* out, size_t room, const char* format, ...) {
  int length;
  va_list arguments;
  va_start(arguments, format);
  length = soft9_format(out, room, format, arguments);
  va_end(arguments);
  return length;
}

/* Not by fprintf, which in the C locale drops all the text for one letter beyond ASCII. */
static inline void OutputDebugStringW(LPCWSTR text) {
  const int length = text ? soft9_print(NULL, 0, "%ls", text) : -1;
  char* const narrow = length > 0 ? (char*)malloc((size_t)length + 1) : NULL;
  if (narrow && soft9_print(narrow, (size_t)length + 1, "%ls", text) == length) fputs(narrow, stderr);
  free(narrow);
}
#define OutputDebugString SOFT9_A_OR_W(OutputDebugString)

#endif
