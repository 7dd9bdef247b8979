// Counts and fails the library's allocations, by standing in for operator new and calloc.
#include <malloc.h>
#include <sys/resource.h>

#include <atomic>

#include "fuzz/api_calls.h"
#include "support/draw.h"

namespace {

std::atomic<int64_t> g_allocations = 0;
std::atomic<int64_t> g_failing = -1;  // the number of the one that fails

std::atomic<int64_t> g_large_left = INT64_MAX;  // of blocks of a mebibyte or more

bool next_fails() { return g_allocations++ == g_failing; }

void* allocate(size_t size, size_t alignment) {
  void* memory = nullptr;
  if (next_fails() || posix_memalign(&memory, alignment, size) != 0) throw std::bad_alloc();
  return memory;
}

}  // namespace

// The linker's names.
void* real_calloc(size_t count, size_t size) asm("__real_calloc");
void* failing_calloc(size_t count, size_t size) asm("__wrap_calloc");
void* failing_calloc(size_t count, size_t size) {
  return next_fails() || (count * size >= 1 << 20 && g_large_left-- <= 0) ? nullptr
                                                                          : real_calloc(count, size);
}

void* operator new(size_t size) { return allocate(size, 16); }
void* operator new(size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<size_t>(alignment));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { std::free(memory); }

namespace {

using Allocation = Draw;

// Each step is tried again if it fails, so the picture must come out right whichever allocation fails.
TEST_F(Allocation, EachMayFailAndTheDeviceStillWorks) {
  const std::vector<Vertex> corners = quad({0, 0, 200, 200}, 0xFF00FF00);
  for (int64_t failing = 0;; ++failing) {
    Texture t;
    Surface video, back, system;
    Com<IDirect3DStateBlock9> block;
    Com<IDirect3DQuery9> query;
    HDC dc = nullptr;
    parameters.BackBufferWidth = parameters.BackBufferHeight = 400;
    const std::function<HRESULT()> steps[] = {
        [&] { return (d3d = Com(Direct3DCreate9(D3D_SDK_VERSION))).get() ? D3D_OK : E_OUTOFMEMORY; },
        [&] {
          return d3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_HARDWARE_VERTEXPROCESSING,
                                   &parameters, device.out());
        },
        [&] { return device->Reset(&parameters); },
        [&] { return device->GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, back.out()); },
        [&] {
          return device->CreateOffscreenPlainSurface(64, 64, four_cc("NV12"), D3DPOOL_DEFAULT, video.out(),
                                                     nullptr);
        },
        [&] {
          return device->CreateOffscreenPlainSurface(400, 400, kArgb, D3DPOOL_SYSTEMMEM, system.out(),
                                                     nullptr);
        },
        [&] {
          return device->CreateTexture(8, 8, 0, D3DUSAGE_AUTOGENMIPMAP, D3DFMT_R16F, D3DPOOL_MANAGED, t.out(),
                                       nullptr);
        },
        [&] { return t->SetPrivateData(IID_IUnknown, "x", 2, 0); },
        [&] { return device->CreateStateBlock(D3DSBT_ALL, block.out()); },
        [&] { return device->CreateQuery(D3DQUERYTYPE_EVENT, query.out()); },
        [&] { return device->ColorFill(video, nullptr, D3DCOLOR_XYUV(235, 128, 128)); },
        [&] { return copy(video, back); },
        [&] { return device->SetFVF(D3DFVF_XYZRHW | kAttributesFvf); },
        [&] { return device->SetTexture(0, t); },
        [&] { return device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners.data(), sizeof(Vertex)); },
        [&] {
          return device->StretchRect(back, Area(0, 0, 300, 200), back, Area(100, 0, 400, 200), D3DTEXF_NONE);
        },
        [&] { return device->Present(nullptr, nullptr, nullptr, nullptr); },
        [&] { return system->GetDC(&dc); },
        [&] { return system->ReleaseDC(dc); },
        [&] { return device->GetFrontBufferData(0, system); },
    };
    int failures = 0;
    g_failing = g_allocations + failing;
    for (const auto& step : steps) {
      const HRESULT result = step();
      if (result == D3D_OK) continue;
      ++failures;
      EXPECT_RESULT(result, E_OUTOFMEMORY);
      ASSERT_OK(step());
    }
    const bool reached = g_allocations > g_failing.exchange(-1);
    ASSERT_LE(failures, 1);
    const Pixels pixels = read(system);
    ASSERT_EQ(std::pair(pixels.count(0xFF00FF00), pixels.count(kWhite)), std::pair(60000L, 100000L))
        << "allocation " << failing;
    if (reached) continue;
    EXPECT_GT(failing, 50);
    return;
  }
}

TEST_F(Allocation, ALargeDrawMakesDoWithTheBatchesThatItHas) {
  std::vector<Vertex> triangles;
  for (int i = 0; i < 64 * 64 * 37; ++i) {
    const std::vector<Vertex> corners = quad({i % 64, i / 64 % 64, i % 64 + 1, i / 64 % 64 + 1}, 1);
    for (const int corner : {0, 1, 2, 2, 1, 3}) triangles.push_back(corners[corner]);
  }
  for (const char* const threads : {"1", "3"}) {
    open_on("avx512", threads);
    prepare();
    set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_SRCBLEND, D3DBLEND_ONE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}});
    g_large_left = 4;
    draw(D3DPT_TRIANGLELIST, triangles);
    EXPECT_LT(g_large_left.exchange(INT64_MAX), 0);
    EXPECT_EQ(result().count(37), 64 * 64);
  }
}

TEST_F(Allocation, ASteadyStreamOfBlitsMakesNone) {
  const Surface video = plain(720, 480, four_cc("NV12")), wide = target(853, 480, D3DFMT_A16B16G16R16F),
                back = back_buffer();
  const auto frame = [&] {
    { const Locked decoding(video); }
    EXPECT_OK(device->ColorFill(wide, nullptr, 0));
    EXPECT_OK(copy(video, wide));
    EXPECT_OK(device->StretchRect(wide, nullptr, back, nullptr, D3DTEXF_LINEAR));
    EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
  };
  frame();
  const int64_t before = g_allocations;
  for (int i = 0; i < 20; ++i) frame();
  EXPECT_EQ(g_allocations, before);
}

// A sanitizer's own bookkeeping rules both of these out.
#ifndef SOFT9_SANITIZED
TEST_F(Allocation, MillionsOfMixedCallsLeaveMemoryFlat) {
  // With workers, the number of batches that a device has come to need would depend on their timing.
  ApiCalls calls(true, "windows", "1");
  IDirect3DDevice9& wild = calls.device();
  Com<IDirect3DStateBlock9> first_state;
  ASSERT_OK(wild.CreateStateBlock(D3DSBT_ALL, first_state.out()));
  const auto draw_with_program = [&](DWORD number) {
    wild.SetRenderState(D3DRS_ALPHABLENDENABLE, TRUE);
    wild.SetRenderState(D3DRS_ALPHATESTENABLE, TRUE);
    wild.SetRenderState(D3DRS_SRCBLEND, 1 + number % 10);
    wild.SetRenderState(D3DRS_DESTBLEND, 1 + number / 10 % 10);
    wild.SetRenderState(D3DRS_ALPHAFUNC, 1 + number / 100 % 8);
    wild.SetRenderState(D3DRS_COLORWRITEENABLE, 1 + number / 800);
    const std::array<float, 7> point{};
    EXPECT_OK(wild.DrawPrimitiveUP(D3DPT_POINTLIST, 1, point.data(), sizeof point));
  };
  const auto in_use_after = [&](size_t count) {
    std::vector<uint8_t> bytes(100'000);
    for (size_t made = 0; made < count; made += calls.run(bytes))
      for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    wild.EndStateBlock(Com<IDirect3DStateBlock9>().out());
    EXPECT_OK(calls.recover());
    EXPECT_OK(first_state->Apply());
    // The cache of programs gives up any room that it has gained, and is then filled with known ones.
    for (DWORD i = 0; i < 40'000; ++i) draw_with_program(i % 2);
    for (DWORD i = 0; i < 4'000; ++i) draw_with_program(i);
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const size_t with_full_caches = in_use_after(1'500'000);
  EXPECT_LT(in_use_after(1'000'000), with_full_caches + (64 << 10));
}

TEST_F(Allocation, LimitsHoldInOneGibibyteOfAddressSpace) {
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  const rlimit capped{1 << 30, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &capped), 0);
  Surface s;
  EXPECT_REFUSED(
      device->CreateOffscreenPlainSurface(1 << 20, 1 << 20, kArgb, D3DPOOL_DEFAULT, s.out(), nullptr),
      "bad-size");
  EXPECT_FAILS(device->CreateOffscreenPlainSurface(16384, 16384, D3DFMT_A32B32G32R32F, D3DPOOL_DEFAULT,
                                                   s.out(), nullptr),
               D3DERR_OUTOFVIDEOMEMORY, "over-budget");
  for (const D3DPOOL pool : {D3DPOOL_DEFAULT, D3DPOOL_SYSTEMMEM})
    EXPECT_FAILS(device->CreateOffscreenPlainSurface(16384, 16384, kArgb, pool, s.out(), nullptr),
                 E_OUTOFMEMORY, "out-of-memory");
  EXPECT_OK(copy(plain(8, 8), back_buffer()));
  setrlimit(RLIMIT_AS, &before);
}
#endif

}  // namespace
