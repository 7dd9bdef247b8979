// Asynchronous work, and threads.
#include <algorithm>
#include <thread>

#include "support/api.h"

namespace {

class Queue : public Api {
 protected:
  std::vector<D3DCOLOR> random_session(uint32_t seed, const char* threads);
  D3DLOCKED_RECT locked{};
};

TEST_F(Queue, ABusySurfaceIsStillDrawingThenRight) {
  const Surface src = plain(200, 200), dst = target(400, 400), bystander = target(400, 400),
                idle = plain(8, 8);
  paint(src, position_colour);
  Com<IDirect3DQuery9> event;
  ASSERT_OK(device->CreateQuery(D3DQUERYTYPE_EVENT, event.out()));
  ASSERT_OK(soft9_hold_queue(device, TRUE));
  ASSERT_OK(device->ColorFill(bystander, nullptr, 1));
  ASSERT_OK(copy(src, dst));
  ASSERT_OK(event->Issue(D3DISSUE_END));
  for (IDirect3DSurface9* const busy : {src.get(), dst.get()})
    EXPECT_FAILS(busy->LockRect(&locked, nullptr, D3DLOCK_DONOTWAIT), D3DERR_WASSTILLDRAWING,
                 "still-drawing");
  EXPECT_NO_THROW(Locked(idle, nullptr, D3DLOCK_DONOTWAIT));

  // A lock that waits does the work that it needs, and no other.
  EXPECT_EQ(Locked(dst).row<D3DCOLOR>(399)[398], position_colour(199, 199));
  EXPECT_NO_THROW(Locked(src, nullptr, D3DLOCK_DONOTWAIT));
  EXPECT_RESULT(bystander->LockRect(&locked, nullptr, D3DLOCK_DONOTWAIT), D3DERR_WASSTILLDRAWING);
  BOOL done = TRUE;
  EXPECT_RESULT(event->GetData(&done, sizeof done, D3DGETDATA_FLUSH), S_FALSE);
  EXPECT_FALSE(done);

  // The worker does the rest by itself.
  ASSERT_OK(soft9_hold_queue(device, FALSE));
  while (event->GetData(&done, sizeof done, 0) == S_FALSE) std::this_thread::yield();
  EXPECT_TRUE(done);
  EXPECT_EQ(Locked(bystander, nullptr, D3DLOCK_DONOTWAIT).row<D3DCOLOR>(399)[399], 1U);
}

TEST_F(Queue, PresentAndGetDcWait) {
  const Surface a = target(64, 64), b = target(64, 64);
  ASSERT_OK(soft9_hold_queue(device, TRUE));
  ASSERT_OK(device->ColorFill(a, nullptr, 1));
  ASSERT_OK(device->ColorFill(b, nullptr, 2));
  EXPECT_RESULT(a->LockRect(&locked, nullptr, D3DLOCK_DONOTWAIT), D3DERR_WASSTILLDRAWING);
  HDC dc = nullptr;
  ASSERT_OK(a->GetDC(&dc));
  ASSERT_OK(a->ReleaseDC(dc));
  EXPECT_EQ(Locked(a, nullptr, D3DLOCK_DONOTWAIT).row<D3DCOLOR>(63)[63], 1U);
  EXPECT_RESULT(b->LockRect(&locked, nullptr, D3DLOCK_DONOTWAIT), D3DERR_WASSTILLDRAWING);
  ASSERT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
  EXPECT_EQ(Locked(b, nullptr, D3DLOCK_DONOTWAIT).row<D3DCOLOR>(63)[63], 2U);
}

TEST_F(Queue, OneThreadIsSynchronous) {
  soft9_set_setting("threads", "1");
  open();
  const Surface s = target(1000, 1000);
  soft9_hold_queue(device, TRUE);
  ASSERT_OK(device->ColorFill(s, nullptr, 1));
  EXPECT_EQ(Locked(s, nullptr, D3DLOCK_DONOTWAIT).row<D3DCOLOR>(999)[999], 1U);
}

std::vector<D3DCOLOR> Queue::random_session(uint32_t seed, const char* threads) {
  soft9_set_setting("threads", threads);
  open();
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto area = [&] {
    const int left = below(40), top = below(40), most = below(3) ? 280 : 20;
    const int right = left + 1 + below(most);
    return Area(left, top, right, top + 1 + below(most));
  };
  const Texture mipped = texture(320, 320, 0, D3DUSAGE_RENDERTARGET | D3DUSAGE_AUTOGENMIPMAP);
  std::array surfaces{target(320, 320),           target(320, 320), target(320, 320, D3DFMT_R5G6B5),
                      target(320, 320, kArgb, 2), level_of(mipped), plain(320, 320, four_cc("NV12"))};
  const Surface system = plain(320, 320, kArgb, D3DPOOL_SYSTEMMEM);
  device->SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
  device->SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
  device->SetSamplerState(0, D3DSAMP_MIPFILTER, D3DTEXF_POINT);

  std::vector<D3DCOLOR> seen;
  for (int step = 0; step < 250; ++step) {
    const Surface& src = surfaces[below(6)];
    const Surface& dst = surfaces[below(5)];
    const Area from = area(), to = below(3) ? area() : from;
    switch (below(12)) {
      case 0: device->ColorFill(dst, to, random()); break;
      case 1: Locked(surfaces[5]).picture().randomise(random); break;
      case 2:
        seen.push_back(
            Locked(surfaces[below(2)], nullptr, D3DLOCK_READONLY).row<D3DCOLOR>(from.top)[from.left]);
        break;
      case 3: device->UpdateSurface(system, from, dst, nullptr); break;
      case 4: device->GetRenderTargetData(src, system); break;
      case 5: surfaces[1] = target(320, 320); break;
      case 6: soft9_hold_queue(device, below(2)); break;
      case 7:
      case 8: {
        struct {
          float x, y, z, rhw;
          D3DCOLOR colour;
          float u, v;
        } corners[3];
        for (auto& c : corners)
          c = {static_cast<float>(below(320)),
               static_cast<float>(below(320)),
               0,
               1,
               static_cast<D3DCOLOR>(random()),
               static_cast<float>(below(4)),
               static_cast<float>(below(4))};
        device->SetRenderTarget(0, dst);
        device->SetTexture(0, below(2) ? mipped.get() : nullptr);
        device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, corners, sizeof corners[0]);
        break;
      }
      default: device->StretchRect(src, from, dst, to, static_cast<D3DTEXTUREFILTERTYPE>(below(3)));
    }
  }
  for (const Surface& s : surfaces) std::ranges::copy(read(s).values, std::back_inserter(seen));
  return seen;
}

TEST_F(Queue, RandomCallsGiveTheSameBytesQueuedAndSynchronous) {
  for (uint32_t seed = 0; seed < 4; ++seed)
    EXPECT_TRUE(random_session(seed, "1") == random_session(seed, seed % 2 ? "2" : "5")) << seed;
}

TEST_F(Queue, AMultithreadedDeviceTakesCallsFromSeveralThreads) {
  open("windows", false, D3DCREATE_MULTITHREADED);
  const Texture shared = texture(4, 4, 1, 0, D3DPOOL_MANAGED);
  std::vector<std::jthread> threads;
  for (D3DCOLOR id = 1; id <= 4; ++id) {
    threads.emplace_back([&, id] {
      for (D3DCOLOR round = 0; round < 40; ++round) {
        const Surface src = plain(16, 16), dst = target(400, 400), level = level_of(shared);
        paint(src, id << 8 | round);
        device->SetTexture(id, shared);
        EXPECT_OK(device->StretchRect(src, nullptr, dst, nullptr, D3DTEXF_LINEAR));
        EXPECT_EQ(Locked(dst).row<D3DCOLOR>(399)[399], id << 8 | round);
      }
    });
  }
}

TEST_F(Queue, ALockThatWillNotWaitSucceedsWhilePresentsCopyRuns) {
  parameters.BackBufferWidth = parameters.BackBufferHeight = 1024;
  parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
  open();
  for (const D3DCOLOR colour : {0xFF102030, 0xFF405060}) {
    device->ColorFill(back_buffer(), nullptr, colour);
    ASSERT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
    paint(back_buffer(), 0, D3DLOCK_DONOTWAIT);
    EXPECT_EQ(front_buffer().count(colour), 1024 * 1024);
  }
}

}  // namespace
