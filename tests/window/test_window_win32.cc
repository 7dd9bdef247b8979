#include "window/test_window.h"

namespace {

void pump() {
  for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
}

}  // namespace

TestWindow::TestWindow(int x, int y, int width, int height) {
  const WNDCLASSW type{.lpfnWndProc = DefWindowProcW,
                       .hbrBackground = static_cast<HBRUSH>(GetStockObject(BLACK_BRUSH)),
                       .lpszClassName = L"soft9"};
  RegisterClassW(&type);
  handle_ = CreateWindowW(L"soft9", L"", WS_POPUP | WS_VISIBLE, x, y, width, height, nullptr, nullptr,
                          nullptr, nullptr);
  pump();
}

SIZE TestWindow::size() const {
  RECT client{};
  GetClientRect(handle_, &client);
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
