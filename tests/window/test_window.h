// A real window, whose pixels are read back from the screen.
#pragma once

#include "support/api.h"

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

 private:
  HWND handle_;
  bool alive_ = true;
};
