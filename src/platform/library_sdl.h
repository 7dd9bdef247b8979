// The copy of SDL that the program has: SDL2 or SDL3, behind one interface.
#pragma once

#include <memory>

#include "format/image.h"
#include "platform/display.h"
#include "platform/scaling.h"
#include "platform/sdl_abi.h"

namespace soft9::sdl {

// Where one copy's functions are looked up: in a handle of dlopen's, or else in the program.
class Symbols {
 public:
  explicit Symbols(void* handle = nullptr) : handle_(handle) {}

  template <class Function>
  Function* optional(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

  template <class Function>
  Function* required(const char* name) {
    Function* const found = optional<Function>(name);
    if (!found) complete_ = false;
    return found;
  }
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_;
  bool complete_ = true;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SOFT9_SDL_REQUIRED(name, result, parameters) \
  result(*const name) parameters = symbols.required<result parameters>("SDL_" #name);
#define SOFT9_SDL_OPTIONAL(name, result, parameters) \
  result(*const name) parameters = symbols.optional<result parameters>("SDL_" #name);
// NOLINTEND(bugprone-macro-parentheses)

struct Pixels {
  PixelFormat format;
  Size size;
  int pitch;
  uint8_t* data;
};

enum class Cover { None, Desktop, OwnMode };  // how a window takes the display

enum class WhichMode { Current, Desktop };

class Library;

// Moves the mouse's positions in one window, before their events are queued.
struct MouseMap {
  const Library& library;
  uint32_t window_id;
  Size size;  // that the window is to seem to have
};

// The functions that both versions have alike go by SDL's names.
class Library {
 public:
  explicit Library(Symbols from) : symbols(from) {}
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  virtual ~Library() = default;

  Symbols symbols;
  SOFT9_SDL_FUNCTIONS(SOFT9_SDL_REQUIRED)
  SOFT9_SDL_OPTIONAL_FUNCTIONS(SOFT9_SDL_OPTIONAL)

  // Of the primary display. A rate that SDL does not know is 0.
  [[nodiscard]] virtual std::optional<DisplayMode> mode(WhichMode which) const = 0;
  [[nodiscard]] virtual std::vector<DisplayMode> modes() const = 0;

  [[nodiscard]] virtual bool minimised(Window* window) const = 0;
  [[nodiscard]] virtual Pixels pixels_of(const Surface* surface) const = 0;

  [[nodiscard]] virtual Cover cover_of(Window* window) const = 0;
  virtual bool set_cover(Window* window, Cover cover) const = 0;
  // The mode for Cover::OwnMode. False if the window's display lacks it.
  virtual bool choose_mode(Window* window, const DisplayMode& wanted) const = 0;
  virtual void forget_mode(Window* window) const = 0;

  virtual void add_mouse_map(MouseMap* map) const = 0;
  virtual void remove_mouse_map(MouseMap* map) const = 0;

  // The image is A8R8G8B8.
  [[nodiscard]] virtual Cursor* make_cursor(const Image& image, Point hot_spot) const = 0;
  virtual void free_cursor(Cursor* cursor) const = 0;
  virtual void show_cursor(bool visible) const = 0;
  [[nodiscard]] virtual Point cursor_position() const = 0;
  virtual void move_cursor(Point to) const = 0;
};

// A rate of 0 matches any.
inline bool matches(const DisplayMode& a, const DisplayMode& b) {
  return a.size == b.size && (!a.hertz || !b.hertz || a.hertz == b.hertz);
}

// For an event of either version, if the map applies to it.
template <class Event>
std::optional<Scaling> scaling_for(const MouseMap& map, const Event& event) {
  if (event.type < kMouseMotion || event.type > kMouseButtonUp || event.window != map.window_id)
    return std::nullopt;
  Size client;
  map.library.GetWindowSize(map.library.GetWindowFromID(map.window_id), &client.width, &client.height);
  return Scaling(map.size, client);
}

std::unique_ptr<Library> bind_sdl2(Symbols symbols);
std::unique_ptr<Library> bind_sdl3(Symbols symbols);

// The first copy that is found with its video started, or null. Once found, it stays loaded.
const Library* find_library();

// The copy that queues the events of find_library()'s. sdl2-compat shows its watchers only a copy of each
// event, which the SDL3 beneath it has queued.
const Library& library_of_events();

}  // namespace soft9::sdl
