// Draws that span many tiles, batches and passes.
#include <atomic>
#include <thread>

#include "support/assembler.h"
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

// Frames that the program does not wait for, and all that it may do to what they still use.
class FramesInFlight : public LargeDraws {
 protected:
  enum class Waits { Never, AfterEachStep };

  Com<IDirect3DVertexBuffer9> buffer_of(const std::vector<Vertex>& vertices, DWORD usage = 0) {
    Com<IDirect3DVertexBuffer9> buffer;
    EXPECT_OK(device->CreateVertexBuffer(static_cast<UINT>(vertices.size() * sizeof(Vertex)), usage, 0,
                                         D3DPOOL_DEFAULT, buffer.out(), nullptr));
    write(buffer, vertices);
    return buffer;
  }
  static void write(IDirect3DVertexBuffer9* buffer, const std::vector<Vertex>& vertices, DWORD flags = 0) {
    void* data = nullptr;
    ASSERT_OK(buffer->Lock(0, 0, &data, flags));
    std::memcpy(data, vertices.data(), vertices.size() * sizeof(Vertex));
    EXPECT_OK(buffer->Unlock());
  }
  void scribble(IDirect3DTexture9* dxt) {
    for (UINT level = 0; level < dxt->GetLevelCount(); ++level) {
      const Surface surface = level_of(dxt, level);
      const Locked locked(surface);
      std::generate_n(locked.row(), locked.pitch() * ((describe(surface).Height + 3) / 4),
                      [&] { return static_cast<uint8_t>(random()); });
    }
  }

  // What is drawn shows in the sum of the frames, which StretchRect and a blended quad keep.
  void play(int steps, Waits waits) {
    constexpr UINT kTriangles = 300;
    const Texture streamed = texture(64, 64, 1, D3DUSAGE_DYNAMIC),
                  drawn = texture(kWidth, kHeight, 0, D3DUSAGE_RENDERTARGET | D3DUSAGE_AUTOGENMIPMAP),
                  compressed = texture(128, 128, 0, 0, D3DPOOL_MANAGED, D3DFMT_DXT5);
    IDirect3DTexture9* const textures[] = {streamed, drawn, compressed, nullptr};
    const Surface back = back_buffer(), side = level_of(drawn);
    auto steady = buffer_of(scattered(kTriangles, 30));
    const auto dynamic = buffer_of(scattered(kTriangles, 30), D3DUSAGE_DYNAMIC);
    scribble(compressed);
    set({{D3DRS_SRCBLEND, D3DBLEND_SRCALPHA},
         {D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA},
         {D3DRS_ALPHAFUNC, D3DCMP_GREATER},
         {D3DRS_ALPHAREF, 60},
         {D3DRS_STENCILFUNC, D3DCMP_GREATEREQUAL},
         {D3DRS_STENCILREF, 2},
         {D3DRS_STENCILPASS, D3DSTENCILOP_INCR}});
    set_filter(D3DTEXF_LINEAR);
    set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_LINEAR}});
    for (int step = 0; step < steps; ++step) {
      const auto left = static_cast<LONG>(random() % kWidth);
      const D3DRECT part{left, 0, left + 90, kHeight};
      switch (random() % 12) {
        case 0:
          paint(
              level_of(streamed), [&](int, int) { return static_cast<D3DCOLOR>(random()); }, D3DLOCK_DISCARD);
          break;
        case 1: paint(level_of(streamed), static_cast<D3DCOLOR>(random()), D3DLOCK_DISCARD); break;
        case 2: write(steady, scattered(kTriangles, 30)); break;
        case 3: steady = buffer_of(scattered(kTriangles, 30)); break;
        case 4: write(dynamic, scattered(kTriangles, 30), D3DLOCK_DISCARD); break;
        case 5: scribble(compressed); break;
        case 6: EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr)); break;
        case 7: EXPECT_OK(device->SetRenderTarget(0, random() % 3 ? back : side)); break;
        case 8:
          EXPECT_OK(device->Clear(1, &part, 1 + random() % 7, static_cast<D3DCOLOR>(random()), 1, 0));
          break;
        case 9: set_sampler({{D3DSAMP_SRGBTEXTURE, random() % 2}}); break;
        default: EXPECT_OK(device->SetTexture(0, textures[random() % 4]));
      }
      for (const auto state :
           {D3DRS_ALPHABLENDENABLE, D3DRS_ALPHATESTENABLE, D3DRS_STENCILENABLE, D3DRS_SPECULARENABLE})
        set({{state, random() % 3 == 0}});
      set({{D3DRS_ZWRITEENABLE, random() % 4 != 0},
           {D3DRS_COLORWRITEENABLE, random() % 8 ? 15 : random() % 16}});
      EXPECT_OK(device->SetStreamSource(0, random() % 3 ? steady : dynamic, 0, sizeof(Vertex)));
      EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLELIST, 0, random() % 2 ? kTriangles : 1 + random() % 8));
      if (waits == Waits::AfterEachStep) device->GetAvailableTextureMem();
    }
    EXPECT_OK(device->SetStreamSource(0, nullptr, 0, 0));
    EXPECT_OK(device->SetTexture(0, nullptr));
    EXPECT_OK(device->SetRenderTarget(0, back));
  }

  // The pictures after each of some short plays.
  std::vector<D3DCOLOR> pictures(const char* threads, Waits waits) {
    open_with_threads(threads);
    std::vector<D3DCOLOR> all;
    for (int round = 0; round < 6; ++round) {
      play(25, waits);
      const Pixels picture = read(back_buffer());
      all.insert(all.end(), picture.values.begin(), picture.values.end());
    }
    return all;
  }
};

// A draw that is finished before the next begins can neither be hidden by it, nor see its changes.
TEST_F(FramesInFlight, GiveTheBytesOfDrawsThatAreEachWaitedFor) {
  soft9_set_setting("TEXEL_CACHE_MB", "0");
  const std::vector<D3DCOLOR> one_by_one = pictures("1", Waits::AfterEachStep);
  EXPECT_LT(std::ranges::count(one_by_one, 0), std::ssize(one_by_one) / 4);
  for (const char* const cache : {"1", static_cast<const char*>(nullptr)}) {
    soft9_set_setting("TEXEL_CACHE_MB", cache);
    for (const char* const threads : {"1", "4"})
      EXPECT_TRUE(pictures(threads, Waits::Never) == one_by_one) << threads << " threads";
  }
}

TEST_F(FramesInFlight, MayBeResetAndReleased) {
  for (int round = 0; round < 4; ++round) {
    open_with_threads("4");
    play(12, Waits::Never);
    EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
    ASSERT_OK(device->Reset(&parameters));
    prepare();
    set({{D3DRS_ZENABLE, FALSE}});
    fill(0xFF123456, 0.5F, {0, 0, kWidth, kHeight});
    EXPECT_EQ(result().count(0xFF123456), kWidth * kHeight);
    play(12, Waits::Never);
    EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
    EXPECT_EQ(device.reset(), 0U);
  }
}

TEST_F(FramesInFlight, AreNotDisturbedByAThreadThatLoads) {
  const auto picture = [&](const char* threads, bool loads) {
    open_with_threads(threads);
    soft9_set_setting("THREADS", threads);
    open("windows", false, D3DCREATE_MULTITHREADED);
    prepare();
    EXPECT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0));
    std::atomic<bool> is_drawn = !loads;
    std::thread loader([&] {
      for (D3DCOLOR colour = 0; !is_drawn; ++colour) {
        const Surface from = plain(400, 400), to = target(400, 400);
        EXPECT_OK(device->ColorFill(from, nullptr, colour));
        EXPECT_OK(copy(from, to));
        EXPECT_EQ(Locked(to).row<D3DCOLOR>(399)[399], colour);
      }
    });
    play(60, Waits::Never);
    is_drawn = true;
    loader.join();
    return read(back_buffer()).values;
  };
  const std::vector<D3DCOLOR> alone = picture("1", false);
  for (const char* const threads : {"1", "3"})
    EXPECT_TRUE(picture(threads, true) == alone) << threads << " threads";
}

TEST_F(FramesInFlight, ADiscardingLockNeedNotWaitForDrawsThatRead) {
  open_with_threads("2");
  const Texture streamed = texture(1, 1, 1, D3DUSAGE_DYNAMIC);
  device->SetTexture(0, streamed);
  ASSERT_OK(soft9_hold_queue(device, TRUE));
  for (int i = 0; i < 3; ++i) {
    paint(level_of(streamed), 0xFF000001 + i, D3DLOCK_DISCARD | D3DLOCK_DONOTWAIT);
    fill(kWhite, 0.5F, {i, 0, i + 1, 1});
  }
  const Pixels got = result();
  for (int i = 0; i < 3; ++i) EXPECT_EQ(got(i, 0), 0xFF000001 + i);
}

TEST_F(LargeDraws, WhatHidesPartOfAPixelDoesNotMoveItsCentroid) {
  const auto picture = [&](bool waits, bool tests_alpha) {
    open_with_threads("1");
    const Surface samples = target(kWidth, kHeight, kArgb, 4),
                  depths = depth(kWidth, kHeight, D3DFMT_D24S8, 4);
    EXPECT_OK(device->SetRenderTarget(0, samples));
    EXPECT_OK(device->SetDepthStencilSurface(depths));
    EXPECT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0));
    Com<IDirect3DPixelShader9> colour;
    EXPECT_OK(device->CreatePixelShader(assemble("ps_2_0 | dcl v0 | mov oC0, v0").data(), colour.out()));
    EXPECT_OK(device->SetPixelShader(colour));
    for (int layer = 0; layer < 4; ++layer) {
      set({{D3DRS_ALPHATESTENABLE, tests_alpha && layer % 2},
           {D3DRS_ALPHAFUNC, D3DCMP_GREATER},
           {D3DRS_ALPHAREF, 60}});
      draw(D3DPT_TRIANGLELIST, scattered(1000, 12));
      if (waits) device->GetAvailableTextureMem();
    }
    return result().values;
  };
  for (const bool tests_alpha : {false, true})
    EXPECT_TRUE(picture(false, tests_alpha) == picture(true, tests_alpha)) << tests_alpha;
}

TEST_F(LargeDraws, LongSlantedTrianglesMissNoTile) {
  open_with_threads("1");
  set({{D3DRS_ZENABLE, FALSE},
       {D3DRS_ALPHABLENDENABLE, TRUE},
       {D3DRS_SRCBLEND, D3DBLEND_ONE},
       {D3DRS_DESTBLEND, D3DBLEND_ONE}});
  for (const float radius : {700.0F, 30000.0F, 90000.0F}) {
    clear();
    std::vector<Vertex> fan{{.x = between(0, kWidth), .y = between(0, kHeight), .diffuse = 1}};
    for (int i = 0; i <= 500; ++i) {
      const float angle = static_cast<float>(i % 500) * 0.01256637F;
      fan.push_back({.x = radius * std::cos(angle), .y = radius * std::sin(angle), .diffuse = 1});
    }
    draw(D3DPT_TRIANGLEFAN, fan);
    EXPECT_EQ(result().count(1), kWidth * kHeight) << radius;
  }
}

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
