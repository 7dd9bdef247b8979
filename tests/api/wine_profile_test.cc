// What Wine's own components need of Direct3D.
#include "support/api.h"

namespace {

using WineProfile = Api;

TEST_F(WineProfile, IsTheDefaultUnderWine) {
  bool under_wine = false;
#ifdef _WIN32
  under_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
#endif
  std::array<char, 16> value{};
  soft9_set_setting("profile", nullptr);
  ASSERT_OK(soft9_get_setting("profile", value.data(), value.size()));
  EXPECT_STREQ(value.data(), under_wine ? "wine" : "windows");
}

TEST_F(WineProfile, StretchesOnePlainSurfaceOntoAnother) {
  EXPECT_REFUSED(copy(plain(4, 4), plain(8, 8)), "kinds-cannot-stretch");
  open("wine");
  const Surface from = plain(4, 4), to = plain(8, 12);
  paint(from, position_colour);
  ASSERT_OK(copy(from, to));
  EXPECT_EQ(read(to)(7, 5), position_colour(3, 1));
  EXPECT_OK(copy(plain(4, 4, four_cc("NV12")), to));
  EXPECT_REFUSED(copy(target(8, 12), to), "kinds-refused");
}

TEST_F(WineProfile, StretchesOntoEveryRgbFormatAndNoOther) {
  open("wine");
  std::mt19937 random(1);
  for (const model::Spec& spec : model::colour_formats()) {
    if (spec.kind == model::Kind::Dxt) continue;
    const auto format = static_cast<D3DFORMAT>(spec.id);
    const Surface from = plain(20, 8, format), to = plain(34, 14, format);
    Locked(from).picture().randomise(random);
    for (const D3DTEXTUREFILTERTYPE filter : {D3DTEXF_POINT, D3DTEXF_LINEAR}) {
      const auto stretch = [&] { return device->StretchRect(from, nullptr, to, nullptr, filter); };
      if (spec.kind == model::Kind::Yuv) {
        EXPECT_REFUSED(stretch(), "no-conversion") << spec.name;
        continue;
      }
      ASSERT_OK(stretch());
      EXPECT_EQ(blit_fault(from, nullptr, to, nullptr, filter), "") << spec.name;
    }
  }
}

TEST_F(WineProfile, CreatesPaletteTexturesWithoutAdvertisingThem) {
  const auto check = [&](D3DRESOURCETYPE type, D3DFORMAT format) {
    return d3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, 0, type, format);
  };
  EXPECT_OK(check(D3DRTYPE_TEXTURE, D3DFMT_P8));
  open("wine");
  for (const D3DFORMAT format : {D3DFMT_P8, D3DFMT_A8P8}) {
    EXPECT_RESULT(check(D3DRTYPE_TEXTURE, format), D3DERR_NOTAVAILABLE);
    EXPECT_RESULT(check(D3DRTYPE_CUBETEXTURE, format), D3DERR_NOTAVAILABLE);
    EXPECT_EQ(describe(level_of(texture(4, 4, 1, 0, D3DPOOL_MANAGED, format))).Format, format);
  }
}

}  // namespace
