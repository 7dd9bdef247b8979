// Which StretchRect calls are accepted, and why the others are not.
#include "support/api.h"

namespace {

class StretchRules : public Api {
 protected:
  // In the order of the pages' tables.
  enum Kind { kTexture, kTargetTexture, kTarget, kPlain };
  static constexpr Kind kKinds[] = {kTexture, kTargetTexture, kTarget, kPlain};

  Surface of_kind(Kind kind, D3DRESOURCETYPE textures = D3DRTYPE_TEXTURE) {
    if (kind == kTarget) return target(8, 8);
    if (kind == kPlain) return plain(8, 8);
    const DWORD usage = kind == kTargetTexture ? D3DUSAGE_RENDERTARGET : 0;
    if (textures == D3DRTYPE_CUBETEXTURE) return face_of(cube(8, 1, usage, D3DPOOL_DEFAULT), 3);
    return level_of(texture(8, 8, 1, usage));
  }

  HRESULT stretch(IDirect3DSurface9* from, const RECT* a, IDirect3DSurface9* to, const RECT* b,
                  DWORD filter = D3DTEXF_NONE) {
    return device->StretchRect(from, a, to, b, static_cast<D3DTEXTUREFILTERTYPE>(filter));
  }

  // A cell is 'S' if the source may be stretched, 'C' if only copied, and '-' if neither.
  void check_cell(IDirect3DSurface9* src, IDirect3DSurface9* dst, char cell) {
    const auto onto = [&](const Area& to) { return stretch(src, Area(0, 0, 4, 4), dst, to); };
    if (cell == '-') {
      EXPECT_REFUSED(onto({2, 2, 6, 6}), "kinds-refused");
    } else {
      EXPECT_OK(onto({2, 2, 6, 6}));
    }
    for (const Area& other_size : {Area(0, 0, 8, 4), Area(0, 0, 4, 2)}) {
      if (cell == 'S') {
        EXPECT_OK(onto(other_size));
      } else {
        EXPECT_REFUSED(onto(other_size), cell == 'C' ? "kinds-cannot-stretch" : "kinds-refused");
      }
    }
  }

  // Rows are sources and columns destinations.
  void check_table(const std::array<const char*, 4>& table) {
    for (const D3DRESOURCETYPE textures : {D3DRTYPE_TEXTURE, D3DRTYPE_CUBETEXTURE}) {
      for (const Kind from : kKinds) {
        for (const Kind to : kKinds) {
          SCOPED_TRACE(testing::Message() << "from " << from << " to " << to);
          check_cell(of_kind(from, textures), of_kind(to, textures), table[from][to]);
        }
      }
    }
  }
};

TEST_F(StretchRules, TablesOfADirect3D9Driver) {
  for (const char* profile : {"windows", "documented", "dx9.0"}) {
    open(profile);
    check_table({"-SS-", "-SS-", "-SS-", "-SSC"});
    EXPECT_TRUE(caps().DevCaps2 & D3DDEVCAPS2_CAN_STRETCHRECT_FROM_TEXTURES);
  }
}

TEST_F(StretchRules, TablesOfADirectX8Driver) {
  open("dx8");
  check_table({"----", "-CC-", "-SS-", "CSSC"});
  EXPECT_FALSE(caps().DevCaps2 & D3DDEVCAPS2_CAN_STRETCHRECT_FROM_TEXTURES);
}

TEST_F(StretchRules, ExWaivesTheTableForWholeCopies) {
  open_ex();
  for (const Kind from : kKinds)
    for (const Kind to : kKinds) EXPECT_OK(copy(of_kind(from), of_kind(to)));
  EXPECT_REFUSED(stretch(target(8, 8), Area(0, 0, 8, 8), plain(8, 8), nullptr), "kinds-refused");
  EXPECT_REFUSED(copy(target(8, 8), plain(8, 8, D3DFMT_X8R8G8B8)), "kinds-refused");
  EXPECT_REFUSED(copy(target(8, 8), plain(8, 4)), "kinds-refused");
  EXPECT_REFUSED(copy(target(8, 8), plain(8, 8, kArgb, D3DPOOL_SYSTEMMEM)), "not-default-pool");
  open("dx8", true);
  EXPECT_REFUSED(copy(target(8, 8), plain(8, 8)), "kinds-refused");
}

TEST_F(StretchRules, SurfacesMustBeThisDevicesAndInDefault) {
  const Surface good = target(8, 8);
  EXPECT_REFUSED(copy(nullptr, good), "null-argument");
  EXPECT_REFUSED(copy(good, nullptr), "null-argument");
  for (const D3DPOOL pool : {D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH}) {
    EXPECT_REFUSED(copy(level_of(texture(8, 8, 1, 0, pool)), good), "not-default-pool");
    EXPECT_REFUSED(copy(good, level_of(texture(8, 8, 1, 0, pool))), "not-default-pool");
  }
  open();
  EXPECT_REFUSED(copy(good, target(8, 8)), "other-device");
  EXPECT_REFUSED(copy(target(8, 8), good), "other-device");
}

TEST_F(StretchRules, NoLocksOrDeviceContexts) {
  const Surface a = target(8, 8), b = target(8, 8);
  {
    const Locked locked(a);
    EXPECT_REFUSED(copy(a, b), "surface-locked");
    EXPECT_REFUSED(copy(b, a), "surface-locked");
  }
  const Texture chain = texture(8, 8, 2, D3DUSAGE_DYNAMIC);
  HDC dc = nullptr;
  ASSERT_OK(level_of(chain, 1)->GetDC(&dc));
  EXPECT_REFUSED(copy(level_of(chain, 0), b), "dc-outstanding");
  EXPECT_OK(level_of(chain, 1)->ReleaseDC(dc));
  EXPECT_OK(copy(level_of(chain, 0), b));
}

TEST_F(StretchRules, Rectangles) {
  const Surface a = plain(8, 8), b = target(8, 8);
  paint(a, 0xFF123456);
  const auto both_ways = [&](const Area& bad, const char* reason) {
    EXPECT_REFUSED(stretch(a, bad, b, nullptr), reason);
    EXPECT_REFUSED(stretch(a, nullptr, b, bad), reason);
    EXPECT_REFUSED(stretch(a, bad, b, bad), reason);
  };
  for (const Area& r : {Area(0, 8, 8, 0), Area(8, 0, 0, 8), Area(INT32_MAX, 0, INT32_MIN, 8)})
    both_ways(r, "rect-inverted");
  for (const Area& r : {Area(-1, 0, 8, 8), Area(0, -1, 8, 8), Area(0, 0, 9, 8), Area(0, 0, 8, 9),
                        Area(9, 9, 9, 9), Area(INT32_MIN, 0, INT32_MAX, 8)})
    both_ways(r, "rect-outside");
  EXPECT_OK(stretch(a, Area(3, 3, 3, 5), b, nullptr));
  EXPECT_OK(stretch(a, nullptr, b, Area(0, 8, 8, 8)));
  EXPECT_EQ(read(b).count(0), 64);

  for (const char* profile : {"documented", "dx9.0", "dx8"}) {
    open(profile);
    EXPECT_REFUSED(stretch(plain(8, 8), Area(3, 3, 3, 5), target(8, 8), nullptr), "rect-empty");
  }
}

TEST_F(StretchRules, FiltersFollowTheCaps) {
  constexpr DWORD kPoint = D3DPTFILTERCAPS_MINFPOINT | D3DPTFILTERCAPS_MAGFPOINT;
  constexpr DWORD kLinear = D3DPTFILTERCAPS_MINFLINEAR | D3DPTFILTERCAPS_MAGFLINEAR;
  for (const std::string profile : kProfiles) {
    open(profile.c_str());
    const Surface a = plain(8, 8), b = target(8, 8);
    for (const DWORD filter : {3, 6, 7, 8, 0xbadf})
      EXPECT_REFUSED(stretch(a, nullptr, b, nullptr, filter), "bad-filter");
    EXPECT_OK(stretch(a, nullptr, b, nullptr, D3DTEXF_POINT));
    EXPECT_EQ(caps().StretchRectFilterCaps, profile == "dx8" ? kPoint : kPoint | kLinear);
    if (profile == "dx8") {
      EXPECT_REFUSED(stretch(a, nullptr, b, nullptr, D3DTEXF_LINEAR), "filter-not-in-caps");
    } else {
      EXPECT_OK(stretch(a, nullptr, b, nullptr, D3DTEXF_LINEAR));
    }
  }
}

TEST_F(StretchRules, WithinOneSurfaceAndFromMultisampled) {
  for (const char* profile : {"windows", "documented"}) {
    open(profile);
    const Surface s = target(8, 8);
    EXPECT_OK(stretch(s, Area(0, 0, 4, 4), s, Area(4, 4, 8, 8)));
    EXPECT_REFUSED(stretch(s, Area(0, 0, 2, 2), s, Area(4, 4, 8, 8)), "stretch-within-surface");
    EXPECT_OK(copy(target(8, 8, kArgb, 4), s));
    const Texture chain = texture(8, 8, 2, D3DUSAGE_RENDERTARGET);
    EXPECT_OK(copy(level_of(chain, 0), level_of(chain, 1)));
  }
  for (const char* profile : {"dx9.0", "dx8"}) {
    open(profile);
    const Surface s = target(8, 8);
    EXPECT_REFUSED(stretch(s, Area(0, 0, 4, 4), s, Area(4, 4, 8, 8)), "same-surface");
    EXPECT_REFUSED(copy(target(8, 8, kArgb, 4), s), "multisampled-source");
    EXPECT_OK(copy(s, target(8, 8, kArgb, 4)));
  }
}

TEST_F(StretchRules, BlocksAndChromaGrids) {
  const Surface dxt = plain(8, 8, D3DFMT_DXT1);
  EXPECT_REFUSED(copy(dxt, target(16, 16)), "stretch-compressed");
  EXPECT_REFUSED(copy(plain(8, 8), dxt), "no-conversion");
  EXPECT_REFUSED(copy(plain(8, 8, D3DFMT_DXT5), dxt), "no-conversion");
  EXPECT_OK(stretch(dxt, Area(1, 1, 6, 6), target(5, 5), nullptr));
  EXPECT_OK(stretch(dxt, Area(4, 4, 8, 8), plain(4, 4, D3DFMT_DXT1), nullptr));
  EXPECT_REFUSED(stretch(dxt, Area(2, 4, 6, 8), plain(4, 4, D3DFMT_DXT1), nullptr), "rect-off-grid");
  EXPECT_REFUSED(stretch(plain(8, 8, D3DFMT_YUY2), Area(1, 0, 5, 4), plain(4, 4, D3DFMT_YUY2), nullptr),
                 "rect-off-grid");
  EXPECT_REFUSED(
      stretch(plain(4, 4, four_cc("NV12")), nullptr, plain(8, 8, four_cc("NV12")), Area(0, 1, 4, 5)),
      "rect-off-grid");
  EXPECT_REFUSED(copy(plain(8, 8), plain(8, 8, D3DFMT_YUY2)), "no-conversion");
}

TEST_F(StretchRules, DepthStencil) {
  parameters.EnableAutoDepthStencil = TRUE;
  parameters.AutoDepthStencilFormat = D3DFMT_D24S8;
  for (const bool extended : {false, true}) {
    open("windows", extended);
    const Surface a = depth(8, 8), b = depth(8, 8);
    EXPECT_OK(stretch(a, Area(0, 0, 8, 8), b, nullptr, D3DTEXF_LINEAR));
    EXPECT_OK(copy(depth(8, 8, D3DFMT_D24S8, 4), b));
    EXPECT_REFUSED(stretch(a, Area(0, 0, 4, 4), b, Area(0, 0, 4, 4)), "depth-sub-rect");
    EXPECT_REFUSED(stretch(a, Area(0, 8, 8, 0), b, nullptr), "rect-inverted");
    EXPECT_REFUSED(copy(a, depth(8, 4)), "sizes-differ");
    EXPECT_REFUSED(copy(a, depth(8, 8, D3DFMT_D24X8)), "formats-differ");
    EXPECT_REFUSED(copy(a, target(8, 8)), "depth-with-colour");
    EXPECT_REFUSED(copy(target(8, 8), a), "depth-with-colour");
    for (const auto& [bad, reason] :
         {std::pair{depth(8, 8, D3DFMT_D24S8, 0, TRUE), "depth-discardable"},
          {level_of(texture(8, 8, 1, D3DUSAGE_DEPTHSTENCIL, D3DPOOL_DEFAULT, D3DFMT_D24S8)),
           "depth-not-stand-alone"}}) {
      EXPECT_REFUSED(copy(a, bad), reason);
      EXPECT_REFUSED(copy(bad, a), reason);
    }
    ASSERT_OK(device->BeginScene());
    EXPECT_REFUSED(copy(a, b), "inside-scene");
    EXPECT_OK(copy(plain(8, 8), target(8, 8)));
    ASSERT_OK(device->EndScene());
  }

  for (const auto& [profile, reason] : {std::pair{"windows", ""},
                                        {"documented", ""},
                                        {"dx9.0", "depth-automatic"},
                                        {"dx8", "depth-needs-cap"}}) {
    open(profile);
    Surface automatic;
    ASSERT_OK(device->GetDepthStencilSurface(automatic.out()));
    EXPECT_FAILS(copy(automatic, depth(64, 64)), *reason ? D3DERR_INVALIDCALL : D3D_OK, reason);
  }
  EXPECT_REFUSED(copy(depth(8, 8), depth(8, 8)), "depth-needs-cap");
}

}  // namespace
