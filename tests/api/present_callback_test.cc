// soft9_set_present_callback
#include "support/api.h"

namespace {

class PresentCallback : public Api {
 protected:
  static void take(const soft9_frame* frame, void* context) {
    auto& self = *static_cast<PresentCallback*>(context);
    ++self.frames;
    self.last = *frame;
    self.pixels = {frame->width};
    for (int y = 0; y < frame->height; ++y) {
      const auto* const row =
          reinterpret_cast<const D3DCOLOR*>(static_cast<const char*>(frame->bits) + y * frame->pitch);
      for (int x = 0; x < frame->width; ++x) self.pixels.values.push_back(row[x] | 0xFF000000);
    }
  }

  void listen(soft9_present_callback callback = take) {
    ASSERT_OK(soft9_set_present_callback(swap_chain(), callback, this));
  }

  void present(D3DCOLOR colour) {
    ASSERT_OK(device->ColorFill(back_buffer(), nullptr, colour));
    ASSERT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
  }

  int frames = 0;
  soft9_frame last{};
  Pixels pixels;
};

TEST_F(PresentCallback, GetsEachBackBuffersOwnMemoryOnceItIsDrawn) {
  parameters.BackBufferWidth = 700;
  parameters.BackBufferHeight = 500;
  parameters.BackBufferCount = 2;
  parameters.SwapEffect = D3DSWAPEFFECT_FLIP;
  parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
  parameters.PresentationInterval = D3DPRESENT_INTERVAL_ONE;
  open("windows", false, D3DCREATE_MULTITHREADED);
  listen();
  soft9_hold_queue(device, TRUE);
  for (const D3DCOLOR colour : {0xFF102030, 0xFF405060, 0xFF708090}) {
    const void* const memory = Locked(back_buffer()).row();
    present(colour);
    EXPECT_EQ(last.bits, memory);
    EXPECT_NE(last.bits, Locked(back_buffer()).row());
    EXPECT_EQ(pixels.count(colour), 700 * 500);
  }
  EXPECT_EQ(frames, 3);
  EXPECT_EQ(last.format, kArgb);
}

TEST_F(PresentCallback, OtherBackBuffersAreConvertedOrResolved) {
  listen();
  parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
  parameters.Flags = 0;
  parameters.BackBufferWidth = 33;
  for (const auto& [format, samples] :
       {std::pair(D3DFMT_R5G6B5, D3DMULTISAMPLE_NONE), std::pair(kArgb, D3DMULTISAMPLE_4_SAMPLES)}) {
    parameters.BackBufferFormat = format;
    parameters.MultiSampleType = samples;
    ASSERT_OK(device->Reset(&parameters));
    const D3DCOLOR colour = samples ? 0xFF123456 : 0xFFFF00FF;
    present(colour);
    EXPECT_EQ(last.format, D3DFMT_X8R8G8B8);
    EXPECT_EQ(pixels.count(colour), 33 * 64);
  }
}

TEST_F(PresentCallback, FullScreenHasItsGammaRamp) {
  parameters.Windowed = FALSE;
  parameters.BackBufferWidth = 640;
  parameters.BackBufferHeight = 480;
  parameters.SwapEffect = D3DSWAPEFFECT_COPY;
  open();
  listen();
  D3DGAMMARAMP ramp{};
  device->GetGammaRamp(0, &ramp);
  ramp.red[0x10] = 0xEE00;
  device->SetGammaRamp(0, 0, &ramp);
  present(0xFF102030);
  EXPECT_EQ(pixels.count(0xFFEE2030), 640 * 480);
  EXPECT_EQ(read(back_buffer())(0, 0), 0xFF102030);
}

TEST_F(PresentCallback, IsToldPresentsArgumentsButNotOfRefusedOnes) {
  listen();
  const RECT from{1, 2, 3, 4}, to{5, 6, 70, 80};
  const RGNDATA dirty{{sizeof(RGNDATAHEADER), RDH_RECTANGLES}};
  const HWND widget = reinterpret_cast<HWND>(marker<int>());
  ASSERT_OK(device->Present(&from, &to, widget, &dirty));
  EXPECT_TRUE(last.source_rect == &from && last.dest_rect == &to);
  EXPECT_TRUE(last.window_override == widget && last.dirty_region == &dirty);
  EXPECT_REFUSED(device->Present(Area(3, 3, 1, 1), nullptr, nullptr, nullptr), "rect-inverted");
  EXPECT_EQ(frames, 1);
  EXPECT_REFUSED(soft9_set_present_callback(nullptr, take, this), "null-argument");
}

TEST_F(PresentCallback, TakesThePlaceOfTheFrontBufferUntilItIsRemoved) {
  present(0xFF000001);
  listen();
  present(0xFF000002);
  EXPECT_EQ(front_buffer()(0, 0), 0xFF000001);
  listen(nullptr);
  present(0xFF000003);
  EXPECT_EQ(front_buffer()(0, 0), 0xFF000003);
  EXPECT_EQ(frames, 1);
}

TEST_F(PresentCallback, BelongsToOneSwapChain) {
  Com<IDirect3DSwapChain9> second;
  parameters.BackBufferWidth = 20;
  ASSERT_OK(device->CreateAdditionalSwapChain(&parameters, second.out()));
  ASSERT_OK(soft9_set_present_callback(second, take, this));
  present(0);
  ASSERT_OK(second->Present(nullptr, nullptr, nullptr, nullptr, 0));
  EXPECT_EQ(std::pair(frames, last.width), std::pair(1, 20));
}

}  // namespace
