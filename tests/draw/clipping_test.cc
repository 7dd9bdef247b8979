// The depth range, clip planes, viewports, and targets that do not match their depth buffers.
#include "support/fixed_function.h"

namespace {

class Clipping : public FixedFunction {
 protected:
  // Its depth runs from -0.5 on the left to 1.5 on the right.
  std::string screen_ramp() {
    std::vector<Vertex> v = quad({0, 0, 64, 64}, kWhite, -0.5F);
    v[1].z = v[3].z = 1.5F;
    draw(D3DPT_TRIANGLESTRIP, v);
    return eighths();
  }
  void plane(DWORD index, const std::array<float, 4>& value) {
    EXPECT_OK(device->SetClipPlane(index, value.data()));
  }
};

TEST_F(Clipping, UntransformedGeometryIsAlwaysCutToTheDepthRange) {
  use_depth();
  for (const DWORD clipping : {TRUE, FALSE}) {
    for (const DWORD test : {TRUE, FALSE}) {
      set({{D3DRS_CLIPPING, clipping}, {D3DRS_ZENABLE, test}, {D3DRS_ZFUNC, D3DCMP_ALWAYS}});
      draw_model(square(-0.5F, 1.5F));
      EXPECT_EQ(eighths(), "..####..") << clipping << test;
    }
  }
}

TEST_F(Clipping, ScreenVerticesUnderADepthTestFollowTheCap) {
  use_depth();
  const bool cuts = caps().PrimitiveMiscCaps & D3DPMISCCAPS_CLIPTLVERTS;
  for (const DWORD clipping : {TRUE, FALSE}) {
    set({{D3DRS_CLIPPING, clipping}, {D3DRS_ZWRITEENABLE, FALSE}});
    EXPECT_EQ(screen_ramp(), cuts ? "..####.." : "########") << clipping;
  }
}

TEST_F(Clipping, ScreenVerticesWithNoDepthTestAreNotCut) {
  set({{D3DRS_ZENABLE, TRUE}});
  EXPECT_EQ(screen_ramp(), "########");
  use_depth();
  set({{D3DRS_ZENABLE, FALSE}});
  EXPECT_EQ(screen_ramp(), "########");
}

TEST_F(Clipping, AnRhwOfZeroDrawsAsIfItWereOne) {
  device->SetTexture(0, painted(64, 64, position_colour));
  std::vector<Vertex> v = quad({0, 0, 64, 64});
  for (Vertex& corner : v) corner.w = 0;
  draw(D3DPT_TRIANGLESTRIP, v);
  expect_pixels(position_colour, 0);
}

TEST_F(Clipping, WithoutTheDepthTestDepthIsNotWritten) {
  const Surface buffer = use_depth(D3DFMT_D16_LOCKABLE);
  set({{D3DRS_ZENABLE, FALSE}, {D3DRS_ZWRITEENABLE, TRUE}});
  fill();
  EXPECT_EQ(Locked(buffer).row<WORD>(9)[9], 0xFFFF);
}

TEST_F(Clipping, AnEmptyDepthRangeIsAThousandthLong) {
  const Surface buffer = use_depth(D3DFMT_D32F_LOCKABLE);
  const D3DVIEWPORT9 viewport{0, 0, 64, 64, 0.5F, 0.25F};
  ASSERT_OK(device->SetViewport(&viewport));
  draw_model(square(0.75F, 0.75F));
  EXPECT_NEAR(Locked(buffer).row<float>(9)[9], 0.50075, 1e-6);
}

TEST_F(Clipping, AViewportMayExceedTheTarget) {
  const D3DVIEWPORT9 viewport{16, 0, 128, 256, 0, 1};
  ASSERT_OK(device->SetViewport(&viewport));
  transform(D3DTS_PROJECTION, scaling(0.75F, 0.875F, 1));
  draw_model(square());
  expect_pixels([](int x, int y) { return x >= 32 && y >= 16 ? kWhite : 0; }, 0);
}

TEST_F(Clipping, ADepthBufferMayBeSmallerThanTheTarget) {
  const Surface buffer = depth(16, 16);
  EXPECT_OK(device->SetDepthStencilSurface(buffer));
  set({{D3DRS_ZENABLE, TRUE}, {D3DRS_STENCILENABLE, TRUE}, {D3DRS_STENCILPASS, D3DSTENCILOP_INCR}});
  fill(kRed, 0);  // the picture is unspecified
  set({{D3DRS_ZENABLE, FALSE}, {D3DRS_STENCILENABLE, FALSE}});
  fill(kGreen);
  EXPECT_EQ(result().count(kGreen), 64 * 64);
}

TEST_F(Clipping, SampleCountsMayDifferWhileDepthIsOff) {
  for (const auto& [colour_samples, depth_samples] : {std::pair{4, 0}, {0, 4}}) {
    device->SetRenderTarget(0, target(64, 64, kArgb, colour_samples));
    EXPECT_OK(device->SetDepthStencilSurface(depth(64, 64, D3DFMT_D24S8, depth_samples)));
    set({{D3DRS_ZENABLE, FALSE}});
    clear(kRed);
    fill(kGreen, 0.5F, {0, 0, 32, 64});
    expect_pixels([](int x, int) { return x < 32 ? kGreen : kRed; }, 0);
    set({{D3DRS_ZENABLE, TRUE}});
    fill();  // vendors differ on the picture
  }
}

TEST_F(Clipping, EveryKindOfTargetAndVertexCoversTheSamePixels) {
  const Texture rendered = texture(64, 64, 1, D3DUSAGE_RENDERTARGET);
  const auto triangle = [](int x, int y) { return x >= 8 && y >= 8 && x + y < 48 ? kWhite : 0; };
  for (const Surface& surface : {back_buffer(), target(64, 64), level_of(rendered)}) {
    device->SetRenderTarget(0, surface);
    prepare();
    clear();
    draw(D3DPT_TRIANGLELIST, {{8, 8}, {40, 8}, {8, 40}});
    expect_pixels(triangle, 0);
    clear();
    draw_model({{{-0.75F, 0.75F, 0}}, {{0.25F, 0.75F, 0}}, {{-0.75F, -0.25F, 0}}});
    expect_pixels(triangle, 0);
  }
}

TEST_F(Clipping, A128thOfAPixelChangesCoverage) {
  for (const float shift : {-1.0F / 128, 0.0F, 1.0F / 128}) {
    clear();
    const float low = 8 + shift, high = 16 + shift;
    draw(D3DPT_TRIANGLESTRIP, {{low, low}, {high, low}, {low, high}, {high, high}});
    const int first = shift > 0 ? 9 : 8;
    expect_pixels(
        [&](int x, int y) { return std::min(x, y) >= first && std::max(x, y) < first + 8 ? kWhite : 0; }, 0);
  }
}

TEST_F(Clipping, EachPlaneCutsOnlyWhileEnabled) {
  ASSERT_GE(caps().MaxUserClipPlanes, 6U);
  for (DWORD i = 0; i < 6; ++i) plane(i, {1, 0, 0, 0.75F - 0.25F * static_cast<float>(i)});
  for (DWORD i = 0; i < 6; ++i) {
    set({{D3DRS_CLIPPLANEENABLE, 1U << i}});
    draw_model(square());
    EXPECT_EQ(eighths(), std::string(i + 1, '.') + std::string(7 - i, '#'));
  }
  plane(5, {-1, 0, 0, 0.5F});
  set({{D3DRS_CLIPPLANEENABLE, 0x3F}});
  draw_model(square());
  EXPECT_EQ(eighths(), ".....#..");
}

TEST_F(Clipping, PlanesAreInWorldSpaceAndFollowTheView) {
  plane(0, {1, 0, 0, -10});
  set({{D3DRS_CLIPPLANEENABLE, 1}});
  transform(D3DTS_WORLD, translation(10, 0, 0));
  transform(D3DTS_VIEW, translation(-10.5F, 0, 0));
  transform(D3DTS_PROJECTION, scaling(0.5F, 1, 1));
  draw_model(square());
  EXPECT_EQ(eighths(), "...##...");
}

TEST_F(Clipping, PlanesCutLinesAndPointsButNotScreenVertices) {
  plane(0, {-1, 0, 0, -0.5F});
  set({{D3DRS_CLIPPLANEENABLE, 1}});
  fill();
  EXPECT_EQ(eighths(), "########");
  EXPECT_COLOUR(point(), 0, 0);
  const ModelVertex ends[] = {{{-1, 0, 0.5F}}, {{1, 0, 0.5F}}};
  EXPECT_OK(device->DrawPrimitiveUP(D3DPT_LINELIST, 1, ends, sizeof ends[0]));
  EXPECT_EQ(eighths(), "##......");
}

}  // namespace
