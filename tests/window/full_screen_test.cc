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

TEST_F(FullScreen, TheCursorIsPlacedInTheModeAndAnEchoLeavesIt) {
  ASSERT_OK(enter(kScaledMode));
  ASSERT_OK(device->SetCursorProperties(0, 0, plain(32, 32, kArgb, D3DPOOL_SCRATCH)));
  POINT at{};
  for (const POINT wanted : {POINT{100, 200}, POINT{150, 300}}) {
    device->SetCursorPosition(wanted.x, wanted.y, 0);
    GetCursorPos(&at);
    EXPECT_EQ(std::pair(at.x, at.y), std::pair(LONG{150}, LONG{300}));
  }
}

// As many programs do, the window's procedure resets the device when its size changes.
class ResetOnSize : public FullScreen {
 protected:
  ResetOnSize() {
    SetWindowLongPtrW(window.handle(), GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
    SetWindowLongPtrW(window.handle(), GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(procedure));
  }
  ~ResetOnSize() override {
    SetWindowLongPtrW(window.handle(), GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(DefWindowProcW));
  }

  static LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM w, LPARAM l) {
    auto& self = *reinterpret_cast<ResetOnSize*>(GetWindowLongPtrW(window, GWLP_USERDATA));
    if (message == WM_SIZE && self.next) {
      D3DPRESENT_PARAMETERS p = *std::exchange(self.next, std::nullopt);
      EXPECT_OK(self.borrowed->Reset(&p));
    }
    return DefWindowProcW(window, message, w, l);
  }

  IDirect3DDevice9* borrowed = device;
  std::optional<D3DPRESENT_PARAMETERS> next;
};

TEST_F(ResetOnSize, TheLatestResetWins) {
  next = in_mode(parameters, {1024, 768});
  ASSERT_OK(enter(kOwnMode));
  EXPECT_TRUE(screen_becomes({1024, 768}) && window_becomes({1024, 768}));
  ASSERT_OK(leave());
  EXPECT_TRUE(screen_becomes(kDesktop) && window_becomes({64, 64}));
  next = parameters;
  ASSERT_OK(enter(kOwnMode));
  EXPECT_TRUE(screen_becomes(kDesktop) && window_becomes({64, 64}));
}

TEST_F(ResetOnSize, DuringTheLastRelease) {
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
