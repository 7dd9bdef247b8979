// A draw costs what it touches. The queue is held, so that whatever draws keep is still there to be seen.
#include <fstream>

#include "support/fixed_function.h"

#ifdef _WIN32
#include <psapi.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace {

class Footprint : public FixedFunction {
 protected:
  void SetUp() override {
#ifdef SOFT9_SANITIZED
    GTEST_SKIP() << "Sanitizers keep freed memory";
#endif
  }

  // Reserved memory includes what has been allocated for queued work, but not touched yet.
  enum class Measure { Resident, Reserved };

  static double mebibytes(Measure measure) {
#ifdef _WIN32
    PROCESS_MEMORY_COUNTERS counters{};
    EXPECT_TRUE(K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters));
    return static_cast<double>(measure == Measure::Resident ? counters.WorkingSetSize
                                                            : counters.PagefileUsage) /
           (1 << 20);
#else
    double all = 0, resident = 0;
    EXPECT_TRUE(std::ifstream("/proc/self/statm") >> all >> resident);
    return (measure == Measure::Resident ? resident : all) * static_cast<double>(sysconf(_SC_PAGESIZE)) /
           (1 << 20);
#endif
  }

  // The most that the process grows by while a step is repeated.
  double growth(int steps, const std::function<void(int)>& step, Measure measure = Measure::Resident) {
    soft9_hold_queue(device, TRUE);
    const double before = mebibytes(measure);
    double most = before;
    for (int i = 0; i < steps; ++i) {
      step(i);
      if (i % (steps / 64 + 1) == 0) most = std::max(most, mebibytes(measure));
    }
    soft9_hold_queue(device, FALSE);
    return most - before;
  }
};

TEST_F(Footprint, OfAPassIsBoundedWhateverItsNumberOfDraws) {
  constexpr int kDraws = 64 * 64 * 100;
  set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}});
  select_argument(0, D3DTA_TFACTOR);
  const auto add_to_a_pixel = [&](int i) {
    const auto x = static_cast<float>(i % 64), y = static_cast<float>(i / 64 % 64);
    const Vertex corners[] = {{x, y}, {x + 1, y}, {x, y + 1}};
    device->SetRenderState(D3DRS_TEXTUREFACTOR, 1 + i % 2);
    device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, corners, sizeof(Vertex));
  };
  EXPECT_LT(growth(kDraws, add_to_a_pixel), 96 + 8);  // all the batches, and what keeps track of them
  expect_pixels([](int x, int) { return x % 2 ? 200U : 100U; }, 0);
}

TEST_F(Footprint, OfAPassIsBoundedWhateverItsVertices) {
  std::vector<Vertex> v(30000, {-9, -9});  // 1.3 MB, nearly all of it without area
  std::ranges::copy(std::array<Vertex, 3>{{{0, 0, 0, 1, 1}, {1, 0, 0, 1, 1}, {0, 1, 0, 1, 1}}}, v.end() - 3);
  set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}});
  EXPECT_LT(growth(200, [&](int) { draw(D3DPT_TRIANGLELIST, v); }), 96);
  EXPECT_EQ(result()(0, 0), 200U);
}

TEST_F(Footprint, OfDiscardedBuffersIsBounded) {
  std::vector<Vertex> v(100000, {0, 0, 0, 1, 1});
  const VertexBuffer buffer = vertex_buffer(v, D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC);
  device->SetStreamSource(0, buffer, 0, sizeof(Vertex));
  set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}});
  const auto refill_and_draw = [&](int) {
    overwrite(buffer.get(), v, D3DLOCK_DISCARD);
    device->DrawPrimitive(D3DPT_POINTLIST, 0, 1);
  };
  EXPECT_LT(growth(100, refill_and_draw), 192);  // of 440 MB written
  EXPECT_EQ(result()(0, 0), 100U);
}

TEST_F(Footprint, OfATextureIsItsOwnSize) {
  for (const D3DFORMAT format : {D3DFMT_DXT1, D3DFMT_A8}) {
    const Texture t = texture(4096, 4096, 1, 0, D3DPOOL_MANAGED, format);
    device->SetTexture(0, t);
    EXPECT_LT(growth(1, [&](int) { flat_quad(); }), 24) << format;  // a copy as A8R8G8B8 would take 64
  }
}

TEST_F(Footprint, HasNoCopyOfATargetThatIsBoundButNotSampled) {
  const Texture t = texture(4096, 4096, 1, D3DUSAGE_RENDERTARGET);
  const Surface corner = target(1, 1);
  device->SetRenderTarget(0, level_of(t));
  const auto finish = [&] {
    device->StretchRect(level_of(t), Area(0, 0, 1, 1), corner, nullptr, D3DTEXF_NONE);
    return Locked(corner).row<D3DCOLOR>()[0];
  };
  fill(kRed, 0, {0, 0, 4096, 4096});
  finish();
  device->SetTexture(0, t);
  device->SetTexture(1, t);
  select_argument(0, D3DTA_DIFFUSE);
  EXPECT_LT(growth(
                1, [&](int) { fill(kGreen); }, Measure::Reserved),
            24);
  EXPECT_COLOUR(finish(), kGreen, 0);
}

#ifndef _WIN32
// A block this large is mapped by itself, just below the mapping before it.
TEST_F(Footprint, EndsAtTheLastRowOfAnOddHeight) {
  constexpr LONG kWidth = 16384, kHeight = 1025;
  constexpr size_t kFenceBytes = 128 << 20;
  void* const fence = mmap(nullptr, kFenceBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(fence, MAP_FAILED);
  const Surface wide = target(kWidth, kHeight, D3DFMT_A8B8G8R8);
  device->SetRenderTarget(0, wide);
  fill(kGreen, 0, {kWidth - 8, kHeight - 1, kWidth, kHeight});
  EXPECT_COLOUR(Locked(wide).row<D3DCOLOR>(kHeight - 1)[kWidth - 1], kGreen, 0);
  munmap(fence, kFenceBytes);
}
#endif

}  // namespace
