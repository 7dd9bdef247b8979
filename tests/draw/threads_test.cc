// Draws that span many tiles, batches and passes.
#include "support/draw.h"

namespace {

class LargeDraws : public Draw {
 protected:
  static constexpr int kWidth = 530, kHeight = 150;

  void open_with_threads(const char* threads) {
    parameters.BackBufferWidth = kWidth;
    parameters.BackBufferHeight = kHeight;
    parameters.EnableAutoDepthStencil = TRUE;
    parameters.AutoDepthStencilFormat = D3DFMT_D24S8;
    open_on("avx512", threads);
    prepare();
    random.seed(1);
    EXPECT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0));
  }

  std::vector<Vertex> scattered(int triangles, float side) {
    std::vector<Vertex> v;
    for (int i = 0; i < triangles; ++i) {
      const float x = between(0, kWidth), y = between(0, kHeight);
      for (int corner = 0; corner < 3; ++corner)
        v.push_back({x + between(-side, side),
                     y + between(-side, side),
                     between(0, 1),
                     1,
                     static_cast<D3DCOLOR>(random()),
                     0,
                     {between(0, 1), between(0, 1)}});
    }
    return v;
  }

  // Each step changes something that draws before it may still be reading.
  Pixels mixed_frame(const char* threads) {
    open_with_threads(threads);
    const Texture locked = noise(64, 64), drawn = texture(kWidth, kHeight, 1, D3DUSAGE_RENDERTARGET);
    const Surface back = back_buffer(), side = level_of(drawn);
    set({{D3DRS_SRCBLEND, D3DBLEND_SRCALPHA}, {D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA}});
    for (int step = 0; step < 60; ++step) {
      switch (random() % 5) {
        case 0: paint(level_of(locked), [&](int, int) { return static_cast<D3DCOLOR>(random()); }); break;
        case 1: EXPECT_OK(device->SetRenderTarget(0, random() % 2 ? back : side)); break;
        case 2: EXPECT_OK(copy(back, side)); break;
        case 3: EXPECT_OK(device->SetTexture(0, random() % 2 ? locked : drawn)); break;
        default:
          for (const auto state : {D3DRS_ALPHABLENDENABLE, D3DRS_ZENABLE, D3DRS_SPECULARENABLE})
            set({{state, random() % 2}});
      }
      draw(D3DPT_TRIANGLELIST, step % 4 ? scattered(20, 60) : scattered(5000, 4));
    }
    return read(back);
  }
};

TEST_F(LargeDraws, KeepTheirOrderAcrossPasses) {
  // Sums saturate, so each order of these four draws leaves other values.
  std::vector<Vertex> layer;
  for (int y = 0; y < kHeight; y += 2) {
    for (int x = 0; x < kWidth; ++x) {
      const std::vector<Vertex> corners = quad({x, y, x + 1, y + 2}, D3DCOLOR_ARGB(0, 0, y, x % 256));
      for (const int i : {0, 1, 2, 2, 1, 3}) layer.push_back(corners[i]);
    }
  }
  open_with_threads("4");
  set({{D3DRS_ZENABLE, FALSE},
       {D3DRS_ALPHABLENDENABLE, TRUE},
       {D3DRS_SRCBLEND, D3DBLEND_ONE},
       {D3DRS_DESTBLEND, D3DBLEND_ONE}});
  for (const DWORD op : {D3DBLENDOP_REVSUBTRACT, D3DBLENDOP_ADD, D3DBLENDOP_ADD, D3DBLENDOP_REVSUBTRACT}) {
    set({{D3DRS_BLENDOP, op}});
    draw(D3DPT_TRIANGLELIST, layer);
  }
  const auto left_of = [](int value) { return std::min(2 * value, 255) - value; };
  expect_pixels([&](int x, int y) { return D3DCOLOR_ARGB(0, 0, left_of(y / 2 * 2), left_of(x % 256)); }, 0);
}

TEST_F(LargeDraws, GiveTheSameBytesQueuedAndSynchronous) {
  const Pixels synchronous = mixed_frame("1");
  EXPECT_LT(synchronous.count(0), kWidth * kHeight / 10);
  EXPECT_TRUE(mixed_frame("4").values == synchronous.values);
}

// A rectangle and its two halves take different routes, which round this green differently.
TEST_F(LargeDraws, AQuadIsTheSameWhereverItFallsInItsBatch) {
  const Texture green = texture(1, 1, 1, 0, D3DPOOL_MANAGED, D3DFMT_A8R3G3B2);
  *Locked(level_of(green)).row<WORD>() = 0xFF10;
  device->SetTexture(0, green);
  const std::vector<Vertex> q = quad({0, 0, 64, 64}, 0xFF006100);
  const auto after_points = [&](size_t count) {
    draw(D3DPT_POINTLIST, std::vector<Vertex>(count, {.x = -9, .y = -9}));
    draw(D3DPT_TRIANGLESTRIP, q);
    return result().values;
  };
  const std::vector<D3DCOLOR> early = after_points(1);
  EXPECT_COLOUR(early[0], 0xFF003700, 1);
  for (const size_t count : {4094, 4095, 4096}) EXPECT_TRUE(after_points(count) == early) << count;
}

}  // namespace
