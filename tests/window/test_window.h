// A real window, whose pixels are read back from the screen.
#pragma once

#include <thread>

#include "support/api.h"

inline bool operator==(const SIZE& a, const SIZE& b) { return a.cx == b.cx && a.cy == b.cy; }

class TestWindow {
 public:
  // Without a border, so that the client area is just there. It starts out black.
  TestWindow(int x, int y, int width, int height);
  TestWindow(const TestWindow&) = delete;
  TestWindow& operator=(const TestWindow&) = delete;
  ~TestWindow() { destroy(); }

  [[nodiscard]] HWND handle() const { return handle_; }
  [[nodiscard]] SIZE size() const;
  // Opaque.
  [[nodiscard]] Pixels pixels() const;

  void resize(int width, int height);
  void minimise();
  void destroy();

  // Moves the pointer on the screen, and gives the position that the program is told.
  [[nodiscard]] POINT point_at(int x, int y) const;
  // Another program has the focus meanwhile.
  void while_in_background(const std::function<void()>& body) const;

  // The display's real one.
  [[nodiscard]] SIZE screen_size() const;
  // Handles events until the condition holds, or for long enough. A window manager takes its time.
  bool eventually(const std::function<bool()>& condition) const;

 private:
  void handle_events() const;

  HWND handle_;
  bool alive_ = true;
};

inline bool TestWindow::eventually(const std::function<bool()>& condition) const {
  for (int tries = 0; tries < 2000; ++tries) {
    handle_events();
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}
