// Textures as shaders of model 2 and 3 see them.
#include "shaders/shading.h"

namespace {

class Sampling : public Shading {
 protected:
  static constexpr const char* kVertexTexel =
      "vs_3_0 | dcl_position v0 | dcl_texcoord v1 | dcl_position o0 | dcl_texcoord o1 | dcl_2d s0 |"
      "texldl r0, v1, s0 | mov o1, r0 | mov o0, v0";

  Image at(Vec4 coordinates) { return drawn({position(), texcoord(0, coordinates)}); }
  void use_sampler(const std::string& type, const std::string& instruction = "texld") {
    use_pixel_shader("ps_3_0 | dcl_texcoord v0 | dcl_" + type + " s0 |" + instruction +
                     " r0, v0, s0 | mov oC0, r0");
  }
  // The 32 texels of numbered_levels() spread over 8 pixels: a level of detail of 2.
  Image minified(float w) {
    return drawn({position(), texcoord(0, [=](float x, float y) { return vec(x / 8, y / 8, 0, w); })});
  }
};

TEST_F(Sampling, EachKindOfTexture) {
  bind(0, ramp(7));
  bind(1, cube_ramp());
  bind(15, volume_ramp());
  const std::pair<const char*, Vec4> shaders[] = {
      {"ps_2_0 | dcl t0.xy | dcl_2d s0 | texld r0, t0, s0", {0.25, 0.5, 7, 1}},
      {"ps_2_0 | dcl_pp t0.xy | dcl_2d s0 | texld_pp r0, t0, s0", {0.25, 0.5, 7, 1}},
      {"ps_2_0 | dcl t0.xyz | dcl_cube s1 | texld r0, t0, s1", {0.7F, 0.1F, 0.5, 1}},
      {"ps_2_0 | dcl t0.xyz | dcl_volume s15 | texld r0, t0, s15", {0.25, 0.5, 0.625, 1}},
      {"ps_2_0 | dcl t0 | dcl_2d s0 | texldp r0, t0, s0", {0.125, 0.25, 7, 1}},
      {"ps_2_0 | dcl t0 | dcl_volume s15 | texldp r0, t0, s15", {0.125, 0.25, 0.3125, 1}},
      {"ps_2_0 | dcl t0 | dcl_2d s0 | texld r0, t0, s0 | mul r0, r0, r0 | texld r0, r0, s0",
       {0.0625, 0.25, 7, 1}},
      {"ps_2_x | dcl t0 | dcl_2d s0 | mov r0, t0.zxyw | texld r0, r0, s0", {0.625, 0.25, 7, 1}},
      {"ps_3_0 | dcl_texcoord v0 | dcl_2d s0 | texld r0, v0.zx, s0", {0.625, 0.25, 7, 1}},
      {"ps_3_0 | dcl_texcoord v0 | dcl_2d s0 | texld r0, v0, s0.wzxy", {1, 7, 0.25, 0.5}},
      {"ps_3_0 | dcl_texcoord v0 | dcl_2d s0 | mov r0, v0 | texld r0.yw, r0, s0.xzxx",
       {0.25, 7, 0.625, 0.25}},
      {"ps_3_0 | dcl_texcoord v0 | dcl_2d s0 | mov r0, v0 | setp_gt p0, r0, r0.z | (p0) texld r0, v0, s0.z",
       {0.25, 0.5, 0.625, 7}},
      {"ps_3_0 | dcl_texcoord v0 | dcl_cube s1 | texldl r0, v0, s1", {0.7F, 0.1F, 0.5, 1}},
      {"ps_3_0 | dcl_texcoord v0 | dcl_volume s15 | mov r1, c0 | texldd r0, v0, s15, r1, r1",
       {0.25, 0.5, 0.625, 1}},
  };
  for (const auto& [text, expected] : shaders) {
    use_pixel_shader(std::string(text) + "| mov oC0, r0");
    EXPECT_TRUE(at({0.25, 0.5, 0.625, 2}).is(expected, kFiltered)) << text;
  }
}

TEST_F(Sampling, SixteenSamplersAtOnce) {
  std::ostringstream declarations, sum;
  for (DWORD i = 0; i < 16; ++i) {
    bind(i, solid(splat(1 << i)));
    declarations << "| dcl_2d s" << i;
    sum << "| texld r1, t0, s" << i << "| add r0, r0, r1";
  }
  use_pixel_shader("ps_2_0 | dcl t0" + declarations.str() + "| mov r0, c0" + sum.str() + "| mov oC0, r0");
  EXPECT_TRUE(at(kZeros).is(splat(65535), 0));
}

TEST_F(Sampling, NoTextureIsOpaqueBlack) {
  for (const char* type : {"2d", "cube", "volume"}) {
    use_sampler(type);
    EXPECT_TRUE(at(kOnes).is(Vec4{0, 0, 0, 1})) << type;
  }
  use(kVertexTexel, kShowTexcoord3);
  EXPECT_TRUE(at(kOnes).is(Vec4{0, 0, 0, 1}));
}

TEST_F(Sampling, ATextureIsSampledAsWhatItIs) {
  use_sampler("2d");
  bind(0, volume_ramp());
  EXPECT_TRUE(at({0.25, 0.5, 0.625, 1}).is(Vec4{0.25, 0.5, 0.625, 1}, kFiltered));
  use_sampler("volume");
  bind(0, ramp(7));
  EXPECT_TRUE(at({0.25, 0.5, 0.625, 1}).is(Vec4{0.25, 0.5, 7, 1}, kFiltered));
}

TEST_F(Sampling, MissingAndSignedChannels) {
  struct Texel {
    D3DFORMAT format;
    std::vector<uint16_t> words;
    Vec4 expected;
  };
  const Texel texels[] = {
      {D3DFMT_R5G6B5, {0xF81F}, {1, 0, 1, 1}},
      {D3DFMT_L16, {0x3333}, vec(0.2, 0.2, 0.2, 1)},
      {D3DFMT_A8L8, {0x6633}, vec(0.2, 0.2, 0.2, 0.4)},
      {D3DFMT_G16R16, {0x3333, 0x6666}, vec(0.2, 0.4, 1, 1)},
      {D3DFMT_R16F, {0xC100}, {-2.5, 1, 1, 1}},
      {D3DFMT_G16R16F, {0x4000, 0x3400}, {2, 0.25, 1, 1}},
      {D3DFMT_R32F, {0, 0x4280}, {64, 1, 1, 1}},
      {D3DFMT_G32R32F, {0, 0x4280, 0, 0xBF00}, {64, -0.5, 1, 1}},
      {D3DFMT_V8U8, {0x8040}, vec(64.0 / 127, -1, 1, 1)},
      {D3DFMT_V16U16, {0xC000, 0x7FFF}, vec(-16384.0 / 32767, 1, 1, 1)},
      {D3DFMT_Q8W8V8U8, {0x817F, 0x20F0}, vec(1, -1, -16.0 / 127, 32.0 / 127)},
      {D3DFMT_X8L8V8U8, {0x7FC0, 0x0033}, vec(-64.0 / 127, 1, 0.2, 1)},
      {D3DFMT_L6V5U5, {21 << 10 | 5 << 5 | 24}, vec(-0.5, 1.0 / 3, 1.0 / 3, 1)},
  };
  for (const Texel& texel : texels) {
    bind(0, row_texture(texel.format, 1, 1, texel.words), D3DTEXF_POINT);
    use_pixel_shader(kShowTexel);
    EXPECT_TRUE(at(kZeros).is(texel.expected)) << texel.format;
  }
  bind(0, row_texture<uint8_t>(D3DFMT_A8, 1, 1, {0x33}));
  EXPECT_TRUE(at(kZeros).is(vec(0, 0, 0, 0.2)));
  bind(0, row_texture<uint16_t>(D3DFMT_V8U8, 1, 1, {0x8040}));
  use_pixel_shader("ps_1_1 | def c0, 0.5, 0.5, 0.5, 0.5 | tex t0 | mad r0, t0, c0, c0");
  EXPECT_TRUE(at(kZeros).is(vec(0.5 + 32.0 / 127, 0, 1, 1)));
}

TEST_F(Sampling, ChoosesALevelOfDetail) {
  bind(0, numbered_levels());
  set_sampler(0, {{D3DSAMP_MIPFILTER, D3DTEXF_LINEAR}});
  struct Choice {
    const char* instruction;
    float w, bias;
    DWORD finest;
    float level;
  };
  const Choice choices[] = {
      {"texld", 9, 0, 0, 2},        {"texld", 9, 1.5, 0, 3.5},    {"texldp", 2, 0, 0, 1},
      {"texldb", 1.25, 0, 0, 3.25}, {"texldb", -3, 0, 0, 0},      {"texldb", -1, 0.5, 0, 1.5},
      {"texldb", -1, 0, 3, 3},      {"texldl", 0.75, 0, 0, 0.75}, {"texldl", -2, 0, 0, 0},
      {"texldl", 40, 0, 0, 5},      {"texldl", 1, 2, 0, 3},       {"texldl", 1, 0, 4, 4}};
  for (const Choice& choice : choices) {
    use_sampler("2d", choice.instruction);
    set_sampler(0, {{D3DSAMP_MIPMAPLODBIAS, bits(choice.bias)}, {D3DSAMP_MAXMIPLEVEL, choice.finest}});
    EXPECT_TRUE(minified(choice.w).is(splat(choice.level), 0.01)) << choice.instruction << " " << choice.w;
  }
}

TEST_F(Sampling, TakesGradientsAsGivenOrAsComputed) {
  bind(0, numbered_levels());
  set_sampler(0, {{D3DSAMP_MIPFILTER, D3DTEXF_POINT}});
  for (const char* head :
       {"ps_2_x | dcl t0 | dcl_2d s0 | mov r0, t0", "ps_3_0 | dcl_texcoord v0 | dcl_2d s0 | mov r0, v0"}) {
    use_pixel_shader(std::string(head) +
                     "| mov r1, c0 | mov r2, c1 | texldd r0, r0, s0, r1, r2 | mov oC0, r0");
    set_ps_constants(0, {{0, 0.25, 0, 0}, {0.01F, 0, 0, 0}});
    EXPECT_TRUE(minified(0).is(splat(3)));
    set_ps_constants(0, {kZeros, {-0.5, 0, 0, 0}});
    EXPECT_TRUE(minified(0).is(splat(4)));
    use_pixel_shader(std::string(head) + "| add r0, r0, r0 | texld r0, r0, s0 | mov oC0, r0");
    EXPECT_TRUE(minified(0).is(splat(3)));
  }
}

TEST_F(Sampling, GivenGradientsAreFilteredAnisotropically) {
  const std::string head =
      "ps_3_0 | defi i0, 2, 0, 0, 0 | dcl_texcoord v0 | dcl_2d s0 | mov r1, c0 | mov r2, c1 | mov r3, c2 |";
  use_pixel_shader(head + "texldd r0, v0, s0, r1, r2 | mov oC0, r0");
  bind(0, numbered_levels());
  set_ps_constants(0, {{0, 0.5, 0, 0}, {1.0F / 32, 0, 0, 0}});  // 16 texels by 1
  for (const auto& [most, level] : {std::pair{1, 4}, {2, 3}, {4, 2}, {16, 0}}) {
    set_sampler(0, {{D3DSAMP_MINFILTER, D3DTEXF_ANISOTROPIC},
                    {D3DSAMP_MIPFILTER, D3DTEXF_POINT},
                    {D3DSAMP_MAXANISOTROPY, most}});
    EXPECT_TRUE(minified(0).is(splat(level), 0.001)) << most;
  }

  // One of the four texels along the long side is lit, and none of those across it.
  const Texture stripe = texture(8, 8, 1, 0, D3DPOOL_MANAGED);
  paint(level_of(stripe), [](int x, int y) { return x == 3 && y < 3 ? 0xFFFFFFFF : 0; });
  bind(0, stripe);
  set_sampler(0, {{D3DSAMP_MINFILTER, D3DTEXF_ANISOTROPIC}});
  set_ps_constants(0, {{0.125, 0, 0, 0}, {0, 0.5, 0, 0}});
  EXPECT_TRUE(at({3.5F / 8, 0.5, 0, 0}).is(splat(0.25), 0.01));

  use_pixel_shader(head +
                   "rep i0 | rep i0 | rep i0 | rep i0 | texldd r0, v0, s0, r1, r2 | add r3, r3, r0 | "
                   "break_lt r0.x, r1.y | endrep | endrep | endrep | endrep | mov oC0, r3");
  EXPECT_TRUE(at({3.5F / 8, 0.5, 0, 0}).is(splat(4), 0.1));
}

TEST_F(Sampling, ALevelOfDetailMayDifferInEveryPixel) {
  bind(0, numbered_levels());
  set_sampler(0, {{D3DSAMP_MIPFILTER, D3DTEXF_LINEAR}});
  const Field level = [](float x, float y) { return splat(x / 2 + y / 8); };
  use_sampler("2d", "texldl");
  EXPECT_TRUE(drawn({position(), texcoord(0, level)}).is(level, 0.01));

  use_pixel_shader(
      "ps_3_0 | def c0, 3, 0, 0, 0 | dcl_texcoord v0 | dcl vPos.x | dcl_2d s0 | mov r0, c0.y |"
      "if_lt vPos.x, c0.x | texldl r0, v0, s0 | endif | mov oC0, r0");
  EXPECT_TRUE(drawn({position(), texcoord(0, level)})
                  .is([&](float x, float y) { return x < 3 ? level(x, y) : kZeros; }, 0.01));
}

TEST_F(Sampling, SetLodAndTheMipFilterLimitTexldl) {
  const Texture levels = numbered_levels();
  levels->SetLOD(1);
  bind(0, levels);
  use_sampler("2d", "texldl");
  set_sampler(0, {{D3DSAMP_MAXMIPLEVEL, 3}});
  EXPECT_TRUE(minified(4).is(splat(1)));
  set_sampler(0, {{D3DSAMP_MIPFILTER, D3DTEXF_POINT}});
  EXPECT_TRUE(minified(0).is(splat(3)));
}

TEST_F(Sampling, TexldlPicksTheFilterBySignOfTheLevel) {
  bind(0, float_texture(2, 1, pixel_place));
  set_sampler(0, {{D3DSAMP_MINFILTER, D3DTEXF_POINT}, {D3DSAMP_MIPFILTER, D3DTEXF_POINT}});
  use_sampler("2d", "texldl");
  EXPECT_TRUE(at({0.375, 0.5, 0, -1}).is(Vec4{0.25, 0, 0, 1}, kFiltered));
  EXPECT_TRUE(at({0.375, 0.5, 0, 1}).is(Vec4{0, 0, 0, 1}));
}

TEST_F(Sampling, FiltersFloatsWithoutClamping) {
  use_pixel_shader(kShowTexel);
  bind(0, row_texture<float>(D3DFMT_R32F, 2, 1, {-1000, 3000}));
  EXPECT_TRUE(at({0.625, 0.5, 0, 0}).is(Vec4{2000, 1, 1, 1}));
  bind(0, row_texture<uint16_t>(D3DFMT_A16B16G16R16F, 2, 1,
                                {0x4800, 0xC400, 0, 0x3C00, 0, 0x4400, 0x5800, 0x3C00}));
  EXPECT_TRUE(at({0.375, 0.5, 0, 0}).is(Vec4{6, -2, 32, 1}));
  for (const D3DFORMAT format : {D3DFMT_R16F, D3DFMT_A16B16G16R16F, D3DFMT_R32F, kFloats})
    EXPECT_OK(offered(format, D3DUSAGE_QUERY_FILTER)) << format;
}

TEST_F(Sampling, DecodesSrgbColoursBeforeFiltering) {
  EXPECT_OK(offered(kArgb, D3DUSAGE_QUERY_SRGBREAD));
  use_pixel_shader(kShowTexel);
  bind(0, row_texture<D3DCOLOR>(kArgb, 2, 1, {0x80800A00, 0x80800AFF}));
  const Vec4 plain_values = vec(128 / 255.0, 10 / 255.0, 0.5, 128 / 255.0);
  const Vec4 decoded = vec(0.215861, 0.003035, 0.5, 128 / 255.0);
  for (const DWORD state : {1, 0, 3, 2}) {
    set_sampler(0, {{D3DSAMP_SRGBTEXTURE, state}});
    EXPECT_TRUE(at(splat(0.5)).is(state & 1 ? decoded : plain_values, 0.002)) << state;
  }
}

TEST_F(Sampling, SurvivesCoordinatesThatAreNotFinite) {
  const Vec4 texel = {1, 2, 3, 4};
  bind(0, float_texture(5, 3, uniform(texel)));
  use_pixel_shader("ps_3_0 | dcl_2d s0 | mov r0, c0 | texldl r0, r0, s0 | mov oC0, r0");
  for (const DWORD address :
       {D3DTADDRESS_WRAP, D3DTADDRESS_MIRROR, D3DTADDRESS_CLAMP, D3DTADDRESS_MIRRORONCE})
    for (const float wild : {kAny, INFINITY, -INFINITY, 3e38F, -5e9F}) {
      set_sampler(0, {{D3DSAMP_ADDRESSU, address}, {D3DSAMP_ADDRESSV, address}});
      set_ps_constants(0, {splat(wild)});
      EXPECT_TRUE(drawn().is(texel)) << address << " " << wild;
    }
}

TEST_F(Sampling, VertexShadersHaveFourSamplersOfTheirOwn) {
  for (const D3DFORMAT format : {D3DFMT_R32F, kFloats})
    EXPECT_OK(offered(format, D3DUSAGE_QUERY_VERTEXTEXTURE));
  bind(0, solid(splat(100)));
  bind(D3DVERTEXTEXTURESAMPLER0, ramp(7));
  bind(D3DVERTEXTEXTURESAMPLER1, cube_ramp());
  bind(D3DVERTEXTEXTURESAMPLER2, volume_ramp());
  bind(D3DVERTEXTEXTURESAMPLER3, numbered_levels());
  set_sampler(D3DVERTEXTEXTURESAMPLER3, {{D3DSAMP_MIPFILTER, D3DTEXF_POINT}});
  const std::pair<const char*, Vec4> loads[] = {{"dcl_2d s0 | texldl r0, v1, s0.zxyw", {7, 0.25, 0.5, 1}},
                                                {"dcl_cube s1 | texldl r0, v1, s1", {0.7F, 0.1F, 0.5, 1}},
                                                {"dcl_volume s2 | texldl r0, v1, s2", {0.25, 0.5, 0.625, 1}},
                                                {"dcl_2d s3 | texldl r0, v1, s3", splat(2)}};
  for (const auto& [load, expected] : loads) {
    use(std::string("vs_3_0 | dcl_position v0 | dcl_texcoord v1 | dcl_position o0 | dcl_texcoord o1 |") +
            load + "| mov o1, r0 | mov o0, v0",
        kShowTexcoord3);
    EXPECT_TRUE(at({0.25, 0.5, 0.625, 2}).is(expected, kFiltered)) << load;
  }
}

TEST_F(Sampling, AVertexTextureMayHaveJustBeenDrawn) {
  const Texture heights = texture(kSide, kSide, 1, D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT, kFloats);
  const Surface screen = target(kSide, kSide, kFloats);
  const auto draw_heights = [&](const Field& height) {
    bind(D3DVERTEXTEXTURESAMPLER0, nullptr);
    ASSERT_OK(device->SetRenderTarget(0, level_of(heights)));
    use_pixel_shader(kShowTexcoord);
    draw({position(), texcoord(0, height)});
    ASSERT_OK(device->SetRenderTarget(0, screen));
    bind(D3DVERTEXTEXTURESAMPLER0, heights, D3DTEXF_POINT);
    use(kVertexTexel, kShowTexcoord3);
  };
  soft9_hold_queue(device, TRUE);
  draw_heights(pixel_place);
  EXPECT_TRUE(drawn_as_points({position(), texcoord(0, unit_square)}).is(pixel_place));

  draw_heights(uniform(splat(3)));
  draw({position(), texcoord(0, unit_square)});
  draw_heights(uniform(splat(4)));
  EXPECT_TRUE(result().is(splat(3)));
}

TEST_F(Sampling, APixelMayReadItsOwnTexel) {
  const Texture both = texture(kSide, kSide, 1, D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT, kFloats);
  ASSERT_OK(device->SetRenderTarget(0, level_of(both)));
  clear(0);
  bind(0, both, D3DTEXF_POINT);
  use_pixel_shader("ps_2_0 | dcl t0 | dcl_2d s0 | texld r0, t0, s0 | add r0, r0, t0 | mov oC0, r0");
  for (int i = 0; i < 3; ++i) draw({position(), texcoord(0, unit_square)});
  EXPECT_TRUE(result().is([](float x, float y) { return vec(3 * (x + 0.5) / 8, 3 * (y + 0.5) / 8, 0, 3); }));
}

// Without the shader, this quad would be a plain copy.
TEST_F(Sampling, AQuadDrawnTexelForPixelStillRunsItsShader) {
  use_target(kArgb);
  const Texture source = texture(kSide, kSide, 1, 0, D3DPOOL_MANAGED);
  paint(level_of(source), position_colour);
  bind(0, source, D3DTEXF_POINT);
  use("", "ps_2_0 | dcl t0 | dcl_2d s0 | texld r0, t0, s0 | mov r0, r0.wzyx | mov oC0, r0");
  EXPECT_TRUE(drawn({transformed(), texcoord(0, unit_square)}).is([](float x, float y) {
    return vec(1, x / 255, y / 255, 64 / 255.0);
  }));
}

}  // namespace
