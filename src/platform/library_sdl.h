// The copy of SDL2 that the program loaded.
#pragma once

#include "platform/sdl_abi.h"

namespace soft9::sdl {

struct Library {
#define SOFT9_DECLARE(name, result, parameters) result(*name) parameters = nullptr;  // NOLINT
  SOFT9_SDL_FUNCTIONS(SOFT9_DECLARE)
#undef SOFT9_DECLARE
};

// Null if there is none yet. Once found, it stays loaded.
const Library* find_library();

// The same without searching the disk, which a copy that was loaded privately takes the first time.
const Library* find_linked_library();

}  // namespace soft9::sdl
