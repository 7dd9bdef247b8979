// Which route a draw takes, and what only one of them does. tests/random compares their pixels.
#include "support/assembler.h"
#include "support/draw.h"

namespace {

class Routes : public Draw {
 protected:
  std::string log_of(const std::vector<Vertex>& strip) {
    soft9_set_setting("log", "calls");
    testing::internal::CaptureStderr();
    draw(D3DPT_TRIANGLESTRIP, strip);
    soft9_set_setting("log", nullptr);
    return testing::internal::GetCapturedStderr();
  }
  testing::AssertionResult takes(const std::string& routes,
                                 const std::vector<Vertex>& strip = quad({0, 0, 64, 64})) {
    const std::string log = log_of(strip);
    if (log.find("primitives: route " + routes + ", ") != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << log;
  }
  void use_shader(const char* text) {
    Com<IDirect3DPixelShader9> shader;
    ASSERT_OK(device->CreatePixelShader(assemble(text).data(), shader.out()));
    device->SetPixelShader(shader);
  }
  Texture bytes(UINT side, const std::function<int(int, int)>& value) {
    Texture t = texture(side, side, 1, 0, D3DPOOL_MANAGED, D3DFMT_L8);
    const Locked locked(level_of(t));
    for (int y = 0; y < static_cast<int>(side); ++y)
      for (int x = 0; x < static_cast<int>(side); ++x) locked.row(y)[x] = static_cast<uint8_t>(value(x, y));
    return t;
  }
};

TEST_F(Routes, AreNarrowForTheStatesThatProgramsLeaveOn) {
  const std::function<void()> changes[] = {
      [&] { device->SetTexture(0, texture(64, 64, 0, 0, D3DPOOL_MANAGED)); },
      [&] {
        set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, D3DCMP_GREATEREQUAL}, {D3DRS_ALPHAREF, 1}});
      },
      [&] {
        set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_SRCBLEND, D3DBLEND_DESTCOLOR}});
      },
      [&] { set_filter(D3DTEXF_ANISOTROPIC); },
      [&] {
        set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_LINEAR}, {D3DSAMP_MAXANISOTROPY, 16}});
      },
      [&] { device->SetTexture(0, texture(96, 96, 0, 0, D3DPOOL_MANAGED, D3DFMT_DXT5)); },
      [&] {
        set_stage(0, {{D3DTSS_COLOROP, D3DTOP_MODULATE2X}});
      },
      [&] { device->SetTexture(1, texture(8, 8, 1, 0, D3DPOOL_MANAGED, D3DFMT_A4R4G4B4)); },
      [&] {
        set_stage(1, {{D3DTSS_COLOROP, D3DTOP_ADD}});
      },
      [&] { device->SetRenderTarget(0, target(64, 64, D3DFMT_R5G6B5)); },
      [&] { device->SetDepthStencilSurface(depth(64, 64, D3DFMT_D16)); },
      [&] {
        set({{D3DRS_ZENABLE, TRUE}, {D3DRS_ZFUNC, D3DCMP_ALWAYS}});
      }};
  std::vector<Vertex> turned = quad({0, 0, 64, 64});
  for (Vertex& corner : turned)
    corner = {.x = 0.8F * corner.x - 0.6F * corner.y + 20,
              .y = 0.6F * corner.x + 0.8F * corner.y,
              .first = corner.first,
              .second = corner.second};
  for (const auto& change : changes) {
    change();
    EXPECT_TRUE(takes("narrow-upright")) << &change - changes;
    EXPECT_TRUE(takes("narrow", turned)) << &change - changes;
  }
  device->SetDepthStencilSurface(nullptr);
  device->SetRenderTarget(0, target(64, 64, kArgb, 4));
  EXPECT_TRUE(takes("narrow-upright"));
}

TEST_F(Routes, AreNarrowForAGradient) {
  device->SetTexture(0, solid(0xFF402010));
  std::vector<Vertex> strip = quad({0, 0, 64, 64});
  for (Vertex& corner : strip) {  // red and blue rise by 3 from pixel to pixel
    const auto ramp = [](float at) { return at > 0 ? 192 : 0; };
    corner.diffuse = D3DCOLOR_XRGB(ramp(corner.x), 100, ramp(corner.y));
  }
  for (const DWORD op : {D3DTOP_MODULATE, D3DTOP_ADD}) {
    set_stage(0, {{D3DTSS_COLOROP, op}});
    EXPECT_TRUE(takes("narrow-upright", strip));
    expect_pixels(
        [&](int x, int y) {
          const double texel[] = {0x40, 0x20, 0x10, 255}, shade[] = {3 * (x + 0.5), 100, 3 * (y + 0.5), 255};
          return colour_of([&](int c) {
            return (op == D3DTOP_ADD ? texel[c] + shade[c] : texel[c] * shade[c] / 255) / 255;
          });
        },
        1);
  }
  strip[3].diffuse = kWhite;
  EXPECT_TRUE(takes("narrow", strip));
  strip[1].w = 0.5F;
  EXPECT_TRUE(takes("general, not narrow for colours that exceed 1", strip));
}

TEST_F(Routes, AreNarrowForGradientsOfBothColours) {
  std::vector<Vertex> strip = quad({0, 0, 64, 64});
  for (Vertex& corner : strip) {
    const int across = corner.x > 0 ? 128 : 0, down = corner.y > 0 ? 64 : 0;
    corner.diffuse = D3DCOLOR_ARGB(across, down, across, 30);
    corner.specular = D3DCOLOR_ARGB(down, across, 20, down);
  }
  use_shader("ps_1_1 | mad r0.rgb, v0, v1.a, v1 | +add r0.a, v0.a, v1.b");
  EXPECT_TRUE(takes("narrow-upright", strip));
  expect_pixels(
      [&](int x, int y) {
        const double across = (2 * x + 1) / 255.0, down = (y + 0.5) / 255;
        const double channels[] = {down * down + across, across * down + 20 / 255.0, 30 / 255.0 * down + down,
                                   across + down};
        return colour_of([&](int c) { return channels[c]; });
      },
      1);
}

TEST_F(Routes, AreNarrowForAGradientWithSamples) {
  device->SetRenderTarget(0, target(64, 64, kArgb, 4));
  std::vector<Vertex> strip = quad({0, 0, 64, 64}, 0xFF000000);
  for (Vertex& corner : strip)
    if (corner.x > 0) corner.diffuse = D3DCOLOR_XRGB(128, 0, 0);
  EXPECT_TRUE(takes("narrow-upright", strip));
  expect_pixels([](int x, int) { return D3DCOLOR_XRGB(2 * x + 1, 0, 0); }, 0);
}

// From x = 2.75 to 4.75, the quad covers three samples of column 3, and one of column 5, where u is 1.125.
TEST_F(Routes, LeaveACoordinateUnclampedBesideAnEdge) {
  device->SetRenderTarget(0, target(64, 64, kArgb, 4));
  clear(0);
  use_shader("ps_2_0 | def c0, 0.50196, 0, 0, 0 | dcl t0.xy | mul r0, c0, t0.x | mov oC0, r0");
  std::vector<Vertex> strip = quad({3, 0, 5, 64});
  for (Vertex& corner : strip) corner.x += 0.25F;
  draw(D3DPT_TRIANGLESTRIP, strip);
  constexpr std::array<int, 64> kReds{0, 0, 0, 16 * 3 / 4, 80, 144 / 4};
  expect_pixels([&](int x, int) { return D3DCOLOR_ARGB(0, kReds[x], 0, 0); }, 0);
}

TEST_F(Routes, AreNarrowForAColourKey) {
  const auto texel = [](int x, int y) { return D3DCOLOR_ARGB(4 * y, 255, x % 3 * 100, 255); };
  device->SetTexture(0, painted(64, 64, texel));
  use_shader(R"(ps_2_0 | def c0, 1, 0, 1, 0.01 | dcl t0.xy | dcl_2d s0 | texld r0, t0, s0
                sub r1, r0, c0 | dp3 r1, r1, r1 | sub r1, r1, c0.w | texkill r1 | mov oC0, r0)");
  for (const int least_alpha : {0, 100}) {
    clear(0x12345678);
    set({{D3DRS_ALPHATESTENABLE, least_alpha > 0},
         {D3DRS_ALPHAFUNC, D3DCMP_GREATEREQUAL},
         {D3DRS_ALPHAREF, least_alpha}});
    EXPECT_TRUE(takes("narrow-upright"));
    expect_pixels([&](int x, int y) { return x % 3 && 4 * y >= least_alpha ? texel(x, y) : 0x12345678; }, 0);
  }
}

TEST_F(Routes, LeaveGradientsOfThreeColoursToTheGeneralOne) {
  std::vector<Vertex> strip = quad({0, 0, 64, 64}, 0);
  strip[1].diffuse = strip[3].diffuse = kWhite;
  use_shader("ps_3_0 | dcl_color0 v0 | dcl_color1 v1 | add oC0, v0, v1");
  EXPECT_TRUE(takes("narrow-upright", strip));
  use_shader("ps_3_0 | dcl_color0 v0 | dcl_color1 v1 | dcl_color2 v2 | mad oC0, v1, v2, v0");
  EXPECT_TRUE(takes("general, not narrow for colours that exceed 1", strip));
}

TEST_F(Routes, WriteNoDepthWhereASpriteFailsItsAlphaTest) {
  const auto is_hole = [](int x, int y) { return (x * 7 + y * y * 3) % 5 < 2; };
  constexpr RECT kSprite{3, 5, 60, 62};
  for (const D3DFORMAT format : {D3DFMT_D16, D3DFMT_D24S8}) {
    device->SetDepthStencilSurface(depth(64, 64, format));
    ASSERT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0));
    set({{D3DRS_ZENABLE, TRUE}, {D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, D3DCMP_GREATER}});
    device->SetTexture(0, painted(57, 57, [&](int x, int y) { return is_hole(x, y) ? 0 : kWhite; }));
    EXPECT_TRUE(takes("narrow-upright", quad(kSprite)));
    device->SetTexture(0, nullptr);
    fill(0xFF0000FF, 0.75F);
    expect_pixels(
        [&](int x, int y) {
          const bool is_inside =
              x >= kSprite.left && x < kSprite.right && y >= kSprite.top && y < kSprite.bottom;
          return is_inside && !is_hole(x - kSprite.left, y - kSprite.top) ? kWhite : 0xFF0000FF;
        },
        0);
  }
}

TEST_F(Routes, SayWhatKeptADrawGeneral) {
  set({{D3DRS_SRGBWRITEENABLE, TRUE}});
  EXPECT_TRUE(takes("general, not narrow for an sRGB target"));
  set({{D3DRS_SRGBWRITEENABLE, FALSE}});
  device->SetTexture(0, texture(8, 8, 1, 0, D3DPOOL_MANAGED, D3DFMT_A16B16G16R16F));
  EXPECT_TRUE(takes("general, not narrow for a texture that is wide"));
}

// The routes filter beside a border in different ways, so a comparison might differ by much more than a code.
TEST_F(Routes, LeaveComparisonsBesideABorderToTheGeneralOne) {
  device->SetTexture(0, noise(16, 16));
  set_filter(D3DTEXF_LINEAR);
  const auto inner = quad({0, 0, 64, 64}, kWhite, 0, {0.25F, 0.25F}, {0.75F, 0.75F});
  use_shader("ps_1_1 | def c0, 1, 0, 0, 1 | tex t0 | mov r0, t0 | cnd r0, r0.a, c0, t0");
  EXPECT_TRUE(takes("narrow-upright", inner));
  set_sampler({{D3DSAMP_ADDRESSU, D3DTADDRESS_BORDER}});
  EXPECT_TRUE(takes("general, not narrow for a texture's border", inner));
  use_shader("ps_1_1 | def c0, 1, 0, 0, 1 | tex t0 | add r0, t0, c0");
  EXPECT_TRUE(takes("narrow-upright", inner));
}

TEST_F(Routes, LookUpAPaletteInAnEnlargedPicture) {
  const auto index = [](int x, int y) { return (x * 37 + y * 101) % 256; };
  const auto entry = [](int i, int) { return static_cast<D3DCOLOR>(i * 0x9E3779B1); };
  device->SetTexture(0, bytes(16, index));
  device->SetTexture(1, painted(256, 1, entry));
  use_shader(R"(ps_2_0 | def c0, 0.99609375, 0.001953125, 0, 0 | dcl t0.xy | dcl_2d s0 | dcl_2d s1
                texld r0, t0, s0 | mad r0.x, r0.x, c0.x, c0.y | mov r0.y, c0.z | texld r0, r0, s1 | mov oC0, r0)");
  EXPECT_TRUE(takes("narrow-upright"));
  expect_pixels([&](int x, int y) { return entry(index(x / 4, y / 4), 0); }, 0);
}

TEST_F(Routes, ConvertThreePlanesByAShadersConstants) {
  const auto plane = [](int which, int x, int y) { return (x * (5 + which) + y * (11 + 6 * which)) % 256; };
  for (int which = 0; which < 3; ++which)
    device->SetTexture(which, bytes(which ? 32 : 64, [&](int x, int y) { return plane(which, x, y); }));
  constexpr float kRows[3][4] = {
      {1.16F, 0, 1.79F, -0.97F}, {1.16F, -0.21F, -0.53F, 0.3F}, {1.16F, 2.11F, 0, -1.13F}};
  device->SetPixelShaderConstantF(0, kRows[0], 3);
  use_shader(R"(ps_2_0 | dcl t0.xy | dcl_2d s0 | dcl_2d s1 | dcl_2d s2
                texld r0, t0, s0 | texld r1, t0, s1 | texld r2, t0, s2 | mov r0.y, r1.x | mov r0.z, r2.x
                dp4 r1.x, r0, c0 | dp4 r1.y, r0, c1 | dp4 r1.z, r0, c2 | mov oC0, r1)");
  EXPECT_TRUE(takes("narrow-upright"));
  expect_pixels(
      [&](int x, int y) {
        return colour_of([&](int c) {
          if (c == 3) return 1.0;
          const auto& row = kRows[c];
          return row[3] + (row[0] * static_cast<double>(plane(0, x, y)) +
                           row[1] * static_cast<double>(plane(1, x / 2, y / 2)) +
                           row[2] * static_cast<double>(plane(2, x / 2, y / 2))) /
                              255;
        });
      },
      1);
}

TEST_F(Routes, AgreeOnAnAlphaTestOfThreeFactors) {
  const auto passes = [&](const char* routes) {
    soft9_set_setting("routes", routes);
    open();
    prepare();
    const float factor[4] = {1, 1, 1, 208 / 255.0F};
    device->SetPixelShaderConstantF(0, factor, 1);
    use_shader(
        "ps_2_0 | dcl t0 | dcl v0 | dcl_2d s0 | texld r0, t0, s0 | mul r0, r0, v0 | mul r0, r0, c0 | mov "
        "oC0, r0");
    device->SetTexture(0, solid(0x8EFFFFFF));
    set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, D3DCMP_GREATEREQUAL}, {D3DRS_ALPHAREF, 65}});
    fill(0x8EFFFFFF);
    return result().count(0) == 0;
  };
  EXPECT_EQ(passes("all"), passes("general"));
}

TEST_F(Routes, LeaveATextureThatHasScrolledFarToTheGeneralOne) {
  device->SetTexture(0, texture(1024, 1024, 0, 0, D3DPOOL_MANAGED));
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_LINEAR}});
  const auto from = [](float at) {
    return quad({0, 0, 64, 64}, kWhite, 0.5F, {at, at}, {at + 0.08F, at + 0.08F});
  };
  EXPECT_TRUE(takes("narrow-upright", from(1)));
  EXPECT_TRUE(takes("general", from(1000)));
}

// Machine code once made the rest of its last page read-only, which on Windows is the program's heap.
TEST_F(Routes, LeaveTheHeapAroundCompiledCodeWritable) {
  std::vector<std::vector<char>> blocks;
  for (int i = 0; i < 50; ++i) {
    use_shader(("ps_2_0 | def c0, " + std::to_string(i / 255.0) +
                ", 0, 0, 1 | dcl v0 | mul r0, v0, c0 | mul r0, r0, v0 | mov oC0, r0")
                   .c_str());
    fill();
    ASSERT_EQ(result()(9, 9), D3DCOLOR_XRGB(i, 0, 0));
    for (size_t size = 16; size < 4096; size += 200) blocks.emplace_back(size, 'x');
  }
}

TEST_F(Routes, DrawWithNoMoreSamplesOrProbesThanTheUserAllows) {
  soft9_set_setting("max_samples", "1");
  soft9_set_setting("max_anisotropy", "1");
  open();
  prepare();
  device->SetRenderTarget(0, target(64, 64, kArgb, 8));
  clear();
  draw(D3DPT_TRIANGLELIST, {{0, 0}, {60, 7}, {11, 50}});
  EXPECT_EQ(result().count(0) + result().count(kWhite), 64 * 64);

  device->SetTexture(0, noise(64, 64));
  const auto squeezed = [&](DWORD filter) {
    set_filter(filter);
    set_sampler({{D3DSAMP_MAXANISOTROPY, 16}});
    draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 64, 8}));
    return result().values;
  };
  EXPECT_EQ(squeezed(D3DTEXF_ANISOTROPIC), squeezed(D3DTEXF_LINEAR));
}

// Compiled code gives up on a vector with such a product, and must not have counted it yet.
TEST_F(Routes, CountALoopsTurnOnceWhereZeroMeetsInfinity) {
  const float infinity[4] = {std::numeric_limits<float>::infinity()};
  device->SetPixelShaderConstantF(0, infinity, 1);
  use_shader(R"(ps_3_0 | def c1, 0, 0.5, 0.0392156863, 1 | defi i0, 7, 0, 0, 0 | dcl_texcoord v0
                add r1, v0.x, -c1.y | cmp r1.x, r1.x, c0.x, c1.w | cmp r1.y, v0.y, c1.x, c1.w | mov r0, c1.xxxw
                rep i0 | break_gt r0.x, c1.w | add r0.x, r0.x, c1.z | mad r0.y, r1.x, r1.y, r0.x | mul r1.y, r1.y, r1.y | endrep
                mov oC0, r0)");
  EXPECT_TRUE(takes("general"));
  expect_pixels([](int, int) { return D3DCOLOR_XRGB(70, 70, 0); }, 0);
}

}  // namespace
