#include "window/test_window.h"

#include <windowsx.h>

namespace {

void pump() {
  for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
}

// In a scaled mode the program's own imports tell of the mode, and not of the monitor.
template <class Function>
Function* untranslated(const char* name) {
  return reinterpret_cast<Function*>(
      reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"user32"), name)));
}

}  // namespace

TestWindow::TestWindow(int x, int y, int width, int height) {
  const WNDCLASSW type{.lpfnWndProc = DefWindowProcW,
                       .hbrBackground = static_cast<HBRUSH>(GetStockObject(BLACK_BRUSH)),
                       .lpszClassName = L"soft9"};
  RegisterClassW(&type);
  handle_ = CreateWindowW(L"soft9", L"", WS_POPUP | WS_VISIBLE, x, y, width, height, nullptr, nullptr,
                          nullptr, nullptr);
  // Wine sends the background to the display once the window manager has shown the window.
  MsgWaitForMultipleObjects(0, nullptr, FALSE, 100, 0);
  pump();
}

void TestWindow::handle_events() const { pump(); }

SIZE TestWindow::size() const {
  RECT client{};
  untranslated<decltype(GetClientRect)>("GetClientRect")(handle_, &client);
  return {client.right, client.bottom};
}

Pixels TestWindow::pixels() const {
  // Wine sends a window's pixels to the display only while the program waits for messages.
  MsgWaitForMultipleObjects(0, nullptr, FALSE, 100, 0);
  pump();
  const auto [width, height] = size();
  const HDC window = GetDC(handle_);
  const HDC memory = CreateCompatibleDC(window);
  const BITMAPINFO info{{sizeof(BITMAPINFOHEADER), width, -height, 1, 32}};
  D3DCOLOR* bits = nullptr;
  const HBITMAP bitmap =
      CreateDIBSection(nullptr, &info, DIB_RGB_COLORS, reinterpret_cast<void**>(&bits), nullptr, 0);
  SelectObject(memory, bitmap);
  BitBlt(memory, 0, 0, width, height, window, 0, 0, SRCCOPY);
  Pixels result{width, {bits, bits + width * height}};
  for (D3DCOLOR& value : result.values) value |= 0xFF000000;
  DeleteDC(memory);
  DeleteObject(bitmap);
  ReleaseDC(handle_, window);
  return result;
}

void TestWindow::resize(int width, int height) {
  SetWindowPos(handle_, nullptr, 0, 0, width, height, SWP_NOMOVE | SWP_NOZORDER);
  pump();
}

void TestWindow::minimise() { ShowWindow(handle_, SW_MINIMIZE); }

void TestWindow::destroy() {
  if (std::exchange(alive_, false)) DestroyWindow(handle_);
  pump();
}

POINT TestWindow::point_at(int x, int y) const {
  POINT told{-1, -1};
  untranslated<decltype(SetCursorPos)>("SetCursorPos")(x, y);
  mouse_event(MOUSEEVENTF_LEFTDOWN, 0, 0, 0, 0);
  mouse_event(MOUSEEVENTF_LEFTUP, 0, 0, 0, 0);
  for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE); DispatchMessageW(&message))
    if (message.hwnd == handle_ && message.message == WM_LBUTTONDOWN)
      told = {GET_X_LPARAM(message.lParam), GET_Y_LPARAM(message.lParam)};
  return told;
}

// To Windows, another thread is another application.
void TestWindow::while_in_background(const std::function<void()>& body) const {
  SetForegroundWindow(handle_);
  pump();
  std::jthread other([](const std::stop_token& stop) {
    const TestWindow front(0, 0, 9, 9);
    SetForegroundWindow(front.handle());
    while (!stop.stop_requested()) {
      Sleep(5);
      pump();
    }
  });
  body();
  other.request_stop();
  while (MsgWaitForMultipleObjects(0, nullptr, FALSE, 200, QS_ALLINPUT) != WAIT_TIMEOUT) pump();
  other.join();
  ShowWindow(handle_, SW_RESTORE);
  SetForegroundWindow(handle_);
}

SIZE TestWindow::screen_size() const {
  DEVMODEW mode{};
  mode.dmSize = sizeof mode;
  untranslated<decltype(EnumDisplaySettingsW)>("EnumDisplaySettingsW")(nullptr, ENUM_CURRENT_SETTINGS, &mode);
  return {static_cast<LONG>(mode.dmPelsWidth), static_cast<LONG>(mode.dmPelsHeight)};
}
