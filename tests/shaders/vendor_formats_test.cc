// Depth textures, and the features that cards offer through FOURCC codes.
#include "shaders/shading.h"

namespace {

constexpr DWORD kResolveDepth = 0x7FA05000;

class Vendor : public Shading {
 protected:
  // Column x gets the depth (x + 0.5) / 8.
  static Attribute slope() {
    return {D3DDECLUSAGE_POSITION, 0, [](float x, float y) { return position((x + 0.5F) / 8).value(x, y); }};
  }
  static Vec4 slope_depth(float x, float) { return splat((x + 0.5) / 8); }
  Texture sloping_depths(D3DFORMAT format) {
    EXPECT_OK(offered(format, D3DUSAGE_DEPTHSTENCIL)) << format;
    Texture made = use_depth_texture(format);
    use("", "");
    bind(0, nullptr);
    draw({slope()});
    EXPECT_OK(device->SetDepthStencilSurface(nullptr));
    return made;
  }
  Image at(Vec4 coordinates) { return drawn({position(), texcoord(0, coordinates)}); }
  void fetch_four(bool on) { set_sampler(0, {{D3DSAMP_MIPMAPLODBIAS, four_cc(on ? "GET4" : "GET1")}}); }
  // Texel (x, y) is 10 y + x.
  Texture numbered_texels() {
    Texture made = texture(4, 4, 1, 0, D3DPOOL_MANAGED, D3DFMT_R32F);
    const Locked locked(level_of(made));
    for (int y = 0; y < 4; ++y)
      for (int x = 0; x < 4; ++x) locked.row<float>(y)[x] = static_cast<float>(10 * y + x);
    return made;
  }
};

TEST_F(Vendor, StandardDepthTexturesCompare) {
  const std::pair<const char*, float> readers[] = {
      {"", 1},
      {"ps_1_1 | tex t0 | mov r0, t0", 1},
      {"ps_1_4 | texld r0, t0", 1},
      {kShowTexel, 1},
      {"ps_2_0 | dcl t0 | dcl_2d s0 | texldp r0, t0, s0 | mov oC0, r0", 4},
      {"ps_3_0 | dcl_texcoord v0 | dcl_2d s0 | texldl r0, v0, s0 | mov oC0, r0", 1}};
  for (const D3DFORMAT format : {D3DFMT_D16, D3DFMT_D24X8, D3DFMT_D24S8}) {
    bind(0, sloping_depths(format), D3DTEXF_POINT);
    for (const auto& [text, scale] : readers) {
      use_pixel_shader(text);
      const Field coordinates = [w = scale](float x, float) {
        return vec(w * (x + 0.5) / 8, w / 2, w * 0.375, w);
      };
      EXPECT_TRUE(drawn({position(), texcoord(0, coordinates)}).is([](float x, float) {
        return splat(x >= 3);
      })) << format
          << " " << text;
    }
  }
}

TEST_F(Vendor, ComparisonsAreFilteredAndTheirReferenceIsClamped) {
  bind(0, sloping_depths(D3DFMT_D24S8));
  use_pixel_shader(kShowTexel);
  EXPECT_TRUE(at({2.75 / 8, 0.5, 0.375, 1}).is(splat(0.25), kFiltered));

  const Texture farthest = use_depth_texture(D3DFMT_D16);
  ASSERT_OK(device->SetDepthStencilSurface(nullptr));
  bind(0, farthest);
  EXPECT_TRUE(at({0.5, 0.5, 7, 1}).is(kOnes));
}

TEST_F(Vendor, RawDepthTexturesGiveTheirDepth) {
  EXPECT_TRUE(sampled(sloping_depths(four_cc("INTZ"))).is(slope_depth, 1e-3));
  for (const char* name : {"DF16", "DF24"})
    EXPECT_TRUE(sampled(sloping_depths(four_cc(name)))
                    .is([](float x, float) { return vec((x + 0.5) / 8, 0, 0, 1); }, 1e-3))
        << name;
}

TEST_F(Vendor, IntzIsNeverMultisampled) {
  EXPECT_RESULT(d3d->CheckDeviceMultiSampleType(0, D3DDEVTYPE_HAL, four_cc("INTZ"), TRUE,
                                                D3DMULTISAMPLE_4_SAMPLES, nullptr),
                D3DERR_NOTAVAILABLE);
}

TEST_F(Vendor, IntzMayBeSampledWhileItIsTested) {
  const Texture depths = sloping_depths(four_cc("INTZ"));
  ASSERT_OK(device->SetDepthStencilSurface(level_of(depths)));
  set({{D3DRS_ZWRITEENABLE, FALSE}});
  bind(0, depths, D3DTEXF_POINT);
  use_pixel_shader(kShowTexel);
  EXPECT_TRUE(drawn({position(0.5), texcoord(0, unit_square)})
                  .is([](float x, float y) { return x >= 4 ? slope_depth(x, y) : kCleared; }, 1e-3));
}

TEST_F(Vendor, Fetch4GathersFourTexels) {
  bind(0, numbered_texels(), D3DTEXF_POINT);
  fetch_four(true);
  const Vec4 gathered = {22, 31, 32, 21}, place = {0.3F, 0.7F, 0, 1};
  const std::tuple<const char*, Vec4, Vec4> loads[] = {
      {"texld r0, v0, s0", place, gathered},
      {"texld r0, v0, s0", {0.45F, 0.55F, 0, 1}, gathered},
      {"texld r0, v0, s0", {0.9F, 0.1F, 0, 1}, {3, 13, 13, 3}},
      {"texld r0, v0, s0.wzyx", place, {21, 32, 31, 22}},
      {"texldp r0, v0, s0", {0.6F, 1.4F, 0, 2}, gathered},
      {"texldb r0, v0, s0", place, gathered},
      {"texldl r0, v0, s0", place, gathered},
      {"mov r1, v0 | texldd r0, v0, s0, r1, r1", place, gathered}};
  for (const auto& [load, coordinates, expected] : loads) {
    use_pixel_shader(std::string("ps_3_0 | dcl_texcoord v0 | dcl_2d s0 |") + load + "| mov oC0, r0");
    EXPECT_TRUE(at(coordinates).is(expected)) << load;
  }
  fetch_four(false);
  EXPECT_TRUE(at(place).is(Vec4{21, 1, 1, 1}));
}

TEST_F(Vendor, Fetch4WorksOnSingleChannelsOnly) {
  fetch_four(true);
  const Texture pairs[] = {row_texture<uint8_t>(D3DFMT_L8, 2, 1, {0, 255}),
                           row_texture<uint8_t>(D3DFMT_A8, 2, 1, {0, 255}),
                           row_texture<uint16_t>(D3DFMT_L16, 2, 1, {0, 65535}),
                           row_texture<uint16_t>(D3DFMT_R16F, 2, 1, {0, 0x3C00})};
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_SELECTARG1}});
  for (const char* text : {"", kShowTexel})
    for (const Texture& pair : pairs) {
      use_pixel_shader(text);
      bind(0, pair, D3DTEXF_POINT);
      EXPECT_TRUE(at({0.45F, 0.1F, 0, 1}).is(Vec4{1, 0, 1, 0}))
          << describe(level_of(pair)).Format << " " << text;
    }
  bind(0, row_texture<uint8_t>(four_cc("ATI1"), 8, 4, {0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0}),
       D3DTEXF_POINT);
  EXPECT_TRUE(at({0.45F, 0.1F, 0, 1}).is(Vec4{0, 0, 0, 1}));
  for (const char* name : {"INTZ", "DF16", "DF24"})
    EXPECT_TRUE(sampled(sloping_depths(four_cc(name)))
                    .is(
                        [](float x, float) {
                          const double own = (x + 0.5) / 8, next = std::min(x + 1.5, 7.5) / 8;
                          return vec(next, own, next, own);
                        },
                        1e-3))
        << name;

  bind(0, sloping_depths(D3DFMT_D24S8), D3DTEXF_POINT);
  use_pixel_shader(kShowTexel);
  EXPECT_TRUE(at({2.5 / 8, 0.5, 0.375, 1}).is(kZeros));
  bind(0, row_texture<D3DCOLOR>(kArgb, 2, 1, {0xFF00FF00, 0}), D3DTEXF_POINT);
  EXPECT_TRUE(at({0.45F, 0.1F, 0, 1}).is(Vec4{0, 1, 0, 1}));
}

TEST_F(Vendor, ReszCopiesTheDepthBufferEachTimeItIsAsked) {
  EXPECT_OK(offered(four_cc("RESZ"), D3DUSAGE_RENDERTARGET, D3DRTYPE_SURFACE));
  const Texture copied = use_depth_texture();
  for (const int samples : {4, 0})
    for (const float z : {0.25F, 0.75F}) {
      use_target(kArgb, samples);
      ASSERT_OK(device->SetDepthStencilSurface(depth(kSide, kSide, D3DFMT_D24S8, samples)));
      clear_depth(1);
      use_pixel_shader(kShowConstant);
      draw({position(z)}, corners(2.5));
      bind(0, copied);
      set({{D3DRS_POINTSIZE, kResolveDepth}});
      clear_depth(0);
      use_target(kFloats);
      EXPECT_TRUE(sampled(copied).is([=](float x, float) { return splat(x >= 3 ? z : 1); }))
          << samples << " " << z;
    }
  DWORD value = 0;
  EXPECT_OK(device->GetRenderState(D3DRS_POINTSIZE, &value));
  EXPECT_EQ(value, kResolveDepth);
}

TEST_F(Vendor, ReszWithoutASourceOrADestinationDoesNothing) {
  const Texture copied = use_depth_texture();
  set({{D3DRS_POINTSIZE, kResolveDepth}});
  ASSERT_OK(device->SetDepthStencilSurface(nullptr));
  bind(0, copied);
  set({{D3DRS_POINTSIZE, kResolveDepth}});
  EXPECT_TRUE(sampled(copied).is(kOnes));
}

TEST_F(Vendor, SwitchesLeaveTheSizeOfPointsAlone) {
  use_pixel_shader(kShowConstant);
  set({{D3DRS_POINTSIZE, bits(2)}});
  for (const DWORD code :
       {kResolveDepth, DWORD{four_cc("A2M1")}, DWORD{four_cc("A2M0")}, DWORD{four_cc("INST")}}) {
    set({{D3DRS_POINTSIZE, code}});
    EXPECT_EQ(std::ranges::count(drawn({position()}, {{3.5, 3.5}}, D3DPT_POINTLIST).values, kZeros), 4)
        << code;
  }
}

TEST_F(Vendor, ANullTargetLimitsNothing) {
  const D3DFORMAT null_format = four_cc("NULL");
  EXPECT_OK(offered(null_format, D3DUSAGE_RENDERTARGET, D3DRTYPE_SURFACE));
  EXPECT_OK(d3d->CheckDeviceMultiSampleType(0, D3DDEVTYPE_HAL, null_format, TRUE, D3DMULTISAMPLE_4_SAMPLES,
                                            nullptr));
  for (const D3DFORMAT format : {D3DFMT_D16, D3DFMT_D24S8, four_cc("INTZ")})
    EXPECT_OK(d3d->CheckDepthStencilMatch(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, null_format, format)) << format;

  for (const UINT side : {2, 8, 64}) {
    const Texture depths = use_depth_texture();
    Surface nothing;
    ASSERT_OK(device->CreateRenderTarget(side, side, null_format, D3DMULTISAMPLE_NONE, 0, FALSE,
                                         nothing.out(), nullptr));
    ASSERT_OK(device->SetRenderTarget(0, nothing));
    const D3DVIEWPORT9 viewport = {0, 0, kSide, kSide, 0, 1};
    ASSERT_OK(device->SetViewport(&viewport));
    clear();
    use_pixel_shader("ps_2_0 | dcl t0 | texkill t0 | mov oC0, c0");
    draw({slope(), texcoord(0, [](float, float y) { return splat(y - 0.5); })});
    use_target(kFloats);
    EXPECT_TRUE(sampled(depths).is([](float x, float y) { return y >= 1 ? slope_depth(x, y) : kOnes; }, 1e-3))
        << side;
  }
}

// In each block the texels of the top row have the codes 0, 1, 2 and 7.
TEST_F(Vendor, AtiFormatsAreCodedLikeTheAlphaOfDxt5) {
  const std::vector<uint8_t> eight_steps = {210, 70, 0x88, 0x0E, 0, 0, 0, 0},
                             six_steps = {50, 100, 0x88, 0x0E, 0, 0, 0, 0};
  const double by_eight[] = {210, 70, 190, 90}, by_six[] = {50, 100, 60, 255};
  std::vector<uint8_t> both = six_steps;
  both.insert(both.end(), eight_steps.begin(), eight_steps.end());
  EXPECT_OK(offered(four_cc("ATI1"), 0));
  EXPECT_OK(offered(four_cc("ATI2"), 0));
  const auto code = [](float x, float y) { return y < 2 ? static_cast<int>(x) / 2 : 0; };
  EXPECT_TRUE(sampled(row_texture(four_cc("ATI1"), 4, 4, eight_steps))
                  .is([&](float x, float y) { return vec(by_eight[code(x, y)] / 255, 0, 0, 1); }, kByte));
  EXPECT_TRUE(
      sampled(row_texture(four_cc("ATI2"), 4, 4, both))
          .is([&](float x,
                  float y) { return vec(by_eight[code(x, y)] / 255, by_six[code(x, y)] / 255, 1, 1); },
              kByte));
}

TEST_F(Vendor, DepthBoundsTestWhatIsAlreadyStored) {
  const D3DFORMAT bounds = four_cc("NVDB");
  EXPECT_OK(offered(bounds, 0, D3DRTYPE_SURFACE));
  Surface surface;
  EXPECT_RESULT(device->CreateOffscreenPlainSurface(8, 8, bounds, D3DPOOL_DEFAULT, surface.out(), nullptr),
                D3DERR_INVALIDCALL);

  const Texture depths = sloping_depths(D3DFMT_D24S8);
  ASSERT_OK(device->SetDepthStencilSurface(level_of(depths)));
  use_pixel_shader(kShowConstant);
  set({{D3DRS_ZWRITEENABLE, FALSE},
       {D3DRS_ADAPTIVETESS_X, bounds},
       {D3DRS_ADAPTIVETESS_Z, bits(0.25)},
       {D3DRS_ADAPTIVETESS_W, bits(0.625)}});
  EXPECT_TRUE(
      drawn({position(0.01F)}).is([](float x, float) { return x >= 2 && x <= 4 ? kZeros : kCleared; }));
  set({{D3DRS_ADAPTIVETESS_Z, bits(0.75)}});
  EXPECT_TRUE(drawn({position(0.01F)}).is(kZeros));
  set({{D3DRS_ADAPTIVETESS_Z, bits(0.25)}, {D3DRS_ADAPTIVETESS_X, 0}});
  EXPECT_TRUE(drawn({position(0.01F)}).is(kZeros));
}

TEST_F(Vendor, ReszTakesTheFirstSample) {
  const Texture copied = use_depth_texture();
  use_target(kArgb, 4);
  ASSERT_OK(device->SetDepthStencilSurface(depth(kSide, kSide, D3DFMT_D24S8, 4)));
  clear_depth(1);
  for (const auto& [mask, z] : {std::pair{1, 0.5F}, {14, 0.25F}}) {
    set({{D3DRS_MULTISAMPLEMASK, mask}});
    draw({position(z)});
  }
  bind(0, copied);
  set({{D3DRS_POINTSIZE, kResolveDepth}});
  use_target(kFloats);
  EXPECT_TRUE(sampled(copied).is(splat(0.5)));
}

TEST_F(Vendor, Fetch4LeavesVolumesAlone) {
  Com<IDirect3DVolumeTexture9> volume;
  ASSERT_OK(device->CreateVolumeTexture(2, 1, 1, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, volume.out(), nullptr));
  D3DLOCKED_BOX box{};
  ASSERT_OK(volume->LockBox(0, &box, nullptr, 0));
  *static_cast<uint16_t*>(box.pBits) = 0xFF33;
  volume->UnlockBox(0);
  bind(0, volume, D3DTEXF_POINT);
  fetch_four(true);
  use_pixel_shader("ps_2_0 | dcl t0 | dcl_volume s0 | texld r0, t0, s0 | mov oC0, r0");
  EXPECT_TRUE(at(splat(0.25)).is(vec(0.2, 0.2, 0.2, 1)));
}

}  // namespace
