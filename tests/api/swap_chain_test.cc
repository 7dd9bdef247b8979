// Presentation parameters, and Present without a window.
#include <chrono>

#include "support/api.h"

namespace {

class SwapChains : public Api {
 protected:
  HRESULT present(const RECT* from = nullptr, const RECT* to = nullptr, const RGNDATA* dirty = nullptr) {
    return device->Present(from, to, nullptr, dirty);
  }

  template <class Change>
  HRESULT try_with(const Change& change) {
    D3DPRESENT_PARAMETERS p = usual_parameters();
    change(p);
    return try_parameters(p);
  }

  static void make_full_screen(D3DPRESENT_PARAMETERS& p, UINT width = 640, UINT height = 480) {
    p.Windowed = FALSE;
    p.BackBufferWidth = width;
    p.BackBufferHeight = height;
  }

  // Numbers the buffers from 1, presents, and reads the numbers back.
  std::vector<DWORD> after_presents(D3DSWAPEFFECT effect, UINT count, int presents,
                                    D3DMULTISAMPLE_TYPE samples = D3DMULTISAMPLE_NONE) {
    parameters.SwapEffect = effect;
    parameters.BackBufferCount = count;
    parameters.MultiSampleType = samples;
    open("windows", effect == D3DSWAPEFFECT_FLIPEX);
    const Surface first = back_buffer();
    for (UINT i = 0; i < count; ++i) device->ColorFill(back_buffer(i), nullptr, i + 1);
    for (int i = 0; i < presents; ++i) EXPECT_OK(present());
    Surface bound;
    device->GetRenderTarget(0, bound.out());
    EXPECT_TRUE(bound.get() == first.get() && back_buffer().get() == first.get());
    std::vector<DWORD> numbers{front_buffer()(0, 0) & 255};
    for (UINT i = 0; i < count; ++i) numbers.push_back(read(back_buffer(i))(0, 0));
    return numbers;
  }
};

TEST_F(SwapChains, EffectsAndCounts) {
  for (const bool extended : {false, true}) {
    open("windows", extended);
    for (int number = 0; number <= 6; ++number) {
      const auto effect = static_cast<D3DSWAPEFFECT>(number);
      const bool exists = effect == D3DSWAPEFFECT_DISCARD || effect == D3DSWAPEFFECT_FLIP ||
                          effect == D3DSWAPEFFECT_COPY || (extended && effect == D3DSWAPEFFECT_FLIPEX);
      UINT most_buffers = extended ? 30 : 3;
      if (effect == D3DSWAPEFFECT_COPY) most_buffers = 1;
      for (const UINT count : {0, 1, 2, 3, 4, 30, 31}) {
        D3DPRESENT_PARAMETERS p = usual_parameters();
        p.SwapEffect = effect;
        p.BackBufferCount = count;
        const bool good = exists && count <= most_buffers;
        EXPECT_FAILS(try_parameters(p), good ? D3D_OK : D3DERR_INVALIDCALL,
                     good ? "" : "bad-present-parameters")
            << "effect " << number << ", " << count << " buffers";
      }
    }
  }
}

TEST_F(SwapChains, ModesIntervalsAndFormats) {
  for (const auto& [width, height] : {std::pair<UINT, UINT>{32, 32}, {801, 600}, {0, 0}}) {
    make_full_screen(parameters, width, height);
    EXPECT_REFUSED(try_parameters(parameters), "not-a-display-mode");
  }
  for (UINT interval = 0; interval <= 9; ++interval) {
    D3DPRESENT_PARAMETERS p = usual_parameters();
    p.PresentationInterval = interval;
    const bool suits_a_window =
        interval == D3DPRESENT_INTERVAL_DEFAULT || interval == D3DPRESENT_INTERVAL_ONE;
    EXPECT_RESULT(try_parameters(p), suits_a_window ? D3D_OK : D3DERR_INVALIDCALL);
    make_full_screen(p);
    const bool exists = suits_a_window || interval == D3DPRESENT_INTERVAL_TWO ||
                        interval == D3DPRESENT_INTERVAL_THREE || interval == D3DPRESENT_INTERVAL_FOUR;
    EXPECT_RESULT(try_parameters(p), exists ? D3D_OK : D3DERR_INVALIDCALL);
  }
  EXPECT_REFUSED(try_with([](auto& p) { p.FullScreen_RefreshRateInHz = 60; }), "bad-present-parameters");
  EXPECT_REFUSED(try_with([](auto& p) {
                   p.SwapEffect = D3DSWAPEFFECT_COPY;
                   p.MultiSampleType = D3DMULTISAMPLE_2_SAMPLES;
                 }),
                 "bad-present-parameters");
  EXPECT_REFUSED(try_with([](auto& p) { p.BackBufferFormat = D3DFMT_L8; }), "bad-format");
  EXPECT_REFUSED(try_with([](auto& p) { p.EnableAutoDepthStencil = TRUE; }), "bad-format");
}

TEST_F(SwapChains, DefaultsAreWrittenBack) {
  parameters.BackBufferFormat = D3DFMT_UNKNOWN;
  parameters.BackBufferCount = 0;
  open();
  EXPECT_EQ(parameters.BackBufferFormat, D3DFMT_X8R8G8B8);
  EXPECT_EQ(parameters.BackBufferCount, 1U);
}

TEST_F(SwapChains, Lookups) {
  Com<IDirect3DSwapChain9> additional;
  ASSERT_OK(device->CreateAdditionalSwapChain(&parameters, additional.out()));
  auto* chain = marker<IDirect3DSwapChain9>();
  EXPECT_REFUSED(device->GetSwapChain(1, &chain), "bad-argument");
  EXPECT_EQ(chain, nullptr);
  auto* s = marker<IDirect3DSurface9>();
  EXPECT_REFUSED(additional->GetBackBuffer(1, D3DBACKBUFFER_TYPE_MONO, &s), "bad-argument");
  EXPECT_EQ(s, marker<IDirect3DSurface9>());
  EXPECT_REFUSED(device->GetBackBuffer(0, 1, D3DBACKBUFFER_TYPE_MONO, &s), "bad-argument");
  EXPECT_EQ(s, nullptr);
  Surface buffer;
  EXPECT_OK(additional->GetBackBuffer(0, D3DBACKBUFFER_TYPE_RIGHT, buffer.out()));

  D3DPRESENT_PARAMETERS windowed = parameters;
  make_full_screen(parameters);
  EXPECT_REFUSED(device->CreateAdditionalSwapChain(&parameters, additional.out()), "full-screen-chain");
  open();
  EXPECT_REFUSED(device->CreateAdditionalSwapChain(&windowed, additional.out()), "full-screen-chain");
  EXPECT_EQ(front_buffer().values.size(), 640U * 480);
}

TEST_F(SwapChains, PresentMovesContents) {
  using Numbers = std::vector<DWORD>;  // the front buffer, then the back buffers
  EXPECT_EQ(after_presents(D3DSWAPEFFECT_COPY, 1, 1), (Numbers{1, 1}));
  EXPECT_EQ(after_presents(D3DSWAPEFFECT_DISCARD, 1, 1), (Numbers{1, 1}));
  EXPECT_EQ(after_presents(D3DSWAPEFFECT_DISCARD, 3, 1), (Numbers{1, 2, 3, 1}));
  EXPECT_EQ(after_presents(D3DSWAPEFFECT_FLIP, 2, 2), (Numbers{2, 0, 1}));
  EXPECT_EQ(after_presents(D3DSWAPEFFECT_FLIPEX, 1, 2), (Numbers{0, 1}));
  EXPECT_EQ(after_presents(D3DSWAPEFFECT_DISCARD, 2, 1, D3DMULTISAMPLE_4_SAMPLES), (Numbers{1, 2, 1}));
}

TEST_F(SwapChains, ALockedBufferIsNotRotated) {
  parameters.SwapEffect = D3DSWAPEFFECT_FLIP;
  parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
  open();
  const Surface buffer = back_buffer();
  const Locked locked(buffer);
  EXPECT_REFUSED(present(), "surface-locked");
}

TEST_F(SwapChains, PresentWithRectangles) {
  parameters.SwapEffect = D3DSWAPEFFECT_COPY;
  parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
  open();
  paint(back_buffer(), position_colour);
  ASSERT_OK(present(Area(10, 20, 30, 40), Area(-5, -8, 15, 12)));
  Pixels front = front_buffer();
  EXPECT_EQ(front(0, 0), position_colour(15, 28));
  EXPECT_EQ(std::ssize(front.values) - front.count(0xFF000000), 15 * 12);

  ASSERT_OK(present(Area(7, 9, 8, 10), Area(60, -100, 200, 3)));
  EXPECT_EQ(front_buffer().count(position_colour(7, 9)), 4 * 3);
  EXPECT_EQ(front_buffer()(14, 11), position_colour(29, 39));
  EXPECT_EQ(read(back_buffer())(63, 0), position_colour(63, 0));

  EXPECT_OK(present(Area(100, 100, 200, 200)));
  EXPECT_OK(present(nullptr, Area(INT32_MAX - 5, INT32_MIN, INT32_MAX, INT32_MIN + 5)));
  EXPECT_REFUSED(present(Area(5, 5, 1, 1)), "rect-inverted");
  EXPECT_REFUSED(present(nullptr, Area(INT32_MIN, 0, INT32_MAX, 5)), "bad-size");
}

TEST_F(SwapChains, PresentWithADirtyRegion) {
  struct {
    RGNDATAHEADER header{sizeof(RGNDATAHEADER), RDH_RECTANGLES, 2};
    RECT rects[2]{{1, 1, 3, 3}, {60, 62, 99, 99}};
  } region;
  device->ColorFill(back_buffer(), nullptr, 0xFFFFFFFF);
  ASSERT_OK(present(nullptr, nullptr, reinterpret_cast<const RGNDATA*>(&region)));
  EXPECT_EQ(front_buffer().count(0xFFFFFFFF), 4 + 8);
}

TEST_F(SwapChains, FrontBufferRules) {
  EXPECT_REFUSED(device->GetFrontBufferData(0, nullptr), "null-argument");
  EXPECT_REFUSED(device->GetFrontBufferData(0, plain(64, 64)), "not-system-pool");
  EXPECT_REFUSED(device->GetFrontBufferData(0, plain(64, 64, D3DFMT_R5G6B5, D3DPOOL_SYSTEMMEM)),
                 "bad-format");
  device->ColorFill(back_buffer(), nullptr, 0x00123456);
  ASSERT_OK(present());
  const Surface level = level_of(texture(80, 40, 1, 0, D3DPOOL_SYSTEMMEM));
  ASSERT_OK(device->GetFrontBufferData(0, level));
  EXPECT_EQ(read(level).count(0xFF123456), 64 * 40);
}

TEST_F(SwapChains, AnAdditionalOneHasItsOwnFrontBuffer) {
  Com<IDirect3DSwapChain9> chain;
  Surface back;
  ASSERT_OK(device->CreateAdditionalSwapChain(&parameters, chain.out()));
  ASSERT_OK(chain->GetBackBuffer(0, D3DBACKBUFFER_TYPE_MONO, back.out()));
  ASSERT_OK(device->ColorFill(back, nullptr, 0xFF123456));
  ASSERT_OK(chain->Present(nullptr, nullptr, nullptr, nullptr, 0));
  const Surface shown = plain(64, 64, kArgb, D3DPOOL_SYSTEMMEM);
  ASSERT_OK(chain->GetFrontBufferData(shown));
  EXPECT_EQ(read(shown).count(0xFF123456), 64 * 64);
  EXPECT_EQ(front_buffer().count(0xFF123456), 0);
}

TEST_F(SwapChains, AFullScreenOneReportsItsMode) {
  make_full_screen(parameters, 800, 600);
  open_ex();
  Com<IDirect3DSwapChain9Ex> chain;
  ASSERT_OK(swap_chain()->QueryInterface(__uuidof(IDirect3DSwapChain9Ex), chain.out_void()));
  D3DDISPLAYMODE mode{};
  D3DDISPLAYMODEEX mode_ex{sizeof mode_ex};
  D3DDISPLAYROTATION rotation{};
  D3DRASTER_STATUS raster{.ScanLine = 600};
  EXPECT_OK(chain->GetDisplayMode(&mode));
  EXPECT_OK(chain->GetDisplayModeEx(&mode_ex, &rotation));
  EXPECT_OK(chain->GetRasterStatus(&raster));
  EXPECT_EQ(std::tuple(mode.Width, mode.Height, mode.Format), std::tuple(800U, 600U, D3DFMT_X8R8G8B8));
  EXPECT_EQ(std::tuple(mode_ex.Width, mode_ex.Height, rotation),
            std::tuple(800U, 600U, D3DDISPLAYROTATION_IDENTITY));
  EXPECT_LT(raster.ScanLine, 600U);
}

// Only a lower bound, which a slow machine cannot break.
TEST_F(SwapChains, IntervalsPace) {
  make_full_screen(parameters);
  parameters.PresentationInterval = D3DPRESENT_INTERVAL_TWO;
  const auto start = std::chrono::steady_clock::now();
  open();
  for (int i = 0; i < 4; ++i) ASSERT_OK(present());
  D3DDISPLAYMODE mode{};
  device->GetDisplayMode(0, &mode);
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(7500 / mode.RefreshRate));
}

TEST_F(SwapChains, ExExtras) {
  open_ex();
  UINT value = 0;
  EXPECT_OK(device_ex->GetMaximumFrameLatency(&value));
  EXPECT_EQ(value, 3U);
  EXPECT_OK(device_ex->SetMaximumFrameLatency(30));
  EXPECT_REFUSED(device_ex->SetMaximumFrameLatency(31), "bad-argument");
  EXPECT_OK(device_ex->PresentEx(nullptr, nullptr, nullptr, nullptr, 0));
  EXPECT_OK(static_cast<IDirect3DSwapChain9Ex*>(swap_chain().get())->GetLastPresentCount(&value));
  EXPECT_EQ(value, 1U);

  D3DDISPLAYMODEEX mode{sizeof mode, 800, 600, 0, D3DFMT_X8R8G8B8};
  Com<IDirect3DDevice9Ex> second;
  EXPECT_OK(static_cast<IDirect3D9Ex*>(d3d.get())->CreateDeviceEx(
      0, D3DDEVTYPE_REF, nullptr, D3DCREATE_MIXED_VERTEXPROCESSING, &parameters, nullptr, second.out()));
  EXPECT_REFUSED(device_ex->ResetEx(&parameters, &mode), "bad-present-parameters");
  make_full_screen(parameters, 800, 600);
  EXPECT_OK(device_ex->ResetEx(&parameters, &mode));
  mode.Width = 0;
  EXPECT_OK(device_ex->GetDisplayModeEx(0, &mode, nullptr));
  EXPECT_EQ(mode.Width, 800U);
}

}  // namespace
