/* A debugger's window is stderr here. */
#ifndef SOFT9_API_DEBUG_OUTPUT_H
#define SOFT9_API_DEBUG_OUTPUT_H

#include <stdio.h>

static inline void OutputDebugStringA(LPCSTR text) {
  if (text) fputs(text, stderr);
}
static inline void OutputDebugStringW(LPCWSTR text) {
  if (text) fprintf(stderr, "%ls", text);
}
#define OutputDebugString SOFT9_A_OR_W(OutputDebugString)

#endif
