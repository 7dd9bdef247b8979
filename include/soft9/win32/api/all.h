/* What drawing code takes from Win32 besides Direct3D's types. Programs may have their own definitions of
 * these names, so <windows.h> and <d3d9.h> bring them only with SOFT9_WIN32_API. The other headers always do,
 * but each of those yields to a header of its name that the program has later on its include path. */
#include <windows.h>

#ifndef SOFT9_API_ALL_H
#define SOFT9_API_ALL_H

#include <ctype.h> /* code relies on Windows' header for these two */
#include <stdlib.h>

#include "annotations.h"
#include "basics.h"
#include "debug_output.h"
#include "literals.h"
#include "modules.h"
#include "rectangles.h"
#include "threads.h"
#include "timers.h"
#include "windows_and_screen.h"

#endif
