// What the adapter and its device say of themselves.
#include "support/api.h"

namespace {

using Adapter = Api;
constexpr D3DFORMAT kDisplay = D3DFMT_X8R8G8B8;
constexpr D3DDEVTYPE kHal = D3DDEVTYPE_HAL;
constexpr HRESULT kNo = D3DERR_NOTAVAILABLE;

TEST_F(Adapter, ThereIsOneWithModes) {
  EXPECT_EQ(d3d->GetAdapterCount(), 1U);
  EXPECT_NE(d3d->GetAdapterMonitor(0), nullptr);
  EXPECT_EQ(d3d->GetAdapterMonitor(1), nullptr);
  D3DDISPLAYMODE desktop{}, mode{};
  ASSERT_OK(d3d->GetAdapterDisplayMode(0, &desktop));
  const UINT count = d3d->GetAdapterModeCount(0, kDisplay);
  bool listed = false;
  for (UINT i = 0; i < count; ++i) {
    ASSERT_OK(d3d->EnumAdapterModes(0, kDisplay, i, &mode));
    listed |= mode.Width == desktop.Width && mode.Height == desktop.Height;
  }
  EXPECT_TRUE(listed);
  EXPECT_REFUSED(d3d->EnumAdapterModes(0, kDisplay, count, &mode), "bad-argument");
  EXPECT_EQ(d3d->GetAdapterModeCount(0, kArgb), 0U);
  D3DCAPS9 caps{};
  EXPECT_REFUSED(d3d->GetDeviceCaps(1, kHal, &caps), "bad-adapter");
  EXPECT_FAILS(d3d->GetDeviceCaps(0, D3DDEVTYPE_SW, &caps), kNo, "bad-device-type");
  ASSERT_OK(d3d->GetDeviceCaps(0, D3DDEVTYPE_REF, &caps));
  EXPECT_EQ(caps.TextureCaps & (D3DPTEXTURECAPS_POW2 | D3DPTEXTURECAPS_CUBEMAP_POW2 |
                                D3DPTEXTURECAPS_VOLUMEMAP_POW2 | D3DPTEXTURECAPS_VOLUMEMAP),
            DWORD{D3DPTEXTURECAPS_VOLUMEMAP});
}

TEST_F(Adapter, CheckDeviceFormat) {
  const auto check = [&](DWORD usage, D3DRESOURCETYPE type, D3DFORMAT format, D3DFORMAT display = kDisplay) {
    return d3d->CheckDeviceFormat(0, kHal, display, usage, type, format);
  };
  EXPECT_REFUSED(check(0, D3DRTYPE_TEXTURE, kArgb, D3DFMT_UNKNOWN), "bad-argument");
  EXPECT_REFUSED(check(0, D3DRTYPE_VERTEXBUFFER, D3DFMT_VERTEXDATA), "bad-argument");
  EXPECT_REFUSED(check(0, D3DRTYPE_INDEXBUFFER, D3DFMT_INDEX16), "bad-argument");
  EXPECT_RESULT(check(0, D3DRTYPE_TEXTURE, kArgb, kArgb), kNo);
  EXPECT_OK(check(0, D3DRTYPE_VOLUMETEXTURE, kArgb));
  EXPECT_RESULT(check(D3DUSAGE_RENDERTARGET, D3DRTYPE_VOLUMETEXTURE, kArgb), kNo);
  EXPECT_OK(check(D3DUSAGE_AUTOGENMIPMAP, D3DRTYPE_CUBETEXTURE, kArgb));
  EXPECT_RESULT(check(D3DUSAGE_AUTOGENMIPMAP, D3DRTYPE_TEXTURE, D3DFMT_DXT1), D3DOK_NOAUTOGEN);
  EXPECT_RESULT(check(D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET, D3DRTYPE_TEXTURE, D3DFMT_DXT1), kNo);
  EXPECT_RESULT(check(D3DUSAGE_QUERY_SRGBWRITE, D3DRTYPE_SURFACE, kArgb), kNo);
  EXPECT_OK(check(D3DUSAGE_QUERY_SRGBWRITE | D3DUSAGE_RENDERTARGET, D3DRTYPE_SURFACE, kArgb));
}

TEST_F(Adapter, CheckDeviceFormatConversion) {
  const auto check = [&](D3DFORMAT from, D3DFORMAT to) {
    return d3d->CheckDeviceFormatConversion(0, kHal, from, to);
  };
  for (const D3DFORMAT same : {D3DFMT_DXT3, D3DFMT_D24S8, D3DFMT_L8, static_cast<D3DFORMAT>(200)})
    EXPECT_OK(check(same, same));
  EXPECT_RESULT(check(static_cast<D3DFORMAT>(200), kArgb), kNo);
  EXPECT_RESULT(check(D3DFMT_D16, kArgb), kNo);
  EXPECT_REFUSED(d3d->CheckDeviceFormatConversion(1, kHal, kArgb, kArgb), "bad-adapter");
}

TEST_F(Adapter, CheckDeviceMultiSampleType) {
  DWORD qualities = 0;
  const auto check = [&](DWORD format, DWORD samples) {
    qualities = 0;
    return d3d->CheckDeviceMultiSampleType(0, kHal, static_cast<D3DFORMAT>(format), TRUE,
                                           static_cast<D3DMULTISAMPLE_TYPE>(samples), &qualities);
  };
  EXPECT_REFUSED(check(D3DFMT_UNKNOWN, 0), "bad-argument");
  EXPECT_REFUSED(check(kArgb, 65536), "bad-argument");
  EXPECT_OK(check(65536, 0));
  EXPECT_EQ(qualities, 1U);
  EXPECT_RESULT(check(kArgb, 15), kNo);
  EXPECT_EQ(qualities, 1U);
  EXPECT_RESULT(check(D3DFMT_DXT5, 2), kNo);
}

TEST_F(Adapter, CheckDeviceTypeAndDepthStencilMatch) {
  for (const D3DFORMAT format : {D3DFMT_UNKNOWN, kArgb, D3DFMT_R5G6B5})
    EXPECT_OK(d3d->CheckDeviceType(0, kHal, kDisplay, format, TRUE));
  EXPECT_RESULT(d3d->CheckDeviceType(0, kHal, kDisplay, D3DFMT_L8, TRUE), kNo);
  EXPECT_RESULT(d3d->CheckDeviceType(0, kHal, kArgb, kArgb, TRUE), kNo);
  EXPECT_OK(d3d->CheckDeviceType(0, kHal, kDisplay, kArgb, FALSE));
  EXPECT_RESULT(d3d->CheckDeviceType(0, kHal, kDisplay, D3DFMT_R5G6B5, FALSE), kNo);
  EXPECT_OK(d3d->CheckDepthStencilMatch(0, kHal, kDisplay, D3DFMT_R5G6B5, D3DFMT_D24S8));
  EXPECT_RESULT(d3d->CheckDepthStencilMatch(0, kHal, kDisplay, kArgb, D3DFMT_D32), kNo);
}

TEST_F(Adapter, WhatIsMissingFailsAndSaysSo) {
  open_ex();
  EXPECT_FAILS(d3d->RegisterSoftwareDevice(nullptr), kNo, "unsupported");
  EXPECT_FAILS(device->CreateQuery(D3DQUERYTYPE_VCACHE, nullptr), kNo, "unsupported");
  EXPECT_FAILS(device->DrawRectPatch(1, nullptr, nullptr), kNo, "unsupported");
  EXPECT_FAILS(device->DrawTriPatch(1, nullptr, nullptr), kNo, "unsupported");
  EXPECT_FAILS(device->DeletePatch(1), kNo, "unsupported");
  EXPECT_FAILS(device_ex->SetConvolutionMonoKernel(1, 1, nullptr, nullptr), kNo, "unsupported");
  EXPECT_FAILS(device_ex->ComposeRects(nullptr, nullptr, nullptr, 0, nullptr, D3DCOMPOSERECTS_COPY, 0, 0),
               kNo, "unsupported");
}

TEST_F(Adapter, TheExQuestionsAgreeWithThePlainOnes) {
  open_ex();
  Com<IDirect3D9Ex> ex;
  ASSERT_OK(d3d->QueryInterface(__uuidof(IDirect3D9Ex), ex.out_void()));
  D3DDISPLAYMODEFILTER filter{sizeof filter, kDisplay, D3DSCANLINEORDERING_PROGRESSIVE};
  EXPECT_EQ(ex->GetAdapterModeCountEx(0, &filter), d3d->GetAdapterModeCount(0, kDisplay));

  D3DDISPLAYMODE mode{};
  D3DDISPLAYMODEEX mode_ex{sizeof mode_ex};
  const auto summary = [](const auto& m) { return std::tuple(m.Width, m.Height, m.RefreshRate, m.Format); };
  ASSERT_OK(d3d->EnumAdapterModes(0, kDisplay, 0, &mode));
  ASSERT_OK(ex->EnumAdapterModesEx(0, &filter, 0, &mode_ex));
  EXPECT_EQ(summary(mode_ex), summary(mode));
  D3DDISPLAYROTATION rotation{};
  ASSERT_OK(d3d->GetAdapterDisplayMode(0, &mode));
  ASSERT_OK(ex->GetAdapterDisplayModeEx(0, &mode_ex, &rotation));
  EXPECT_EQ(summary(mode_ex), summary(mode));
  EXPECT_EQ(rotation, D3DDISPLAYROTATION_IDENTITY);

  filter.ScanLineOrdering = D3DSCANLINEORDERING_INTERLACED;
  EXPECT_EQ(ex->GetAdapterModeCountEx(0, &filter), 0U);
  LUID luid{};
  EXPECT_OK(ex->GetAdapterLUID(0, &luid));
  EXPECT_NE(luid.LowPart, 0U);
  EXPECT_REFUSED(ex->GetAdapterLUID(1, &luid), "bad-adapter");
}

TEST_F(Adapter, ItsDeviceKnowsItsMakerAndItsDisplay) {
  Com<IDirect3D9> maker;
  ASSERT_OK(device->GetDirect3D(maker.out()));
  EXPECT_EQ(maker.get(), d3d.get());
  EXPECT_EQ(device->GetNumberOfSwapChains(), 1U);
  EXPECT_OK(device->SetDialogBoxMode(TRUE));

  D3DDISPLAYMODE mode{};
  D3DRASTER_STATUS raster{.ScanLine = UINT32_MAX};
  ASSERT_OK(device->GetDisplayMode(0, &mode));
  ASSERT_OK(device->GetRasterStatus(0, &raster));
  EXPECT_LT(raster.ScanLine, mode.Height);
  EXPECT_REFUSED(device->GetRasterStatus(1, &raster), "bad-argument");
}

TEST_F(Adapter, PrioritiesAreKeptAndEverythingIsResident) {
  open_ex();
  INT priority = 0;
  EXPECT_OK(device_ex->SetGPUThreadPriority(-7));
  EXPECT_REFUSED(device_ex->SetGPUThreadPriority(8), "bad-argument");
  EXPECT_OK(device_ex->GetGPUThreadPriority(&priority));
  EXPECT_EQ(priority, -7);
  const Texture t = texture(4, 4);
  IDirect3DResource9* resource = t;
  resource->PreLoad();
  EXPECT_OK(device_ex->CheckResourceResidency(&resource, 1));
}

TEST_F(Adapter, FormatsThatNoDriverHasAreDeniedButCanBeCreated) {
  const auto offered = [&](D3DFORMAT format, DWORD usage, D3DRESOURCETYPE type) {
    return d3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, usage, type, format) == D3D_OK;
  };
  for (const D3DFORMAT format : {D3DFMT_D16, D3DFMT_D24S8, four_cc("INTZ")}) {
    EXPECT_TRUE(offered(format, D3DUSAGE_DEPTHSTENCIL, D3DRTYPE_TEXTURE));
    EXPECT_FALSE(offered(format, D3DUSAGE_DEPTHSTENCIL, D3DRTYPE_CUBETEXTURE) ||
                 offered(format, 0, D3DRTYPE_CUBETEXTURE));
  }
  for (const D3DFORMAT format : {D3DFMT_D15S1, D3DFMT_D24X4S4, D3DFMT_D32}) {
    EXPECT_FALSE(offered(format, D3DUSAGE_DEPTHSTENCIL, D3DRTYPE_SURFACE));
    EXPECT_RESULT(d3d->CheckDepthStencilMatch(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, kArgb, format),
                  D3DERR_NOTAVAILABLE);
    EXPECT_EQ(describe(depth(8, 8, format)).Format, format);
  }
  EXPECT_FALSE(offered(D3DFMT_R8G8B8, 0, D3DRTYPE_TEXTURE));
  EXPECT_TRUE(offered(D3DFMT_R8G8B8, D3DUSAGE_RENDERTARGET, D3DRTYPE_TEXTURE));
  EXPECT_EQ(texture(8, 8, 1, 0, D3DPOOL_MANAGED, D3DFMT_R8G8B8)->GetLevelCount(), 1U);
  open("dx9.0");
  EXPECT_TRUE(offered(D3DFMT_D15S1, D3DUSAGE_DEPTHSTENCIL, D3DRTYPE_SURFACE));
}

TEST_F(Adapter, NoModeIsX1R5G5B5) {
  D3DPRESENT_PARAMETERS full_screen{640, 480, D3DFMT_X1R5G5B5};
  full_screen.SwapEffect = D3DSWAPEFFECT_DISCARD;
  EXPECT_REFUSED(try_parameters(full_screen), "bad-present-parameters");
  EXPECT_EQ(d3d->GetAdapterModeCount(0, D3DFMT_X1R5G5B5), 0U);
  EXPECT_RESULT(d3d->CheckDeviceType(0, D3DDEVTYPE_HAL, D3DFMT_X1R5G5B5, D3DFMT_X1R5G5B5, FALSE),
                D3DERR_NOTAVAILABLE);
}

TEST_F(Adapter, CustomaryModesComeAt60And75Hertz) {
  std::vector<UINT> rates;
  D3DDISPLAYMODE mode{};
  for (UINT i = 0; SUCCEEDED(d3d->EnumAdapterModes(0, D3DFMT_X8R8G8B8, i, &mode)); ++i)
    if (mode.Width == 1280 && mode.Height == 720) rates.push_back(mode.RefreshRate);
  EXPECT_EQ(rates, (std::vector<UINT>{60, 75}));
}

}  // namespace
