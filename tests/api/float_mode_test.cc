// The calling program's floating-point settings.
#include <bit>
#include <cfenv>

#include "support/draw.h"

namespace {

class FloatMode : public Draw {
 protected:
  // A blit through floats, a draw and a fill that use the C library's functions.
  std::vector<D3DCOLOR> pixels(const std::function<void()>& set_mode) {
    random.seed(1);
    const Texture source = noise(23, 17);
    const Surface deep = target(90, 20, D3DFMT_A16B16G16R16), small = plain(30, 30);
    paint(small, position_colour);
    const std::vector<Vertex> corners = quad({3, 20, 61, 64}, 0xC0806040);
    device->SetTexture(0, source);
    set_filter(D3DTEXF_LINEAR);
    set({{D3DRS_SRGBWRITEENABLE, TRUE}});
    set_mode();
    clear(0x12345678);
    EXPECT_OK(device->StretchRect(small, nullptr, deep, nullptr, D3DTEXF_LINEAR));
    EXPECT_OK(device->StretchRect(deep, nullptr, back_buffer(), Area(0, 0, 64, 17), D3DTEXF_LINEAR));
    draw(D3DPT_TRIANGLESTRIP, corners);
    return result().values;
  }
};

TEST_F(FloatMode, TheCallersRoundingHasNoEffect) {
  const std::vector<D3DCOLOR> usual = pixels([] {});
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    EXPECT_TRUE(pixels([&] { std::fesetround(mode); }) == usual);
    EXPECT_EQ(std::fegetround(), mode);
    std::fesetround(FE_TONEAREST);
  }
}

// Notes what read() gives whenever it is called.
class Witness : public IUnknown {
 public:
  explicit Witness(int (*read)()) : read_(read) {}
  HRESULT WINAPI QueryInterface(REFIID, void**) override { return E_NOINTERFACE; }
  ULONG WINAPI AddRef() override { return seen.emplace_back(read_()); }
  ULONG WINAPI Release() override { return seen.emplace_back(read_()); }

  // Set, read, freed, set again, and released with a texture that only the device still holds.
  void attach_and_detach(IDirect3DDevice9* device, Texture texture) {
    IUnknown* read_back = nullptr;
    DWORD size = sizeof(void*);
    texture->SetPrivateData(IID_IUnknown, this, size, D3DSPD_IUNKNOWN);
    texture->GetPrivateData(IID_IUnknown, &read_back, &size);
    texture->FreePrivateData(IID_IUnknown);
    texture->SetPrivateData(IID_IUnknown, this, size, D3DSPD_IUNKNOWN);
    device->SetTexture(0, texture);
    texture.reset();
    device->SetTexture(0, nullptr);
  }

  std::vector<int> seen;

 private:
  int (*read_)();
};

TEST_F(FloatMode, TheProgramsOwnCodeRunsInItsOwnMode) {
  // A third, as the processor rounds it.
  const auto rounded = [] {
    volatile float three = 3;
    return std::bit_cast<int>(1 / three);
  };
  Witness witness(rounded);
  const int usual = rounded();
  std::fesetround(FE_DOWNWARD);
  const int own = rounded();
  witness.attach_and_detach(device, texture(4, 4));
  const auto take = [](const soft9_frame*, void* context) { static_cast<Witness*>(context)->AddRef(); };
  soft9_set_present_callback(swap_chain(), take, &witness);
  device->Present(nullptr, nullptr, nullptr, nullptr);
  std::fesetround(FE_TONEAREST);
  EXPECT_NE(own, usual);
  EXPECT_EQ(witness.seen, std::vector(6, own));
}

#if defined(_WIN32) && defined(__i386__)
uint16_t x87_word() {
  uint16_t word = 0;
  __asm__ volatile("fnstcw %0" : "=m"(word));
  return word;
}

void set_x87_word(uint16_t word) { __asm__ volatile("fnclex; fldcw %0" : : "m"(word)); }

TEST_F(FloatMode, CreateDeviceSetsSinglePrecisionUnlessToldToPreserveIt) {
  set_x87_word(0x0E7F);
  open("windows", false, D3DCREATE_FPU_PRESERVE);
  EXPECT_EQ(x87_word(), 0x0E7F);
  open();
  EXPECT_EQ(x87_word(), 0x007F);
  open("windows", false, D3DCREATE_FPU_PRESERVE);
  EXPECT_EQ(x87_word(), 0x007F);
}

TEST_F(FloatMode, TheProgramsOwnCodeSeesItsX87Word) {
  Witness witness([]() -> int { return x87_word(); });
  set_x87_word(0x0F7F);
  witness.attach_and_detach(device, texture(4, 4));
  set_x87_word(0x037F);
  EXPECT_EQ(witness.seen, std::vector(5, 0x0F7F));
}

TEST_F(FloatMode, TheX87WordHasNoEffect) {
  const std::vector<D3DCOLOR> usual = pixels([] { set_x87_word(0x037F); });
  for (const uint16_t word : {0x007F, 0x0C7F, 0x0372}) {  // the last unmasks exceptions, as Delphi does
    EXPECT_TRUE(pixels([&] { set_x87_word(word); }) == usual);
    EXPECT_EQ(x87_word(), word);
    set_x87_word(0x037F);
  }
}
#endif

}  // namespace
