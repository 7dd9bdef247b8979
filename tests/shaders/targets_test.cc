// Where shaded pixels go: several targets, floats, sRGB and samples.
#include "shaders/shading.h"

namespace {

class Targets : public Shading {
 protected:
  static constexpr const char* kFourColours = "| mov oC0, c0 | mov oC1, c1 | mov oC2, c2 | mov oC3, c3";
  const std::vector<Vec4> colours = {vec(0.2, 0, 1, 0.6), vec(1, 0.4, 0, 0.2), vec(0, 1, 0.6, 0.8),
                                     vec(0.8, 0.2, 0.4, 1)};

  Targets() { set_ps_constants(0, colours); }
  void use_four(const std::array<D3DFORMAT, 4>& formats = {kFloats, kFloats, kFloats, kFloats}) {
    for (DWORD i = 0; i < 4; ++i) ASSERT_OK(device->SetRenderTarget(i, target(kSide, kSide, formats[i])));
    clear();
  }
  Image shaded(Vec4 value) {
    set_ps_constants(0, {value});
    use_pixel_shader(kShowConstant);
    draw({position()});
    return result();
  }
  void blend(DWORD source, DWORD destination) {
    set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_SRCBLEND, source}, {D3DRS_DESTBLEND, destination}});
  }
};

TEST_F(Targets, FourTakeAColourEach) {
  for (const std::string version : {"ps_2_0", "ps_3_0"}) {
    use_four({kArgb, D3DFMT_A16B16G16R16F, kFloats, D3DFMT_A16B16G16R16});
    for (DWORD i = 0; i < 4; ++i) EXPECT_TRUE(result(i).is(kCleared, 1e-3)) << i;
    use_pixel_shader(version + kFourColours);
    draw({position()});
    for (DWORD i = 0; i < 4; ++i) EXPECT_TRUE(result(i).is(colours[i], 1e-3)) << version << " " << i;
  }
  EXPECT_RESULT(device->SetRenderTarget(4, target(kSide, kSide)), D3DERR_INVALIDCALL);
  EXPECT_RESULT(device->SetRenderTarget(0, nullptr), D3DERR_INVALIDCALL);
}

TEST_F(Targets, OneWithoutAColourIsLeftAloneAndSoIsAColourWithoutOne) {
  for (const char* text : {"", "ps_1_1 | mov r0, c0", kShowConstant}) {
    use_four();
    use_pixel_shader(text);
    draw({position()});
    for (DWORD i = 1; i < 4; ++i) EXPECT_TRUE(result(i).is(kCleared)) << text << " " << i;
  }
  ASSERT_OK(device->SetRenderTarget(1, nullptr));
  Surface none;
  EXPECT_RESULT(device->GetRenderTarget(1, none.out()), D3DERR_NOTFOUND);
  use_pixel_shader("ps_3_0 | mov oC0, c0 | mov oC1, c1 | mov oC3, c3");
  draw({position()});
  EXPECT_TRUE(result(2).is(kCleared));
  EXPECT_TRUE(result(3).is(colours[3]));
}

TEST_F(Targets, EachHasItsOwnWriteMask) {
  use_four();
  set({{D3DRS_COLORWRITEENABLE, 0},
       {D3DRS_COLORWRITEENABLE1, 2},
       {D3DRS_COLORWRITEENABLE2, 4},
       {D3DRS_COLORWRITEENABLE3, 8}});
  use_pixel_shader(std::string("ps_2_0") + kFourColours);
  draw({position()});
  for (DWORD i = 0; i < 4; ++i) {
    Vec4 expected = kCleared;
    if (i > 0) expected[i] = colours[i][i];
    EXPECT_TRUE(result(i).is(expected)) << i;
  }
}

TEST_F(Targets, EachBlendsByItsOwnAlphaButTheFirstIsTestedForAll) {
  use_four();
  blend(D3DBLEND_SRCALPHA, D3DBLEND_ONE);
  set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, D3DCMP_GREATER}});
  use_pixel_shader(std::string("ps_2_0") + kFourColours);
  for (const DWORD reference : {128, 170}) {
    set({{D3DRS_ALPHAREF, reference}});
    draw({position()});
  }
  for (DWORD i = 0; i < 4; ++i) {
    Vec4 expected = kCleared;
    for (size_t c = 0; c < 4; ++c) expected[c] += colours[i][c] * colours[i][3];
    EXPECT_TRUE(result(i).is(expected)) << i;
  }
}

TEST_F(Targets, OnlyTheFirstResetsTheViewport) {
  const D3DVIEWPORT9 narrow = {1, 2, 3, 4, 0, 1};
  ASSERT_OK(device->SetViewport(&narrow));
  ASSERT_OK(device->SetRenderTarget(1, target(kSide, kSide)));
  D3DVIEWPORT9 viewport{};
  ASSERT_OK(device->GetViewport(&viewport));
  EXPECT_EQ(viewport.Width, 3U);
}

TEST_F(Targets, FloatsAreStoredAndBlendedWithoutClamping) {
  const std::pair<D3DFORMAT, int> formats[] = {{D3DFMT_R16F, 1},          {D3DFMT_G16R16F, 2},
                                               {D3DFMT_A16B16G16R16F, 4}, {D3DFMT_R32F, 1},
                                               {D3DFMT_G32R32F, 2},       {kFloats, 4}};
  for (const auto& [format, channels] : formats) {
    const auto stored = [kept = channels](Vec4 value) {
      std::fill(value.begin() + kept, value.end(), kAny);
      return value;
    };
    EXPECT_OK(offered(format, D3DUSAGE_RENDERTARGET | D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING)) << format;
    use_target(format);
    set({{D3DRS_ALPHABLENDENABLE, FALSE}});
    EXPECT_TRUE(shaded({100, -3, 0.25, 8}).is(stored({100, -3, 0.25, 8}), 0)) << format;
    blend(D3DBLEND_SRCALPHA, D3DBLEND_INVSRCALPHA);
    EXPECT_TRUE(shaded({4, 5, -6, 2}).is(stored({-92, 13, -12.25, -4}), 0)) << format;
  }
}

TEST_F(Targets, IntegersClampAColourBeforeBlendingIt) {
  use_target(kArgb);
  clear();
  blend(D3DBLEND_SRCALPHA, D3DBLEND_ONE);
  EXPECT_TRUE(shaded({4, -5, 0.5, 0.2F}).is(vec(0.6, 0.6, 0.9, 0.24), kByte));
}

TEST_F(Targets, AlphaIsRoundedToTheTargetBeforeItsTest) {
  set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, D3DCMP_GREATER}, {D3DRS_ALPHAREF, 51}});
  const Vec4 just_above = splat(51.25 / 255);
  EXPECT_TRUE(shaded(just_above).is(just_above));
  use_target(kArgb);
  clear();
  EXPECT_TRUE(shaded(just_above).is(kCleared));
}

TEST_F(Targets, EncodeSrgbExactlyWhereTheySayThatTheyDo) {
  EXPECT_OK(offered(kArgb, D3DUSAGE_QUERY_SRGBWRITE));
  set({{D3DRS_SRGBWRITEENABLE, TRUE}});
  for (const D3DFORMAT format :
       {kArgb, D3DFMT_A2R10G10B10, D3DFMT_A16B16G16R16, D3DFMT_A16B16G16R16F, kFloats}) {
    use_target(format);
    const Vec4 linear = vec(0.002, 0.2, 0.5, 1 / 3.0), encoded = vec(0.02584, 0.484529, 0.735357, 1 / 3.0);
    EXPECT_TRUE(
        shaded(linear).is(SUCCEEDED(offered(format, D3DUSAGE_QUERY_SRGBWRITE)) ? encoded : linear, kByte))
        << format;
  }
}

TEST_F(Targets, BlendSrgbInLinearLight) {
  use_target(kArgb);
  clear(0x33800000);
  set({{D3DRS_SRGBWRITEENABLE, TRUE}});
  blend(D3DBLEND_ONE, D3DBLEND_ONE);
  EXPECT_TRUE(shaded(vec(0.5 - 0.215861, 0.2, 0, 0.2)).is(vec(0.735357, 0.484529, 0, 0.4), kByte));
}

TEST_F(Targets, TheSampleMaskChoosesSamples) {
  use_target(kArgb, 4);
  for (DWORD mask = 0; mask < 16; ++mask) {
    clear(0);
    set({{D3DRS_MULTISAMPLEMASK, mask | 0xFF00}});
    EXPECT_TRUE(shaded(kOnes).is(splat(std::popcount(mask) / 4.0), kByte)) << mask;
  }
  set({{D3DRS_MULTISAMPLEMASK, 3}});
  shaded(kZeros);
  set({{D3DRS_MULTISAMPLEMASK, 6}});
  EXPECT_TRUE(shaded(kZeros).is(splat(0.25), kByte));

  use_target(kArgb);
  set({{D3DRS_MULTISAMPLEMASK, 0}});
  EXPECT_TRUE(shaded(kOnes).is(kOnes));
}

class AlphaToCoverage : public Targets {
 protected:
  AlphaToCoverage() { use_target(kArgb, 4); }
  static Vec4 covering(double alpha, double share) { return vec(share, share, share, alpha * share); }
  Image white(float alpha) {
    clear(0);
    return shaded({1, 1, 1, alpha});
  }
  void expect_coverage() {
    for (const float alpha : {0.0F, 0.1F, 0.2F, 0.55F, 0.7F, 0.9F})
      EXPECT_TRUE(white(alpha).is(covering(alpha, std::round(alpha * 4) / 4), kByte)) << alpha;
  }
};

TEST_F(AlphaToCoverage, ByNvidiasSwitchReplacesTheAlphaTest) {
  EXPECT_OK(offered(four_cc("ATOC"), 0, D3DRTYPE_SURFACE));
  set({{D3DRS_ADAPTIVETESS_Y, four_cc("ATOC")},
       {D3DRS_ALPHATESTENABLE, TRUE},
       {D3DRS_ALPHAFUNC, D3DCMP_GREATER},
       {D3DRS_ALPHAREF, 200}});
  expect_coverage();
  use_target(kArgb);
  EXPECT_TRUE(white(0.6F).is(kZeros));
  use_target(kArgb, 4);
  set({{D3DRS_ADAPTIVETESS_Y, 0}});
  EXPECT_TRUE(white(0.8F).is(covering(0.8, 1), kByte));
}

TEST_F(AlphaToCoverage, ByAmdsSwitchLastsUntilItsOpposite) {
  set({{D3DRS_POINTSIZE, four_cc("A2M1")}});
  expect_coverage();
  set({{D3DRS_POINTSIZE, bits(1)}});
  EXPECT_TRUE(white(0.5).is(covering(0.5, 0.5), kByte));
  set({{D3DRS_POINTSIZE, four_cc("A2M0")}});
  EXPECT_TRUE(white(0.5).is(covering(0.5, 1), kByte));
}

TEST_F(AlphaToCoverage, IsPartOfAVertexStateBlock) {
  const std::tuple<D3DRENDERSTATETYPE, DWORD, DWORD> switches[] = {
      {D3DRS_POINTSIZE, four_cc("A2M1"), four_cc("A2M0")}, {D3DRS_ADAPTIVETESS_Y, four_cc("ATOC"), 0}};
  set({{D3DRS_ALPHATESTENABLE, TRUE}});
  for (const auto& [state, on, off] : switches) {
    set({{state, on}});
    Com<IDirect3DStateBlock9> block;
    ASSERT_OK(device->CreateStateBlock(D3DSBT_VERTEXSTATE, block.out()));
    set({{state, off}});
    ASSERT_OK(block->Apply());
    EXPECT_TRUE(white(0.5).is(covering(0.5, 0.5), kByte)) << state;
    set({{state, off}});
  }
}

}  // namespace
