// What games do although the reference does not allow it, and get away with on Windows.
#include "support/fixed_function.h"

namespace {

class Games : public FixedFunction {};

TEST_F(Games, AnUnboundBufferServesUntilTheSceneEnds) {
  const auto draw_indexed = [&] { return device->DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2); };
  Com<IDirect3DStateBlock9> without_indices;
  device->SetStreamSource(0, vertex_buffer(quad({0, 0, 8, 8})), 0, sizeof(Vertex));
  device->CreateStateBlock(D3DSBT_ALL, without_indices.out());
  device->SetIndices(index_buffer({0, 1, 2, 3}));
  device->BeginScene();
  device->SetIndices(nullptr);
  device->SetStreamSource(0, nullptr, 0, 0);
  EXPECT_OK(draw_indexed());
  EXPECT_EQ(result().count(kWhite), 64);
  clear();
  device->SetIndices(index_buffer({0, 1, 2, 2}));
  without_indices->Apply();
  EXPECT_OK(draw_indexed());
  EXPECT_EQ(result().count(kWhite), 28);  // the diagonal belongs to the other triangle
  device->EndScene();
  EXPECT_REFUSED(draw_indexed(), "no-vertices");
}

TEST_F(Games, AFailedDrawFromMemoryUnbindsTheStreamButKeepsItsStride) {
  VertexBuffer bound;
  UINT offset = 0, stride = 0;
  device->SetStreamSource(0, vertex_buffer(quad({0, 0, 8, 8})), 0, sizeof(Vertex));
  EXPECT_REFUSED(device->DrawPrimitiveUP(D3DPT_POINTLIST, 1, nullptr, 16), "null-argument");
  device->GetStreamSource(0, bound.out(), &offset, &stride);
  EXPECT_EQ(bound.get(), nullptr);
  EXPECT_EQ(stride, sizeof(Vertex));
  fill();
  device->GetStreamSource(0, bound.out(), &offset, &stride);
  EXPECT_EQ(stride, 0U);
}

TEST_F(Games, PresentInsideASceneAndScratchTexturesPassOnlyAsOnWindows) {
  for (const char* const profile : kProfiles) {
    open(profile);
    const HRESULT expected = follows_windows(profile) ? D3D_OK : D3DERR_INVALIDCALL;
    EXPECT_RESULT(device->SetTexture(0, texture(4, 4, 1, 0, D3DPOOL_SCRATCH)), expected) << profile;
    device->BeginScene();
    EXPECT_RESULT(device->Present(nullptr, nullptr, nullptr, nullptr), expected) << profile;
    EXPECT_OK(device->EndScene());
  }
}

TEST_F(Games, AScratchTextureThatNoDrawCanReadCountsAsNone) {
  for (const char* const name : {"NV12", "P010", "AYUV", "NULL"}) {
    ASSERT_OK(device->SetTexture(0, texture(4, 4, 1, 0, D3DPOOL_SCRATCH, four_cc(name))));
    EXPECT_EQ(flat_quad({.diffuse = 0xFF123456}), 0xFF123456) << name;
  }
}

TEST_F(Games, UserPlanesClipOnlyWhileClippingIsOn) {
  const float right_half[] = {1, 0, 0, 0};
  device->SetClipPlane(0, right_half);
  for (const DWORD clipping : {FALSE, TRUE}) {
    set({{D3DRS_CLIPPLANEENABLE, 1}, {D3DRS_CLIPPING, clipping}});
    clear();
    draw_model(square());
    EXPECT_EQ(result().count(kWhite), clipping ? 32 * 64 : 64 * 64);
  }
}

TEST_F(Games, TheWBufferStillGivesADepthTest) {
  use_depth();
  set({{D3DRS_ZENABLE, D3DZB_USEW}});
  device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0);
  fill(0xFF00FF00, 0.25F);
  fill(0xFFFF0000, 0.75F);
  EXPECT_EQ(result().count(0xFF00FF00), 64 * 64);
}

TEST_F(Games, ADepthBufferOfAnotherSampleCountIsStillTested) {
  for (const auto& [colours, depths] : {std::pair{0, 4}, {4, 0}, {2, 8}, {8, 2}}) {
    for (const DWORD tests_alpha : {FALSE, TRUE}) {
      device->SetRenderTarget(0, target(64, 64, kArgb, colours));
      use_depth(D3DFMT_D24S8, 64, depths);
      set({{D3DRS_ZENABLE, TRUE},
           {D3DRS_ZFUNC, D3DCMP_LESS},
           {D3DRS_ALPHATESTENABLE, tests_alpha},
           {D3DRS_ALPHAFUNC, D3DCMP_GREATER}});
      device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0);
      fill(0xFF00FF00, 0.25F, {0, 0, 32, 64});
      fill(0xFFFF0000, 0.75F);
      expect_pixels([](int x, int) { return x < 32 ? 0xFF00FF00 : 0xFFFF0000; }, 0);
    }
  }
}

// As DXVK and Gallium Nine take them; the latter tried a comparison of 0 on Windows.
TEST_F(Games, AComparisonThatMeansNothingFailsAndSuchAFactorIsZero) {
  set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, 0}});
  fill();
  EXPECT_EQ(result().count(0), 64 * 64);
  clear(0x40404040);
  set({{D3DRS_ALPHATESTENABLE, FALSE},
       {D3DRS_ALPHABLENDENABLE, TRUE},
       {D3DRS_SRCBLEND, 0},
       {D3DRS_DESTBLEND, D3DBLEND_ONE}});
  fill();
  EXPECT_EQ(result().count(0x40404040), 64 * 64);
}

TEST_F(Games, SoftwareVertexProcessingHasMoreThanEightLights) {
  for (const int lit : {8, 20}) {
    set({{D3DRS_LIGHTING, TRUE}});
    const D3DLIGHT9 dim{
        .Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {1.0F / 32, 0, 0, 0}, .Direction = {0, 0, 1}};
    for (DWORD i = 0; i < 20; ++i) {
      device->SetLight(i, &dim);
      device->LightEnable(i, TRUE);
    }
    EXPECT_COLOUR(point(), rgb(lit / 32.0, 0, 0), 1);
    EXPECT_GE(caps().MaxActiveLights, static_cast<DWORD>(lit));
    open_with_software_vertex_processing();
  }
}

TEST_F(Games, ZeroWinsAProductInFixedFunction) {
  D3DMATRIX world = scaling(1, 1, 1);
  world._21 = std::numeric_limits<float>::infinity();  // the point's y is 0
  transform(D3DTS_WORLD, world);
  EXPECT_EQ(point(), kWhite);
}

TEST_F(Games, PackedYuvIsATextureFormat) {
  // Two pixels: BT.601's red, and then the same chroma at its brightest.
  for (const auto& [name, pair] : {std::pair{"YUY2", 0xF0EB5A51}, {"UYVY", 0xEBF0515A}}) {
    ASSERT_TRUE(offers(four_cc(name), D3DUSAGE_QUERY_FILTER));
    const Texture narrow = texture(2, 1, 1, 0, D3DPOOL_MANAGED, four_cc(name));
    Locked(level_of(narrow)).row<DWORD>()[0] = pair;
    device->SetTexture(0, narrow);
    EXPECT_COLOUR(texel_at(0.25F, 0.5F), 0xFFFF0000, 1) << name;
    EXPECT_COLOUR(texel_at(0.75F, 0.5F), 0xFFFFB3B2, 1) << name;
  }
  const Texture wide = texture(1280, 1, 1, 0, D3DPOOL_MANAGED, four_cc("YUY2"));
  Locked(level_of(wide)).row<DWORD>()[0] = 0x34853F85;  // BT.709's 75% green
  device->SetTexture(0, wide);
  EXPECT_COLOUR(texel_at(0, 0.5F), 0xFF00BF00, 1);
}

TEST_F(Games, ALuminanceTargetKeepsRed) {
  ASSERT_TRUE(offers(D3DFMT_L8, D3DUSAGE_RENDERTARGET));
  for (const int samples : {0, 4}) {
    ASSERT_OK(device->SetRenderTarget(0, target(64, 64, D3DFMT_L8, samples)));
    set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}});
    clear(0x0010FFFF);
    fill(0xFF204080, 0.5F, {0, 0, 33, 64});
    expect_pixels([](int x, int) { return x < 33 ? 0xFF303030 : 0xFF101010; }, 0);
  }
}

}  // namespace
