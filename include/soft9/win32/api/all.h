/* What drawing code takes from Win32 besides Direct3D's types. A port that has its own
 * definitions of these names leaves them out of <windows.h> with SOFT9_NO_WIN32_API. */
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
