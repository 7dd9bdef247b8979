// From vertex elements to a vertex shader, and from there or from fixed function to the pixels.
#include "shaders/shading.h"

namespace {

class Linkage : public Shading {
 protected:
  static constexpr Vec4 kValue = {0.125, 0.25, 0.5, 0.75};
  static constexpr const char* kShowSpecular = "ps_2_0 | dcl v1 | mov oC0, v1";
  static constexpr const char* kPosition1 = "| dcl_position v0 | mov oPos, v0";

  void show_input(const std::string& usage, const std::string& version = "vs_2_0") {
    use(version + "| dcl_" + usage + " v15" + kPosition1 + "| mov oT0, v15", kShowTexcoord);
  }
  // The element is in stream 1, and the same for every vertex.
  Image drawn_with(BYTE type, BYTE usage, const std::vector<DWORD>& data,
                   BYTE position_usage = D3DDECLUSAGE_POSITION) {
    std::vector<DWORD> four;
    for (int i = 0; i < 4; ++i) four.insert(four.end(), data.begin(), data.end());
    const Attribute place = position_usage == D3DDECLUSAGE_POSITION ? position() : transformed();
    declare({{0, 0, D3DDECLTYPE_FLOAT4, 0, position_usage, 0}, {1, 0, type, 0, usage, 0}});
    EXPECT_OK(device->SetStreamSource(0, vertex_buffer(vertices({place})), 0, 16));
    if (!data.empty()) {
      EXPECT_OK(device->SetStreamSource(1, vertex_buffer(four), 0, static_cast<UINT>(4 * data.size())));
    }
    clear();
    EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
    return result();
  }
};

// In the order of D3DDECLUSAGE.
constexpr const char* kUsageNames[] = {"position", "blendweight", "blendindices", "normal",     "psize",
                                       "texcoord", "tangent",     "binormal",     "tessfactor", "positiont",
                                       "color",    "fog",         "depth",        "sample"};

TEST_F(Linkage, TheTypeAloneDecidesWhatAVertexShaderReads) {
  struct Element {
    BYTE type;
    std::vector<DWORD> data;
    Vec4 expected;
  };
  const Element elements[] = {
      {D3DDECLTYPE_FLOAT1, {bits(2)}, {2, 0, 0, 1}},
      {D3DDECLTYPE_FLOAT2, {bits(2), bits(-3)}, {2, -3, 0, 1}},
      {D3DDECLTYPE_FLOAT3, {bits(2), bits(-3), bits(4)}, {2, -3, 4, 1}},
      {D3DDECLTYPE_FLOAT4, {bits(2), bits(-3), bits(4), bits(5)}, {2, -3, 4, 5}},
      {D3DDECLTYPE_D3DCOLOR, {0x336699CC}, vec(0.4, 0.6, 0.8, 0.2)},
      {D3DDECLTYPE_UBYTE4, {0xFF030201}, {1, 2, 3, 255}},
      {D3DDECLTYPE_SHORT2, {0xFFFE7FFF}, {32767, -2, 0, 1}},
      {D3DDECLTYPE_SHORT4, {0xFFFE0001, 0x80000003}, {1, -2, 3, -32768}},
      {D3DDECLTYPE_UBYTE4N, {0x336699CC}, vec(0.8, 0.6, 0.4, 0.2)},
      {D3DDECLTYPE_SHORT2N, {0x80017FFF}, {1, -1, 0, 1}},
      {D3DDECLTYPE_SHORT4N, {0x80017FFF, 0x40000000}, vec(1, -1, 0, 16384.0 / 32767)},
      {D3DDECLTYPE_USHORT2N, {0x3333FFFF}, vec(1, 0.2, 0, 1)},
      {D3DDECLTYPE_USHORT4N, {0x3333FFFF, 0x66660000}, vec(1, 0.2, 0, 0.4)},
      {D3DDECLTYPE_UDEC3, {3U << 30 | 1023 << 20 | 512 << 10 | 7}, {7, 512, 1023, 1}},
      {D3DDECLTYPE_DEC3N, {511 << 20 | 513 << 10 | 73}, vec(73.0 / 511, -1, 1, 1)},
      {D3DDECLTYPE_FLOAT16_2, {0xC1003400}, {0.25, -2.5, 0, 1}},
      {D3DDECLTYPE_FLOAT16_4, {0xC1003400, 0x58004000}, {0.25, -2.5, 2, 128}},
  };
  for (const BYTE usage :
       {D3DDECLUSAGE_TEXCOORD, D3DDECLUSAGE_COLOR, D3DDECLUSAGE_NORMAL, D3DDECLUSAGE_BLENDINDICES}) {
    show_input(kUsageNames[usage]);
    for (const Element& element : elements)
      EXPECT_TRUE(drawn_with(element.type, usage, element.data).is(element.expected))
          << kUsageNames[usage] << " of type " << int{element.type};
  }
}

TEST_F(Linkage, InputsAreFoundByUsageAndIndex) {
  for (BYTE usage = 0; usage <= D3DDECLUSAGE_SAMPLE; ++usage) {
    if (usage == D3DDECLUSAGE_POSITIONT) continue;
    show_input(std::string(kUsageNames[usage]) + "5", "vs_1_1");
    EXPECT_TRUE(drawn({{usage, 4, kOnes}, position(), {usage, 5, kValue}}).is(kValue)) << kUsageNames[usage];
    EXPECT_TRUE(drawn({{usage, 4, kOnes}, position()}).is(kZeros)) << kUsageNames[usage];
  }
}

TEST_F(Linkage, AColourWithoutABufferIsBlack) {
  show_input("color");
  EXPECT_TRUE(drawn_with(D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, {}).is(Vec4{0, 0, 0, kAny}));
}

TEST_F(Linkage, AVertexShaderNeedsNoPositionElement) {
  use("vs_2_0 | dcl_texcoord3 v0 | mov oPos, v0 | mov oT0, v0.w", kShowTexcoord);
  EXPECT_TRUE(drawn({texcoord(3, position(0.5, 2).value)}).is(splat(2)));
}

TEST_F(Linkage, AVertexShaderReadsAnFvf) {
  struct Corner {
    float x, y, z, weight, normal[3];
    D3DCOLOR specular;
    float first, second[2];
  };
  std::vector<Corner> strip;
  for (const Vec4& p : vertices({position()}))
    strip.push_back({p[0], p[1], p[2], 2, {0, 3, 0}, 0x33, 9, {9, 5}});
  use("vs_1_1 | dcl_position v0 | dcl_blendweight v1 | dcl_normal v2 | dcl_color1 v3 | dcl_texcoord1 v4 |"
      "mov oPos, v0 | mov oT0.x, v1 | mov oT0.y, v2 | mov oT0.z, v3 | mov oT0.w, v4.y",
      kShowTexcoord);
  ASSERT_OK(
      device->SetFVF(D3DFVF_XYZB1 | D3DFVF_NORMAL | D3DFVF_SPECULAR | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE1(0)));
  ASSERT_OK(device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, strip.data(), sizeof(Corner)));
  EXPECT_TRUE(result().is(vec(2, 3, 0.2, 5)));
}

TEST_F(Linkage, UnwrittenOutputsHaveDefaults) {
  set_vs_constants(0, {kValue});
  const std::tuple<const char*, const char*, Vec4> pairs[] = {
      {"", kShowDiffuse, kOnes},
      {"", kShowSpecular, kZeros},
      {"", kShowTexcoord, kZeros},
      {"", "", kOnes},
      {"| mov oD0.xz, c0", kShowDiffuse, {0.125, 1, 0.5, 1}},
      {"| mov oD1.y, c0", kShowSpecular, {0, 0.25, 0, 0}},
      {"| mov oT0.xy, c0", kShowTexcoord, {0.125, 0.25, 0, 0}}};
  for (const std::string version : {"vs_1_1", "vs_2_0"})
    for (const auto& [writes, pixel_text, expected] : pairs) {
      use(version + kPosition1 + writes, pixel_text);
      EXPECT_TRUE(drawn().is(expected)) << version << writes << " and " << pixel_text;
    }
  for (const auto& [usage, expected] :
       {std::pair{"color0", kOnes}, {"color1", kZeros}, {"texcoord0", kZeros}}) {
    use("vs_3_0 | dcl_position v0 | dcl_position o0 | mov o0, v0",
        std::string("ps_3_0 | dcl_") + usage + " v0 | mov oC0, v0");
    EXPECT_TRUE(drawn().is(expected)) << usage;
  }
}

TEST_F(Linkage, ColoursAreClampedAtEachVertexBeforeModel3) {
  const Attributes steep = {position(),
                            texcoord(0, [](float x, float) { return vec(3, -2, x < 0 ? -1 : 2, 0.5); })};
  const Field clamped = [](float x, float) { return vec(1, 0, (x + 0.5) / 8, 0.5); };
  use(passing_shader("vs_1_1") + "| mov oD0, v1", kShowDiffuse);
  EXPECT_TRUE(drawn(steep).is(clamped, 1e-3));
  use(passing_shader("vs_2_0") + "| mov oD1, v1", kShowSpecular);
  EXPECT_TRUE(drawn(steep).is(clamped, 1e-3));
  use("vs_3_0 | dcl_position v0 | dcl_texcoord v1 | dcl_position o0 | dcl_color o1 | mov o0, v0 | mov o1, v1",
      "ps_3_0 | dcl_color v0 | mov oC0, v0");
  EXPECT_TRUE(drawn(steep).is([](float x, float) { return vec(3, -2, 3 * (x + 0.5) / 8 - 1, 0.5); }, 1e-3));
}

TEST_F(Linkage, CarriesEverySet) {
  for (const auto& [version, sets] : {std::pair{2, 8}, {3, 10}}) {
    std::ostringstream declarations, sum;
    Attributes attributes = {position()};
    for (int i = 0; i < sets; ++i) {
      const int number = version == 2 ? i : 9 - i;
      const std::string name = (version == 2 ? "t" : "v") + std::to_string(number);
      declarations << (version == 2 ? "| dcl " : "| dcl_texcoord" + std::to_string(i) + " ") << name;
      sum << "| add r0, r0, r0 | add r0, r0, " << name;
      attributes.push_back(texcoord(static_cast<BYTE>(i), vec(1, i % 2, i == 0, i == sets - 1)));
    }
    use_pixel_shader("ps_" + std::to_string(version) + "_0" + declarations.str() + "| mov r0, c0" +
                         sum.str() + "| mov oC0, r0",
                     sets);
    const int all = (1 << sets) - 1;
    EXPECT_TRUE(drawn(attributes).is(vec(all, all / 3.0, (all + 1) / 2.0, 1))) << version;
  }
}

TEST_F(Linkage, Model3MatchesSemanticsThatShareARegister) {
  set_vs_constants(0, {{1, 2, 3, 4}, {5, 6, 7, 8}});
  use("vs_3_0 | dcl_position v0 | dcl_position o11 | dcl_color4 o3.x | dcl_texcoord3 o3.yz | dcl_fog o3.w |"
      "dcl_tangent o0.xyz | dcl_depth o0.w | mov o11, v0 | mov o3, c0 | mov o0, c1",
      "ps_3_0 | dcl_color4 v9.x | dcl_texcoord3 v9.z | dcl_tangent v1.y | dcl_depth v1.w |"
      "mov oC0.xz, v9 | mov oC0.yw, v1");
  EXPECT_TRUE(drawn().is(Vec4{1, 6, 3, 8}));
}

TEST_F(Linkage, TransformedVerticesBypassTheVertexShader) {
  use("vs_1_1 | mov oPos, c0 | mov oT0, c0", kShowTexcoord);
  EXPECT_TRUE(drawn({transformed(), texcoord(0, kValue)}).is(kValue));
  EXPECT_TRUE(
      drawn_with(D3DDECLTYPE_FLOAT2, D3DDECLUSAGE_TEXCOORD, {bits(2), bits(3)}, D3DDECLUSAGE_POSITIONT)
          .is(Vec4{2, 3, 0, 1}));
}

TEST_F(Linkage, Model3ReadsTransformedVerticesByUsage) {
  for (const BYTE usage : {D3DDECLUSAGE_COLOR, D3DDECLUSAGE_TEXCOORD, D3DDECLUSAGE_NORMAL,
                           D3DDECLUSAGE_TANGENT, D3DDECLUSAGE_BINORMAL, D3DDECLUSAGE_BLENDWEIGHT,
                           D3DDECLUSAGE_BLENDINDICES, D3DDECLUSAGE_FOG, D3DDECLUSAGE_DEPTH}) {
    use("", std::string("ps_3_0 | dcl_") + kUsageNames[usage] + " v2 | mov oC0, v2");
    EXPECT_TRUE(drawn({transformed(), texcoord(1, kOnes), {usage, 0, kValue}}).is(kValue))
        << kUsageNames[usage];
    EXPECT_TRUE(drawn({transformed(), texcoord(1, kOnes)}).is(kZeros)) << kUsageNames[usage];
  }
}

TEST_F(Linkage, FixedFunctionVerticesFeedAPixelShader) {
  use("", kShowDiffuse);
  EXPECT_TRUE(drawn().is(kOnes));
  EXPECT_TRUE(drawn({position(), colour(0, kValue)}).is(kValue));
  use("", kShowSpecular);
  EXPECT_TRUE(drawn().is(Vec4{0, 0, 0, kAny}));
  EXPECT_TRUE(drawn({position(), colour(1, kValue)}).is(kValue));
  use("", "ps_2_0 | dcl t5 | mov oC0, t5");
  EXPECT_TRUE(drawn({position(), texcoord(0, kOnes)}).is(kZeros));
  set_stage(5, {{D3DTSS_TEXCOORDINDEX, 1}});
  EXPECT_TRUE(drawn({position(), texcoord(0, kOnes), texcoord(1, kValue)}).is(kValue));

  use("", "ps_1_1 | mov r0, v0");
  const D3DMATERIAL9 material = {.Diffuse = {0, 0, 0, 0.75}, .Emissive = {0.125, 0.25, 0.5, 0}};
  ASSERT_OK(device->SetMaterial(&material));
  set({{D3DRS_LIGHTING, TRUE}});
  EXPECT_TRUE(drawn().is(kValue));
}

TEST_F(Linkage, TextureTransformsReachAPixelShaderOnlyFromFixedFunction) {
  D3DMATRIX matrix{};
  const float rows[4][4] = {{2, 0, 1, 0}, {0, 2, 0, 1}, {10, 20, 30, 40}, {100, 200, 300, 400}};
  std::memcpy(&matrix, rows, sizeof rows);
  ASSERT_OK(device->SetTransform(D3DTS_TEXTURE0, &matrix));
  const std::pair<DWORD, Vec4> flags[] = {{D3DTTFF_DISABLE, {1, 3, 0, 0}},
                                          {D3DTTFF_COUNT1, {1, 3, 0, 0}},
                                          {D3DTTFF_COUNT2, {12, 26, 0, 0}},
                                          {D3DTTFF_COUNT3, {12, 26, 31, 0}},
                                          {D3DTTFF_COUNT4, {12, 26, 31, 43}},
                                          {5, {1, 3, 0, 0}},
                                          {D3DTTFF_PROJECTED, {1, 3, 0, 3}},
                                          {D3DTTFF_PROJECTED | D3DTTFF_COUNT2, {12, 26, 0, 26}},
                                          {D3DTTFF_PROJECTED | D3DTTFF_COUNT3, {12, 26, 31, 31}}};
  for (const auto& [flag, expected] : flags) {
    set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, flag}});
    use("", kShowTexcoord);
    EXPECT_TRUE(drawn_with(D3DDECLTYPE_FLOAT2, D3DDECLUSAGE_TEXCOORD, {bits(1), bits(3)}).is(expected))
        << flag;
    use_pixel_shader(kShowTexcoord);
    EXPECT_TRUE(drawn({position(), texcoord(0, kValue)}).is(kValue)) << flag;
  }
}

TEST_F(Linkage, TheProjectedFlagDividesForStagesButNotForTexld) {
  bind(0, ramp());
  set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_PROJECTED | D3DTTFF_COUNT3}});
  const Attributes attributes = {position(), texcoord(0, Vec4{0.5, 0.75, 4, 2})};
  use_pixel_shader("");
  EXPECT_TRUE(drawn(attributes).is(Vec4{0.25, 0.375, 0, 1}, kFiltered));
  use_pixel_shader(kShowTexel);
  EXPECT_TRUE(drawn(attributes).is(Vec4{0.5, 0.75, 0, 1}, kFiltered));
}

TEST_F(Linkage, AVertexShaderFeedsTextureStagesAndIgnoresFixedFunctionState) {
  const D3DMATRIX nothing{};
  ASSERT_OK(device->SetTransform(D3DTS_WORLD, &nothing));
  set({{D3DRS_LIGHTING, TRUE}, {D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS}, {D3DRS_SPECULARENABLE, TRUE}});
  bind(1, ramp(1));
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_SELECTARG2}, {D3DTSS_ALPHAOP, D3DTOP_SELECTARG2}});
  set_stage(1, {{D3DTSS_COLOROP, D3DTOP_MODULATE}, {D3DTSS_TEXCOORDINDEX, 0}});
  set_vs_constants(0, {splat(0.5), splat(0.125), kValue});
  use(std::string("vs_1_1") + kPosition1 + "| mov oD0, c0 | mov oD1, c1 | mov oT0, c0 | mov oT1, c2", "");
  EXPECT_TRUE(drawn().is(Vec4{0.1875, 0.25, 0.625, 0.5}, kFiltered));
  use(std::string(
          "vs_3_0 | dcl_position v0 | dcl_position o0 | dcl_color0 o4 | dcl_color1 o3 | dcl_texcoord1 o2 |"
          "mov o0, v0 | mov o4, c0 | mov o3, c1 | mov o2, c2"),
      "");
  EXPECT_TRUE(drawn().is(Vec4{0.1875, 0.25, 0.625, 0.5}, kFiltered));
}

TEST_F(Linkage, APixelShaderReplacesTheStagesAndTheSpecularSumButNotTheAlphaTest) {
  set({{D3DRS_SPECULARENABLE, TRUE}});
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_DISABLE}});
  bind(0, solid(kValue));
  for (const char* text : {"ps_1_1 | tex t0 | mov r0, t0", kShowTexel}) {
    use("", text);
    set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, D3DCMP_GREATER}, {D3DRS_ALPHAREF, 0x1BE}});
    EXPECT_TRUE(drawn({position(), colour(1, kOnes)}).is(kValue)) << text;
    set({{D3DRS_ALPHAREF, 0xC0}});
    EXPECT_TRUE(drawn().is(kCleared)) << text;
  }
}

TEST_F(Linkage, ClipsAVertexShadersPositionInClipSpace) {
  use_pixel_shader(kShowConstant);
  const Attribute deepening = {D3DDECLUSAGE_POSITION, 0,
                               [](float x, float y) { return position((x - 1.5F) / 4).value(x, y); }};
  set({{D3DRS_CLIPPING, FALSE}});
  EXPECT_TRUE(drawn({deepening}).is([](float x, float) { return x >= 2 && x <= 5 ? kZeros : kCleared; }));

  D3DMATRIX view{};
  view.m[0][0] = view.m[1][1] = view.m[2][2] = -3;
  view.m[3][3] = 1;
  ASSERT_OK(device->SetTransform(D3DTS_VIEW, &view));
  const float plane[] = {0, 1, 0, -0.125};
  ASSERT_OK(device->SetClipPlane(5, plane));
  set({{D3DRS_CLIPPING, TRUE}, {D3DRS_CLIPPLANEENABLE, D3DCLIPPLANE5}});
  EXPECT_TRUE(drawn({position(0.5, 2)}).is([](float, float y) { return y <= 3 ? kZeros : kCleared; }));
}

TEST_F(Linkage, AShaderPassFindsTheDepthsOfAFixedFunctionPass) {
  const Texture depths = use_depth_texture();
  const float rows[4][4] = {{1.31F, 0.07F, 0.113F, 0.091F},
                            {0.03F, 1.43F, -0.171F, 0.057F},
                            {0.01F, 0.02F, 0.377F, 0.019F},
                            {0.017F, 0.011F, 0.313F, 0.903F}};
  D3DMATRIX projection{};
  std::memcpy(&projection, rows, sizeof rows);
  ASSERT_OK(device->SetTransform(D3DTS_PROJECTION, &projection));
  for (UINT i = 0; i < 4; ++i) set_vs_constants(i, {{rows[0][i], rows[1][i], rows[2][i], rows[3][i]}});
  ASSERT_TRUE(drawn({position(0.3F)}).is(kOnes));
  set({{D3DRS_ZFUNC, D3DCMP_EQUAL}});
  use("vs_1_1 | dcl_position v0 | m4x4 oPos, v0, c0", kShowConstant);
  EXPECT_TRUE(drawn({position(0.3F)}).is(kZeros));
}

TEST_F(Linkage, AProjectedStageLeavesPretransformedCoordinatesAloneForAShaderThatDoesNotDivide) {
  use("", kShowTexcoord);
  set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED}});
  EXPECT_TRUE(drawn({transformed(), texcoord(0, Vec4{1, 2, 3, 4})}).is(Vec4{1, 2, 3, 4}));
}

}  // namespace
