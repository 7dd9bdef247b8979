// Present to real windows: Win32's in the DLLs, SDL's on Linux.
#include "window/test_window.h"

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

TEST_F(Windows, ShowTheBackBuffer) {
  ASSERT_OK(present());
  EXPECT_TRUE(window.pixels().values == read(back_buffer()).values);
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
  window.minimise();
  EXPECT_OK(present());
  window.destroy();
  EXPECT_OK(present());
  EXPECT_OK(device->TestCooperativeLevel());
}

TEST_F(Windows, TheFrontBufferIsTheDesktop) {
  ASSERT_OK(present());
  ASSERT_EQ(window.pixels()(3, 4), position_colour(3, 4));
  EXPECT_EQ(front_buffer()(103, 54), position_colour(3, 4));
}

TEST_F(Windows, FullScreenWithGamma) {
  const D3DPRESENT_PARAMETERS windowed = parameters;
  parameters.Windowed = FALSE;
  parameters.BackBufferWidth = 640;
  parameters.BackBufferHeight = 480;
  ASSERT_OK(device->Reset(&parameters));
  D3DGAMMARAMP ramp{};
  device->GetGammaRamp(0, &ramp);
  EXPECT_EQ(ramp.blue[0x30], 0x3030);
  ramp.red[0x10] = 0xEE00;
  device->SetGammaRamp(0, 0, &ramp);
  device->ColorFill(back_buffer(), nullptr, 0xFF102030);
  ASSERT_OK(present());
  EXPECT_EQ(window.pixels()(63, 63), 0xFFEE2030);
  EXPECT_EQ(front_buffer().count(0xFF102030), 640 * 480);
#ifdef _WIN32  // SDL asks a window manager, and the tests have none
  EXPECT_EQ(window.size().cx, GetSystemMetrics(SM_CXSCREEN));
#endif
  parameters = windowed;
  ASSERT_OK(device->Reset(&parameters));
  EXPECT_EQ(window.size().cx, 64);
}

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
}
#else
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
