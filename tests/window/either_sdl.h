// The version of SDL that this build of the tests is for.
#pragma once

#ifdef WITH_SDL3
#include <SDL3/SDL.h>
#else
#include <SDL.h>
#endif
