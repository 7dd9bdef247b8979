// Making a window is all that differs between Windows and Linux.
#pragma once

#include <windows.h>

#ifdef _WIN32

inline HWND create_window(const char* title, int width, int height) {
  const WNDCLASSA type{
      .lpfnWndProc = DefWindowProcA, .hCursor = LoadCursor(nullptr, IDC_ARROW), .lpszClassName = "example"};
  RegisterClassA(&type);
  return CreateWindowA("example", title, WS_OVERLAPPEDWINDOW | WS_VISIBLE, 0, 0, width, height, nullptr,
                       nullptr, nullptr, nullptr);
}

// Handles events, and gives the size of the client area. False once the window is closed.
inline bool poll_window(HWND window, SIZE& size) {
  for (MSG message; PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageA(&message);
  RECT client{};
  const bool open = GetClientRect(window, &client);
  if (client.right > 0 && client.bottom > 0) size = {client.right, client.bottom};
  return open;
}

#else
#include <SDL.h>

inline HWND create_window(const char* title, int width, int height) {
  return SDL_CreateWindow(title, 0, 0, width, height, SDL_WINDOW_RESIZABLE);
}

inline bool poll_window(HWND window, SIZE& size) {
  for (SDL_Event event; SDL_PollEvent(&event);)
    if (event.type == SDL_QUIT) return false;
  SDL_GetWindowSize(static_cast<SDL_Window*>(window), &size.cx, &size.cy);
  return window != nullptr;
}

#endif
