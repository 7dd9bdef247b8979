/* For code that loads Direct3D at run time. d3d9.dll is soft9, and every other DLL is missing. */
#ifndef SOFT9_API_MODULES_H
#define SOFT9_API_MODULES_H

#include <soft9/win32_support.h>

#define LOAD_LIBRARY_SEARCH_SYSTEM32 0x800

/* Compilers let this type be cast to any other function's without a warning. */
typedef void (*FARPROC)(void);

static inline HMODULE LoadLibraryA(LPCSTR name) { return soft9_find_module(name); }
static inline HMODULE LoadLibraryW(LPCWSTR name) { return soft9_find_module_wide(name); }
#define LoadLibrary SOFT9_A_OR_W(LoadLibrary)
#define LoadLibraryExA(name, file, flags) LoadLibraryA(name)
#define LoadLibraryExW(name, file, flags) LoadLibraryW(name)
#define LoadLibraryEx SOFT9_A_OR_W(LoadLibraryEx)

static inline FARPROC GetProcAddress(HMODULE library, LPCSTR name) {
  return soft9_find_function(library, name);
}
static inline BOOL FreeLibrary(HMODULE library) { return library != NULL; }

#endif
