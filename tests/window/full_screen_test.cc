// On the desktop of support/desktop.sh, which has 800x600 and lacks 1280x720.
#include <optional>

#include "window/test_window.h"

namespace {

constexpr SIZE kDesktop{1920, 1080}, kOwnMode{800, 600}, kScaledMode{1280, 720};

class FullScreen : public Api {
 protected:
  FullScreen() {
    parameters.hDeviceWindow = window.handle();
    parameters.SwapEffect = D3DSWAPEFFECT_COPY;
    parameters.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
    open();
  }
  ~FullScreen() override {
    device.reset();
    EXPECT_TRUE(screen_becomes(kDesktop));
  }

  static D3DPRESENT_PARAMETERS in_mode(D3DPRESENT_PARAMETERS p, SIZE mode) {
    p.Windowed = FALSE;
    p.BackBufferWidth = mode.cx;
    p.BackBufferHeight = mode.cy;
    return p;
  }
  HRESULT enter(SIZE mode) {
    D3DPRESENT_PARAMETERS p = in_mode(parameters, mode);
    return device->Reset(&p);
  }
  HRESULT leave() { return device->Reset(&parameters); }

  bool screen_becomes(SIZE size) {
    return becomes("screen", size, [&] { return window.screen_size(); });
  }
  bool window_becomes(SIZE size) {
    return becomes("window", size, [&] { return window.size(); });
  }
  bool becomes(const char* what, SIZE size, const std::function<SIZE()>& now) {
    if (window.eventually([&] { return now() == size; })) return true;
    std::cout << "The " << what << " stays at " << now().cx << "x" << now().cy << '\n';
    return false;
  }

  SIZE reported_mode() {
    D3DDISPLAYMODE mode{};
    d3d->GetAdapterDisplayMode(0, &mode);
    return {static_cast<LONG>(mode.Width), static_cast<LONG>(mode.Height)};
  }

  TestWindow window{100, 50, 64, 64};
};

TEST_F(FullScreen, TheCustomaryModesAreListed) {
  std::vector<SIZE> sizes;
  for (D3DDISPLAYMODE mode{};
       SUCCEEDED(d3d->EnumAdapterModes(0, D3DFMT_X8R8G8B8, static_cast<UINT>(sizes.size()), &mode));)
    sizes.push_back({static_cast<LONG>(mode.Width), static_cast<LONG>(mode.Height)});
  for (const SIZE size : {SIZE{640, 480}, kOwnMode, SIZE{1024, 768}, kScaledMode, kDesktop})
    EXPECT_GT(std::count(sizes.begin(), sizes.end(), size), 0) << size.cx;
}

TEST_F(FullScreen, ChangesTheModeUntilResetOrRelease) {
  ASSERT_OK(enter(kOwnMode));
  EXPECT_TRUE(screen_becomes(kOwnMode) && window_becomes(kOwnMode));
  EXPECT_TRUE(reported_mode() == kOwnMode);
  const POINT told = window.point_at(700, 500);
  EXPECT_EQ(std::pair(told.x, told.y), std::pair(LONG{700}, LONG{500}));
  ASSERT_OK(enter({1024, 768}));
  EXPECT_TRUE(screen_becomes({1024, 768}));
  ASSERT_OK(leave());
  EXPECT_TRUE(screen_becomes(kDesktop) && window_becomes({64, 64}));
  ASSERT_OK(enter(kOwnMode));
  EXPECT_TRUE(screen_becomes(kOwnMode));
}

TEST_F(FullScreen, GivesTheModeBackInTheBackgroundAndIsNotLost) {
  ASSERT_OK(enter(kOwnMode));
  ASSERT_TRUE(screen_becomes(kOwnMode) && window_becomes(kOwnMode));
  window.while_in_background([&] {
    EXPECT_TRUE(screen_becomes(kDesktop));
    EXPECT_OK(device->TestCooperativeLevel());
    EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
  });
  EXPECT_TRUE(screen_becomes(kOwnMode) && window_becomes(kOwnMode));
  EXPECT_OK(device->TestCooperativeLevel());
}

TEST_F(FullScreen, IsLostInTheBackgroundIfTheUserSaysSo) {
  soft9_set_setting("lose_device", "on");
  open();
  ASSERT_OK(enter(kOwnMode));
  ASSERT_TRUE(screen_becomes(kOwnMode) && window_becomes(kOwnMode));
  EXPECT_OK(device->TestCooperativeLevel());
  const auto becomes = [&](HRESULT state) {
    return window.eventually([&] { return device->TestCooperativeLevel() == state; });
  };
  window.while_in_background([&] {
    EXPECT_TRUE(becomes(D3DERR_DEVICELOST));
    EXPECT_RESULT(device->Present(nullptr, nullptr, nullptr, nullptr), D3DERR_DEVICELOST);
  });
  EXPECT_TRUE(becomes(D3DERR_DEVICENOTRESET));
  ASSERT_OK(enter(kOwnMode));
  EXPECT_OK(device->TestCooperativeLevel());
}

TEST_F(FullScreen, AScaledModeIsStretchedOrMultipliedIfTheUserSaysSo) {
  const auto shows = [&](const char* scaling, const RECT& green, int pixels) {
    soft9_set_setting("scaling", scaling);
    open();
    EXPECT_OK(enter({720, 480}));
    EXPECT_TRUE(window_becomes(kDesktop));
    device->ColorFill(back_buffer(), nullptr, 0xFFFF0000);
    device->ColorFill(back_buffer(), &green, 0xFF00FF00);
    return window.eventually([&] {
      device->Present(nullptr, nullptr, nullptr, nullptr);
      return window.pixels().count(0xFF00FF00) == pixels;
    });
  };
  EXPECT_TRUE(shows("stretch", {0, 0, 720, 480}, 1920 * 1080));
  EXPECT_TRUE(shows("integer", {10, 10, 11, 11}, 4));
  EXPECT_EQ(window.pixels()(240 + 20, 60 + 20), 0xFF00FF00);
  EXPECT_EQ(window.pixels().count(0xFFFF0000), 1440 * 960 - 4);
}

TEST_F(FullScreen, ScalesRectanglesAndTheMouseWhereTheModeIsLacking) {
  ASSERT_OK(enter(kScaledMode));
  ASSERT_TRUE(window_becomes(kDesktop));
  EXPECT_TRUE(reported_mode() == kScaledMode);
  device->ColorFill(back_buffer(), nullptr, 0xFF00FF00);
  EXPECT_TRUE(window.eventually([&] {
    device->Present(nullptr, Area(640, 360, 1280, 720), nullptr, nullptr);
    return window.pixels()(1919, 1079) == 0xFF00FF00;
  }));
  const Pixels shown = window.pixels();
  EXPECT_EQ(shown(962, 542), 0xFF00FF00);
  EXPECT_EQ(shown(957, 542), 0xFF000000);
  const POINT told = window.point_at(1500, 900);
  EXPECT_EQ(std::pair(told.x, told.y), std::pair(LONG{1000}, LONG{600}));
  ASSERT_OK(leave());
  EXPECT_TRUE(reported_mode() == kDesktop);
}

TEST_F(FullScreen, AScaledModeKeepsItsShape) {
  ASSERT_OK(enter({720, 480}));  // 1620x1080, from column 150
  ASSERT_TRUE(window_becomes(kDesktop));
  device->ColorFill(back_buffer(), nullptr, 0xFF00FF00);
  EXPECT_TRUE(window.eventually([&] {
    device->Present(nullptr, nullptr, nullptr, nullptr);
    return window.pixels().count(0xFF00FF00) == 1620 * 1080;
  }));
  const Pixels shown = window.pixels();
  EXPECT_EQ(shown.count(0xFF000000), 300 * 1080);
  EXPECT_EQ(shown(150, 0), 0xFF00FF00);
  const POINT told = window.point_at(150 + 225, 900);
  EXPECT_EQ(std::pair(told.x, told.y), std::pair(LONG{100}, LONG{400}));
  RECT client{};
  GetClientRect(window.handle(), &client);
  EXPECT_EQ(std::pair(client.right, client.bottom), std::pair(LONG{720}, LONG{480}));
  EXPECT_EQ(GetSystemMetrics(SM_CXSCREEN), 720);
}

TEST_F(FullScreen, WithNoRateGivenTakesTheNearestToTheDesktops) {
  ASSERT_OK(enter({640, 480}));  // which the display has at 24 Hz too
  D3DDISPLAYMODE mode{};
  d3d->GetAdapterDisplayMode(0, &mode);
  EXPECT_EQ(std::pair(mode.Width, mode.RefreshRate), std::pair(640U, 60U));
}

TEST_F(FullScreen, AWindowedDeviceLearnsOfANewModeAndIsPacedByIt) {
  const TestWindow other(0, 0, 32, 32);
  D3DPRESENT_PARAMETERS own = parameters, slow = in_mode(parameters, {640, 480});
  own.hDeviceWindow = other.handle();
  own.PresentationInterval = D3DPRESENT_INTERVAL_ONE;
  Com<IDirect3D9Ex> direct3d;
  Com<IDirect3DDevice9Ex> player;
  ASSERT_OK(Direct3DCreate9Ex(D3D_SDK_VERSION, direct3d.out()));
  ASSERT_OK(direct3d->CreateDeviceEx(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_HARDWARE_VERTEXPROCESSING, &own,
                                     nullptr, player.out()));
  const auto present = [&] { return player->PresentEx(nullptr, nullptr, nullptr, nullptr, 0); };
  Com<IDirect3DSwapChain9> additional;
  ASSERT_OK(player->CreateAdditionalSwapChain(&own, additional.out()));
  EXPECT_OK(present());
  slow.FullScreen_RefreshRateInHz = 24;
  ASSERT_OK(device->Reset(&slow));
  ASSERT_TRUE(window.eventually([&] { return present() == S_PRESENT_MODE_CHANGED; }));
  EXPECT_RESULT(player->CheckDeviceState(nullptr), S_PRESENT_MODE_CHANGED);
  ASSERT_OK(player->ResetEx(&own, nullptr));
  EXPECT_OK(additional->Present(nullptr, nullptr, nullptr, nullptr, 0));
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < 8; ++frame) EXPECT_OK(present());
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(6 * 1000 / 24));
}

TEST_F(FullScreen, IsMinimisedInTheBackgroundAtTheDesktopsSizeToo) {
  ASSERT_OK(enter(kDesktop));
  ASSERT_TRUE(window_becomes(kDesktop));
  window.while_in_background(
      [&] { EXPECT_TRUE(window.eventually([&] { return IsIconic(window.handle()); })); });
  EXPECT_TRUE(window_becomes(kDesktop));
}

TEST_F(FullScreen, DrawsACursorThatIsNot32By32) {
  ASSERT_OK(enter(kScaledMode));
  ASSERT_TRUE(window_becomes(kDesktop));
  const Surface picture = plain(64, 64, kArgb, D3DPOOL_SCRATCH);
  paint(picture, [](int x, int) { return x < 32 ? 0xFFFF0000 : 0x00FFFFFF; });
  ASSERT_OK(device->SetCursorProperties(10, 20, picture));
  device->ShowCursor(TRUE);
  device->ColorFill(back_buffer(), nullptr, 0xFF0000FF);
  EXPECT_TRUE(window.eventually([&] {
    device->SetCursorPosition(110, 220, 0);
    device->Present(nullptr, nullptr, nullptr, nullptr);
    return window.pixels()(150, 300) == 0xFFFF0000;
  }));
  EXPECT_EQ(window.pixels().count(0xFFFF0000), 48 * 96);
  EXPECT_EQ(front_buffer().count(0xFF0000FF), 1280 * 720);
  device->ShowCursor(FALSE);
  device->Present(nullptr, nullptr, nullptr, nullptr);
  EXPECT_EQ(window.pixels().count(0xFFFF0000), 0);
}

TEST_F(FullScreen, AGammaRampActsWithoutAPresent) {
  for (const SIZE mode : {kOwnMode, kScaledMode}) {
    ASSERT_OK(enter(mode));
    ASSERT_TRUE(window_becomes(mode == kOwnMode ? kOwnMode : kDesktop));
    D3DGAMMARAMP usual{};
    device->GetGammaRamp(0, &usual);
    device->ColorFill(back_buffer(), nullptr, 0xFF102030);
    ASSERT_TRUE(window.eventually([&] {
      device->Present(nullptr, nullptr, nullptr, nullptr);
      return window.pixels()(799, 599) == 0xFF102030;
    }));
    device->ColorFill(back_buffer(), nullptr, 0);
    D3DGAMMARAMP ramp = usual;
    ramp.red[0x10] = 0xEE00;
    device->SetGammaRamp(0, 0, &ramp);
    EXPECT_EQ(window.pixels()(799, 599), 0xFFEE2030);
    device->SetGammaRamp(0, 0, &usual);
    EXPECT_EQ(window.pixels()(799, 599), 0xFF102030);
  }
}

TEST_F(FullScreen, ARefusedResetExStaysInIt) {
  open_ex();
  ASSERT_OK(enter(kOwnMode));
  D3DPRESENT_PARAMETERS bad = parameters;
  bad.BackBufferCount = 99;
  EXPECT_REFUSED(device_ex->ResetEx(&bad, nullptr), "bad-present-parameters");
  EXPECT_TRUE(screen_becomes(kOwnMode) && reported_mode() == kOwnMode);
  device_ex.reset();
}

TEST_F(FullScreen, HasAGammaRamp) {
  ASSERT_OK(enter(kOwnMode));
  ASSERT_TRUE(window_becomes(kOwnMode));
  D3DGAMMARAMP ramp{};
  device->GetGammaRamp(0, &ramp);
  EXPECT_EQ(ramp.blue[0x30], 0x3030);
  ramp.red[0x10] = 0xEE00;
  device->SetGammaRamp(0, 0, &ramp);
  device->ColorFill(back_buffer(), nullptr, 0xFF102030);
  EXPECT_TRUE(window.eventually([&] {
    device->Present(nullptr, nullptr, nullptr, nullptr);
    return window.pixels()(799, 599) == 0xFFEE2030;
  }));
  EXPECT_EQ(front_buffer().count(0xFF102030), 800 * 600);
}

TEST_F(FullScreen, NoWindowChangesLeavesTheWindowAlone) {
  parameters = in_mode(parameters, kScaledMode);
  open("windows", false, D3DCREATE_NOWINDOWCHANGES);
  EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
  EXPECT_EQ(window.pixels().width, 64);
}

#ifdef _WIN32
TEST_F(FullScreen, RestoresOnlyTheStyleThatTheProgramLeftAlone) {
  const auto frame = [&] {
    return GetWindowLongW(window.handle(), GWL_STYLE) & (WS_OVERLAPPEDWINDOW | WS_POPUP);
  };
  SetWindowLongW(window.handle(), GWL_STYLE, WS_VISIBLE | WS_OVERLAPPEDWINDOW);
  ASSERT_OK(enter(kScaledMode));
  EXPECT_EQ(frame(), WS_POPUP);
  ASSERT_OK(leave());
  EXPECT_EQ(frame(), DWORD{WS_OVERLAPPEDWINDOW});

  ASSERT_OK(enter(kScaledMode));
  SetWindowLongW(window.handle(), GWL_STYLE, WS_VISIBLE | WS_CAPTION);
  ASSERT_OK(leave());
  EXPECT_EQ(frame(), DWORD{WS_CAPTION});
}

TEST_F(FullScreen, AProgramMayMakeItsWindowBorderless) {
  SetWindowLongW(window.handle(), GWL_STYLE, WS_VISIBLE | WS_OVERLAPPEDWINDOW);
  ASSERT_OK(enter(kScaledMode));
  SetWindowLongW(window.handle(), GWL_STYLE, WS_VISIBLE | WS_POPUP);
  ASSERT_OK(leave());
  EXPECT_EQ(GetWindowLongW(window.handle(), GWL_STYLE) & (WS_CAPTION | WS_POPUP), WS_POPUP);
  EXPECT_TRUE(window.size() == kDesktop);
}

TEST_F(FullScreen, AResetInTheBackgroundLeavesTheDisplayAlone) {
  ASSERT_OK(enter(kOwnMode));
  ASSERT_TRUE(window_becomes(kOwnMode));
  window.while_in_background([&] {
    EXPECT_TRUE(screen_becomes(kDesktop));
    EXPECT_OK(enter({1024, 768}));
    EXPECT_TRUE(window.screen_size() == kDesktop);
  });
  EXPECT_TRUE(screen_becomes({1024, 768}));
}

TEST_F(FullScreen, ThePointerAndTheScreenAreThoseOfAScaledMode) {
  const auto pointer = [] {
    POINT at{};
    GetCursorPos(&at);
    return std::pair(at.x, at.y);
  };
  using Place = std::pair<LONG, LONG>;
  // Wine does not without libXi, of which the 32-bit one is seldom installed.
  RECT rect{};
  const bool system_clips = ClipCursor(Area(0, 0, 9, 9)) && GetClipCursor(&rect) && rect.right == 9;
  ClipCursor(nullptr);
  ASSERT_OK(enter(kScaledMode));
  ASSERT_TRUE(window_becomes(kDesktop));
  (void)window.point_at(960, 540);
  EXPECT_EQ(pointer(), Place(640, 360));
  SetCursorPos(101, 203);
  EXPECT_EQ(pointer(), Place(101, 203));
  ASSERT_OK(device->SetCursorProperties(0, 0, plain(32, 32, kArgb, D3DPOOL_SCRATCH)));
  device->SetCursorPosition(100, 200, 0);
  EXPECT_EQ(pointer(), Place(100, 200));

  if (system_clips) {
    ClipCursor(Area(100, 100, 200, 200));
    SetCursorPos(1200, 700);
    EXPECT_EQ(pointer(), Place(199, 199));
    GetClipCursor(&rect);
    EXPECT_TRUE(EqualRect(&rect, Area(100, 100, 200, 200)));
    ClipCursor(nullptr);
  } else {
    std::cout << "Not tested here: ClipCursor\n";
  }

  MONITORINFO monitor{sizeof monitor};
  GetMonitorInfoW(d3d->GetAdapterMonitor(0), &monitor);
  GetWindowRect(window.handle(), &rect);
  EXPECT_TRUE(EqualRect(&rect, Area(0, 0, 1280, 720)) && EqualRect(&monitor.rcMonitor, &rect));
  ASSERT_OK(leave());
  EXPECT_EQ(GetSystemMetrics(SM_CYSCREEN), 1080);
}

TEST_F(FullScreen, IsTopmostAndGivesTheFocusToTheFocusWindow) {
  const auto is_topmost = [&] { return (GetWindowLongW(window.handle(), GWL_EXSTYLE) & WS_EX_TOPMOST) != 0; };
  const TestWindow focus(0, 0, 16, 16);
  SetForegroundWindow(window.handle());
  D3DPRESENT_PARAMETERS p = in_mode(parameters, kScaledMode);
  ASSERT_OK(d3d->CreateDevice(0, D3DDEVTYPE_HAL, focus.handle(), D3DCREATE_HARDWARE_VERTEXPROCESSING, &p,
                              device.out()));
  EXPECT_TRUE(is_topmost());
  EXPECT_EQ(GetFocus(), focus.handle());
  ASSERT_OK(leave());
  EXPECT_FALSE(is_topmost());
}

TEST_F(FullScreen, AWindowThatTheProgramResizesCoversTheMonitorAgain) {
  ASSERT_OK(enter(kOwnMode));
  ASSERT_TRUE(window_becomes(kOwnMode));
  window.resize(300, 200);
  EXPECT_TRUE(window_becomes(kOwnMode));
}

TEST_F(FullScreen, ReleaseReturnsToTheRegistrysMode) {
  DEVMODEW mode{};
  mode.dmSize = sizeof mode;
  mode.dmFields = DM_PELSWIDTH | DM_PELSHEIGHT;
  mode.dmPelsWidth = 1024;
  mode.dmPelsHeight = 768;
  ASSERT_EQ(ChangeDisplaySettingsW(&mode, CDS_FULLSCREEN), DISP_CHANGE_SUCCESSFUL);
  ASSERT_OK(enter({1024, 768}));
  device.reset();
  EXPECT_TRUE(screen_becomes(kDesktop));
}

// The window's procedure resets the device when the window has moved.
class OwnProcedure : public FullScreen {
 protected:
  OwnProcedure() {
    SetWindowLongPtrW(window.handle(), GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
    SetWindowLongPtrW(window.handle(), GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(procedure));
  }
  ~OwnProcedure() override {
    SetWindowLongPtrW(window.handle(), GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(DefWindowProcW));
  }

  static LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM w, LPARAM l) {
    auto& self = *reinterpret_cast<OwnProcedure*>(GetWindowLongPtrW(window, GWLP_USERDATA));
    if (message == WM_SIZE) self.sizes.push_back({LOWORD(l), HIWORD(l)});
    if (message == WM_WINDOWPOSCHANGED && self.next) {
      D3DPRESENT_PARAMETERS p = *std::exchange(self.next, std::nullopt);
      EXPECT_OK(self.borrowed->Reset(&p));
    }
    return DefWindowProcW(window, message, w, l);
  }

  IDirect3DDevice9* borrowed = device;
  std::optional<D3DPRESENT_PARAMETERS> next;
  std::vector<SIZE> sizes;
};

TEST_F(OwnProcedure, HearsOfNoSizeDuringAResetAndOnlyOfTheModesAfterIt) {
  for (const SIZE mode : {kOwnMode, kScaledMode}) {
    sizes.clear();
    ASSERT_OK(enter(mode));
    EXPECT_EQ(sizes.size(), 0U);
    window.resize(300, 200);
    ASSERT_FALSE(sizes.empty());
    EXPECT_EQ(std::ranges::count(sizes, mode), std::ssize(sizes));
    sizes.clear();
    ASSERT_OK(leave());
    EXPECT_EQ(sizes.size(), 0U);
    EXPECT_TRUE(window_becomes({64, 64}));
  }
  EXPECT_EQ(GetWindowLongPtrW(window.handle(), GWLP_WNDPROC), reinterpret_cast<LONG_PTR>(procedure));
}

TEST_F(OwnProcedure, TheLatestResetWins) {
  next = in_mode(parameters, {1024, 768});
  ASSERT_OK(enter(kOwnMode));
  EXPECT_TRUE(screen_becomes({1024, 768}) && window_becomes({1024, 768}));
  ASSERT_OK(leave());
  EXPECT_TRUE(screen_becomes(kDesktop) && window_becomes({64, 64}));
  next = parameters;
  ASSERT_OK(enter(kOwnMode));
  EXPECT_TRUE(screen_becomes(kDesktop) && window_becomes({64, 64}));
}

TEST_F(OwnProcedure, DuringTheLastRelease) {
  ASSERT_OK(enter(kOwnMode));
  ASSERT_TRUE(window_becomes(kOwnMode));
  next = in_mode(parameters, kOwnMode);
  EXPECT_EQ(device.reset(), 0U);
  EXPECT_FALSE(next);
}

// A process reads the system's DPI as it starts, so this one starts another.
TEST(FullScreenDeathTest, FitsAProgramThatIsUnawareOfDpi) {
  const auto fits = [] {
    using SetAwareness = HANDLE WINAPI(HANDLE);
    const auto set = reinterpret_cast<void (*)()>(
        GetProcAddress(GetModuleHandleW(L"user32.dll"), "SetThreadDpiAwarenessContext"));
    reinterpret_cast<SetAwareness*>(set)(reinterpret_cast<HANDLE>(intptr_t{-1}));
    const TestWindow window(0, 0, 64, 64);
    const Com<IDirect3D9> direct3d(Direct3DCreate9(D3D_SDK_VERSION));
    D3DPRESENT_PARAMETERS p{1280, 720, D3DFMT_X8R8G8B8};
    p.SwapEffect = D3DSWAPEFFECT_DISCARD;
    Com<IDirect3DDevice9> device;
    direct3d->CreateDevice(0, D3DDEVTYPE_HAL, window.handle(), D3DCREATE_SOFTWARE_VERTEXPROCESSING, &p,
                           device.out());
    return window.size() == SIZE{960, 540};
  };
  if (!GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version"))
    GTEST_SKIP() << "it changes a user's setting";
  const DWORD doubled = 192;
  RegSetKeyValueW(HKEY_CURRENT_USER, L"Control Panel\\Desktop", L"LogPixels", REG_DWORD, &doubled,
                  sizeof doubled);
  EXPECT_EXIT(std::_Exit(fits() ? 0 : 1), testing::ExitedWithCode(0), "");
  RegDeleteKeyValueW(HKEY_CURRENT_USER, L"Control Panel\\Desktop", L"LogPixels");
}
#endif

}  // namespace
