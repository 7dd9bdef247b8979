// Present to real windows: Win32's in the DLLs, SDL's on Linux.
#include "window/test_window.h"

#ifndef _WIN32
#include <Windows.h>
#include <dlfcn.h>

#include "window/either_sdl.h"

namespace {
int g_sdl_updates = 0;
}

// The library finds this before SDL's own.
auto SDL_UpdateWindowSurfaceRects(SDL_Window* window, const SDL_Rect* rects, int numrects)
    -> decltype(SDL_UpdateWindowSurface(window)) {
  ++g_sdl_updates;
  return reinterpret_cast<decltype(&SDL_UpdateWindowSurfaceRects)>(dlsym(RTLD_NEXT, __func__))(window, rects,
                                                                                               numrects);
}
#endif

namespace {

constexpr D3DCOLOR kBlack = 0xFF000000;

class Windows : public Api {
 protected:
  Windows() {
    parameters.hDeviceWindow = window.handle();
    parameters.SwapEffect = D3DSWAPEFFECT_COPY;
    parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
    parameters.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
    open();
    paint(back_buffer(), position_colour);
  }

  HRESULT present(const RECT* from = nullptr, const RECT* to = nullptr, HWND other = nullptr) {
    return device->Present(from, to, other, nullptr);
  }

  TestWindow window{100, 50, 64, 64};
};

TEST_F(Windows, ShowTheHudWhichTheProgramCannotRead) {
  constexpr D3DCOLOR kBlue = 0xFF0000FF;
  window.resize(640, 480);
  parameters.BackBufferWidth = 640;
  parameters.BackBufferHeight = 480;
  ptrdiff_t uncovered = 640 * 480;
  for (const char* level : {"fps", "full"}) {
    soft9_set_setting("hud", level);
    open();
    paint(back_buffer(), kBlue);
    EXPECT_TRUE(window.eventually([&] {
      present();
      const Pixels shown = window.pixels();
      return shown.count(kBlue) < uncovered && shown.count(kBlue) > 640 * 480 / 2;
    })) << level;
    uncovered = window.pixels().count(kBlue);
    EXPECT_EQ(read(back_buffer()).count(kBlue), 640 * 480);
    EXPECT_EQ(front_buffer().count(kBlue), 640 * 480);
  }
}

TEST_F(Windows, ShowTheBackBuffer) {
  ASSERT_OK(present());
  EXPECT_TRUE(window.pixels().values == read(back_buffer()).values);
}

TEST_F(Windows, AFrameThatIsShownLaterIsNotOvertakenByTheNext) {
  window.resize(640, 480);
  parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
  parameters.Flags = 0;
  for (const UINT width : {640, 500}) {
    parameters.BackBufferWidth = width;
    parameters.BackBufferHeight = 480;
    open();
    for (const D3DCOLOR colour : {0xFF0000FF, 0xFF00FF00, 0xFFFF0000 + width}) {
      device->ColorFill(back_buffer(), nullptr, colour);
      ASSERT_OK(present());
      device->ColorFill(back_buffer(), nullptr, 0xFFFFFFFF);
    }
    device.reset();
    EXPECT_TRUE(
        window.eventually([&] { return window.pixels().count(0xFFFF0000 + width) == ptrdiff_t{640} * 480; }));
  }
}

TEST_F(Windows, AResizedOneIsFilledByOurOwnBlitter) {
  window.resize(150, 41);
  ASSERT_OK(present());
  Pixels shown = window.pixels();
  const model::Picture picture{&model::spec("X8R8G8B8"), 150, 41, 600,
                               reinterpret_cast<uint8_t*>(shown.values.data())};
  EXPECT_EQ(model::judge({Locked(back_buffer()).picture(), {0, 0, 64, 64}, picture, {0, 0, 150, 41}, true})
                .first_fault,
            "");
}

TEST_F(Windows, GetClientRectFollowsTheWindow) {
  window.resize(150, 41);
  RECT client{1, 1, 1, 1};
  EXPECT_TRUE(window.eventually(
      [&] { return GetClientRect(window.handle(), &client) && EqualRect(&client, Area(0, 0, 150, 41)); }));
}

TEST_F(Windows, PartialPresentsLeaveTheRestAlone) {
  ASSERT_OK(present(Area(10, 20, 30, 40), Area(-5, -8, 15, 12)));
  ASSERT_OK(present(Area(7, 9, 8, 10), Area(60, 50, 200, 53)));
  Pixels shown = window.pixels();
  EXPECT_EQ(shown(0, 0), position_colour(15, 28));
  EXPECT_EQ(shown(14, 11), position_colour(29, 39));
  EXPECT_EQ(shown.count(position_colour(7, 9)), 4 * 3);
  EXPECT_EQ(shown.count(kBlack), 64 * 64 - 15 * 12 - 4 * 3);

  struct {
    RGNDATAHEADER header{sizeof(RGNDATAHEADER), RDH_RECTANGLES, 1};
    RECT rect{30, 40, 33, 42};
  } region;
  ASSERT_OK(device->Present(nullptr, nullptr, nullptr, reinterpret_cast<const RGNDATA*>(&region)));
  shown = window.pixels();
  EXPECT_EQ(shown(32, 41), position_colour(32, 41));
  EXPECT_EQ(shown.count(kBlack), 64 * 64 - 15 * 12 - 4 * 3 - 6);
}

TEST_F(Windows, OverridesAndAdditionalSwapChains) {
  const TestWindow second(300, 50, 64, 64), third(400, 50, 33, 20);
  ASSERT_OK(present(nullptr, nullptr, second.handle()));
  D3DPRESENT_PARAMETERS p{.BackBufferFormat = D3DFMT_R5G6B5,
                          .SwapEffect = D3DSWAPEFFECT_FLIP,
                          .hDeviceWindow = third.handle(),
                          .Windowed = TRUE};
  Com<IDirect3DSwapChain9> chain;
  Surface buffer;
  ASSERT_OK(device->CreateAdditionalSwapChain(&p, chain.out()));
  EXPECT_EQ(std::pair(p.BackBufferWidth, p.BackBufferHeight), std::pair(33U, 20U));
  ASSERT_OK(chain->GetBackBuffer(0, D3DBACKBUFFER_TYPE_MONO, buffer.out()));
  device->ColorFill(buffer, nullptr, 0xFFFF00FF);
  ASSERT_OK(chain->Present(nullptr, nullptr, nullptr, nullptr, 0));
  EXPECT_EQ(window.pixels().count(kBlack), 64 * 64);
  EXPECT_EQ(second.pixels()(5, 6), position_colour(5, 6));
  EXPECT_EQ(third.pixels().count(0xFFFF00FF), 33 * 20);
}

TEST_F(Windows, TheFocusWindowStandsIn) {
  D3DPRESENT_PARAMETERS p{.SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
  ASSERT_OK(d3d->CreateDevice(0, D3DDEVTYPE_HAL, window.handle(), D3DCREATE_SOFTWARE_VERTEXPROCESSING, &p,
                              device.out()));
  EXPECT_TRUE(p.hDeviceWindow == nullptr && p.BackBufferWidth == 64);
  Com<IDirect3DSwapChain9> chain;
  device->GetSwapChain(0, chain.out());
  chain->GetPresentParameters(&p);
  EXPECT_EQ(p.hDeviceWindow, window.handle());
}

TEST_F(Windows, MinimisedAndDestroyedOnesAreNoError) {
  EXPECT_FALSE(IsIconic(window.handle()));
  window.minimise();
  EXPECT_TRUE(window.eventually([&] { return IsIconic(window.handle()); }));
  EXPECT_OK(present());
  window.destroy();
  EXPECT_OK(present());
  EXPECT_OK(device->TestCooperativeLevel());
}

TEST_F(Windows, AnExDeviceIsOccludedWhileItsWindowIsMinimised) {
  open_ex();
  EXPECT_OK(device_ex->CheckDeviceState(window.handle()));
  window.minimise();
  EXPECT_TRUE(window.eventually([&] { return device_ex->CheckDeviceState(nullptr) == S_PRESENT_OCCLUDED; }));
  EXPECT_RESULT(device_ex->PresentEx(nullptr, nullptr, nullptr, nullptr, 0), S_PRESENT_OCCLUDED);
  device_ex.reset();
}

TEST_F(Windows, TheFrontBufferIsTheDesktopWithTheFrameJustPresented) {
  for (const D3DCOLOR colour : {0xFF102030, 0xFF405060, 0xFF708090}) {
    device->ColorFill(back_buffer(), Area(3, 4, 4, 5), colour);
    ASSERT_OK(present());
    const Pixels desktop = front_buffer();
    EXPECT_EQ(desktop(103, 54), colour);
    EXPECT_EQ(desktop(104, 54), position_colour(4, 4));
  }
}

#ifdef _WIN32
TEST_F(Windows, TheFrontBufferNeedsNoMessagesHandled) {
  const HWND fresh = CreateWindowW(L"soft9", L"", WS_POPUP | WS_VISIBLE, 300, 200, 64, 64, nullptr, nullptr,
                                   nullptr, nullptr);
  parameters.hDeviceWindow = fresh;
  open();
  paint(back_buffer(), position_colour);
  ASSERT_OK(present());
  EXPECT_EQ(front_buffer()(303, 204), position_colour(3, 4));
  DestroyWindow(fresh);
}
#endif

TEST_F(Windows, TheCursor) {
  EXPECT_FALSE(device->ShowCursor(TRUE));
  EXPECT_REFUSED(device->SetCursorProperties(0, 0, plain(24, 32)), "bad-argument");
  ASSERT_OK(device->SetCursorProperties(1, 1, plain(32, 32, kArgb, D3DPOOL_SCRATCH)));
  EXPECT_FALSE(device->ShowCursor(TRUE));
  EXPECT_TRUE(device->ShowCursor(TRUE));
  device->SetCursorPosition(110, 60, 0);
#ifdef _WIN32
  POINT position{};
  GetCursorPos(&position);
  EXPECT_TRUE(position.x == 110 && GetCursor() != nullptr);
#endif
}

#ifndef _WIN32
TEST_F(Windows, AHandleThatIsNoSdlWindowIsRefused) {
  std::array<uint64_t, 64> not_a_window{};
  EXPECT_FAILS(present(nullptr, nullptr, not_a_window.data()), D3DERR_NOTAVAILABLE, "no-window-system");
  RECT client;
  EXPECT_FALSE(GetClientRect(not_a_window.data(), &client));
}

TEST_F(Windows, SdlDoesNotGoThroughOpenGl) {
  ASSERT_OK(present());
  EXPECT_EQ(SDL_GetRenderer(static_cast<SDL_Window*>(window.handle())), nullptr);
  EXPECT_EQ(dlopen("libGL.so.1", RTLD_LAZY | RTLD_NOLOAD), nullptr);
}

TEST_F(Windows, DirtyRectanglesGoInOneUpdate) {
  struct {
    RGNDATAHEADER header{sizeof(RGNDATAHEADER), RDH_RECTANGLES, 3};
    RECT rects[3]{{0, 0, 2, 2}, {9, 9, 11, 11}, {30, 40, 32, 42}};
  } region;
  g_sdl_updates = 0;
  ASSERT_OK(device->Present(nullptr, nullptr, nullptr, reinterpret_cast<const RGNDATA*>(&region)));
  EXPECT_EQ(g_sdl_updates, 1);
  EXPECT_EQ(window.pixels().count(kBlack), 64 * 64 - 3 * 4);
}
#else
TEST_F(Windows, ChildrenAreSparedIfTheStyleSaysSo) {
  CreateWindowW(L"soft9", L"", WS_CHILD | WS_VISIBLE, 10, 10, 8, 5, window.handle(), nullptr, nullptr,
                nullptr);
  SetWindowLongW(window.handle(), GWL_STYLE, GetWindowLongW(window.handle(), GWL_STYLE) | WS_CLIPCHILDREN);
  ASSERT_EQ(window.pixels().count(kBlack), 64 * 64);
  ASSERT_OK(present());
  EXPECT_EQ(front_buffer()(112, 62), kBlack);
  EXPECT_EQ(front_buffer()(109, 62), position_colour(9, 12));
  SetWindowLongW(window.handle(), GWL_STYLE, GetWindowLongW(window.handle(), GWL_STYLE) & ~WS_CLIPCHILDREN);
  ASSERT_OK(present());
  EXPECT_EQ(front_buffer()(112, 62), position_colour(12, 12));
}

TEST_F(Windows, TheAdapterIsThePrimaryMonitor) {
  MONITORINFOEXA monitor{{sizeof monitor}};
  ASSERT_TRUE(GetMonitorInfoA(d3d->GetAdapterMonitor(0), &monitor));
  D3DADAPTER_IDENTIFIER9 adapter{};
  D3DDISPLAYMODE mode{};
  d3d->GetAdapterIdentifier(0, 0, &adapter);
  d3d->GetAdapterDisplayMode(0, &mode);
  EXPECT_STREQ(adapter.DeviceName, monitor.szDevice);
  EXPECT_EQ(static_cast<LONG>(mode.Width), monitor.rcMonitor.right);
  parameters.hDeviceWindow = GetDesktopWindow();
  EXPECT_OK(try_parameters(parameters));
}
#endif

}  // namespace
