// Fibers and audio threads have small stacks.
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "fuzz/api_calls.h"
#include "support/assembler.h"
#include "support/draw.h"

namespace {

// A stack above one guard page, and below that, memory that stands for another thread's.
class SmallStack {
 public:
  explicit SmallStack(size_t bytes) : bytes_(bytes) { mprotect(memory_ + kNeighbour, kPage, PROT_NONE); }
  SmallStack(const SmallStack&) = delete;
  SmallStack& operator=(const SmallStack&) = delete;
  ~SmallStack() { munmap(memory_, kNeighbour + kPage + bytes_); }

  // In a child process, which may crash. Says whether the body returned.
  [[nodiscard]] bool runs(const std::function<void()>& body) const {
    const pid_t child = fork();
    if (child == 0) {
      static const std::function<void()>& task = body;
      ucontext_t caller{}, fiber{};
      getcontext(&fiber);
      fiber.uc_stack = {.ss_sp = memory_ + kNeighbour + kPage, .ss_size = bytes_};
      fiber.uc_link = &caller;
      makecontext(
          &fiber, [] { task(); }, 0);
      swapcontext(&caller, &fiber);
      _exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int ending = -1;
    waitpid(child, &ending, 0);
    return ending == 0;
  }

  [[nodiscard]] bool neighbour_untouched() const {
    return std::count(memory_, memory_ + kNeighbour, 0) == kNeighbour;
  }

 private:
  static constexpr ptrdiff_t kNeighbour = 256 << 10;
  static constexpr size_t kPage = 4096;
  size_t bytes_;
  uint8_t* memory_ = static_cast<uint8_t*>(
      mmap(nullptr, kNeighbour + kPage + bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
};

class Stack : public Draw {
 protected:
  void blit_every_pair() {
    for (const model::Spec& to : model::colour_formats()) {
      if (!to.renderable) continue;
      const Surface same = target(40, 8, static_cast<D3DFORMAT>(to.id)),
                    larger = target(70, 9, static_cast<D3DFORMAT>(to.id));
      for (const model::Spec& from : model::colour_formats()) {
        const Surface source = plain(40, 8, static_cast<D3DFORMAT>(from.id));
        copy(source, same);
        for (const auto filter : {D3DTEXF_POINT, D3DTEXF_LINEAR})
          device->StretchRect(source, nullptr, larger, nullptr, filter);
      }
      copy(target(40, 8, static_cast<D3DFORMAT>(to.id), 4), larger);
    }
  }

  void draw_and_present() {
    device->SetTexture(0, noise(16, 16));
    set_filter(D3DTEXF_LINEAR);
    set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_SRCBLEND, D3DBLEND_SRCALPHA}, {D3DRS_SRGBWRITEENABLE, TRUE}});
    draw(D3DPT_TRIANGLELIST, {{-9e6F, 0}, {60, 5}, {20, 9e6F}});
    fill(0x80FFFFFF);
    EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
    EXPECT_OK(device->Reset(&parameters));
  }
};

TEST_F(Stack, EveryCallFitsIn32KiB) {
  const SmallStack stack(32 << 10);
  for (const auto& [simd, threads] : kMachines) {
    EXPECT_TRUE(stack.runs([&, set = simd] {
      open_on(set, "1");
      prepare();
      blit_every_pair();
      draw_and_present();
    })) << simd;
  }
  std::vector<uint8_t> script(100'000);
  std::ranges::generate(script, [&] { return static_cast<uint8_t>(random()); });
  soft9_set_setting("log", "calls");
  soft9_set_setting("log_file", "/dev/null");
  EXPECT_TRUE(stack.runs([&] { ApiCalls(true, "windows", "1").run(script); }));
  EXPECT_TRUE(stack.neighbour_untouched());
}

// As deep as is accepted: 4 calls, 4 loops and 24 branches, with a texture read at the bottom.
TEST_F(Stack, TheMostDeeplyNestedShaderFitsIn32KiB) {
  std::string text =
      "ps_3_0 | dcl_color v0 | dcl_2d s0 | def c0, 0, 0, 0, 0 | defi i0, 2, 0, 0, 0 |"
      "mov r0, c0 | mov r1, v0 | call l0 | mov oC0, r0 | ret";
  for (int call = 0; call < 4; ++call) {
    text += "| label l" + std::to_string(call) + "| rep i0 | break_lt r1.x, c0.x";
    for (int depth = 0; depth < 6; ++depth) text += "| if_gt r1.x, c0.x";
    text += call < 3 ? "| call l" + std::to_string(call + 1) : "| texldl r0, r1, s0";
    for (int depth = 0; depth < 6; ++depth) text += "| endif";
    text += "| endrep | ret";
  }
  const std::vector<DWORD> code = assemble(text);
  open_on("avx512", "1");
  prepare();
  device->SetTexture(0, solid(0xFF123456));
  EXPECT_TRUE(SmallStack(32 << 10).runs([&] {
    Com<IDirect3DPixelShader9> shader;
    ASSERT_OK(device->CreatePixelShader(code.data(), shader.out()));
    device->SetPixelShader(shader);
    fill();
    EXPECT_EQ(result().count(0xFF123456), 64 * 64);
  }));
}

TEST_F(Stack, OneThatIsTooSmallFaultsAtItsGuardPage) {
  open_on("avx512", "1");
  prepare();
  int crashes = 0;
  for (size_t bytes = 2048; bytes < 20'000; bytes += 1024) {
    const SmallStack stack(bytes);
    const bool returned = stack.runs([&] {
      blit_every_pair();
      draw_and_present();
    });
    if (!returned) ++crashes;
    EXPECT_TRUE(stack.neighbour_untouched()) << bytes;
  }
  EXPECT_GT(crashes, 0);
}

}  // namespace
