#include "support/api.h"

namespace {

class Creation : public Api {
 protected:
  // Each also checks that the output is NULL just when the call fails.
  template <class T>
  static HRESULT settle(HRESULT result, T*& object) {
    EXPECT_EQ(object == nullptr, FAILED(result));
    if (SUCCEEDED(result)) object->Release();
    return result;
  }
  HRESULT try_plain(UINT width, UINT height, D3DFORMAT format, D3DPOOL pool = D3DPOOL_DEFAULT,
                    HANDLE* shared = nullptr) {
    auto* s = marker<IDirect3DSurface9>();
    return settle(device->CreateOffscreenPlainSurface(width, height, format, pool, &s, shared), s);
  }
  HRESULT try_target(UINT side, D3DFORMAT format, int samples = 0, DWORD quality = 0, BOOL lockable = FALSE) {
    auto* s = marker<IDirect3DSurface9>();
    return settle(device->CreateRenderTarget(side, side, format, static_cast<D3DMULTISAMPLE_TYPE>(samples),
                                             quality, lockable, &s, nullptr),
                  s);
  }
  HRESULT try_depth(D3DFORMAT format, int samples = 0, BOOL discard = FALSE) {
    auto* s = marker<IDirect3DSurface9>();
    return settle(device->CreateDepthStencilSurface(4, 4, format, static_cast<D3DMULTISAMPLE_TYPE>(samples),
                                                    0, discard, &s, nullptr),
                  s);
  }
  HRESULT try_texture(UINT side, UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                      HANDLE* shared = nullptr) {
    auto* t = marker<IDirect3DTexture9>();
    return settle(device->CreateTexture(side, side, levels, usage, format, pool, &t, shared), t);
  }
  bool offered(DWORD usage, D3DRESOURCETYPE type, D3DFORMAT format) {
    return SUCCEEDED(d3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, usage, type, format));
  }
};

TEST_F(Creation, Sizes) {
  for (const auto& [width, height] :
       {std::pair<UINT, UINT>{0, 4}, {4, 0}, {16385, 1}, {1, 16385}, {0xFFFFFFFF, 0xFFFFFFFF}})
    EXPECT_REFUSED(try_plain(width, height, kArgb), "bad-size");
  EXPECT_OK(try_plain(16384, 1, kArgb));
  EXPECT_OK(try_plain(3, 3, D3DFMT_YUY2));
  EXPECT_OK(try_texture(13, 0, 0, kArgb, D3DPOOL_DEFAULT));
  for (const D3DPOOL pool : {D3DPOOL_DEFAULT, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH}) {
    EXPECT_REFUSED(try_plain(4, 6, D3DFMT_DXT1, pool), "size-off-grid");
    EXPECT_REFUSED(try_texture(2, 1, 0, D3DFMT_DXT5, pool), "size-off-grid");
  }
  EXPECT_REFUSED(device->CreateOffscreenPlainSurface(4, 4, kArgb, D3DPOOL_DEFAULT, nullptr, nullptr),
                 "null-argument");
}

TEST_F(Creation, PoolsUsagesAndFormats) {
  EXPECT_REFUSED(try_plain(4, 4, D3DFMT_UNKNOWN), "bad-format");
  EXPECT_REFUSED(try_plain(4, 4, D3DFMT_D24S8), "bad-format");
  EXPECT_REFUSED(try_plain(4, 4, kArgb, D3DPOOL_MANAGED), "bad-pool");
  EXPECT_REFUSED(try_plain(4, 4, kArgb, static_cast<D3DPOOL>(6)), "bad-pool");
  EXPECT_REFUSED(try_target(4, D3DFMT_D16), "bad-format");
  EXPECT_REFUSED(try_depth(kArgb), "bad-format");
  for (const D3DPOOL pool : {D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH}) {
    EXPECT_REFUSED(try_texture(4, 1, D3DUSAGE_RENDERTARGET, kArgb, pool), "bad-pool");
    EXPECT_REFUSED(try_texture(4, 1, D3DUSAGE_DEPTHSTENCIL, D3DFMT_D16, pool), "bad-pool");
    EXPECT_REFUSED(try_texture(4, 1, 0, D3DFMT_D16, pool), "bad-pool");
  }
  EXPECT_REFUSED(try_texture(4, 1, D3DUSAGE_RENDERTARGET | D3DUSAGE_DYNAMIC, kArgb, D3DPOOL_DEFAULT),
                 "bad-usage");
  EXPECT_REFUSED(try_texture(4, 1, D3DUSAGE_WRITEONLY, kArgb, D3DPOOL_DEFAULT), "bad-usage");
  EXPECT_REFUSED(try_texture(4, 1, D3DUSAGE_DYNAMIC, kArgb, D3DPOOL_MANAGED), "bad-usage");
  EXPECT_REFUSED(try_texture(4, 1, 0, four_cc("NV12"), D3DPOOL_SYSTEMMEM), "bad-format");
  EXPECT_OK(try_texture(4, 1, 0, four_cc("NV12"), D3DPOOL_SCRATCH));
  open_ex();
  EXPECT_REFUSED(try_texture(4, 1, 0, kArgb, D3DPOOL_MANAGED), "bad-pool");
}

TEST_F(Creation, WorksJustWhereTheChecksSay) {
  constexpr DWORD kUsages[] = {0,
                               D3DUSAGE_RENDERTARGET,
                               D3DUSAGE_DEPTHSTENCIL,
                               D3DUSAGE_DYNAMIC,
                               D3DUSAGE_AUTOGENMIPMAP,
                               D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET};
  std::vector<D3DFORMAT> formats{four_cc("NULL"), four_cc("ATI2"), D3DFMT_R8G8_B8G8};
  for (int id = 1; id < 125; ++id) formats.push_back(static_cast<D3DFORMAT>(id));
  for (const model::Spec& spec : model::colour_formats()) formats.push_back(static_cast<D3DFORMAT>(spec.id));
  for (const auto& [profile, extended] : {std::pair{"windows", false}, {"windows", true}, {"dx8", false}}) {
    open(profile, extended);
    for (const D3DFORMAT f : formats) {
      SCOPED_TRACE(f);
      const bool is_denied_on_purpose =
          f == D3DFMT_R8G8B8 || f == D3DFMT_D15S1 || f == D3DFMT_D24X4S4 || f == D3DFMT_D32;
      if (is_denied_on_purpose && follows_windows(profile)) continue;
      EXPECT_EQ(offered(0, D3DRTYPE_SURFACE, f), SUCCEEDED(try_plain(4, 4, f)));
      EXPECT_EQ(offered(D3DUSAGE_RENDERTARGET, D3DRTYPE_SURFACE, f), SUCCEEDED(try_target(4, f)));
      EXPECT_EQ(offered(D3DUSAGE_DEPTHSTENCIL, D3DRTYPE_SURFACE, f), SUCCEEDED(try_depth(f)));
      for (const DWORD usage : kUsages)
        EXPECT_EQ(offered(usage, D3DRTYPE_TEXTURE, f),
                  SUCCEEDED(try_texture(4, 1, usage, f, D3DPOOL_DEFAULT)))
            << usage;
      for (int samples = 1; samples <= 16; ++samples)
        EXPECT_EQ(SUCCEEDED(d3d->CheckDeviceMultiSampleType(
                      0, D3DDEVTYPE_HAL, f, TRUE, static_cast<D3DMULTISAMPLE_TYPE>(samples), nullptr)),
                  SUCCEEDED(try_target(4, f, samples)) || SUCCEEDED(try_depth(f, samples)));
    }
    for (const model::Spec& spec : model::colour_formats())
      for (const int samples : {0, 2, 4, 8})
        EXPECT_EQ(SUCCEEDED(try_target(4, static_cast<D3DFORMAT>(spec.id), samples)),
                  spec.renderable || spec.id == D3DFMT_L8);
    for (const D3DFORMAT f : {D3DFMT_D16, D3DFMT_D15S1, D3DFMT_D24S8, D3DFMT_D24X8, D3DFMT_D24X4S4,
                              D3DFMT_D24FS8, D3DFMT_D32, D3DFMT_D16_LOCKABLE})
      EXPECT_OK(try_depth(f));
    EXPECT_EQ(SUCCEEDED(try_depth(D3DFMT_D32F_LOCKABLE)), profile == std::string("windows"));
    for (const D3DFORMAT f : {D3DFMT_D32_LOCKABLE, D3DFMT_S8_LOCKABLE})
      EXPECT_EQ(SUCCEEDED(try_depth(f)), extended) << f;
  }
}

TEST_F(Creation, Levels) {
  EXPECT_EQ(texture(32, 32, 0)->GetLevelCount(), 6U);
  EXPECT_EQ(texture(256, 1, 0)->GetLevelCount(), 9U);
  EXPECT_EQ(texture(1, 1, 0)->GetLevelCount(), 1U);
  EXPECT_EQ(texture(4, 4, 99)->GetLevelCount(), 3U);
  D3DSURFACE_DESC desc{};
  Surface s;
  EXPECT_REFUSED(cube(4, 0)->GetLevelDesc(3, &desc), "bad-argument");
  EXPECT_REFUSED(cube(4)->GetCubeMapSurface(static_cast<D3DCUBEMAP_FACES>(6), 0, s.out()), "bad-argument");
}

TEST_F(Creation, AutomaticMips) {
  EXPECT_REFUSED(try_texture(8, 2, D3DUSAGE_AUTOGENMIPMAP, kArgb, D3DPOOL_DEFAULT), "bad-levels");
  EXPECT_REFUSED(try_texture(8, 1, D3DUSAGE_AUTOGENMIPMAP, kArgb, D3DPOOL_SYSTEMMEM), "bad-pool");
  for (const D3DFORMAT format : {kArgb, D3DFMT_L8}) {
    const Texture t = texture(8, 8, 0, D3DUSAGE_AUTOGENMIPMAP, D3DPOOL_MANAGED, format);
    EXPECT_EQ(t->GetLevelCount(), 1U);
    Surface s;
    D3DSURFACE_DESC desc{};
    D3DLOCKED_RECT locked{};
    EXPECT_REFUSED(t->GetSurfaceLevel(1, s.out()), "bad-argument");
    EXPECT_REFUSED(t->GetLevelDesc(1, &desc), "bad-argument");
    EXPECT_REFUSED(t->LockRect(1, &locked, nullptr, 0), "bad-argument");
    EXPECT_EQ(t->GetAutoGenFilterType(), D3DTEXF_LINEAR);
    EXPECT_REFUSED(t->SetAutoGenFilterType(D3DTEXF_NONE), "bad-argument");
    EXPECT_OK(t->SetAutoGenFilterType(D3DTEXF_ANISOTROPIC));
    EXPECT_EQ(t->GetAutoGenFilterType(), D3DTEXF_ANISOTROPIC);
  }
  const Texture manual = texture(8, 8, 2, 0, D3DPOOL_MANAGED);
  paint(level_of(manual), 0xFFFFFFFF);
  EXPECT_OK(manual->SetAutoGenFilterType(D3DTEXF_POINT));
  manual->GenerateMipSubLevels();
  EXPECT_EQ(read(level_of(manual, 1)).count(0), 16);
}

TEST_F(Creation, Multisampling) {
  EXPECT_REFUSED(try_target(4, kArgb, 3), "bad-multisample");
  EXPECT_REFUSED(try_target(4, kArgb, 4, 1), "bad-multisample");
  EXPECT_REFUSED(try_target(4, kArgb, 4, 0, TRUE), "multisampled");
  DWORD qualities = 0;
  ASSERT_OK(d3d->CheckDeviceMultiSampleType(0, D3DDEVTYPE_HAL, kArgb, TRUE, D3DMULTISAMPLE_NONMASKABLE,
                                            &qualities));
  EXPECT_OK(try_target(4, kArgb, 1, qualities - 1));
  EXPECT_REFUSED(try_target(4, kArgb, 1, qualities), "bad-multisample");
}

TEST_F(Creation, TheBudget) {
  EXPECT_FAILS(try_target(16384, D3DFMT_A32B32G32R32F, 8), D3DERR_OUTOFVIDEOMEMORY, "over-budget");
  soft9_set_setting("memory_mb", "10");
  open();
  EXPECT_EQ(device->GetAvailableTextureMem(), 9U << 20);  // the back buffer counts
  Texture first = texture(1024, 1024, 1, D3DUSAGE_RENDERTARGET);
  Surface second = target(1024, 1024);
  EXPECT_EQ(device->GetAvailableTextureMem(), 1U << 20);
  EXPECT_OK(try_plain(1024, 1024, kArgb, D3DPOOL_SYSTEMMEM));
  device->SetTexture(0, first);
  first.reset();
  EXPECT_FAILS(try_target(1024, kArgb), D3DERR_OUTOFVIDEOMEMORY, "over-budget");

  soft9_hold_queue(device, TRUE);
  ASSERT_OK(device->ColorFill(second, nullptr, 0));
  second.reset();
  EXPECT_OK(try_target(1024, kArgb));  // once the queue lets go
  second = target(1024, 1024);
  ASSERT_OK(device->ColorFill(second, nullptr, 0));
  second.reset();
  EXPECT_EQ(device->GetAvailableTextureMem(), 5U << 20);

  open_ex();
  const UINT before = device->GetAvailableTextureMem();
  second = target(1024, 1024);
  EXPECT_EQ(device->GetAvailableTextureMem(), before);
}

TEST_F(Creation, OnTheCallersMemory) {
  std::vector<uint8_t> memory(size_t{33} * 4, 0x80);
  HANDLE shared = memory.data();
  EXPECT_REFUSED(try_plain(33, 4, D3DFMT_L8, D3DPOOL_SYSTEMMEM, &shared), "bad-sharing");
  open_ex();
  Surface s;
  ASSERT_OK(device->CreateOffscreenPlainSurface(33, 4, D3DFMT_L8, D3DPOOL_SYSTEMMEM, s.out(), &shared));
  EXPECT_EQ(Locked(s).row(), memory.data());
  EXPECT_EQ(Locked(s).pitch(), 33);

  // The copy is over when the call returns, even with the queue held.
  const Surface video = plain(33, 4, D3DFMT_L8);
  soft9_hold_queue(device, TRUE);
  ASSERT_OK(device->UpdateSurface(s, nullptr, video, nullptr));
  memory.assign(memory.size(), 0);
  EXPECT_EQ(read(video).count(0xFF808080), 33 * 4);

  EXPECT_OK(try_texture(4, 1, 0, kArgb, D3DPOOL_SYSTEMMEM, &shared));
  EXPECT_REFUSED(try_texture(1, 0, 0, kArgb, D3DPOOL_SYSTEMMEM, &shared), "bad-sharing");
  EXPECT_REFUSED(try_texture(4, 2, 0, kArgb, D3DPOOL_SYSTEMMEM, &shared), "bad-sharing");
  EXPECT_REFUSED(try_plain(4, 4, kArgb, D3DPOOL_SCRATCH, &shared), "bad-sharing");
  EXPECT_REFUSED(try_plain(3, 2, four_cc("NV12"), D3DPOOL_SYSTEMMEM, &shared), "bad-sharing");
  Cube faces;
  EXPECT_REFUSED(device->CreateCubeTexture(2, 1, 0, kArgb, D3DPOOL_SYSTEMMEM, faces.out(), &shared),
                 "bad-sharing");
}

TEST_F(Creation, SharedBetweenDevices) {
  open_ex();
  HANDLE shared = nullptr;
  Texture first, second;
  ASSERT_OK(device->CreateTexture(512, 512, 1, D3DUSAGE_RENDERTARGET, kArgb, D3DPOOL_DEFAULT, first.out(),
                                  &shared));
  ASSERT_OK(device->ColorFill(level_of(first), nullptr, 0xFF102030));
  open_ex();
  ASSERT_OK(device->CreateTexture(512, 512, 1, D3DUSAGE_RENDERTARGET, kArgb, D3DPOOL_DEFAULT, second.out(),
                                  &shared));
  EXPECT_EQ(read(level_of(second)).count(0xFF102030), 512 * 512);
  EXPECT_REFUSED(try_texture(1024, 1, D3DUSAGE_RENDERTARGET, kArgb, D3DPOOL_DEFAULT, &shared), "bad-sharing");
  first.reset();
  second.reset();
  EXPECT_REFUSED(try_texture(512, 1, D3DUSAGE_RENDERTARGET, kArgb, D3DPOOL_DEFAULT, &shared), "bad-sharing");
}

TEST_F(Creation, TheExCreatorsUsages) {
  open_ex();
  auto* s = marker<IDirect3DSurface9>();
  for (const DWORD usage : {D3DUSAGE_RENDERTARGET, D3DUSAGE_DEPTHSTENCIL, D3DUSAGE_DYNAMIC}) {
    EXPECT_REFUSED(device_ex->CreateDepthStencilSurfaceEx(4, 4, D3DFMT_D16, D3DMULTISAMPLE_NONE, 0, FALSE, &s,
                                                          nullptr, usage),
                   "bad-usage");
    auto *a = s, *b = s;
    EXPECT_REFUSED(settle(device_ex->CreateRenderTargetEx(4, 4, kArgb, D3DMULTISAMPLE_NONE, 0, FALSE, &a,
                                                          nullptr, usage),
                          a),
                   "bad-usage");
    EXPECT_REFUSED(
        settle(device_ex->CreateOffscreenPlainSurfaceEx(4, 4, kArgb, D3DPOOL_DEFAULT, &b, nullptr, usage), b),
        "bad-usage");
  }
  EXPECT_EQ(s, marker<IDirect3DSurface9>());
  ASSERT_OK(device_ex->CreateDepthStencilSurfaceEx(4, 4, D3DFMT_D16, D3DMULTISAMPLE_NONE, 0, FALSE, &s,
                                                   nullptr, D3DUSAGE_RESTRICTED_CONTENT));
  EXPECT_EQ(describe(Surface(s)).Usage, DWORD{D3DUSAGE_DEPTHSTENCIL | D3DUSAGE_RESTRICTED_CONTENT});
}

TEST_F(Creation, TheExCallsAddTheirUsageToTheDescription) {
  open_ex();
  constexpr DWORD kUsage = D3DUSAGE_RESTRICTED_CONTENT;
  Surface s;
  ASSERT_OK(device_ex->CreateOffscreenPlainSurfaceEx(5, 3, kArgb, D3DPOOL_DEFAULT, s.out(), nullptr, kUsage));
  EXPECT_EQ(std::pair(describe(s).Width, describe(s).Usage), std::pair(5U, kUsage));
  ASSERT_OK(
      device_ex->CreateRenderTargetEx(5, 3, kArgb, D3DMULTISAMPLE_NONE, 0, FALSE, s.out(), nullptr, kUsage));
  EXPECT_EQ(describe(s).Height, 3U);
  EXPECT_EQ(describe(s).Usage, DWORD{kUsage | D3DUSAGE_RENDERTARGET});
}

TEST_F(Creation, AtiPlainSurfacesExistOnlyInScratch) {
  Surface made;
  for (const D3DPOOL pool : {D3DPOOL_DEFAULT, D3DPOOL_SYSTEMMEM})
    EXPECT_REFUSED(device->CreateOffscreenPlainSurface(8, 8, four_cc("ATI2"), pool, made.out(), nullptr),
                   "bad-format");
  EXPECT_OK(device->CreateOffscreenPlainSurface(8, 8, four_cc("ATI2"), D3DPOOL_SCRATCH, made.out(), nullptr));
}

TEST_F(Creation, AVolumeInScratchCannotBeDynamic) {
  Com<IDirect3DVolumeTexture9> made;
  EXPECT_REFUSED(
      device->CreateVolumeTexture(4, 4, 4, 1, D3DUSAGE_DYNAMIC, kArgb, D3DPOOL_SCRATCH, made.out(), nullptr),
      "bad-usage");
}

TEST_F(Creation, ABufferCannotTakeTheCallersMemory) {
  std::array<BYTE, 16> memory{};
  HANDLE handle = memory.data();
  for (const HRESULT result : {E_NOTIMPL, D3DERR_NOTAVAILABLE}) {
    Com<IDirect3DVertexBuffer9> vertices;
    Com<IDirect3DIndexBuffer9> indices;
    EXPECT_FAILS(device->CreateVertexBuffer(16, 0, 0, D3DPOOL_SYSTEMMEM, vertices.out(), &handle), result,
                 "bad-sharing");
    EXPECT_FAILS(device->CreateIndexBuffer(16, 0, D3DFMT_INDEX16, D3DPOOL_SYSTEMMEM, indices.out(), &handle),
                 result, "bad-sharing");
    open_ex();
  }
}

}  // namespace
