#include "platform/library_sdl.h"

#include <dlfcn.h>

#include <optional>

#include "base/process.h"

namespace soft9::sdl {
namespace {

std::optional<Library> g_library;

// SDL3 lacks some of the functions, and so is not mistaken for SDL2.
std::optional<Library> find_in(void* scope) {
  Library library;
#define SOFT9_FIND(name, result, parameters)                                           \
  library.name = reinterpret_cast<decltype(library.name)>(dlsym(scope, "SDL_" #name)); \
  if (!library.name) return std::nullopt;
  SOFT9_SDL_FUNCTIONS(SOFT9_FIND)
#undef SOFT9_FIND
  return library;
}

const Library* remembered(const std::optional<Library>& found = std::nullopt) {
  const std::lock_guard lock(process_mutex(ProcessTable::Display));
  if (!g_library) g_library = found;
  return g_library ? &*g_library : nullptr;
}

}  // namespace

const Library* find_linked_library() {
  const Library* const known = remembered();
  return known ? known : remembered(find_in(RTLD_DEFAULT));
}

const Library* find_library() {
  if (const Library* const linked = find_linked_library()) return linked;
  void* const loaded_privately = dlopen("libSDL2-2.0.so.0", RTLD_NOW | RTLD_NOLOAD);
  return loaded_privately ? remembered(find_in(loaded_privately)) : nullptr;
}

}  // namespace soft9::sdl
