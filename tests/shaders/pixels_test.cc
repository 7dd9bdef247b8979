// What only a pixel shader has: its place, its face, its neighbours, its depth, and the right to give up.
#include "shaders/shading.h"

namespace {

class PixelStage : public Shading {
 protected:
  static Field left_of(float column, Vec4 left, Vec4 right) {
    return [=](float x, float) { return x < column ? left : right; };
  }
};

TEST_F(PixelStage, KnowsItsPlaceInTheTarget) {
  use_pixel_shader("ps_3_0 | dcl vPos.xy | mov oC0, vPos.xyxy");
  const Field place = [](float x, float y) { return vec(x, y, x, y); };
  EXPECT_TRUE(drawn().is(place, 0));
  EXPECT_TRUE(drawn({transformed()}).is(place, 0));

  clear();
  const D3DVIEWPORT9 viewport = {3, 1, 5, 7, 0, 1};
  ASSERT_OK(device->SetViewport(&viewport));
  draw({position()});
  EXPECT_TRUE(result().is([&](float x, float y) { return x >= 3 && y >= 1 ? place(x, y) : kCleared; }));

  ASSERT_OK(device->SetRenderTarget(0, target(301, 203, kFloats)));
  EXPECT_TRUE(drawn({position()}, corners(-1, -1, 9, 9)).is(place, 0));
}

TEST_F(PixelStage, FrontFacesAreClockwise) {
  use_pixel_shader("ps_3_0 | def c0, 1, 2, 0, 0 | dcl vFace | cmp oC0, vFace, c0.x, c0.y");
  for (const Attribute& place : {position(), transformed()}) {
    set({{D3DRS_CULLMODE, D3DCULL_NONE}});
    EXPECT_TRUE(drawn({place}).is(splat(1)));
    EXPECT_TRUE(drawn({place}, corners(7.5, -0.5, -0.5, 7.5)).is(splat(2)));
    set({{D3DRS_CULLMODE, D3DCULL_CW}});
    EXPECT_TRUE(drawn({place}, corners(7.5, -0.5, -0.5, 7.5)).is(splat(2)));
  }
}

TEST_F(PixelStage, DifferentiatesWithinQuads) {
  const Attributes linear = {position(),
                             texcoord(0, [](float x, float y) { return vec(2 * x, -3 * y, x + y, 1); })};
  use_pixel_shader("ps_2_x | dcl t0 | dsx r0, t0 | mov oC0, r0");
  EXPECT_TRUE(drawn(linear).is(Vec4{2, 0, 1, 0}));
  use_pixel_shader("ps_3_0 | dcl_texcoord v0 | dsy oC0, -v0.wzyx");
  EXPECT_TRUE(drawn(linear).is(Vec4{0, -1, 3, 0}));
  use_pixel_shader("ps_3_0 | def c0, 1, 2, 3, 4 | mov r0, c0 | dsx oC0, r0");
  EXPECT_TRUE(drawn().is(kZeros));

  use_pixel_shader("ps_3_0 | dcl vPos.xy | mul r0, vPos.xyxx, vPos.xyyy | dsx oC0.xz, r0 | dsy oC0.yw, r0");
  const auto of_square = [](float n) { return 4 * std::floor(n / 2) + 1; };
  const Field expected = [&](float x, float y) { return vec(of_square(x), of_square(y), y, x); };
  EXPECT_TRUE(drawn().is(expected));
  EXPECT_TRUE(drawn({position()}, corners(2.5, 4.5, 3.5, 5.5)).is([&](float x, float y) {
    return x == 3 && y == 5 ? expected(x, y) : kCleared;
  }));
}

TEST_F(PixelStage, KilledAndHiddenPixelsStillServeTheirNeighbours) {
  const Attributes slope = {position(), texcoord(0, [](float x, float) { return splat(x - 2.5); })};
  use_pixel_shader("ps_3_0 | dcl_texcoord v0 | mov r0, v0 | texkill r0 | add r0, r0, r0 | dsx oC0, r0");
  EXPECT_TRUE(drawn(slope).is(left_of(3, kCleared, splat(2))));

  const Texture depths = use_depth_texture();
  const D3DRECT hidden = {0, 0, 5, 8};
  ASSERT_OK(device->Clear(1, &hidden, D3DCLEAR_ZBUFFER, 0, 0, 0));
  use_pixel_shader("ps_3_0 | dcl_texcoord v0 | add r0, v0, v0 | dsx oC0, r0");
  EXPECT_TRUE(drawn(slope).is(left_of(5, kCleared, splat(2))));
}

// A shader that branches is given squares of 16 pixels. So these four quads come one after another, and the
// first and the last lie as the ends of a row of four would.
// Only even columns come to the inner branch, and none of them takes the side that writes.
TEST_F(PixelStage, DerivativesInsideABranchSeeNothingOfASideThatNoPixelTook) {
  for (const std::string inner : {"if_gt r1.x, c0.y", "if_lt r1.x, c0.y | else"}) {
    use_pixel_shader(
        "ps_3_0 | def c0, 0.5, 0.25, 0, 0 | dcl vPos.xy | mul r1.x, vPos.x, c0.x | frc r1.x, r1.x |"
        "mov r0, c0.z | mov r2, vPos.x | if_lt r1.x, c0.y |" +
        inner + "| mad r2, vPos.xyxy, vPos.yyxx, c0.x | endif | dsx r0, r2 | endif | mov oC0, r0");
    EXPECT_TRUE(drawn().is([](float x, float) { return splat(1 - std::fmod(x, 2)); })) << inner;
  }
}

TEST_F(PixelStage, ScatteredQuadsAreWrittenWhereTheyLie) {
  ASSERT_OK(device->SetRenderTarget(0, target(32, 16)));
  ASSERT_OK(device->SetDepthStencilSurface(depth(32, 16)));
  const D3DRECT open[] = {{14, 2, 16, 4}, {16, 0, 20, 2}, {20, 2, 22, 4}};
  clear_depth(0);
  ASSERT_OK(device->Clear(3, open, D3DCLEAR_ZBUFFER, 0, 1, 0));
  set({{D3DRS_ZENABLE, TRUE}});
  use_pixel_shader(
      "ps_3_0 | def c0, 0, 1, 0, 0 | dcl vPos.xy | mov r0, c0.x | if_gt vPos.x, c0.y |"
      "mov_sat r0, vPos.x | endif | mov oC0, r0");
  const Field expected = [&](float x, float y) {
    const auto holds = [&](const D3DRECT& r) { return x >= r.x1 && x < r.x2 && y >= r.y1 && y < r.y2; };
    return std::ranges::any_of(open, holds) ? kOnes : kCleared;
  };
  EXPECT_TRUE(drawn({position()}, corners(-1, -1, 9, 9)).is(expected, kByte));
}

TEST_F(PixelStage, KillsByTheComponentsOfItsMask) {
  const std::pair<const char*, unsigned> shaders[] = {
      {"ps_2_0 | dcl t0 | texkill t0", 15},
      {"ps_2_0 | dcl t0 | mov r0, t0 | texkill r0", 15},
      {"ps_2_x | dcl t0 | mov r0, t0 | texkill r0.yw", 10},
      {"ps_3_0 | dcl_texcoord v0 | mov r0, v0 | texkill r0", 15},
      {"ps_3_0 | dcl_texcoord v0 | mov r0, v0 | texkill r0.x | texkill r0.z", 5},
      {"ps_3_0 | dcl_texcoord v0 | mov r0, v0 | if b0 | texkill r0 | endif", 0}};
  for (const auto& [text, tested] : shaders) {
    use_pixel_shader(std::string(text) + "| mov oC0, c0");
    for (size_t c = 0; c < 4; ++c) {
      Vec4 value = splat(-0.0);
      value[c] = -0.001F;
      EXPECT_TRUE(drawn({position(), texcoord(0, value)}).is(tested >> c & 1 ? kCleared : kZeros))
          << text << c;
    }
  }
}

TEST_F(PixelStage, KillsOnlyThePixelsThatGetThere) {
  for (const char* body :
       {"if_lt vPos.x, c0.x | texkill r0 | endif", "setp_lt p0, vPos.x, c0.x | (p0) texkill r0",
        "rep i0 | break_ge vPos.x, c0.x | texkill r0 | endrep"}) {
    use_pixel_shader(
        std::string("ps_3_0 | def c0, 3, 1, 0, 0 | defi i0, 2, 0, 0, 0 | dcl vPos.x | mov r0, -c0.y |") +
        body + "| mov oC0, c0.y");
    EXPECT_TRUE(drawn().is(left_of(3, kCleared, kOnes))) << body;
  }
}

TEST_F(PixelStage, AKilledPixelLeavesDepthStencilAndQueriesAlone) {
  const Texture depths = use_depth_texture();
  ASSERT_OK(device->Clear(0, nullptr, D3DCLEAR_STENCIL, 0, 1, 0));
  set({{D3DRS_STENCILENABLE, TRUE}, {D3DRS_STENCILPASS, D3DSTENCILOP_INCR}});
  Com<IDirect3DQuery9> query;
  ASSERT_OK(device->CreateQuery(D3DQUERYTYPE_OCCLUSION, query.out()));
  use_pixel_shader("ps_2_0 | dcl t0 | texkill t0 | mov oC0, c0");
  query->Issue(D3DISSUE_BEGIN);
  draw({position(0.25), texcoord(0, [](float x, float) { return splat(x - 2.5); })});
  query->Issue(D3DISSUE_END);
  DWORD passed = 0;
  while (query->GetData(&passed, sizeof passed, D3DGETDATA_FLUSH) == S_FALSE) continue;
  EXPECT_EQ(passed, 40U);

  set({{D3DRS_ZENABLE, FALSE}, {D3DRS_STENCILFUNC, D3DCMP_EQUAL}});
  EXPECT_TRUE(drawn({position(), texcoord(0, kOnes)}).is(left_of(3, kZeros, kCleared)));
  EXPECT_TRUE(sampled(depths).is(left_of(3, kOnes, splat(0.25))));
}

TEST_F(PixelStage, ItsDepthIsWhatIsTestedAndStored) {
  const Attribute depth_by_column = texcoord(0, [](float x, float) { return splat((x - 1.5) / 4); });
  for (const char* text : {"ps_2_0 | dcl t0 | mov oC0, c0 | mov oDepth, t0.y",
                           "ps_3_0 | dcl_texcoord v0 | mov oC0, c0 | mov oDepth, c0.x | mov oDepth, v0.w"}) {
    const Texture depths = use_depth_texture();
    clear_depth(0.5);
    set({{D3DRS_DEPTHBIAS, bits(0.125)}});
    use_pixel_shader(text);
    EXPECT_TRUE(drawn({position(0.75), depth_by_column}).is(left_of(4, kZeros, kCleared))) << text;
    EXPECT_TRUE(
        sampled(depths).is([](float x, float) { return splat(std::clamp((x - 1.5) / 4, 0.0, 0.5)); }));

    use_pixel_shader(text);
    EXPECT_TRUE(drawn({position(), depth_by_column}).is(kZeros)) << "with no depth buffer";
  }
}

// The quad covers some samples of column 3, but not its centre.
TEST_F(PixelStage, CentroidsStayInsideThePrimitive) {
  use_target(kArgb, 4);
  set_ps_constants(0, {splat(2.95), kZeros, kOnes});
  const Field column = [](float x, float) { return splat(x / 8); };
  const Attributes attributes = {position(), texcoord(0, column), {D3DDECLUSAGE_COLOR, 0, column}};
  const std::pair<std::string, bool> inputs[] = {{"ps_3_0 | dcl_texcoord v0 | mov r0, v0", true},
                                                 {"ps_3_0 | dcl_texcoord_centroid v0 | mov r0, v0", false},
                                                 {"ps_3_0 | dcl_color v0 | mov r0, v0", false},
                                                 {"ps_2_0 | dcl t0 | mov r0, t0", true},
                                                 {"ps_2_0 | dcl_centroid t0 | mov r0, t0", false}};
  for (const auto& [text, overshoots] : inputs) {
    use(text[3] == '3' ? "vs_3_0 | dcl_position v0 | dcl_texcoord v1 | dcl_position o0 | dcl_texcoord o1 |"
                         "dcl_color o2 | mov o0, v0 | mov o1, v1 | mov o2, v1"
                       : passing_shader("vs_2_0"),
        text +
            "| add r0, r0, r0 | add r0, r0, r0 | add r0, r0, r0 | sub r0, r0, c0 | mov r1, c1 |"
            "cmp r0, r0, c2, r1 | mov oC0, r0");
    clear(0);
    draw(attributes, corners(-0.5, -0.5, 2.9375, 7.5));
    EXPECT_EQ(result()(3, 6)[0] > 0.2, overshoots) << text;
  }
}

TEST_F(PixelStage, InterpolatesInPerspective) {
  const Attribute receding = {D3DDECLUSAGE_POSITION, 0,
                              [](float x, float y) { return position(0.5, x < 0 ? 1 : 3).value(x, y); }};
  const Field expected = [](float x, float) {
    const double share = (x + 0.5) / 8;
    return splat(share / 3 / (1 - share + share / 3));
  };
  for (const char* text : {kShowTexcoord, kShowTexcoord3}) {
    use_pixel_shader(text);
    EXPECT_TRUE(
        drawn({receding, texcoord(0, [](float x, float) { return splat(x > 0); })}).is(expected, 1e-3));
  }
}

TEST_F(PixelStage, FlatShadingHoldsColoursButNotCoordinates) {
  set({{D3DRS_SHADEMODE, D3DSHADE_FLAT}});
  const Places triangle = {{-1, -1}, {19, -1}, {-1, 19}};
  const Attributes attributes = {position(), texcoord(0, [](float x, float) { return splat((x + 6) / 32); })};
  const Field expected = [](float x, float) { return vec(5.0 / 32, (x + 6) / 32, kAny, kAny); };
  use(passing_shader("vs_2_0") + "| mov oD1, v1",
      "ps_2_0 | dcl v1 | dcl t0 | mov r0, t0 | mov r0.x, v1 | mov oC0, r0");
  EXPECT_TRUE(drawn(attributes, triangle).is(expected));
  use("vs_3_0 | dcl_position v0 | dcl_texcoord v1 | dcl_position o0 | dcl_color1 o1 | dcl_normal o2 |"
      "mov o0, v0 | mov o1, v1 | mov o2, v1",
      "ps_3_0 | dcl_color1 v0 | dcl_normal v1 | mov oC0.x, v0 | mov oC0.yzw, v1");
  EXPECT_TRUE(drawn(attributes, triangle).is(expected));
}

TEST_F(PixelStage, WrapsCoordinatesByTheirUsageIndex) {
  use("vs_3_0 | dcl_position v0 | dcl_texcoord v1 | dcl_position o0 | dcl_texcoord12 o1 | mov o0, v0 | mov "
      "o1, v1",
      "ps_3_0 | dcl_texcoord12 v3 | frc oC0, v3");
  set({{D3DRS_WRAP12, D3DWRAPCOORD_1 | D3DWRAPCOORD_3}});
  const Image image =
      drawn({position(), texcoord(0, [](float x, float) { return splat(x < 0 ? 0.875 : 0.125); })});
  EXPECT_TRUE(image.is(
      [](float x, float) {
        const double direct = 0.875 - 0.75 * (x + 0.5) / 8,
                     wrapped = std::fmod(0.875 + 0.25 * (x + 0.5) / 8, 1);
        return vec(direct, wrapped, direct, wrapped);
      },
      1e-3));
}

TEST_F(PixelStage, ItsDepthIsTestedAgainstEachSample) {
  use_target(kArgb, 4);
  ASSERT_OK(device->SetDepthStencilSurface(depth(kSide, kSide, D3DFMT_D24S8, 4)));
  clear_depth(1);
  set({{D3DRS_ZENABLE, TRUE}, {D3DRS_MULTISAMPLEMASK, 4}});
  use_pixel_shader("ps_2_0 | mov oC0, c0 | mov oDepth, c1.x");
  set_ps_constants(0, {kZeros, splat(0.25)});
  clear(0);
  draw({position(0.75)});
  set({{D3DRS_MULTISAMPLEMASK, 15}});
  set_ps_constants(0, {kOnes, splat(0.5)});
  draw({position(0.125)});
  EXPECT_TRUE(result().is(splat(0.75), kByte));
}

}  // namespace
