// Present's waits, flags and statistics.
#include <atomic>
#include <thread>

#include "support/api.h"

namespace {

class Pacing : public Api {
 protected:
  Pacing() {
    parameters.PresentationInterval = D3DPRESENT_INTERVAL_ONE;
    parameters.SwapEffect = D3DSWAPEFFECT_FLIPEX;
    parameters.BackBufferCount = 2;
    open("windows", true, D3DCREATE_MULTITHREADED);
    EXPECT_OK(swap_chain()->QueryInterface(__uuidof(IDirect3DSwapChain9Ex), chain.out_void()));
  }

  HRESULT present(DWORD flags = 0) { return device_ex->PresentEx(nullptr, nullptr, nullptr, nullptr, flags); }

  D3DPRESENTSTATS statistics() {
    D3DPRESENTSTATS stats{};
    EXPECT_OK(chain->GetPresentStats(&stats));
    return stats;
  }

  // In how many of 20 waits a decoder's thread got many locks.
  int waits_shared(const std::function<void()>& wait) {
    const Surface frame = plain(16, 16);
    std::atomic<int> locks = 0;
    const std::jthread decoder([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++locks) const Locked locked(frame);
    });
    int shared = 0;
    for (int i = 0; i < 20; ++i) {
      const int before = locks;
      wait();
      if (locks - before > 50) ++shared;
    }
    return shared;
  }

  Com<IDirect3DSwapChain9Ex> chain;
};

TEST_F(Pacing, TheUserCanHoldBackAProgramThatWouldNotWait) {
  parameters.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
  parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
  for (const auto& [name, value] : {std::pair{"max_fps", "50"}, {"vsync", "on"}}) {
    soft9_set_setting(name, value);
    open();
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < 12; ++frame) EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
    EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(8 * 1000 / 60)) << name;
    soft9_set_setting(name, nullptr);
  }
}

TEST_F(Pacing, WithVsyncOffPresentIsNeverTooEarly) {
  soft9_set_setting("vsync", "off");
  soft9_set_setting("threads", "1");
  open_ex();
  for (int frame = 0; frame < 50; ++frame) EXPECT_OK(present(D3DPRESENT_DONOTWAIT));
}

TEST_F(Pacing, OtherThreadsHaveTheDeviceWhileOneWaitsForARefresh) {
  EXPECT_GE(waits_shared([&] { EXPECT_OK(present()); }), 10);
  EXPECT_GE(waits_shared([&] { EXPECT_OK(device_ex->WaitForVBlank(0)); }), 10);
}

TEST_F(Pacing, DoNotFlipKeepsTheFrameAndTheBuffers) {
  constexpr DWORD kDoNotFlip = 4;  // D3DPRESENT_DONOTFLIP, which MinGW's header lacks
  device->ColorFill(back_buffer(), nullptr, 0xFF111111);
  ASSERT_OK(present());
  device->ColorFill(back_buffer(), nullptr, 0xFF222222);
  ASSERT_OK(present(kDoNotFlip));
  EXPECT_EQ(front_buffer()(5, 5), 0xFF111111);
  EXPECT_EQ(read(back_buffer())(5, 5), 0xFF222222);
}

TEST_F(Pacing, StatisticsTellWhenTheLastFrameWasShown) {
  ASSERT_OK(present());
  const D3DPRESENTSTATS first = statistics();
  for (int i = 0; i < 3; ++i) ASSERT_OK(device_ex->WaitForVBlank(0));
  const D3DPRESENTSTATS idle = statistics();
  EXPECT_EQ(idle.PresentCount, 1U);
  EXPECT_EQ(idle.PresentRefreshCount, first.PresentRefreshCount);
  EXPECT_GE(idle.SyncRefreshCount, first.SyncRefreshCount + 3);

  LARGE_INTEGER ticks_a_second{.QuadPart = 1'000'000'000};
#ifdef _WIN32
  QueryPerformanceFrequency(&ticks_a_second);
#endif
  D3DDISPLAYMODE mode{};
  device->GetDisplayMode(0, &mode);
  const auto ticks = static_cast<double>(idle.SyncQPCTime.QuadPart - first.SyncQPCTime.QuadPart);
  EXPECT_NEAR(ticks / static_cast<double>(ticks_a_second.QuadPart) * mode.RefreshRate,
              idle.SyncRefreshCount - first.SyncRefreshCount, 0.9);

  for (int i = 0; i < 3; ++i) ASSERT_OK(present());
  EXPECT_EQ(statistics().PresentCount, 4U);
  EXPECT_GE(statistics().PresentRefreshCount, idle.SyncRefreshCount + 2);
}

}  // namespace
