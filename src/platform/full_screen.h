// Gives a window the whole display: in the mode that it asks for if the display has it, and else scaled,
// with the mouse's positions scaled back.
#pragma once

#include "platform/window.h"

namespace soft9 {

struct FullScreenRequest {
  WindowHandle window, focus_window;
  DisplayMode mode;               // 0 Hz is the rate nearest the desktop's
  bool may_change_window = true;  // its style, place and size
};

// Destruction gives the display back, and undoes what the program has not itself changed since. These calls
// send the window messages, so its procedure may call back in.
class FullScreen {
 public:
  FullScreen() = default;
  FullScreen(const FullScreen&) = delete;
  FullScreen& operator=(const FullScreen&) = delete;
  virtual ~FullScreen() = default;

  [[nodiscard]] virtual bool has_focus() = 0;
  // Whether it has been without, however briefly.
  [[nodiscard]] virtual bool has_lost_focus() = 0;
};

// It takes over from any that there is, without a return to the desktop between them.
std::unique_ptr<FullScreen> enter_full_screen(const FullScreenRequest& request);

}  // namespace soft9
